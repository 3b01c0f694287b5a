"""The one way to write a number, a name in a sentence, and a command to paste.

Nothing that is there reads as 0, and nothing uncertain as 100%. `figure` and `percentage` drop trailing zeros; the
`fixed` forms keep them, so that figures line up. This lies below the lab because a designer's own claims and titles
print numbers too.
"""

import re
import shlex
import sys
from collections.abc import Iterable
from fractions import Fraction

from quintain.errors import listed

Number = Fraction | float
NOISE = 1e-7  # less than this is left over from floating point
_PLURALS = (
    (r"(?i)(species|series|craft|folk|sheep|fish|dice|[^isu]s)$", r"\1"),
    (r"(?i)\b(d)ie$", r"\1ice"),
    (r"(?i)\b(child)$", r"\1ren"),
    (r"(?i)\b(p)erson$", r"\1eople"),
    (r"(?i)(\b|wo|s|bow|spear|pike|horse|hench|rifle|gun|foot)(m)an$(?<!talisman)", r"\1\2en"),
    (r"(?i)(thie|dwar|el|wol|hal)f$", r"\1ves"),
    (r"(?i)(kni|li)fe$", r"\1ves"),
    (r"(?i)is$(?<=[sx]is)(?<!chassis)", "es"),
    (r"([^aeiouAEIOU])y$", r"\1ies"),
    (r"([sxz]|sh|(?<![MmTt]e)(?<!ar)ch|[Hh]ero|[Tt]orpedo)$", r"\1es"),
)


def figure(value: Number, places: int = 3) -> str:
    """A number as people read it: rounded, with no trailing zeros, and never rounded to nothing.

    >>> [figure(value) for value in (Fraction(7, 6), 2, Fraction(-1, 2), 0.00004, 1234.56)]
    ['1.167', '2', '−0.5', '0.00004', '1,234.6']
    """
    size = abs(float(value))
    if size >= 100:
        places = min(places, 1)
    while places < 8 and 0 < size < 10**-places / 2:
        places += 1
    digits = f"{size:,.{places}f}"
    return ("−" if float(value) < 0 else "") + (digits.rstrip("0").rstrip(".") if places else digits)


def fixed(value: Number, places: int = 2) -> str:
    """A whole number as it is, and any other to so many places.

    >>> [fixed(value) for value in (1200, Fraction(2, 3), 0.0, 0.004)]
    ['1,200', '0.67', '0.00', '<0.01']
    """
    if isinstance(value, int):
        return f"{value:,}"
    if abs(float(value)) > NOISE and not round(float(value), places):
        return f"<{10**-places:.{places}f}" if value > 0 else "<0"
    return f"{float(value):z,.{places}f}"


def percentage(share: Number, places: int = 1) -> str:
    """A share as people read it.

    >>> [percentage(share) for share in (Fraction(1, 6), 0.25, 0.00001, 0.9996, 1)]
    ['16.7%', '25%', '<0.1%', '>99.9%', '100%']
    """
    return _near_an_end(share, places) or f"{figure(share * 100, places)}%"


def fixed_percentage(share: Number) -> str:
    """A share to a tenth of a point, unless it is none or all.

    >>> [fixed_percentage(share) for share in (0.25, 0.9996, 1)]
    ['25.0%', '>99.9%', '100%']
    """
    return _near_an_end(share, 1) or f"{float(share):.{0 if share in (0, 1) else 1}%}"


def _near_an_end(share: Number, places: int) -> str:
    step = 10**-places
    if 0 < share < step / 200:
        return f"<{step:.{places}f}%"
    return f">{100 - step:.{places}f}%" if 1 - step / 200 <= share < 1 else ""


def spoken(field: str) -> str:
    """A field's name as it stands in a sentence.

    >>> spoken("guard_dc"), spoken("LONG_HAFT")
    ('guard DC', 'LONG_HAFT')
    """
    words = (word.upper() if word in ("dc", "ac", "hp") else word for word in field.rpartition(".")[2].split("_"))
    return field if field.isupper() else " ".join(words)


def slug(text: str) -> str:
    """Text as part of a file's name or of a link.

    >>> slug("Town Guard (../2)")
    'town-guard-2'
    """
    return "-".join(re.findall(r"\w+", text.casefold()))[:60]


def named(names: Iterable[str], most: int = 3) -> str:
    """Names in a sentence, each once."""
    return listed(dict.fromkeys(names), most=most)


def counted(count: int, noun: str) -> str:
    """A count with its noun, as in "1 round" or "3 rounds"."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def plural(noun: str) -> str:
    """More than one of a noun. The inflection libraries will not do: they give "talismen", "shamen" and "meches".

    >>> [plural(noun) for noun in ("class", "ability", "day", "war hero", "Thief", "school of magic", "NPC")]
    ['classes', 'abilities', 'days', 'war heroes', 'Thieves', 'schools of magic', 'NPCs']
    """
    head, of, rest = noun.partition(" of ")
    for ending, changed in _PLURALS:
        if re.search(ending, head):
            return re.sub(ending, changed, head) + of + rest
    return f"{head}s{of}{rest}"


def command_line(*words: str) -> str:
    """A command, as it can be pasted into this system's shell."""
    quote = _for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(map(quote, ["quintain", *words]))


def _for_windows(word: str) -> str:
    r"""A quoted word. subprocess.list2cmdline will not do: it leaves bare the signs that cmd and PowerShell act on.

    >>> print(*map(_for_windows, ["C:\\packs", "8d10cs>=8", 'a "b" c', ""]))
    C:\packs "8d10cs>=8" "a ""b"" c" ""
    """
    if re.fullmatch(r"[\w./:\\=+-]+", word):
        return word
    if "$" in word or "`" in word:
        # No quoting keeps these from both shells, so it suits PowerShell.
        return "'{}'".format(word.replace("'", "''"))
    # Backslashes before a quotation mark, the closing one too, would escape it.
    return '"{}"'.format(re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""'))


def whole_points(points: float) -> str:
    """A difference, to the nearest whole number.

    >>> whole_points(12.4), whole_points(-3), whole_points(-0.2)
    ('+12', '−3', '0')
    """
    return f"{round(points):+}".replace("-", "−") if round(points) else "0"
