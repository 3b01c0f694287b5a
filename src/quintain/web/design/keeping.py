"""Keeps unsaved edits in the data folder, so that they outlast the server."""

from contextlib import suppress
from hashlib import sha256
from os import fsencode
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from quintain.errors import QuintainError
from quintain.packs.files import Pack
from quintain.packs.saved import SavedLayer
from quintain.web.design.draft import CellName, Draft, Edits, File, RowName
from quintain.web.shelf import Entry
from quintain.work.files import data_folder, write_whole


class _Kept(BaseModel):
    """`pack` is what the edits were made to, so that they survive whatever becomes of it on disk."""

    format: Literal[1]
    pack: list[SavedLayer]
    texts: list[tuple[File, str]]
    cells: list[tuple[CellName, str]]
    added: list[tuple[RowName, dict[str, str]]]
    removed: tuple[RowName, ...]


def keep(draft: Draft, entry: Entry) -> None:
    edits = draft.edits
    kept = _Kept(
        format=1,
        pack=[SavedLayer.of(layer) for layer in draft.saved.layers],
        texts=list(edits.texts.items()),
        cells=list(edits.cells.items()),
        added=[(row, dict(cells)) for row, cells in edits.added.items()],
        removed=edits.removed,
    )
    if edits:
        write_whole(_path(entry), kept.model_dump_json())
    else:
        forget(entry)


def forget(entry: Entry) -> None:
    with suppress(OSError):
        _path(entry).unlink()


def recovered(on_disk: Pack, entry: Entry) -> Draft:
    """A draft with the kept edits, if there are any."""
    try:
        kept = _Kept.model_validate_json(_path(entry).read_bytes())
        draft = Draft(Pack(tuple(saved.layer() for saved in kept.pack)))
    except (OSError, ValueError, QuintainError):
        return Draft(on_disk)
    draft.change(Edits(dict(kept.texts), dict(kept.cells), dict(kept.added), kept.removed))
    return draft


def _path(entry: Entry) -> Path:
    source = entry.folder.resolve() if entry.folder else entry.source
    return data_folder() / "drafts" / f"{sha256(fsencode(source)).hexdigest()[:16]}.json"
