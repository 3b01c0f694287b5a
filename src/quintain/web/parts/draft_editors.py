"""The editors of a draft: its files as text, and its tables in a grid."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import PurePath
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from quintain.errors import QuintainError
from quintain.packs.cells import Row
from quintain.packs.editing.draft import CellName, Draft, DraftEdits, LayerFile, RowName, row_texts
from quintain.packs.game import Game
from quintain.web.pack_queries import files_by_place, saved_cell
from quintain.web.parts.controls import ask_name, box, button, menu, plain_text

# A row's data has a text for each column, and under this key the class of each cell that has one.
_MARKS = "_marks"
_GRID_OPTIONS = {
    "defaultColDef": {
        "cellClassRules": {
            f":{mark}": f"(cell) => cell.data.{_MARKS}[cell.colDef.field] === '{mark}'" for mark in ("edited", "wrong")
        }
    },
    ":getRowId": "(row) => row.data.name",
    "columnDefs": [],
    "rowData": [],
    "stopEditingWhenCellsLoseFocus": True,
    "enterNavigatesVerticallyAfterEdit": True,
    "suppressMovableColumns": True,
    "rowHeight": 34,
    "headerHeight": 38,
}
_LANGUAGES: dict[str, Any] = {".toml": "TOML", ".rules": "Python"}
_TEXT_TABLES = (".csv", ".tsv", ".txt", ".md")
_TYPING_PAUSE = 0.5  # seconds without a key before the text counts as one edit


class RulesEditor:
    """A text editor for a draft's traits, rules and claims, which marks an error at its line.

    Tables are offered as text only `with_tables`, for when the grid cannot show them.
    """

    def __init__(self, draft: Draft, change: Callable[[DraftEdits], Awaitable[None]], with_tables: bool) -> None:
        self._draft, self._change = draft, change
        self._files = files_by_place(draft.saved, (*_LANGUAGES, *_TEXT_TABLES) if with_tables else tuple(_LANGUAGES))
        self._error: QuintainError | None = None
        self._is_typing = False
        labels = {place: place if len(draft.saved.layers) > 1 else file.name for place, file in self._files.items()}
        self._chooser = menu("File", labels).on_value_change(self._open)
        self._file = self._files[self._chooser.value]
        self._code = ui.codemirror(
            draft.text(self._file), language=_language(self._file), theme="githubLight", line_wrapping=True
        )
        self._code.on_value_change(self._typed).classes("editor").props('aria-label="Text of the file"')
        plain_text("Escape, then Tab, leaves the editor.", "note")

    def show(self, error: QuintainError | None) -> None:
        self._error = error
        if not self._is_typing:
            self._code.set_value(self._draft.text(self._file))
        place, text = error.place if error else None, self._code.value
        line = place.line if place and place.file == self._chooser.value else 0
        is_here = error and 0 < line <= text.count("\n") + 1
        self._code.decorations = [{"kind": "line", "line": line, "class": "wrong"}] if is_here else []

    def can_reveal(self) -> bool:
        return bool(self._error and self._error.place and self._error.place.file in self._files)

    def reveal(self) -> None:
        """Goes to the line of the error."""
        if self._error and self._error.place and self.can_reveal():
            self._chooser.set_value(self._error.place.file)
            line = min(max(1, self._error.place.line), self._code.value.count("\n") + 1)
            ui.timer(0.1, lambda: self._code.reveal_line(line), once=True)

    async def commit(self) -> None:
        """Makes an edit of whatever has been typed."""
        if self._is_typing:
            await self._change(self._typed_edits())

    def _typed_edits(self) -> DraftEdits:
        self._is_typing = False
        return self._draft.edits.with_text(self._file, self._code.value, self._draft.saved_text(self._file))

    def _open(self) -> Awaitable[None] | None:
        edits = self._typed_edits() if self._is_typing else None
        self._file = self._files[self._chooser.value]
        self._code.set_language(_language(self._file))
        self.show(self._error)
        return None if edits is None else self._change(edits)

    def _typed(self) -> Awaitable[None] | None:
        self._is_typing = self._code.value != self._draft.text(self._file)
        return self._commit_after_pause(self._code.value) if self._is_typing else None

    async def _commit_after_pause(self, text: str) -> None:
        await asyncio.sleep(_TYPING_PAUSE)
        if text == self._code.value:
            await self.commit()


def _language(file: LayerFile) -> Any:
    return _LANGUAGES.get(PurePath(file.name).suffix.casefold())


class TableEditor:
    """A grid for a draft's tables, which marks the cells that are edited or wrong."""

    def __init__(self, draft: Draft, saved: Game, change: Callable[[DraftEdits], Awaitable[None]]) -> None:
        self._draft, self._saved, self._change = draft, saved, change
        self._game = saved
        self._wrong: CellName | None = None
        self._focused = ""
        first = next((one.row.table for one in saved.entrants if one.row), "")
        with box("line wrapping"):
            self._tables = menu("Table", {name: name for name in saved.tables} or {"": "none"}, first).classes("grow")
            button("Copy row", self._copy_row, "library_add")
            button("Remove row", self._remove_row, "delete_outline")
        self._grid = ui.aggrid(_GRID_OPTIONS | self._contents(), auto_size_columns=False).classes("grid")
        self._grid.on("cellValueChanged", self._edited, ["rowId", "colId", "newValue"])
        self._grid.on("cellClicked", self._focus, ["rowId"]).on("cellKeyDown", self._focus, ["rowId"])
        self._tables.on_value_change(self._redraw)
        self._shown = self._grid.options["columnDefs"]
        plain_text("Double-click a cell, or type in it. Edited cells are amber.", "note")

    def show(self, game: Game | None, wrong: CellName | None) -> None:
        """With no game, as when an edit is wrong, the last one that loaded stays, under what was typed."""
        self._game, self._wrong = game or self._game, wrong
        if game and game.tables and list(game.tables) != list(self._tables.options):
            kept = self._tables.value if self._tables.value in game.tables else next(iter(game.tables))
            self._tables.set_options({name: name for name in game.tables}, value=kept)
        self._redraw()

    def _redraw(self) -> None:
        contents = self._contents()
        is_same_shape = [one["field"] for one in contents["columnDefs"]] == [one["field"] for one in self._shown]
        if is_same_shape and self._grid.client.has_socket_connection:
            # Only the rows are replaced, so that the cursor and the scrolling stay.
            self._grid.run_grid_method("setGridOption", "rowData", contents["rowData"])
        else:
            self._grid.options.update(contents)
            self._shown = contents["columnDefs"]

    def _contents(self) -> dict[str, Any]:
        table, edits = self._tables.value, self._draft.edits
        rows = {row.name: row_texts(row) for row in self._game.tables.get(table, ())}
        marks: dict[str, dict[str, str]] = {name: {} for name in rows}
        for row in edits.added:
            if row.table == table and row.name in rows:
                marks[row.name]["name"] = "edited"
        for cell, text in edits.cells.items():
            if cell.row.table == table and cell.row.name in rows:
                rows[cell.row.name][cell.column] = text
                marks[cell.row.name][cell.column] = "wrong" if cell == self._wrong else "edited"
        data = [{"name": name, **cells, _MARKS: marks[name]} for name, cells in rows.items()]
        names = dict.fromkeys(["name", *next(iter(rows.values()), ())])
        return {"columnDefs": [self._column(name, data) for name in names], "rowData": data}

    def _column(self, name: str, rows: list[dict[str, Any]]) -> dict[str, Any]:
        table = self._tables.value
        declared = self._game.spec.columns_of(table).get(name) if table else None
        letters = max([len(name), *(len(row[name]) for row in rows)])
        return {
            "field": name,
            "headerName": name,
            "headerTooltip": declared.text if declared else "",
            "editable": name != "name",
            "pinned": name == "name",
            "cellDataType": False,
            "minWidth": min(32 + 7 * letters, 170 if name == "name" else 260),
            "flex": 2 if name == "traits" else 0,
            "width": 60,
            ":comparator": "(a, b) => a.localeCompare(b, undefined, {numeric: true})",
        }

    def _focus(self, event: GenericEventArguments) -> None:
        self._focused = event.args.get("rowId") or ""

    async def _edited(self, event: GenericEventArguments) -> None:
        cell = CellName(RowName(self._tables.value, event.args["rowId"]), event.args["colId"])
        text = " ".join(str(event.args.get("newValue") or "").split())
        await self._change(self._draft.edits.with_cell(cell, text, saved_cell(self._draft, self._saved, cell)))

    def _chosen(self) -> Row | None:
        row = next((row for row in self._game.tables.get(self._tables.value, ()) if row.name == self._focused), None)
        if row is None:
            ui.notify("Click a row first.")
        return row

    def _copy_row(self) -> None:
        async def add(row: Row, name: str) -> None:
            taken = [one.name for one in self._game.tables[row.table]]
            await self._change(self._draft.edits.with_copy(row, name, taken))

        if row := self._chosen():
            ask_name(f"Copy {row.name}", "Name of the new row", "Add", partial(add, row))

    async def _remove_row(self) -> None:
        if row := self._chosen():
            await self._change(self._draft.edits.without_row(RowName(row.table, row.name)))
