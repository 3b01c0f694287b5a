"""Descriptions as a command takes them: typed, or `@party.txt` for a file with one on each line."""

import re
from collections.abc import Iterable
from pathlib import Path

from quintain import limits
from quintain.errors import LimitError, QuintainError
from quintain.packs.grids import decode

_COUNT = re.compile(
    r"\s*(?P<name>[^:,]*:)?\s*(?P<low>\d{1,9})(?:\s*(?:\.\.+|…|-|–)\s*(?P<high>\d{1,9}))?\s*[x×]\s*(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)


def read_roster(given: str | Iterable[str]) -> list[str]:
    """In a file, empty lines and lines that start with # describe nobody."""
    texts = []
    for text in [given] if isinstance(given, str) else given:
        texts += _read_file(Path(text.strip()[1:]).expanduser()) if text.strip().startswith("@") else [text]
    return texts


def read_counts(given: str | Iterable[str]) -> list[tuple[range, str]]:
    """Each description with how many there are: `3x Club` is three, and `1..8x Club` each count from one to eight."""
    found = []
    for text in read_roster(given):
        counted = _COUNT.fullmatch(text)
        low, high = (int(counted["low"]), int(counted["high"] or counted["low"])) if counted else (1, 1)
        if not 1 <= low <= high:
            raise QuintainError(f'"{text}": a count starts at 1 or more, and runs upward.')
        if high > limits.FIGHTERS:
            raise LimitError(f'"{text}" passes the limit of {limits.FIGHTERS} fighters.')
        found.append((range(low, high + 1), (counted["name"] or "") + counted["rest"] if counted else text))
    return found


def read_party(given: str | Iterable[str]) -> list[str]:
    """One description for each fighter."""
    party = []
    for counts, text in read_counts(given):
        if len(counts) > 1:
            raise QuintainError(f'"{text}" needs one count here, not a range.')
        party += [text] * counts[0]
    return party


def read_one(given: str) -> str:
    texts = read_roster(given)
    if len(texts) != 1:
        raise QuintainError(f"{given} describes {len(texts)} fighters, and one is needed here.")
    return texts[0]


def _read_file(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise QuintainError(f'"{path}" cannot be read: {getattr(error, "strerror", error)}.') from None
    if len(data) > limits.FILE_BYTES:
        raise LimitError(f'"{path}" passes the limit of {limits.FILE_BYTES // 10**6} MB.')
    lines = [line.strip() for line in decode(data, str(path)).splitlines()]
    texts = [line for line in lines if line.strip(",; ") and not line.startswith("#")]
    if not texts:
        raise QuintainError(f'"{path}" describes nobody. Put one fighter on each line.')
    return texts
