"""What to tell someone whose text is not dice notation.

Where rollers differ, a hint names each meaning beside its notation, so that following it cannot change the roll.
"""

import re
from fractions import Fraction

_LONGEST_DECIMAL = 10
_COMPARING = (
    'To compare totals, put each side that is more than a number in brackets, as in "(d20+5)>=15" or "(2d6)>(d12)".'
)
_WITHIN_ARITHMETIC = 'To reckon with the 1 or 0 that this gives, put it in brackets too, as in "((d20)>=11)*d8".'
_ADVANTAGE = re.compile(
    r"\s*1?(?P<die>d[0-9]+)(?P<added>(?:\s*[-+]\s*[0-9]+)*)[\s,(]*(?:with\s+)?"
    r"(?:adv(?:antage)?|(?P<worse>dis(?:adv(?:antage)?)?))[\s)]*"
)

# What other rollers write, matched where reading stopped.
_HINTS = {
    r"(?<=\))d(?![a-z])|(?<=d)\(": "A number of dice or sides cannot be rolled or worked out: each is a plain number.",
    r"(?<=\))(?:!|(?:k[hl]?|d[hl]|r[or]?|cs|min|max)(?![a-z]))": "A modifier follows dice, as in 4d6kh3, and cannot "
    'follow round brackets. Whole totals are kept or dropped in braces, as in "{2d6, d8}kh".',
    r"(?<=\})(?:!|(?:r[or]?|cs|min|max)(?![a-z]))": 'Only "kh", "kl", "dh" and "dl" can follow a group of totals.',
    r"(?<=\))[<>=]": f"{_COMPARING} {_WITHIN_ARITHMETIC}",
    r"r(?![a-z])": 'A bare "r" differs between rollers: write "ro" to reroll once, or "rr" to reroll until it no '
    "longer matches.",
    r"k(?![a-z])": 'Write "kh" to keep the highest dice, or "kl" to keep the lowest.',
    r"d(?![a-z])": 'Write "dl" or "dh" to drop the lowest or highest dice, or "+" to add another roll.',
    r"d?f\s*[<>=0-9]": 'To take one off a count for each die that fails, write "df" straight after the test of "cs", '
    "as in 5d10cs>=7df1.",
    r"x(?![a-z])": 'Write "*" to multiply, or "!" to explode.',
    r"[<>=]": "A bare comparison differs between rollers. To count the dice that pass a test, write "
    f'"cs" before it, as in 6d10cs>=8. {_COMPARING}',
    r"[\[\]]": "A label stands between [ and ], as in 2d6[fire].",
    r"[{},]": 'Commas stand between the rolls of "max(d6, d8)" or "{2d6, d8}kh", or the faces of "d{0,1,1}".',
    r"[()]": 'Brackets come in pairs, with one of + - * / between them and the rest, as in "2*(d6+1)".',
    r"": "A roll looks like 2d6+3, 4d6dl1 or 6d10cs>=8, and a label like 2d6[fire].",
}


def hint_at(text: str, place: int) -> str:
    """The hint for plain, lower-case text that could be read only up to this place.

    >>> hint_at("d6/2.5", 4)
    'Numbers are whole: write (5/2) for 2.5.'
    """
    if found := _ADVANTAGE.fullmatch(text):
        kept, which = ("kl", "lower") if found["worse"] else ("kh", "higher")
        return f"To roll twice and keep the {which}, write 2{found['die']}{kept}{''.join(found['added'].split())}."
    before, after = text[:place].rstrip(), text[place:]
    if re.match(r"\.[0-9]", after):
        number = text[len(text[:place].rstrip("0123456789")) : len(text) - len(after[1:].lstrip("0123456789"))]
        if len(number) > _LONGEST_DECIMAL:
            return "Numbers are whole."
        # In brackets, or d6/2.5 would become d6/5/2.
        return f"Numbers are whole: write ({Fraction(number)}) for {number}."
    if re.search(r"d\s*\{[^}]*$", before):
        return 'The faces of a die are whole numbers between commas, each written out, as in "d{0,0,1,2}".'
    is_right_side = re.search(r"(?:\)|(?:^|[(,{])\s*[0-9]+)\s*[<>=]+[\s+\-0-9]*$", before)
    # A sign may follow any closing bracket but that of a comparison.
    if is_right_side or (before.endswith(")") and after.startswith(tuple("+-*/"))):
        return f"{_COMPARING} {_WITHIN_ARITHMETIC}"
    joined = before + after
    return next(hint for pattern, hint in _HINTS.items() if re.compile(pattern).match(joined, len(before)))
