"""The small controls and dialogs that every page uses, so that they look and behave alike."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from quintain.errors import QuintainError
from quintain.packs.game_library import GameLibrary
from quintain.report.document import printable
from quintain.web.calls import page_url
from quintain.web.wording import error_words

ClickHandler = Callable[..., Any]


def box(classes: str, tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def plain_text(text: str, classes: str = "", tag: str = "div") -> TextElement:
    """Text, which stays text whatever it holds."""
    return TextElement(tag=tag, text=printable(text)).classes(classes)


def main_button(text: str, on_click: ClickHandler | None = None, icon: str | None = None) -> ui.button:
    return ui.button(text, on_click=on_click, icon=icon, color=None).props("unelevated no-caps").classes("main")


def button(text: str, on_click: ClickHandler | None = None, icon: str | None = None) -> ui.button:
    return ui.button(text, on_click=on_click, icon=icon, color=None).props("unelevated no-caps").classes("plain")


def icon_button(icon: str, meaning: str, on_click: ClickHandler | None = None) -> ui.button:
    made = ui.button(icon=icon, on_click=on_click, color=None).props("flat round dense").classes("quiet")
    made.props.update({"aria-label": meaning, "title": meaning})
    return made


def text_field(label: str, value: str = "", placeholder: str = "") -> ui.input:
    field = ui.input(label or None, value=value, placeholder=placeholder or None)
    return field.props('outlined dense stack-label autocomplete="off" autocapitalize="off" spellcheck="false"')


def text_area(label: str, value: str = "", placeholder: str = "") -> ui.textarea:
    field = ui.textarea(label, value=value, placeholder=placeholder or None)
    return field.props('outlined dense stack-label autogrow autocapitalize="off" spellcheck="false"')


def pasted_text(label: str, placeholder: str = "") -> ui.textarea:
    """Text that is too long for an address. The browser keeps it over a reload."""
    return text_area(label, placeholder=placeholder).classes("pasted").props("debounce=300 data-keep")


def menu(label: str, options: dict[str, str], value: str = "", is_long: bool = False) -> ui.select:
    """A drop-down menu. A long one can be searched by typing."""
    chosen = value if value in options else next(iter(options))
    field = ui.select(options, label=label or None, value=chosen, with_input=is_long or len(options) > 15)
    return field.props('outlined dense stack-label options-dense behavior="menu"')


def set_options(control: ui.select, options: dict[str, str]) -> None:
    """What was picked stays if it can, and else the first is."""
    if options != control.options:
        control.set_options(options, value=control.value if control.value in options else next(iter(options), None))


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

    def __init__(self, message: object = "") -> None:
        super().__init__(tag="div", text=printable(error_words(message)))
        self.classes("alert").props('role="alert"')

    def show(self, message: object = "") -> None:
        self.set_text(printable(error_words(message)))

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


def link_button(text: str, address: str, icon: str | None = None, is_main: bool = False) -> ui.button:
    made = button(text, icon=icon).classes(replace=f"once {'main' if is_main else 'plain'}")
    made.props["href"] = address
    return made


def once(pressed: ui.button, act: Callable[[], Awaitable[None]], alert: Alert) -> Callable[[], Awaitable[None]]:
    """Makes the button do slow work that leaves the page, and not begin it again unless it failed."""

    async def run() -> None:
        if not pressed.props.get("loading"):
            pressed.props["loading"] = True
            try:
                await act()
            except QuintainError as error:
                pressed.props["loading"] = False
                alert.show(error)

    pressed.classes("once").on_click(run)
    return run


def sheet_dialog(title: str) -> tuple[ui.dialog, ui.element]:
    """An open dialog, which is deleted once it closes, and its body."""
    with ui.context.client.content, ui.dialog(value=True) as dialog, box("card stack sheet") as body, box("line"):
        plain_text(title, "grow", "h2")
        icon_button("close", "Close", dialog.close)
    dialog.on("hide", dialog.delete)
    return dialog, body


def ask_name(
    title: str, label: str, verb: str, act: Callable[[str], Awaitable[None]], note: str = "", first: str = ""
) -> ui.element:
    """A dialog that stays open, and says why, until `act` accepts the name. Gives a place for further fields."""

    async def submit() -> None:
        await act(field.value or "")
        dialog.close()

    dialog, body = sheet_dialog(title)
    with body:
        field = text_field(label, first).props("autofocus")
        further = box("stack")
        plain_text(note, "note")
        alert = Alert()
        with box("pair"):
            button("Cancel", dialog.close)
            field.on("keydown.enter", once(main_button(verb), submit, alert))
    return further


def ask_whether(title: str, text: str, verb: str, act: Callable[[], Awaitable[None]]) -> None:
    async def agree() -> None:
        await act()
        dialog.close()

    dialog, body = sheet_dialog(title)
    with body:
        plain_text(text)
        alert = Alert()
        with box("pair"):
            button("Cancel", dialog.close).props("autofocus")
            once(main_button(verb), agree, alert)


def ask_for_folder(library: GameLibrary, kind: str, write: Callable[[Path], Awaitable[object]]) -> None:
    """Has a variant or a copy written into a new folder, and opens it."""

    async def save(name: str) -> None:
        folder = library.new_folder(name)
        await write(folder)
        ui.navigate.to(page_url("/design", folder.name))

    ask_name(f"Save as a {kind}", f"Name of the {kind}", "Save", save, "It joins the menu of games.")
