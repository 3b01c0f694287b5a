"""What the Design and Study pages work out."""

from dataclasses import replace
from functools import partial

from quintain.api.diff import diff
from quintain.lab.study.inquiry import Inquiry
from quintain.lab.study.whole import run_study
from quintain.lab.tuning.variant import write_variant
from quintain.packs.files import Pack
from quintain.packs.game import Game, load_game
from quintain.views.diff import diff_charts, diff_document
from quintain.views.diff_page import diff_page
from quintain.views.report import render_report
from quintain.views.study import study_document
from quintain.views.tune import tune_document
from quintain.web.answers import Answer
from quintain.web.drawing import drawn
from quintain.web.questions import Question


def checked(pack: Pack) -> Game:
    """The game, if its rules, its tables and its study.toml can all be read."""
    game = load_game(pack)
    Inquiry(game)
    return game


def effect(before: Pack, after: Pack, duels: bool, command: str) -> Answer:
    result = replace(diff(before, after, no_duels=not duels), after="your edits")
    return Answer(
        diff_document(result),
        charts=drawn(*diff_charts(result)),
        charts_last=True,
        command=command,
        report=partial(diff_page, result, load_game(after)),
    )


def study(question: Question) -> Answer:
    """The study without its file, which is made only if it is asked for."""
    result = run_study(_game(question), deep="deep" in question.options)
    return Answer(
        study_document(result),
        charts=drawn(*result.charts.values()),
        charts_last=True,
        command=question.command_line,
        report=partial(render_report, result),
    )


def rating(question: Question) -> Answer:
    # These load scipy, which the server itself has no use for.
    from quintain.lab.rating.report import rating_charts
    from quintain.views.rate import rating_document

    result = question.ask()
    charts = drawn(*rating_charts(result))
    return Answer(rating_document(result), charts=charts, charts_last=True, command=question.command_line)


def tuning(question: Question) -> Answer:
    game, result = _game(question), question.ask()
    return Answer(
        tune_document(result),
        charts=drawn(*diff_charts(result.diff)) if result.diff else (),
        charts_last=True,
        command=question.command_line,
        save_variant=partial(write_variant, game=game, tuning=result) if result.met and result.changes else None,
    )


def _game(question: Question) -> Game:
    rules, sets = (value if isinstance(value := question.options.get(name), list) else [] for name in ("rule", "set"))
    return load_game(question.arguments[0], rules, sets)
