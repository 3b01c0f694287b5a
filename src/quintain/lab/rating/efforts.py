"""How much work each `--effort` does. None of it depends on the clock, so results repeat."""

from typing import NamedTuple

from quintain.errors import QuintainError, suggest

PLAYS = ("usual", "smart", "best")


class Effort(NamedTuple):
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
    "quick": Effort(200, 2_000, 400, 6, 10_000, 3, learns_each_build=False, adds_options=False),
    "normal": Effort(1_000, 8_000, 2_000, 80, 20_000, 5, learns_each_build=False),
    "thorough": Effort(5_000, 40_000, 20_000, 1_000, 200_000, 20, learns_each_build=True),
}


def check_play(play: str) -> str:
    if play not in PLAYS:
        raise QuintainError(f'The play cannot be "{play}".{suggest(play, PLAYS)}')
    return play
