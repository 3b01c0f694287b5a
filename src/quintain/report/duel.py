"""A solved duel."""

from itertools import accumulate

from quintain.errors import listed
from quintain.formats import counted, fixed, fixed_percentage
from quintain.lab.duel import Duel, Duelist
from quintain.lab.varying import Varied
from quintain.report.document import Column, Document, Paragraph, Table, TableCell, caveats
from quintain.report.varied import left_out, varied_table


def duel_document(result: Duel | Varied[Duel]) -> Document:
    if isinstance(result, Varied):
        chances = [Column("A wins", "chance", bar=True), Column("B wins", "chance"), Column("Draw", "chance")]
        table = varied_table(
            result, [*chances, Column("Rounds", "number", 1)], lambda d: [d.a, d.b, d.draw, d.mean_rounds]
        )
        duels = [case.result for case in result.cases]
        warnings = [warning for warning in duels[0].warnings if all(warning in duel.warnings for duel in duels)]
        ways = [Paragraph(f"{side} {_way(one, False)}.") for side, one in zip("AB", duels[0].fighters, strict=True)]
        return Document(
            [table, *ways, *caveats(duels[0].notes, [*warnings, *left_out(result)]), Paragraph("Exact.", "note")]
        )
    rows: list[list[TableCell]] = [
        [f"{side}: {one.name} wins", chance, one.health_left, one.health]
        for side, one, chance in zip("AB", result.fighters, (result.a, result.b), strict=True)
    ]
    rows += [[f"Draw after {counted(result.rounds, 'round')}", result.draw, None, None]] if result.draw else []
    columns = [
        Column("Outcome"),
        Column("Chance", "chance", bar=True),
        Column(f"{result.health_pool.capitalize()} left", "number", 1),
        Column("of", "number"),
    ]
    return Document(
        [
            Table(columns, rows),
            Paragraph(_length(result)),
            Paragraph(f"They start {result.distance} apart, and {leader(result.first)}."),
            *(Paragraph(f"{one.name} {_way(one, True)}.") for one in result.fighters),
            *caveats(result.notes, result.warnings),
            Paragraph(
                f"Exact, over {counted(result.positions, 'position')}. What is left is the mean when that side wins.",
                "note",
            ),
        ]
    )


def leader(first: str | None) -> str:
    return f"{first.upper()} leads every round" if first else "the dice decide who leads"


def _way(fighter: Duelist, with_pins: bool) -> str:
    way = "makes the best choice every time" if fighter.play == "best" else "makes the usual choices"
    if not fighter.pins:
        return way
    return f"{way}, apart from {listed(fighter.pins) if with_pins else 'its pins'}"


def _length(duel: Duel) -> str:
    if duel.a == duel.b == 0:
        return "Neither can win."
    over = list(accumulate(duel.ends))
    marks = [next((n for n, done in enumerate(over, 1) if done >= share), None) for share in (0.5, 0.9)]
    said = [f"{fixed_percentage(over[number - 1])} are over by round {number}" for number in marks if number]
    return f"It lasts {fixed(duel.mean_rounds, 1)} rounds on average" + (
        f"; {listed(dict.fromkeys(said))}." if said else "."
    )
