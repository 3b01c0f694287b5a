"""A rating: the ranks and prices of a whole game, or the story of one entrant."""

from collections.abc import Iterator

from quintain.errors import listed
from quintain.formats import fixed_percentage
from quintain.lab.rating.records import FeatureWorth, RatedEntrant, Rating, RatingFinding
from quintain.report.document import Column, Document, Paragraph, Table, TableCell, caveats
from quintain.report.rating_findings import finding_sentences, finding_text, method_paragraphs

Blocks = Iterator[Paragraph | Table]


def rating_document(rating: Rating) -> Document:
    ranks = _ranks(rating)
    if rating.explained:
        blocks, ranks = [*_explanation(rating, rating.explained)], _match_ups(rating.weapons[rating.explained])
    else:
        heading = Paragraph(f"The {rating.noun}s of {rating.game}, against the best mix of them", "heading")
        blocks = [heading, ranks, *_findings(rating), *_worth(rating), *_prices(rating)]
    method = [Paragraph(paragraph, "note") for paragraph in method_paragraphs(rating)]
    return Document([*blocks, *caveats(rating.notes, rating.warnings), *method], ranks)


def _without_blanks(columns: list[Column], rows: list[list[TableCell]], title: str = "") -> Table:
    filled = [place for place in range(len(columns)) if any(row[place] not in (None, "") for row in rows)]
    return Table([columns[place] for place in filled], [[row[place] for place in filled] for row in rows], title)


def _ranks(rating: Rating) -> Table:
    _, *bodies = rating.method.bodies
    columns = [
        Column("Rank", "number"),
        Column(rating.noun.capitalize()),
        Column("Loadout"),
        Column("Score", "chance", bar=True),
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


def _findings(rating: Rating) -> Blocks:
    yield Paragraph("Findings", "heading")
    yield from (Paragraph(text) for _, text in finding_sentences(rating))
    dominated: list[list[TableCell]] = [
        [finding.names[0], listed(finding.names[1:], most=3), listed(finding.flips, "or")]
        for finding in rating.findings
        if finding.kind == "dominated"
    ]
    if dominated:
        yield _without_blanks([Column("Dominated"), Column("By, the nearest first"), Column("But not if")], dominated)


def _worth(rating: Rating) -> Blocks:
    columns = [
        Column("Adding"),
        *(Column(title, "number", 1) for title in ("Points of win chance", "Least", "Most", "Sampled ±")),
        Column("As damage", "number"),
        Column("Tried on", "number"),
    ]
    for title, worths in (("each trait", rating.traits), ("each step in a number", rating.steps)):
        if worths:
            yield Paragraph(f"The worth of {title}", "heading")
            yield _without_blanks(columns, [_worth_row(one) for one in worths.values()])


def _worth_row(one: FeatureWorth) -> list[TableCell]:
    return [
        one.change,
        one.status if one.points is None else one.points,
        one.low,
        one.high,
        one.margin,
        one.damage,
        one.tried,
    ]


def _prices(rating: Rating) -> Blocks:
    if prices := rating.price_list:
        yield Paragraph("A price list", "heading")
        yield Paragraph(
            f"Add up what a new {rating.noun} has, counting numbers from 0, distances from 1 and a trait's amount from "
            f"the one shown. The budget is {prices.budget:.1f}, which is the middle {rating.noun}'s total. For those "
            f"here, the sum typically misses the measured strength by {prices.miss:.1f}."
        )
        yield Table([Column("For each"), Column("Price", "number", 1)], list(prices.prices.items()))
    columns = [
        Column(rating.noun.capitalize()),
        Column("Over budget", "number", 1),
        *(Column(title, "number") for title in ("Listed price", "Fair price", "Overpriced by")),
    ]
    rows: list[list[TableCell]] = [
        [name, one.budget_gap, one.price, one.fair_price, one.price_gap] for name, one in rating.weapons.items()
    ]
    if len((table := _without_blanks(columns, rows)).columns) > 1:
        yield table


def _explanation(rating: Rating, name: str) -> Blocks:
    one, last = rating.weapons[name], max(other.rank for other in rating.weapons.values())
    sure = f"sampled, give or take {100 * one.margin:.1f} points" if one.margin else "exact"
    yield Paragraph(f"{name}: rank {one.rank} of {last}", "heading")
    yield Paragraph(
        f"It scores {fixed_percentage(one.score)} against the best mix of {rating.noun}s ({sure}), and a mean of "
        f"{fixed_percentage(one.mean)} against all the others."
        + f" It is the same as {listed(one.same_as)}."
        * bool(one.same_as)
    )
    yield from (
        Paragraph(finding_text(finding)) for finding in rating.findings if _concerns(finding, {name, *one.same_as})
    )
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
    yield Table([Column("Against the mix"), Column("Score", "chance", bar=True)], cases)
    worths = [worth for worth in (*rating.traits.values(), *rating.steps.values()) if name in worth.on]
    rows: list[list[TableCell]] = [[w.change, w.on[name], w.points] for w in sorted(worths, key=lambda w: -w.on[name])]
    if rows:
        yield Table([Column("Having"), Column("Points for it", "number", 1), Column("For all", "number", 1)], rows)
    if one.against:
        yield _match_ups(one)


def _concerns(finding: RatingFinding, names: set[str]) -> bool:
    return bool(names & set(finding.names if finding.kind == "cycle" else finding.names[:1]))


def _match_ups(one: RatedEntrant) -> Table:
    return Table([Column("Against"), Column("Score", "chance", bar=True)], list(one.against.items()))
