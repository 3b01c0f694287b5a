"""What surrounds every page: the menu, the game, and light or dark."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial

from nicegui import ui

from quintain.errors import QuintainError
from quintain.packs.files import read_pack
from quintain.packs.game import Game
from quintain.packs.game_library import LibraryGame
from quintain.web.answers import answer
from quintain.web.calls import CommandCall, page_url
from quintain.web.jobs import JobList, JobOrder
from quintain.web.parts.controls import box, icon_button, plain_text
from quintain.web.parts.form import Form
from quintain.web.parts.job_list import JobMenu
from quintain.web.parts.panel import AnswerPanel
from quintain.web.workbench import Workbench

_THEME_COOKIE = "quintain-theme"
_ICONS = {"Odds": "casino", "Design": "edit_note", "Study": "insights", "Fight": "shield", "Table": "groups"}
_SWITCH_THEME = f"""() => {{
    const theme = Quasar.Dark.isActive ? "light" : "dark";
    document.cookie = "{_THEME_COOKIE}=" + theme + "; path=/; max-age=31536000; samesite=lax";
    emit(theme);
}}"""


@dataclass
class PageVisit:
    """One page in one tab. `loaded` is the game, or else why it does not load."""

    workbench: Workbench
    library_game: LibraryGame
    loaded: Game | QuintainError
    form: Form

    @property
    def game(self) -> Game:
        if isinstance(self.loaded, QuintainError):
            raise self.loaded
        return self.loaded

    def call(self, command: str, arguments: Sequence[str], options: Sequence[str]) -> CommandCall:
        """The command for this game, with its further arguments and its options from the form's fields."""
        given = map(str, self.form.options(*arguments).values())
        entry = self.library_game
        return CommandCall(command, (entry.source, *given), self.form.options(*options), entry.name)

    def order(self, title: str, call: CommandCall, is_long: bool = False) -> JobOrder:
        """The call as a job for the list, whose link leads back to this page as it is now."""
        pack = read_pack(self.library_game.source)
        return JobOrder(title, self.form.address, call, pack, partial(answer, call), is_long)

    @cached_property
    def _columns(self) -> tuple[ui.element, ui.element]:
        with box("columns"):
            return box("card question"), box("stack")

    def stack_columns(self) -> None:
        """Puts the fields above the results on any screen, for results that need the whole width."""
        self._columns[0].classes("on-top")

    def form_column(self) -> ui.element:
        """The card for the fields: left of the results, or on a narrow screen above them."""
        return self._columns[0]

    def result_column(self) -> ui.element:
        return self._columns[1]

    def add_panel(self, name: str, placeholder: str = "") -> AnswerPanel:
        with self.result_column():
            return AnswerPanel(self.workbench, name, placeholder)

    def add_live_panel(self, name: str, call: Callable[[], CommandCall], slow: bool = False) -> None:
        """Adds a panel that answers the call now, and again after every change of the form. `slow` work is listed."""
        panel = self.add_panel(name)
        self.form.listen(lambda: panel.ask(lambda: self.order(name, call()) if slow else partial(answer, call())))


@dataclass(frozen=True)
class Page:
    """A page's place in the menu, its route, and the function that draws it."""

    section: str
    title: str
    path: str
    draw: Callable[[PageVisit], object]  # what it returns is awaited, if it can be


@contextmanager
def frame(
    pages: Sequence[Page], page: Page, games: Sequence[str], game: str, jobs: JobList, cookies: Mapping[str, str]
) -> Iterator[ui.element]:
    """Draws the frame, and gives the place for the page."""
    dark = ui.dark_mode({"dark": True, "light": False}.get(cookies.get(_THEME_COOKIE, "")))
    with box("masthead", "header"):
        with ui.link(target=page_url(pages[0].path, game)).classes("brand"):
            ui.element("img").props('src="/static/mark.svg" alt=""')
            plain_text("Quintain", tag="span")
        with box("sections", "nav").props('aria-label="Sections"'):
            for section, icon in _ICONS.items():
                first = next(one for one in pages if one.section == section)
                with _link(first, game, section == page.section):
                    ui.icon(icon)
                    plain_text(section, tag="span")
        chooser = ui.select(list(games), value=game if game in games else None, label="Game").classes("games")
        chooser.props('dense dark standout options-dense behavior="menu" :options-dark="Quasar.Dark.isActive"')
        chooser.on_value_change(lambda event: _open(page_url(page.path, event.value)))
        job_menu = JobMenu(jobs)
        switch = icon_button("contrast", "Light or dark")
        switch.on("click", lambda event: dark.set_value(event.args == "dark"), js_handler=_SWITCH_THEME)
    with box("page"):
        plain_text(f"{page.section}: {page.title}", "unseen", "h1")
        siblings = [one for one in pages if one.section == page.section]
        if len(siblings) > 1:
            with box("tabs", "nav").props(f'aria-label="{page.section}"'):
                for one in siblings:
                    with _link(one, game, one is page):
                        plain_text(one.title, tag="span")
        content = box("content")
    ui.skip_link(target=content)
    with content:
        yield content
    # Last, since a page with a timer is sent as soon as it next waits, whether or not it is whole.
    ui.timer(0.5, job_menu.update)


def _open(address: str) -> None:
    """Goes to a page, with the question that it last had."""
    ui.run_javascript(f"quintain.open({json.dumps(address)})")


def _link(page: Page, game: str, is_current: bool) -> ui.link:
    link = ui.link(target=page_url(page.path, game))
    return link.props('aria-current="page"') if is_current else link
