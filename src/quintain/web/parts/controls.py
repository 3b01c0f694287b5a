"""The small controls and dialogs that every page uses, so that they look and behave alike."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from quintain.errors import QuintainError
from quintain.packs.game_library import GameLibrary
from quintain.report.document import printable

ClickHandler = Callable[..., Any]


def page_url(path: str, game: str, **query: str) -> str:
    return f"{path}?{urlencode({'game': game, **query})}"


def box(classes: str, tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def plain_text(text: str, classes: str = "", tag: str = "div") -> TextElement:
    """Text, which stays text whatever it holds."""
    return TextElement(tag=tag, text=printable(text)).classes(classes)


def main_button(text: str, on_click: ClickHandler, icon: str | None = None) -> ui.button:
    return ui.button(text, on_click=on_click, icon=icon, color=None).props("unelevated no-caps").classes("main")


def button(text: str, on_click: ClickHandler | None = None, icon: str | None = None) -> ui.button:
    return ui.button(text, on_click=on_click, icon=icon, color=None).props("unelevated no-caps").classes("plain")


def icon_button(icon: str, meaning: str, on_click: ClickHandler | None = None) -> ui.button:
    made = ui.button(icon=icon, on_click=on_click, color=None).props("flat round dense").classes("quiet")
    made.props.update({"aria-label": meaning, "title": meaning})
    return made


def text_field(label: str, value: str = "", placeholder: str = "") -> ui.input:
    field = ui.input(label, value=value, placeholder=placeholder or None)
    return field.props('outlined dense stack-label autocomplete="off" autocapitalize="off" spellcheck="false"')


def text_area(label: str, value: str = "", placeholder: str = "") -> ui.textarea:
    field = ui.textarea(label, value=value, placeholder=placeholder or None)
    return field.props('outlined dense stack-label autogrow autocapitalize="off" spellcheck="false"')


def menu(label: str, options: dict[str, str], value: str = "") -> ui.select:
    """A drop-down menu. A long one can be searched by typing."""
    chosen = value if value in options else next(iter(options))
    field = ui.select(options, label=label, value=chosen, with_input=len(options) > 15)
    return field.props('outlined dense stack-label options-dense behavior="menu"')


def expander(title: str, is_open: bool = False) -> ui.expansion:
    return ui.expansion(title, value=is_open).props("dense dense-toggle").classes("drawer")


@contextmanager
def loading(pressed: ui.button) -> Iterator[None]:
    """Shows a spinner on the button while the block runs."""
    pressed.props["loading"] = True
    try:
        yield
    finally:
        pressed.props["loading"] = False


class Alert(TextElement):
    """A message about what went wrong, which takes no room while there is none."""

    def __init__(self, message: str = "") -> None:
        super().__init__(tag="div", text=printable(message))
        self.classes("alert").props('role="alert"')

    def show(self, message: object = "") -> None:
        self.set_text(printable(str(message)))

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Shows a QuintainError that ends the block."""
        try:
            yield
        except QuintainError as error:
            self.show(error)


class CopyButton(ui.button):
    """A button that copies a text. It does so within the click itself, as some browsers allow nothing later."""

    def __init__(self, text: str, icon: str = "content_copy") -> None:
        super().__init__(text, icon=icon, color=None)
        self.props("unelevated no-caps").classes("plain")
        copy = "Quasar.copyToClipboard(event.currentTarget.dataset.text)"
        self.on("click", js_handler=f"(event) => {copy}.then(() => Quasar.Notify.create('Copied.'))")

    def set_copied_text(self, text: str) -> None:
        self.props["data-text"] = text


def ask_name(title: str, label: str, verb: str, act: Callable[[str], Awaitable[None]], note: str = "") -> None:
    """A dialog that stays open, and says why, until `act` accepts the name."""

    async def submit() -> None:
        with alert.catching():
            await act(field.value or "")
            dialog.close()

    with ui.dialog(value=True) as dialog, box("card stack sheet"):
        plain_text(title, tag="h2")
        field = text_field(label).props("autofocus").on("keydown.enter", submit)
        plain_text(note, "note")
        alert = Alert()
        with box("pair"):
            button("Cancel", dialog.close)
            main_button(verb, submit)
    dialog.on("hide", dialog.delete)


def ask_for_variant(library: GameLibrary, write: Callable[[Path], object]) -> None:
    """Has a variant written into a new folder, and opens it."""

    async def save(name: str) -> None:
        folder = library.new_folder(name)
        await asyncio.to_thread(write, folder)
        ui.navigate.to(page_url("/design", folder.name))

    ask_name("Save as a variant", "Name of the variant", "Save", save, f"It becomes a folder in {library.home}.")
