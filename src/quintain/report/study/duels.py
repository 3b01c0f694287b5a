"""The charts and findings of a study's duels."""

from collections.abc import Iterator

from quintain.formats import figure, named, percentage, plural, spoken
from quintain.lab.charts import Chart, ChartPoint
from quintain.lab.picking import in_order, leaders
from quintain.lab.study.tournament import SkippedDuels, Tournament
from quintain.report.caveats import draw_warnings
from quintain.report.study.records import Finding, StudyPart, StudySection
from quintain.runtime.interpreter import TooManyPositionsError
from quintain.runtime.options import USUAL
from quintain.solvers.scores import PLACES

_SECTION = "Duels"
_INTRO = (
    "Whole fights, where resources run out and effects have time to pay. A side's score is its chance to win plus half "
    "the chance of a draw. A point of score is one percentage point."
)
_OFTEN = 0.05  # the chance of a draw that is worth a finding
_NOTICEABLE = 0.05  # points of score


def duels_part(tournament: Tournament) -> StudyPart:
    noun, fighter = tournament.context.game.spec.compare.noun, tournament.context.duels.fighter
    worth = list(_worth(tournament, noun))
    charts = [*(_heat(tournament, noun, name, start) for name, start in tournament.starts.items()), *worth]
    findings = [*(Finding(_SECTION, f"{chart.title}.", chart.name) for chart in charts), *_stalemates(tournament)]
    if not worth and (tried := tournament.with_choices()):
        findings.append(Finding(_SECTION, f"With {named(tried)}, no choice gains anything over the usual one."))
    method = (
        "A duel is solved over every position that it can reach, in floating point. "
        f"It is a draw after {USUAL.rounds} rounds."
    )
    if fighter:
        method += f" Beside its {noun}, each side is described as “{fighter}”, unless a chart says more."
    skipped = tuple(_skipped(one, tournament.deep) for one in tournament.skipped[:3])
    draws = [
        *(draw for start in tournament.starts.values() for draw in tournament.field_draws(start)),
        *tournament.chooser_draws(),
    ]
    warnings = (*draw_warnings(draws, "duel"), *skipped)
    return StudyPart(
        (StudySection(_SECTION, tuple(charts), _INTRO),), tuple(findings), (method,) if charts else (), warnings
    )


def _skipped(skipped: SkippedDuels, deep: bool) -> str:
    subject, why = skipped
    would_help = " `--deep` allows larger duels." if not deep and isinstance(why, TooManyPositionsError) else ""
    if isinstance(subject, int):
        return f"The duels from distance {subject} are left out. {why.message}{would_help}"
    return f"What choices are worth with {subject} is left out. {why.message}{would_help}"


def _stalemates(tournament: Tournament) -> Iterator[Finding]:
    draws = tournament.draws()
    if often := [(duel, chance) for duel, chance in draws if chance >= _OFTEN]:
        worst, chance = max(often, key=lambda pair: round(pair[1], 6))
        names = {fighter.texts: name for name, fighter in tournament.fighters.items()}
        a, b = (names.get(one.texts) or (one.texts[-1] if one.texts else one.name) for one in worst.a + worst.b)
        text = (
            f"Of {len(draws):,} duels, {len(often):,} often {'runs' if len(often) == 1 else 'run'} to the limit of "
            f"{USUAL.rounds} rounds, which is a draw and scores as even. From distance {worst.options.distance}, "
            f"{a} against {b} ends so {percentage(chance)} of the time."
        )
        yield Finding(_SECTION, text)


def _heat(tournament: Tournament, noun: str, name: str, start: int) -> Chart:
    scores = tournament.scores(start)
    means = {
        one: round((sum(row.values()) - 0.5) / (len(row) - 1), PLACES) for one, row in scores.items() if len(row) > 1
    }
    order = sorted(means, key=lambda one: -means[one])
    best, worst = leaders(means), leaders({one: -mean for one, mean in means.items()})
    among = f"{len(order)} {plural(noun)}" + (" that span the game" if len(order) < tournament.count else "")
    title = (
        f"From distance {start}, {named(best)} {'duels' if len(best) == 1 else 'duel'} best of {among} "
        f"(a mean score of {percentage(means[best[0]])}), and {named(worst)} worst ({percentage(means[worst[0]])})"
    )
    blanks = " A blank is a duel too large to solve." if any(len(row) < len(scores) for row in scores.values()) else ""
    others = f"every {noun}, and " if len(scores) < tournament.count else ""
    more = "" if tournament.deep else f" `--deep` adds {others}a start from afar."
    return Chart(
        name,
        "heat",
        f"From distance {start}, no {noun} has an edge in a duel" if best == worst else title,
        tuple(ChartPoint(a, scores[a][b], b) for a in order for b in order if b in scores[a]),
        noun.capitalize(),
        "Score of the row",
        "Against",
        f"Both sides make the usual choices. Blue favours the row, and orange the column.{blanks}{more}",
        percent=True,
        guides=(0.5,),
        draws=tuple(tournament.field_draws(start)),
    )


def _worth(tournament: Tournament, noun: str) -> Iterator[Chart]:
    points = [
        ChartPoint(spoken(choice), max(0.0, 100 * lost), name) for name, choice, lost in tournament.choice_worth()
    ]
    if not any(point.y > _NOTICEABLE for point in points):
        return
    points.sort(key=lambda point: -point.y)
    top, names = points[0], in_order(point.series for point in points)
    which = "choice that matters most" if len({point.x for point in points}) > 1 else "one choice that comes up"
    title = f"The {which} is {top.x}, worth {figure(top.y, 1)} points of score with {top.series}"
    caption = (
        f"A best player meets a usual one with the same {noun}. Each figure is the percentage points of score "
        "that it loses if it must make that one choice as usual. A choice that never comes up is not shown."
    )
    lost, draws = "Score lost without it (points)", tuple(tournament.chooser_draws())
    if len(names) > 3:
        turned = tuple(ChartPoint(point.series, point.y, str(point.x)) for point in points)
        yield Chart("choices", "heat", title, turned, noun.capitalize(), lost, "Choice", caption, draws=draws)
    else:
        yield Chart("choices", "bars", title, tuple(points), "Choice", lost, noun.capitalize(), caption, draws=draws)
