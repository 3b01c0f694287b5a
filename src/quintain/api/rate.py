from collections.abc import Iterable
from os import PathLike, fspath

from quintain.lab.effort import effort_named, play_named
from quintain.lab.rating.records import Rating
from quintain.packs.game import GameLike, Settings, load_game
from quintain.packs.rosters import read_one, read_roster
from quintain.work.executors import workers


def rate(
    game: GameLike,
    name: str | None = None,
    *,
    play: str = "smart",
    effort: str = "normal",
    roster: str | PathLike[str] | Iterable[str] = (),
    for_: str | None = None,
    rule: Settings = (),
    set: Settings = (),
    jobs: int | None = None,
    cluster: str | None = None,
) -> Rating:
    """Ranks a game's weapons by a round robin of duels, and finds what each trait is worth. `name` is one to explain.

    `roster`, a file or a list of descriptions, rates whole builds instead. `for_` gives every weapon to one character.
    """
    # scipy loads only for the commands that need it.
    from quintain.lab.rating.entries import line_up
    from quintain.lab.rating.whole import rate_lineup

    loaded = load_game(game, rule, set)
    given = f"@{fspath(roster).removeprefix('@')}" if isinstance(roster, str | PathLike) else roster
    lineup = line_up(loaded, read_roster(given, loaded), None if for_ is None else read_one(for_))
    with workers(jobs, cluster) as pool:
        return rate_lineup(loaded, lineup, pool, play_named(play), effort_named(effort), name)
