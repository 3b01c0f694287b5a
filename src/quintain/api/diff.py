from dataclasses import replace
from os import PathLike

from quintain.api.study import report_path
from quintain.lab.difference.comparing import compare, unchanged
from quintain.lab.difference.records import Difference
from quintain.packs.game import GameLike, Settings, load_game
from quintain.work.executors import workers
from quintain.work.files import write_whole


def diff(
    game: GameLike,
    other: GameLike | None = None,
    *,
    out: str | PathLike[str] | None = None,
    no_duels: bool = False,
    rule: Settings = (),
    set: Settings = (),
    jobs: int | None = None,
) -> Difference:
    """What changes from `game` to `other`. Alone, a game meets itself under `rule` and `set`, or else its base.

    `out` names an HTML file for the before-and-after charts.
    """
    before = load_game(game)
    after = load_game(before if other is None else other, rule, set)
    if other is None and after is before:
        before = unchanged(after)
    page = None if out is None else report_path(out, after.name)
    with workers(1 if no_duels else jobs) as pool:
        result = compare(before, after, None if no_duels else pool)
    if page is None:
        return result
    from quintain.views.diff_page import diff_page

    write_whole(page, diff_page(result, after))
    return replace(result, files=(str(page),))
