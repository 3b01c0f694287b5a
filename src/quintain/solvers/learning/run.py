"""Learns how the seats that decide should play one match-up, and samples fights that are played so."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cache, partial
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.pipeline import compile_rules
from quintain.runtime.native.asking import AskingAssembler
from quintain.runtime.native.assembly import OutputSlot
from quintain.runtime.native.kernel import Kernel
from quintain.runtime.scenario import Scenario
from quintain.solvers.duels.native import no_progress
from quintain.solvers.learning.loops import tables as t
from quintain.solvers.learning.nets import NetWeights
from quintain.solvers.learning.players import AskingKernel, FightStart, NetRunner
from quintain.solvers.positions import ProgressCallback
from quintain.solvers.sampling import FightSampler, cores_for

_WARM_UP_FIGHTS = 400
_HUGE_COST = 5  # how many times as long each piece of work takes in code that is too large to optimise
_STAGES = 50  # of the schedule of settings
_WORK_A_SLICE = 150_000  # between which Ctrl-C is heard
_RATE, _PULL, _MARGIN, _SPREAD = 0.004, 0.003, 0.3, 0.003
# How long runs keep trying odd options, in turn. Some plans pay only when several choices change together.
_ENTROPIES = (0.25, 1.2)
# Work is counted in choices scored and turns taken. So much of it is shared among two runs, and among four.
_TWO_RUNS, _FOUR_RUNS = 1_500_000, 40_000_000
_BATCH = 1024  # decisions, for each step of the optimiser
_LONG_RUN, _SHORTEST = 3_000_000, 0.01  # work; and the least share of that which the settings follow
_FIGHTS_A_TRIAL = 30  # of learning, for each that tries what was learnt


class LearntPlay(NamedTuple):
    """The weights of a match-up's nets. Only the sides in `playing` have found anything better than usual play."""

    weights: NetWeights
    playing: tuple[int, ...]


