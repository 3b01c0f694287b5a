"""The files of a new game: a template, filled in from a sheet."""

import csv
import io
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import tomlkit

from quintain.errors import QuintainError, listed, suggest
from quintain.importer.cells import trait_name
from quintain.importer.records import ImportedSheet, ImportedTarget, ImportedWeapon, ImportNote
from quintain.importer.templates import (
    FLAVOR,
    WHOLE_TEMPLATES,
    declared,
    known_template,
    recipe_texts,
    template_files,
    whole_template_files,
)
from quintain.packs.cells import shown
from quintain.packs.grids.grid import formula_safe
from quintain.packs.tables import FIGHTER_COLUMNS
from quintain.packs.toml_text import quoted

NOTES_FILE = "import-notes.txt"
_STUDIED_TARGETS = 6
_MOST_DAMAGE_TYPES = 50
_DEFENSES = {
    "d20": "defense = [10, 20], armor = [0, 4]",
    "pool": "defense = [0, 5], armor = [0, 4]",
    "opposed": "defense = [0, 8], armor = [0, 4]",
}


@dataclass(frozen=True)
class _TableFile:
    """A table's file, and the lines of game.toml that declare the columns which the sheet adds to it."""

    text: str
    declarations: str


def settled_traits(sheet: ImportedSheet | None, traits: Mapping[str, str]) -> dict[str, str]:
    """The recipe, or "flavor", that each of these traits is to have, with both spelled as the pack does."""
    names = [trait.name for trait in sheet.traits] if sheet else []
    settled = {}
    for typed, recipe in traits.items():
        if (name := trait_name(typed)) not in names:
            raise QuintainError(f'No weapon has the trait "{typed}".{suggest(typed, names)}')
        settled[name] = re.sub(r"[\s_]+", "-", recipe.strip().casefold()).replace("flavour", FLAVOR)
        if settled[name] not in (valid := [FLAVOR, *recipe_texts()]):
            raise QuintainError(f'There is no recipe called "{recipe}".{suggest(recipe, valid)}')
    return settled


def game_files(name: str, template: str, sheet: ImportedSheet | None, traits: Mapping[str, str]) -> dict[str, bytes]:
    """A whole pack. Where the sheet has no weapons, or no creatures, the template's samples stay."""
    template = known_template(template)
    if template in WHOLE_TEMPLATES:
        return {file: text.encode("utf-8", "replace") for file, text in whole_template_files(template, name).items()}
    tables: dict[str, _TableFile] = {}
    if sheet and sheet.weapons:
        tables["weapon"] = _weapon_table(sheet.weapons, template)
    if sheet and sheet.targets:
        tables["fighter"] = _fighter_table(sheet.targets, template)
    files = template_files(
        template,
        name=quoted(name),
        compare=_compare_section(template, sheet),
        recipes=_comment(f"The recipes are {listed(recipe_texts(), most=100)}."),
        traits=_trait_entries(sheet, settled_traits(sheet, traits)) if sheet else "",
        **{f"{kind}_columns": table.declarations for kind, table in tables.items()},
    )
    files |= {f"{kind}s.csv": table.text for kind, table in tables.items()}
    if sheet and (notes := _notes_file(sheet)):
        files[NOTES_FILE] = notes
    # Without a byte-order mark, a spreadsheet on Windows garbles accents.
    return {
        file: text.encode("utf-8-sig" if file.endswith(".csv") and not text.isascii() else "utf-8", "replace")
        for file, text in files.items()
    }


def _weapon_table(weapons: Sequence[ImportedWeapon], template: str) -> _TableFile:
    own = declared(template, "tables", "weapons", "columns")
    header = ["name", *own, "damage_type", "traits"]
    kept = _kept_columns(weapons, header)
    types = [_damage_types(weapon) for weapon in weapons]
    options = sorted({word for words in types for word in words})
    declaration = 'damage_type = { type = "text" }\n'
    if 0 < len(options) <= _MOST_DAMAGE_TYPES:
        declaration = f'damage_type = {{ type = "words", options = [{", ".join(map(quoted, options))}] }}\n'
    rows = [
        [
            weapon.name,
            *(shown(getattr(weapon, column)) for column in own),
            "; ".join(words),
            ", ".join(f"{trait.name} {trait.amount}".strip() for trait in weapon.traits),
            *(weapon.kept.get(heading, "") for heading in kept),
        ]
        for weapon, words in zip(weapons, types, strict=True)
    ]
    return _TableFile(_csv([[*header, *kept.values()], *rows]), (declaration + _text_columns(kept)).rstrip())


