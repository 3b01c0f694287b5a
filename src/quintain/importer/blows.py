"""A creature's attacks, as a bestiary writes them in one cell."""

import re
from dataclasses import replace
from typing import NamedTuple

from quintain.importer.cells import plain, read_damage, rollable
from quintain.importer.records import ImportedBlow
from quintain.packs.numbers import CellError

MOST_BLOWS = 12
_LONGEST = 2_000
_SIGNED = r"[+-] ?\d{1,3}"
_DICE = rf"\d{{0,3}}d\d{{1,3}}(?: ?{_SIGNED}(?![\dd]))?"
_BETWEEN = re.compile(
    r"(?:\([^()]*\)|[^()])*?"
    r"(?:[,;] ?(?:and |or )?| and | or | ?& ?|(?<=[\d)]) ?/ ?(?=\d*d\d)| \+ (?=\d* ?x? ?[a-ce-z])|$)"
)
_BLOW = re.compile(
    rf"(?:(?P<count>[1-9]\d?)(?: ?x ?| ))?(?P<name>(?:\+\d )?(?!d\d)[^\W\d_][^\d()+:]*?)?:? ?"
    r"(?:x ?(?P<times>[1-9]\d?) ?)?"
    rf"(?:(?P<bonuses>{_SIGNED}(?:/{_SIGNED})*) ?(?:to hit)? ?(?P<kind>melee|ranged)?(?: touch)?:? ?)?"
    rf"(?:\((?P<inside>[^()]*)\)|(?P<bare>{_DICE}[^()]*))(?P<after>.*)"
)
_IN_PROSE = re.compile(
    rf"(?:(?P<name>[^\W\d_][^.:;]*)[.:] )?(?P<kind>melee|ranged)[a-z ]* attack(?: roll)?: (?P<bonuses>{_SIGNED})"
    rf"(?: to hit)?(?P<between>(?: \([^()]*\))?,.{{0,200}}?)"
    rf"hit: (?P<flat>\d+)(?: \((?P<inside>{_DICE})\))?(?: [a-z]+ damage)?\.?"
)


class BlowsCell(NamedTuple):
    blows: tuple[ImportedBlow, ...]
    rest: str


def read_blows(cell: str) -> BlowsCell:
    """The melee blows of one attack. Of those with "or" between them, the first; all else is the rest.

    >>> blows, rest = read_blows("2 claws +5 melee (1d4+2) and bite +0 (1d6 plus poison) or sling +3 ranged (1d4)")
    >>> [(blow.name, blow.damage, blow.accuracy) for blow in blows], rest
    ([('claws', '1d4+2', 5), ('claws', '1d4+2', 5), ('bite', '1d6', 0)], 'plus poison; or sling +3 ranged (1d4)')
    """
    if "*" in cell:  # a footnote's mark
        blows_read, left = read_blows(cell.replace("*", ""))
        return BlowsCell(blows_read, _joined([left, "*"]))
    text = plain(cell[:_LONGEST])
    if prose := next((one for one in _IN_PROSE.finditer(text) if one["kind"] == "melee"), None):
        blows, _ = _blows(prose["name"], prose["inside"] or prose["flat"], [int(prose["bonuses"].replace(" ", ""))])
        reach = re.sub(r"reach 5 (?:ft|feet)\.?|one (?:target|creature)|[.,]", "", prose["between"])
        return BlowsCell(tuple(blows), _joined([text[: prose.start()], reach, text[prose.end() :]]))
    if re.search(r"\. [a-z]+ [a-z]+ ", text.replace("ft.", "")):  # Dice in other sentences are seldom those of a blow.
        return BlowsCell((), text)
    found: list[ImportedBlow] = []
    rest, place = [], 0
    while place < len(text):
        piece = _BETWEEN.match(text, place)
        if not piece or not piece[0]:
            rest.append(text[place:])
            break
        place = piece.end()
        written = re.sub(r"(?:[,;/&+]| and| or)+$", "", piece[0].strip()).strip()
        blows, left = _piece(written)
        if len(found) + len(blows) > MOST_BLOWS:
            blows, left = [], written
        found += blows
        rest.append(left)
        if found and piece[0].endswith(" or "):
            rest.append(f"or {text[place:]}")
            break
    return BlowsCell(tuple(found), _joined([*rest, cell[_LONGEST:]]))


def _joined(parts: list[str]) -> str:
    return "; ".join(filter(None, (part.strip(" ;,.") for part in parts)))


def _piece(text: str) -> tuple[list[ImportedBlow], str]:
    if re.fullmatch(r"[1-9]\d{0,2}", text):
        return [ImportedBlow("", text, None)], ""
    parts = _BLOW.fullmatch(re.sub(rf"(?<!\S)\d+ \(({_DICE})\)", r"(\1)", text))
    if not parts or parts["kind"] == "ranged":
        return [], text
    bonuses = [int(bonus.replace(" ", "")) for bonus in re.findall(_SIGNED, parts["bonuses"] or "")]
    blows, rest = _blows(parts["name"], parts["inside"] or parts["bare"] or "", bonuses)
    times = int(parts["count"] or parts["times"] or 1)
    # Inside the brackets, "x3" is what a critical hit does.
    repeated = re.fullmatch(r"x ?([1-9])", (rest if parts["inside"] is None else parts["after"]).strip())
    if repeated and blows and (parts["inside"] is None or not rest):
        return blows * times * int(repeated[1]), ""
    return (blows * times, _joined([rest, parts["after"]])) if blows else ([], text)


def _blows(name: str | None, damage: str, bonuses: list[int]) -> tuple[list[ImportedBlow], str]:
    """A blow for each bonus to hit, and the rest of the text of its damage."""
    lead = re.match(rf"{_DICE}|\d{{1,3}}(?=$| [a-z])", damage)
    for dice, rest in [(damage, ""), *([(lead[0], damage[lead.end() :])] if lead else [])]:
        try:
            read = rollable(read_damage(dice))
        except CellError:
            continue
        if read.dice and not (read.second or read.ability or read.trait):
            blow = ImportedBlow((name or "").strip(" -"), read.dice, None, read.type)
            return [replace(blow, accuracy=bonus) for bonus in bonuses] or [blow], _joined([rest, read.rest])
    return [], damage
