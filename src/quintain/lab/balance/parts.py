"""What an entrant is made of, as things that a `--set` can change: its cells and traits, or its fields."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice
from operator import xor
from typing import NamedTuple

from quintain import limits
from quintain.lab.balance.trials import TrialRunner
from quintain.lab.picking import grouped, in_order, thinned
from quintain.packs.cells import CellValue, Row, TraitAmount, shown
from quintain.packs.descriptions import describe
from quintain.packs.game import ENTRANTS, Game
from quintain.packs.spelling import column_key, name_key
from quintain.rolls.notation import parse_dice
from quintain.rolls.odds import totals
from quintain.rolls.tree import DiceExpression
from quintain.runtime.fighters import Fighter

_UNFOUGHT = ("text", "decimal", "rule", "formula")
_MOST_OTHER_ROWS = 3
_SIDES, _MOST_TAKEN_OFF = {4, 6, 8, 10, 12}, 2


class Part(NamedTuple):
    """One cell, trait or field. `path` is how a `--set` names it. A trait that is not there has the value False."""

    name: str
    path: str
    value: CellValue | TraitAmount
    is_trait: bool = False


class Change(NamedTuple):
    """The part `is_unheard_of` if no other entrant has its value, or goes as far. `lender` has the new value."""

    part: Part
    to: CellValue | TraitAmount
    is_unheard_of: bool = False
    lender: str = ""

    @property
    def setting(self) -> str:
        return f"{self.part.path}={shown(self.to) or 'none'}"


def row_of(trials: TrialRunner, entrant: str) -> Row | None:
    """None for a whole fighter, even one that is a row of a table."""
    row = None if trials.lineup.whole_builds else trials.game.entrant(entrant).row
    return None if row and trials.game.spec.tables[row.table].fighters else row


def reach_of(trials: TrialRunner, entrant: str, fighter: Fighter) -> int:
    """The longest distance in its row, or from which its bearer usually attacks."""
    spec, row = trials.game.spec, row_of(trials, entrant)
    rows = [row] if row else _looked_up(trials.game, entrant)
    columns = ((one, *column) for one in rows for column in spec.columns_of(one.table).items())
    cells = (one.cells[name] for one, name, column in columns if column.unit == spec.distance_unit)
    return max([fighter.usual_distance, *(one for one in cells if isinstance(one, int))])


def is_a_shot(game: Game, distance: int) -> bool:
    """Whether it is further than a long haft could reach."""
    return distance > game.spec.compare.near + 2


def amount_of(game: Game, row: Row | None, name: str) -> Fraction:
    """A column's or a trait's value as a number. Words count by their place among the column's options."""
    if row is None:
        return Fraction(0)
    columns = game.spec.columns_of(row.table)
    link, _, rest = name.partition(".")
    if rest and link in columns:
        linked = row.cells[link]
        return amount_of(game, linked if isinstance(linked, Row) else None, rest)
    name, is_trait = game.rulebook.trait_or_column(row.table, name, columns)
    value = row.traits.get(name) if is_trait else row.cells[name]
    if not is_trait and isinstance(value, str) and value in columns[name].options:
        return Fraction(columns[name].options.index(value))
    if isinstance(value, int | Fraction):
        return Fraction(value)
    return Fraction(len(value) if isinstance(value, tuple) else bool(value))


def row_parts(game: Game, row: Row) -> dict[str, Part]:
    """With each trait that any row of its table has."""
    path, columns = f"{row.table}.{row.name}", game.spec.columns_of(row.table)
    fought = (name for name, spec in columns.items() if spec.type not in _UNFOUGHT and name != game.spec.compare.price)
    parts = {name: Part(name, f"{path}.{name}", row.cells[name]) for name in fought}
    for name in _traits_in(game, row.table):
        parts[name] = Part(name, f"{path}.{name}", row.traits.get(name, False), is_trait=True)
    return parts


def _looked_up(game: Game, name: str) -> list[Row]:
    """The rows that the rules look up by this very word, as in `forms["dual"]`."""
    tables = (table for table, spec in game.spec.tables.items() if spec.lookup and spec.lookup.options)
    return [row for table in tables for row in game.tables[table] if column_key(row.name) == column_key(name)]


def looked_up_parts(game: Game, name: str) -> dict[str, Part]:
    return {key: part for row in _looked_up(game, name) for key, part in row_parts(game, row).items()}


def gear_parts(game: Game, loadout: str) -> dict[str, Part]:
    """Of the row that it names, alone or as the value of a field."""
    rows = game.gear.get(name_key(loadout.rpartition("=")[2]))
    return row_parts(game, rows[0][1]) if rows else looked_up_parts(game, loadout)


@lru_cache(maxsize=8)
def _traits_in(game: Game, table: str) -> list[str]:
    counts = Counter(name for row in game.tables[table] for name in row.traits if not game.spec.traits[name].flavor)
    return [name for name, _ in counts.most_common()]


