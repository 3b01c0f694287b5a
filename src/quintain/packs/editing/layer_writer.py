"""States a draft's edits in the files of one layer: the pack's own, or a new variant's."""

import ast
from collections.abc import Iterator, Mapping, MutableMapping
from pathlib import PurePath
from typing import Any

import tomlkit

from quintain.compiler.source import parse_statements
from quintain.compiler.vocabulary import SourceText
from quintain.errors import FilePlace, QuintainError
from quintain.packs.cells import as_toml_value
from quintain.packs.editing.draft import Draft, DraftEdits, RowName
from quintain.packs.files import Pack, PackLayer
from quintain.packs.game import load_game
from quintain.packs.grids.delimited import row_names, with_row
from quintain.packs.grids.reading import SUFFIXES
from quintain.packs.identity import edits
from quintain.packs.spelling import column_key, name_key
from quintain.packs.toml_text import read_toml


def edited_layer(draft: Draft, variant: PackLayer | None = None) -> PackLayer:
    """The `variant`, or else the pack's own layer, with the edits in it. It is refused unless it is the same game."""
    wanted = load_game(draft.edits.applied(draft.saved))
    below = draft.saved.layers if variant else draft.saved.layers[:-1]
    writer = _LayerWriter(variant or draft.saved.layers[-1])
    for file, text in sorted(draft.edits.texts.items(), key=lambda edit: -edit[0].layer):
        if file.layer == len(below):
            writer.put(file.name, text)
        elif file.name.casefold().endswith(".rules"):
            writer.put_functions(file.name, draft.saved_text(file), text)
        else:
            writer.put_keys(file.name, draft.saved_text(file), text)
    writer.put_grid(draft.edits)
    try:
        edit = next(edits(load_game(Pack((*below, writer.layer))), wanted, "readers"), None)
        difference = f"{edit.what} would differ." if edit else ""
    except QuintainError as error:
        difference = str(error)
    if difference:
        way = "as a variant, which can change and add things but delete few" if variant else "in this pack's own files"
        raise QuintainError(f"These edits cannot be stated {way}. {difference}")
    return writer.layer


class _LayerWriter:
    def __init__(self, layer: PackLayer) -> None:
        self.layer = layer

    def put(self, name: str, text: str) -> None:
        name = next((own for own, _ in self.layer.files if own.casefold() == name.casefold()), name)
        text = text.replace("\r\n", "\n")
        has_returns = "\r\n" in (self.layer.text(name) or "")
        data = (text.replace("\n", "\r\n") if has_returns else text).encode(errors="replace")
        self.layer = self.layer.with_files({name: data})

    def put_functions(self, name: str, before: str, after: str) -> None:
        """Writes only the functions that changed, since each replaces the one of its name below."""
        earlier = _functions(before)
        for function, source in _functions(after).items():
            if source != earlier.get(function):
                holder = next((own for own in self.layer.rule_names if function in _functions(self._text(own))), name)
                text = self._text(holder)
                stated = _functions(text).get(function)
                self.put(holder, text.replace(stated, source) if stated else f"{text}\n\n{source}\n".lstrip())

    def put_keys(self, name: str, before: str, after: str) -> None:
        document = tomlkit.parse(self._text(name))
        old, new = read_toml(before, name).data, read_toml(after, name).data
        _merge(document, old, new)
        if name.casefold() == "game.toml":
            for entry in _deleted_entries(old, new):
                document.setdefault("remove", []).append(entry)
        self.put(name, tomlkit.dumps(document))

    def put_grid(self, edits: DraftEdits) -> None:
        document = tomlkit.parse(self._text("game.toml"))
        unchanged = tomlkit.dumps(document)
        for row in edits.removed:
            for path in _settings_of(document, row):
                del document["set"][path]
            if self._holds(row):
                self._put_row(row, None)
            else:
                document.setdefault("remove", []).append(row.path)
        for row, cells in edits.added.items():
            self._put_row(row, cells)
        for cell, text in edits.cells.items():
            if self._holds(cell.row) and not _settings_of(document, cell.row):
                self._put_row(cell.row, {cell.column: text or "-"})
            else:
                document.setdefault("set", {})[cell.path] = as_toml_value(text)
        if tomlkit.dumps(document) != unchanged:
            self.put("game.toml", tomlkit.dumps(document))

    def _text(self, name: str) -> str:
        return (self.layer.text(name) or "").replace("\r\n", "\n")

    def _table(self, table: str) -> tuple[str, bytes]:
        for name, data in self.layer.files:
            if column_key(PurePath(name).stem) == table and PurePath(name).suffix.casefold() in SUFFIXES:
                return name, data
        return f"{table}.csv", b"name\n"

    def _holds(self, row: RowName) -> bool:
        return name_key(row.name) in (row_names(self._table(row.table)[1]) or ())

    def _put_row(self, row: RowName, cells: Mapping[str, str] | None) -> None:
        name, data = self._table(row.table)
        if row_names(data) is None:
            message = "A row can be added only to a plain CSV table. Add it in your spreadsheet, or save a variant."
            raise QuintainError(message, self.layer.place(name))
        self.layer = self.layer.with_files({name: with_row(data, row.name, cells)})


def _settings_of(document: Mapping[str, Any], row: RowName) -> list[str]:
    return [path for path in document.get("set", {}) if name_key(path.rpartition(".")[0]) == name_key(row.path)]


def _functions(text: str) -> dict[str, str]:
    """The source of each function, by its name."""
    lines = text.split("\n")
    functions = {}
    for node in parse_statements(SourceText(text, FilePlace(""))):
        if isinstance(node, ast.FunctionDef):
            first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            functions[node.name] = "\n".join(lines[first - 1 : node.end_lineno])
    return functions


def _merge(target: MutableMapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    for key, value in new.items():
        if value == old.get(key):
            continue
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            if key in target:
                _merge(target[key], old[key], value)
                continue
            changed: dict[str, Any] = {}
            _merge(changed, old[key], value)
            if changed:
                target[key] = changed
        else:
            target[key] = value


def _deleted_entries(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for section, entries in old.items():
        if isinstance(entries, dict) and section != "set":
            yield from (f"{section}.{name}" for name in entries if name not in new.get(section, {}))
