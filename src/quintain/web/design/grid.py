"""A game's tables in a grid that can be edited."""

from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from quintain.packs.cells import Row
from quintain.packs.editing.draft import CellName, Draft, DraftEdits, RowName, row_texts
from quintain.packs.game import Game
from quintain.web.parts.controls import box, button, menu, words
from quintain.web.parts.naming import ask_name

# A row's data has a text for each column, and under this key the class of each cell that has one.
_MARKS = "_marks"
_OPTIONS = {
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


class TableEditor:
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
        self._grid = ui.aggrid(_OPTIONS | self._contents(), auto_size_columns=False).classes("grid")
        self._grid.on("cellValueChanged", self._edited, ["rowId", "colId", "newValue"])
        self._grid.on("cellClicked", self._focus, ["rowId"]).on("cellKeyDown", self._focus, ["rowId"])
        self._tables.on_value_change(self._redraw)
        self._shown = self._grid.options["columnDefs"]
        words("Double-click a cell, or type in it. Edited cells are amber.", "note")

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
        saved = next((row for row in self._saved.tables.get(cell.row.table, ()) if row.name == cell.row.name), None)
        before = self._draft.edits.added.get(cell.row) or (row_texts(saved) if saved else {})
        text = " ".join(str(event.args.get("newValue") or "").split())
        await self._change(self._draft.edits.with_cell(cell, text, before.get(cell.column, "")))

    def _chosen(self) -> Row | None:
        row = next((row for row in self._game.tables.get(self._tables.value, ()) if row.name == self._focused), None)
        if row is None:
            ui.notify("Click a row first.")
        return row

    def _copy_row(self) -> None:
        async def add(name: str) -> None:
            assert row
            await self._change(
                self._draft.edits.with_copy(row, name, [one.name for one in self._game.tables[row.table]])
            )

        if row := self._chosen():
            ask_name(f"Copy {row.name}", "Name of the new row", "Add", add)

    async def _remove_row(self) -> None:
        if row := self._chosen():
            await self._change(self._draft.edits.without_row(RowName(row.table, row.name)))
