"""The charts and findings of a study's duels."""

from collections.abc import Iterator
from itertools import combinations

from quintain.engine.cast import USUAL
from quintain.engine.scores import PLACES
from quintain.lab.charts import Chart, Point
from quintain.lab.picking import leaders
from quintain.lab.study.duels import Tournament
from quintain.lab.study.records import Finding, Part, Section
from quintain.lab.study.ring import Outcome
from quintain.lab.wording import figure, named, percentage, spoken

SECTION = "Duels"
_INTRO = (
    "Whole fights, where resources run out and effects have time to pay. A side's score is its chance to win plus half "
    "the chance of a draw. A point of score is one percentage point."
)
_OFTEN = 0.05  # the chance of a draw that is worth a finding
_NOTICEABLE = 0.05  # points of score


def duels_part(tournament: Tournament) -> Part:
    ring, noun, worth = tournament.ring, tournament.ring.game.spec.compare.noun, list(_worth(tournament))
    charts = [*(_heat(tournament, name, start) for name, start in tournament.starts.items()), *worth]
    fighter = f" Beside its {noun}, each side is described as “{ring.fighter}”, unless a chart says more."
    method = (
        "A duel is solved over every position that it can reach, in floating point. "
        f"It is a draw after {USUAL.rounds} rounds.{fighter * bool(ring.fighter)}"
    )
    return Part(
        (Section(SECTION, tuple(charts), _INTRO),),
        (
            *(Finding(SECTION, f"{chart.title}.", chart.name) for chart in charts),
            *_stalemates(tournament),
            *(() if worth else _no_choice_matters(tournament)),
        ),
        (method,) if charts else (),
        tuple(tournament.skipped[:3]),
    )


def _stalemates(tournament: Tournament) -> Iterator[Finding]:
    """Of the duels in usual play, including those that the designer's charts and claims ask for."""
    draws = {
        bout: outcome.draws
        for bout, outcome in tournament.ring.solved().items()
        if not bout.best and bout.terms.rounds == USUAL.rounds
    }
    if often := [bout for bout, chance in draws.items() if chance >= _OFTEN]:
        worst = max(often, key=lambda bout: round(draws[bout], 6))
        names = {texts: name for name, texts in tournament.texts.items()}
        a, b = (names.get(side, side[-1]) for side in (worst.a, worst.b))
        text = (
            f"Of {len(draws):,} duels, {len(often):,} often {'runs' if len(often) == 1 else 'run'} to the limit of "
            f"{USUAL.rounds} rounds, which is a draw and scores as even. From distance {worst.terms.distance}, "
            f"{a} against {b} ends so {percentage(draws[worst])} of the time."
        )
        yield Finding(SECTION, text)


def _heat(tournament: Tournament, name: str, start: int) -> Chart:
    ring, noun = tournament.ring, tournament.ring.game.spec.compare.noun
    scores = {one: {one: 0.5} for one in tournament.field}
    for a, b in combinations(tournament.field, 2):
        if isinstance(outcome := ring.outcome(tournament.pair(a, b, start)), Outcome):
            scores[a][b], scores[b][a] = outcome.score, 1 - outcome.score
    means = {
        one: round((sum(row.values()) - 0.5) / (len(row) - 1), PLACES) for one, row in scores.items() if len(row) > 1
    }
    order = sorted(means, key=lambda one: -means[one])
    best, worst = leaders(means), leaders({one: -mean for one, mean in means.items()})
    among = f"{len(order)} {noun}s" + (" that span the game" if len(order) < tournament.count else "")
    title = (
        f"From distance {start}, {named(best)} {'duels' if len(best) == 1 else 'duel'} best of {among} "
        f"(a mean score of {percentage(means[best[0]])}), and {named(worst)} worst ({percentage(means[worst[0]])})"
    )
    blanks = " A blank is a duel too large to solve." * any(len(row) < len(scores) for row in scores.values())
    others = f"every {noun}, and " * (len(scores) < tournament.count)
    more = "" if tournament.deep else f" `--deep` adds {others}a start from afar."
    return Chart(
        name,
        "heat",
        f"From distance {start}, no {noun} has an edge in a duel" if best == worst else title,
        tuple(Point(a, scores[a][b], b) for a in order for b in order if b in scores[a]),
        noun.capitalize(),
        "Score of the row",
        "Against",
        f"Both sides make the usual choices. Blue favours the row, and orange the column.{blanks}{more}",
        percent=True,
        guides=(0.5,),
    )


def _worth(tournament: Tournament) -> Iterator[Chart]:
    ring, noun = tournament.ring, tournament.ring.game.spec.compare.noun
    points = []
    for name in tournament.choosers:
        if isinstance(free := ring.outcome(tournament.mirror(name)), Outcome):
            for choice in free.choices:
                if isinstance(barred := ring.outcome(tournament.mirror(name, choice)), Outcome):
                    points.append(Point(spoken(choice), max(0.0, 100 * (free.score - barred.score)), name))
    if not any(point.y > _NOTICEABLE for point in points):
        return
    points.sort(key=lambda point: -point.y)
    top, names = points[0], list(dict.fromkeys(point.series for point in points))
    which = "choice that matters most" if len({point.x for point in points}) > 1 else "one choice that comes up"
    title = f"The {which} is {top.x}, worth {figure(top.y, 1)} points of score with {top.series}"
    caption = (
        f"A best player meets a usual one with the same {noun}. Each figure is the percentage points of score "
        "that it loses if it must make that one choice as usual. A choice that never comes up is not shown."
    )
    lost = "Score lost without it (points)"
    if len(names) > 3:
        turned = tuple(Point(point.series, point.y, str(point.x)) for point in points)
        yield Chart("choices", "heat", title, turned, noun.capitalize(), lost, "Choice", caption)
    else:
        yield Chart("choices", "bars", title, tuple(points), "Choice", lost, noun.capitalize(), caption)


def _no_choice_matters(tournament: Tournament) -> Iterator[Finding]:
    outcomes = {name: tournament.ring.outcome(tournament.mirror(name)) for name in tournament.choosers}
    if tried := [name for name, one in outcomes.items() if isinstance(one, Outcome) and one.choices]:
        yield Finding(SECTION, f"With {named(tried)}, no choice gains anything over the usual one.")
