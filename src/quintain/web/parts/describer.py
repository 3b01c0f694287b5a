"""Builds a fighter from menus made from the pack. The description stays in view, and can be typed."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from nicegui import ui
from nicegui.events import ValueChangeEventArguments

from quintain.packs.cells import shown
from quintain.packs.game import Game
from quintain.packs.rosters import split_count
from quintain.packs.spelling import name_key
from quintain.packs.words import READY_MADE, settings, with_setting
from quintain.web.parts.controls import as_label, box, button, icon_button, menu, text_field, words
from quintain.web.parts.form import Form
from quintain.web.questions import refuse_files

_UNSET = "—"
_MOST_IN_VIEW = 4


class _DescriptionMenu(NamedTuple):
    """Something that a description can set. With no `options`, it is typed."""

    name: str
    label: str
    meaning: str
    options: Sequence[str] = ()
    usual: str = ""


class DescriptionEditor:
    """With `compact`, all menus wait behind the button; otherwise those for ready-made fighters and gear are shown."""

    def __init__(self, game: Game, label: str, text: str, on_change: Callable[[], None], compact: bool = False) -> None:
        self._game, self._on_change = game, on_change
        self._menus: dict[str, ui.select | ui.input] = {}
        self._is_following = False
        slots = list(_slots(game))
        main = [slot for slot in slots if not compact and _is_main(game, slot)][:_MOST_IN_VIEW]
        self._further = [slot for slot in slots if slot not in main]
        with box("describer").props('role="group"') as root:
            root.props["aria-label"] = f"{label} menus"
            with box("line") as self.line:
                self._field = text_field(label, text).classes("grow description").on_value_change(self._typed)
                self._opener = icon_button("tune", f"All fields of {label}", self._toggle).props(
                    'aria-expanded="false"'
                )
            self._fill(box("pair"), main)
            self._drawer = box("pair further")
            self._drawer.set_visibility(False)

    @property
    def text(self) -> str:
        return " ".join((self._field.value or "").split())

    def _toggle(self) -> None:
        self._fill(self._drawer, self._further)
        self._further = []
        self._drawer.set_visibility(not self._drawer.visible)
        self._opener.props["aria-expanded"] = str(self._drawer.visible).lower()

    def _fill(self, holder: ui.element, slots: Sequence[_DescriptionMenu]) -> None:
        with holder:
            for slot in slots:
                options = {"": slot.usual or _UNSET} | {option: option for option in slot.options}
                control = menu(slot.label, options) if slot.options else text_field(slot.label, "", slot.usual)
                control.props["title"] = slot.meaning
                self._menus[slot.name] = control.on_value_change(partial(self._chosen, slot.name))
        self._follow()

    def _typed(self) -> None:
        self._follow()
        self._on_change()

    def _follow(self) -> None:
        """Sets the menus to what the description says."""
        said = settings(self._game, self.text)
        self._is_following = True
        for name, control in self._menus.items():
            value = said.get(name, "")
            if isinstance(control, ui.select):
                control.set_value(next((key for key in control.options if name_key(key) == name_key(value)), ""))
            elif (control.value or "").strip() != value:
                control.set_value(value)
        self._is_following = False

    def _chosen(self, name: str, event: ValueChangeEventArguments[str]) -> None:
        if not self._is_following:
            self._field.set_value(with_setting(self._game, self.text, name, (event.value or "").strip()))


def fighter(form: Form, game: Game, name: str, label: str, first: str) -> None:
    """One fighter, as a field of a form."""
    describer = DescriptionEditor(game, label, form.given.get(name, first), form.changed)
    form.hold(name, lambda: [describer.text], lambda texts: _typed_only(texts)[0])


class PartyEditor:
    """A side of several fighters, each with a count, as a field of a form."""

    def __init__(self, form: Form, game: Game, side: str, first: Sequence[str]) -> None:
        self._form, self._game, self._side = form, game, side.upper()
        self._members: dict[ui.element, tuple[ui.input, DescriptionEditor]] = {}
        self._added = 0
        with box(f"party side-{side}"):
            words(f"Side {self._side}", tag="h2")
            self._list = box("stack")
            button(f"Add to side {self._side}", self._add_another, "add")
        for text in form.given.getlist(side) or first:
            self._add(text)
        form.hold(side, self._texts, _typed_only)

    def _texts(self) -> list[str]:
        counted = [((count.value or "").strip(), describer.text) for count, describer in self._members.values()]
        return [text if count in ("", "1") else f"{count}x {text}" for count, text in counted]

    def _add(self, text: str) -> None:
        count, description = split_count(text)
        self._added += 1
        label = f"Fighter {self._side}{self._added}"
        with self._list, box("") as member:
            describer = DescriptionEditor(self._game, label, description, self._form.changed, compact=True)
            with describer.line:
                field = text_field("Count", count).classes("count").on_value_change(self._form.changed)
                field.props["aria-label"] = f"Count of {self._side}{self._added}"
                field.move(target_index=0)
                icon_button("close", f"Remove {label}", lambda: self._remove(member))
        self._members[member] = field, describer

    def _add_another(self) -> None:
        self._add(example(self._game, self._added))
        self._form.changed()

    def _remove(self, member: ui.element) -> None:
        del self._members[member]
        self._form.changed()
        member.delete()


def example(game: Game, index: int) -> str:
    """Somebody to start with, so that a page never opens empty."""
    return game.entrants[index % len(game.entrants)].description if game.entrants else ""


def _typed_only(texts: list[str]) -> list[str]:
    refuse_files(texts)
    return texts


def _is_main(game: Game, slot: _DescriptionMenu) -> bool:
    field = game.spec.fields.get(slot.name)
    return slot.name == READY_MADE or bool(field and field.type == "row" and slot.name != "carry")


def _slots(game: Game) -> Iterator[_DescriptionMenu]:
    spec = game.spec
    if game.fighters:
        names = [row.name for row in game.fighters.values()]
        yield _DescriptionMenu(
            READY_MADE, "Ready-made", "A whole fighter, whose fields any other word overrides.", names
        )
    for name, field in spec.fields.items():
        rows = [row.name for row in game.tables[field.table or ""]] if field.type == "row" else []
        options = {"row": rows, "word": field.options, "yes/no": ["yes", "no"]}.get(field.type, [])
        usual = "" if options or field.formula else shown(game.defaults[name])
        yield _DescriptionMenu(name, as_label(name), field.text, options, usual)
    for name, condition in spec.conditions.items():
        yield _DescriptionMenu(name, as_label(name), condition.text, ["yes", "no"])
    for name, choice in spec.choices.items():
        pins = ["yes", "no"] if choice.type == "yes/no" else choice.options
        yield _DescriptionMenu(name, f"Choice: {name.replace('_', ' ')}", choice.text, pins, "usual")
