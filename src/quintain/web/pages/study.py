"""Study: the report, the claims, ratings and prices, and tuning."""

from collections.abc import Callable
from functools import partial

from quintain.errors import QuintainError
from quintain.web import findings
from quintain.web.answers import Answer
from quintain.web.parts.controls import main_button, words
from quintain.web.parts.frame import Page, Visit, columns
from quintain.web.parts.panel import Panel
from quintain.web.questions import Question


def _on_request(
    visit: Visit, panel: Panel, verb: str, question: Callable[[], Question], answer: Callable[[Question], Answer]
) -> None:
    """Long work starts with a button. It goes on when the page is left, and its address finds it again."""

    def key(asked: Question) -> str:
        return f"{visit.game.digest} {asked.command_line}"

    def start() -> None:
        try:
            asked = question()
            panel.follow(visit.bench.start_lasting(key(asked), partial(answer, asked)))
        except QuintainError as error:
            panel.fail(error)

    def recall() -> None:
        try:
            job = visit.bench.lasting(key(question()))
        except QuintainError:
            return
        if job:
            panel.follow(job)
        elif not panel.is_busy:
            panel.clear()

    main_button(verb, start, "play_arrow")
    words("It goes on if you leave this page.", "note")
    visit.form.listen(recall)


def _report(visit: Visit) -> None:
    asking, answering = columns()
    with answering:
        panel = Panel(visit.bench, "Study", "Is this game balanced? The study gives findings, charts and claims.")
    with asking:
        visit.form.switch("deep", "Deep: add what takes long, such as every duel")
        visit.form.what_if(visit.game)
        question = partial(visit.question, "study", (), ("deep", "rule", "set"))
        _on_request(visit, panel, "Study the game", question, findings.study)


def _claims(visit: Visit) -> None:
    asking, answering = columns()
    with answering:
        panel = Panel(visit.bench, "Claims")
    with asking:
        words("Is the pack valid, and do the design claims in its study.toml hold?")
        visit.form.what_if(visit.game).open()
    visit.keep_answered(panel, visit.bench.slow, lambda: visit.question("check", (), ("rule", "set")))


PAGES = (Page("Study", "Report", "/study", _report), Page("Study", "Claims", "/claims", _claims))
