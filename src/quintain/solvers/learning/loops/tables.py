"""What the loops of the learner are given."""

from typing import NamedTuple

from quintain.runtime.native.asking import NOTES
from quintain.runtime.native.primitives import Floats, Int32s, Int64s
from quintain.runtime.native.vectors import Vectors

WARM_UP, TRAIN, PLAY, RECORD = range(4)
NAMED, SPAN, FIGHTERS = range(3)  # what the options of a site are
ANYONES, CHOOSERS, OTHERS, OWN_SIDES, OTHER_SIDES, CANDIDATES, OWNERS = range(7)  # whose cell of a region an input is
NO_ROW = -1
MOST_NUMBERS = 32  # of a span that are tried; of a longer one, evenly spaced
MOST_KINDS = 12  # that are summed up apart

# The inputs that are worked out at each choice, by their cell in `work`.
USUAL_OUTPUT, OTHER_KIND, OTHER_DISTANCE, CANDIDATE_KIND, CANDIDATE_DISTANCE, IS_USUAL, IS_SELF = range(
    NOTES, NOTES + 7
)
SIDE_STANDING, SIDE_HEALTH = NOTES + 7, NOTES + 9
KIND_STANDING, KIND_HEALTH = NOTES + 11, NOTES + 11 + MOST_KINDS

# The places in `Tape.counts` and `Tape.settings`, and of the head of a recorded decision.
MODE, A_PLAYS, B_PLAYS, PICKS, LAYERS, OPTIONS, PENDING, TOUCHED, RECORDED, SCORED, COUNTS = range(11)
RATE, PULL, MARGIN, ENTROPY, SPREAD, BATCH, SETTINGS = range(7)
ITS_FIGHT, ITS_SITE, ITS_OPTION, ITS_LENGTH, RECORD_HEAD = range(5)


class Party(NamedTuple):
    """The fighters by seat, and where in `work` the library keeps what is known of them."""

    size: int
    slots: int  # where the slots begin
    health: int
    endurance: int  # as it is at the end of a fight
    fallen: int  # NO_ROW in a duel, where it is not kept
    back: int
    absent: int  # the value in `fallen` of one who is not in this fight
    fallen_at_end: int  # NO_ROW unless the fallen can have health left
    sides: Int32s
    kinds: Int32s
    full: Int64s  # its endurance at the start


class Sites(NamedTuple):
    """The options that each site can have; of a span, those that can be barred."""

    size: int
    lowest: int  # the number that has the first output, in a choice of numbers
    highest: int
    forms: Int32s
    operands: Int32s  # how many there are
    first_option: Int32s
    values: Int64s
    outputs: Int32s


class Nets(NamedTuple):
    """An *entry* is a kind of fighter at a site. Each input picks one row of `weights`, and scales another: its ramp.

    An entry's inputs run from its `first_input`, and those from `first_candidate` on are read for each candidate.
    A net's rows of output are its value, its liking for the usual option, and then each option's score.
    """

    first_output: Int32s  # NO_ROW where nothing is learnt
    first_input: Int32s
    first_candidate: Int32s
    cells: Int32s
    owners: Int32s
    lows: Int64s
    highs: Int64s
    buckets: Int32s
    rows: Int32s
    ramps: Int32s
    weights: Vectors


class Optimiser(NamedTuple):
    """Adam's state, by row. Only the rows that a batch has touched take a step."""

    gradients: Vectors
    means: Vectors
    squares: Vectors
    steps: Int32s
    is_touched: Int32s
    touched: Int32s
    variances: Floats  # of the advantages, by a net's first output


class Tape(NamedTuple):
    """One thread's memory: the decisions of the fight under way, as far as there is room.

    A hidden *layer* is the sum of a run of picked rows. A decision has one, and one more for each candidate.
    """

    room: int
    most_recorded: int
    counts: Int64s
    settings: Floats
    owners: Int64s  # the seat or side that each kind of owner now stands for
    picked_rows: Int32s
    picked_scales: Floats
    first_pick: Int32s  # by layer
    layers: Vectors
    option_values: Int64s
    option_rows: Int32s
    option_layers: Int32s
    chances: Floats
    first_layer: Int32s  # this and the rest, by decision
    first_option: Int32s
    first_output: Int32s
    taken: Int32s
    usual: Int32s
    sides: Int32s
    values: Floats  # the chance that the chooser's side wins
    records: Int64s
