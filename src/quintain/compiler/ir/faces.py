"""A list of rolled dice as one integer."""

from collections.abc import Sequence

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
