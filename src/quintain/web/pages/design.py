"""Design: edits on the left, and what they do on the right."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from nicegui import ui

from quintain.errors import QuintainError
from quintain.formats import counted
from quintain.packs.editing.draft import Draft, DraftEdits
from quintain.packs.editing.saving import (
    draft_archive,
    forget_draft,
    recover_draft,
    save_draft,
    save_draft_as_variant,
    store_draft,
)
from quintain.packs.files import read_pack
from quintain.packs.game import Game, load_game
from quintain.web.answers import CommandCall, OptionValue, edits_answer
from quintain.web.pack_queries import checked_game, game_or_error
from quintain.web.parts.controls import Alert, ask_for_variant, box, button, icon_button, main_button, plain_text
from quintain.web.parts.draft_editors import RulesEditor, TableEditor
from quintain.web.parts.frame import Page, PageVisit
from quintain.web.parts.panel import AnswerPanel

_PLACEHOLDER = "Change a cell or a rule, and this shows what it did: the claims that flipped, and before and after."


async def _design(visit: PageVisit) -> None:
    drafts, name = visit.workbench.drafts, visit.library_game.name
    on_disk = await asyncio.to_thread(read_pack, visit.library_game.source)
    if name not in drafts or (not drafts[name].edits and drafts[name].saved != on_disk):
        drafts[name] = recover_draft(on_disk, visit.library_game)
    saved = await asyncio.to_thread(game_or_error, lambda: load_game(drafts[name].saved).whole)
    await _DesignPage(visit, drafts[name], saved if isinstance(saved, Game) else None).refresh()


class _DesignPage:
    """A draft's editors, beside the effect of its edits. `saved` is the game before them, if that loads."""

    def __init__(self, visit: PageVisit, draft: Draft, saved: Game | None) -> None:
        self._workbench, self._library_game = visit.workbench, visit.library_game
        self._draft, self._saved = draft, saved
        with box("line wrapping toolbar"):
            self._status = plain_text("", "grow note").props('role="status"')
            self._undo = icon_button("undo", "Undo", partial(self._step, draft.undo))
            self._redo = icon_button("redo", "Redo", partial(self._step, draft.redo))
            self._discard = button("Discard", self._discard_edits)
            button("Download", self._download, "download")
            variant_button = button if visit.library_game.folder else main_button
            self._save_buttons = [variant_button("Save as a variant", self._save_variant, "call_split")]
            if visit.library_game.folder:
                self._save_buttons.append(main_button("Save", self._save, "save"))
        with box("columns designing"):
            with box("card stack"):
                with ui.tabs().props('dense no-caps align="left"') as self._tabs:
                    ui.tab("Tables").set_enabled(saved is not None)
                    ui.tab("Traits and rules")
                with box("line"):
                    self._alert = Alert().classes("grow")
                    self._go_to_error = button("Go to it", self._reveal, "my_location")
                with box("stack") as tables:
                    self._grid = TableEditor(draft, saved, self._change) if saved else None
                with box("stack") as texts:
                    self._editor = RulesEditor(draft, self._change, with_tables=saved is None)
            with box("stack"):
                self._duels = ui.switch("Also compare duels, which takes longer", on_change=self.refresh).props("dense")
                self._effect = AnswerPanel(visit.workbench, "What it did", _PLACEHOLDER)
        tables.bind_visibility_from(self._tabs, "value", value="Tables")
        texts.bind_visibility_from(self._tabs, "value", value="Traits and rules")
        self._tabs.set_value("Tables" if saved else "Traits and rules")

    async def refresh(self) -> None:
        draft, edits = self._draft, self._draft.edits
        pack = edits.applied(draft.saved)
        self._undo.set_enabled(bool(draft.past))
        self._redo.set_enabled(bool(draft.future))
        self._discard.set_enabled(bool(edits))
        self._status.set_text(f"{counted(len(edits), 'edit')}, not yet saved." if edits else "No unsaved edits.")
        loaded = await asyncio.to_thread(game_or_error, lambda: checked_game(pack))
        if edits is not draft.edits:
            return
        game, error = (loaded, None) if isinstance(loaded, Game) else (None, loaded)
        wrong = edits.cell_at(error.place) if error else None
        self._alert.show(error.message if error and wrong else error or "")
        self._editor.show(error)
        self._go_to_error.set_visibility(self._editor.can_reveal())
        if self._grid:
            self._grid.show(game, wrong)
        for save_button in self._save_buttons:
            save_button.set_enabled(game is not None)
        if game is None:
            self._effect.clear("Once the error is mended, this shows what the edits do.")
        elif edits and self._saved:
            work = partial(edits_answer, draft.saved, pack, bool(self._duels.value), self._diff_command())
            self._effect.ask(lambda: work)
        else:
            self._effect.clear(_PLACEHOLDER if self._saved else "The pack loads again. Save it.")

    def _diff_command(self) -> str:
        """The command that shows the same, or none: only edits of cells can be said on the command line."""
        edits = self._draft.edits
        sets = [f"{cell.path}={text}" for cell, text in edits.cells.items()]
        if len(sets) < len(edits):
            return ""
        options: dict[str, OptionValue] = {"effort": "quick"} if self._duels.value else {"no_duels": True}
        return CommandCall("diff", (self._library_game.source,), {"set": sets} | options).command_line

    async def _change(self, edits: DraftEdits) -> None:
        self._draft.change(edits)
        await self._changed()

    async def _step(self, step: Callable[[], None]) -> None:
        await self._editor.commit()
        step()
        await self._changed()

    async def _changed(self) -> None:
        try:
            store_draft(self._draft, self._library_game)
        except QuintainError as error:
            ui.notify(f"Your edits will be lost if the workbench stops. {error}", type="warning")
        await self.refresh()

    def _reveal(self) -> None:
        self._tabs.set_value("Traits and rules")
        self._editor.reveal()

    async def _discard_edits(self) -> None:
        """Discards every edit. That can be undone, unless the pack has changed on disk."""
        await self._step(lambda: self._draft.change(DraftEdits()))
        with suppress(QuintainError):
            if await asyncio.to_thread(read_pack, self._library_game.source) != self._draft.saved:
                ui.navigate.reload()

    async def _save(self) -> None:
        await self._editor.commit()
        with self._alert.catching():
            await asyncio.to_thread(save_draft, self._draft, self._library_game)
            self._forget_draft()
            ui.navigate.reload()

    async def _save_variant(self) -> None:
        def write(folder: Path) -> None:
            save_draft_as_variant(self._draft, folder)
            self._forget_draft()

        await self._editor.commit()
        ask_for_variant(self._workbench.library, write)

    async def _download(self) -> None:
        await self._editor.commit()
        with self._alert.catching():
            name, data = await asyncio.to_thread(draft_archive, self._draft, self._library_game)
            ui.download.content(data, name, "application/zip")

    def _forget_draft(self) -> None:
        self._workbench.drafts.pop(self._library_game.name, None)
        forget_draft(self._library_game)


PAGE = Page("Design", "Edit", "/design", _design)
