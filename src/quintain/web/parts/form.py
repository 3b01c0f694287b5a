"""A page's fields. They start from its address and keep it up to date, so that a question can be bookmarked."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode

from nicegui import ui
from starlette.datastructures import QueryParams

from quintain.errors import QuintainError
from quintain.packs.cells import whole_number
from quintain.packs.game import Game
from quintain.web.answers import OptionValue
from quintain.web.pack_queries import example_cell
from quintain.web.parts.controls import expander, menu, text_area, text_field

_Reader = Callable[[str], OptionValue]
_ListReader = Callable[[list[str]], OptionValue]


class _FormField(NamedTuple):
    """One field. `texts` gives what the address holds, and `read` makes the command's option of that."""

    texts: Callable[[], list[str]]
    read: _ListReader


class Form:
    """A page's fields, each named as its command's option. An empty one is in neither the address nor the command."""

    def __init__(self, path: str, game: str, query: QueryParams) -> None:
        self.query = query
        self._path, self._game = path, game
        self._fields: dict[str, _FormField] = {}
        self._listeners: list[Callable[[], object]] = []

    def listen(self, listener: Callable[[], object]) -> None:
        """Calls the listener now, and after every change."""
        self._listeners.append(listener)
        listener()

    def changed(self) -> None:
        ui.navigate.history.replace(f"{self._path}?{urlencode([('game', self._game), *self.pairs()])}")
        for listener in self._listeners:
            listener()

    def pairs(self) -> list[tuple[str, str]]:
        return [(name, text) for name, field in self._fields.items() for text in field.texts()]

    def options(self, *names: str, of: QueryParams | None = None) -> dict[str, OptionValue]:
        """The options that are set, here or in an earlier state `of` this form. Raises QuintainError for a bad one."""
        state = QueryParams(self.pairs()) if of is None else of
        return {name: self._fields[name].read(state.getlist(name)) for name in names if name in state}

    def add_field(self, name: str, texts: Callable[[], list[str]], read: _ListReader = list) -> None:
        """Adds a field whose controls are the caller's own."""
        self._fields[name] = _FormField(texts, read)

    def text(self, name: str, label: str, placeholder: str = "", first: str = "", read: _Reader = str) -> ui.input:
        field = text_field(label, self.query.get(name, first), placeholder).on_value_change(self.changed)
        self.add_field(name, lambda: _filled([field.value or ""]), lambda texts: read(texts[0]))
        return field

    def number(self, name: str, label: str, placeholder: object = "") -> ui.input:
        return self.text(name, label, str(placeholder), read=partial(whole_number, label)).props('inputmode="numeric"')

    def lines(
        self, name: str, label: str, placeholder: str = "", read: _ListReader = list, first: Sequence[str] = ()
    ) -> ui.textarea:
        field = text_area(label, "\n".join(self.query.getlist(name) or first), placeholder).on_value_change(
            self.changed
        )
        self.add_field(name, lambda: _filled((field.value or "").splitlines()), read)
        return field

    def choice(self, name: str, label: str, options: Mapping[str, str]) -> ui.select:
        """The command's own default is the option whose key is empty."""
        field = menu(label, dict(options), self.query.get(name, "")).on_value_change(self.changed)
        self.add_field(name, lambda: _filled([field.value or ""]), lambda texts: texts[0])
        return field

    def switch(self, name: str, label: str) -> ui.switch:
        field = ui.switch(label, value=self.query.get(name) == "yes", on_change=self.changed).props("dense")
        self.add_field(name, lambda: ["yes"] if field.value else [], lambda texts: True)
        return field

    def what_if(self, game: Game, vary: str = "") -> ui.expansion:
        """The fields `rule` and `set`; and `vary`, if there is an example for it."""
        with expander("What if…", any(name in self.query for name in ("rule", "set", "vary"))) as made:
            menus = []
            for name, usual in game.rulings:
                ruling = game.spec.rulings[name]
                options = {"": usual} | {f"{name}={value}": value for value in ruling.values if value != usual}
                chosen = next((text for text in self.query.getlist("rule") if text in options), "")
                menus.append(menu(f"Ruling: {name}", options, chosen).on_value_change(self.changed))
                menus[-1].props["title"] = ruling.text
            self.add_field("rule", lambda: _filled([one.value or "" for one in menus]))
            self.lines("set", "Set cells, one on each line", f"{example_cell(game)}=2")
            if vary:
                self.lines("vary", "Vary", vary)
        return made


def without_files(descriptions: list[str]) -> list[str]:
    """Refuses `@FILE`, with which the command line reads descriptions. A browser must not reach the disk that way."""
    if any(description.strip().startswith("@") for description in descriptions):
        raise QuintainError("The workbench does not read @FILE. Type or paste the description itself.")
    return descriptions


def _filled(texts: list[str]) -> list[str]:
    return [text.strip() for text in texts if text.strip()]
