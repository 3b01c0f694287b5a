"""Design: edits on the left, and what they do on the right."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from fastapi.responses import RedirectResponse
from nicegui import background_tasks, ui

from quintain.errors import QuintainError, listed
from quintain.packs.editing.draft import Draft
from quintain.packs.editing.pack_files import changed_files
from quintain.packs.editing.saving import (
    draft_archive,
    save_draft_as_copy,
    save_draft_as_variant,
    variants_broken,
)
from quintain.packs.editing.settings import with_settings
from quintain.packs.editing.table_texts import cells_at
from quintain.packs.game import Game, load_game
from quintain.web.answers import edits_answer
from quintain.web.calls import page_url
from quintain.web.open_draft import OpenDraft
from quintain.web.pack_queries import checked_game, game_or_error
from quintain.web.parts.controls import (
    Alert,
    ask_for_folder,
    ask_whether,
    box,
    button,
    icon_button,
    main_button,
    plain_text,
)
from quintain.web.parts.frame import Page, PageVisit
from quintain.web.parts.panel import AnswerPanel
from quintain.web.parts.table_editor import TableEditor
from quintain.web.parts.text_editor import TextEditor

_PLACEHOLDER = "Change a cell or a rule, and this shows what it did: the claims that flipped, and before and after."
_TABLES, _TEXTS = "Tables", "Traits and rules"


async def _design(visit: PageVisit) -> RedirectResponse | None:
    opened, query = visit.workbench.draft(visit.library_game), visit.form.query
    await opened.check_disk()
    if "set" in query or "rule" in query:
        await _take_settings(opened, query.getlist("rule"), query.getlist("set"))
        return RedirectResponse(page_url(PAGE.path, visit.library_game.name), 303)
    _DesignPage(visit, opened)
    return None


async def _take_settings(opened: OpenDraft, rules: list[str], sets: list[str]) -> None:
    """Makes edits of a link's settings, as a finding of the study suggests them."""
    pack, said = opened.draft.pack, listed([*rules, *sets])
    edited = await asyncio.to_thread(with_settings, pack, rules, sets)
    if opened.draft.pack is not pack:
        raise QuintainError("The game was edited just then. Follow the link again.")
    opened.change(f"the setting {said}", edited, f"Set {said}.")


