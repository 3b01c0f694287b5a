"""Learns how the seats that decide should play one match-up, and samples fights that are played so."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import pairwise
from math import sqrt
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.pipeline import compile_rules
from quintain.runtime.native.asking import AskingAssembler
from quintain.runtime.scenario import Scenario
from quintain.solvers.learning.loops import tables as t
from quintain.solvers.learning.nets import Weights
from quintain.solvers.learning.players import AskingKernel, FightStart, NetRunner
from quintain.solvers.positions import ProgressCallback
from quintain.solvers.sampling import FightSampler, cores_for

WARM_UP_FIGHTS = 400
_STAGES = 50  # of the schedule of settings, between which Ctrl-C is heard too
_RATE, _PULL, _MARGIN, _ENTROPY = 0.004, 0.003, 0.3, 0.02
_LAMBDA, _VALUE = 0.7, 1.0
_SPREAD, _POW = 0.0, 1
_SURE = 2.0  # standard errors by which learnt play must beat usual play to be kept


class LearningEffort(NamedTuple):
    """Each of `runs` learns for `fights`, or for fewer if they would pass that many `decisions`."""

    runs: int
    fights: int
    decisions: int
    trial_fights: int  # in which each run is tried against each other


class LearntPlay(NamedTuple):
    """The weights of a match-up's nets. Only the sides in `playing` have found anything better than usual play."""

    weights: Weights
    playing: tuple[int, ...]
    fights: int  # that it learnt from


class Learner:
    """One match-up. What it learns depends on the seed and the effort, and never on the number of cores."""

    def __init__(self, code: AskingKernel, starts: Sequence[FightStart], seed: int, jobs: int | None = None) -> None:
        self.code, self.starts, self.seed, self.jobs = code, starts, seed, jobs
        self.sides = tuple(sorted({code.scenario.sides[seat] for seat in code.scenario.deciding}))
        warm_up = NetRunner(code, None, t.WARM_UP, self.sides, starts[0], self._seed_for(0))
        self._play(warm_up, 0, WARM_UP_FIGHTS)
        self._decisions = warm_up.tape.counts[t.DECIDED] / WARM_UP_FIGHTS
        code.layout.narrow()

    @classmethod
    def of(cls, scenario: Scenario, seed: int, jobs: int | None = None, detailed: bool = False) -> Self:
        readings = scenario.game.rules.readings
        reads = frozenset((choice, name) for choice, names in readings.items() for name in names)
        options = scenario.compile_options(RunMode.SAMPLE)._replace(learning=True, detailed=detailed, reads=reads)
        program = compile_rules(scenario.game.rules, options, scenario.inputs)
        start = program.starting_registers(scenario.inputs)
        code = AskingKernel(scenario, AskingAssembler(program, start), optimised=OPT)
        return cls(code, [FightStart(start, scenario.narrator)], seed, jobs)

    def _seed_for(self, purpose: int) -> int:
        """Learning, its trials and the fights that are reported never share their dice."""
        return int(np.random.SeedSequence([self.seed % 2**64, purpose]).generate_state(1, np.uint64)[0])

    def _play(self, runner: NetRunner, first: int, stop: int) -> None:
        """The fights are shared evenly among the starts."""
        cuts = [first + (stop - first) * at // len(self.starts) for at in range(len(self.starts) + 1)]
        for start, (begin, end) in zip(self.starts, pairwise(cuts), strict=True):
            if len(self.starts) > 1:
                runner.begin(start.registers, start.narrator)
            runner.play(begin, end)

    def fights_for(self, effort: LearningEffort) -> int:
        return min(effort.fights, int(effort.decisions / self._decisions)) if self._decisions else 0

    def learn(self, effort: LearningEffort, advance: ProgressCallback | None = None) -> LearntPlay:
        fights, layout = self.fights_for(effort), self.code.layout
        runs = [layout.first_weights([self._seed_for(1), run]) for run in range(effort.runs)]
        if not fights:
            return LearntPlay(runs[0], (), 0)
        runners = [
            NetRunner(self.code, weights, t.TRAIN, self.sides, self.starts[0], self._seed_for(3 + run))
            for run, weights in enumerate(runs)
        ]
        with ThreadPoolExecutor(min(len(runs), cores_for(self.jobs))) as threads:
            for stage in range(_STAGES):
                span = fights * stage // _STAGES, fights * (stage + 1) // _STAGES
                list(threads.map(partial(self._train, left=1 - stage / _STAGES, span=span), runners))
                if advance:
                    advance(len(runs) * (span[1] - span[0]))
        trial_fights = max(WARM_UP_FIGHTS, effort.trial_fights * fights // effort.fights)
        return self._best_of(runs, trial_fights, advance)._replace(fights=fights * len(runs))

    def _train(self, runner: NetRunner, left: float, span: tuple[int, int]) -> None:
        settings = runner.tape.settings
        settings[t.RATE], settings[t.PULL] = _RATE * left, _PULL * left**2
        settings[t.MARGIN], settings[t.ENTROPY] = _MARGIN * left, _ENTROPY * left**_POW
        settings[t.LAMBDA], settings[t.VALUE] = _LAMBDA, _VALUE
        settings[t.SPREAD] = _SPREAD * left
        self._play(runner, *span)

    def _best_of(self, runs: list[Weights], fights: int, advance: ProgressCallback | None) -> LearntPlay:
        """Each side takes the run that does best against the other's worst for it; or usual play, unless that is beaten."""
        is_b = np.array(self.code.layout.row_sides, bool)[:, None]

        def paired(a: int | None, b: int | None) -> LearntPlay:
            playing = tuple(side for side, run in enumerate((a, b)) if run is not None)
            return LearntPlay(np.where(is_b, runs[b or 0], runs[a or 0]), playing, 0)

        @cache
        def tried(a: int | None, b: int | None) -> tuple[float, float]:
            play, seed = paired(a, b), self._seed_for(2)
            each = [self.sampler(play, seed, start).play_up_to(fights // len(self.starts) + 1) for start in self.starts]
            if advance:
                advance(0)
            return fmean(one.score for one in each), fmean(one.score_error for one in each) / sqrt(len(each))

        own: list[list[int | None]] = [[*range(len(runs))] if side in self.sides else [None] for side in (0, 1)]
        a = max(own[0], key=lambda a: min(tried(a, b)[0] for b in own[1]))
        b = min(own[1], key=lambda b: max(tried(a, b)[0] for a in own[0]))
        if tried(None, b)[0] > tried(a, b)[0]:
            a = None
        if tried(a, None)[0] < tried(a, b)[0]:
            b = None
        return paired(a, b)

    def sampler(self, play: LearntPlay, seed: int, start: FightStart | None = None) -> FightSampler:
        return FightSampler(partial(self.runner, play, t.PLAY, seed, start), self.jobs)

    def runner(self, play: LearntPlay, mode: int, seed: int, start: FightStart | None = None) -> NetRunner:
        return NetRunner(self.code, play.weights, mode, play.playing, start or self.starts[0], seed)


OPT = True
