"""What the pages need to know of a game. Nothing here draws."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from quintain.errors import QuintainError
from quintain.formats import spoken
from quintain.lab.study.context import StudyContext
from quintain.packs.cells import shown
from quintain.packs.files import Pack
from quintain.packs.game import Game, load_game
from quintain.packs.words import READY_MADE
from quintain.runtime.fighters import make_fighter

_MOST_ENTRIES = 12  # A field with more is still set by typing, as in deck.7=0.


def game_or_error(load: Callable[[], Game]) -> Game | QuintainError:
    try:
        return load()
    except QuintainError as error:
        return error


def checked_game(pack: Pack) -> Game:
    """The game, if its rules, its tables and its study.toml can all be read."""
    game = load_game(pack).whole
    StudyContext(game)
    return game


def example_fighter(game: Game, index: int) -> str:
    """Somebody to start with, so that a page never opens empty."""
    return game.entrants[index % len(game.entrants)].description if game.entrants else ""


def example_cell(game: Game) -> str:
    """The path of a cell that holds a number, or else the pattern of one."""
    row = next((entrant.row for entrant in game.entrants if entrant.row), None)
    if row is None:
        return "TABLE.ROW.COLUMN"
    column = next((name for name, cell in row.cells.items() if type(cell) is int), "COLUMN")
    return f"{row.table}.{row}.{column}"


def reference_topics(game: Game) -> list[str]:
    declared = [name for name in ("fields", "traits", "choices", "conditions", "rulings") if getattr(game.spec, name)]
    return [*game.tables, *declared, *(name for name in ("dice", "words", "examples") if getattr(game.spec, name))]


def tunable_columns(game: Game) -> Iterator[str]:
    """Each column of numbers, and each trait that is borne, for every row of its table."""
    for table, rows in game.tables.items():
        yield from (f"{table}.*.{name}" for name, one in game.spec.columns_of(table).items() if one.type == "number")
        borne = dict.fromkeys(trait for row in rows for trait in row.traits)
        yield from (f"{table}.*.{name}" for name in borne if not game.spec.traits[name].flavor)


def described_values(game: Game, description: str) -> dict[str, str]:
    """What each field is for this fighter; nothing if the description is wrong."""
    try:
        return {name: shown(value) for name, value in make_fighter(game, description).values.items()}
    except QuintainError:
        return {}


class DescriptionSetting(NamedTuple):
    """Something that a description can set. With no `options`, it is typed. `is_main` marks fighters and gear."""

    name: str
    label: str
    meaning: str
    options: Sequence[str] = ()
    usual: str = ""
    is_main: bool = False


def description_settings(game: Game) -> Iterator[DescriptionSetting]:
    if game.fighters:
        meaning = "A whole fighter, whose fields any other word overrides."
        names = [row.name for row in game.fighters.values()]
        yield DescriptionSetting(READY_MADE, "Ready-made", meaning, names, is_main=True)
    for name, field in game.spec.fields.items():
        rows = [row.name for row in game.tables[field.table or ""]] if field.type == "row" else []
        options = {"row": rows, "word": field.options, "yes/no": ["yes", "no"]}.get(field.type, [])
        usual = "" if options or field.formula else shown(game.defaults[name])
        is_gear = field.type == "row" and name != "carry"
        yield DescriptionSetting(name, as_label(name), field.text, options, usual, is_main=is_gear)
        if (entries := game.rules.vocabulary.entries.get(name)) and len(entries.keys) <= _MOST_ENTRIES:
            for key, column in zip(entries.keys, entries.columns, strict=True):
                yield DescriptionSetting(column, f"{as_label(name)}: {key}", field.text, options, usual)
    for name, condition in game.spec.conditions.items():
        yield DescriptionSetting(name, as_label(name), condition.text, () if condition.takes else ["yes", "no"])
    for name, choice in game.spec.choices.items():
        pins = game.pin_options(name)
        yield DescriptionSetting(name, f"Choice: {name.replace('_', ' ')}", choice.text, pins, "usual")


def as_label(name: str) -> str:
    """
    >>> as_label("long_range"), as_label("guard_dc")
    ('Long range', 'Guard DC')
    """
    said = spoken(name)
    return said[:1].upper() + said[1:]
