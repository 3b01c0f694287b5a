"""Works out a study, one stage after another, so that each can be drawn while the next is worked out."""

from collections.abc import Generator, Iterator, Sequence
from os import cpu_count
from typing import Literal, NamedTuple

from quintain.errors import LimitError, QuintainError
from quintain.lab.balance.run import Balance, judge_balance
from quintain.lab.balance.survey import TooFewError, survey_game
from quintain.lab.charts import RATING_CHARTS, Chart
from quintain.lab.lineup import line_up
from quintain.lab.rating.records import Rating
from quintain.lab.rating.surveyed import rate_survey
from quintain.lab.study.chart_queries import ChartQuery
from quintain.lab.study.context import StudyContext
from quintain.lab.study.felling import AttacksToFell, attacks_to_fell
from quintain.lab.study.profiles import EntrantProfile, has_endless_reach, measure_profiles
from quintain.lab.study.tournament import Tournament
from quintain.runtime.options import Effort, Play, effort_named, play_named
from quintain.work.executors import workers
from quintain.work.progress import tracked

_MOST_WORKERS = 4  # Each costs over 100 MB, and a study should suit any machine.


class StudyOptions(NamedTuple):
    deep: bool = False
    jobs: int | None = None
    play: Play = "strong"
    effort: Effort = "normal"


def study_options(
    deep: bool = False, jobs: int | None = None, play: str = "strong", effort: str = "normal"
) -> StudyOptions:
    """The options as they are typed."""
    return StudyOptions(deep, jobs, play_named(play, ("usual", "strong")), effort_named(effort))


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


class LeftOut(NamedTuple):
    """Why a study has no survey of situations, or a deep one no ratings."""

    what: Literal["situations", "ratings"]
    why: QuintainError


StudyStage = AttackSurvey | ChartAnswer | Balance | Tournament | Rating | LeftOut


def run_study(context: StudyContext, options: StudyOptions) -> Generator[StudyStage, None, None]:
    attacks, game = context.attacks, context.game
    profiles = sorted(measure_profiles(attacks), key=lambda profile: -profile.mean_damage)
    yield AttackSurvey(profiles, attacks_to_fell(attacks, profiles), has_endless_reach(attacks))
    queries = [query for query in context.charts if options.deep or not query.spec.deep]
    yield from _answers([query for query in queries if not context.needs_duels(query)], context)
    if game.has_turns:
        jobs = options.jobs or (None if options.deep else min(_MOST_WORKERS, cpu_count() or 1))
        with workers(jobs) as pool, context.runner.on(pool):
            context.runner.solve(context.duels_needed([*queries, *context.claims.values()]))
            yield from _whole_fights(context, profiles, options)
    yield from _answers(list(filter(context.needs_duels, queries)), context)


def _whole_fights(
    context: StudyContext, profiles: Sequence[EntrantProfile], options: StudyOptions
) -> Iterator[StudyStage]:
    game = context.game
    try:
        survey = survey_game(game, line_up(game), context.runner, options.play, options.effort)
    except (TooFewError, LimitError) as error:
        yield LeftOut("situations", error)
        return
    yield Tournament(context, profiles, options.deep, survey.trials)
    yield (balance := judge_balance(survey))
    if options.deep and not context.plan.replaced_charts.issuperset(RATING_CHARTS):
        yield _rated(balance, options.effort)


def _answers(queries: list[ChartQuery], context: StudyContext) -> Iterator[ChartAnswer]:
    for query in tracked(queries, "Working out charts"):
        try:
            answer = ChartAnswer(query, context.charts_of(query))
        except QuintainError as error:
            answer = ChartAnswer(query, [], context.excuse(error, query.inherited))
        yield answer


def _rated(balance: Balance, effort: Effort) -> Rating | LeftOut:
    try:
        return rate_survey(balance, effort)
    except QuintainError as error:
        return LeftOut("ratings", error)
