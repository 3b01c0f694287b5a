"""A pack with edits that are not yet saved, and their history."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from quintain.errors import QuintainError
from quintain.packs.editing.pack_files import (
    GAME,
    LayerFile,
    changed_files,
    file_data,
    file_text,
    parts_of,
    toml_data,
    with_data,
    with_text,
)
from quintain.packs.editing.table_texts import TableText, table_texts
from quintain.packs.editing.text_edits import merged_text
from quintain.packs.files import Pack

_MOST_UNDOS = 200


class FilePatch(NamedTuple):
    """The bytes from `start` that were `old` become `new`. None is a file that is not there."""

    file: LayerFile
    start: int
    old: bytes | None
    new: bytes | None


class DraftStep(NamedTuple):
    """One edit. Its `label` can follow "Took back", as in "the change to Cudgel's bonus"."""

    label: str
    patches: tuple[FilePatch, ...]

    @classmethod
    def between(cls, label: str, before: Pack, after: Pack) -> "DraftStep":
        files = changed_files(before, after)
        return cls(label, tuple(_patch(file, file_data(before, file), file_data(after, file)) for file in files))

    def done(self, pack: Pack) -> Pack:
        return _patched(pack, self.patches)

    def undone(self, pack: Pack) -> Pack:
        return _patched(pack, (one._replace(old=one.new, new=one.old) for one in self.patches))


class Draft:
    """A pack as it has been edited, which need not load. `saved` is the pack as it was last seen on disk."""

    def __init__(self, saved: Pack) -> None:
        self.saved = self.pack = saved
        self.past: list[DraftStep] = []
        self.future: list[DraftStep] = []

    @property
    def is_edited(self) -> bool:
        return self.pack != self.saved

    def change(self, label: str, pack: Pack, goes_on: bool = False) -> None:
        """Makes this the edited pack. An edit that `goes_on` is one step with the last, if that has the same label."""
        if pack == self.pack:
            return
        before = self.pack
        if goes_on and self.past and self.past[-1].label == label and not self.future:
            before = self.past.pop().undone(before)
        if pack != before:
            self.past = [*self.past, DraftStep.between(label, before, pack)][-_MOST_UNDOS:]
        self.pack, self.future = pack, []

    def undo(self) -> str:
        """Gives the label of what it took back."""
        if not self.past:
            raise QuintainError("There is nothing to undo.")
        self.future.append(step := self.past.pop())
        self.pack = step.undone(self.pack)
        return step.label

    def redo(self) -> str:
        if not self.future:
            raise QuintainError("There is nothing to redo.")
        self.past.append(step := self.future.pop())
        self.pack = step.done(self.pack)
        return step.label

    @property
    def tables(self) -> dict[str, TableText]:
        """While a game.toml cannot be read, its latest version that could says which tables there are."""
        readable = self.pack
        for file in (part.file(GAME) for part in parts_of(self.pack)):
            earlier = self.pack
            for step in reversed(self.past):
                if toml_data(earlier, file) is not None:
                    break
                earlier = step.undone(earlier)
            if toml_data(earlier, file) is None:
                earlier = self.saved
            readable = with_data(readable, file, file_data(earlier, file))
        return table_texts(readable)

    def clashes(self, on_disk: Pack) -> list[LayerFile]:
        """The edited files whose changes on disk cannot be merged with the edits."""
        edited = changed_files(self.saved, self.pack)
        if len(on_disk.layers) != len(self.saved.layers):
            return list(edited)
        return [file for file in edited if self._merged(on_disk, on_disk, file) is None]

    def follow(self, on_disk: Pack, theirs: Collection[LayerFile] = ()) -> None:
        """Lays the edits over what is now on disk. Where a file clashes the edits win, unless it is among `theirs`."""
        if on_disk == self.saved:
            return
        ours = chosen = on_disk
        for file in changed_files(self.saved, self.pack):
            # If it has come to extend another game, its own files are still the last.
            there = file._replace(layer=max(0, file.layer + len(on_disk.layers) - len(self.saved.layers)))
            is_mergeable = len(on_disk.layers) == len(self.saved.layers)
            merged = self._merged(ours, on_disk, file) if is_mergeable else None
            ours = merged or with_data(ours, there, file_data(self.pack, file))
            if file not in theirs:
                chosen = with_data(chosen, there, file_data(ours, there))
        self.saved = self.pack = on_disk
        self.past, self.future = [], []
        self.change("the edits from before the files changed on disk", ours)
        self.change("taking the files from the disk", chosen)

    def _merged(self, into: Pack, on_disk: Pack, file: LayerFile) -> Pack | None:
        was, ours, theirs = (file_data(pack, file) for pack in (self.saved, self.pack, on_disk))
        if theirs in (was, ours):
            return with_data(into, file, ours)
        if None in (was, ours, theirs):
            return None
        text = merged_text(*(file_text(pack, file) for pack in (self.saved, self.pack, on_disk)))
        return None if text is None else with_text(into, file, text)


def _patch(file: LayerFile, old: bytes | None, new: bytes | None) -> FilePatch:
    if old is None or new is None:
        return FilePatch(file, 0, old, new)
    start = _shared_length(old, new)
    end = _shared_length(old[start:][::-1], new[start:][::-1])
    return FilePatch(file, start, old[start : len(old) - end], new[start : len(new) - end])


def _shared_length(one: bytes, other: bytes) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _patched(pack: Pack, patches: Iterable[FilePatch]) -> Pack:
    for file, start, old, new in patches:
        data = file_data(pack, file) or b""
        pack = with_data(pack, file, None if new is None else data[:start] + new + data[start + len(old or b"") :])
    return pack
