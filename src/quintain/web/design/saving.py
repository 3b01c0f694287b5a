"""Writes a draft: into its own pack, as a new variant, or as an archive to download."""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from quintain.errors import QuintainError, file_trouble
from quintain.packs import importing
from quintain.packs.files import Layer
from quintain.packs.game import load_game
from quintain.web.design.draft import Draft
from quintain.web.design.restating import restated
from quintain.web.shelf import Entry
from quintain.work.files import write_whole


def save(draft: Draft, entry: Entry) -> None:
    """Writes only the files that the edits change, and none if one of those has changed on disk."""
    if entry.folder is None:
        raise QuintainError("A bundled game is never changed. Save your edits as a variant.")
    began = dict(draft.saved.layers[-1].files)
    changed = {name: data for name, data in restated(draft).files if data != began.get(name)}
    for name in changed:
        path = entry.folder / name
        if not path.resolve().is_relative_to(entry.folder.resolve()) or _on_disk(path) != began.get(name):
            raise QuintainError(
                f"{name} has changed on disk since your edits began, so nothing is saved. "
                "Download your edits, or discard them to start again from the disk."
            )
    for name, data in changed.items():
        write_whole(entry.folder / name, data)


def save_variant(draft: Draft, folder: Path) -> None:
    importing.write_folder(folder, dict(_variant(draft, folder).files))


def archive(draft: Draft, entry: Entry) -> tuple[str, bytes]:
    """A ZIP file and its name: the user's own pack with the edits, or a variant of a bundled game."""
    name = entry.name if entry.folder else f"{entry.name}-variant"
    layer = restated(draft) if entry.folder else _variant(draft, Path(name))
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as zipped:
        for file, data in layer.files:
            zipped.writestr(f"{name}/{file}", data)
    return f"{name}.zip", packed.getvalue()


def _variant(draft: Draft, folder: Path) -> Layer:
    files = importing.variant_files(folder, load_game(draft.saved))
    return restated(draft, Layer(folder.as_posix(), tuple(files.items())))


def _on_disk(path: Path) -> bytes | None:
    with file_trouble(path, "read"):
        return path.read_bytes() if path.exists() else None
