"""A rating: the ranks and prices of a whole game, or the story of one entrant."""

from collections.abc import Iterator

from quintain.errors import listed
from quintain.lab.rating.records import Rated, Rating, Remark, Worth
from quintain.lab.rating.report import method_paragraphs, remark_text, told
from quintain.views.document import Cell, Column, Document, Table, Text, caveats, percent

Blocks = Iterator[Text | Table]


def rating_document(rating: Rating) -> Document:
    ranks = _ranks(rating)
    if rating.explained:
        blocks, ranks = [*_explanation(rating, rating.explained)], _match_ups(rating.weapons[rating.explained])
    else:
        heading = Text(f"The {rating.noun}s of {rating.game}, against the best mix of them", "heading")
        blocks = [heading, ranks, *_findings(rating), *_worth(rating), *_prices(rating)]
    method = [Text(paragraph, "note") for paragraph in method_paragraphs(rating)]
    return Document([*blocks, *caveats(rating.notes, rating.warnings), *method], ranks)


def _without_blanks(columns: list[Column], rows: list[list[Cell]], title: str = "") -> Table:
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
    rows: list[list[Cell]] = [
        [
            *(one.rank, name, one.loadout, one.score, one.margin or None, one.share or None, one.mean),
            *(one.by_body.get(body) for body in bodies),
        ]
        for name, one in rating.weapons.items()
    ]
    return _without_blanks(columns, rows)


def _findings(rating: Rating) -> Blocks:
    yield Text("Findings", "heading")
    yield from (Text(text) for _, text in told(rating))
    dominated: list[list[Cell]] = [
        [remark.names[0], listed(remark.names[1:], most=3), listed(remark.flips, "or")]
        for remark in rating.findings
        if remark.kind == "dominated"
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
            yield Text(f"The worth of {title}", "heading")
            yield _without_blanks(columns, [_worth_row(one) for one in worths.values()])


def _worth_row(one: Worth) -> list[Cell]:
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
        yield Text("A price list", "heading")
        yield Text(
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
    rows: list[list[Cell]] = [
        [name, one.budget_gap, one.price, one.fair_price, one.price_gap] for name, one in rating.weapons.items()
    ]
    if len((table := _without_blanks(columns, rows)).columns) > 1:
        yield table


def _explanation(rating: Rating, name: str) -> Blocks:
    one, last = rating.weapons[name], max(other.rank for other in rating.weapons.values())
    sure = f"sampled, give or take {100 * one.margin:.1f} points" if one.margin else "exact"
    yield Text(f"{name}: rank {one.rank} of {last}", "heading")
    yield Text(
        f"It scores {percent(one.score)} against the best mix of {rating.noun}s ({sure}), and a mean of "
        f"{percent(one.mean)} against all the others."
        + f" It is the same as {listed(one.same_as)}."
        * bool(one.same_as)
    )
    yield from (Text(remark_text(remark)) for remark in rating.findings if _concerns(remark, {name, *one.same_as}))
    if one.budget_gap is not None:
        side = "over" if one.budget_gap > 0 else "under"
        yield Text(f"By the price list it is {abs(one.budget_gap):.1f} points {side} the budget.")
    if one.price is not None and one.fair_price is not None:
        yield Text(f"It is listed at {one.price:g}, where the game's prices ask {one.fair_price:g} for such a score.")
    if one.rules_of_thumb:
        yield Text("It follows these rules of thumb:")
        yield Text(", ".join(one.rules_of_thumb), "code")
    cases = [
        *((f"from distance {distance}", score) for distance, score in one.by_distance.items()),
        *((f"with {loadout}" if loadout else "with nothing else", score) for loadout, score in one.by_loadout.items()),
        *((f"on the body {body}", score) for body, score in one.by_body.items()),
    ]
    yield Table([Column("Against the mix"), Column("Score", "chance", bar=True)], cases)
    worths = [worth for worth in (*rating.traits.values(), *rating.steps.values()) if name in worth.on]
    rows: list[list[Cell]] = [[w.change, w.on[name], w.points] for w in sorted(worths, key=lambda w: -w.on[name])]
    if rows:
        yield Table([Column("Having"), Column("Points for it", "number", 1), Column("For all", "number", 1)], rows)
    if one.against:
        yield _match_ups(one)


def _concerns(remark: Remark, names: set[str]) -> bool:
    return bool(names & set(remark.names if remark.kind == "cycle" else remark.names[:1]))


def _match_ups(one: Rated) -> Table:
    return Table([Column("Against"), Column("Score", "chance", bar=True)], list(one.against.items()))
