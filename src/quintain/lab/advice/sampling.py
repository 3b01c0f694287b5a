"""Advice for a duel that is too large to solve: rules of thumb are tried on many sampled fights."""

import random
from collections import defaultdict
from dataclasses import replace

from quintain.engine.cast import Cast
from quintain.engine.machine import Machine
from quintain.engine.native.sampling import Totals, sample_each
from quintain.engine.stepper import Stepper
from quintain.lab.advice.thumbs import (
    MOST_RULES,
    Learnt,
    Test,
    Thumb,
    all_but_each,
    tests_over,
    usable_readings,
    with_pins,
)
from quintain.language.compiling import compile_rules
from quintain.language.layout import Mode
from quintain.language.program import Choose, End
from quintain.work.progress import task

_WATCHED_STEPS = 20_000
_MOST_OPTIONS = 6
_SCREENING_FIGHTS, CONFIRMING_FIGHTS = 2_000, 20_000
_CANDIDATES_A_TRY = 10


def sampled_thumbs(cast: Cast, tries: int) -> Learnt:
    """The scores come from fights that played no part in picking the rules."""
    seen, options = _watch(cast)
    held: tuple[Thumb, ...] = ()
    plain = [Thumb(choice, option) for choice in options for option in sorted(options[choice])[:_MOST_OPTIONS]]
    with task("Sampling rules of thumb", MOST_RULES) as advance:
        for step in range(1, MOST_RULES + 1):
            leaders = _ranked(cast, held, plain, step)
            refined = [
                thumb._replace(tests=(test,))
                for thumb in leaders[:tries]
                for test in _spread(list(tests_over(cast.game, thumb.choice, seen[thumb.choice])), _CANDIDATES_A_TRY)
            ]
            finalists = _ranked(cast, held, [*leaders[:tries], *refined], step)[:tries]
            trials = [held, *((thumb, *held) for thumb in finalists)]
            totals = _play(cast, trials, CONFIRMING_FIGHTS, -step)
            best = max(range(len(trials)), key=lambda trial: totals[trial].score)
            if totals[best].score - totals[0].score <= 3 * totals[0].score_error + 1e-3:
                break
            held = trials[best]
            advance(1)
    usual, score, *without = (one.score for one in _play(cast, [(), held, *all_but_each(held)], CONFIRMING_FIGHTS, 0))
    return Learnt(held, usual, score, without)


def _spread(tests: list[Test], most: int) -> list[Test]:
    return tests[:: 1 + (len(tests) - 1) // most] if tests else []


def _ranked(cast: Cast, held: tuple[Thumb, ...], thumbs: list[Thumb], seed: int) -> list[Thumb]:
    """Best first, leaving out those that change no fight."""
    now, *totals = _play(cast, [held, *((thumb, *held) for thumb in thumbs)], _SCREENING_FIGHTS, seed)
    scores = {thumb: total.score for thumb, total in zip(thumbs, totals, strict=True) if total != now}
    return sorted(scores, key=lambda thumb: -scores[thumb])


def _play(cast: Cast, trials: list[tuple[Thumb, ...]], fights: int, seed: int) -> list[Totals]:
    game, (me, foe) = cast.game, cast.fighters
    fighters = [with_pins(game, me, [thumb.text(game) for thumb in thumbs]) for thumbs in trials]
    return sample_each([replace(cast, fighters=[fighter, foe], deciding=()) for fighter in fighters], fights, seed)


def _watch(cast: Cast) -> tuple[dict[str, dict[str, set[int]]], dict[str, set[int]]]:
    """Plays a few fights step by step, to see which choices come up, with which options, in what circumstances."""
    shape = cast.shape(Mode.SOLVE)._replace(reads=usable_readings(cast))
    machine, dice = Machine(compile_rules(cast.game.rules, shape, cast.sheet)), random.Random(0)
    seen: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    options: dict[str, set[int]] = defaultdict(set)
    stepper = Stepper(machine, cast)
    for _ in range(_WATCHED_STEPS):
        if isinstance(stepper.pause.step, End):
            stepper = Stepper(machine, cast)
            continue
        values, weights = zip(*stepper.pause.answers(stepper.asked), strict=True)
        if isinstance(step := stepper.pause.step, Choose):
            if len(values) > 1:
                for name, value in stepper.pause.readings(stepper.asked).items():
                    seen[step.choice][name].add(value)
                options[step.choice].update(values)
            weights = (4 * len(values), *[1] * (len(values) - 1))
        total = sum(weights)
        stepper.answer(dice.choices(values, [weight / total for weight in weights])[0])
    return seen, options
