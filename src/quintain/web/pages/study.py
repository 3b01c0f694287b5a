"""Study: the report, the claims, ratings and prices, and tuning."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial

from nicegui import ui

from quintain.errors import QuintainError
from quintain.packs.files import read_pack
from quintain.packs.game import Game
from quintain.packs.study_file import read_plan
from quintain.web.answers import Answer, rating_answer, study_answer, tuning_answer
from quintain.web.parts.controls import box, icon_button, main_button, words
from quintain.web.parts.form import Form
from quintain.web.parts.frame import Page, PageVisit, columns
from quintain.web.parts.panel import AnswerPanel
from quintain.web.questions import CommandCall, refuse_files


def _on_request(
    visit: PageVisit,
    panel: AnswerPanel,
    verb: str,
    question: Callable[[], CommandCall],
    answer: Callable[[CommandCall], Answer],
) -> None:
    """Long work starts with a button. It goes on when the page is left, and its address finds it again."""

    def key(asked: CommandCall) -> Hashable:
        return read_pack(visit.entry.source), asked.command_line

    def start() -> None:
        try:
            asked = question()
            panel.follow(visit.workbench.start_lasting(key(asked), partial(answer, asked)))
        except QuintainError as error:
            panel.fail(error)

    def recall() -> None:
        try:
            job = visit.workbench.lasting(key(question()))
        except QuintainError:
            return
        if job:
            panel.follow(job)
        elif not panel.is_busy:
            panel.clear()

    main_button(verb, start, "play_arrow")
    words("It goes on if you leave this page.", "note")
    visit.form.listen(recall)


def _report(visit: PageVisit) -> None:
    asking, answering = columns()
    with answering:
        panel = AnswerPanel(
            visit.workbench, "Study", "Is this game balanced? The study gives findings, charts and claims."
        )
    with asking:
        visit.form.switch("deep", "Deep: add what takes long, such as every duel")
        visit.form.what_if(visit.game)
        question = partial(visit.question, "study", (), ("deep", "rule", "set"))
        _on_request(visit, panel, "Study the game", question, study_answer)


def _claims(visit: PageVisit) -> None:
    asking, answering = columns()
    with answering:
        panel = AnswerPanel(visit.workbench, "Claims")
    with asking:
        words("Is the pack valid, and do the design claims in its study.toml hold?")
        visit.form.what_if(visit.game).open()
    visit.keep_answered(panel, lambda: visit.question("check", (), ("rule", "set")), slow=True)


def _ratings(visit: PageVisit) -> None:
    form, game, noun = visit.form, visit.game, visit.game.spec.compare.noun
    asking, answering = columns()
    with answering:
        panel = AnswerPanel(
            visit.workbench, "Ratings", f"Which {noun} is too strong, which a trap, and what is each trait worth?"
        )
    with asking:
        _play_and_effort(form)
        form.choice("name", f"Explain one {noun}", {"": "None"} | {one.name: one.name for one in game.entrants})
        character = form.text("for_", "For this character", "The game's usual body")
        form.what_if(game)

        def question() -> CommandCall:
            refuse_files([character.value or ""])
            return visit.question("rate", ("name",), ("play", "effort", "for_", "rule", "set"))

        _on_request(visit, panel, "Rate", question, rating_answer)


def _tuning(visit: PageVisit) -> None:
    form, game = visit.form, visit.game
    claims = list(read_plan(game).spec.claims)
    asking, answering = columns()
    with answering:
        panel = AnswerPanel(
            visit.workbench, "Tuning", "Name a goal and what may change, and this finds the least change."
        )
    with asking:
        goals = form.lines("goal", "Goals, one on each line", "A claim's name, or an expression")
        _offer(goals, "Add a claim as a goal", claims)
        free = form.lines("free", "Free to change, one on each line", "TABLE.ROW.COLUMN=1..3, or a ruling")
        _offer(free, "Add a ruling or a column", [*game.spec.rulings, *_number_columns(game)])
        _offer(form.lines("drop", "Claims that may stop holding"), "Add a claim to drop", claims)
        _play_and_effort(form)
        form.what_if(game)
        question = partial(visit.question, "tune", (), ("goal", "free", "drop", "play", "effort", "rule", "set"))
        _on_request(visit, panel, "Tune", question, tuning_answer)


def _play_and_effort(form: Form) -> None:
    with box("pair"):
        form.choice("play", "Play", {"": "Smart", "usual": "Usual", "best": "Best"})
        form.choice("effort", "Effort", {"": "Normal", "quick": "Quick", "thorough": "Thorough"})


def _offer(lines: ui.textarea, label: str, texts: Sequence[str]) -> None:
    """A menu, within the field, of lines to add to it."""

    def add(text: str) -> None:
        lines.set_value("\n".join(dict.fromkeys([*(lines.value or "").splitlines(), text])))

    if texts:
        with lines.add_slot("append"), icon_button("add", label), ui.menu():
            for text in texts:
                ui.menu_item(text, partial(add, text)).props("dense")


def _number_columns(game: Game) -> Iterator[str]:
    for table in game.tables:
        yield from (f"{table}.*.{name}" for name, one in game.spec.columns_of(table).items() if one.type == "number")


PAGES = (
    Page("Study", "Report", "/study", _report),
    Page("Study", "Claims", "/claims", _claims),
    Page("Study", "Ratings and prices", "/rate", _ratings),
    Page("Study", "Tuning", "/tune", _tuning),
)
