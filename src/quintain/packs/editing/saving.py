"""Writes a draft: into its own pack, as a variant, as an archive, or to the data folder to outlast the server."""

import io
from contextlib import suppress
from hashlib import sha256
from os import fsencode
from pathlib import Path
from typing import Literal
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import BaseModel

from quintain.errors import QuintainError, file_trouble
from quintain.packs.editing.draft import CellName, Draft, DraftEdits, LayerFile, RowName
from quintain.packs.editing.layer_writer import edited_layer
from quintain.packs.editing.new_packs import variant_files, write_folder
from quintain.packs.files import Pack, PackLayer, SavedLayer
from quintain.packs.game import load_game
from quintain.packs.game_library import LibraryGame
from quintain.storage import data_folder, write_whole


def save_draft(draft: Draft, entry: LibraryGame) -> None:
    """Writes only the files that the edits change, and none if one of those has changed on disk."""
    if entry.folder is None:
        raise QuintainError("A bundled game is never changed. Save your edits as a variant.")
    began = dict(draft.saved.layers[-1].files)
    changed = {name: data for name, data in edited_layer(draft).files if data != began.get(name)}
    for name in changed:
        path = entry.folder / name
        if not path.resolve().is_relative_to(entry.folder.resolve()) or _on_disk(path) != began.get(name):
            raise QuintainError(
                f"{name} has changed on disk since your edits began, so nothing is saved. "
                "Download your edits, or discard them to start again from the disk."
            )
    for name, data in changed.items():
        write_whole(entry.folder / name, data)


def save_draft_as_variant(draft: Draft, folder: Path) -> None:
    write_folder(folder, dict(_variant(draft, folder).files))


def draft_archive(draft: Draft, entry: LibraryGame) -> tuple[str, bytes]:
    """A ZIP file and its name: the user's own pack with the edits, or a variant of a bundled game."""
    name = entry.name if entry.folder else f"{entry.name}-variant"
    layer = edited_layer(draft) if entry.folder else _variant(draft, Path(name))
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as zipped:
        for file, data in layer.files:
            zipped.writestr(f"{name}/{file}", data)
    return f"{name}.zip", packed.getvalue()


def _variant(draft: Draft, folder: Path) -> PackLayer:
    files = variant_files(folder, load_game(draft.saved))
    return edited_layer(draft, PackLayer(folder.as_posix(), tuple(files.items())))


def _on_disk(path: Path) -> bytes | None:
    with file_trouble(path, "read"):
        return path.read_bytes() if path.exists() else None


class _StoredDraft(BaseModel):
    """A draft as JSON. It holds the pack too, so that the edits survive whatever becomes of that on disk."""

    format: Literal[1]
    pack: list[SavedLayer]
    texts: list[tuple[LayerFile, str]]
    cells: list[tuple[CellName, str]]
    added: list[tuple[RowName, dict[str, str]]]
    removed: tuple[RowName, ...]


def store_draft(draft: Draft, entry: LibraryGame) -> None:
    edits = draft.edits
    stored = _StoredDraft(
        format=1,
        pack=[SavedLayer.of(layer) for layer in draft.saved.layers],
        texts=list(edits.texts.items()),
        cells=list(edits.cells.items()),
        added=[(row, dict(cells)) for row, cells in edits.added.items()],
        removed=edits.removed,
    )
    if edits:
        write_whole(_path(entry), stored.model_dump_json())
    else:
        forget_draft(entry)


def forget_draft(entry: LibraryGame) -> None:
    with suppress(OSError):
        _path(entry).unlink()


def recover_draft(on_disk: Pack, entry: LibraryGame) -> Draft:
    """A draft with the stored edits, if there are any."""
    try:
        stored = _StoredDraft.model_validate_json(_path(entry).read_bytes())
        draft = Draft(Pack(tuple(saved.layer() for saved in stored.pack)))
    except (OSError, ValueError, QuintainError):
        return Draft(on_disk)
    draft.change(DraftEdits(dict(stored.texts), dict(stored.cells), dict(stored.added), stored.removed))
    return draft


def _path(entry: LibraryGame) -> Path:
    source = entry.folder.resolve() if entry.folder else entry.source
    return data_folder() / "drafts" / f"{sha256(fsencode(source)).hexdigest()[:16]}.json"