def parts_of(trials: TrialRunner, entrant: str) -> dict[str, Part]:
    game = trials.game
    if row := row_of(trials, entrant):
        return row_parts(game, row)
    description, path = trials.lineup.entrants[entrant], f"{ENTRANTS}.{entrant}"
    others = (describe(game, [trials.lineup.entrants[one]]).ready_made for one in _peers(trials, entrant))
    if (ready_made := game.fighters.get(name_key(description))) and ready_made not in others:
        path = f"{ready_made.table}.{ready_made.name}"
    own = describe(game, [description]).values
    named = in_order(
        chain(own, *(describe(game, [trials.lineup.entrants[one]]).values for one in _peers(trials, entrant)))
    )
    fighter = trials.fighter(trials.described(entrant, trials.lineup.usual_body))
    values = fighter.values if fighter else game.defaults | own
    fields = {name: Part(name, f"{path}.{name}", values[name]) for name in named if name in game.fields}
    return looked_up_parts(game, entrant) | fields


def _peers(trials: TrialRunner, entrant: str) -> list[str]:
    """The others that have a row if it has one, and that have none if it has none."""
    has_row = bool(row_of(trials, entrant))
    others = [name for name in trials.lineup.entrants if name != entrant and bool(row_of(trials, name)) == has_row]
    return thinned(others, limits.FIGHTERS)


def is_our_choice(game: Game, part: Part) -> bool:
    """Whether the pack marks this column or trait as its own addition to the game's text."""
    table = part.path.partition(".")[0]
    columns = game.spec.columns_of(table) if table in game.spec.tables else {}
    spec = game.spec.traits[part.name] if part.is_trait else columns.get(part.name)
    return spec is not None and spec.source == "ours"


def telling_parts(trials: TrialRunner, entrant: str) -> list[Part]:
    """The cells of its row in which some other entrant differs."""
    peers = _peers(trials, entrant) if row_of(trials, entrant) else []
    unlike = group_differences(trials, [entrant, *peers])
    return [part for name, part in parts_of(trials, entrant).items() if name in unlike]


def fields_naming(game: Game, parts: Iterable[Part]) -> list[tuple[str, str]]:
    """Each field of a fighter that can hold a word of these parts, with that word."""
    words = in_order(chain(*(part.value if isinstance(part.value, tuple) else [part.value] for part in parts)))
    return [(name, str(word)) for name, field in game.spec.fields.items() for word in words if word in field.options]


def differences(trials: TrialRunner, one: str, other: str) -> list[str]:
    ours, theirs = ({name: shown(part.value) for name, part in parts_of(trials, own).items()} for own in (one, other))
    looked_up = [looked_up_parts(trials.game, own).keys() for own in (one, other)]
    return [name for name in ours | theirs if ours.get(name) != theirs.get(name) and name not in xor(*looked_up)]


def group_differences(trials: TrialRunner, group: Sequence[str]) -> list[str]:
    """Those in which any of the group differs from its first."""
    return in_order(name for other in group[1:] for name in differences(trials, group[0], other))


def unread_differences(trials: TrialRunner, entrants: Sequence[str]) -> list[str]:
    """The columns of numbers that the game does not declare, and so no rule reads, in which these differ."""
    notes = [row.notes for name in entrants if (row := row_of(trials, name))]
    cells = grouped(pair for own in notes for pair in own.items() if re.fullmatch(r"[-+−]?\d+", pair[1].strip()))
    return [name for name, values in cells.items() if len(set(values)) > 1 or len(values) < len(notes)]


def size_of(value: CellValue | TraitAmount) -> float | None:
    if isinstance(value, DiceExpression):
        return float(totals(value).mean)
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def back_to_usual(trials: TrialRunner, entrant: str) -> Iterator[Change]:
    """Each part in which it is unlike most of its peers, put back to what they have.

    A word that others share, such as one for all that shoot, says what sort of thing it is, and so is left alone.
    """
    theirs = [parts_of(trials, peer) for peer in _peers(trials, entrant)]
    for part in parts_of(trials, entrant).values():
        values = _values_beside(trials, entrant, part, theirs)
        had = [one for one in values if one]
        usuals = [_usual(values, part.value), *([_usual(had, part.value)] if part.is_trait and had else [])]
        unlike = {shown(one): one for one in usuals[: 1 + bool(part.value)] if shown(one) != shown(part.value)}
        if isinstance(part.value, bool) and 2 * [*map(bool, values)].count(part.value) >= len(values):
            continue
        is_unheard_of = _is_unheard_of(part.value, values)
        if is_unheard_of or part.is_trait or not isinstance(part.value, str | tuple):
            yield from (Change(part, one, is_unheard_of) for one in unlike.values())


def borrowed(trials: TrialRunner, entrant: str, lenders: Sequence[str]) -> Iterator[Change]:
    """Each number or trait in which one of these differs from it, put to what that one has."""
    own, peers = parts_of(trials, entrant), _peers(trials, entrant)
    for lender in (name for name in lenders if name in peers):
        pairs = ((own[name], one.value) for name, one in parts_of(trials, lender).items() if name in own)
        for part, to in pairs:
            # To take another entrant's own skill would only turn it into that one.
            is_shared = not part.path.startswith(ENTRANTS) or bool(part.value and to)
            if is_shared and shown(part.value) != shown(to) and not isinstance(to, str | tuple):
                yield Change(part, to, lender=lender)


