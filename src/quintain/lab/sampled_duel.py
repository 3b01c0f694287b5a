"""A duel that is too large to solve, sampled in its place."""

from quintain.lab.duel import Duel, Duelist, DuelSample, fight_duel
from quintain.lab.fight_details import StepTotals
from quintain.lab.stalls import DrawChance, stalls
from quintain.lab.strong_play import SamplingOptions, sample_strong, sample_usual
from quintain.runtime.interpreter import TooManyPositionsError, WorkLimits
from quintain.runtime.scenario import Scenario
from quintain.solvers.scores import wilson_interval

_SAMPLING = SamplingOptions(None, 0, None)


def solve_or_sample(scenario: Scenario, budget: WorkLimits) -> Duel:
    try:
        return fight_duel(scenario, budget)
    except TooManyPositionsError:
        pass
    if scenario.deciding:
        totals, learning = sample_strong(scenario, _SAMPLING, ends_stand_offs=False)
    else:
        totals, learning = sample_usual(scenario, _SAMPLING), None
    options, details = scenario.options, StepTotals(scenario, totals)
    a, b, draw = (count / totals.fights for count in totals.results)
    lengths = details.rounds()
    lengths[max(lengths)] -= details.unfinished / totals.fights
    fighters = tuple(
        Duelist(
            name,
            one.text,
            "strong" if seat in scenario.deciding else "usual",
            one.pin_texts,
            scenario.health(seat),
            None,
        )
        for seat, (name, one) in enumerate(zip(scenario.names, scenario.fighters, strict=True))
    )
    return Duel(
        a=a,
        b=b,
        draw=draw,
        score=totals.score,
        mean_rounds=totals.rounds / totals.fights,
        ends=tuple(lengths.get(length, 0.0) for length in range(1, max(lengths) + 1)),
        fighters=fighters,
        health_pool=scenario.game.spec.health,
        distance=options.distance,
        first=options.first,
        rounds=options.rounds,
        positions=0,
        notes=scenario.notes,
        warnings=scenario.warnings,
        caveats=stalls([DrawChance(draw, options.rounds, totals.fights)], "duel"),
        sampled=DuelSample(totals.fights, _SAMPLING.seed, *wilson_interval(totals.score, totals.fights), learning),
    )
