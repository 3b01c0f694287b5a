"""A rating in words, tables and charts: for a whole game, for one entrant, or as a part of the deep study."""

from collections.abc import Iterator
from dataclasses import replace

from quintain.errors import listed
from quintain.formats import fixed_percentage, percentage, plural
from quintain.lab.charts import Chart, ChartPoint
from quintain.lab.rating.records import FeatureWorth, RatedEntrant, Rating, RatingFinding
from quintain.report.caveats import sentences
from quintain.report.document import (
    Block,
    Column,
    Document,
    DrawWarning,
    Paragraph,
    Table,
    TableCell,
    number_columns,
    remarks,
    text_columns,
)
from quintain.report.study.records import Finding, StudyPart, StudySection

RATINGS_SECTION = "Ratings and prices"
_SCORE = Column("Score", "chance", bar=True)
_PLAYS = {
    "usual": "Both sides make the usual choices.",
    "smart": "Each side follows rules of thumb that it learnt against its own double, in its first loadout.",
    "best": "Both sides play their best in the duels that are solved, and by rules of thumb in those that are sampled.",
}


def rating_document(rating: Rating) -> Document:
    ranks = _ranks(rating)
    if rating.explained:
        blocks, ranks = [*_explanation(rating, rating.explained)], _match_ups(rating.weapons[rating.explained])
    else:
        heading = Paragraph(f"The {plural(rating.noun)} of {rating.game}, against the best mix of them", "heading")
        blocks = [heading, ranks, *_findings(rating), *_worth(rating), *_prices(rating)]
    method = [Paragraph(paragraph, "note") for paragraph in method_paragraphs(rating)]
    return Document([*blocks, *remarks(rating.notes, rating.warnings), *method], ranks)


def _without_blanks(columns: list[Column], rows: list[list[TableCell]], title: str = "") -> Table:
    filled = [place for place in range(len(columns)) if any(row[place] not in (None, "") for row in rows)]
    return Table([columns[place] for place in filled], [[row[place] for place in filled] for row in rows], title)


def _ranks(rating: Rating) -> Table:
    _, *bodies = rating.method.bodies
    columns = [
        Column("Rank", "number"),
        Column(rating.noun.capitalize()),
        Column("Loadout"),
        _SCORE,
        Column("Sampled ±", "chance"),
        Column("In the mix", "chance"),
        Column("Mean", "chance"),
        *(Column(f"If {body}", "chance") for body in bodies),
    ]
    rows: list[list[TableCell]] = [
        [
            *(one.rank, name, one.loadout, one.score, one.margin or None, one.share or None, one.mean),
            *(one.by_body.get(body) for body in bodies),
        ]
        for name, one in rating.weapons.items()
    ]
    return _without_blanks(columns, rows)


def _findings(rating: Rating) -> Iterator[Block]:
    yield Paragraph("Findings", "heading")
    yield from (Paragraph(text) for _, text in finding_sentences(rating))
    dominated: list[list[TableCell]] = [
        [finding.names[0], listed(finding.names[1:], most=3), listed(finding.flips, "or")]
        for finding in rating.findings
        if finding.kind == "dominated"
    ]
    if dominated:
        yield _without_blanks(text_columns("Dominated", "By, the nearest first", "But not if"), dominated)


def _worth(rating: Rating) -> Iterator[Block]:
    points = number_columns("Points of win chance", "Least", "Most", "Sampled ±", digits=1)
    columns = [Column("Adding"), *points, *number_columns("As damage", "Tried on")]
    for title, worths in (("each trait", rating.traits), ("each step in a number", rating.steps)):
        if worths:
            yield Paragraph(f"The worth of {title}", "heading")
            yield _without_blanks(columns, [_worth_row(one) for one in worths.values()])


def _worth_row(one: FeatureWorth) -> list[TableCell]:
    points = one.status if one.points is None else one.points
    return [one.change, points, one.low, one.high, one.margin, one.damage, one.tried]


def _prices(rating: Rating) -> Iterator[Block]:
    if prices := rating.price_list:
        yield Paragraph("A price list", "heading")
        yield Paragraph(
            f"Add up what a new {rating.noun} has, counting numbers from 0, distances from 1 and a trait's amount from "
            f"the one shown. The budget is {prices.budget:.1f}, which is the middle {rating.noun}'s total. For those "
            f"here, the sum typically misses the measured strength by {prices.miss:.1f}."
        )
        yield Table([Column("For each"), Column("Price", "number", 1)], list(prices.prices.items()))
    columns = [Column(rating.noun.capitalize()), Column("Over budget", "number", 1)]
    columns += number_columns("Listed price", "Fair price", "Overpriced by")
    rows: list[list[TableCell]] = [
        [name, one.budget_gap, one.price, one.fair_price, one.price_gap] for name, one in rating.weapons.items()
    ]
    if len((table := _without_blanks(columns, rows)).columns) > 1:
        yield table


