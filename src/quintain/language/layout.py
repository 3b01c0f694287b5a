"""What a program is made for, and where each part of its state and its sheet stands."""

from collections.abc import Collection
from enum import Enum
from typing import NamedTuple

from quintain.language.vocabulary import Vocabulary

FOREVER = 2**62
UNPINNED = -(2**40)
PINNED_TO_USUAL = UNPINNED + 1

_FOR_EACH_FIGHTER = (
    "_back _engaged _fallen _order _rank _ranked _last_foe _last_round _open _swapped _shots _withdrawn _left"
)
_FOR_EACH_SIDE = "_front _at_front _standing _cursor _level _side_start _side_stop"
_FOR_THE_FIGHT = "_gap _round _next _seated _active _lead"
ENGINE_REGIONS = (
    dict.fromkeys(_FOR_EACH_FIGHTER.split(), "fighter")
    | dict.fromkeys(_FOR_EACH_SIDE.split(), "side")
    | dict.fromkeys(_FOR_THE_FIGHT.split(), "fight")
)


class Mode(Enum):
    ODDS = "odds"  # a run of attacks, in which nobody falls
    SOLVE = "solve"  # a duel, with rounds, and perhaps health, left to the solver
    SAMPLE = "sample"
    TABLE = "table"  # a fight whose whole state can be seen and edited at any pause


class Pin(NamedTuple):
    """`choice=value if condition`, or with `bars`, `choice!=value`. `text` is how it is written."""

    choice: str
    value: int
    bars: bool
    condition: str
    text: str


Policy = tuple[Pin, ...]


class Shape(NamedTuple):
    """Everything that a program depends on, other than the rules and the sheet."""

    entry: str
    mode: Mode
    count: int  # type: ignore[assignment]
    rulings: tuple[tuple[str, str], ...]
    policies: tuple[Policy, ...] = ()  # the pins that are too rich for one cell of the sheet
    narrated: bool = False
    as_written: bool = False  # no roll is fused with another, or dropped as needless
    keeps_state: bool = False  # the whole state can be read at the end
    swaps: bool = False
    one_attack: bool = False
    apart: tuple[bool, bool] = (False, False)  # whose health the solver keeps out of the position
    reads: frozenset[tuple[str, str]] = frozenset()  # what each choice shows of its circumstances

    @property
    def makes_every_roll(self) -> bool:
        return self.narrated or self.as_written


def left_in(vocabulary: Vocabulary, shape: Shape) -> str:
    """The region that says, when a fight ends, how much more each fighter could have taken."""
    return "_left" if shape.mode is Mode.SAMPLE and vocabulary.endurance != vocabulary.health else vocabulary.health


class Region(NamedTuple):
    start: int
    size: int

    @property
    def mask(self) -> int:
        return ((1 << self.size) - 1) << self.start


class Layout:
    """The first registers of a program are the state, in one region for each thing that can change."""

    def __init__(self, vocabulary: Vocabulary, changed: Collection[str], count: int) -> None:
        fields = vocabulary.fighter.columns
        sizes = {name: count for name in fields if name in changed or name in vocabulary.conditions}
        sizes |= {f"_gave {name}": count for name in vocabulary.conditions}
        sizes |= {f"_stowed {name}": count for name in vocabulary.stays_with_weapon}
        sizes |= {name: {"fighter": count, "side": 2, "fight": 1}[kind] for name, kind in ENGINE_REGIONS.items()}
        sizes |= dict.fromkeys([*vocabulary.per_foe, "_struck"], count * count)
        self.regions: dict[str, Region] = {}
        self.size = 0
        for name, size in sizes.items():
            self.regions[name] = Region(self.size, size)
            self.size += size
        width = vocabulary.fighter.width
        self.lookups = count * width
        self.question = self.lookups + vocabulary.lookup_width
        # Which cell of the sheet each register starts from; the others start at 0.
        self.starts = [
            (region.start + seat, seat * width + fields[field].offset)
            for name, region in self.regions.items()
            if (field := name.removeprefix("_stowed ")) in fields
            for seat in range(count)
        ]
