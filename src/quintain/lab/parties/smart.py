"""Smart play in a party: the rules of thumb of each kind of fighter."""

from collections import Counter
from collections.abc import Sequence

from quintain.engine.cast import SIDES, Terms
from quintain.engine.fighters import Described, prepare
from quintain.lab.advice.advising import smart_pins
from quintain.lab.effort import Effort
from quintain.lab.parties.question import Group, Sampling
from quintain.packs.game import Game
from quintain.work.executors import workers
from quintain.work.jobs import run_jobs
from quintain.work.progress import reporting


def rules_of_thumb(game: Game, groups: Sequence[Group], terms: Terms, sampling: Sampling) -> list[tuple[str, ...]]:
    """Once for each kind of fighter, from a duel with the commonest kind on the other side."""
    kinds = [(side, me.numbers, *me.pins.values()) for side, _, me in groups]
    lessons = {}
    for kind, (side, _, me) in reversed(list(zip(kinds, groups, strict=True))):
        foes = Counter(group.fighter for group in groups if group.side != side for _ in range(group.counts[-1]))
        first = terms.first and SIDES[(SIDES.index(terms.first) + side) % 2]
        lessons[kind] = (me.texts, foes.most_common(1)[0][0].texts, terms._replace(first=first), sampling.effort)
    jobs = [(f"smart play {game.digest} {lesson!r}", (game, *lesson)) for lesson in lessons.values()]
    with workers(sampling.jobs if len(jobs) > 2 else 1) as pool:
        found = dict(zip(lessons, run_jobs(_learnt, jobs, pool, "Finding smart play"), strict=True))
    return [tuple(found[kind]) for kind in kinds]


def _learnt(job: tuple[Game, Described, Described, Terms, Effort]) -> tuple[str, ...]:
    game, me, foe, terms, effort = job
    with reporting(None):
        return smart_pins(game, prepare(game, me), prepare(game, foe), terms, effort)
