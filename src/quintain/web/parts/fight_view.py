"""A fight in progress: what it asks, everyone's card, and the log."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from nicegui import ui

from quintain.lab.charts import Chart, ChartPoint
from quintain.packs.cells import whole_number
from quintain.report.document import Document, Paragraph, remarks
from quintain.report.html import as_html
from quintain.report.play import (
    cards_text,
    circumstances_text,
    fighter_remarks,
    options_text,
    roll_text,
    status_blocks,
)
from quintain.rolls.notation import parse_dice
from quintain.rolls.tree import pools_of
from quintain.tabletop.encounter import Encounter, game_of
from quintain.tabletop.questions import ChoiceQuestion, RollQuestion
from quintain.tabletop.status import FighterStatus, SharedStatus
from quintain.tabletop.ways import STANDING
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
PLAY_MODES = {"usual": "Take the usual options", "strong": "Play strongly"}
EncounterAction = Callable[[Encounter], object]
_Handler = Callable[[], Awaitable[None]]
_MOST_BUTTONS = 24
_LOG_LINES = 60
_RECENT_EVENTS = 3
_HEADINGS = ("turn", "stage")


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
        self._round.set_text(_heading(encounter))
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
                    plain_text("What next?" if encounter.is_between_fights else encounter.ending, tag="h2")
                    if encounter.can_go_on:
                        self._offer_to_go_on()
        with self._cards.clear():
            for one in sorted(encounter.fighters, key=lambda one: one.side):
                self._card(one)
            for shared in encounter.shared:
                self._shared_card(shared)
            ui.html(as_html(remarks((), encounter.warnings))).classes("document across")
        with self._log.clear():
            for event in reversed(encounter.log[-_LOG_LINES:]):
                plain_text(event.text, event.kind + "-line")
        self._draw_record()

    def _draw_record(self) -> None:
        if self._record_expander.value:
            encounter = self._fight.encounter
            lines = [Paragraph(one.text, "heading" if one.kind in _HEADINGS else "plain") for one in encounter.log]
            document = Document([*status_blocks(encounter), *lines, *remarks(encounter.notes, encounter.warnings)])
            command = CommandCall("play", (), {"resume": str(encounter.path)}).command_line
            self._record.show(Answer(document, command=command, export_chart=_health_chart(encounter)))

    def _answer_handler(self, change: EncounterAction) -> _Handler:
        return partial(self._change, change, asked_at=self._version)

    def _reply_handler(self, given: str) -> _Handler:
        return self._answer_handler(lambda encounter: encounter.answer(given))

    def _ask_roll(self, roll: RollQuestion) -> None:
        plain_text(roll_text(roll), tag="h2")
        if roll.named_faces:
            self._ask_named_face(roll)
        else:
            self._ask_number(roll)
        _focus(
            main_button(f"{'Draw' if roll.deck else 'Roll'} for me", self._reply_handler(""), "casino").classes("large")
        )

    def _ask_named_face(self, roll: RollQuestion) -> None:
        if len(roll.named_faces) > _MOST_BUTTONS:
            picked = menu(
                "Card drawn" if roll.deck else "Face rolled", {"": "—"} | {name: name for name in roll.named_faces}
            )
            picked.on_value_change(self._answer_handler(lambda encounter: encounter.answer([picked.value])))
            return
        with box("options").props('role="group"') as group:
            group.props["aria-label"] = "The card that was drawn" if roll.deck else f"What the {roll.dice[0]} shows"
            for name, count in roll.named_faces.items():
                button(cards_text({name: count}) if roll.deck else name, self._reply_handler(name)).classes("large")
        if len(roll.dice) > 1:
            self._typed_answer("Faces rolled, with commas between them")

    def _ask_number(self, roll: RollQuestion) -> None:
        die = roll.dice[0]
        (pool,) = pools_of(parse_dice(die))
        faces = sorted(set(pool.listed)) or pool.faces
        if len(faces) <= _MOST_BUTTONS:
            with box("faces").props(f'role="group" aria-label="What the {die} shows"'):
                for face in faces:
                    button(str(face), self._reply_handler(str(face))).classes("large")
        self._typed_answer("Faces rolled" if len(roll.dice) > 1 else "Face rolled")

    def _ask_choice(self, choice: ChoiceQuestion) -> None:
        plain_text(f"{choice.who}: {choice.choice.replace('_', ' ')}?", tag="h2")
        plain_text(choice.meaning, "note")
        plain_text(circumstances_text(choice).capitalize())
        is_long = len(choice.options) > _MOST_BUTTONS
        with box("faces" if choice.is_number else "options detailed" if choice.details else "options"):
            for option in [choice.usual] if is_long else choice.options:
                if option == choice.usual:
                    usual = main_button(option, self._reply_handler(option))
                    _focus(usual.classes("large").props('title="The usual option"'))
                else:
                    button(option, self._reply_handler(option)).classes("large")
                if choice.details:
                    plain_text(choice.details.get(option, "—"), "note")
        if is_long and choice.is_number:
            self._typed_answer(options_text(choice))
        elif is_long:
            other = menu("Another option", {"": "—"} | {option: option for option in choice.options})
            other.on_value_change(self._answer_handler(lambda encounter: encounter.answer(other.value)))
        with box("line"):
            if not self._fight.encounter.is_between_fights:
                button("Hint", self._ask_hint, "lightbulb")
            if choice.choice in self._game.spec.choices:
                button("Always the usual", self._answer_handler(Encounter.always), "repeat")

    def _offer_to_go_on(self) -> None:
        plain_text("Side A can go on with what it has left.", "note")
        with box("options"):
            for length in ("short", "long"):
                rest = self._answer_handler(partial(Encounter.rest, length=length))
                button(f"{length.capitalize()} rest", rest).classes("large")
        main_button("Next fight", self._open_next_dialog, "play_arrow").classes("large")

    def _typed_answer(self, label: str) -> None:
        field = text_field(label).props('enterkeyhint="go"')
        field.on("keydown.enter", self._answer_handler(lambda encounter: encounter.answer(field.value or "")))

    def _ask_hint(self) -> None:
        self._hint.ask(lambda: partial(hint, self._fight.encounter.path))

    def _card(self, one: FighterStatus) -> None:
        marks = (" down" if one.way == "down" else "") + (" to-play" if one.has_turn else "")
        with box(f"card fighter side-{one.side} {one.state}{marks}", "section") as card:
            card.props["aria-label"] = one.name
            with box("line"):
                plain_text(one.side.upper(), "side")
                plain_text(one.name, "grow", "h3")
                if one.state != "removed":
                    icon_button("edit", f"Edit {one.name}", partial(self._open_edit_dialog, one))
            gap = "" if one.distance is None else f"{one.distance} from a foe"
            remarks = [*fighter_remarks(one), gap, "to play" if one.has_turn else ""]
            plain_text(" · ".join(filter(None, remarks)), "note")
            if one.state != "removed":
                self._pools(one)

    def _shared_card(self, shared: SharedStatus) -> None:
        with box(f"card fighter side-{shared.owner}", "section") as card:
            card.props["aria-label"] = shared.name
            with box("line"):
                plain_text(shared.name, "grow", "h3")
                icon_button("edit", f"Edit {shared.name}", partial(self._open_shared_dialog, shared))
            plain_text(" · ".join(shared.values), "note")
            self._pools(shared)

    def _pools(self, holder: FighterStatus | SharedStatus) -> None:
        for pool, level in holder.pools.items():
            if level.most:
                is_sum = pool in self._game.rules.vocabulary.entries
                self._pool(holder.name, pool, level.now, level.most, is_sum)
            if level.most and pool in holder.decks:
                with expander("Cards left"):
                    plain_text(cards_text(holder.decks[pool]), "note")

    def _pool(self, name: str, pool: str, now: int, most: int, is_sum: bool) -> None:
        """A sum of entries has no buttons, since they could not say which entry is meant."""

        def by_one(sign: str) -> _Handler:
            return partial(self._change, lambda encounter: encounter.edit(name, f"{pool}{sign}=1"))

        whole, _, entry = pool.partition(".")
        is_health = whole == self._game.spec.health
        with box("pool" + (" health" if is_health else "") + (" entry" if entry else "")):
            if not is_sum:
                icon_button("remove", f"Lower {pool} of {name}", by_one("-")).set_enabled(now > 0)
            with box("gauge grow").style(f"--share: {max(0, now) / most:.1%}"):
                plain_text(entry if entry and is_health else f"{as_label(whole)} {entry}".strip(), tag="span")
                plain_text(f"{now}/{most}", tag="b")
            if not is_sum:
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
        vocabulary = self._game.rules.vocabulary
        health = vocabulary.columns_of(vocabulary.health)[0]
        with body:
            change = text_field("Change", placeholder=f"{health}-=3, or other words").props("autofocus")
            _submit_button(change, "Apply", handler(lambda encounter: encounter.edit(one.name, change.value or "")))
            way = menu("Status", {way: way for way in (STANDING, *vocabulary.ways)}, one.way or STANDING)
            way.on_value_change(handler(lambda encounter: encounter.edit(one.name, f"status={way.value}")))
            if vocabulary.conditions:
                self._condition_fields(one, handler)
            if not self._fight.encounter.is_between_fights:
                distance = text_field("Distance to the nearest foe", placeholder=str(one.distance or ""))
                move = handler(lambda encounter: encounter.set_distance(_distance(distance), one.name))
                _submit_button(distance, "Move", move)
            automatic = ui.switch("Plays itself, unasked", value=one.plays_itself)
            automatic.on_value_change(handler(lambda encounter: encounter.set_auto(one.name, bool(automatic.value))))
            button("Remove from the fight", handler(lambda encounter: encounter.remove(one.name)), "person_remove")

    def _condition_fields(self, one: FighterStatus, handler: Callable[[EncounterAction], _Handler]) -> None:
        conditions = self._game.rules.vocabulary.conditions

        def give(encounter: Encounter) -> None:
            amount, length = (value.value or "").strip(), (rounds.value or "").strip()
            word = f"{condition.value}={amount if amount and conditions[condition.value].has_value else 'yes'}"
            encounter.edit(one.name, f"{word} for {length} rounds" if length else word)

        with box("line condition"):
            condition = menu("Condition", {name: as_label(name) for name in conditions}, next(iter(conditions)))
            value, rounds = text_field("Value", placeholder="1"), text_field("Rounds", placeholder="usual")
            value.bind_visibility_from(condition, "value", lambda name: conditions[name].has_value)
        with box("pair"):
            button("Give", handler(give))
            button("Lift", handler(lambda encounter: encounter.edit(one.name, f"{condition.value}=no")))

    def _open_shared_dialog(self, shared: SharedStatus) -> None:
        body, handler = self._open_dialog(shared.name)
        example = next(iter((*shared.values, *(f"{pool}=full" for pool in shared.pools))), "")
        with body:
            change = text_field("Change", placeholder=example).props("autofocus")
            _submit_button(change, "Apply", handler(lambda encounter: encounter.edit(shared.name, change.value or "")))

    def _open_next_dialog(self) -> None:
        body, handler = self._open_dialog("The next fight")
        editors: list[DescriptionEditor] = []

        def add_foes() -> None:
            with foes:
                text, label = example_fighter(self._game, len(editors) + 1), f"Foes {len(editors) + 1}"
                editors.append(DescriptionEditor(self._game, label, text, lambda: None, compact=True))

        def start(encounter: Encounter) -> None:
            texts = without_files([editor.text for editor in editors if editor.text] or [""])
            encounter.next_fight(texts, _distance(distance) if distance.value else None, first.value)

        with body:
            plain_text("For several alike, start with their number, as in 3x.", "note")
            foes = box("stack")
            add_foes()
            button("Another kind of foe", add_foes, "add")
            with box("pair"):
                distance = text_field("Distance", placeholder="as at first")
                first = menu("First to act", {"": "As at first", "a": "Side A", "b": "Side B"}, "")
            main_button("Start the fight", handler(start), "play_arrow")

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
            play = menu("Those who play themselves", PLAY_MODES, self._fight.encounter.play)
            play.on_value_change(handler(lambda encounter: encounter.set_play(play.value)))
            distance = text_field("Put the sides this far apart")
            _submit_button(distance, "Move", handler(lambda encounter: encounter.set_distance(_distance(distance))))


def _heading(encounter: Encounter) -> str:
    if encounter.is_between_fights:
        return f"After fight {encounter.fight_number}"
    moment = f"round {encounter.round}" if encounter.round else "before the first round"
    return moment.capitalize() if encounter.fight_number == 1 else f"Fight {encounter.fight_number}, {moment}"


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
    return Chart("health", "bars", _heading(encounter), tuple(points), "Fighter", health.capitalize())
