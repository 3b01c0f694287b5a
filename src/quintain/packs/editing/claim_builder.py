"""A design claim from menus: when it is measured, which figure, and what that must be."""

import json
from dataclasses import dataclass
from typing import NamedTuple

import tomlkit

from quintain.errors import QuintainError
from quintain.formats import figure, slug, spoken
from quintain.packs.cells import whole_number
from quintain.packs.editing.pack_files import STUDY
from quintain.packs.editing.trait_builder import BuiltEntry, with_entry
from quintain.packs.game import Game
from quintain.packs.numbers import CellError, read_number
from quintain.packs.study_file import read_plan

CLAIM_COMPARISONS = {">": "is more than", ">=": "is at least", "<": "is less than", "<=": "is at most"}


class ClaimSubject(NamedTuple):
    """A figure about one fighter or party and its foe. `words` has {} for each of the two."""

    label: str
    words: str
    function: str
    part: str
    is_chance: bool = False


@dataclass(frozen=True)
class ClaimPlan:
    """What was picked. The figure of `who`, or of every entrant if that is empty, meets a `number` or a `rival`'s."""

    figure: str
    who: str
    foe: str
    distance: str
    comparison: str
    number: str = ""
    rival: str = ""


def claim_figures(game: Game) -> dict[str, ClaimSubject]:
    main = game.spec.main_measure
    figures = {
        name: ClaimSubject(f"Mean {spoken(name)}", f"the mean {spoken(name)} of {{}} against {{}}", "attack", name)
        for name in dict.fromkeys([main, *game.spec.units])
    }
    figures["a fall"] = ClaimSubject("Chance to fell", "the chance of {} to fell {} at once", "attack", "fell", True)
    if game.has_turns:
        figures["a duel"] = ClaimSubject("Score in a duel", "the score of {} in a duel with {}", "duel", "score", True)
        figures["a length"] = ClaimSubject("Rounds of a duel", "the mean rounds of {} against {}", "duel", "rounds")
        figures["a fight"] = ClaimSubject(
            "A party's chance to win", "the chance of {} to beat {}", "fight", "wins", True
        )
    return figures


def build_claim(game: Game, plan: ClaimPlan) -> BuiltEntry:
    measured = claim_figures(game).get(plan.figure)
    if not (measured and plan.comparison in CLAIM_COMPARISONS):
        raise QuintainError("Pick a figure, and how it is to compare.")
    distance = whole_number("The distance", plan.distance, 1) if plan.distance else None

    def value(who: str) -> str:
        given = [who, _text(plan.foe), *([f"distance={distance}"] if distance else [])]
        return f"{measured.function}({', '.join(given)}).{measured.part}"

    bound, bound_words = (value(_text(plan.rival)), f"that of {plan.rival}") if plan.rival else _number(measured, plan)
    if plan.who:
        test = f"{value(_text(plan.who))} {plan.comparison} {bound}"
    elif measured.function == "attack":
        options = f"target={_text(plan.foe)}" + (f", distance={distance}" if distance else "")
        test = f"all(a.{measured.part} {plan.comparison} {bound} for a in attacks({options}))"
    else:
        raise QuintainError("Say who fights. Only a claim about one attack can be made of all at once.")
    who, foe = plan.who or f"every {game.spec.compare.noun}", plan.foe or "a plain target"
    said = f"{measured.words.format(who, foe)} {CLAIM_COMPARISONS[plan.comparison]} {bound_words}."
    said = f"At distance {distance}, {said}" if distance else said[0].upper() + said[1:]
    name, taken = _name(f"{who} {plan.figure.removeprefix('a ')}"), read_plan(game).spec.claims
    name = next(one for one in (name, *(f"{name}-{n}" for n in range(2, len(taken) + 3))) if one not in taken)
    entry = {"says": said, "test": tomlkit.string(test, literal="'" not in test)}
    text = tomlkit.dumps({"claims": {name: entry}})
    return BuiltEntry(name, said, text, with_entry(game.pack, STUDY, "claims", name, entry))


def _number(measured: ClaimSubject, plan: ClaimPlan) -> tuple[str, str]:
    """In the test, and in words. A chance is typed in percent."""
    try:
        size = float(read_number(plan.number.removesuffix("%").strip()))
    except CellError:
        raise QuintainError("Give a number to compare with, such as 2.5, or else another fighter.") from None
    return (f"{size / 100:.6g}", f"{figure(size)}%") if measured.is_chance else (f"{size:.6g}", figure(size))


def _text(typed: str) -> str:
    return json.dumps(typed, ensure_ascii=False)


def _name(words: str) -> str:
    return slug(words.encode("ascii", "ignore").decode().replace("_", " "))[:40].strip("-")
