"""Where our own files live, and how any file is written."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path, user_data_path

from quintain.errors import file_trouble


def data_folder() -> Path:
    """The folder for what a user saves without naming a place. It may not exist yet."""
    return Path(os.environ.get("QUINTAIN_DATA") or user_data_path("quintain", appauthor=False))


def cache_folder() -> Path:
    """The folder for results that can be worked out again. It may not exist yet."""
    return Path(os.environ.get("QUINTAIN_CACHE") or user_cache_path("quintain", appauthor=False))


def write_whole(path: Path | str, data: str | bytes) -> None:
    """Writes all of the file or none of it, making its folder if need be. Text becomes UTF-8, line ends unchanged."""
    target = Path(path)
    with file_trouble(path, "written"):
        content = data.encode() if isinstance(data, str) else data
        if target.exists() and not target.is_file():
            # A pipe or a device must be written to, not replaced; a folder fails here with the right cause.
            target.write_bytes(content)
        else:
            _replace(Path(os.path.realpath(target)), content)


def _replace(target: Path, content: bytes) -> None:
    exists = target.exists()
    if exists:
        # Renaming over a read-only file would succeed, against its owner's wish.
        target.open("ab").close()
    elif not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    # Not by tempfile, whose files only their owner may read.
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if exists:
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
