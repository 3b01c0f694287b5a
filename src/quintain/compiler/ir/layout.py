"""What a program is made for, and where each part of its state and its inputs stands."""

from collections.abc import Collection
from enum import Enum
from typing import Literal, NamedTuple

from quintain.compiler.types import FIGHTER
from quintain.compiler.vocabulary import MOST_RESULTS, Vocabulary, entries_region

FOREVER = 2**62
OTHER_FIGHTER = "_other"  # among a choice's readings, for learning: the foe that it concerns
COUNTED_NUMBERS = range(-10, 101)  # the options of a choice of numbers that are counted apart; the ends take the rest
DayStepKind = Literal["fight", "short rest", "long rest"]


class RunMode(Enum):
    ODDS = "odds"  # a run of attacks, in which nobody falls
    SOLVE = "solve"  # a duel, with rounds, and perhaps health, left to the solver
    SAMPLE = "sample"
    TABLE = "table"  # a fight whose whole state can be seen and edited at any pause


class Pin(NamedTuple):
    """A fighter's standing order: `choice=value if condition`, or with `bars`, `choice!=value`."""

    choice: str
    value: int
    bars: bool
    condition: str
    text: str


PinList = tuple[Pin, ...]


class CompileOptions(NamedTuple):
    """Everything that a program depends on, other than the rules and the inputs."""

    entry: str
    mode: RunMode
    count: int  # type: ignore[assignment]
    rulings: tuple[tuple[str, str], ...]
    pin_lists: tuple[PinList, ...] = ()  # the pins that are too rich for one cell of the inputs
    narrated: bool = False
    as_written: bool = False  # no roll is fused with another, or dropped as needless
    keeps_state: bool = False  # the whole state can be read at the end
    swaps: bool = False
    one_attack: bool = False
    health_factored: tuple[bool, bool] = (False, False)  # whose health the solver keeps out of the position
    reads: frozenset[tuple[str, str]] = frozenset()  # what each choice shows of its circumstances
    detailed: bool = False  # sampled fights add up what each fighter does, and has left
    learning: bool = False  # those who decide are asked in sampled fights too, and also whom they attack
    day: tuple[DayStepKind, ...] = ()  # the steps, if there is more than one fight to play

    @property
    def makes_every_roll(self) -> bool:
        return self.narrated or self.as_written

    @property
    def is_duel(self) -> bool:
        return self.count <= 2 and self.mode is not RunMode.TABLE and not self.day

    @property
    def asks(self) -> bool:
        return self.learning or self.mode in (RunMode.SOLVE, RunMode.TABLE)

    @property
    def merges_positions(self) -> bool:
        return self.mode in (RunMode.ODDS, RunMode.SOLVE) and not self.keeps_state


def endurance_region(vocabulary: Vocabulary, options: CompileOptions) -> str:
    """The region that says, when a fight ends, how much more each fighter could have taken."""
    is_counted = options.mode is RunMode.SAMPLE and vocabulary.endurance != vocabulary.health
    return "_endurance_left" if is_counted else vocabulary.health


class StateRegion(NamedTuple):
    start: int
    size: int

    @property
    def mask(self) -> int:
        return ((1 << self.size) - 1) << self.start


class StateLayout:
    """Where the state stands: in the first registers, with one region for each thing that can change.

    `columns` also has the part of a region of entries that holds each of them, as `hp.Head`.
    """

    def __init__(self, vocabulary: Vocabulary, changed: Collection[str], options: CompileOptions) -> None:
        self.regions: dict[str, StateRegion] = {}
        self.size = 0
        for name, size in _region_sizes(vocabulary, changed, options).items():
            self.regions[name] = StateRegion(self.size, size)
            self.size += size
        count, fields, width = options.count, vocabulary.fighter.columns, vocabulary.fighter.width
        self.columns = self.regions | {
            column: StateRegion(self.regions[entries_region(name)].start + at * count, count)
            for name, entries in vocabulary.entries.items()
            if entries_region(name) in self.regions
            for at, column in enumerate(entries.columns)
        }
        self.lookups = count * width
        self.scenario = self.lookups + vocabulary.lookup_width
        # Which cell of the inputs each register starts from; the others start at 0.
        self.starts = [
            (region.start + seat, seat * width + fields[field].offset)
            for name, region in self.columns.items()
            if (field := name.removeprefix("_stowed ")) in fields
            for seat in range(count)
        ]


def _region_sizes(vocabulary: Vocabulary, changed: Collection[str], options: CompileOptions) -> dict[str, int]:
    count, at_table = options.count, options.mode is RunMode.TABLE
    if at_table:
        # A game master can change a pool or state that no rule does, and a rest must still put it back.
        columns = vocabulary.fighter.columns
        for name, lasts in vocabulary.lasts.items():
            if name not in vocabulary.per_foe and (lasts or columns[vocabulary.columns_of(name)[0]].pool):
                changed = {*changed, entries_region(name) if name in vocabulary.entries else name}
    sizes = {name: count for name in vocabulary.fighter.columns if name in changed or name in vocabulary.conditions}
    for name, entries in vocabulary.entries.items():
        if entries_region(name) in changed:
            sizes[entries_region(name)] = count * len(entries.keys)
    # A game master can give any condition a length.
    parts = (f"{part} {name}" for name in vocabulary.conditions for part in ("_source", "_gave", "_turns_left"))
    sizes |= {name: count for name in parts if name in changed or (at_table and name.startswith("_turns_left"))}
    sizes |= {f"_stowed {name}": count for name in vocabulary.stays_with_weapon}
    scopes = {
        "per_fight": 1,
        "per_side": 2,
        "per_fighter": count,
        "per_pair": count * count,
        "per_result": MOST_RESULTS,
    }
    sizes |= {name: scopes[scope] for name, scope in vocabulary.library_state.items()}
    sizes |= dict.fromkeys(vocabulary.per_foe, scopes["per_pair"])
    for name, choice in vocabulary.choices.items() if options.asks else ():
        if choice.table or choice.type == FIGHTER:
            sizes[f"_open {name}"] = len(choice.type.options) if choice.table else count
    return sizes
