"""Runs a search for the fewest and smallest changes that meet the goals, and gives its answer."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import NamedTuple

from quintain.errors import FilePlace, QuintainError, suggest
from quintain.lab.caveats import Caveat
from quintain.lab.difference import BothDraws, Difference, FigureChange, VerdictChange, compare_games
from quintain.lab.study.claims import Verdict
from quintain.lab.tuning.parameters import read_parameters, with_changes
from quintain.lab.tuning.search import Candidate, CandidateSearch, SearchSpace
from quintain.lab.tuning.trials import SCREENING, CandidateTrial, GoalTester, TuningGoals, run_trial
from quintain.packs.cells import TomlValue
from quintain.packs.game import Game
from quintain.packs.identity import game_key
from quintain.records import Unpublished
from quintain.runtime.options import Effort, Play
from quintain.work.jobs import run_jobs
from quintain.work.progress import task

MOST_COUNTED = 10**15  # Any reader of JSON holds a whole number of this size exactly.


@dataclass(frozen=True)
class Tuning:
    """The best `changes` found, by cell or ruling. Unless `met`, they are the nearest miss, which may be no change.

    `proved` means that nothing smaller meets the goals or, for a miss, that nothing does. Of the `possible`
    combinations of what is `free` (None if past MOST_COUNTED), `tried` were. `kept` claims had to go on holding, and a
    miss may leave some `broken`. If a goal reads `ratings`, they are here, lowest first, with the later one's margin.
    """

    game: str
    met: bool
    changes: dict[str, TomlValue]
    proved: bool
    goals: dict[str, VerdictChange]
    kept: tuple[str, ...]
    broken: tuple[str, ...]
    free: dict[str, tuple[TomlValue, ...]]
    tried: int
    possible: int | None
    ratings: tuple[FigureChange, ...]
    diff: Difference | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    caveats: Unpublished[tuple[Caveat, ...]]
    draws: Unpublished[BothDraws]  # of the fights behind the goals
    play: Unpublished[Play]
    files: tuple[str, ...] = ()


class TuningEffort(NamedTuple):
    """How many changed games are tried at most, and how many at once. Rating one takes far longer than a claim."""

    trials: int
    rated_trials: int
    batch: int


TUNING_EFFORTS = {
    "quick": TuningEffort(200, 100, 4),
    "normal": TuningEffort(1_000, 250, 8),
    "thorough": TuningEffort(10_000, 1_000, 32),
}


def run_tuning(
    game: Game,
    goals: Sequence[str],
    free: Sequence[str],
    drop: Sequence[str],
    play: Play,
    effort: Effort,
    pool: Executor,
) -> Tuning:
    work = TUNING_EFFORTS[effort]
    if not goals:
        raise QuintainError("Say what to aim for with --goal: a claim's name, or an expression that must be true.")
    if not free:
        raise QuintainError("Say what may change with --free: a ruling, or a cell as TABLE.ROW.COLUMN.")
    wanted = TuningGoals(tuple(dict.fromkeys(goal.strip() for goal in goals)), (), play, effort)
    before, space = GoalTester(game, wanted, effort, pool), SearchSpace(read_parameters(game, free))
    others = _other_claims(before, drop, pool)
    wanted = wanted._replace(kept=tuple(name for name, verdict in others.items() if verdict.holds))
    start = _start(before, wanted, pool)
    budget = work.rated_trials if before.reads_ratings else work.trials
    search = _search(game, space, wanted._replace(start=start.miss), start, budget, work.batch, pool)
    changes = space.settings(search.best)
    after = GoalTester(with_changes(game, changes.items()), wanted, effort, pool, game) if changes else before
    verdicts = {text: VerdictChange(_verdict(before, text), _verdict(after, text)) for text in wanted.goals}
    is_sampled = any(map(before.context.is_sampled, before.goals.values())) or any(
        others[name].samples for name in wanted.kept
    )
    not_kept = tuple(name for name, verdict in others.items() if verdict.unsettled)
    was = (*before.rating_draws, *(draw for one in verdicts.values() for draw in one.before.draws))
    now = (*after.rating_draws, *(draw for one in verdicts.values() for draw in one.after.draws))
    is_surveyed = play == "strong" and before.reads_ratings
    caveats = list(_caveats(search, wanted, before.reads_ratings, is_sampled, not_kept))
    if is_surveyed:
        field = before.ratings.survey.field
        caveats += [Caveat("only some rated", (len(field.entrants), field.able))] * (len(field.entrants) < field.able)
    if is_surveyed and changes and search.is_met and GoalTester(after.game, wanted, effort, pool).try_goals().miss:
        caveats.append(Caveat("met only here"))
    diff = compare_games(game, after.game, pool, effort if is_surveyed else None) if changes else None
    if diff and play == "strong" and game.has_turns and not is_surveyed:
        diff = replace(diff, caveats=(*diff.caveats, Caveat("not surveyed")))
    return Tuning(
        game=game.name,
        met=search.is_met,
        changes=changes,
        proved=search.is_proved,
        goals=verdicts,
        kept=wanted.kept,
        broken=tuple(search.tried[search.best].broken),
        free={parameter.name: parameter.values for parameter in space.parameters},
        tried=len(search.tried),
        possible=space.size if space.size <= MOST_COUNTED else None,
        ratings=_ratings(before, after),
        diff=diff,
        notes=(),
        warnings=(),
        caveats=tuple(caveats),
        draws=(was, now),
        play=play,
    )


def _other_claims(tester: GoalTester, drop: Iterable[str], pool: Executor) -> dict[str, Verdict]:
    """The verdict on each claim that is neither a goal nor dropped."""
    context = tester.context
    claims = dict(context.claims)
    for name in map(str.strip, drop):
        if name not in context.claims:
            message = f'There is no claim called "{name}".{suggest(name, context.claims)}'
            raise QuintainError(message, FilePlace(f"--drop {name}"))
        if name in tester.goals:
            raise QuintainError(f'"{name}" is given to both --goal and --drop. Leave one out.')
        claims.pop(name, None)
    with context.runner.on(pool):
        context.runner.solve(context.duels_needed(claims.values()))
    return {name: context.verdict(one, figures=False) for name, one in claims.items() if name not in tester.goals}


def _start(before: GoalTester, wanted: TuningGoals, pool: Executor) -> CandidateTrial:
    """The unchanged game's trial. Any fault in a goal comes out here, and a row that a goal names is a suspect."""
    start = before.try_goals()
    if before.reads_ratings and start.miss:
        # Misses are compared by the screening's ratings, and these fill the cache for every trial.
        screened = GoalTester(before.game, wanted, SCREENING, pool).try_goals()
        start = screened if screened.miss else start
    return start._replace(culprits=[*start.culprits, *(goal.text for goal in before.goals.values())])


