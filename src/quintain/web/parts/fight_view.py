"""A fight in progress: what it asks, everyone's card, and the log."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from nicegui import ui

from quintain.lab.charts import Chart, ChartPoint
from quintain.packs.cells import whole_number
from quintain.report.document import Document, Paragraph, remarks
from quintain.report.html import as_html
from quintain.report.play import circumstances_text, fighter_remarks, fighters_table, options_text, roll_text
from quintain.rolls.notation import parse_dice
from quintain.rolls.tree import pools_of
from quintain.tabletop.encounter import Encounter, game_of
from quintain.tabletop.questions import ChoiceQuestion, RollQuestion
from quintain.tabletop.status import FighterStatus
from quintain.web.answers import Answer, CommandCall, hint
from quintain.web.pack_queries import as_label, example_fighter
from quintain.web.parts.controls import (
    Alert,
    box,
    button,
    expander,
    icon_button,
    main_button,
    menu,
    plain_text,
    text_field,
)
from quintain.web.parts.fighter_editors import DescriptionEditor
from quintain.web.parts.form import without_files
from quintain.web.parts.frame import PageVisit
from quintain.web.parts.panel import AnswerPanel, AnswerView
from quintain.web.workbench import OpenFight

DICE_MODES = {"monsters": "We roll for A", "ask": "We roll them all", "auto": "Quintain rolls"}
EncounterAction = Callable[[Encounter], object]
_Handler = Callable[[], Awaitable[None]]
_MOST_BUTTONS = 24
_LOG_LINES = 60
_RECENT_EVENTS = 3


class FightView:
    """One device's view of an open fight, which is drawn again whenever the fight changes."""

    def __init__(self, visit: PageVisit, fight: OpenFight, exit_url: str) -> None:
        self._visit, self._fight = visit, fight
        self._game = game_of(fight.encounter)
        self._version = -1
        with box("line toolbar"):
            self._round = plain_text("", "grow", "h2")
            self._undo = button("Undo", partial(self._change, Encounter.undo), "undo")
            icon_button("person_add", "Add a fighter", self._open_add_dialog)
            icon_button("settings", "Dice and distance", self._open_settings_dialog)
            icon_button("logout", "Leave the fight", lambda: ui.navigate.to(exit_url))
        with box("playing"):
            with box("stack asked"):
                self._alert = Alert()
                self._question = box("card asking", "section").props('aria-label="Question" aria-live="polite"')
                self._hint = AnswerPanel(visit.workbench, "Hint")
            self._cards = box("fighters")
            with box("card told"):
                plain_text("Log", tag="h2")
                self._log = box("log").props('tabindex="0"')
                with expander("The whole record").on_value_change(self._draw_record) as self._record_expander:
                    self._record = AnswerView(visit.workbench, "Fight log")
        self._dialog = ui.dialog()
        self._draw()
        ui.timer(0.5, self._redraw_if_changed)

    def _redraw_if_changed(self) -> None:
        """Another device may have played."""
        if self._version != self._fight.version and not self._fight.lock.locked():
            self._draw()

    async def _change(self, change: EncounterAction, alert: Alert | None = None, asked_at: int | None = None) -> None:
        """Changes the fight. An answer counts only for the question that was `asked_at` that version."""
        fight, alert = self._fight, alert or self._alert
        async with fight.lock:
            if asked_at not in (None, fight.version):  # so that a double tap is one answer
                return
            with alert.catching():
                await asyncio.to_thread(change, fight.encounter)
                await asyncio.to_thread(lambda: fight.encounter.warnings)  # which may sample, the first time
                alert.show()
                self._dialog.close()
            fight.version += 1
            self._draw()

    def _draw(self) -> None:
        encounter, self._version = self._fight.encounter, self._fight.version
        self._round.set_text(f"Round {encounter.round}" if encounter.round else "Before the first round")
        self._undo.set_enabled(encounter.can_undo)
        self._hint.hide()
        with self._question.clear():
            with box("lately note"):
                for event in [event for event in encounter.log if event.kind == "event"][-_RECENT_EVENTS:]:
                    plain_text(event.text)
            match encounter.question:
                case RollQuestion() as roll:
                    self._ask_roll(roll)
                case ChoiceQuestion() as choice:
                    self._ask_choice(choice)
                case None:
                    winner = encounter.winner or ""
                    plain_text("It is a draw." if winner == "draw" else f"Side {winner.upper()} wins.", tag="h2")
        with self._cards.clear():
            for one in sorted(encounter.fighters, key=lambda one: one.side):
                self._card(one)
            ui.html(as_html(remarks((), encounter.warnings))).classes("document across")
        with self._log.clear():
            for event in reversed(encounter.log[-_LOG_LINES:]):
                plain_text(event.text, event.kind + "-line")
        self._draw_record()

    def _draw_record(self) -> None:
        if self._record_expander.value:
            encounter = self._fight.encounter
            lines = [Paragraph(event.text, "heading" if event.kind == "turn" else "plain") for event in encounter.log]
            document = Document(
                [fighters_table(encounter.fighters), *lines, *remarks(encounter.notes, encounter.warnings)]
            )
            command = CommandCall("play", (), {"resume": str(encounter.path)}).command_line
            self._record.show(Answer(document, command=command, export_chart=_health_chart(encounter)))

    def _answer_handler(self, change: EncounterAction) -> _Handler:
        return partial(self._change, change, asked_at=self._version)

    def _reply_handler(self, given: str) -> _Handler:
        return self._answer_handler(lambda encounter: encounter.answer(given))

    def _ask_roll(self, roll: RollQuestion) -> None:
        plain_text(roll_text(roll), tag="h2")
        die = roll.dice[0]
        (pool,) = pools_of(parse_dice(die))
        faces = sorted(set(pool.listed)) or pool.faces
        if len(faces) <= _MOST_BUTTONS:
            with box("faces").props(f'role="group" aria-label="What the {die} shows"'):
                for face in faces:
                    button(str(face), self._reply_handler(str(face))).classes("large")
        self._typed_answer("Faces rolled" if len(roll.dice) > 1 else "Face rolled")
        _focus(main_button("Roll for me", self._reply_handler(""), "casino").classes("large"))

    def _ask_choice(self, choice: ChoiceQuestion) -> None:
        plain_text(f"{choice.who}: {choice.choice.replace('_', ' ')}?", tag="h2")
        plain_text(choice.meaning, "note")
        plain_text(circumstances_text(choice).capitalize())
        is_long = choice.is_number and len(choice.options) > _MOST_BUTTONS
        with box("faces" if choice.is_number else "options"):
            for option in [choice.usual] if is_long else choice.options:
                if option == choice.usual:
                    usual = main_button(option, self._reply_handler(option))
                    _focus(usual.classes("large").props('title="The usual option"'))
                else:
                    button(option, self._reply_handler(option)).classes("large")
        if is_long:
            self._typed_answer(options_text(choice))
        with box("line"):
            button("Hint", self._ask_hint, "lightbulb")
            if choice.choice in self._game.spec.choices:
                button("Always the usual", self._answer_handler(Encounter.always), "repeat")

    def _typed_answer(self, label: str) -> None:
        field = text_field(label).props('enterkeyhint="go"')
        field.on("keydown.enter", self._answer_handler(lambda encounter: encounter.answer(field.value or "")))

    def _ask_hint(self) -> None:
        self._hint.ask(lambda: partial(hint, self._fight.encounter.path))

    def _card(self, one: FighterStatus) -> None:
        with box(f"card fighter side-{one.side} {one.state}" + (" to-play" if one.has_turn else ""), "section") as card:
            card.props["aria-label"] = one.name
            with box("line"):
                plain_text(one.side.upper(), "side")
                plain_text(one.name, "grow", "h3")
                if one.state != "removed":
                    icon_button("edit", f"Edit {one.name}", partial(self._open_edit_dialog, one))
            gap = "" if one.distance is None else f"{one.distance} from a foe"
            remarks = [*fighter_remarks(one), gap, "to play" if one.has_turn else ""]
            plain_text(" · ".join(filter(None, remarks)) if one.state == "standing" else one.state, "note")
            for pool, level in one.pools.items():
                if level.most and one.state != "removed":
                    self._pool(one.name, pool, level.now, level.most)

    def _pool(self, name: str, pool: str, now: int, most: int) -> None:
        def by_one(sign: str) -> _Handler:
            return partial(self._change, lambda encounter: encounter.edit(name, f"{pool}{sign}=1"))

        with box("pool" + (" health" if pool == self._game.spec.health else "")):
            icon_button("remove", f"Lower {pool} of {name}", by_one("-")).set_enabled(now > 0)
            with box("gauge grow").style(f"--share: {max(0, now) / most:.1%}"):
                plain_text(as_label(pool), tag="span")
                plain_text(f"{now}/{most}", tag="b")
            icon_button("add", f"Raise {pool} of {name}", by_one("+")).set_enabled(now < most)

    def _open_dialog(self, title: str) -> tuple[ui.element, Callable[[EncounterAction], _Handler]]:
        """The dialog's body, and a maker of handlers whose errors it shows."""
        with self._dialog.clear(), box("card stack sheet"):
            with box("line"):
                plain_text(title, "grow", "h2")
                icon_button("close", "Close", self._dialog.close)
            body, alert = box("stack"), Alert()
        self._dialog.open()
        return body, lambda change: partial(self._change, change, alert)

    def _open_edit_dialog(self, one: FighterStatus) -> None:
        body, handler = self._open_dialog(one.name)
        health = self._game.spec.health
        with body:
            change = text_field("Change", placeholder=f"{health}-=3, or other words").props("autofocus")
            _submit_button(change, "Apply", handler(lambda encounter: encounter.edit(one.name, change.value or "")))
            distance = text_field("Distance to the nearest foe", placeholder=str(one.distance or ""))
            move = handler(lambda encounter: encounter.set_distance(_distance(distance), one.name))
            _submit_button(distance, "Move", move)
            automatic = ui.switch("Takes every usual option unasked", value=one.plays_itself)
            automatic.on_value_change(handler(lambda encounter: encounter.set_auto(one.name, bool(automatic.value))))
            button("Remove from the fight", handler(lambda encounter: encounter.remove(one.name)), "person_remove")

    def _open_add_dialog(self) -> None:
        body, handler = self._open_dialog("Add a fighter")

        def add(side: str, encounter: Encounter) -> None:
            without_files([editor.text])
            encounter.add(side, editor.text)

        with body:
            editor = DescriptionEditor(self._game, "Newcomer", example_fighter(self._game, 0), lambda: None)
            with box("pair"):
                for side in "ab":
                    main_button(f"Add to side {side.upper()}", handler(partial(add, side)))

    def _open_settings_dialog(self) -> None:
        body, handler = self._open_dialog("Dice and distance")
        with body:
            dice = menu("Dice", DICE_MODES, self._fight.encounter.dice)
            dice.on_value_change(handler(lambda encounter: encounter.set_dice(dice.value)))
            distance = text_field("Put the sides this far apart")
            _submit_button(distance, "Move", handler(lambda encounter: encounter.set_distance(_distance(distance))))


def _submit_button(field: ui.input, label: str, handler: _Handler) -> None:
    with box("line") as line:
        field.classes("grow").on("keydown.enter", handler).move(line)
        button(label, handler)


def _distance(field: ui.input) -> int:
    return whole_number("The distance", field.value or "")


def _focus(usual: ui.button) -> None:
    """Focuses the button, so that Enter plays on. Whoever is on another control, such as Undo, stays there."""
    usual.props("data-usual")
    ui.run_javascript(
        "Vue.nextTick(() => document.activeElement === document.body"
        " && document.querySelector('[data-usual]')?.focus({preventScroll: true}))"
    )


def _health_chart(encounter: Encounter) -> Chart:
    health = game_of(encounter).spec.health
    points = [
        ChartPoint(one.name, one.pools[health].now, panel=f"Side {one.side.upper()}") for one in encounter.fighters
    ]
    return Chart("health", "bars", f"Round {encounter.round}", tuple(points), "Fighter", health.capitalize())
