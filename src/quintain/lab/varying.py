"""`--vary`: one question, asked again for each value of fields, numbers, rulings or cells."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Generic, NamedTuple, TypeVar

from quintain.errors import ForbiddenError, LimitError, QuintainError, listed, suggest
from quintain.lab.picking import spaced
from quintain.packs.cells import whole_number
from quintain.packs.game import Game, Settings, setting_pairs
from quintain.packs.spelling import column_key, name_key, trait_key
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


class _Axis(NamedTuple):
    """One `--vary`: names that all take each value together."""

    names: list[str]
    values: list[str]


def each_variation(
    game: Game, vary: Settings, fighters: Sequence[str], numbers: Sequence[str], ask: Callable[[Variation], Result]
) -> Result | Varied[Result]:
    """Asks once for each value, or only once if none varies. `fighters` and `numbers` are the command's own names."""
    if isinstance(vary, Mapping):
        lists = {name: v for name, v in vary.items() if isinstance(v, list | tuple | range)}
        vary = {**vary, **{name: ",".join(map(str, values)) for name, values in lists.items()}}
    given = dict(setting_pairs(vary, "--vary"))
    if not _can_vary(game, given, fighters, numbers):
        game = game.whole
    axes = [_axis(game, typed, text) for typed, text in given.items()]
    _check_distinct(game, [name for axis in axes for name in axis.names], fighters, numbers)
    if not axes:
        return ask(_variation(game, {}, fighters, numbers))
    count = prod(len(axis.values) for axis in axes)
    if count > _MOST:
        raise LimitError(f"--vary asks {count:,} questions, past the limit of {_MOST:,}.")
    cases, refusals = [], []
    for combination in tracked(list(product(*(axis.values for axis in axes))), "Trying each value"):
        values = {name: value for axis, value in zip(axes, combination, strict=True) for name in axis.names}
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


def _can_vary(game: Game, given: Mapping[str, str], fighters: Sequence[str], numbers: Sequence[str]) -> bool:
    """Whether the game knows these names without its supplement."""
    try:
        for typed, text in given.items() if game.pack.has_supplement else ():
            axis = _axis(game, typed, text)
            _variation(game, dict.fromkeys(axis.names, axis.values[0]), fighters, numbers)
    except QuintainError:
        return False
    return True


def _axis(game: Game, typed: str, text: str) -> _Axis:
    names = _linked_names(game, typed)
    if text != "*":
        return _Axis(names, listed_values(typed, text))
    first, *others = (_every_value(game, name) for name in names)
    if not (shared := [value for value in first if all(value in other for other in others)]):
        raise QuintainError(f"{typed}=* has nothing to try: {listed(names)} have no value in common.")
    return _Axis(names, shared)


def _linked_names(game: Game, typed: str) -> list[str]:
    """The names between commas, apart from a comma in a row's own name."""
    names: list[str] = []
    for piece in typed.split(","):
        table, _, start = names[-1].partition(".") if names else ("", "", "")
        rows = game.tables.get(column_key(table), ())
        heads = (row.name[:at] for row in rows for at, letter in enumerate(row.name) if letter == ",")
        if name_key(start) in map(name_key, heads):
            names[-1] += f",{piece}"
        else:
            names.append(piece)
    if not all(map(str.strip, names)):
        raise QuintainError(f'--vary needs a name on each side of every comma in "{typed}".')
    return [name.strip() for name in names]


def _check_distinct(game: Game, names: Sequence[str], fighters: Sequence[str], numbers: Sequence[str]) -> None:
    varied: dict[tuple[str, str], str] = {}
    for name in names:
        whose, word = _fighter_word(game, name, fighters, numbers)
        for key in product(whose or [""], [column_key(word)]):
            if key in varied:
                how = "" if varied[key] == name else f', also as "{varied[key]}"'
                raise QuintainError(f'--vary has "{name}" twice{how}. Give each thing one list of values.')
            varied[key] = name


def _fighter_word(game: Game, name: str, fighters: Sequence[str], numbers: Sequence[str]) -> tuple[Sequence[str], str]:
    """The fighters that a name is about, if any, and the word that it sets for them. A bare word is about them all."""
    start, _, rest = name.partition(".")
    owner, spec = column_key(start), game.spec
    if rest and owner in fighters:
        return [owner], rest
    if rest:
        return fighters if owner in spec.fields and owner not in game.tables else (), name
    is_word = owner in _words(game) or trait_key(name) in game.rulebook.trait_names
    return fighters if is_word and owner not in (*numbers, *spec.rulings) else (), name


def _words(game: Game) -> list[str]:
    return [*game.spec.fields, *game.spec.choices, *game.spec.conditions]


def _every_value(game: Game, name: str) -> list[str]:
    spec, key = game.spec, column_key(name.rpartition(".")[2])
    if key in spec.fields and (table := spec.fields[key].table):
        return [row.name for row in game.tables[table]]
    if key in spec.rulings:
        return spec.rulings[key].values
    if key in spec.choices and spec.choices[key].type in ("row", "fighter"):
        return game.pin_options(key)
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
        whose, word = _fighter_word(game, name, fighters, numbers)
        if whose:
            for fighter in whose:
                words[fighter].append(f"{word}={value}")
        elif not rest and owner in numbers:
            varied_numbers[owner] = whole_number(name, value)
        elif not rest and owner in game.spec.rulings:
            game = game.changed(rules={name: value})
        elif rest and owner in game.tables:
            game = game.changed(sets={name: value})
        else:
            valid = (
                [f"{fighter}.{rest}" for fighter in fighters] if rest else [*_words(game), *numbers, *game.spec.rulings]
            )
            forms = ["FIELD", *(f"{fighter}.FIELD" for fighter in fighters), *numbers, "a ruling", "TABLE.ROW.COLUMN"]
            raise QuintainError(f'--vary cannot vary "{name}".{suggest(name, valid)} It takes {listed(forms, "or")}.')
    return Variation(game, {fighter: ", ".join(said) for fighter, said in words.items()}, varied_numbers)
