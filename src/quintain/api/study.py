from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from quintain.arguments import one_of
from quintain.errors import QuintainError, file_trouble
from quintain.lab.study.records import Study
from quintain.lab.study.whole import run_study
from quintain.lab.wording import slug
from quintain.packs.game import GameLike, Settings, load_game
from quintain.packs.grids import SUFFIXES
from quintain.views.report import easel, render_report
from quintain.work.files import write_whole
from quintain.work.progress import task

IMAGE_KINDS = ("png", "svg")


def study(
    game: GameLike,
    *,
    out: str | PathLike[str] | None = None,
    images: str | Iterable[str] = (),
    deep: bool = False,
    rule: Settings = (),
    set: Settings = (),
    jobs: int | None = None,
) -> Study:
    """A game's findings, charts and claims. Writes them as one HTML file, `out`, which is GAME-study.html by default.

    `images`, such as "png,svg", also writes each chart as a picture, in a folder beside the report.
    """
    loaded, kinds = load_game(game, rule, set), _image_kinds(images)
    report = report_path(out, loaded.name)
    with easel(beside=jobs != 1) as drawing:
        result = run_study(loaded, deep, jobs, on_chart=drawing.start)
        page = render_report(result, drawing)
        files: dict[Path, str | bytes] = {}
        with task("Drawing pictures", len(kinds) * len(result.charts)) as advance:
            for name, chart in result.charts.items():
                for kind in kinds:
                    files[report.with_name(f"{report.stem}-charts") / f"{name}.{kind}"] = drawing.image(chart, kind)
                    advance(1)
    # The report comes last, so that no failure can replace the one that is there.
    for path, content in (*files.items(), (report, page)):
        write_whole(path, content)
    return replace(result, files=tuple(map(str, (report, *files))))


def _image_kinds(images: str | Iterable[str]) -> list[str]:
    typed = images if isinstance(images, str) else ",".join(images)
    return list(dict.fromkeys(one_of("--images", kind, IMAGE_KINDS) for kind in typed.replace(",", " ").split()))


def report_path(out: str | PathLike[str] | None, game: str) -> Path:
    if out is None:
        return Path(f"{slug(Path(game).resolve().name) or 'game'}-study.html")
    path = Path(out)
    with file_trouble(out, "written"):
        is_folder = path.is_dir()
    if is_folder or path.suffix.casefold() in (".toml", ".rules", *SUFFIXES):
        what = "a folder" if is_folder else "named like one of a pack's own files"
        raise QuintainError(f'--out "{out}" is {what}. The report is one HTML file: name it like study.html.')
    return path
