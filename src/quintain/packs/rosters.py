"""Descriptions as a command takes them: typed, or `@party.txt` for a file with one on each line."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from quintain import limits
from quintain.errors import FilePlace, LimitError, QuintainError, file_trouble
from quintain.packs.descriptions import check_length, describe
from quintain.packs.files import read_file
from quintain.packs.game import Game
from quintain.packs.grids.grid import decode

_SPAN = r"(?P<low>\d{1,9})(?:\s*(?:\.\.+|…|-|–)\s*(?P<high>\d{1,9}))?"
_COUNT_FIRST = re.compile(rf"(?P<name>[^:,]*:)?\s*{_SPAN}\s*[x×](?!\d)\s*(?P<rest>.*)", re.IGNORECASE | re.DOTALL)
_COUNT_LAST = re.compile(rf"(?P<name>)(?P<rest>.*)[\s,][x×] ?{_SPAN}\s*", re.IGNORECASE | re.DOTALL)
_MOST_FAULTS = 10


class RosterLine(str):
    """A description from a file, which knows its place there for the sake of errors."""

    place: FilePlace


def _at(place: FilePlace, text: str) -> RosterLine:
    line = RosterLine(text)
    line.place = place
    return line


def read_roster(given: str | Iterable[str], game: Game | None = None) -> list[str]:
    """The descriptions, with each file read. There, `#` starts a comment; with the game, all faults come at once."""
    texts = []
    for text in [given] if isinstance(given, str) else given:
        texts += _described_in(Path(text.strip()[1:]), game) if text.strip().startswith("@") else [text]
    return texts


def read_counts(given: str | Iterable[str], game: Game | None = None) -> list[tuple[range, str]]:
    """Each description with how many there are: `3x Cudgel` is three, and `1..8x Cudgel` each of those counts."""
    return [_counted(text) for text in read_roster(given, game)]


def read_party(given: str | Iterable[str], game: Game | None = None) -> list[str]:
    """One description for each fighter."""
    party = []
    for counts, text in read_counts(given, game):
        if len(counts) > 1:
            raise QuintainError(f'"{text}" needs one count here, not a range.')
        party += [text] * counts[0]
        if len(party) > limits.FIGHTERS:
            raise LimitError(f"This party passes the limit of {limits.FIGHTERS} fighters.")
    return party


def read_one(given: str) -> str:
    texts = read_roster(given)
    if len(texts) != 1:
        raise QuintainError(f"{given} describes {len(texts)} fighters, and one is needed here.")
    return texts[0]


def split_count(text: str) -> tuple[str, str]:
    """The count, as "3" or "1..8", and the description without it.

    >>> split_count("Tam: 2x Prod"), split_count("Prod x1-4"), split_count("Prod")
    (('2', 'Tam:Prod'), ('1..4', 'Prod'), ('1', 'Prod'))
    """
    found = _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text)
    if not found:
        return "1", text
    return "..".join(filter(None, found.group("low", "high"))), (found["name"] or "") + found["rest"]


def _counted(text: str) -> tuple[range, str]:
    check_length(text)
    count, description = split_count(text)
    low, _, high = count.partition("..")
    counts = range(int(low), int(high or low) + 1)
    if not counts or not counts[-1]:
        raise QuintainError(f'"{text}": a count is 1 or more, and a range runs upward.')
    if counts[-1] > limits.FIGHTERS:
        raise LimitError(f'"{text}" passes the limit of {limits.FIGHTERS} fighters.')
    return counts, _at(text.place, description) if isinstance(text, RosterLine) else description


def _described_in(path: Path, game: Game | None) -> list[str]:
    with file_trouble(path, "read"):
        if not path.expanduser().exists():
            message = f'"{path}" cannot be read: there is no such file. For a name with an @, put a comma before it.'
            raise QuintainError(message)
        text = decode(read_file(path.expanduser()), str(path))
    lines = (re.split(r"^\s*#|\s#(?!\d)", line)[0].strip() for line in text.splitlines())
    texts = {number: line for number, line in enumerate(lines, start=1) if line.strip(",; ")}
    if not texts:
        raise QuintainError(f'"{path}" describes nobody. Put one fighter on each line.')
    if len(texts) > limits.TABLE_ROWS:
        raise LimitError(f'"{path}" passes the limit of {limits.TABLE_ROWS:,} lines.')
    if game and (faults := list(islice(_faults(game, path, texts), _MOST_FAULTS))):
        raise QuintainError("\n".join(faults))
    return [_at(FilePlace(str(path), number), text) for number, text in texts.items()]


def _faults(game: Game, path: Path, texts: dict[int, str]) -> Iterator[str]:
    for number, text in texts.items():
        try:
            describe(game, [_counted(text)[1]])
        except QuintainError as error:
            yield f"{FilePlace(str(path), number)}: {error}"
