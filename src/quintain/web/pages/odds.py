"""Odds: one attack, every attack, a roll of dice, and what can be typed."""

from functools import partial
from urllib.parse import urlencode

from starlette.datastructures import QueryParams

from quintain import limits
from quintain.errors import QuintainError
from quintain.packs.game import Game
from quintain.rolls.tree import DEPTH
from quintain.web import answers
from quintain.web.parts.controls import box, button, icon_button, words
from quintain.web.parts.describer import example, fighter
from quintain.web.parts.frame import Page, PageVisit, columns
from quintain.web.parts.panel import AnswerJob, AnswerPanel
from quintain.web.questions import CommandCall, refuse_files

_TERMS = ("distance", "targets", "attacks", "rule", "set")
_ROLLS = ("3d6+2", "2d20kh", "4d6dl1", "2d6ro<3", "3d6!", "8d10cs>=8", "4dF")


def _attack(visit: PageVisit) -> None:
    form, game = visit.form, visit.game
    asking, answering = columns()
    with answering:
        beside = AnswerPanel(visit.workbench, "Side by side")
        panel = AnswerPanel(visit.workbench, "Odds")
    with asking:
        fighter(form, game, "attacker", "Attacker", example(game, 0))
        fighter(form, game, "target", "Target", next(iter(game.targets), ""))
        with box("quartet"):
            form.number("distance", "Distance", "usual")
            form.number("targets", "Targets", 1)
            form.number("attacks", "Attacks", 1)
            form.number("at_least", "At least")
        form.switch("explain", "Explain each step")
        with form.what_if(game, vary=f"target.{game.spec.health}=1..5"):
            form.switch("approximate", "Approximate, for huge answers")
        _Comparison(visit, beside)
    options = (*_TERMS, "at_least", "explain", "approximate", "vary")
    visit.keep_answered(panel, lambda: visit.question("odds", ("attacker", "target"), options))


class _Comparison:
    """Attacks that are kept, each as the part of an address that asked it, and laid beside the present one."""

    def __init__(self, visit: PageVisit, panel: AnswerPanel) -> None:
        self._visit, self._panel = visit, panel
        self._kept = visit.form.given.getlist("kept")[: limits.CHART_ROWS]
        button("Keep, to compare", self._keep, "push_pin")
        self._list = box("kept")
        self._draw()
        visit.form.hold("kept", lambda: self._kept)
        visit.form.listen(self._compare)

    def _present(self) -> str:
        return urlencode([pair for pair in self._visit.form.pairs() if pair[0] in ("attacker", "target", *_TERMS)])

    def _question(self, kept: str) -> CommandCall:
        form, state = self._visit.form, QueryParams(kept)
        fighters = [state.get("attacker", ""), state.get("target", "")]
        refuse_files(fighters)
        return CommandCall("odds", (self._visit.entry.source, *fighters), form.options(*_TERMS, of=state))

    def _keep(self) -> None:
        self._set([*dict.fromkeys([*self._kept, self._present()])][-limits.CHART_ROWS :])

    def _set(self, kept: list[str]) -> None:
        self._kept = kept
        self._visit.form.changed()
        self._draw()

    def _draw(self) -> None:
        with self._list.clear():
            for kept in self._kept:
                try:
                    label = answers.attack_label(self._question(kept))
                except QuintainError as error:
                    label = str(error)
                with box("line"):
                    words(label, "grow")
                    icon_button("close", f"Drop {label}", partial(self._set, [k for k in self._kept if k != kept]))

    def _compare(self) -> None:
        def work() -> AnswerJob:
            asked = dict.fromkeys([*self._kept, self._present()])
            return partial(answers.side_by_side, [self._question(one) for one in asked])

        self._panel.root.set_visibility(bool(self._kept))
        if self._kept:
            self._panel.ask(work)
        else:
            self._panel.clear()


def _every_attack(visit: PageVisit) -> None:
    form, game = visit.form, visit.game
    asking, answering = columns()
    with answering:
        panel = AnswerPanel(visit.workbench, "Every attack")
    with asking:
        form.lines("attacker", "Attackers, one on each line", f"Every {game.spec.compare.noun}")
        form.lines("target", "Targets, one on each line", "The game's own targets")
        with box("pair"):
            main = game.spec.compare.damage
            form.choice("measure", "Measure", {"": main} | {name: name for name in game.spec.measures if name != main})
            form.number("distance", "Distance", "usual")
        form.what_if(game)

    def question() -> CommandCall:
        refuse_files(text for name, text in form.pairs() if name in ("attacker", "target"))
        return visit.question("table", (), ("attacker", "target", "measure", "distance", "rule", "set"))

    visit.keep_answered(panel, question, slow=True)


def _dice(visit: PageVisit) -> None:
    form = visit.form
    asking, answering = columns()
    with answering:
        panel = AnswerPanel(visit.workbench, "Dice")
    with asking:
        roll = form.text("expression", "Roll", first=_ROLLS[0]).classes("description")
        with box("chips"):
            for text in _ROLLS:
                button(text, partial(roll.set_value, text))
        with box("pair"):
            form.number("at_least", "At least")
            form.number("depth", "Most explosions", DEPTH)
        form.switch("approximate", "Approximate, for huge answers")
        notation = "kh kl dh dl keep or drop, min and max clamp, ro and rr reroll, ! explodes, and cs counts successes."
        words(f"After the dice, {notation}", "note")

    def question() -> CommandCall:
        return CommandCall("dice", (roll.value or "",), form.options("at_least", "depth", "approximate"))

    visit.keep_answered(panel, question)


def _reference(visit: PageVisit) -> None:
    asking, answering = columns()
    with answering:
        panel = AnswerPanel(visit.workbench, "Reference")
    with asking:
        name = visit.form.text("name", "Look up", "A table, row, field, trait, choice or ruling")
        with box("chips"):
            button("overview", partial(name.set_value, ""))
            for text in _sections(visit.game):
                button(text, partial(name.set_value, text))
    visit.keep_answered(panel, lambda: visit.question("show", ("name",), ()))


def _sections(game: Game) -> list[str]:
    declared = [name for name in ("fields", "traits", "choices", "conditions", "rulings") if getattr(game.spec, name)]
    return [*game.tables, *declared]


PAGES = (
    Page("Odds", "One attack", "/odds", _attack),
    Page("Odds", "Every attack", "/attacks", _every_attack),
    Page("Odds", "Dice", "/dice", _dice),
    Page("Odds", "Reference", "/reference", _reference),
)
