"""A list of rolled dice, or the counts of what they show, as one integer."""

from collections.abc import Sequence
from typing import NamedTuple

from quintain.errors import LimitError

# 4 bits for the width of a face, 5 for the count, then the faces, the first lowest.
WIDTH_BITS, HEADER_BITS, _FACE_BITS = 4, 9, 54
WIDEST, LONGEST = 15, 31  # all that those bits can hold, and so their masks


def packed(faces: Sequence[int]) -> int:
    """The faces as one integer.

    >>> unpacked(packed((6, 4, 1)))
    (6, 4, 1)
    """
    width = max((face.bit_length() for face in faces), default=0)
    if min(faces, default=0) < 0 or width > WIDEST or len(faces) > LONGEST or width * len(faces) > _FACE_BITS:
        raise LimitError("This list passes the limit of 18 six-sided dice, or 10 twenty-sided, with no negative face.")
    return width | len(faces) << WIDTH_BITS | sum(face << HEADER_BITS + width * at for at, face in enumerate(faces))


def unpacked(number: int) -> tuple[int, ...]:
    width, count = number & WIDEST, length(number)
    return tuple(number >> HEADER_BITS + width * at & (1 << width) - 1 for at in range(count))


def length(number: int) -> int:
    return number >> WIDTH_BITS & LONGEST


def face(number: int, at: int) -> int | None:
    """One face of a list, or None if it has no such place.

    >>> face(packed((6, 4, 1)), 1), face(packed((6, 4, 1)), 3)
    (4, None)
    """
    width = number & WIDEST
    return number >> HEADER_BITS + width * at & (1 << width) - 1 if 0 <= at < length(number) else None


def count_bits(symbols: int) -> int:
    """The bits that each count has, where there are this many."""
    return min(16, 62 // symbols)


def unpacked_counts(symbols: Sequence[str], number: int) -> dict[str, int]:
    """How often each symbol shows.

    >>> counts = FaceCounts(("hit", "luck"), ((1, ("hit", "hit")), (2, ("hit", "luck"))))
    >>> unpacked_counts(counts.symbols, counts.packed([1, 2, 3]))
    {'hit': 3, 'luck': 1}
    """
    bits = count_bits(len(symbols))
    return {symbol: number >> bits * at & (1 << bits) - 1 for at, symbol in enumerate(symbols)}


class FaceCounts(NamedTuple):
    """How to count a roll: the symbols that each face has, if any. `die` names a die whose faces show only symbols.

    The results of `terms` such rolls will be added up, so each has only its share of the room.
    """

    symbols: tuple[str, ...]
    faces: tuple[tuple[int, tuple[str, ...]], ...]
    die: str = ""
    terms: int = 1

    def packed(self, kept: Sequence[int]) -> int:
        bits, on_face = count_bits(len(self.symbols)), dict(self.faces)
        most = ((1 << bits) - 1) // self.terms // max(1, *(len(symbols) for symbols in on_face.values()))
        if len(kept) > most:
            raise LimitError(f"This roll passes the limit of {most:,} dice of one kind.")
        return sum(1 << bits * self.symbols.index(symbol) for face in kept for symbol in on_face.get(face, ()))
