"""Advice for a duel that is too large to solve: rules of thumb are tried on many sampled fights."""

import random
from collections import defaultdict
from dataclasses import replace

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import AskChoice, EndRun
from quintain.compiler.pipeline import compile_rules
from quintain.lab.advice.policy import (
    MOST_RULES,
    Policy,
    PolicyRule,
    RuleTest,
    all_but_each,
    tests_over,
    usable_readings,
)
from quintain.runtime.interpreter import Interpreter
from quintain.runtime.scenario import Scenario
from quintain.runtime.state import FightState
from quintain.solvers.sampling import sample_each
from quintain.solvers.scores import FightTotals
from quintain.work.progress import task

_WATCHED_STEPS = 20_000
_MOST_OPTIONS = 6
_SCREENING_FIGHTS, CONFIRMING_FIGHTS = 2_000, 20_000
_CANDIDATES_A_TRY = 10


def sampled_policy(scenario: Scenario, tries: int) -> Policy:
    """Rules of thumb by sampling. The scores come from fights that played no part in picking the rules."""
    seen, options = _watch(scenario)
    held: tuple[PolicyRule, ...] = ()
    plain = [PolicyRule(choice, option) for choice in options for option in sorted(options[choice])[:_MOST_OPTIONS]]
    with task("Sampling rules of thumb", MOST_RULES) as advance:
        for step in range(1, MOST_RULES + 1):
            leaders = _ranked(scenario, held, plain, step)
            refined = [
                rule._replace(tests=(test,))
                for rule in leaders[:tries]
                for test in _spread(list(tests_over(scenario.game, rule.choice, seen[rule.choice])), _CANDIDATES_A_TRY)
            ]
            finalists = _ranked(scenario, held, [*leaders[:tries], *refined], step)[:tries]
            trials = [held, *((rule, *held) for rule in finalists)]
            totals = _play(scenario, trials, CONFIRMING_FIGHTS, -step)
            best = max(range(len(trials)), key=lambda trial: totals[trial].score)
            if totals[best].score - totals[0].score <= 3 * totals[0].score_error + 1e-3:
                break
            held = trials[best]
            advance(1)
    confirmed = _play(scenario, [(), held, *all_but_each(held)], CONFIRMING_FIGHTS, 0)
    usual, score, *without = (one.score for one in confirmed)
    as_usual, by_rules = (one.results[2] / one.fights for one in confirmed[:2])
    return Policy(held, usual, score, without, (as_usual, by_rules))


def _spread(tests: list[RuleTest], most: int) -> list[RuleTest]:
    return tests[:: 1 + (len(tests) - 1) // most] if tests else []


def _ranked(scenario: Scenario, held: tuple[PolicyRule, ...], rules: list[PolicyRule], seed: int) -> list[PolicyRule]:
    """Best first, leaving out those that change no fight."""
    now, *totals = _play(scenario, [held, *((rule, *held) for rule in rules)], _SCREENING_FIGHTS, seed)
    scores = {rule: total.score for rule, total in zip(rules, totals, strict=True) if total != now}
    return sorted(scores, key=lambda rule: -scores[rule])


def _play(scenario: Scenario, trials: list[tuple[PolicyRule, ...]], fights: int, seed: int) -> list[FightTotals]:
    game, (me, foe) = scenario.game, scenario.fighters
    fighters = [me.with_pins([rule.text(game) for rule in rules]) for rules in trials]
    return sample_each([replace(scenario, fighters=[fighter, foe], deciding=()) for fighter in fighters], fights, seed)


def _watch(scenario: Scenario) -> tuple[dict[str, dict[str, set[int]]], dict[str, set[int]]]:
    """Plays a few fights step by step, to see which choices come up, with which options, in what circumstances."""
    compile_options = scenario.compile_options(RunMode.SOLVE)._replace(reads=usable_readings(scenario))
    interpreter = Interpreter(compile_rules(scenario.game.rules, compile_options, scenario.inputs))
    dice = random.Random(0)
    seen: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    options: dict[str, set[int]] = defaultdict(set)
    state = FightState(interpreter, scenario)
    for _ in range(_WATCHED_STEPS):
        if isinstance(state.step, EndRun):
            state = FightState(interpreter, scenario)
            continue
        values, weights = zip(*state.outcomes(), strict=True)
        if isinstance(step := state.step, AskChoice):
            if len(values) > 1:
                for name, value in state.pause.readings(state.asked).items():
                    seen[step.choice][name].add(value)
                options[step.choice].update(values)
            weights = (4 * len(values), *[1] * (len(values) - 1))
        total = sum(weights)
        state.apply(dice.choices(values, [weight / total for weight in weights])[0])
    return seen, options
