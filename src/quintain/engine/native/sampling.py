"""Many fights, on every core."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from math import sqrt
from threading import Lock

from loky import cpu_count

from quintain.engine.cast import Cast
from quintain.engine.narration import Narrator
from quintain.engine.native.assembly import Assembler, Out
from quintain.engine.native.kernel import Kernel, Runner
from quintain.engine.positions import Tick
from quintain.engine.scores import score_of
from quintain.language.compiling import compile_rules
from quintain.language.layout import Mode

_BATCH_SECONDS, _SMALLEST_SHARE = 0.02, 250
_WORTH_OPTIMISING = 500_000  # fights times fighters


@dataclass(frozen=True)
class Totals:
    """Sums over the fights played. `results` counts wins for A, wins for B and draws; the last two go by seat."""

    results: tuple[int, ...]
    rounds: int
    falls: tuple[int, ...]
    health_left: tuple[int, ...]

    @property
    def fights(self) -> int:
        return sum(self.results)

    @property
    def score(self) -> float:
        return score_of(self.results[0], self.results[2]) / self.fights

    @property
    def score_error(self) -> float:
        """One standard error of the score."""
        return sqrt(max(0.0, (self.results[0] + self.results[2] / 4) / self.fights - self.score**2) / self.fights)


class Sampler:
    """Plays the fights numbered 0, 1, 2 and so on. What each gives depends only on the seed and its number."""

    def __init__(
        self, kernel: Kernel, start: Sequence[int], narrator: Narrator, seed: int, jobs: int | None, entry: int = 0
    ) -> None:
        cores = 1 if jobs == 1 else cpu_count()
        self._runners = [Runner(kernel, start, narrator, seed, entry) for _ in range(min(jobs or cores, cores))]
        self._lock = Lock()
        self._next = self._stop = 0

    def begin(self, start: Sequence[int], narrator: Narrator) -> None:
        """Turns to another match-up that the same code serves."""
        self._next = 0
        for runner in self._runners:
            runner.begin(start, narrator)

    def play_up_to(self, fights: int, tick: Tick | None = None) -> Totals:
        self._stop = fights
        if len(self._runners) == 1:
            self._keep_playing(self._runners[0], tick)
        else:
            self._play_on_threads(tick)
        sums = [sum(column) for column in zip(*(runner.totals[Out.RESULTS :] for runner in self._runners), strict=True)]
        return Totals(tuple(sums[:3]), sums[3], tuple(sums[4::2]), tuple(sums[5::2]))

    def _play_on_threads(self, tick: Tick | None) -> None:
        with ThreadPoolExecutor(len(self._runners)) as threads:
            told = self._next
            try:
                playing = {threads.submit(self._keep_playing, runner) for runner in self._runners}
                while playing:
                    done, playing = wait(playing, timeout=0.1, return_when="FIRST_EXCEPTION")
                    for thread in done:
                        thread.result()
                    reached = self._next
                    if tick:
                        tick(reached - told)
                    told = reached
            finally:
                self._stop = 0

    def _keep_playing(self, runner: Runner, tick: Tick | None = None) -> None:
        """In short batches, so that progress shows and Ctrl-C is heard."""
        batch = 1
        while True:
            with self._lock:
                # Batches shrink toward the end, so that the threads finish together.
                share = max(_SMALLEST_SHARE, (self._stop - self._next) // (2 * len(self._runners)))
                first, stop = self._next, min(self._stop, self._next + min(batch, share))
                if first >= stop:
                    return
                self._next = stop
            began = time.perf_counter()
            runner.play(first, stop)
            batch = (stop - first) * (4 if time.perf_counter() - began < _BATCH_SECONDS / 2 else 1)
            if tick:
                tick(stop - first)


def sampler_for(cast: Cast, seed: int, expected_fights: int, jobs: int | None = None) -> Sampler:
    """With code made for this one match-up."""
    program = compile_rules(cast.game.rules, cast.shape(Mode.SAMPLE), cast.sheet)
    start = program.starting_registers(cast.sheet)
    kernel = Kernel(Assembler(program, start), expected_fights * len(cast.fighters) >= _WORTH_OPTIMISING)
    return Sampler(kernel, start, cast.narrator, seed, jobs)


def sample_each(casts: Sequence[Cast], fights: int, seed: int, tick: Tick | None = None) -> list[Totals]:
    """Many match-ups of one game and one size, on one core, with one piece of code that serves them all."""
    policies = tuple(sorted({policy for cast in casts for policy in cast.policies}))
    casts = [replace(cast, shared_policies=policies) for cast in casts]
    # Which rolls could be fused or dropped, and so the dice of a match-up, would depend on the other match-ups.
    shape = max((cast.shape(Mode.SAMPLE) for cast in casts), key=lambda shape: shape.swaps)._replace(as_written=True)
    shared = [cells[0] if len(set(cells)) == 1 else None for cells in zip(*(cast.sheet for cast in casts), strict=True)]
    program = compile_rules(casts[0].game.rules, shape, shared)
    kernel = Kernel(Assembler(program, None), fights * len(casts) * shape.count >= _WORTH_OPTIMISING)
    sampler, totals = Sampler(kernel, [], casts[0].narrator, seed, jobs=1), []
    for cast in casts:
        sampler.begin(program.starting_registers(cast.sheet), cast.narrator)
        totals.append(sampler.play_up_to(fights))
        if tick:
            tick(1)
    return totals
