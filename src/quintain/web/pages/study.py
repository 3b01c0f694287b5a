"""Study: the report, the claims, ratings and prices, and tuning."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

from nicegui import ui

from quintain.errors import QuintainError
from quintain.packs.files import read_pack
from quintain.packs.study_file import read_plan
from quintain.web.answers import CommandCall, answer
from quintain.web.pack_queries import number_columns
from quintain.web.parts.controls import box, icon_button, main_button, plain_text
from quintain.web.parts.form import Form, without_files
from quintain.web.parts.frame import Page, PageVisit
from quintain.web.parts.panel import AnswerPanel


def _start_button(visit: PageVisit, verb: str, panel: AnswerPanel, call: Callable[[], CommandCall]) -> None:
    """A button that starts long work. The work goes on when the page is left, and its address finds it again."""

    def key(asked: CommandCall) -> Hashable:
        return read_pack(visit.library_game.source), asked.command_line

    def start() -> None:
        try:
            asked = call()
            panel.follow(visit.workbench.start_background_job(key(asked), partial(answer, asked)))
        except QuintainError as error:
            panel.fail(error)

    def show_existing_job() -> None:
        try:
            job = visit.workbench.background_job(key(call()))
        except QuintainError:
            return
        if job:
            panel.follow(job)
        elif not panel.is_busy:
            panel.clear()

    main_button(verb, start, "play_arrow")
    plain_text("It goes on if you leave this page.", "note")
    visit.form.listen(show_existing_job)


def _report(visit: PageVisit) -> None:
    panel = visit.add_panel("Study", "Is this game balanced? The study gives findings, charts and claims.")
    with visit.form_column():
        visit.form.switch("deep", "Deep: add what takes long, such as every duel")
        with box("pair"):
            visit.form.choice("play", "Play", {"": "Strong", "usual": "Usual"})
            visit.form.choice("effort", "Effort", {"": "Normal", "quick": "Quick", "thorough": "Thorough"})
        visit.form.what_if(visit.game)
        options = ("deep", "play", "effort", "rule", "set")
        _start_button(visit, "Study the game", panel, lambda: visit.call("study", (), options))


def _claims(visit: PageVisit) -> None:
    with visit.form_column():
        plain_text("Is the pack valid, and do the design claims in its study.toml hold?")
        visit.form.what_if(visit.game).open()
    visit.add_live_panel("Claims", lambda: visit.call("check", (), ("rule", "set")), slow=True)


def _ratings(visit: PageVisit) -> None:
    form, game, noun = visit.form, visit.game, visit.game.spec.compare.noun
    panel = visit.add_panel("Ratings", f"Which {noun} is too strong, which a trap, and what is each trait worth?")
    with visit.form_column():
        _play_and_effort(form)
        form.choice("name", f"Explain one {noun}", {"": "None"} | {one.name: one.name for one in game.entrants})
        form.text("for_", "For this character", "The game's usual body", read=lambda text: without_files([text])[0])
        form.what_if(game)
        options = ("play", "effort", "for_", "rule", "set")
        _start_button(visit, "Rate", panel, lambda: visit.call("rate", ("name",), options))


def _tuning(visit: PageVisit) -> None:
    form, game = visit.form, visit.game
    claims = list(read_plan(game).spec.claims)
    panel = visit.add_panel("Tuning", "Name a goal and what may change, and this finds the least change.")
    with visit.form_column():
        goals = form.lines("goal", "Goals, one on each line", "A claim's name, or an expression")
        _suggest(goals, "Add a claim as a goal", [*dict.fromkeys([*claims, "balanced"])])
        free = form.lines("free", "Free to change, one on each line", "TABLE.ROW.COLUMN=1..3, or a ruling")
        _suggest(free, "Add a ruling or a column", [*game.spec.rulings, *number_columns(game)])
        _suggest(form.lines("drop", "Claims that may stop holding"), "Add a claim to drop", claims)
        _play_and_effort(form)
        form.what_if(game)
        options = ("goal", "free", "drop", "play", "effort", "rule", "set")
        _start_button(visit, "Tune", panel, lambda: visit.call("tune", (), options))


def _play_and_effort(form: Form) -> None:
    with box("pair"):
        form.choice("play", "Play", {"": "Strong", "smart": "Smart", "usual": "Usual", "best": "Best"})
        form.choice("effort", "Effort", {"": "Normal", "quick": "Quick", "thorough": "Thorough"})


def _suggest(lines: ui.textarea, label: str, texts: Sequence[str]) -> None:
    """A menu, within the field, of lines to add to it."""

    def add(text: str) -> None:
        lines.set_value("\n".join(dict.fromkeys([*(lines.value or "").splitlines(), text])))

    if texts:
        with lines.add_slot("append"), icon_button("add", label), ui.menu():
            for text in texts:
                ui.menu_item(text, partial(add, text)).props("dense")


PAGES = (
    Page("Study", "Report", "/study", _report),
    Page("Study", "Claims", "/claims", _claims),
    Page("Study", "Ratings and prices", "/rate", _ratings),
    Page("Study", "Tuning", "/tune", _tuning),
)
