"""Advice where nothing can be solved: what strong play does against usual play, and rules of thumb that come near."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from quintain.lab.advice.policy import RuleOfThumb, all_but_each
from quintain.lab.caveats import Caveat
from quintain.lab.picking import grouped
from quintain.lab.stalls import DrawChance, stalls
from quintain.lab.strong_play import SamplingOptions, sample_strong
from quintain.records import Unpublished
from quintain.runtime.options import Effort
from quintain.runtime.scenario import Scenario
from quintain.solvers.scores import FightTotals
from quintain.work.progress import task

_FIGHTS = 20_000
_TRIAL_FIGHTS = 6_000


@dataclass(frozen=True)
class MemberAdvice:
    """For one kind of fighter. `first_targets` has how often strong play first goes for each foe."""

    name: str
    description: str
    rules_of_thumb: tuple[RuleOfThumb, ...]
    first_targets: dict[str, float]


@dataclass(frozen=True)
class PartyAdvice:
    """How to play a party. Each score is sampled from so many `fights`.

    `kept` is the share of strong play's gain over usual play that the rules keep.
    """

    members: tuple[MemberAdvice, ...]
    distance: int
    first: str | None
    usual_score: float
    rules_score: float
    strong_score: float
    kept: float | None
    fights: int
    learnt_from: int
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    caveats: Unpublished[tuple[Caveat, ...]]
    draws: Unpublished[tuple[float, float]]  # their chance as usual, and by the rules


_Rules = tuple[tuple[str, str], ...]  # each pin, after the description of those who follow it


def advise_party(scenario: Scenario, effort: Effort) -> PartyAdvice:
    totals, learning = sample_strong(scenario, SamplingOptions(_FIGHTS, 0, None, effort=effort))
    with task("Trying rules of thumb"):
        rules = _helpful(
            scenario, tuple((one.description, pin) for one in learning.habits for pin in one.rules_of_thumb)
        )
        tried = _play(scenario, [(), rules, *all_but_each(rules)], _FIGHTS, seed=0)
    usual, by_rules, *without = (one.score for one in tried)
    own = grouped((who, RuleOfThumb(pin, by_rules - less)) for (who, pin), less in zip(rules, without, strict=True))
    targets = {one.description: one.first_targets for one in learning.habits}
    party = {scenario.fighters[seat].text: scenario.fighters[seat].name for seat in scenario.deciding}
    gain = totals.score - usual
    return PartyAdvice(
        tuple(MemberAdvice(name, who, tuple(own.get(who, ())), targets.get(who, {})) for who, name in party.items()),
        scenario.options.distance,
        scenario.options.first,
        usual,
        by_rules,
        totals.score,
        min(1.0, max(0.0, by_rules - usual) / gain) if gain > 3 * totals.score_error else None,
        _FIGHTS,
        learning.fights,
        scenario.notes,
        scenario.warnings,
        stalls([DrawChance(totals.results[2] / _FIGHTS, scenario.options.rounds, _FIGHTS)], "fight"),
        (tried[0].results[2] / _FIGHTS, tried[1].results[2] / _FIGHTS),
    )


def _helpful(scenario: Scenario, rules: _Rules) -> _Rules:
    """A rule can be near to strong play and still do harm without the rest of it. The worst goes, until all help."""
    while rules:
        fewer = all_but_each(rules)
        with_all, *without = (one.score for one in _play(scenario, [rules, *fewer], _TRIAL_FIGHTS, seed=1))
        if max(without) < with_all:
            break
        rules = fewer[without.index(max(without))]
    return rules


def _play(scenario: Scenario, trials: Sequence[_Rules], fights: int, seed: int) -> list[FightTotals]:
    from quintain.solvers.sampling import sample_each

    def following(rules: _Rules) -> Scenario:
        fighters = [
            one.with_pins([pin for who, pin in rules if who == one.text and seat in scenario.deciding])
            for seat, one in enumerate(scenario.fighters)
        ]
        return replace(scenario, fighters=fighters, deciding=())

    return sample_each([*map(following, trials)], fights, seed)
