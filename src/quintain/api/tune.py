from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from quintain.lab.effort import effort_named, play_named
from quintain.lab.tuning.records import Tuning
from quintain.lab.tuning.tuning import run_tuning
from quintain.lab.tuning.variant import check_folder, write_variant
from quintain.packs.game import GameLike, Settings, load_game
from quintain.work.executors import workers


def tune(
    game: GameLike,
    *,
    goal: str | Iterable[str] = (),
    free: str | Iterable[str] = (),
    drop: str | Iterable[str] = (),
    out: str | PathLike[str] | None = None,
    play: str = "smart",
    effort: str = "normal",
    rule: Settings = (),
    set: Settings = (),
    jobs: int | None = None,
    cluster: str | None = None,
) -> Tuning:
    """The fewest, then smallest, changes to what is `free` that meet every `goal`; or else the nearest miss.

    Claims that hold now must still hold, except those in `drop`. An answer is written as a variant in the folder `out`.
    """
    loaded = load_game(game, rule, set)
    if out is not None:
        check_folder(Path(out))
    with workers(jobs, cluster) as pool:
        result = run_tuning(loaded, _each(goal), _each(free), _each(drop), play_named(play), effort_named(effort), pool)
    if out is None:
        return result
    if not result.met:
        return replace(result, notes=(*result.notes, f"Nothing is written to {out}, since the goals are not met."))
    return replace(result, files=write_variant(Path(out), loaded, result))


def _each(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)