def _explanation(rating: Rating, name: str) -> Iterator[Block]:
    one, last = rating.weapons[name], max(other.rank for other in rating.weapons.values())
    sure = f"sampled, give or take {100 * one.margin:.1f} points" if one.margin else "exact"
    twins = f" It is the same as {listed(one.same_as)}." if one.same_as else ""
    yield Paragraph(f"{name}: rank {one.rank} of {last}", "heading")
    yield Paragraph(
        f"It scores {fixed_percentage(one.score)} against the best mix of {plural(rating.noun)} ({sure}), and a "
        f"mean of {fixed_percentage(one.mean)} against all the others.{twins}"
    )
    for finding in rating.findings:
        if {name, *one.same_as} & set(finding.names if finding.kind == "cycle" else finding.names[:1]):
            yield Paragraph(finding_text(finding))
    if one.budget_gap is not None:
        side = "over" if one.budget_gap > 0 else "under"
        yield Paragraph(f"By the price list it is {abs(one.budget_gap):.1f} points {side} the budget.")
    if one.price is not None and one.fair_price is not None:
        yield Paragraph(
            f"It is listed at {one.price:g}, where the game's prices ask {one.fair_price:g} for such a score."
        )
    if one.rules_of_thumb:
        yield Paragraph("It follows these rules of thumb:")
        yield Paragraph(", ".join(one.rules_of_thumb), "code")
    cases = [
        *((f"from distance {distance}", score) for distance, score in one.by_distance.items()),
        *((f"with {loadout}" if loadout else "with nothing else", score) for loadout, score in one.by_loadout.items()),
        *((f"on the body {body}", score) for body, score in one.by_body.items()),
    ]
    yield Table([Column("Against the mix"), _SCORE], cases)
    worths = [worth for worth in (*rating.traits.values(), *rating.steps.values()) if name in worth.on]
    rows: list[list[TableCell]] = [[w.change, w.on[name], w.points] for w in sorted(worths, key=lambda w: -w.on[name])]
    if rows:
        yield Table([Column("Having"), Column("Points for it", "number", 1), Column("For all", "number", 1)], rows)
    if one.against:
        yield _match_ups(one)


def _match_ups(one: RatedEntrant) -> Table:
    return Table([Column("Against"), _SCORE], list(one.against.items()))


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
    return f"{finding.text} Not so if {listed(finding.flips, 'or')}." if finding.flips else finding.text


def finding_sentences(rating: Rating) -> Iterator[tuple[str, str]]:
    """The findings other than dominance, in few sentences, each after the name of the chart that shows it."""
    for finding in rating.findings:
        if finding.kind in ("too strong", "best", "cycle"):
            yield "ratings", finding_text(finding)
    traps = [finding for finding in rating.findings if finding.kind == "trap"]
    if traps:
        names = (one.names[0] + (f" (not if {listed(one.flips, 'or')})" if one.flips else "") for one in traps)
        text = f"Traps, which win less than one duel in four against the best: {listed(names, most=40)}."
        has_prices = any(one.price for one in rating.weapons.values())
        yield "ratings", f"{text} Listed prices are not counted." if has_prices else text
    for twins in dict.fromkeys(tuple(sorted((name, *one.same_as))) for name, one in rating.weapons.items()):
        if len(twins) > 1:
            yield "ratings", f"{listed(twins)} are the same in a fight, and count as one."
    if unused := [name for name, worth in rating.traits.items() if worth.status == "unused"]:
        yield "worth", f"Never came into play in these duels, and so not priced: {listed(unused, most=40)}."


def method_paragraphs(rating: Rating) -> Iterator[str]:
    method, noun = rating.method, rating.noun
    body = next(iter(method.bodies.values()))
    everyone = f" Every fighter is {body}." if body else ""
    yield (
        f"A score is the chance to win, plus half that of a draw, against the mix of {plural(noun)} that none beats, "
        f"so the best score 50%. Duels start {listed(method.distances)} apart. {_PLAYS[method.play]}{everyone}"
    )
    too_large = f" {method.too_large:,} more were too large to solve." if method.too_large else ""
    yield (
        f"At {method.effort} effort, each of {method.pairs:,} pairs was sampled {method.screening_fights:,} times from "
        f"each start (seed {method.seed}), and those that matter {method.close_fights:,} times. {method.solved:,} "
        f"were then solved exactly.{too_large} A score with no margin is exact; margins are 95%, and take the mix as "
        "given."
    )
    if rating.price_list:
        part = (
            f", which here is its most used {percentage(method.trial_share, 0)}" if method.trial_share < 0.995 else ""
        )
        yield (
            f"Worth is sampled, with {method.trial_fights:,} fights from each start against each member of the "
            f"mix{part}. As damage, it is the mean damage an attack that would gain as much. Prices are in log-odds, "
            "so that they add up: near an even duel, one is a point of win chance."
        )


def rating_charts(rating: Rating) -> Iterator[Chart]:
    warnings = tuple(one for one in rating.warnings if isinstance(one, DrawWarning))
    return (replace(chart, warnings=warnings) for chart in _score_charts(rating))


def _score_charts(rating: Rating) -> Iterator[Chart]:
    noun, weapons = rating.noun.capitalize(), rating.weapons
    (first, _), (last, worst) = next(iter(weapons.items())), next(reversed(weapons.items()))
    scores = [
        ChartPoint(name, score, series)
        for name, one in weapons.items()
        for series, score in (("Against the best mix", one.score), ("Plain mean", one.mean))
    ]
    title = f"{first} ranks first, and {last} last, with a score of {percentage(worst.score, 0)} against the best mix"
    caption = f"Each {rating.noun} is in its best loadout."
    if margin := max(one.margin for one in weapons.values()):
        caption += f" Sampled scores are within {100 * margin:.1f} points."
    yield Chart("ratings", "bars", title, tuple(scores), noun, "Score", "", caption, percent=True, guides=(0.5,))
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
    title = f"A price list for new {plural(rating.noun)}, with a budget of {prices.budget:.0f} points"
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
