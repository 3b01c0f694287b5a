"""A game as a designer's answers describe it, and the usual answers of the three templates."""

import re
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from quintain.packs.cells import whole_dice
from quintain.rolls.notation import parse_dice
from quintain.rolls.odds import totals
from quintain.rolls.tree import CountSuccesses, DicePool, pools_of, standing_alone

MOVE_AND_ACTION = "move-and-action"


class CheckDice(NamedTuple):
    """The dice of a roll to hit. `sides` is a number, or F for Fudge dice."""

    number: int
    sides: str

    def __str__(self) -> str:
        return f"{self.number if self.number > 1 else ''}d{self.sides}"

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.sides == "F" else range(1, int(self.sides) + 1)

    @property
    def lowest(self) -> int:
        return self.number * self.faces[0]

    @property
    def highest(self) -> int:
        return self.number * self.faces[-1]

    @property
    def mean(self) -> float:
        return (self.lowest + self.highest) / 2

    @property
    def spread(self) -> float:
        return sqrt(self.number * (len(self.faces) ** 2 - 1) / 12)

    @property
    def is_percentile(self) -> bool:
        return self == (1, "100")

    @property
    def step(self) -> int:
        """A bonus that is worth about what +1 is on a d20."""
        return 5 if self.is_percentile else 1

    def with_one_more(self, keep: str) -> str:
        """One die more, keeping the highest ("kh") or the lowest ("kl").

        >>> CheckDice(1, "20").with_one_more("kh"), CheckDice(2, "6").with_one_more("kl")
        ('2d20kh', '3d6kl2')
        """
        return f"{self.number + 1}d{self.sides}{keep}{self.number if self.number > 1 else ''}"


def check_dice(text: str) -> CheckDice | None:
    """Up to four like dice, or None for any other text."""
    found = re.fullmatch(r"([1-4]?) ?d ?([2-9]|[1-9]\d|100|f)", text.casefold().replace("%", "100"), re.ASCII)
    return CheckDice(int(found[1] or 1), found[2].upper()) if found else None


def armor_roll(name: str, text: str) -> str:
    """Any roll whose odds can be worked out, in tidy notation; or nothing, if the text has no dice.

    >>> [armor_roll("Armor", text) for text in ("1D4", "3d6 cs≥5", "3")]
    ['d4', '3d6cs>=5', '']
    """
    if not re.search(r"d\s*[\d%{f]", text, re.IGNORECASE) or not pools_of(roll := whole_dice(name, text)):
        return ""
    totals(roll)
    return re.sub(r"^1d", "d", standing_alone(roll))


@dataclass(frozen=True)
class Answers:
    """One value for each of the questions, by its name. One that was not asked is empty, or 0."""

    roll: str
    dice: str
    success: int
    explodes: str
    defending: str
    ties: str
    extremes: str
    margin: str
    critical: str
    critical_on: str
    armor: str
    harm: str
    threshold: int
    penalty_every: int
    zero: str
    actions: str
    repeats: str
    first: str
    levels: int
    abilities: str
    health: int
    injuries: int
    growth: int
    points: int
    skill: str
    attribute: str
    power: int
    protection: str
    defense: int
    shield: int
    template: str = ""

    @property
    def rolls(self) -> bool:
        return self.roll != "none"

    @property
    def check(self) -> CheckDice:
        """The dice of the roll to hit. Where it has no fixed ones, a d20 serves for other rolls."""
        return check_dice(self.dice) or CheckDice(1, "20")

    @property
    def has_criticals(self) -> bool:
        return self.critical not in ("", "none")

    @property
    def has_keen(self) -> bool:
        """Whether a critical hit can be made easier."""
        return self.has_criticals and self.critical_on != "doubles"

    @property
    def soaks(self) -> bool:
        return self.armor in ("subtracts", "rolled")

    @property
    def soak_dice(self) -> DicePool | None:
        """A usual fighter's armor, if that is dice whose successes are counted."""
        roll = parse_dice(self.protection) if self.armor == "rolled" and self.protection != "none" else None
        match roll:
            case DicePool(modifiers=(*_, CountSuccesses(failure=None))):
                return roll
        return None

    @property
    def has_abilities(self) -> bool:
        return self.abilities != "none"

    @property
    def has_attribute(self) -> bool:
        return self.attribute != "none"

    @property
    def has_initiative(self) -> bool:
        return self.first not in ("sides", "players")

    @property
    def has_saves(self) -> bool:
        return self.has_abilities or self.zero in ("dying", "save")

    @property
    def initiative_dice(self) -> str:
        return "d20" if self.roll == "under" else str(self.check)

    @property
    def save_number(self) -> int:
        """What a save must reach; or, rolling under, the usual save. It succeeds about half the time."""
        return 4 if self.roll == "step" else int(self.check.mean) + (self.roll != "under")

    @property
    def health_name(self) -> str:
        return self.harm if self.harm in ("wounds", "stamina") else "health"


def _template(**answers: object) -> dict[str, str]:
    shared = {"armor": "subtracts", "attribute": "hit", "power": 3, "critical": "double-roll", "shield": 1}
    return {name: str(answer) for name, answer in (shared | answers).items()}


TEMPLATE_ANSWERS = {
    "d20": _template(roll="target", critical="double-dice", attribute="both", protection=0, shield=2)
    | {"health": "20", "skill": "2", "defense": "14"},
    "pool": _template(roll="pool", margin="adds", critical_on=3, health=14, skill=3, defense=2, protection=1),
    "opposed": _template(roll="opposed", margin="half", critical_on=8, health=16, skill=2, defense=3, protection=1),
}
