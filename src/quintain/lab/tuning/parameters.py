"""`--free`: the cells, traits and rulings that tuning may change, and the values that each may take."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from quintain.errors import FilePlace, LimitError, QuintainError, placed, suggest
from quintain.lab.picking import in_order, spaced
from quintain.lab.varying import listed_values
from quintain.packs.cells import CellValue, Row, TomlValue, as_toml_value, one_word, read_value
from quintain.packs.game import Game
from quintain.packs.rulebook import read_amount
from quintain.packs.schema import ColumnSpec
from quintain.packs.spelling import column_key, name_key
from quintain.rolls.odds import dice_odds
from quintain.rolls.tree import DiceExpression

MOST_VALUES = 20_000
_NEAR = 2
_MOST_DEFAULTS = 40


@dataclass(frozen=True)
class FreeParameter:
    """A cell or ruling that tuning may change, with its other values, the nearest first."""

    name: str
    entrant: str  # the one whose own row it is in, if any
    values: tuple[TomlValue, ...]
    steps: tuple[int, ...]  # how far each value is, up or down


def read_parameters(game: Game, free: Iterable[str]) -> list[FreeParameter]:
    """Where two entries name one cell, the later counts, so a wildcard can be followed by its exceptions."""
    parameters: dict[str, FreeParameter] = {}
    for entry in free:
        name, equals, values = (part.strip() for part in entry.partition("="))
        with placed(FilePlace(f"--free {entry}")):
            given = listed_values(name, values) if equals else None
            for parameter in _cells(game, name, given) if "." in name else [_ruling(game, name, given)]:
                parameters[parameter.name] = parameter
            if sum(len(parameter.values) for parameter in parameters.values()) > MOST_VALUES:
                raise LimitError(
                    f"This frees more than the limit of {MOST_VALUES:,} values. Name fewer rows or values."
                )
    if not any(parameter.values for parameter in parameters.values()):
        raise QuintainError(
            "--free leaves nothing to change. Give a cell or a ruling a value that it does not have now."
        )
    return [parameter for parameter in parameters.values() if parameter.values]


def with_changes(game: Game, changes: Iterable[tuple[str, TomlValue]]) -> Game:
    settings = dict(changes)
    rules = {name: value for name, value in settings.items() if name in game.spec.rulings}
    return game.changed(rules, {name: value for name, value in settings.items() if name not in rules})


def _ruling(game: Game, typed: str, given: list[str] | None) -> FreeParameter:
    name = column_key(typed)
    if name not in game.spec.rulings:
        near = suggest(typed, game.spec.rulings)
        raise QuintainError(f'This game has no ruling "{typed}".{near} A cell is named as TABLE.ROW.COLUMN.')
    options = game.spec.rulings[name].values
    return _parameter(name, "", dict(game.rulings)[name], [one_word(name, text, options) for text in given or options])


def _cells(game: Game, path: str, given: list[str] | None) -> Iterator[FreeParameter]:
    typed, _, rest = path.partition(".")
    pattern, _, heading = rest.rpartition(".")
    table = column_key(typed)
    if table not in game.tables:
        raise QuintainError(f'There is no table "{typed}".{suggest(typed, game.tables)}')
    if not pattern:
        raise QuintainError(f"A cell is named as TABLE.ROW.COLUMN. For every row, write {table}.*.{heading}.")
    rows, column = _rows(game, table, pattern), _FreeColumn(game, table, heading.strip())
    values = None if given is None else [column.read(text) for text in given]
    entrants = {entrant.row: entrant.name for entrant in game.entrants}
    for row in rows:
        now = column.of(row)
        yield _parameter(f"{table}.{row.name}.{column.name}", entrants.get(row, ""), now, values or column.usual(now))


def _rows(game: Game, table: str, pattern: str) -> list[Row]:
    rows = game.tables[table]
    if "*" not in pattern or any(name_key(row.name) == name_key(pattern) for row in rows):
        return [game.find_row(table, pattern)]
    # Each piece is taken where it first fits and never given back, so many stars cost no more than one.
    first, *middle, last = map(re.escape, name_key(pattern).split("*"))
    form = re.compile(first + "".join(f"(?>.*?{piece})" for piece in middle) + f".*{last}")
    if found := [row for row in rows if form.fullmatch(name_key(row.name))]:
        return found
    raise QuintainError(f'None of the {table} is named like "{pattern}".')


class _FreeColumn:
    """One column of a table, or one trait across its rows."""

    def __init__(self, game: Game, table: str, heading: str) -> None:
        self.game, traits = game, game.spec.traits
        columns = game.spec.columns_of(table)
        if game.spec.tables[table].fighters:
            columns = dict.fromkeys(game.spec.fields, _plain("text")) | columns
        self.name, self.is_trait = game.rulebook.trait_or_column(table, heading, columns)
        self.spec = _plain("number") if self.is_trait else columns[self.name]
        if self.is_trait and traits[self.name].takes != "amount":
            self.spec = _plain("dice" if traits[self.name].takes else "yes/no")
        self.in_use = in_order(map(self.of, game.tables[table]))

    def of(self, row: Row) -> CellValue:
        return self._amount(row.traits.get(self.name)) if self.is_trait else row.cells[self.name]

    def read(self, text: str) -> CellValue:
        if self.is_trait:
            return self._amount(read_amount(self.game.rulebook, self.name, text))
        return read_value(self.name, text, self.spec, self.game.find_row)

    def _amount(self, amount: CellValue) -> CellValue:
        return bool(amount) if self.spec.type == "yes/no" else amount or (0 if self.spec.type == "number" else None)

    def usual(self, now: CellValue) -> Sequence[CellValue]:
        match self.spec.type, now:
            case "yes/no", _:
                return [True, False]
            case "number", int(number):
                return self._numbers(number)
            case "word", _:
                return self.spec.options
            case "row", _:
                return self.game.tables[self.spec.table or ""]
            case "dice" | "words" | "rows" | "decimal", _:
                return [value for value in self.in_use if value is not None or self.is_trait]
        raise QuintainError(f'"{self.name}" has no usual values to try. Give some, as in =2..6 or =1,3,5.')

    def _numbers(self, now: int) -> list[int]:
        """A little either way, and as far as other rows go; below 0 only where a row is so already."""
        used = [value for value in self.in_use if isinstance(value, int)]
        near = range(now - _NEAR, now + _NEAR + 1)
        lowest = self.spec.min if min(used) < 0 else max(0, self.spec.min)
        return [n for n in (*near, *spaced(min(used), max(used), _MOST_DEFAULTS)) if lowest <= n <= self.spec.max]


def _plain(kind: str) -> ColumnSpec:
    return ColumnSpec.model_validate({"type": kind})


def _parameter(name: str, entrant: str, now: CellValue, values: Sequence[CellValue]) -> FreeParameter:
    others = {as_toml_value(value): value for value in values if as_toml_value(value) != as_toml_value(now)}
    steps = dict(zip(others, _steps(now, list(others.values())), strict=True))
    ordered = sorted(steps, key=lambda value: (abs(steps[value]), steps[value]))
    return FreeParameter(name, entrant, tuple(ordered), tuple(steps[value] for value in ordered))


def _steps(now: CellValue, values: list[CellValue]) -> list[int]:
    """Whole numbers count by their difference, dice and decimals by their rank, and any other change as one step."""
    start = as_toml_value(now)
    ranked = sorted({mean for value in (now, *values) if (mean := _mean(value)) is not None})
    steps = []
    for value in values:
        end, means = as_toml_value(value), (_mean(now), _mean(value))
        if isinstance(start, int) and isinstance(end, int):
            steps.append(end - start)
        elif means[0] is not None and means[1] is not None:
            steps.append(ranked.index(means[1]) - ranked.index(means[0]) or 1)
        else:
            steps.append(1)
    return steps


@lru_cache(maxsize=1024)
def _mean(value: CellValue) -> Fraction | None:
    if isinstance(value, DiceExpression):
        return Fraction(dice_odds(str(value)).mean)
    return value if isinstance(value, Fraction) else None
