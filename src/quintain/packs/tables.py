"""A pack's tables: the rows of its files, with a variant's changes and `--set` laid over them."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import PurePath
from typing import TypeVar

from quintain import limits
from quintain.compiler.vocabulary import SourceText
from quintain.errors import FilePlace, QuintainError, listed, placed, suggest
from quintain.packs.cells import CALLED, CellValue, Row, default_value, read_value, rule_text, shown
from quintain.packs.files import PackLayer
from quintain.packs.grids.reading import SUFFIXES, read_table
from quintain.packs.grids.workbook import OLD_WORKBOOK, OLD_WORKBOOK_FAULT
from quintain.packs.rulebook import Rulebook, read_amount, read_traits, split_traits
from quintain.packs.schema import ColumnSpec
from quintain.packs.spelling import TOTALS, column_key, name_key, trait_key
from quintain.packs.toml_text import TomlFile
from quintain.packs.vocabulary import TableOutline

FIGHTER_COLUMNS = ("description", "source", "text", "not_modelled", "not_modelled_harm")
_DEEPEST_ROWS = limits.NESTING + 1
_read_table = lru_cache(maxsize=32)(read_table)


@dataclass
class _RawRow:
    """A row as text, with the place of each cell."""

    name: str
    place: FilePlace
    cells: dict[str, tuple[str, FilePlace]] = field(default_factory=dict)
    trait_changes: dict[str, tuple[str, FilePlace]] = field(default_factory=dict)


_AnyRow = TypeVar("_AnyRow", Row, _RawRow)


def _named_row(rows: dict[str, _AnyRow], table: str, name: str) -> _AnyRow:
    if name_key(name) not in rows:
        near = suggest(name, (row.name for row in rows.values()))
        raise QuintainError(f'There is no "{name}" among the {table}.{near}')
    return rows[name_key(name)]


class TableLoader:
    """Reads a pack's tables, layer by layer."""

    def __init__(
        self,
        rulebook: Rulebook,
        layers: tuple[PackLayer, ...],
        sets: Iterable[tuple[str, str]],
        spared: Container[str] = (),
    ) -> None:
        """Columns with a `spared` name are kept as notes, with no warning."""
        self.rulebook = rulebook
        self._spared = spared
        self._under_way: list[_RawRow] = []
        self._defaults: dict[str, dict[str, CellValue]] = {}
        self.warnings: list[str] = []
        self._rows: dict[tuple[str, str], Row] = {}
        self._raw: dict[str, dict[str, _RawRow]] = {name: {} for name in rulebook.spec.tables}
        spec = rulebook.spec
        self._alike = {
            base: [one for one in spec.tables if spec.base_table(one) == base] for base in spec.shared_tables
        }
        # A base's rows may bear traits that a variant goes on to remove.
        stated = (traits for d in rulebook.declarations.documents if isinstance(traits := d.data.get("traits"), dict))
        names = {trait_key(name): name for traits in stated for name in traits}
        self._rulebook_as_stated = replace(rulebook, trait_names=names | rulebook.trait_names)
        found: set[str] = set()
        for layer, document in zip(layers, rulebook.declarations.documents, strict=True):
            self._remove(document)
            found |= self._read_files(layer)
            for path, value in document.data.get("set", {}).items():
                self._set(path, shown(value), document.place("set", path))
        for name in sorted(rulebook.spec.tables.keys() - found):
            place = rulebook.declarations.place("tables", name)
            raise QuintainError(f'The table "{name}" has no file. Add {name}.csv or {name}.xlsx.', place)
        for path, text in sets:
            self._set(path, text, FilePlace(f"--set {path}={text}"))

    def tables(self) -> dict[str, tuple[Row, ...]]:
        return {name: self._typed_rows(name) for name in self.rulebook.spec.tables}

    def outline(self, table: str) -> TableOutline:
        """Of a shared table, which takes in the rows of any that is like it."""
        spec, place = self.rulebook.spec, self.rulebook.declarations.place
        rows: dict[str, _RawRow] = {}
        for key, row in (pair for name in self._alike[table] for pair in self._raw[name].items()):
            if rows.setdefault(key, row) is not row:
                raise QuintainError(f'"{row.name}" is at {rows[key].place} too. Rename or remove one.', row.place)
        rules = []
        for name, column in spec.columns_of(table).items():
            if column.type in ("rule", "formula"):
                default = shown(column.default), place("tables", table, "columns", name, "default")
                sources: dict[str, SourceText] = {}
                for text, at in (row.cells.get(name, default) for row in rows.values()):
                    sources.setdefault(rule_text(text), SourceText(rule_text(text), at))
                rules.append((name, tuple(source for source in sources.values() if source.text)))
        called = (row.cells[CALLED][0].strip() if CALLED in row.cells else row.name for row in rows.values())
        return TableOutline(table, tuple(row.name for row in rows.values()), tuple(rules), tuple(called))

    def find(self, table: str, name: str) -> Row:
        """A shared table takes in the rows of any that is like it."""
        key = name_key(name)
        holder = next((one for one in self._alike.get(table, ()) if key in self._raw[one]), table)
        if (holder, key) not in self._rows:
            self._type_row(holder, self._columns(holder), _named_row(self._raw[holder], table, name))
        return self._rows[holder, key]

    def _columns(self, table: str) -> dict[str, ColumnSpec]:
        spec = self.rulebook.spec
        columns = spec.columns_of(table)
        if not spec.tables[table].fighters:
            return columns
        # A fighter's own columns are read with the rest of its description.
        return dict.fromkeys([*FIGHTER_COLUMNS, *spec.fields], ColumnSpec(type="text")) | columns

    def _read_files(self, layer: PackLayer) -> set[str]:
        files: dict[str, str] = {}
        for file, data in layer.files:
            table, suffix = column_key(PurePath(file).stem), PurePath(file).suffix.casefold()
            if suffix not in SUFFIXES or "/" in file:
                continue
            if table in files:
                message = f"{files[table]} and {file} are the same table. Keep the one that is up to date."
                raise QuintainError(message, layer.place(file))
            if table in self._raw and suffix == OLD_WORKBOOK:
                raise QuintainError(f"{OLD_WORKBOOK_FAULT} Save this table as XLSX or CSV.", layer.place(file))
            if table in self._raw:
                files[table] = file
                self._read_file(table, data, layer.place(file).file)
            elif suffix not in (".md", ".txt"):
                near = suggest(table, self._raw)
                self.warnings.append(f'{layer.place(file)}: game.toml has no table "{table}", so it is not read.{near}')
        return set(files)

    def _read_file(self, table: str, data: bytes, file: str) -> None:
        known = ("name", "traits", *self._columns(table))
        read = _read_table(data, file, known)
        self.warnings += [f"{file}: {warning}" for warning in read.warnings]
        for column in read.columns:
            if column in known or column in self._spared:
                continue
            header = FilePlace(file, read.header_line)
            if near := get_close_matches(column, set(known) - set(read.columns), n=1, cutoff=0.7):
                raise QuintainError(f'The {table} have no column "{column}". Did you mean "{near[0]}"?', header)
            self.warnings.append(f'{header}: game.toml does not declare the column "{column}", so it is only a note.')
        seen: dict[str, int] = {}
        for line, cells in read.rows:
            place, key = FilePlace(file, line), name_key(cells["name"])
            if not key:
                raise QuintainError("This row has no name.", place)
            if key.removesuffix(":") in TOTALS:
                raise QuintainError(f'"{cells["name"]}" seems to sum up other rows. Remove it, or rename it.', place)
            if key in seen:
                raise QuintainError(f'"{cells["name"]}" is on line {seen[key]} too. Rename or remove one.', place)
            seen[key] = line
            row = self._raw[table].setdefault(key, _RawRow(" ".join(cells["name"].split()), place))
            row.cells |= {column: (text, place) for column, text in cells.items() if text and column != "name"}

    def _remove(self, document: TomlFile) -> None:
        for entry in document.data.get("remove", []):
            section, _, name = entry.partition(".")
            with placed(document.place("remove")):
                if section in self._raw:
                    del self._raw[section][name_key(_named_row(self._raw[section], section, name).name)]
                elif not any(other.has(section, name) for other in self.rulebook.declarations.documents):
                    raise QuintainError(f'There is no "{entry}" to remove. Write it as TABLE.ROW or as traits.NAME.')
                elif section == "traits" and name not in self.rulebook.spec.traits:
                    self._drop_trait(name)

    def _drop_trait(self, name: str) -> None:
        key = trait_key(name)
        for rows in self._raw.values():
            for row in rows.values():
                if "traits" in row.cells:
                    text, place = row.cells["traits"]
                    parts = split_traits(text, self._rulebook_as_stated.trait_names)
                    row.cells["traits"] = ", ".join(part for part, end in parts if trait_key(part[:end]) != key), place
                row.trait_changes.pop(name, None)

    def _set(self, path: str, text: str, place: FilePlace) -> None:
        table, _, rest = path.partition(".")
        name, _, column = rest.rpartition(".")
        table = column_key(table)
        with placed(place):
            if not name:
                raise QuintainError("A cell is named as TABLE.ROW.COLUMN, or TABLE.ROW.TRAIT.")
            if table not in self._raw:
                raise QuintainError(f'There is no table "{table}".{suggest(table, self._raw)}')
            row, columns = _named_row(self._raw[table], table, name), [*self._columns(table), "traits"]
            column, is_trait = self._rulebook_as_stated.trait_or_column(table, column, columns)
            if is_trait:
                row.trait_changes[column] = (text, place)
            else:
                row.cells[column] = (text or "-", place)
                if column == "traits":
                    row.trait_changes.clear()

    def _typed_rows(self, table: str) -> tuple[Row, ...]:
        columns = self._columns(table)
        self._column_defaults(table, columns)
        for key, raw in self._raw[table].items():
            if (table, key) not in self._rows:
                self._type_row(table, columns, raw)
        return tuple(self._rows[table, key] for key in self._raw[table])

    def _type_row(self, table: str, columns: dict[str, ColumnSpec], raw: _RawRow) -> None:
        if any(raw is other for other in self._under_way) or len(self._under_way) > _DEEPEST_ROWS:
            message = f"{raw.name} ends up listing itself, or is in a chain of more than {_DEEPEST_ROWS} rows."
            raise QuintainError(message, raw.place)
        self._under_way.append(raw)
        try:
            self._rows[table, name_key(raw.name)] = self._row(
                table, raw, columns, self._column_defaults(table, columns)
            )
        finally:
            self._under_way.pop()

    def _column_defaults(self, table: str, columns: dict[str, ColumnSpec]) -> dict[str, CellValue]:
        if table not in self._defaults:
            defaults: dict[str, CellValue] = {}
            for name, spec in columns.items():
                if not spec.is_required:
                    with placed(self.rulebook.declarations.place("tables", table, "columns", name)):
                        defaults[name] = default_value(name, spec, self.find)
            self._defaults[table] = defaults
        return self._defaults[table]

    def _row(self, table: str, raw: _RawRow, columns: dict[str, ColumnSpec], defaults: dict[str, CellValue]) -> Row:
        if missing := [name for name in columns if name not in raw.cells and name not in defaults]:
            message = f"{raw.name} has no {listed(missing)}. Fill that in, or give the column a default."
            raise QuintainError(message, raw.place)
        row = Row(table, raw.name, raw.place, dict.fromkeys(columns) | defaults)
        for column, (text, place) in raw.cells.items():
            with placed(place):
                if column in columns:
                    row.cells[column] = read_value(f"{row.name}'s {column}", text, columns[column], self.find)
                elif column == "traits":
                    row.traits.update(read_traits(self.rulebook, row.name, text))
                else:
                    row.notes[column] = text
        for trait, (text, place) in raw.trait_changes.items():
            with placed(place):
                if trait not in self.rulebook.spec.traits:
                    raise QuintainError(f"The trait {trait} has been removed from this game.")
                row.traits[trait] = read_amount(self.rulebook, trait, text)
            if not row.traits[trait]:
                del row.traits[trait]
        return row
