"""Notices when a pack's files are saved."""

from collections.abc import Iterator
from time import sleep

from quintain.errors import QuintainError
from quintain.packs.files import Pack, bundled_name, read_pack

PAUSE = 0.3  # seconds between looks


def saves(folder: str) -> Iterator[None]:
    """Yields at once, and then each time that the pack, or one that it extends, has changed and settled."""
    if bundled_name(folder):
        raise QuintainError(
            f"{folder} is bundled, so it cannot change. `quintain new FOLDER --from {folder}` starts a variant."
        )
    seen: Pack | QuintainError = read_pack(folder)
    while True:
        yield
        # An editor may save in several steps, so a change counts once two looks agree.
        last, now = seen, _look(folder)
        while _same(now, seen) or not _same(now, last):
            sleep(PAUSE)
            last, now = now, _look(folder)
        seen = now


def _look(folder: str) -> Pack | QuintainError:
    try:
        return read_pack(folder)
    except QuintainError as error:
        return error


def _same(one: Pack | QuintainError, other: Pack | QuintainError) -> bool:
    return one == other if isinstance(one, Pack) else isinstance(other, QuintainError) and one.args == other.args
