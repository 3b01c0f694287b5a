"""The small controls that every page uses, so that they look and behave alike."""

import json
from collections.abc import Callable
from typing import Any, Self
from urllib.parse import urlencode

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from quintain.formats import spoken
from quintain.report.document import printable
from quintain.web.drawing import ChartSpecs

ClickHandler = Callable[..., Any]


def address(path: str, game: str, **question: str) -> str:
    return f"{path}?{urlencode({'game': game, **question})}"


def as_label(name: str) -> str:
    """
    >>> as_label("long_range"), as_label("guard_dc")
    ('Long range', 'Guard DC')
    """
    said = spoken(name)
    return said[:1].upper() + said[1:]


def box(classes: str, tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def words(text: str, classes: str = "", tag: str = "div") -> TextElement:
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
    """A long one can be searched by typing."""
    chosen = value if value in options else next(iter(options))
    field = ui.select(options, label=label, value=chosen, with_input=len(options) > 15)
    return field.props('outlined dense stack-label options-dense behavior="menu"')


def drawer(title: str, is_open: bool = False) -> ui.expansion:
    return ui.expansion(title, value=is_open).props("dense dense-toggle").classes("drawer")


class Alert(TextElement):
    """A message about what went wrong, which takes no room while there is none."""

    def __init__(self, message: str = "") -> None:
        super().__init__(tag="div", text=printable(message))
        self.classes("alert").props('role="alert"')

    def say(self, message: object = "") -> None:
        self.set_text(printable(str(message)))


class CopyButton(ui.button):
    """It copies within the click itself, as some browsers allow nothing later."""

    def __init__(self, text: str, icon: str = "content_copy") -> None:
        super().__init__(text, icon=icon, color=None)
        self.props("unelevated no-caps").classes("plain")
        copy = "Quasar.copyToClipboard(event.currentTarget.dataset.text)"
        self.on("click", js_handler=f"(event) => {copy}.then(() => Quasar.Notify.create('Copied.'))")

    def holding(self, text: str) -> Self:
        self.props["data-text"] = text
        return self


class ChartView(ui.element, component="chart.js"):
    def show(self, drawn: ChartSpecs) -> None:
        self.props.update({"wide": json.dumps(drawn.wide), "narrow": json.dumps(drawn.narrow)})
        chart = drawn.chart
        is_shaded = chart.kind == "heat" or (chart.kind == "distribution" and any(one.series for one in chart.points))
        self.props["data-shaded"] = "yes" if is_shaded else "no"
