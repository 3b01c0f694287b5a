"""Decides what each table lists: weapons, creatures, abilities, traits, or nothing of use."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from quintain.errors import FilePlace, listed
from quintain.importer.answers import Answers
from quintain.importer.assumptions import EVERY_ROW, Assumptions
from quintain.importer.cells import plain
from quintain.importer.columns import (
    ColumnError,
    ColumnMapping,
    match_abilities,
    match_targets,
    match_traits,
    match_weapons,
)
from quintain.importer.creatures import is_armor_descending
from quintain.importer.tables import ARMOR_CLASS, SheetTable, heading_key, rank

_EFFECTS = {"damage", "healing", "condition", "effect"}


@dataclass(frozen=True)
class TableSorter:
    answers: Answers
    chosen: Mapping[str, str]
    assumed: Assumptions

    def sort(self, tables: list[SheetTable], file: str) -> list[ColumnMapping]:
        """The columns of each table that is of use. Only if there is none does a column of dice alone make weapons."""
        found = [mapping for table in tables if (mapping := self._mapping(table))]
        # Ships and doors have hit points too, so beside other tables one of creatures must say that it is.
        named = [one for one in found if not (one.kind == "creatures" and "name" in one.guessed)]
        found = named if any(one.kind != "traits" for one in named) else found
        if not any(mapping.kind != "traits" for mapping in found) and self.assumed.rows in ("", "weapons"):
            unread = [table for table in tables if "health" not in self._targets(table).columns]
            found += [
                one for table in unread if not self._lacks(one := match_weapons(table, self.chosen, by_dice=True))
            ]
        if not any(mapping.kind != "traits" for mapping in found):
            raise self._missing_columns_error(tables, file)
        return found

    def _targets(self, table: SheetTable) -> ColumnMapping:
        mapping = match_targets(table, self.chosen, has_armor_class=self.answers.roll == "target")
        mapping.is_descending = is_armor_descending(mapping)
        return mapping

    def _attempts(self, table: SheetTable) -> list[ColumnMapping]:
        weapons, abilities = match_weapons(table, self.chosen), match_abilities(table, self.chosen)
        return [weapons, self._targets(table), abilities, match_traits(table, self.chosen)]

    def _needs(self, mapping: ColumnMapping) -> list[str]:
        if mapping.kind == "creatures":
            return ["name", "health", "defense"] if self.answers.rolls else ["name", "health"]
        if mapping.kind == "abilities":
            return ["name", min(_EFFECTS & mapping.columns.keys(), default="damage")]
        return ["name", "damage" if mapping.kind == "weapons" else "effect"]

    def _lacks(self, mapping: ColumnMapping) -> list[str]:
        has = {*mapping.columns, *self.assumed.cells.get(EVERY_ROW, ())}
        if mapping.kind != "traits" and mapping.table.title and len(mapping.table.rows) == 1:
            has.add("name")
        return [name for name in self._needs(mapping) if name not in has]

    def _mapping(self, table: SheetTable) -> ColumnMapping | None:
        weapons, targets, abilities, traits = attempts = self._attempts(table)
        if self.assumed.rows:
            return next((one for one in attempts if one.kind == self.assumed.rows and not self._lacks(one)), None)
        is_weapons = not self._lacks(weapons)
        named = heading_key(weapons.heading("name"))
        surely_weapons = is_weapons and ("weapon" in named or "hands" in weapons.columns)
        surely_abilities = heading_key(abilities.heading("name")).removesuffix("name") not in ("", "power")
        surely_abilities = surely_abilities and (not named or "name" in weapons.guessed)
        if "health" in targets.columns and not surely_abilities:
            is_priced = is_weapons and "price" in weapons.columns
            is_chosen = is_weapons and "damage" in self.chosen and "name" not in weapons.guessed
            if not (surely_weapons or is_chosen or (is_priced and self._lacks(targets))):
                targets.rival = "weapons" if is_priced else ""
                return None if self._lacks(targets) else targets
            weapons.rival = "" if self._lacks(targets) else "creatures"
        signs = len({"targets", "area", "save", "healing", "condition", "duration"} & abilities.columns.keys())
        signs += heading_key(abilities.heading("cost")).startswith(("mana", "mp", "p", "energy"))
        signs += 2 * bool(re.search(r"spell|power|abilities", plain(f"{table.title} {abilities.heading('name')}")))
        if not self._lacks(abilities) and not surely_weapons and (surely_abilities or signs > 1):
            abilities.rival = "weapons" if is_weapons and not surely_abilities and signs == 2 else ""
            return abilities
        if is_weapons:
            weapons.rival = weapons.rival or ("abilities" if signs and not surely_weapons else "")
            return weapons
        is_glossary = heading_key(traits.heading("name")) != "name" or re.search(
            "trait|propert|qualit", plain(table.title)
        )
        return traits if is_glossary and not self._lacks(traits) else None

    def _missing_columns_error(self, tables: list[SheetTable], file: str) -> ColumnError:
        """The error for a file with no usable table, about the table that comes nearest to being one."""
        kinds = [self.assumed.rows] if self.assumed.rows not in ("", "traits") else ["weapons", "creatures"]
        attempts = [one for table in tables for one in self._attempts(table) if one.kind in kinds and self._lacks(one)]
        if not attempts:
            return ColumnError("This sheet has only traits. Put weapons beside them.", FilePlace(file))

        def nearness(mapping: ColumnMapping) -> tuple[int, int]:
            return len(self._needs(mapping)) - len(self._lacks(mapping)), len(mapping.table.headings)

        mapping = max(attempts, key=nearness)
        headings, lacking = mapping.table.headings, self._lacks(mapping)
        message = (
            f"A table of {mapping.kind} needs a column for its {listed(lacking)}. "
            f"The columns here are {listed((heading[:40] for heading in headings), most=25)}. "
            f'Rename one, or name it with --column "{lacking[0]}=HEADING".'
        )
        if "defense" in lacking and any(rank(heading, ARMOR_CLASS) is not None for heading in headings):
            message += " An armor class is read only by --template d20, or --roll target."
        elif lacking == ["defense"]:
            message += ' Or give all the same, with --assume "*.defense=NUMBER".'
        if mapping.kind == "creatures" and (damage := match_weapons(mapping.table, self.chosen).heading("damage")):
            message += f' If these are weapons, say so with --column "damage={damage}".'
        return ColumnError(message, FilePlace(file, mapping.table.line), headings)
