"""The ways in which one attack can be made, by the attacker's choices among words."""

from fractions import Fraction
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from quintain.errors import ForbiddenError
from quintain.lab.attacks import Odds
from quintain.packs.game import Game
from quintain.packs.study_file import read_plan
from quintain.rolls.distribution import Distribution
from quintain.runtime.fighters import make_fighter
from quintain.solvers.attacks import attack_scenario, odds_of

_MOST_WAYS = 40


class AttackWay(NamedTuple):
    """The pins that make an attack so, and the mean of each measure."""

    pins: tuple[str, ...]
    means: dict[str, Fraction]


def attack_ways(game: Game, odds: Odds) -> tuple[AttackWay | None, AttackWay | None]:
    """The way that this attack takes, if it is always the same; and the one that deals most, if that is more.

    The choices are those by which the game's study tells attacks apart, or else all that this attack can be pinned
    to. Pins of the attacker's own stay.
    """
    me, foe = make_fighter(game, odds.attacker), make_fighter(game, odds.target)

    @cache
    def measures_with(*pins: str) -> dict[str, Distribution]:
        try:
            return odds_of(attack_scenario(me.with_pins(pins), foe, odds.distance, odds.targets, odds.attacks)).measures
        except ForbiddenError:
            return {}

    declared = me.game.spec.choices
    of_words = [name for name, choice in declared.items() if choice.type == "word" and choice.smart]
    choices = [name for name in read_plan(game).spec.attacks.choices if name in declared] or of_words
    options = ([f"{name}={one}" for one in me.game.pin_options(name)] for name in choices if name not in me.pins)
    open_pins = [[pin for pin in pins if measures_with(pin)] for pins in options]
    own = tuple(pin.text for name in choices for pin in me.pins.get(name, ()))
    ways, taken = [], None
    for pins in islice(product(*filter(None, open_pins)), _MOST_WAYS):
        if not (measures := measures_with(*pins)):
            continue
        ways.append(AttackWay((*own, *pins), {name: Fraction(one.mean) for name, one in measures.items()}))
        if not taken and all(one.chances == odds.measures[name].chances for name, one in measures.items()):
            taken = ways[-1]
    best = max(ways, key=lambda way: way.means[odds.main], default=None)
    is_better = best and best.means[odds.main] > odds.measures[odds.main].mean
    return taken if taken and taken.pins else None, best if is_better else None
