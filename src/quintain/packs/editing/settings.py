"""Settings as a command takes them, and the edits to a pack's files that say the same."""

from collections.abc import Iterator, Sequence

from tomlkit import TOMLDocument

from quintain.packs.cells import Row, shown, shown_traits
from quintain.packs.editing.pack_files import GAME, changed_files, top_file, with_toml
from quintain.packs.editing.row_edits import with_cell
from quintain.packs.editing.table_texts import TRAITS, CellName, table_texts
from quintain.packs.files import Pack
from quintain.packs.game import Game, load_game


def with_settings(pack: Pack, rules: Sequence[str], sets: Sequence[str]) -> Pack:
    """The pack that by itself is the game with these rulings and cells set."""
    before, after = load_game(pack).whole, load_game(pack, rules, sets).whole
    for cell, text in _changed_cells(before, after):
        pack = with_cell(pack, table_texts(pack)[cell.table], cell.row, cell.column, text)

    def state(document: TOMLDocument) -> None:
        for name, value in set(after.rulings) - set(before.rulings):
            document.setdefault("rulings", {}).setdefault(name, {})["default"] = value
        for was, now in zip(before.entrants, after.entrants, strict=True):
            if was.description != now.description:
                document.setdefault("compare", {}).setdefault("entrants", {})[now.name] = now.description

    return with_toml(pack, top_file(pack, GAME), state)


def as_settings(before: Pack, after: Pack) -> list[str]:
    """The cells to set to make the one pack the other; or none, if more than cells differ."""
    old, new = table_texts(before), table_texts(after)
    files = {file for table in new.values() for file in table.files}
    is_same_shape = all(
        (one.columns, [*one.rows]) == (new[name].columns, [*new[name].rows]) for name, one in old.items() if name in new
    )
    if not (files.issuperset(changed_files(before, after)) and is_same_shape):
        return []
    return [
        f"{'.'.join(cell)}={text}" for cell, text in _changed_cells(load_game(before).whole, load_game(after).whole)
    ]


def _changed_cells(before: Game, after: Game) -> Iterator[tuple[CellName, str]]:
    for table, rows in after.tables.items():
        for was, now in zip(before.tables.get(table, ()), rows, strict=False):
            old = _cell_texts(was)
            for column, text in _cell_texts(now).items():
                if text != old.get(column):
                    yield CellName(table, now.name, column), text or "-"


def _cell_texts(row: Row) -> dict[str, str]:
    return {column: shown(cell) for column, cell in row.cells.items()} | {TRAITS: shown_traits(row.traits)}