class _DesignPage:
    """A draft's editors, beside the effect of its edits."""

    def __init__(self, visit: PageVisit, opened: OpenDraft) -> None:
        self._workbench, self._opened, self._entry = visit.workbench, opened, visit.library_game
        self._version, self._judged = -1, (object(), object())
        self._error: QuintainError | None = None
        self._toolbar()
        with box("caveat line wrapping").props('role="alert"') as self._clash:
            self._clash_text = plain_text("", "grow")
            button("Keep mine", partial(self._step, partial(opened.settle_clashes, takes_theirs=False)))
            button("Take the disk's", partial(self._step, partial(opened.settle_clashes, takes_theirs=True)))
        self._refusal = Alert()
        with box("columns designing"):
            with box("card stack"):
                with ui.tabs().props('dense no-caps align="left"') as self._tabs:
                    ui.tab(_TABLES)
                    ui.tab(_TEXTS)
                with box("stack") as tables:
                    self._grid = TableEditor(opened, self._show, _main_table(visit.loaded))
                with box("stack") as texts:
                    self._editor = TextEditor(opened, self._show)
                with box("line pinned"):
                    self._alert = Alert().classes("grow")
                    self._go_to_error = button("Go to it", self._reveal, "my_location")
            with box("stack"):
                self._duels = ui.switch("Also compare duels, which takes longer", on_change=self._judge).props("dense")
                self._effect = AnswerPanel(visit.workbench, "What it did", _PLACEHOLDER)
        tables.bind_visibility_from(self._tabs, "value", value=_TABLES)
        texts.bind_visibility_from(self._tabs, "value", value=_TEXTS)
        self._tabs.set_value(_TEXTS if visit.form.query.get("tab") == "rules" or not opened.draft.tables else _TABLES)
        self._tabs.on_value_change(visit.form.changed)
        visit.form.add_field("tab", lambda: ["rules"] if self._tabs.value == _TEXTS else [])
        self._show()
        ui.timer(0.3, lambda: self._show() if self._version != opened.version else None)
        if self._entry.folder:
            ui.timer(1, opened.check_disk)

    def _toolbar(self) -> None:
        with box("line wrapping toolbar"):
            self._status = plain_text("", "grow note status").props('role="status"')
            self._undo = icon_button("undo", "Undo", partial(self._step, self._opened.undo))
            self._redo = icon_button("redo", "Redo", partial(self._step, self._opened.redo))
            button("Discard", partial(self._step, self._discard))
            button("Download", partial(self._try, self._download), "download")
            if self._entry.folder:
                button("Save as a variant", partial(self._save_as, "variant", save_draft_as_variant), "call_split")
                main_button("Save", partial(self._try, self._save), "save").classes("once")
            else:
                button("Save as a copy", partial(self._save_as, "copy", save_draft_as_copy), "content_copy")
                main_button("Save as a variant", partial(self._save_as, "variant", save_draft_as_variant), "call_split")

    def _show(self) -> None:
        """Draws the draft at once. Whether it loads is found out afterwards."""
        opened, draft = self._opened, self._opened.draft
        if self._version != opened.version:
            self._refusal.show(opened.trouble)
        self._version = opened.version
        self._undo.props["title"] = f"Take back {draft.past[-1].label}" if draft.past else "Undo"
        self._redo.props["title"] = f"Bring back {draft.future[-1].label}" if draft.future else "Redo"
        self._redo.set_enabled(bool(draft.future))
        files = listed(dict.fromkeys(file.name for file in changed_files(draft.saved, draft.pack)), most=3)
        self._status.set_text(f"{opened.news} {f'Not yet saved: {files}.' if files else 'No unsaved edits.'}".strip())
        self._clash.set_visibility(bool(opened.clashes))
        clashing = listed(file.name for file in opened.clashes)
        self._clash_text.set_text(f"You and another program have changed the same lines of {clashing}.")
        self._grid.show()
        self._editor.show()
        if self._judged != (draft.saved, draft.pack):
            self._judged = draft.saved, draft.pack
            background_tasks.create(self._judge(), context=self._tabs.parent_slot)

    async def _judge(self) -> None:
        saved, pack = self._opened.draft.saved, self._opened.draft.pack
        loaded = await asyncio.to_thread(game_or_error, lambda: checked_game(pack))
        before = await asyncio.to_thread(game_or_error, lambda: load_game(saved).whole)
        if (saved, pack) != (self._opened.draft.saved, self._opened.draft.pack) or self._tabs.is_deleted:
            return
        error = self._error = None if isinstance(loaded, Game) else loaded
        is_in_a_cell = error and any(cells_at(self._opened.draft.tables, error))
        self._alert.show(error.message if error and is_in_a_cell else error or "")
        self._go_to_error.set_visibility(bool(error and error.place))
        self._grid.mark(error)
        self._editor.mark(error)
        if error:
            self._effect.clear("Once the error is mended, this shows what the edits do.")
        elif not isinstance(before, Game):
            self._effect.clear("The game loads again. Save it.")
        elif pack == saved:
            self._effect.clear(_PLACEHOLDER)
        else:
            self._effect.ask(lambda: partial(edits_answer, saved, pack, bool(self._duels.value), self._entry))

    def _reveal(self) -> None:
        if error := self._error:
            self._tabs.set_value(_TABLES if any(cells_at(self._opened.draft.tables, error)) else _TEXTS)
            self._grid.reveal(error) or self._editor.reveal(error)

    def _step(self, step: Callable[[], None]) -> None:
        with self._refusal.catching():
            step()
        self._show()

    async def _try(self, act: Callable[[], Awaitable[None]]) -> None:
        try:
            await act()
            self._show()
        except QuintainError as error:
            self._show()
            self._refusal.show(error)

    def _discard(self) -> None:
        news = "Discarded your edits. Undo brings them back."
        self._opened.change("the discarding of your edits", self._opened.draft.saved, news)

    async def _save(self) -> None:
        def broken(draft: Draft) -> dict[str, str]:
            return dict(variants_broken(draft, self._entry, self._workbench.library.entries().values()))

        await self._opened.check_disk()
        if harmed := await self._opened.in_thread(broken):
            reasons = " ".join(f"{name}: {reason}" for name, reason in harmed.items())
            title = f"After this save, {listed(harmed)} will not load"
            ask_whether(title, reasons, "Save anyway", partial(self._try, self._opened.save))
        else:
            await self._opened.save()

    def _save_as(self, kind: str, save: Callable[[Draft, Path], None]) -> None:
        async def write(folder: Path) -> None:
            written = self._opened.draft.pack
            await self._opened.in_thread(lambda draft: save(draft, folder))
            if self._opened.draft.pack is written:
                news = f"Your edits were saved as {folder.name}."
                self._opened.change(f"the moving of your edits to {folder.name}", self._opened.draft.saved, news)

        ask_for_folder(self._workbench.library, kind, write)

    async def _download(self) -> None:
        name, data = await self._opened.in_thread(lambda draft: draft_archive(draft, self._entry))
        ui.download.content(data, name, "application/zip")


def _main_table(loaded: Game | QuintainError) -> str:
    return next((one.row.table for one in loaded.entrants if one.row), "") if isinstance(loaded, Game) else ""


PAGE = Page("Design", "Edit", "/design", _design)
