"""A game's rows, fighters and distributions, as a study's expressions see them."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import cache

from quintain.errors import not_one_of
from quintain.lab.expressions.values import (
    ClaimValue,
    KnownWord,
    ListValue,
    Percent,
    RecordValue,
    as_number,
    as_text,
    as_whole,
)
from quintain.packs import cells
from quintain.packs.cells import Row
from quintain.packs.game import Entrant, Game
from quintain.packs.schema import ValueSpec
from quintain.packs.spelling import column_key
from quintain.rolls.distribution import Distribution
from quintain.runtime.fighters import Fighter

MARK = " †"  # follows the name of anything with a trait that no rule models

ODDS_PARTS = ("mean", "spread", "lowest", "highest", "chance_of_highest", "at_least", "exactly", "outcomes")


class GameValues:
    """Makes one record for each row, so that the same row is always the same value."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.row = cache(self._row)
        self._names = {table: dict.fromkeys(map(str, rows)) for table, rows in game.tables.items()}
        self._entrants = dict.fromkeys(entrant.name for entrant in game.entrants)

    def parts(self) -> set[str]:
        """Every name that can follow a dot on one of these records."""
        spec = self.game.spec
        columns = [entry for table in spec.tables.values() for entry in table.columns.items()]
        options = (column_key(option) for _, column in (*columns, *spec.fields.items()) for option in column.options)
        own = ("name", "traits", "value", "chance", *ODDS_PARTS)
        return {*own, *dict(columns), *options, *spec.fields, *self.game.rulebook.trait_names}

    def entrant(self, entrant: Entrant) -> RecordValue:
        if entrant.row:
            return self.row(entrant.row)
        return RecordValue(entrant.name, {"name": KnownWord(entrant.name, self._entrants)})

    def rows(self, table: ClaimValue) -> ListValue:
        if (name := as_text(table)) not in self.game.tables:
            raise not_one_of("The table", name, self.game.tables)
        return ListValue(tuple(map(self.row, self.game.tables[name])))

    def fighter(self, fighter: Fighter) -> RecordValue:
        return RecordValue(fighter.name, self._cells(self.game.spec.fields, fighter.values) | {"name": fighter.name})

    def _row(self, row: Row) -> RecordValue:
        spec = self.game.spec
        parts = self._cells(spec.columns_of(row.table), row.cells)
        for key, trait in self.game.rulebook.trait_names.items():
            parts[key] = self._value(row.traits.get(trait, 0 if spec.traits[trait].takes else False))
        parts["name"] = KnownWord(row.name, self._names[row.table])
        parts["traits"] = self._value(tuple(row.traits), spec.traits)
        is_modelled = all(spec.traits[trait].modelled for trait in row.traits)
        return RecordValue(row.name if is_modelled else row.name + MARK, parts)

    def _cells(self, specs: Mapping[str, ValueSpec], values: Mapping[str, cells.CellValue]) -> dict[str, ClaimValue]:
        """Each cell by its name. Each word that a cell can hold is also a yes or no of its own."""
        flags: dict[str, ClaimValue] = {}
        for name, spec in specs.items():
            held = values.get(name)
            for option in spec.options:
                has = option in held if isinstance(held, tuple) else option == held
                flags[column_key(option)] = has or flags.get(column_key(option), False)
        return flags | {name: self._value(values.get(name), spec.options) for name, spec in specs.items()}

    def _value(self, cell: cells.CellValue, among: Collection[str] = ()) -> ClaimValue:
        if isinstance(cell, Row):
            return self.row(cell)
        if isinstance(cell, tuple):
            return ListValue(tuple(self._value(item, among) for item in cell))
        return cell if isinstance(cell, int | Fraction) else KnownWord(cells.shown(cell), among)


def known_words(names: Iterable[str]) -> ListValue:
    known = dict.fromkeys(names)
    return ListValue(tuple(KnownWord(name, known) for name in known))


def odds_record(name: str, odds: Distribution) -> RecordValue:
    chances = odds.chances
    outcomes = (
        RecordValue(str(value), {"value": value, "chance": Percent(chance)}) for value, chance in chances.items()
    )
    return RecordValue(
        f"The odds of {name}",
        {
            "mean": odds.mean,
            "spread": Fraction(odds.spread),
            "lowest": odds.lowest,
            "highest": odds.highest,
            "chance_of_highest": Percent(chances[odds.highest]),
            "at_least": lambda value: Percent(odds.at_least(-(-as_number(value) // 1))),
            "exactly": lambda value: Percent(chances.get(as_whole(value), 0)),
            "outcomes": ListValue(tuple(outcomes)),
        },
    )