class Learner:
    """One match-up. What it learns depends on the seed and the number of fights, and never on the number of cores."""

    def __init__(self, code: AskingKernel, starts: Sequence[FightStart], seed: int, jobs: int | None = None) -> None:
        self.code, self.starts, self.seed, self.jobs = code, starts, seed, jobs
        self.sides = tuple(sorted({code.scenario.sides[seat] for seat in code.scenario.deciding}))
        warm_up, rounds = NetRunner(code, None, t.WARM_UP, self.sides, starts[0], self._seed_for(0)), 0
        for _ in self._play(warm_up, 0, _WARM_UP_FIGHTS):
            rounds += warm_up.totals[OutputSlot.ROUNDS]
        scored = int(warm_up.tape.counts[t.SCORED])
        self._work_a_fight = (scored + rounds * code.party.size) / _WARM_UP_FIGHTS if scored else 0
        code.layout.narrow()

    @classmethod
    def of(cls, scenario: Scenario, seed: int, jobs: int | None = None, optimised: bool = True) -> Self:
        readings = scenario.game.rules.readings
        reads = frozenset((choice, name) for choice, names in readings.items() for name in names)
        options = scenario.compile_options(RunMode.SAMPLE)._replace(learning=True, detailed=True, reads=reads)
        program = compile_rules(scenario.game.rules, options, scenario.inputs)
        start = program.starting_registers(scenario.inputs)
        assembler = AskingAssembler(program, start)
        code = AskingKernel(scenario, assembler, Kernel(assembler, optimised))
        return cls(code, [FightStart(start, scenario.narrator)], seed, jobs)

    @property
    def has_choices(self) -> bool:
        return bool(self._work_a_fight)

    def fights_for(self, work: int) -> int:
        """A round number of fights, to two figures, that takes about so much work."""
        work //= _HUGE_COST if self.code.kernel.is_huge else 1
        fights = max(100, int(work / self._work_a_fight)) if self.has_choices else 0
        return round(fights, 2 - len(str(fights)))

    def learn(self, fights: int, advance: ProgressCallback = no_progress) -> LearntPlay:
        work = fights * self._work_a_fight
        count = 1 if work < _TWO_RUNS else 2 if work < _FOUR_RUNS else 4
        runs = [self.code.layout.first_weights([self._seed_for(1), run]) for run in range(count)]
        if not work:
            return LearntPlay(runs[0], ())
        runners = [
            NetRunner(self.code, weights, t.TRAIN, self.sides, self.starts[0], self._seed_for(3 + run))
            for run, weights in enumerate(runs)
        ]
        cuts = [fights // count * stage // _STAGES for stage in range(_STAGES + 1)]
        with ThreadPoolExecutor(min(count, cores_for(self.jobs))) as threads:
            for stage, span in enumerate(pairwise(cuts)):
                for run, runner in enumerate(runners):
                    _schedule(runner, 1 - stage / _STAGES, _ENTROPIES[run % len(_ENTROPIES)], work / count)
                self._train(runners, span, threads, advance)
        return self._best_of(runs, max(_WARM_UP_FIGHTS, fights // _FIGHTS_A_TRIAL), advance)

    def sampler(self, play: LearntPlay, seed: int, start: FightStart | None = None) -> FightSampler:
        return FightSampler(partial(self.runner, play, t.PLAY, seed, start), self.jobs)

    def runner(self, play: LearntPlay, mode: int, seed: int, start: FightStart | None = None) -> NetRunner:
        return NetRunner(self.code, play.weights, mode, play.playing, start or self.starts[0], seed)

    def _seed_for(self, purpose: int) -> int:
        """Learning, its trials and the fights that are reported never share their dice."""
        return int(np.random.SeedSequence([self.seed % 2**64, purpose]).generate_state(1, np.uint64)[0])

    def _play(self, runner: NetRunner, first: int, stop: int) -> Iterator[None]:
        """Shares the fights evenly among the starts, and pauses after each start."""
        cuts = [first + (stop - first) * at // len(self.starts) for at in range(len(self.starts) + 1)]
        for start, (begin, end) in zip(self.starts, pairwise(cuts), strict=True):
            if len(self.starts) > 1:
                runner.begin(start.registers, start.narrator)
            runner.play(begin, end)
            yield

    def _train(
        self, runners: Sequence[NetRunner], span: tuple[int, int], threads: Executor, advance: ProgressCallback
    ) -> None:
        """In slices of a fraction of a second, however long a stage is."""
        step = max(len(self.starts), int(_WORK_A_SLICE / self._work_a_fight))
        for first in range(*span, step):
            stop = min(first + step, span[1])
            list(threads.map(list, [self._play(runner, first, stop) for runner in runners]))
            advance(len(runners) * (stop - first))

    def _best_of(self, runs: list[NetWeights], fights: int, advance: ProgressCallback) -> LearntPlay:
        """Each side takes the run whose worst result against the other's is best; or usual play, if that is better."""
        is_b = np.array(self.code.layout.row_sides, bool)[:, None]

        def paired(a: int | None, b: int | None) -> LearntPlay:
            playing = tuple(side for side, run in enumerate((a, b)) if run is not None)
            return LearntPlay(np.where(is_b, runs[b or 0], runs[a or 0]), playing)

        @cache
        def score(a: int | None, b: int | None) -> float:
            samplers = (self.sampler(paired(a, b), self._seed_for(2), start) for start in self.starts)
            each = fights // len(self.starts) + 1
            return fmean(sampler.play_up_to(each, lambda _: advance(0)).score for sampler in samplers)

        own: list[list[int | None]] = [[*range(len(runs))] if side in self.sides else [None] for side in (0, 1)]
        a = max(own[0], key=lambda a: min(score(a, b) for b in own[1]))
        b = min(own[1], key=lambda b: max(score(a, b) for a in own[0]))
        if score(None, b) > score(a, b):
            a = None
        if score(a, None) < score(a, b):
            b = None
        return paired(a, b)


def _schedule(runner: NetRunner, left: float, entropy: float, work: float) -> None:
    """Everything fades as the share of the run that is `left` does. A short run takes bolder steps, more often."""
    settings, share = runner.tape.settings, min(1.0, max(_SHORTEST, work / _LONG_RUN))
    settings[t.BATCH], settings[t.RATE] = _BATCH * share**0.75, _RATE * left / share**0.25
    settings[t.MARGIN], settings[t.SPREAD] = _MARGIN * left, _SPREAD * left
    settings[t.PULL], settings[t.ENTROPY] = _PULL * left**2, entropy * share * left**4
