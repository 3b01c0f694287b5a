"""Scenarios and scores straight from descriptions."""

from quintain.lab.duel import duel_scenario, solve
from quintain.runtime.fighters import make_fighter
from quintain.solvers.attacks import attack_scenario


def attack_scenario_of(game, attacker, target, *more, **options):
    return attack_scenario(make_fighter(game, attacker), make_fighter(game, target), *more, **options)


def duel_scenario_of(game, a, b, options, best=None):
    return duel_scenario(make_fighter(game, a), make_fighter(game, b), options, best)


def duel_score(game, a, b, options, best=None):
    return solve(duel_scenario_of(game, a, b, options, best))[1].score
