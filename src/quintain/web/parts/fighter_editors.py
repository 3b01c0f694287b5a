"""Builds a fighter from menus made from the pack. The description stays in view, and can be typed."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from nicegui import background_tasks, ui
from nicegui.events import ValueChangeEventArguments

from quintain.packs.game import Game
from quintain.packs.spelling import name_key
from quintain.packs.words import READY_MADE, settings, with_setting
from quintain.web.pack_queries import DescriptionSetting, described_values, description_settings
from quintain.web.parts.controls import box, icon_button, menu, set_options, text_area, text_field
from quintain.web.parts.form import Form, without_files

_UNSET = "—"
_MOST_IN_VIEW = 4


class DescriptionEditor:
    """A fighter's description, with menus that edit it. The main ones are in view, unless it is `compact`."""

    def __init__(self, game: Game, label: str, text: str, on_change: Callable[[], None], compact: bool = False) -> None:
        self._game, self._on_change = game, on_change
        self._menus: dict[str, ui.select | ui.input] = {}
        self._usual: dict[str, str] = {}
        self._is_syncing = False
        available = list(description_settings(game))
        main = [setting for setting in available if setting.is_main and not compact][:_MOST_IN_VIEW]
        self._further = [setting for setting in available if setting not in main]
        with box("describer").props('role="group"') as self._root:
            with box("line") as self.line:
                self._field = text_area(label, text).classes("grow description").on_value_change(self._typed)
                self._field.on("keydown.enter.prevent", js_handler="() => {}")
                self._opener = icon_button("tune", f"All fields of {label}", self._toggle)
                self._opener.props('aria-expanded="false"')
            in_view, self._more_menus = box("pair"), box("pair further")
        self._more_menus.set_visibility(False)
        self._add_menus(in_view, main)
        self.set_label(label)

    @property
    def text(self) -> str:
        return " ".join((self._field.value or "").split())

    def set_text(self, text: str) -> None:
        self._field.set_value(text)

    def set_label(self, label: str) -> None:
        self._field.set_label(label)
        self._root.props["aria-label"] = f"{label} menus"
        self._opener.props.update({"aria-label": f"All fields of {label}", "title": f"All fields of {label}"})

    def _toggle(self) -> None:
        self._more_menus.set_visibility(not self._more_menus.visible)
        self._add_menus(self._more_menus, self._further)
        self._further = []
        self._opener.props["aria-expanded"] = str(self._more_menus.visible).lower()

    def _add_menus(self, holder: ui.element, available: Sequence[DescriptionSetting]) -> None:
        with holder:
            for setting in available:
                options = {"": setting.usual or _UNSET} | {option: option for option in setting.options}
                label = setting.label
                control = menu(label, options) if setting.options else text_field(label, "", setting.usual)
                control.props["title"] = setting.meaning
                self._usual[setting.name] = setting.usual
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
        if self._more_menus.visible or (self._menus and READY_MADE in values):
            background_tasks.create(self._show_own_values(self.text))
        else:
            self._show_unset({})

    async def _show_own_values(self, text: str) -> None:
        values = await asyncio.to_thread(described_values, self._game, text)
        if text == self.text and not self._root.is_deleted:
            stated = settings(self._game, text)
            self._show_unset({name: value for name, value in values.items() if name not in stated})

    def _show_unset(self, values: dict[str, str]) -> None:
        """A field that the description leaves alone shows what it is for this fighter, or else for the game."""
        for name, control in self._menus.items():
            usual = values.get(name, self._usual[name])
            if isinstance(control, ui.select):
                set_options(
                    control, dict(control.options) | {"": f"({usual})" if name in values and usual else usual or _UNSET}
                )
            elif control.props.get("placeholder", "") != usual:
                control.props["placeholder"] = usual

    def _chosen(self, name: str, event: ValueChangeEventArguments[str]) -> None:
        if not self._is_syncing:
            self._field.set_value(with_setting(self._game, self.text, name, (event.value or "").strip()))


def fighter_field(form: Form, game: Game, name: str, label: str, first: str, compact: bool = False) -> None:
    """One fighter, as a field of a form."""
    editor = DescriptionEditor(game, label, form.query.get(name, first), form.changed, compact)
    form.add_field(name, lambda: [editor.text], lambda texts: without_files(texts)[0])
