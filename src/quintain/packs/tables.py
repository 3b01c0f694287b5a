"""A pack's tables: the rows of its files, with a variant's changes and `--set` laid over them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import PurePath

from quintain.errors import Place, QuintainError, listed, placed, suggest
from quintain.packs.cells import Row, Value, default_value, read_value, shown
from quintain.packs.files import Layer
from quintain.packs.grids import SUFFIXES, read_table
from quintain.packs.grids.workbook import OLD_WORKBOOK, OLD_WORKBOOK_FAULT
from quintain.packs.keys import column_key, name_key, trait_key
from quintain.packs.marks import TOTALS
from quintain.packs.rulebook import Rulebook
from quintain.packs.schema import ColumnSpec
from quintain.packs.toml_text import Document
from quintain.packs.trait_cells import read_amount, read_traits, split_traits

FIGHTER_COLUMNS = ("description", "source", "text", "not_modelled", "not_modelled_harm")
_read_table = lru_cache(maxsize=32)(read_table)


@dataclass
class _Written:
    """A row as text, with the place of each cell."""

    name: str
    place: Place
    cells: dict[str, tuple[str, Place]] = field(default_factory=dict)
    trait_changes: dict[str, tuple[str, Place]] = field(default_factory=dict)


class Tables:
    """`rows` has each table's rows in order, by the key of their name."""

    def __init__(self, book: Rulebook, layers: tuple[Layer, ...], sets: Iterable[tuple[str, str]]) -> None:
        self.book = book
        self.warnings: list[str] = []
        self.rows: dict[str, dict[str, Row]] = {}
        self._written: dict[str, dict[str, _Written]] = {name: {} for name in book.spec.tables}
        # A base's rows may bear traits that a variant goes on to remove.
        stated = (traits for d in book.declarations.documents if isinstance(traits := d.data.get("traits"), dict))
        names = {trait_key(name): name for traits in stated for name in traits}
        self._book_as_stated = replace(book, trait_names=names | book.trait_names)
        found: set[str] = set()
        for layer, document in zip(layers, book.declarations.documents, strict=True):
            self._remove(document)
            found |= self._read_files(layer)
            for path, value in document.data.get("set", {}).items():
                self._set(path, shown(value), document.place("set", path))
        for name in sorted(book.spec.tables.keys() - found):
            place = book.declarations.place("tables", name)
            raise QuintainError(f'The table "{name}" has no file. Add {name}.csv or {name}.xlsx.', place)
        for path, text in sets:
            self._set(path, text, Place(f"--set {path}={text}"))
        for name in book.spec.tables:
            self._typed(name)

    def find(self, table: str, name: str) -> Row:
        rows = self._typed(table)
        if name_key(name) not in rows:
            raise QuintainError(f'There is no "{name}" among the {table}.{suggest(name, map(str, rows.values()))}')
        return rows[name_key(name)]

    def _columns(self, table: str) -> dict[str, ColumnSpec]:
        spec = self.book.spec
        columns = spec.columns_of(table)
        if not spec.tables[table].fighters:
            return columns
        # A fighter's own columns are read with the rest of its description.
        return dict.fromkeys([*FIGHTER_COLUMNS, *spec.fields], ColumnSpec(type="text")) | columns

    def _read_files(self, layer: Layer) -> set[str]:
        files: dict[str, str] = {}
        for file, data in layer.files:
            table, suffix = column_key(PurePath(file).stem), PurePath(file).suffix.casefold()
            if suffix not in SUFFIXES:
                continue
            if table in files:
                message = f"{files[table]} and {file} are the same table. Keep the one that is up to date."
                raise QuintainError(message, layer.place(file))
            if table in self._written and suffix == OLD_WORKBOOK:
                raise QuintainError(f"{OLD_WORKBOOK_FAULT} Save this table as XLSX or CSV.", layer.place(file))
            if table in self._written:
                files[table] = file
                self._read_file(table, data, layer.place(file).file)
            elif suffix not in (".md", ".txt"):
                near = suggest(table, self._written)
                self.warnings.append(f'{layer.place(file)}: game.toml has no table "{table}", so it is not read.{near}')
        return set(files)

    def _read_file(self, table: str, data: bytes, file: str) -> None:
        known = ("name", "traits", *self._columns(table))
        read = _read_table(data, file, known)
        for column in (column for column in read.columns if column not in known):
            header = Place(file, read.header_line)
            if near := get_close_matches(column, set(known) - set(read.columns), n=1, cutoff=0.7):
                raise QuintainError(f'The {table} have no column "{column}". Did you mean "{near[0]}"?', header)
            self.warnings.append(f'{header}: game.toml does not declare the column "{column}", so it is only a note.')
        seen: dict[str, int] = {}
        for line, cells in read.rows:
            place, key = Place(file, line), name_key(cells["name"])
            if not key:
                raise QuintainError("This row has no name.", place)
            if key.removesuffix(":") in TOTALS:
                raise QuintainError(f'"{cells["name"]}" seems to sum up other rows. Remove it, or rename it.', place)
            if key in seen:
                raise QuintainError(f'"{cells["name"]}" is on line {seen[key]} too. Rename or remove one.', place)
            seen[key] = line
            row = self._written[table].setdefault(key, _Written(" ".join(cells["name"].split()), place))
            row.cells |= {column: (text, place) for column, text in cells.items() if text and column != "name"}

    def _remove(self, document: Document) -> None:
        for entry in document.data.get("remove", []):
            section, _, name = entry.partition(".")
            with placed(document.place("remove")):
                if section in self._written:
                    del self._written[section][name_key(self._written_row(section, name).name)]
                elif not any(other.has(section, name) for other in self.book.declarations.documents):
                    raise QuintainError(f'There is no "{entry}" to remove. Write it as TABLE.ROW or as traits.NAME.')
                elif section == "traits" and name not in self.book.spec.traits:
                    self._drop_trait(name)

    def _drop_trait(self, name: str) -> None:
        key = trait_key(name)
        for rows in self._written.values():
            for row in rows.values():
                if "traits" in row.cells:
                    text, place = row.cells["traits"]
                    parts = split_traits(text, self._book_as_stated.trait_names)
                    row.cells["traits"] = (
                        ", ".join(part for part, end in parts if trait_key(part[:end]) != key),
                        place,
                    )
                row.trait_changes.pop(name, None)

    def _written_row(self, table: str, name: str) -> _Written:
        rows = self._written[table]
        if name_key(name) not in rows:
            near = suggest(name, (row.name for row in rows.values()))
            raise QuintainError(f'There is no "{name}" among the {table}.{near}')
        return rows[name_key(name)]

    def _set(self, path: str, text: str, place: Place) -> None:
        table, _, rest = path.partition(".")
        name, _, column = rest.rpartition(".")
        table = column_key(table)
        with placed(place):
            if not name:
                raise QuintainError("A cell is named as TABLE.ROW.COLUMN, or TABLE.ROW.TRAIT.")
            if table not in self._written:
                raise QuintainError(f'There is no table "{table}".{suggest(table, self._written)}')
            row, columns = self._written_row(table, name), [*self._columns(table), "traits"]
            column, is_trait = self._book_as_stated.trait_or_column(table, column, columns)
            if is_trait:
                row.trait_changes[column] = (text, place)
            else:
                row.cells[column] = (text or "-", place)
                if column == "traits":
                    row.trait_changes.clear()

    def _typed(self, table: str) -> dict[str, Row]:
        if table not in self.rows:
            columns = self._columns(table)
            defaults: dict[str, Value] = {}
            for name, spec in columns.items():
                if spec.default is not None or spec.type not in ("number", "word"):
                    with placed(self.book.declarations.place("tables", table, "columns", name)):
                        defaults[name] = default_value(name, spec, self.find)
            self.rows[table] = {
                key: self._row(table, row, columns, defaults) for key, row in self._written[table].items()
            }
        return self.rows[table]

    def _row(self, table: str, written: _Written, columns: dict[str, ColumnSpec], defaults: dict[str, Value]) -> Row:
        if missing := [name for name in columns if name not in written.cells and name not in defaults]:
            message = f"{written.name} has no {listed(missing)}. Fill that in, or give the column a default."
            raise QuintainError(message, written.place)
        row = Row(table, written.name, written.place, dict.fromkeys(columns) | defaults)
        for column, (text, place) in written.cells.items():
            with placed(place):
                if column in columns:
                    row.cells[column] = read_value(f"{row.name}'s {column}", text, columns[column], self.find)
                elif column == "traits":
                    row.traits.update(read_traits(self.book, row.name, text))
                else:
                    row.notes[column] = text
        for trait, (text, place) in written.trait_changes.items():
            with placed(place):
                if trait not in self.book.spec.traits:
                    raise QuintainError(f"The trait {trait} has been removed from this game.")
                row.traits[trait] = read_amount(self.book, trait, text)
            if not row.traits[trait]:
                del row.traits[trait]
        return row
