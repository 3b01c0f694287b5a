"""What a program is made for, and where each part of its state and its inputs stands."""

from collections.abc import Collection
from enum import Enum
from typing import NamedTuple

from quintain.compiler.vocabulary import Vocabulary

FOREVER = 2**62
UNPINNED = -(2**40)
PINNED_TO_USUAL = UNPINNED + 1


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

    @property
    def makes_every_roll(self) -> bool:
        return self.narrated or self.as_written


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
    """Where the state stands: in the first registers, with one region for each thing that can change."""

    def __init__(self, vocabulary: Vocabulary, changed: Collection[str], count: int) -> None:
        fields = vocabulary.fighter.columns
        sizes = {name: count for name in fields if name in changed or name in vocabulary.conditions}
        sizes |= {f"_gave {name}": count for name in vocabulary.conditions}
        sizes |= {f"_stowed {name}": count for name in vocabulary.stays_with_weapon}
        entries = {"per_fight": 1, "per_side": 2, "per_fighter": count, "per_pair": count * count}
        sizes |= {name: entries[scope] for name, scope in vocabulary.library_state.items()}
        sizes |= dict.fromkeys(vocabulary.per_foe, entries["per_pair"])
        self.regions: dict[str, StateRegion] = {}
        self.size = 0
        for name, size in sizes.items():
            self.regions[name] = StateRegion(self.size, size)
            self.size += size
        width = vocabulary.fighter.width
        self.lookups = count * width
        self.scenario = self.lookups + vocabulary.lookup_width
        # Which cell of the inputs each register starts from; the others start at 0.
        self.starts = [
            (region.start + seat, seat * width + fields[field].offset)
            for name, region in self.regions.items()
            if (field := name.removeprefix("_stowed ")) in fields
            for seat in range(count)
        ]
