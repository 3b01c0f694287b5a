"""A rating in words and charts, and as a part of the deep study."""

from collections.abc import Iterator
from concurrent.futures import Executor

from quintain.errors import QuintainError, listed
from quintain.lab.charts import Chart, Point
from quintain.lab.rating.records import Rating, Remark, Worth
from quintain.lab.study.records import Finding, Part, Section
from quintain.packs.game import Game

SECTION = "Ratings and prices"
CHART_NAMES = ("ratings", "ratings-by-body", "worth", "price-list", "budgets", "listed-prices")
_PLAYS = {
    "usual": "Both sides make the usual choices.",
    "smart": "Each side follows rules of thumb that it learnt against its own double, in its first loadout.",
    "best": "Both sides play their best in the duels that are solved, and by rules of thumb in those that are sampled.",
}


def ratings_part(game: Game, pool: Executor) -> Part:
    # scipy loads only for the studies that need it.
    from quintain.lab.rating.entries import line_up
    from quintain.lab.rating.whole import rate_lineup

    try:
        rating = rate_lineup(game, line_up(game), pool)
    except QuintainError as error:
        return Part(warnings=(f"The ratings are left out. {error}",))
    findings = [Finding(SECTION, text, chart) for chart, text in told(rating)]
    if dominated := [remark.names for remark in rating.findings if remark.kind == "dominated"]:
        pairs = listed((f"{worse} (by {better})" for worse, better, *_ in dominated), most=8)
        findings.append(Finding(SECTION, f"Dominated in duels: {pairs}.", "ratings"))
    section = Section(
        SECTION, tuple(rating_charts(rating)), f"A round robin of every {rating.noun}, trained and equipped."
    )
    return Part((section,), tuple(findings), tuple(method_paragraphs(rating)), rating.warnings)


def remark_text(remark: Remark) -> str:
    return remark.text + f" Not so if {listed(remark.flips, 'or')}." * bool(remark.flips)


def told(rating: Rating) -> Iterator[tuple[str, str]]:
    """The findings other than dominance, in few sentences, each after the name of the chart that shows it."""
    for remark in rating.findings:
        if remark.kind in ("too strong", "best", "cycle"):
            yield "ratings", remark_text(remark)
    traps = [remark for remark in rating.findings if remark.kind == "trap"]
    if traps:
        names = (one.names[0] + f" (not if {listed(one.flips, 'or')})" * bool(one.flips) for one in traps)
        text = f"Traps, which win less than one duel in four against the best: {listed(names, most=40)}."
        yield "ratings", text + " Listed prices are not counted." * any(one.price for one in rating.weapons.values())
    for twins in dict.fromkeys(tuple(sorted((name, *one.same_as))) for name, one in rating.weapons.items()):
        if len(twins) > 1:
            yield "ratings", f"{listed(twins)} are the same in a fight, and count as one."
    if unused := [name for name, worth in rating.traits.items() if worth.status == "unused"]:
        yield "worth", f"Never came into play in these duels, and so not priced: {listed(unused, most=40)}."


def method_paragraphs(rating: Rating) -> Iterator[str]:
    method, noun = rating.method, rating.noun
    body = next(iter(method.bodies.values()))
    yield (
        f"A score is the chance to win, plus half that of a draw, against the mix of {noun}s that none beats, so the "
        f"best score 50%. Duels start {listed(method.distances)} apart. {_PLAYS[method.play]}"
        + f" Every fighter is {body}."
        * bool(body)
    )
    too_large = f" {method.too_large:,} more were too large to solve." * bool(method.too_large)
    yield (
        f"At {method.effort} effort, each of {method.pairs:,} pairs was sampled {method.screening_fights:,} times from "
        f"each start (seed {method.seed}), and those that matter {method.close_fights:,} times. {method.solved:,} "
        f"were then solved exactly.{too_large} A score with no margin is exact; margins are 95%, and take the mix as "
        "given."
    )
    if rating.price_list:
        part = f", which here is its most used {method.trial_share:.0%}" * (method.trial_share < 0.995)
        yield (
            f"Worth is sampled, with {method.trial_fights:,} fights from each start against each member of the "
            f"mix{part}. As damage, it is the mean damage an attack that would gain as much. Prices are in log-odds, "
            "so that they add up: near an even duel, one is a point of win chance."
        )


