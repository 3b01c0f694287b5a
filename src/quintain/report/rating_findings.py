"""A rating in words and charts, and as a part of the deep study."""

from collections.abc import Iterator
from dataclasses import replace

from quintain.errors import listed
from quintain.formats import percentage
from quintain.lab.charts import Chart, ChartPoint
from quintain.lab.rating.records import FeatureWorth, Rating, RatingFinding
from quintain.report.caveats import sentences
from quintain.report.study.records import Finding, StudyPart, StudySection

RATINGS_SECTION = "Ratings and prices"
_PLAYS = {
    "usual": "Both sides make the usual choices.",
    "smart": "Each side follows rules of thumb that it learnt against its own double, in its first loadout.",
    "best": "Both sides play their best in the duels that are solved, and by rules of thumb in those that are sampled.",
}


def worded_rating(rating: Rating) -> Rating:
    """The rating with its findings and warnings in words."""
    findings = tuple(replace(finding, text=_sentence(finding)) for finding in rating.findings)
    return replace(rating, findings=findings, warnings=(*sentences(rating.caveats), *rating.warnings))


def _sentence(finding: RatingFinding) -> str:
    name, *others = finding.names
    score = percentage(finding.score, 0)
    match finding.kind:
        case "too strong":
            return f"{name} is too strong: nothing else scores more than {score} against it."
        case "best":
            return f"{name} is among the best choices."
        case "trap":
            return f"{name} is a trap: it scores {score} against the best choices."
        case "dominated":
            return f"{name} is dominated by {listed(others, most=3)}."
    return f"{name} beats {others[0]}, which beats {others[1]}, which beats {name}."


def ratings_part(rating: Rating) -> StudyPart:
    findings = [Finding(RATINGS_SECTION, text, chart) for chart, text in finding_sentences(rating)]
    if dominated := [finding.names for finding in rating.findings if finding.kind == "dominated"]:
        pairs = listed((f"{worse} (by {better})" for worse, better, *_ in dominated), most=8)
        findings.append(Finding(RATINGS_SECTION, f"Dominated in duels: {pairs}.", "ratings"))
    intro = f"A round robin of every {rating.noun}, trained and equipped."
    section = StudySection(RATINGS_SECTION, tuple(rating_charts(rating)), intro)
    return StudyPart((section,), tuple(findings), tuple(method_paragraphs(rating)), rating.warnings)


def finding_text(finding: RatingFinding) -> str:
    return finding.text + f" Not so if {listed(finding.flips, 'or')}." * bool(finding.flips)


def finding_sentences(rating: Rating) -> Iterator[tuple[str, str]]:
    """The findings other than dominance, in few sentences, each after the name of the chart that shows it."""
    for finding in rating.findings:
        if finding.kind in ("too strong", "best", "cycle"):
            yield "ratings", finding_text(finding)
    traps = [finding for finding in rating.findings if finding.kind == "trap"]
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
        part = f", which here is its most used {percentage(method.trial_share, 0)}" * (method.trial_share < 0.995)
        yield (
            f"Worth is sampled, with {method.trial_fights:,} fights from each start against each member of the "
            f"mix{part}. As damage, it is the mean damage an attack that would gain as much. Prices are in log-odds, "
            "so that they add up: near an even duel, one is a point of win chance."
        )


def rating_charts(rating: Rating) -> Iterator[Chart]:
    noun, weapons = rating.noun.capitalize(), rating.weapons
    (first, _), (last, worst) = next(iter(weapons.items())), next(reversed(weapons.items()))
    scores = [
        ChartPoint(name, score, series)
        for name, one in weapons.items()
        for series, score in (("Against the best mix", one.score), ("Plain mean", one.mean))
    ]
    title = f"{first} ranks first, and {last} last, with a score of {percentage(worst.score, 0)} against the best mix"
    sampled = f"Sampled scores are within {100 * max(one.margin for one in weapons.values()):.1f} points."
    caption = f"Each {rating.noun} is in its best loadout. {sampled * any(one.margin for one in weapons.values())}"
    yield Chart(
        "ratings", "bars", title, tuple(scores), noun, "Score", "", caption.strip(), percent=True, guides=(0.5,)
    )
    if len(rating.method.bodies) > 1:
        cells = tuple(
            ChartPoint(name, score, body) for name, one in weapons.items() for body, score in one.by_body.items()
        )
        flips = sum(bool(finding.flips) for finding in rating.findings)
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
    items = tuple(ChartPoint(item, price) for item, price in prices.prices.items())
    yield Chart("price-list", "bars", title, items, "For each", "Price (points)", caption=caption)
    gaps = sorted((ChartPoint(name, one.budget_gap or 0) for name, one in weapons.items()), key=lambda point: -point.y)
    title = f"{gaps[0].x} is furthest over the budget, and {gaps[-1].x} furthest under it"
    yield Chart("budgets", "bars", title, tuple(gaps), noun, "Points over the budget")
    if priced := {name: one for name, one in weapons.items() if one.price and one.fair_price}:
        ratios = sorted(priced, key=lambda name: (priced[name].price or 0) / (priced[name].fair_price or 1))
        title = f"For their scores, {ratios[0]} is the best bargain and {ratios[-1]} the dearest"
        dots = tuple(ChartPoint(one.price or 0, one.score, note=name) for name, one in priced.items())
        yield Chart("listed-prices", "scatter", title, dots, "Listed price", "Score", percent=True)


def _worth_points(worths: dict[str, FeatureWorth], panel: str) -> Iterator[ChartPoint]:
    for one in worths.values():
        for series, points in (("Least", one.low), ("Mean", one.points), ("Most", one.high)):
            if points is not None:
                yield ChartPoint(one.change, points, series, panel)
