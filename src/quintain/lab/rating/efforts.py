"""How much work each `--effort` does. None of it depends on the clock, so results repeat."""

from typing import NamedTuple


class Workload(NamedTuple):
    """Fights are counted for one pair from one distance."""

    screening_fights: int
    close_fights: int
    trial_fights: int
    solved_pairs: int
    positions: int
    trial_foes: int
    learns_each_build: bool
    adds_options: bool = True  # whether a trait that opens an option is also tried on entrants that lack it


EFFORTS = {
    "quick": Workload(200, 2_000, 400, 6, 10_000, 3, learns_each_build=False, adds_options=False),
    "normal": Workload(1_000, 8_000, 2_000, 80, 20_000, 5, learns_each_build=False),
    "thorough": Workload(5_000, 40_000, 20_000, 1_000, 200_000, 20, learns_each_build=True),
}
