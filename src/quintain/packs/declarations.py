"""The game.toml of a pack and of its variants, merged into one set of declarations."""

import keyword
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from quintain import limits
from quintain.compiler.source import too_deep
from quintain.errors import FilePlace, LimitError, QuintainError, suggest
from quintain.packs.files import BUNDLED, PackLayer
from quintain.packs.schema import FORMAT, GameSpec
from quintain.packs.toml_text import TomlFile, TomlKey, read_toml, validated

MOST_ENTRIES = 1_000
_ADDED_BY_TRAITS = ("fields", "state", "conditions", "choices")
_EXTRAS: dict[str, dict[str, Any]] = {
    "fields": {
        "ammo": {"default": -1, "min": -1, "source": "ours", "text": "Shots or throws in a fight; -1 is no limit."},
        "skirmisher": {"type": "yes/no", "source": "ours", "text": "May withdraw from the foe, 30 in all in a fight."},
    },
    "choices": {
        "focus": {
            "options": ["nearest", "weakest", "random"],
            "source": "ours",
            "text": "Which foe to attack in a party fight; usually the nearest. Ties go to the least engaged.",
        }
    },
}
_SIDEARM = {"type": "row", "source": "ours", "text": "A sidearm, which the action swap takes up."}
EXTRAS = ("carry", "ammo", "skirmisher", "focus")


@dataclass(frozen=True)
class Declarations:
    spec: GameSpec
    documents: tuple[TomlFile, ...]

    def place(self, *path: TomlKey) -> FilePlace:
        return place_in(self.documents, *path)

    def error(self, message: str, *path: TomlKey) -> QuintainError:
        return QuintainError(message, self.place(*path))


@cache
def recipes() -> TomlFile:
    return read_toml((BUNDLED / "recipes.toml").read_text("utf-8"), "recipes.toml")


def read_declarations(layers: tuple[PackLayer, ...]) -> Declarations:
    documents = tuple(layer.toml("game.toml") for layer in layers)
    data: dict[str, Any] = {}
    for document in documents:
        _check_format(document)
        for section, name in _removals(document):
            if isinstance(data.get(section), dict):
                data[section] = {key: entry for key, entry in data[section].items() if key != name}
        if data and "name" not in document.data:
            data["name"] = f"{data.get('name')} ({document.file.split('/')[-2]})"
        data = merged_tables(data, document.data, FilePlace(document.file))
    for section, entries in data.items():
        if section != "set" and isinstance(entries, dict) and len(entries) > MOST_ENTRIES:
            raise LimitError(f"[{section}] passes the limit of {MOST_ENTRIES:,} entries.", place_in(documents, section))
    _fill_in_recipes(data, documents)
    place = partial(place_in, documents)
    spec = validated(GameSpec, data, place)
    return Declarations(validated(GameSpec, _with_additions(data, spec, documents), place), documents)


def place_in(documents: tuple[TomlFile, ...], *path: TomlKey) -> FilePlace:
    """The place of a key, in the last document that states the most of its path."""
    for end in range(len(path), 0, -1):
        for document in reversed(documents):
            if document.has(*path[:end]):
                return document.place(*path)
    return FilePlace(documents[-1].file)


def _check_format(document: TomlFile) -> None:
    stated = document.data.get("format")
    if isinstance(stated, int) and stated > FORMAT:
        message = f"This pack has format {stated}, and this Quintain reads up to {FORMAT}. Upgrade Quintain."
        raise QuintainError(message, document.place("format"))
    if stated != FORMAT:
        raise QuintainError(f'game.toml must begin with "format = {FORMAT}".', document.place("format"))


def _removals(document: TomlFile) -> Iterator[tuple[str, str]]:
    # A variant's own changes replace its base's when the two are merged, so each is checked here.
    changes: dict[str, Any] = {key: document.data[key] for key in ("set", "remove") if key in document.data}
    for entry in validated(GameSpec, changes | {"format": FORMAT, "name": ""}, document.place).remove:
        section, _, name = entry.partition(".")
        yield section, name