def _values_beside(
    trials: TrialRunner, entrant: str, part: Part, theirs: Sequence[Mapping[str, Part]]
) -> list[CellValue | TraitAmount]:
    """Those of its peers. A number that few have, such as its own skill, is set beside theirs or their own numbers."""
    game, name = trials.game, part.name
    values = [own[name].value for own in theirs if name in own] or [game.defaults.get(name, part.value)]
    if size_of(part.value) and name in game.fields and not row_of(trials, entrant) and not _usual(values, part.value):
        return [one for one in values if one] or [*_own_numbers(game, theirs)] or values
    return values


def is_modest(trials: TrialRunner, entrant: str, change: Change, cause: Change | None) -> bool:
    """Whether a value stays near those that others have, and goes no further than the usual if it is the `cause`."""

    def rank(value: CellValue | TraitAmount) -> float | None:
        return trials.game.tables[value.table].index(value) if isinstance(value, Row) else size_of(value)

    was, to = rank(change.part.value), rank(change.to)
    if was is None or to is None or change.part not in parts_of(trials, entrant).values():
        return True
    if cause and cause.part == change.part and (usual := rank(cause.to)) is not None:
        return min(was, usual) <= to <= max(was, usual)
    theirs = [parts_of(trials, one) for one in _peers(trials, entrant)]
    ranks = [was, *(rank(one) or 0 for one in _values_beside(trials, entrant, change.part, theirs))]
    return min(ranks) - 1 <= to <= max(ranks) + 1


def _is_unheard_of(value: CellValue | TraitAmount, others: Sequence[CellValue | TraitAmount]) -> bool:
    sizes = [size_of(one) or 0 for one in others]
    size = size_of(value)
    return shown(value) not in map(shown, others) if size is None else not min(sizes) <= size <= max(sizes)


def _own_numbers(game: Game, parts: Sequence[Mapping[str, Part]]) -> Iterator[CellValue | TraitAmount]:
    for name in (name for own in parts[:1] for name in own if name in game.fields):
        if len(had := [own[name].value for own in parts if name in own and size_of(own[name].value)]) == 1:
            yield had[0]


def _usual(values: Sequence[CellValue | TraitAmount], own: CellValue | TraitAmount) -> CellValue | TraitAmount:
    """The middle one of numbers or dice, or of two the nearer to its own; and otherwise the commonest."""
    if all(size_of(one) is not None for one in values):
        middle = sorted(values, key=lambda one: size_of(one) or 0)[(len(values) - 1) // 2 : len(values) // 2 + 1]
        return min(middle, key=lambda one: abs((size_of(one) or 0) - (size_of(own) or 0)))
    commonest = Counter(map(shown, values)).most_common(1)[0][0]
    return next(one for one in values if shown(one) == commonest)


def stepped(part: Part, by: int) -> Change | None:
    """A number, an amount or dice, moved by so much. Dice change their size where they can."""
    if isinstance(part.value, DiceExpression):
        text = shown(part.value)
        if (plain := re.fullmatch(r"(\d*d)(\d+)([-+]\d+)?", text)) and {
            int(plain[2]),
            int(plain[2]) + 2 * by,
        } <= _SIDES:
            return Change(part, parse_dice(f"{plain[1]}{int(plain[2]) + 2 * by}{plain[3] or ''}"))
        dice, plus = (found[1], int(found[2])) if (found := re.fullmatch(r"(.+)([-+]\d+)", text)) else (text, 0)
        if dice.isdecimal():
            return Change(part, parse_dice(str(int(dice) + plus + by)))
        # Much taken off a roll leaves odd dice, such as 4d6-7.
        is_odd = plus + by < min(plus, -_MOST_TAKEN_OFF)
        return None if is_odd else Change(part, parse_dice(f"{dice}{plus + by:+}" if plus + by else dice))
    if size_of(part.value) is None or not isinstance(part.value, int):
        return None
    return Change(part, False if part.is_trait and part.value + by <= 0 else part.value + by)


def small_changes(game: Game, parts: Iterable[Part]) -> Iterator[Change]:
    """One step each way in each number, and then each other small thing; those likeliest to tell come first."""
    # A field that is 0 is one that only other entrants have.
    parts = (part for part in parts if part.value != 0 or part.value is False or not part.path.startswith(ENTRANTS))
    parts = sorted(parts, key=lambda part: not isinstance(part.value, DiceExpression))
    yield from filter(None, (stepped(part, by) for part in parts for by in (1, -1)))
    for part in parts:
        takes = game.spec.traits[part.name].takes if part.is_trait else None
        if isinstance(part.value, bool) and takes in (None, "amount"):
            yield Change(part, 1 if takes else not part.value)
        elif isinstance(row := part.value, Row):
            others = (one for one in game.tables[row.table] if one.name != row.name)
            yield from (Change(part, one) for one in islice(others, _MOST_OTHER_ROWS))
