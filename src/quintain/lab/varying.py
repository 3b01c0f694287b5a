"""`--vary`: one question, asked again for each value of a field, a number, a ruling or a cell."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Generic, TypeVar

from quintain.errors import ForbiddenError, LimitError, QuintainError, listed, suggest
from quintain.lab.picking import spaced
from quintain.packs.cells import whole_number
from quintain.packs.game import Game, Settings, setting_pairs
from quintain.packs.spelling import column_key
from quintain.runtime.fighters import Fighter, make_fighter
from quintain.work.progress import tracked

Result = TypeVar("Result")
_MOST = 1_000


@dataclass(frozen=True)
class Variation:
    """One way to ask: the game as changed, further words for each fighter, and the question's own numbers."""

    game: Game
    words: dict[str, str]
    numbers: dict[str, int]

    def fighter(self, role: str, description: str) -> Fighter:
        return make_fighter(self.game, (description, self.words[role]))


@dataclass(frozen=True)
class VariedCase(Generic[Result]):
    values: dict[str, str]
    result: Result


@dataclass(frozen=True)
class Varied(Generic[Result]):
    """A result for each value. `left_out` says why the rules forbid some of those that `*` stands for."""

    cases: tuple[VariedCase[Result], ...]
    left_out: tuple[str, ...]


def each_variation(
    game: Game, vary: Settings, fighters: Sequence[str], numbers: Sequence[str], ask: Callable[[Variation], Result]
) -> Result | Varied[Result]:
    """Asks once for each value, or only once if none varies. `fighters` and `numbers` are the command's own names."""
    if isinstance(vary, Mapping):
        lists = {name: v for name, v in vary.items() if isinstance(v, list | tuple | range)}
        vary = {**vary, **{name: ",".join(map(str, values)) for name, values in lists.items()}}
    given = dict(setting_pairs(vary, "--vary"))
    axes = {
        name: _every_value(game, name) if text == "*" else listed_values(name, text) for name, text in given.items()
    }
    if not axes:
        return ask(_variation(game, {}, fighters, numbers))
    count = prod(map(len, axes.values()))
    if count > _MOST:
        raise LimitError(f"--vary asks {count:,} questions, past the limit of {_MOST:,}.")
    cases, refusals = [], []
    for combination in tracked(list(product(*axes.values())), "Trying each value"):
        values = dict(zip(axes, combination, strict=True))
        variation = _variation(game, values, fighters, numbers)
        try:
            cases.append(VariedCase(values, ask(variation)))
        except QuintainError as error:
            lead = listed(f"{name}={value}" for name, value in values.items())
            refusals.append(type(error)(f"With {lead}: {error.message}", error.place))
            if not isinstance(error, ForbiddenError) or "*" not in given.values():
                raise refusals[-1] from None
    if not cases:
        raise refusals[0]
    return Varied(tuple(cases), tuple(refusal.message for refusal in refusals))


def _every_value(game: Game, name: str) -> list[str]:
    spec, key = game.spec, column_key(name.rpartition(".")[2])
    if key in spec.fields and (table := spec.fields[key].table):
        return [row.name for row in game.tables[table]]
    if key in spec.rulings:
        return spec.rulings[key].values
    if (entry := spec.fields.get(key) or spec.choices.get(key)) and (entry.options or entry.type == "yes/no"):
        return entry.options or ["no", "yes"]
    raise QuintainError(f"{name}=* needs something with a list of values: a row, a word, a yes or no, or a ruling.")


def listed_values(name: str, text: str) -> list[str]:
    """The values in a list of single ones and ranges.

    >>> listed_values("x", "1..3,10"), listed_values("x", "2..0")
    (['1', '2', '3', '10'], ['2', '1', '0'])
    """
    values: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if len(ends := re.split(r"\.\.+|…", part, maxsplit=1)) == 1:
            values.append(part)
            continue
        first, last = (whole_number(name, end) for end in ends)
        if abs(last - first) >= _MOST:
            raise LimitError(f"{name}={text} is past the limit of {_MOST:,} values.")
        values += map(str, spaced(first, last, _MOST))
    if not values:
        raise QuintainError(f"{name} needs values, as in {name}=2..6 or {name}=1,3,5.")
    return values


def _variation(game: Game, values: dict[str, str], fighters: Sequence[str], numbers: Sequence[str]) -> Variation:
    words: dict[str, list[str]] = {fighter: [] for fighter in fighters}
    varied_numbers = {}
    for name, value in values.items():
        owner, _, rest = name.partition(".")
        owner = column_key(owner)
        if rest and owner in words:
            words[owner].append(f"{rest}={value}")
        elif not rest and owner in numbers:
            varied_numbers[owner] = whole_number(name, value)
        elif not rest and owner in game.spec.rulings:
            game = game.changed(rules={name: value})
        elif rest and owner in game.tables:
            game = game.changed(sets={name: value})
        else:
            valid = [*(f"{fighter}.{rest or name}" for fighter in fighters), *numbers, *game.spec.rulings]
            forms = [*(f"{fighter}.FIELD" for fighter in fighters), *numbers, "a ruling", "TABLE.ROW.COLUMN"]
            raise QuintainError(f'--vary cannot vary "{name}".{suggest(name, valid)} It takes {listed(forms, "or")}.')
    return Variation(game, {fighter: ", ".join(said) for fighter, said in words.items()}, varied_numbers)
