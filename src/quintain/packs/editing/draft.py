"""A game with edits that are not yet saved, and their history."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from quintain.errors import FilePlace, QuintainError
from quintain.packs.cells import Row, shown, shown_traits
from quintain.packs.files import Pack, PackLayer
from quintain.packs.grids.delimited import with_row
from quintain.packs.schema import FORMAT
from quintain.packs.spelling import name_key
from quintain.packs.toml_text import quoted

_GRID = "the grid"
_MOST_UNDOS = 200


class LayerFile(NamedTuple):
    """A file of one of a pack's layers."""

    layer: int
    name: str


class RowName(NamedTuple):
    table: str
    name: str

    @property
    def path(self) -> str:
        return f"{self.table}.{self.name}"


class CellName(NamedTuple):
    row: RowName
    column: str

    @property
    def path(self) -> str:
        return f"{self.row.path}.{self.column}"


@dataclass(frozen=True)
class DraftEdits:
    """All that differs from the saved game. What was done in the grid lies over the files, as a variant would."""

    texts: Mapping[LayerFile, str] = field(default_factory=dict)
    cells: Mapping[CellName, str] = field(default_factory=dict)
    added: Mapping[RowName, Mapping[str, str]] = field(default_factory=dict)
    removed: tuple[RowName, ...] = ()

    def __len__(self) -> int:
        return len(self.texts) + len(self.cells) + len(self.added) + len(self.removed)

    def with_text(self, file: LayerFile, text: str, saved: str) -> "DraftEdits":
        others = {other: one for other, one in self.texts.items() if other != file}
        return replace(self, texts=others if text == saved else others | {file: text})

    def with_cell(self, cell: CellName, text: str, saved: str | None) -> "DraftEdits":
        others = {other: one for other, one in self.cells.items() if other != cell}
        return replace(self, cells=others if text == saved else others | {cell: text})

    def with_copy(self, row: Row, name: str, taken: list[str]) -> "DraftEdits":
        name = " ".join(name.split())
        if not name or name_key(name) in map(name_key, taken):
            raise QuintainError(f'There is a "{name}" already.' if name else "Give the new row a name.")
        cells = {column: text for column, text in row_texts(row).items() if text}
        return replace(self, added={**self.added, RowName(row.table, name): cells})

    def without_row(self, row: RowName) -> "DraftEdits":
        return replace(
            self,
            cells={cell: text for cell, text in self.cells.items() if cell.row != row},
            added={other: cells for other, cells in self.added.items() if other != row},
            removed=self.removed if row in self.added else (*self.removed, row),
        )

    def applied(self, saved: Pack) -> Pack:
        layers = list(saved.layers)
        for file, text in self.texts.items():
            layers[file.layer] = layers[file.layer].with_files({file.name: text.encode(errors="replace")})
        if self.cells or self.added or self.removed:
            layers.append(self._grid_layer())
        return Pack(tuple(layers))

    def cell_at(self, place: FilePlace | None) -> CellName | None:
        """The edited cell that an error's place stands for."""
        lines = dict(enumerate(self.cells, len(self._lines_before_cells()) + 1))
        return lines.get(place.line) if place and place.file == f"{_GRID}/game.toml" else None

    def _lines_before_cells(self) -> list[str]:
        return [f"format = {FORMAT}", f"remove = [{', '.join(quoted(row.path) for row in self.removed)}]", "[set]"]

    def _grid_layer(self) -> PackLayer:
        sets = [f"{quoted(cell.path)} = {quoted(text)}" for cell, text in self.cells.items()]
        files = {"game.toml": "\n".join([*self._lines_before_cells(), *sets, ""]).encode(errors="replace")}
        for row, cells in self.added.items():
            files[f"{row.table}.csv"] = with_row(files.get(f"{row.table}.csv", b"name\n"), row.name, cells)
        return PackLayer(_GRID, tuple(sorted(files.items())))


class Draft:
    """A pack's unsaved edits, with undo and redo. `saved` is the pack as it was on disk when they began."""

    def __init__(self, saved: Pack) -> None:
        self.saved = saved
        self.edits = DraftEdits()
        self.past: list[DraftEdits] = []
        self.future: list[DraftEdits] = []

    def change(self, edits: DraftEdits) -> None:
        if edits != self.edits:
            self.past, self.future = [*self.past, self.edits][-_MOST_UNDOS:], []
            self.edits = edits

    def undo(self) -> None:
        if self.past:
            self.future.append(self.edits)
            self.edits = self.past.pop()

    def redo(self) -> None:
        if self.future:
            self.past.append(self.edits)
            self.edits = self.future.pop()

    def saved_text(self, file: LayerFile) -> str:
        """A file's text before the edits, with the line ends that an editor gives."""
        data = dict(self.saved.layers[file.layer].files).get(file.name, b"")
        return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")

    def text(self, file: LayerFile) -> str:
        return self.edits.texts.get(file, self.saved_text(file))


def row_texts(row: Row) -> dict[str, str]:
    """A row's cells as they can be typed back."""
    cells = {column: "" if cell is None else shown(cell) for column, cell in row.cells.items()}
    return cells | {"traits": shown_traits(row.traits)}
