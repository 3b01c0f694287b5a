"""How many attacks fell a target, where one attack may leave it changed for the next."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from quintain.errors import ForbiddenError, LimitError
from quintain.lab.duel import duel_scenario
from quintain.lab.picking import thinned
from quintain.lab.study.attacks import AttackCache, AttackSetup, harm
from quintain.lab.study.profiles import BestAttack, EntrantProfile, best_against, targets_of
from quintain.packs.game import Game
from quintain.packs.schema import FORMAT
from quintain.runtime.interpreter import WorkLimits
from quintain.runtime.options import FightOptions
from quintain.solvers.attacks import odds_of
from quintain.solvers.duels.listing import list_duel

LONGEST = 100  # attacks that are followed; a target that more often than not outlasts them gets no figure
Doubt = Literal["", "upper bound", "rough"]
_SHORT_RUN, _LONG_RUN = 3, 8
_TOLERANCE = 1.15
_FALLING_TOLERANCE = 0.001
_MOST_TRIED = 3
_MOST_CARRIED = 80
_BUDGET = WorkLimits(steps=60_000, positions=4_000)
# A variant in which a duel is one side attacking once a round. The solver follows any state, for any number of rounds.
_ONLY_ATTACKING = {
    "game.toml": f'format = {FORMAT}\nfields.drilling = {{ type = "yes/no" }}',
    "drill.rules": """
def turn(me):
    if me.drilling:
        one_attack(me, nearest_foe(me))
        between_attacks(me, nearest_foe(me))
""",
}


@dataclass(frozen=True)
class AttacksToFell:
    """The mean attacks that each entrant needs against one target: infinite if too many to tell, None if none would do.

    They are `carried` if each attack meets what the last one left. Otherwise each is fresh, and `doubt` says where
    that is known to be wrong. They are `guessed` if fresh, where more than an attack's hurt can fell a target.
    """

    needed: dict[str, float | None]
    carried: bool = False
    doubt: Doubt = ""
    guessed: bool = False


def attacks_to_fell(attacks: AttackCache, profiles: Sequence[EntrantProfile]) -> dict[str, AttacksToFell]:
    repeated, found = _RepeatedAttacks(attacks), {}
    for target in targets_of(attacks.game):
        best_attacks = best_against(profiles, target)
        fresh = {name: best.to_fell for name, best in best_attacks.items()}
        able = [profile for profile in profiles if profile.name in best_attacks]
        tried = _varied(able, target)
        if not (doubt := repeated.doubt(tried) or repeated.doubt_of_falling(tried)):
            found[target] = AttacksToFell(fresh)
        elif carried := repeated.carried(best_attacks):
            found[target] = AttacksToFell(carried, carried=True)
        else:
            found[target] = AttacksToFell(fresh, doubt=doubt, guessed=repeated.falls_otherwise)
    return found


def _varied(profiles: Sequence[EntrantProfile], target: str) -> list[BestAttack]:
    """A few attacks from strong to weak, and a few whose traits may leave something behind."""
    lasting = list({profile.lasting: profile for profile in profiles if profile.lasting}.values())
    picked = [*thinned(profiles, _MOST_TRIED), *thinned(lasting, _MOST_TRIED)]
    return list({profile.name: profile.best_attacks[target] for profile in picked}.values())


class _RepeatedAttacks:
    def __init__(self, attacks: AttackCache) -> None:
        self.attacks, self.game = attacks, attacks.game
        self.left = _MOST_CARRIED
        self.too_long: set[int] = set()
        conditions = self.game.spec.conditions.values()
        self.falls_otherwise = self.game.rules.has_own_falls or any(one.each_turn for one in conditions)

    def doubt(self, best_attacks: Sequence[BestAttack]) -> Doubt:
        """How far fresh attacks can be trusted, by short runs of real ones and a longer one, which uses up more."""
        if self.falls_otherwise:
            return "rough"
        runs = [*((best, _SHORT_RUN) for best in best_attacks), *((best, _LONG_RUN) for best in best_attacks[-1:])]
        gains = [gain for best, length in runs if (gain := self._gain(best.setup, length))]
        return "" if not gains else "upper bound" if min(gains) > 0 else "rough"

    def doubt_of_falling(self, best_attacks: Sequence[BestAttack]) -> Doubt:
        """Where other pools drain before health, whether a target falls just as they run out, and no sooner."""
        harmful = [best for best in best_attacks if best.to_fell]
        if not harmful or not self.game.spec.endurance:
            return ""
        best = min(harmful, key=lambda one: one.to_fell or 0)
        try:
            real, fresh = self._needed(best) or math.inf, best.to_fell or math.inf
        except (ForbiddenError, LimitError):
            odds = self.attacks.odds(best.setup)
            return "" if odds.chance_to_fell == harm(self.game, odds).at_least(odds.endurance) else "rough"
        if math.isclose(real, fresh, rel_tol=_FALLING_TOLERANCE) or min(real, fresh) > LONGEST:
            return ""
        return "upper bound" if real < fresh else "rough"

    def _gain(self, setup: AttackSetup, length: int) -> float:
        """How much more a run deals than so many fresh attacks: 0 if that is little, or cannot be told."""
        if length in self.too_long:
            return 0
        scenario = replace(setup, attacks=length).scenario
        try:
            real = float(harm(self.game, odds_of(scenario, _BUDGET, approximate=True, idle_pins=True)).mean)
        except ForbiddenError:
            return 0
        except LimitError:
            self.too_long.add(length)
            return 0
        fresh = float(harm(self.game, self.attacks.odds(setup)).mean) * length
        return real - fresh if max(fresh, real) > _TOLERANCE * min(fresh, real) else 0

    def carried(self, best_attacks: dict[str, BestAttack]) -> dict[str, float | None]:
        """Empty unless every attacker can keep attacking, at a price that the study can pay."""
        if len(best_attacks) > self.left:
            return {}
        try:
            needed = {name: self._needed(best) for name, best in best_attacks.items()}
        except (ForbiddenError, LimitError):
            return {}
        self.left -= len(best_attacks)
        return needed

    @cached_property
    def _variant(self) -> Game:
        return self.game.with_files(_ONLY_ATTACKING)

    def _needed(self, best: BestAttack) -> float | None:
        setup = best.setup
        options = FightOptions(self.attacks.odds(setup).distance, first="a", rounds=LONGEST)
        repeating = setup.changed("drilling", game=self._variant)
        listing = list_duel(duel_scenario(repeating.attacker, repeating.target, options), _BUDGET)
        # numpy loads only once there is something to solve.
        from quintain.solvers.duels.graph import build_graph
        from quintain.solvers.duels.outcome import propagate

        outcome = propagate(build_graph(listing), LONGEST)
        if not outcome.wins[0]:
            return None
        is_spent = outcome.draw > 0.01 and outcome.ends[-1] < max(outcome.ends) / 1000
        if is_spent or outcome.wins[1] > 0.01:
            raise ForbiddenError("The attacker cannot keep it up.")
        if outcome.draw > 0.5:
            return math.inf
        # Past the last round, the target falls at the rate that it has settled to.
        further = (outcome.draw + outcome.ends[-1]) / outcome.ends[-1] if outcome.draw and outcome.ends[-1] else 0
        return outcome.mean_rounds(LONGEST + further)