def merged_tables(
    base: Mapping[str, Any], changes: Mapping[str, Any], place: FilePlace, depth: int = 0
) -> dict[str, Any]:
    if depth > limits.NESTING:
        raise too_deep(place)
    merged = {**base, **changes}
    for key, change in changes.items():
        if isinstance(change, dict):
            below = base.get(key)
            merged[key] = merged_tables(below if isinstance(below, dict) else {}, change, place, depth + 1)
    return merged


def _fill_in_recipes(data: dict[str, Any], documents: tuple[TomlFile, ...]) -> None:
    if not isinstance(data.get("traits"), dict):
        return
    for name, trait in data["traits"].items():
        if not isinstance(trait, dict):
            continue
        # A rule, or calling it flavor, settles a trait that was marked as not modelled.
        if any(trait.get(key) for key in ("recipe", "flavor", "do", "also", "option")):
            trait["modelled"] = True
        if isinstance(recipe := trait.get("recipe"), str):
            place = place_in(documents, "traits", name, "recipe")
            if recipe not in recipes().data:
                raise QuintainError(f'There is no recipe called "{recipe}".{suggest(recipe, recipes().data)}', place)
            data["traits"][name] = merged_tables(recipes().data[recipe], trait, place)


def _with_additions(data: dict[str, Any], spec: GameSpec, documents: tuple[TomlFile, ...]) -> dict[str, Any]:
    """Adds what traits declare, and the extras that every game has."""
    sections = {section: dict(data.get(section, {})) for section in _ADDED_BY_TRAITS}
    for section, entries in sections.items():
        for name in set(EXTRAS) & entries.keys():
            message = f'Every game has "{name}" already. Give this one another name.'
            raise QuintainError(message, place_in(documents, section, name))
        for trait in data.get("traits", {}).values():
            entries |= {name: entry for name, entry in trait.get(section, {}).items() if name not in entries}
        entries |= _EXTRAS.get(section, {})
    for name, trait in spec.traits.items():
        if option := trait.option:
            if option.choice not in sections["choices"]:
                message = f'There is no choice called "{option.choice}".{suggest(option.choice, sections["choices"])}'
                raise QuintainError(message, place_in(documents, "traits", name, "option"))
            choice = sections["choices"][option.choice]
            options = list(dict.fromkeys([*choice.get("options", []), option.name]))
            sections["choices"][option.choice] = choice | {"options": options}
    if held := [field.get("table") for field in sections["fields"].values() if field.get("scope") == "held"]:
        sections["fields"]["carry"] = _SIDEARM | {"table": held[0]}
    return data | sections


def check_names(declarations: Declarations) -> None:
    spec, error = declarations.spec, declarations.error
    seen: dict[str, str] = {}
    for section in ("fields", "state", "derived", "conditions", "choices"):
        for name in getattr(spec, section):
            if name in seen and (section != "choices" or seen[name] in ("fields", "conditions")):
                raise error(f'"{name}" is already one of the {seen[name]}. Rename one.', section, name)
            if keyword.iskeyword(name) and section != "choices":
                raise error(f'"{name}" is a word of the rule language. Choose another name.', section, name)
            seen[name] = section
    if "target" in spec.choices:
        raise error('The table asks for a "target" by itself. Give this another name.', "choices", "target")
    if spec.health not in spec.pools:
        message = f'A game needs a field "{spec.health}" with type = "pool", or health = "NAME" to name another.'
        raise error(message + suggest(spec.health, spec.pools), "health")
    if spec.endurance and spec.endurance not in spec.derived:
        raise error(f'"{spec.endurance}" is not a derived field.{suggest(spec.endurance, spec.derived)}', "endurance")
    for name, table in spec.tables.items():
        for column in sorted(table.columns.keys() & {"name", "traits"}):
            message = f'Every table has a column "{column}" already. Leave this out.'
            raise error(message, "tables", name, "columns", column)
    for name, ruling in spec.rulings.items():
        if ruling.default and ruling.default not in ruling.values:
            message = f'"{ruling.default}" is not a value of {name}.{suggest(ruling.default, ruling.values)}'
            raise error(message, "rulings", name, "default")