def rating_charts(rating: Rating) -> Iterator[Chart]:
    noun, weapons = rating.noun.capitalize(), rating.weapons
    (first, _), (last, worst) = next(iter(weapons.items())), next(reversed(weapons.items()))
    scores = [
        Point(name, score, series)
        for name, one in weapons.items()
        for series, score in (("Against the best mix", one.score), ("Plain mean", one.mean))
    ]
    title = f"{first} ranks first, and {last} last, with a score of {worst.score:.0%} against the best mix"
    sampled = f"Sampled scores are within {100 * max(one.margin for one in weapons.values()):.1f} points."
    caption = f"Each {rating.noun} is in its best loadout. {sampled * any(one.margin for one in weapons.values())}"
    yield Chart(
        "ratings", "bars", title, tuple(scores), noun, "Score", "", caption.strip(), percent=True, guides=(0.5,)
    )
    if len(rating.method.bodies) > 1:
        cells = tuple(Point(name, score, body) for name, one in weapons.items() for body, score in one.by_body.items())
        flips = sum(bool(remark.flips) for remark in rating.findings)
        title = f"Of {len(rating.findings)} findings, {flips} depend on the fighter's body"
        bodies = " ".join(f"{body}: {text or 'the defaults'}." for body, text in rating.method.bodies.items())
        yield Chart("ratings-by-body", "heat", title, cells, noun, "Score", "Body", bodies, percent=True, guides=(0.5,))
    yield from _price_charts(rating)


def _price_charts(rating: Rating) -> Iterator[Chart]:
    if not (prices := rating.price_list):
        return
    noun, weapons = rating.noun.capitalize(), rating.weapons
    worth = [*_worth_points(rating.traits, "Traits"), *_worth_points(rating.steps, "Steps in a number")]
    top = max((point for point in worth if point.series == "Mean"), key=lambda point: point.y)
    title = f"{top.x} is worth the most: {top.y:.1f} points of win chance"
    caption = f"Added to or taken from every {rating.noun} where that is legal, and tried against the best mix."
    yield Chart("worth", "heat", title, tuple(worth), "Adding", "Points of win chance", "", caption, guides=(0,))
    title = f"A price list for new {rating.noun}s, with a budget of {prices.budget:.0f} points"
    caption = f"Numbers count from 0 and distances from 1. The sum typically misses by {prices.miss:.0f} points."
    items = tuple(Point(item, price) for item, price in prices.prices.items())
    yield Chart("price-list", "bars", title, items, "For each", "Price (points)", caption=caption)
    gaps = sorted((Point(name, one.budget_gap or 0) for name, one in weapons.items()), key=lambda point: -point.y)
    title = f"{gaps[0].x} is furthest over the budget, and {gaps[-1].x} furthest under it"
    yield Chart("budgets", "bars", title, tuple(gaps), noun, "Points over the budget")
    if priced := {name: one for name, one in weapons.items() if one.price and one.fair_price}:
        ratios = sorted(priced, key=lambda name: (priced[name].price or 0) / (priced[name].fair_price or 1))
        title = f"For their scores, {ratios[0]} is the best bargain and {ratios[-1]} the dearest"
        dots = tuple(Point(one.price or 0, one.score, note=name) for name, one in priced.items())
        yield Chart("listed-prices", "scatter", title, dots, "Listed price", "Score", percent=True)


def _worth_points(worths: dict[str, Worth], panel: str) -> Iterator[Point]:
    for one in worths.values():
        for series, points in (("Least", one.low), ("Mean", one.points), ("Most", one.high)):
            if points is not None:
                yield Point(one.change, points, series, panel)