def _search(
    game: Game, space: SearchSpace, wanted: TuningGoals, start: CandidateTrial, trials: int, batch: int, pool: Executor
) -> CandidateSearch:
    total = min(trials, space.size)

    def run(candidates: Sequence[Candidate]) -> list[CandidateTrial]:
        changed = map(space.settings, candidates)
        jobs = ((f"tune {game_key(game)} {sorted(one.items())} {wanted}", (game, one, wanted)) for one in changed)
        results = run_jobs(run_trial, jobs, pool, f"Tried {len(search.tried):,} of at most {total:,}; the next batch")
        advance(len(candidates))
        return [CandidateTrial(*result) for result in results]

    search = CandidateSearch(space, start, run, trials, batch)
    with task("Trying changes", total - 1) as advance:
        search.run()
    return search


def _verdict(tester: GoalTester, text: str) -> Verdict:
    # Inherited, so that a goal with no value in this game is told as that, and not as a fault.
    return tester.context.verdict(replace(tester.goals[text], inherited=True))


def _ratings(before: GoalTester, after: GoalTester) -> tuple[FigureChange, ...]:
    if not before.reads_ratings:
        return ()
    old = {name: standing.score for name, standing in before.ratings.standings.items()}
    moves = (
        FigureChange(name, "", old.get(name), now.score, now.margin) for name, now in after.ratings.standings.items()
    )
    return tuple(sorted(moves, key=lambda move: move.after or 0))


def _caveats(
    search: CandidateSearch, wanted: TuningGoals, reads_ratings: bool, is_sampled: bool, not_kept: tuple[str, ...]
) -> Iterator[Caveat]:
    space = search.space
    if blocked := [
        one for one, trial in search.tried.items() if trial.meets_goals and trial.broken and not trial.is_unsettled
    ]:
        smallest = min(blocked, key=lambda one: (len(search.tried[one].broken), space.rank(one)))
        if not search.is_met or space.cost(smallest) < space.cost(search.best):
            yield Caveat("breaks a claim", (space.settings(smallest), search.tried[smallest].broken))
    if close := [one for one, trial in search.tried.items() if trial.is_unsettled]:
        smallest = min(close, key=space.rank)
        if not search.is_met or space.cost(smallest) < space.cost(search.best):
            yield Caveat("unsettled change", (space.settings(smallest), search.tried[smallest].broken))
    if not_kept:
        yield Caveat("unsettled claims", not_kept)
    if is_sampled:
        yield Caveat("uses samples")
    if reads_ratings:
        yield Caveat("uses ratings", (wanted.play, wanted.effort, SCREENING))
    if not search.is_exhaustive:
        yield Caveat("not exhaustive", (wanted.effort,))
    elif not search.is_proved:
        yield Caveat("not proved", (search.is_met, reads_ratings, is_sampled))
