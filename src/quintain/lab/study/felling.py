"""How many attacks fell a target, where one attack may leave it changed for the next."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from quintain.engine.budget import Budget
from quintain.engine.cast import Terms
from quintain.engine.duels.listing import list_duel
from quintain.engine.odds import AttackOdds, attack_cast, odds_of
from quintain.errors import ForbiddenError, LimitError
from quintain.lab.duel import duel_cast
from quintain.lab.picking import spaced
from quintain.lab.study.bench import Bench, Setup
from quintain.lab.study.profiles import Blow, Profile, targets_of
from quintain.lab.study.subjects import harm
from quintain.packs.game import Game
from quintain.packs.schema import FORMAT

LONGEST = 100  # attacks that are followed; a target that more often than not outlasts them gets no figure
AT_MOST, ROUGHLY = "at most", "roughly"
_SHORT_RUN, _LONG_RUN = 3, 8
_TOLERANCE = 1.15
_MOST_TRIED = 3
_MOST_CARRIED = 80
_BUDGET = Budget(steps=60_000, positions=4_000)
# A variant in which a duel is one side attacking once a round. The solver follows any state, for any number of rounds.
_DRILL = {
    "game.toml": f'format = {FORMAT}\nfields.drilling = {{ type = "yes/no" }}',
    "drill.rules": """
def turn(me):
    if me.drilling:
        one_attack(me, nearest_foe(me))
        between_attacks(me, nearest_foe(me))
""",
}


@dataclass(frozen=True)
class Felling:
    """The mean attacks that each entrant needs against one target: infinite if too many to tell, None if none would do.

    They are `carried` if each attack meets what the last one left. Otherwise each is fresh, and `doubt` is AT_MOST or
    ROUGHLY where that is known to be wrong.
    """

    needed: dict[str, float | None]
    carried: bool = False
    doubt: str = ""


def fellings(bench: Bench, profiles: Sequence[Profile]) -> dict[str, Felling]:
    drill, found = _Drill(bench), {}
    for target in targets_of(bench.game):
        blows = {profile.name: profile.blows[target] for profile in profiles if target in profile.blows}
        fresh = {name: blow.to_fell for name, blow in blows.items()}
        if not (doubt := drill.doubt(_varied([profile for profile in profiles if target in profile.blows], target))):
            found[target] = Felling(fresh)
        elif carried := drill.carried(blows):
            found[target] = Felling(carried, carried=True)
        else:
            found[target] = Felling(fresh, doubt=doubt)
    return found


def with_paces(profiles: Sequence[Profile], found: dict[str, Felling]) -> list[Profile]:
    """The profiles with how fast each fells the targets for which one attack's damage does not tell."""
    carried = {target: felling.needed for target, felling in found.items() if felling.carried}

    def paces(name: str) -> tuple[tuple[str, Fraction], ...]:
        counts = ((target, needed.get(name) or math.inf) for target, needed in carried.items())
        return tuple((target, round(Fraction(1 / count), 6)) for target, count in counts)

    return [replace(profile, paces=paces(profile.name)) for profile in profiles]


def _varied(profiles: Sequence[Profile], target: str) -> list[Blow]:
    """A few blows from strong to weak, and a few whose traits may leave something behind."""
    lasting = list({profile.lasting: profile for profile in profiles if profile.lasting}.values())
    picked = [
        group[index] for group in (profiles, lasting) for index in spaced(0, len(group) - 1, _MOST_TRIED) if group
    ]
    return list({profile.name: profile.blows[target] for profile in picked}.values())


class _Drill:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.game = bench, bench.game
        self.left = _MOST_CARRIED
        self.too_long: set[int] = set()

    def doubt(self, blows: Sequence[Blow]) -> str:
        """How far fresh attacks can be trusted, by short runs of real ones and a longer one, which uses up more."""
        runs = [*((blow, _SHORT_RUN) for blow in blows), *((blow, _LONG_RUN) for blow in blows[-1:])]
        gains = [gain for blow, length in runs if (gain := self._gain(blow.setup, length))]
        return "" if not gains else AT_MOST if min(gains) > 0 else ROUGHLY

    def _gain(self, setup: Setup, length: int) -> float:
        """How much more a run deals than so many fresh attacks: 0 if that is little, or cannot be told."""
        if length in self.too_long:
            return 0
        cast = attack_cast(self.game, setup.attacker, setup.target, setup.distance, attacks=length)
        try:
            real = self._harm(odds_of(cast, _BUDGET, approximate=True, idle_pins=True))
        except ForbiddenError:
            return 0
        except LimitError:
            self.too_long.add(length)
            return 0
        fresh = self._harm(self.bench.odds(setup)) * length
        return real - fresh if max(fresh, real) > _TOLERANCE * min(fresh, real) else 0

    def _harm(self, odds: AttackOdds) -> float:
        return float(harm(self.game, odds).mean)

    def carried(self, blows: dict[str, Blow]) -> dict[str, float | None]:
        """Empty unless every attacker can keep attacking, at a price that the study can pay."""
        if len(blows) > self.left:
            return {}
        try:
            needed = {name: self._needed(blow) for name, blow in blows.items()}
        except (ForbiddenError, LimitError):
            return {}
        self.left -= len(blows)
        return needed

    @cached_property
    def _variant(self) -> Game:
        return self.game.with_files(_DRILL)

    def _needed(self, blow: Blow) -> float | None:
        setup = blow.setup
        terms = Terms(self.bench.odds(setup).distance, first="a", rounds=LONGEST)
        listing = list_duel(duel_cast(self._variant, (*setup.attacker, "drilling"), setup.target, terms), _BUDGET)
        # scipy loads only once there is something to solve.
        from quintain.engine.duels.board import make_board
        from quintain.engine.duels.course import follow

        course = follow(make_board(listing), LONGEST)
        if not course.wins[0]:
            return None
        is_spent = course.draw > 0.01 and course.ends[-1] < max(course.ends) / 1000
        if is_spent or course.wins[1] > 0.01:
            raise ForbiddenError("The attacker cannot keep it up.")
        if course.draw > 0.5:
            return math.inf
        # Past the last round, the target falls at the rate that it has settled to.
        further = (course.draw + course.ends[-1]) / course.ends[-1] if course.draw and course.ends[-1] else 0
        return course.mean_rounds(LONGEST + further)