def _damage_types(weapon: ImportedWeapon) -> list[str]:
    words = (word.strip()[:60].strip() for word in re.split(r"[,;/|=&]|\bor\b|\band\b", weapon.damage_type))
    return list(dict.fromkeys(filter(None, words)))


def _fighter_table(targets: Sequence[ImportedTarget], template: str) -> _TableFile:
    taken = ["name", "traits", "carry", "ammo", "skirmisher", *FIGHTER_COLUMNS, *declared(template, "fields")]
    kept = _kept_columns(targets, taken)
    rows = [
        [target.name, target.health, target.defense, target.armor, "", *(target.kept.get(each, "") for each in kept)]
        for target in targets
    ]
    declarations = f"\n[tables.fighters.columns]\n{_text_columns(kept)}" if kept else ""
    return _TableFile(_csv([["name", "health", "defense", "armor", "natural", *kept.values()], *rows]), declarations)


def _kept_columns(entries: Iterable[ImportedWeapon | ImportedTarget], taken: list[str]) -> dict[str, str]:
    """A name in the pack for each heading that is only kept."""
    columns: dict[str, str] = {}
    used = set(taken)
    for heading in dict.fromkeys(heading for entry in entries for heading in entry.kept):
        letters = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)).encode("ascii", "ignore")
        stem = re.sub(r"[^a-z0-9]+", "_", letters.decode().lower())[:40].strip("_")
        stem = stem if stem[:1].isalpha() else f"column_{stem}".rstrip("_")
        name = f"{stem}_note" if stem in used else stem
        columns[heading] = f"{name}_{len(used)}" if name in used else name
        used.add(columns[heading])
    return columns


def _text_columns(kept: Mapping[str, str]) -> str:
    lines = [f'{name} = {{ type = "text", text = {quoted(heading)} }}\n' for heading, name in kept.items()]
    return "".join(["# Kept from the sheet. No rule reads these.\n", *lines]) if lines else ""


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(formula_safe, row) for row in rows)
    return text.getvalue()


def _compare_section(template: str, sheet: ImportedSheet | None) -> str:
    lines = [f"defenses = {{ {_DEFENSES[template]} }}"]
    if not (sheet and sheet.weapons) or any(weapon.price is not None for weapon in sheet.weapons):
        lines.append('price = "price"')
    if sheet and len(sheet.targets) > _STUDIED_TARGETS:
        ranked = sorted(sheet.targets, key=lambda target: target.health)
        spread = [ranked[len(ranked) * (2 * step + 1) // (2 * _STUDIED_TARGETS)] for step in range(_STUDIED_TARGETS)]
        lines.append("# A few of the fighters, from frail to tough. Name others, or delete this line for all.")
        lines.append(f"targets = [{', '.join(quoted(target.name) for target in spread)}]")
    return "\n".join(lines)


def _trait_entries(sheet: ImportedSheet, settled: Mapping[str, str]) -> str:
    entries = []
    for trait in sheet.traits:
        about = f"On {listed(trait.weapons, most=4)}."
        if trait.name not in settled:
            line = "modelled = false"
            if trait.recipe:
                about += f' Perhaps recipe = "{trait.recipe}": {recipe_texts()[trait.recipe]}'
        else:
            line = "flavor = true" if settled[trait.name] == FLAVOR else f'recipe = "{settled[trait.name]}"'
        entries.append(f"\n{_comment(about)}\n[traits.{tomlkit.key(trait.name).as_string()}]\n{line}\n")
    return "".join(entries)


def _notes_file(sheet: ImportedSheet) -> str:
    def note_line(note: ImportNote) -> str:
        return f"{', '.join(filter(None, [note.where, note.subject]))}: {note.text}"

    parts = {
        "Rows that are not used": list(map(note_line, sheet.skipped)),
        "Notes": list(map(note_line, sheet.notes)),
        "Tables that are passed over": list(sheet.passed_over),
    }
    return "\n".join("\n".join([title, "-" * len(title), *lines, ""]) for title, lines in parts.items() if lines)


def _comment(text: str) -> str:
    return textwrap.fill(text, 118, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False)
