"""What the Design and Study pages work out."""

from quintain.api.diff import diff
from quintain.lab.study.inquiry import Inquiry
from quintain.lab.study.whole import run_study
from quintain.packs.files import Pack
from quintain.packs.game import Game, load_game
from quintain.views.diff import diff_charts, diff_document
from quintain.views.study import study_document
from quintain.web.answers import Answer, drawn
from quintain.web.questions import Question


def checked(pack: Pack) -> Game:
    """The game, if its rules, its tables and its study.toml can all be read."""
    game = load_game(pack)
    Inquiry(game)
    return game


def effect(before: Pack, after: Pack, duels: bool, command: str) -> Answer:
    difference = diff(before, after, duels=duels)
    return Answer(diff_document(difference), charts=drawn(*diff_charts(difference)), charts_last=True, command=command)


def study(question: Question) -> Answer:
    """The study without its file, which is made only if it is asked for."""
    options = question.options
    rules, sets = (value if isinstance(value := options.get(name), list) else [] for name in ("rule", "set"))
    result = run_study(load_game(question.arguments[0], rules, sets), deep="deep" in options)
    document = study_document(result)
    return Answer(
        document, charts=drawn(*result.charts.values()), charts_last=True, command=question.command_line, study=result
    )
