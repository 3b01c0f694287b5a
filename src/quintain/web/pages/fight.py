"""Fight: a duel with advice, or two parties."""

from functools import partial

from quintain.errors import QuintainError
from quintain.runtime.options import USUAL
from quintain.web import answers
from quintain.web.parts.controls import box, words
from quintain.web.parts.describer import PartyEditor, example, fighter
from quintain.web.parts.form import Form
from quintain.web.parts.frame import Page, PageVisit, columns
from quintain.web.parts.panel import AnswerPanel
from quintain.web.questions import CommandCall

TERMS = ("distance", "rounds", "first")


def terms(form: Form) -> None:
    """The fields named in TERMS."""
    form.number("distance", "Distance apart", USUAL.distance)
    form.number("rounds", "Draw after round", USUAL.rounds)
    form.choice("first", "Who leads", {"": "By initiative", "a": "A", "b": "B"})


def _duel(visit: PageVisit) -> None:
    form, game = visit.form, visit.game
    asking, answering = columns()
    with answering:
        panel = AnswerPanel(visit.workbench, "Duel")
        advice = AnswerPanel(visit.workbench, "Advice")
    with asking:
        fighter(form, game, "a", "Fighter A", example(game, 0))
        fighter(form, game, "b", "Fighter B", example(game, 1))
        with box("pair"):
            terms(form)
            form.choice("best", "Best play by", {"": "Neither", "a": "A", "b": "B", "both": "Both"})
        advising = form.switch("advise", "Advise A: the best move, and rules of thumb")
        with form.what_if(game, vary="distance=1..5"):
            form.number("max_positions", "Most positions", "the usual limit")
    shared = (*TERMS, "rule", "set", "max_positions")

    def advise() -> None:
        advice.root.set_visibility(bool(advising.value))
        if advising.value:
            advice.ask(lambda: partial(answers.answer, visit.question("advise", ("a", "b"), shared)), slow=True)
        else:
            advice.clear()

    visit.keep_answered(panel, lambda: visit.question("duel", ("a", "b"), (*shared, "best", "vary")), slow=True)
    form.listen(advise)


def _parties(visit: PageVisit) -> None:
    form, game = visit.form, visit.game
    asking, answering = columns()
    with answering:
        panel = AnswerPanel(visit.workbench, "Fight")
    with asking:
        PartyEditor(form, game, "a", [example(game, 0), example(game, 1)])
        PartyEditor(form, game, "b", [f"1..4x {example(game, 2)}"])
        words("A count such as 1..8 tries each, and finds the one that makes the fight fair.", "note")
        with box("pair"):
            terms(form)
            form.choice("play", "Play", {"": "Usual", "smart": "Smart"})
        with form.what_if(game, vary="distance=1..5"), box("pair"):
            form.number("frontage", "Frontage", USUAL.frontage)
            form.number("fights", "Fights to sample", "enough")
            form.number("seed", "Seed", 0)

    def question() -> CommandCall:
        refuse_empty_sides(form)
        options = ("a", "b", *TERMS, "frontage", "play", "fights", "seed", "rule", "set", "vary")
        return visit.question("fight", (), options)

    visit.keep_answered(panel, question, slow=True)


def refuse_empty_sides(form: Form) -> None:
    for side in "ab":
        if not form.options(side):
            raise QuintainError(f"Side {side.upper()} has nobody. Add a fighter to it.")


PAGES = (Page("Fight", "Duel", "/duel", _duel), Page("Fight", "Parties", "/fight", _parties))
