"""The one note of what a fighter has that the rules do not model."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from quintain.errors import listed

_MOST_SPELLED_OUT = 2


class NotModelledNote(str):
    """`whole` is what the fighter itself lacks, and `parts` what each of its rows does, by the row's name."""

    name: str
    whole: Sequence[str]
    parts: Mapping[str, str]

    @classmethod
    def of(cls, name: str, whole: Sequence[str], parts: Mapping[str, str]) -> Self:
        """Where many rows lack something, they are only named.

        >>> NotModelledNote.of("Ann", ["flight"], {"Web": "burning a Web"})
        'Not modelled for Ann: flight; burning a Web.'
        >>> NotModelledNote.of("Ann", [], dict.fromkeys(["Web", "Fog", "Hex"], "much"))
        'Not modelled for Ann: details of Web, Fog and Hex, which `show` gives for each.'
        """
        details = list(dict.fromkeys(parts.values()))
        if len(parts) > _MOST_SPELLED_OUT:
            details = [f"details of {listed(parts, most=50)}, which `show` gives for each"]
        note = cls(f"Not modelled for {name}: {'; '.join([*whole, *details])}.")
        note.name, note.whole, note.parts = name, whole, parts
        return note


def merged_notes(notes: Iterable[str]) -> list[str]:
    """Each note once, and one of what is not modelled for each name, as when a fighter is tried at several levels."""
    merged: dict[tuple[bool, str], str] = {}
    for note in notes:
        if not isinstance(note, NotModelledNote):
            merged.setdefault((False, note), note)
        elif isinstance(earlier := merged.get((True, note.name)), NotModelledNote):
            whole = list(dict.fromkeys([*earlier.whole, *note.whole]))
            merged[True, note.name] = NotModelledNote.of(note.name, whole, {**earlier.parts, **note.parts})
        else:
            merged[True, note.name] = note
    return list(merged.values())
