"""Builds a fighter from menus made from the pack. The description stays in view, and can be typed."""

from collections.abc import Callable, Sequence
from functools import partial

from nicegui import ui
from nicegui.events import ValueChangeEventArguments

from quintain.packs.game import Game
from quintain.packs.rosters import split_count
from quintain.packs.spelling import name_key
from quintain.packs.words import settings, with_setting
from quintain.web.pack_queries import DescriptionSetting, description_settings, example_fighter
from quintain.web.parts.controls import box, button, icon_button, menu, plain_text, text_field
from quintain.web.parts.form import Form, without_files

_UNSET = "—"
_MOST_IN_VIEW = 4


class DescriptionEditor:
    """A fighter's description, with menus that edit it. The main ones are in view, unless it is `compact`."""

    def __init__(self, game: Game, label: str, text: str, on_change: Callable[[], None], compact: bool = False) -> None:
        self._game, self._on_change = game, on_change
        self._menus: dict[str, ui.select | ui.input] = {}
        self._is_syncing = False
        available = list(description_settings(game))
        main = [setting for setting in available if setting.is_main and not compact][:_MOST_IN_VIEW]
        self._further = [setting for setting in available if setting not in main]
        with box("describer").props('role="group"') as root:
            root.props["aria-label"] = f"{label} menus"
            with box("line") as self.line:
                self._field = text_field(label, text).classes("grow description").on_value_change(self._typed)
                self._opener = icon_button("tune", f"All fields of {label}", self._toggle)
                self._opener.props('aria-expanded="false"')
            self._add_menus(box("pair"), main)
            self._more_menus = box("pair further")
            self._more_menus.set_visibility(False)

    @property
    def text(self) -> str:
        return " ".join((self._field.value or "").split())

    def _toggle(self) -> None:
        self._add_menus(self._more_menus, self._further)
        self._further = []
        self._more_menus.set_visibility(not self._more_menus.visible)
        self._opener.props["aria-expanded"] = str(self._more_menus.visible).lower()

    def _add_menus(self, holder: ui.element, available: Sequence[DescriptionSetting]) -> None:
        with holder:
            for setting in available:
                options = {"": setting.usual or _UNSET} | {option: option for option in setting.options}
                label = setting.label
                control = menu(label, options) if setting.options else text_field(label, "", setting.usual)
                control.props["title"] = setting.meaning
                self._menus[setting.name] = control.on_value_change(partial(self._chosen, setting.name))
        self._sync_menus()

    def _typed(self) -> None:
        self._sync_menus()
        self._on_change()

    def _sync_menus(self) -> None:
        """Sets the menus to what the description says."""
        values = settings(self._game, self.text)
        self._is_syncing = True
        for name, control in self._menus.items():
            value = values.get(name, "")
            if isinstance(control, ui.select):
                control.set_value(next((key for key in control.options if name_key(key) == name_key(value)), ""))
            elif (control.value or "").strip() != value:
                control.set_value(value)
        self._is_syncing = False

    def _chosen(self, name: str, event: ValueChangeEventArguments[str]) -> None:
        if not self._is_syncing:
            self._field.set_value(with_setting(self._game, self.text, name, (event.value or "").strip()))


def fighter_field(form: Form, game: Game, name: str, label: str, first: str) -> None:
    """One fighter, as a field of a form."""
    editor = DescriptionEditor(game, label, form.query.get(name, first), form.changed)
    form.add_field(name, lambda: [editor.text], lambda texts: without_files(texts)[0])


class PartyEditor:
    """A side of several fighters, each with a count, as a field of a form."""

    def __init__(self, form: Form, game: Game, side: str, first: Sequence[str]) -> None:
        self._form, self._game, self._side = form, game, side.upper()
        self._members: dict[ui.element, tuple[ui.input, DescriptionEditor]] = {}
        self._added = 0
        with box(f"party side-{side}"):
            plain_text(f"Side {self._side}", tag="h2")
            self._list = box("stack")
            button(f"Add to side {self._side}", self._add_another, "add")
        for text in form.query.getlist(side) or first:
            self._add(text)
        form.add_field(side, self._texts, without_files)

    def _texts(self) -> list[str]:
        counted = [((count.value or "").strip(), editor.text) for count, editor in self._members.values()]
        return [text if count in ("", "1") else f"{count}x {text}" for count, text in counted]

    def _add(self, text: str) -> None:
        count, description = split_count(text)
        self._added += 1
        label = f"Fighter {self._side}{self._added}"
        with self._list, box("") as member:
            editor = DescriptionEditor(self._game, label, description, self._form.changed, compact=True)
            with editor.line:
                field = text_field("Count", count).classes("count").on_value_change(self._form.changed)
                field.props["aria-label"] = f"Count of {self._side}{self._added}"
                field.move(target_index=0)
                icon_button("close", f"Remove {label}", lambda: self._remove(member))
        self._members[member] = field, editor

    def _add_another(self) -> None:
        self._add(example_fighter(self._game, self._added))
        self._form.changed()

    def _remove(self, member: ui.element) -> None:
        del self._members[member]
        self._form.changed()
        member.delete()
