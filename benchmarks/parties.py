"""Four characters against a dragon, from the command to an answer within half a point."""

from benchmarks.duels import OF_ICEPOOL, baseline
from benchmarks.figures import Figure, at_most, run_command

PARTY = [word for name in ("Fighter", "Cleric", "Rogue", "Wizard") for word in ("-a", f"{name}, level=5")]
FIGHT = ["fight", "d20-srd", *PARTY, "-b", "Young White Dragon", "--distance", 6]


def measure() -> list[Figure]:
    theirs = baseline()[0]
    usual, strong = (run_command(*FIGHT, "--play", play).seconds for play in ("usual", "strong"))
    return [
        at_most("Four characters of level 5 against a young dragon", usual / theirs, OF_ICEPOOL, 0.25),
        at_most("... under strong play", strong / theirs, OF_ICEPOOL, 1),
    ]
