"""`study`, `check`, `diff`, `rate` and `tune`: the designer's questions."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path

from quintain.errors import QuintainError, file_trouble, one_of
from quintain.formats import slug
from quintain.lab.balance.run import judge_balance
from quintain.lab.balance.survey import TooFewError, survey_game
from quintain.lab.caveats import Caveat
from quintain.lab.difference import Difference, base_game, compare_games
from quintain.lab.lineup import Lineup, line_up
from quintain.lab.matchups import MatchupRunner
from quintain.lab.rating.records import Rating
from quintain.lab.rating.surveyed import check_surveyed, rate_survey
from quintain.lab.study.check import run_check
from quintain.lab.study.run import study_options
from quintain.lab.tuning.run import Tuning, run_tuning
from quintain.packs.editing.new_packs import check_folder
from quintain.packs.game import Game, GameLike, Settings, load_game
from quintain.packs.grids.reading import SUFFIXES
from quintain.packs.rosters import read_one, read_roster
from quintain.report.caveats import sentences
from quintain.report.charts.room import why_no_pictures
from quintain.report.diff import diff_page, worded_difference
from quintain.report.html import chart_renderer, render_report
from quintain.report.rating import worded_rating
from quintain.report.study.assembly import write_study
from quintain.report.study.records import PackCheck, Study
from quintain.report.study.warnings import our_rows_warning, pack_check
from quintain.report.surveyed_rating import with_findings
from quintain.report.tune import worded_tuning, write_tuned_variant
from quintain.runtime.options import Effort, Play, effort_named, play_named
from quintain.storage import write_whole
from quintain.tabletop.examples import run_examples
from quintain.work.executors import workers
from quintain.work.progress import task

_IMAGE_KINDS = ("png", "svg")


def study(
    game: GameLike,
    *,
    out: str | PathLike[str] | None = None,
    images: str | Iterable[str] = (),
    deep: bool = False,
    play: str = "strong",
    effort: str = "normal",
    rule: Settings = (),
    set: Settings = (),
    jobs: int | None = None,
) -> Study:
    """A game's verdict, findings, charts and claims. Writes them as one HTML file, `out`: by default GAME-study.html.

    `images`, such as "png,svg", also writes each chart as a picture, in a folder beside the report.
    """
    loaded, kinds = load_game(game, rule, set), _image_kinds(images)
    report = _report_path(out, loaded.name)
    options = study_options(deep, jobs, play, effort)
    if no_pictures := why_no_pictures():
        kinds = []
    with chart_renderer(beside=jobs != 1) as renderer:
        result = write_study(loaded, options, on_chart=renderer.start)
        result = replace(result, warnings=(*result.warnings, *filter(None, [no_pictures])))
        page = render_report(result, renderer)
        files: dict[Path, str | bytes] = {}
        with task("Drawing pictures", len(kinds) * len(result.charts)) as advance:
            for name, chart in result.charts.items():
                for kind in kinds:
                    files[report.with_name(f"{report.stem}-charts") / f"{name}.{kind}"] = renderer.image(chart, kind)
                    advance(1)
    # The report comes last, so that no failure can replace the one that is there.
    for path, content in (*files.items(), (report, page)):
        write_whole(path, content)
    return replace(result, files=tuple(map(str, (report, *files))))


def _image_kinds(images: str | Iterable[str]) -> list[str]:
    typed = " ".join(_as_list(images)).replace(",", " ").split()
    return list(dict.fromkeys(one_of("--images", kind, _IMAGE_KINDS) for kind in typed))


def _report_path(out: str | PathLike[str] | None, game: str) -> Path:
    if out is None:
        return Path(f"{slug(Path(game).resolve().name) or 'game'}-study.html")
    path = Path(out)
    with file_trouble(out, "written"):
        is_folder = path.is_dir()
    if is_folder or path.suffix.casefold() in (".toml", ".rules", *SUFFIXES):
        what = "a folder" if is_folder else "named like one of a pack's own files"
        raise QuintainError(f'--out "{out}" is {what}. The report is one HTML file: name it like study.html.')
    return path


def check(game: GameLike, *, rule: Settings = (), set: Settings = ()) -> PackCheck:
    """Loads a pack, which raises QuintainError if it is not valid, and tests its examples and its design claims."""
    loaded = load_game(game, rule, set)
    return pack_check(run_check(loaded), run_examples(loaded))


def diff(
    game: GameLike,
    other: GameLike | None = None,
    *,
    out: str | PathLike[str] | None = None,
    no_duels: bool = False,
    play: str = "strong",
    effort: str = "normal",
    rule: Settings = (),
    set: Settings = (),
    jobs: int | None = None,
) -> Difference:
    """What changes from `game` to `other`. Alone, a game meets itself under `rule` and `set`, or else its base.

    `out` names an HTML file for the before-and-after charts. With `play="usual"` the study's situations are left out.
    """
    before = load_game(game)
    after = load_game(before if other is None else other, rule, set)
    if other is None and after is before:
        before = base_game(after)
    page = None if out is None else _report_path(out, after.name)
    options = study_options(play=play, effort=effort)
    survey = options.effort if options.play == "strong" else None
    with workers(1 if no_duels else jobs) as pool:
        result = worded_difference(compare_games(before, after, None if no_duels else pool, survey), before, after)
    if page is None:
        return result
    write_whole(page, diff_page(result, after))
    return replace(result, files=(str(page),))


def rate(
    game: GameLike,
    name: str | None = None,
    *,
    play: str = "strong",
    effort: str = "normal",
    roster: str | PathLike[str] | Iterable[str] = (),
    for_: str | None = None,
    rule: Settings = (),
    set: Settings = (),
    jobs: int | None = None,
    cluster: str | None = None,
) -> Rating:
    """Ranks a game's weapons as its study does, and finds what each trait is worth. `name` is one to explain.

    Any other `play` than "strong" ranks them by a round robin of duels.
    `roster`, a file or a list of descriptions, rates whole builds instead. `for_` gives every weapon to one character.
    """
    loaded = load_game(game, rule, set)
    given = f"@{fspath(roster).removeprefix('@')}" if isinstance(roster, str | PathLike) else roster
    lineup = line_up(loaded, read_roster(given, loaded), None if for_ is None else read_one(for_))
    asked = play_named(play), effort_named(effort), None if name is None else lineup.name_of(name)
    with workers(jobs, cluster) as pool:
        rating = _rated(loaded, lineup, pool, *asked)
    return replace(rating, warnings=(*(() if lineup.whole_builds else our_rows_warning(loaded)), *rating.warnings))


def _rated(game: Game, lineup: Lineup, pool: Executor, play: Play, effort: Effort, name: str | None) -> Rating:
    # scipy loads only for the commands that need it.
    from quintain.lab.rating.run import rate_lineup

    if play != "strong":
        return worded_rating(rate_lineup(game, lineup, pool, play, effort, name))
    try:
        survey = survey_game(game, lineup, MatchupRunner(pool), play, effort)
    except TooFewError:
        # One alone has no middle to stand against, but its traits still have a worth.
        rating = _rated(game, lineup, pool, "smart", effort, name)
        return replace(rating, warnings=(*sentences([Caveat("too few to survey", (lineup.noun,))]), *rating.warnings))
    if name is not None:
        check_surveyed(survey, name)
    balance = judge_balance(survey)
    return with_findings(rate_survey(balance, effort, name), balance)


def tune(
    game: GameLike,
    *,
    goal: str | Iterable[str] = (),
    free: str | Iterable[str] = (),
    drop: str | Iterable[str] = (),
    out: str | PathLike[str] | None = None,
    play: str = "strong",
    effort: str = "normal",
    rule: Settings = (),
    set: Settings = (),
    jobs: int | None = None,
    cluster: str | None = None,
) -> Tuning:
    """The fewest, then smallest, changes to what is `free` that meet every `goal`; or else the nearest miss.

    Claims that hold now must still hold, except those in `drop`. An answer is written as a variant in the folder `out`.
    The goal "balanced" is that nothing is a trap or too strong.
    """
    loaded = load_game(game, rule, set)
    if out is not None:
        check_folder(Path(out))
    with workers(jobs, cluster) as pool:
        result = run_tuning(
            loaded, _as_list(goal), _as_list(free), _as_list(drop), play_named(play), effort_named(effort), pool
        )
    result = worded_tuning(result, loaded)
    if out is None:
        return result
    if not result.met:
        return replace(result, notes=(*result.notes, f"Nothing is written to {out}, since the goals are not met."))
    return replace(result, files=write_tuned_variant(Path(out), loaded, result))


def _as_list(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)
