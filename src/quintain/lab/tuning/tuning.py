"""Puts a search together: what must hold, what may change, and what is said of the answer."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import NamedTuple

from quintain.errors import Place, QuintainError, listed, suggest
from quintain.lab.difference.comparing import compare
from quintain.lab.difference.records import Evidence, Move
from quintain.lab.effort import Effort, Play
from quintain.lab.study.records import Verdict
from quintain.lab.tuning.knobs import read_knobs, turned
from quintain.lab.tuning.records import MOST_COUNTED, Tuning
from quintain.lab.tuning.search import Search
from quintain.lab.tuning.space import Candidate, Space
from quintain.lab.tuning.trials import SCREENING, Brief, Examiner, Trial, run_trial
from quintain.packs.cells import shown
from quintain.packs.game import Game
from quintain.work.jobs import run_jobs
from quintain.work.progress import task


class Workload(NamedTuple):
    """How many changed games are tried at most, and how many at once. Rating one takes far longer than a claim."""

    trials: int
    rated_trials: int
    batch: int


EFFORTS = {"quick": Workload(200, 100, 4), "normal": Workload(1_000, 250, 8), "thorough": Workload(10_000, 1_000, 32)}


def run_tuning(
    game: Game,
    goals: Sequence[str],
    free: Sequence[str],
    drop: Sequence[str],
    play: Play,
    effort: Effort,
    pool: Executor,
) -> Tuning:
    work = EFFORTS[effort]
    if not goals:
        raise QuintainError("Say what to aim for with --goal: a claim's name, or an expression that must be true.")
    if not free:
        raise QuintainError("Say what may change with --free: a ruling, or a cell as TABLE.ROW.COLUMN.")
    brief = Brief(tuple(dict.fromkeys(goal.strip() for goal in goals)), (), play, effort)
    before, space = Examiner(game, brief, effort, pool), Space(read_knobs(game, free))
    brief = brief._replace(kept=_kept(before, drop, pool))
    start = _start(before, brief, pool)
    budget = work.rated_trials if before.reads_ratings else work.trials
    search = _search(game, space, brief._replace(start=start.miss), start, budget, work.batch, pool)
    changes = space.changes(search.best)
    after = Examiner(turned(game, changes.items()), brief, effort, pool) if changes else before
    return Tuning(
        game=game.name,
        met=search.is_met,
        changes=changes,
        proved=search.is_proved,
        goals={text: Evidence(_verdict(before, text), _verdict(after, text)) for text in brief.goals},
        kept=brief.kept,
        broken=tuple(search.tried[search.best].broken),
        free={knob.name: knob.values for knob in space.knobs},
        tried=len(search.tried),
        possible=space.size if space.size <= MOST_COUNTED else None,
        ratings=_ratings(before, after),
        diff=compare(game, after.game, pool) if changes else None,
        notes=tuple(_notes(search, brief, before.reads_ratings)),
    )


def _kept(examiner: Examiner, drop: Iterable[str], pool: Executor) -> tuple[str, ...]:
    inquiry = examiner.inquiry
    claims = dict(inquiry.claims)
    for name in map(str.strip, drop):
        if name not in inquiry.claims:
            message = f'There is no claim called "{name}".{suggest(name, inquiry.claims)}'
            raise QuintainError(message, Place(f"--drop {name}"))
        if name in examiner.goals:
            raise QuintainError(f'"{name}" is given to both --goal and --drop. Leave one out.')
        claims.pop(name, None)
    inquiry.ring.solve(inquiry.duels_needed([*claims.values()]), pool)
    return tuple(name for name, claim in claims.items() if name not in examiner.goals and inquiry.holds(claim))


def _start(before: Examiner, brief: Brief, pool: Executor) -> Trial:
    """The unchanged game's trial. Any fault in a goal comes out here, and a row that a goal names is a suspect."""
    start = before.try_goals()
    if before.reads_ratings and start.miss:
        # Misses are compared by the screening's ratings, and these fill the cache for every trial.
        screened = Examiner(before.game, brief, SCREENING, pool).try_goals()
        start = screened if screened.miss else start
    return start._replace(culprits=[*start.culprits, *(goal.text for goal in before.goals.values())])


def _search(game: Game, space: Space, brief: Brief, start: Trial, trials: int, batch: int, pool: Executor) -> Search:
    total = min(trials, space.size)

    def run(candidates: Sequence[Candidate]) -> list[Trial]:
        changed = map(space.changes, candidates)
        jobs = ((f"tune {game.digest} {sorted(one.items())} {brief}", (game, one, brief)) for one in changed)
        results = run_jobs(run_trial, jobs, pool, f"Tried {len(search.tried):,} of at most {total:,}; the next batch")
        advance(len(candidates))
        return [Trial(*result) for result in results]

    search = Search(space, start, run, trials, batch)
    with task("Trying changes", total - 1) as advance:
        search.run()
    return search


def _verdict(examiner: Examiner, text: str) -> Verdict:
    goal = examiner.goals[text]
    # Inherited, so that a goal with no value in this game is told as that, and not as a fault.
    return examiner.inquiry.verdict(replace(goal, inherited=True))


def _ratings(before: Examiner, after: Examiner) -> tuple[Move, ...]:
    if not before.reads_ratings:
        return ()
    old = {name: standing.score for name, standing in before.standings.items()}
    moves = (Move(name, "", old.get(name), now.score, now.margin) for name, now in after.standings.items())
    return tuple(sorted(moves, key=lambda move: move.after or 0))


def _notes(search: Search, brief: Brief, reads_ratings: bool) -> Iterator[str]:
    space = search.space
    blocked = [one for one, trial in search.tried.items() if trial.meets_goals and trial.broken]
    if blocked:
        smallest = min(blocked, key=lambda one: (len(search.tried[one].broken), space.rank(one)))
        if not search.is_met or space.cost(smallest) < space.cost(search.best):
            settings = listed(f"{name}={shown(value)}" for name, value in space.changes(smallest).items())
            drops = " ".join(f"--drop {name}" for name in search.tried[smallest].broken)
            yield f"With {settings} the goals are met, but a claim that holds now fails. To allow that, add {drops}."
    if reads_ratings:
        yield (
            f"Ratings are those of `rate --play {brief.play} --effort {brief.effort}`."
            + f" Each change was first screened at --effort {SCREENING}." * (brief.effort != SCREENING)
        )
    if search.is_exhaustive and not search.is_proved:
        why = "by ratings, which are partly sampled" if reads_ratings else "because they pass a limit"
        yield f"Every {'smaller ' * search.is_met}combination was tried, but some were turned down {why}."
    elif not search.is_proved:
        yield "Free fewer things" + ", or raise --effort," * (brief.effort != "thorough") + " to try a larger share."
