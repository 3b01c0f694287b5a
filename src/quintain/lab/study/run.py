"""Works out a study, one stage after another, so that each can be drawn while the next is worked out."""

from collections.abc import Generator, Iterator
from concurrent.futures import Executor
from typing import NamedTuple

from quintain.errors import QuintainError
from quintain.lab.charts import RATING_CHARTS, Chart
from quintain.lab.rating.entries import line_up
from quintain.lab.rating.records import Rating
from quintain.lab.study.chart_queries import ChartQuery
from quintain.lab.study.context import StudyContext
from quintain.lab.study.dominance import Dominated, find_dominated
from quintain.lab.study.felling import AttacksToFell, attacks_to_fell, with_paces
from quintain.lab.study.profiles import EntrantProfile, has_endless_reach, measure_profiles, with_unmeasured
from quintain.lab.study.tournament import Tournament
from quintain.packs.game import Game
from quintain.work.executors import workers
from quintain.work.progress import tracked

_QUICK_WORKERS = 2  # Each costs about 90 MB, and a quick study should suit any machine.


class AttackSurvey(NamedTuple):
    """Every entrant's single attacks, the most damaging first, and how many of them fell each target."""

    profiles: list[EntrantProfile]
    to_fell: dict[str, AttacksToFell]
    has_endless_reach: bool


class ChartAnswer(NamedTuple):
    """The charts of one entry of study.toml, each with its finding; or else this game's `problem` with it."""

    query: ChartQuery
    charts: list[tuple[Chart, str]]
    problem: str = ""


# An error says why a deep study has no ratings. The list holds those that a rival outdoes, once duels are counted.
StudyStage = AttackSurvey | ChartAnswer | Tournament | Rating | QuintainError | list[Dominated]


def run_study(context: StudyContext, deep: bool = False, jobs: int | None = None) -> Generator[StudyStage, None, None]:
    attacks, hidden = context.attacks, context.plan.replaced_charts
    profiles = sorted(with_unmeasured(attacks, measure_profiles(attacks)), key=lambda profile: -profile.mean_damage)
    to_fell = attacks_to_fell(attacks, profiles)
    yield AttackSurvey(profiles, to_fell, has_endless_reach(attacks))
    dominated = find_dominated(with_paces(profiles, to_fell))
    queries = [query for query in context.charts if deep or not query.spec.deep]
    yield from _answers([query for query in queries if not context.needs_duels(query)], context)
    if context.game.has_turns:
        tournament = Tournament(context, profiles, deep, hidden)
        with workers(jobs or (None if deep else _QUICK_WORKERS)) as pool, context.runner.on(pool):
            asked = context.duels_needed([*queries, *context.claims.values()])
            context.runner.solve([*tournament.duels(), *tournament.trap_duels(dominated).values(), *asked])
            dominated = list(tournament.after_trap_duels(dominated))
            yield tournament
            if deep and not hidden.issuperset(RATING_CHARTS):
                yield _rated(context.game, pool)
    if len(profiles) > 1:
        yield dominated
    yield from _answers(list(filter(context.needs_duels, queries)), context)


def _answers(queries: list[ChartQuery], context: StudyContext) -> Iterator[ChartAnswer]:
    for query in tracked(queries, "Working out charts"):
        try:
            answer = ChartAnswer(query, context.charts_of(query))
        except QuintainError as error:
            answer = ChartAnswer(query, [], context.excuse(error, query.inherited))
        yield answer


def _rated(game: Game, pool: Executor) -> Rating | QuintainError:
    # scipy loads only for the studies that need it.
    from quintain.lab.rating.run import rate_lineup

    try:
        return rate_lineup(game, line_up(game), pool)
    except QuintainError as error:
        return error
