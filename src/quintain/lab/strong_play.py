"""Sampled fights under any play. Strong play is learnt for the match-up, kept in the cache, and held to usual play."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from quintain import limits
from quintain.errors import within
from quintain.lab.habits import Habits
from quintain.lab.picking import spaced
from quintain.packs.game import Game
from quintain.runtime.options import SIDES, Effort, Play, effort_named, play_named
from quintain.runtime.scenario import Scenario
from quintain.solvers.scores import FightTotals, wilson_interval
from quintain.work.cache import ResultCache
from quintain.work.progress import task

if TYPE_CHECKING:
    from quintain.solvers.learning.run import Learner, LearntPlay
    from quintain.solvers.learning.watching import Decisions
    from quintain.solvers.sampling import FightSampler

USUAL_FIGHTS = 40_000
STAND_OFF = 0.05  # the chance of a draw that strong play may add before it counts as waiting for the limit
_HALF_A_POINT = 0.005
_CHECK_EVERY = 2_000
_BRIEF_WORK, _BRIEF_FIGHTS = 500_000, 10_000  # which take less time than optimising their code would
_WORK: dict[Effort, int] = {"quick": 2_500_000, "normal": 12_000_000, "thorough": 80_000_000}


class LearningWork(NamedTuple):
    """An effort that is so many choices scored and turns taken, however many fights that comes to."""

    work: int


class SamplingOptions(NamedTuple):
    """`plays` go by side. An `effort` that is a number is the fights to learn from."""

    fights: int | None
    seed: int
    jobs: int | None
    plays: tuple[Play, Play] = ("usual", "usual")
    effort: Effort | int | LearningWork | None = None
    batches: int = 1  # in how many equal parts a given number of `fights` is played

    @property
    def play(self) -> Play | Literal["mixed"]:
        return self.plays[0] if self.plays[0] == self.plays[1] else "mixed"


@dataclass(frozen=True)
class Learning:
    """What `sides` learnt from so many `fights`. `usual_score` is side A's score had they not.

    Those in `kept_usual` found nothing better. The choices in `stand_off` are left as usual, as they led to waiting.
    """

    sides: tuple[str, ...]
    fights: int
    usual_score: float
    kept_usual: tuple[str, ...]
    stand_off: tuple[str, ...]
    habits: tuple[Habits, ...]


class StrongPlay(NamedTuple):
    """Play that was learnt from so many `fights`, and its sample. That of `usual` play is made on demand."""

    totals: FightTotals
    learner: "Learner"
    play: "LearntPlay"
    fights: int
    held: tuple[str, ...]
    usual: Callable[[], FightTotals]

    def watched(self) -> dict[tuple[int, str], "Decisions"]:
        from quintain.solvers.learning.watching import watch

        return watch(self.learner, self.play) if self.play.playing else {}


def sampling_options(
    fights: int | None, seed: int, jobs: int | None, plays: Sequence[str | None], effort: str | int | None
) -> SamplingOptions:
    """The options of `fight` and `day`, as they are typed. `plays` is for both sides, for A, and for B."""
    both, *own = (play and play_named(play, ("usual", "smart", "strong")) for play in plays)
    a, b = (play or both or "usual" for play in own)
    return SamplingOptions(fights, seed, jobs, (a, b), None if effort is None else learning_effort(effort))


def learning_effort(typed: str | int) -> Effort | int:
    """
    >>> learning_effort("20,000"), learning_effort("Quick")
    (20000, 'quick')
    """
    digits = re.sub(r"[,_\s]", "", str(typed))
    if re.fullmatch(r"-?\d{1,18}", digits, re.ASCII):
        return within("The number of fights to learn from", int(digits), 1, limits.VALUE)
    return effort_named(str(typed))


def waiting_choices(game: Game) -> tuple[str, ...]:
    """Those by which two sides can put off a fight for good."""
    return tuple(name for name, choice in game.spec.choices.items() if not choice.smart)


def held_to_usual(scenario: Scenario, choices: Sequence[str]) -> Scenario:
    pins = [f"{choice}=usual" for choice in choices]
    seats = enumerate(scenario.fighters)
    return replace(scenario, fighters=[one.with_pins(pins * (at in scenario.deciding)) for at, one in seats])


def sample_usual(scenario: Scenario, sampling: SamplingOptions) -> FightTotals:
    # llvmlite loads only for the commands that sample.
    from quintain.solvers.sampling import sampler_for

    expected = sampling.fights or USUAL_FIGHTS
    return _sample(sampler_for(replace(scenario, deciding=()), sampling.seed, expected, sampling.jobs, True), sampling)


def sample_strong(
    scenario: Scenario, sampling: SamplingOptions, ends_stand_offs: bool = True
) -> tuple[FightTotals, Learning]:
    """As `play_strongly`, with all that a reader is told of the learning."""
    from quintain.lab.imitation import habits_of

    found = play_strongly(scenario, sampling, ends_stand_offs)
    sides = tuple(SIDES[side] for side in found.learner.sides)
    kept = tuple(SIDES[side] for side in found.learner.sides if side not in found.play.playing)
    habits = habits_of(scenario, found.watched())
    return found.totals, Learning(sides, found.fights, found.usual().score, kept, found.held, habits)


def play_strongly(scenario: Scenario, sampling: SamplingOptions, ends_stand_offs: bool = True) -> StrongPlay:
    """The seats that decide play strongly. One such side never gets less than the same sample of usual play."""
    usual, held = cache(partial(sample_usual, scenario, sampling)), tuple[str, ...]()
    learner, play, fights = learn(scenario, sampling)
    totals = _sample(learner.sampler(play, sampling.seed), sampling) if play.playing else usual()
    waiting = waiting_choices(scenario.game) if ends_stand_offs else ()
    if waiting and _unfinished(totals) > STAND_OFF and _unfinished(totals) > _unfinished(usual()) + STAND_OFF:
        learner, play, _ = learn(held_to_usual(scenario, waiting), sampling._replace(effort=fights))
        totals, held = _sample(learner.sampler(play, sampling.seed), sampling) if play.playing else usual(), waiting
    if len(play.playing) == 1 and (totals.score - usual().score) * (1 - 2 * play.playing[0]) < 0:
        totals, play = usual(), play._replace(playing=())
    return StrongPlay(totals, learner, play, fights, held, usual)


def learn(scenario: Scenario, sampling: SamplingOptions) -> tuple["Learner", "LearntPlay", int]:
    """With the number of fights that it learnt from. The cache holds only the weights, which are numbers."""
    import numpy as np

    from quintain.solvers.learning.players import LOOPS
    from quintain.solvers.learning.run import Learner, LearntPlay

    effort = sampling.effort or "normal"
    is_brief = (
        effort.work <= _BRIEF_WORK
        if isinstance(effort, LearningWork)
        else isinstance(effort, int) and effort <= _BRIEF_FIGHTS
    )
    with task("Preparing to learn") as advance:
        LOOPS.compile(advance)
        learner = Learner.of(scenario, sampling.seed, sampling.jobs, optimised=not is_brief)
    if isinstance(effort, int):
        fights = effort * learner.has_choices
    else:
        fights = learner.fights_for(effort.work if isinstance(effort, LearningWork) else _WORK[effort])
    key = f"learnt {scenario.key} {fights} {sampling.seed}"
    with ResultCache() as results:
        stored = results.get(key)
    untaught = learner.learn(0).weights
    if stored and len(numbers := b64decode(stored["weights"])) == untaught.nbytes:
        weights = np.frombuffer(numbers, untaught.dtype).reshape(untaught.shape).copy()
        return learner, LearntPlay(weights, tuple(stored["playing"])), fights
    with task("Learning to play", fights) as advance:
        play = learner.learn(fights, advance)
    with ResultCache() as results:
        results.put(key, {"weights": b64encode(play.weights.tobytes()).decode(), "playing": play.playing})
    return learner, play, fights


def _unfinished(totals: FightTotals) -> float:
    return sum(totals.details.get("unfinished", ())) / totals.fights


def _sample(sampler: "FightSampler", sampling: SamplingOptions) -> FightTotals:
    with task("Fighting", sampling.fights) as advance:
        stops = spaced(0, sampling.fights or _CHECK_EVERY, sampling.batches + 1)[1:]
        *earlier, totals = (sampler.play_up_to(stop, advance) for stop in stops)
        while not sampling.fights and _widest_margin(totals) > _HALF_A_POINT:
            totals = sampler.play_up_to(totals.fights + _CHECK_EVERY, advance)
    return totals._replace(earlier=tuple(earlier))


def _widest_margin(totals: FightTotals) -> float:
    """Among the chances of each result: of the whole, and of each step if it is a day."""
    shares = (count / totals.fights for count in (*totals.results, *totals.details["result"]))
    return max(abs(end - share) for share in shares for end in wilson_interval(share, totals.fights))
