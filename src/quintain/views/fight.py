"""A sampled fight between parties."""

from collections import Counter
from collections.abc import Sequence

from quintain.lab.parties.records import SAFE, Fight, Sizing
from quintain.lab.varying import Varied
from quintain.views.document import Cell, Column, Document, Table, Text, caveats, figure, percent
from quintain.views.duel import leader
from quintain.views.varied import left_out, varied_table

Result = Fight | Sizing | Varied[Fight | Sizing]
_SUMMARY = [
    Column("A wins", "chance", bar=True),
    Column("B wins", "chance"),
    Column("Draw", "chance"),
    Column("± points", "number", 1),
    Column("Rounds", "number", 1),
]
_MOST_NAMED = 8


def fight_document(result: Result) -> Document:
    if isinstance(result, Varied):
        fights = [_fairest(case.result) for case in result.cases]
        fair = [Column("Fair count", "number")] if isinstance(result.cases[0].result, Sizing) else []

        def cells(one: Fight | Sizing) -> list[Cell]:
            return [*([one.fair] if isinstance(one, Sizing) else []), *_summary(_fairest(one))]

        return Document(
            [varied_table(result, [*fair, *_SUMMARY], cells), *caveats((), left_out(result)), *_footer(fights)]
        )
    return _sizing(result) if isinstance(result, Sizing) else _one_fight(result)


def _one_fight(fight: Fight) -> Document:
    outcomes = [("A wins", fight.a), ("B wins", fight.b), *([("Draw", fight.draw)] if fight.draw.chance else [])]
    chances = Table(
        [Column("Outcome"), Column("Chance", "chance", bar=True), Column("From", "chance"), Column("To", "chance")],
        [[name, one.chance, one.low, one.high] for name, one in outcomes],
    )
    columns = [
        Column("Falls", "chance", bar=True),
        Column(f"{fight.health_pool.capitalize()} lost", "number", 1),
        Column("of", "number"),
    ]
    fates = Table(
        [Column("Side"), Column("Fighter"), *columns],
        [[fate.side.upper(), fate.name, fate.falls.chance, fate.health_lost, fate.health] for fate in fight.fighters],
    )
    length = Text(f"It lasts {figure(fight.mean_rounds, 1)} rounds on average.")
    data = Table(
        [Column(title) for title in ("event", "chance", "low", "high", "health lost")],
        [*([*row, None] for row in chances.rows)]
        + [[f"{f.name} falls", f.falls.chance, f.falls.low, f.falls.high, f.health_lost] for f in fight.fighters],
    )
    return Document([Text(_sides(fight), "heading"), chances, fates, length, *_footer([fight])], data)


def _sizing(sizing: Sizing) -> Document:
    fights = [row.fight for row in sizing.counts]
    facing = [fate.name for fate in fights[0].fighters if fate.side != sizing.side]
    named = range(len(facing) if len(facing) <= _MOST_NAMED else 0)
    chances: list[list[Cell]] = [[row.count, *_summary(row.fight)] for row in sizing.counts]
    risks: list[list[Cell]] = []
    for row in sizing.counts:
        fates = [fate for fate in row.fight.fighters if fate.side != sizing.side]
        risks.append([row.count, *(fates[seat].falls.chance for seat in named)])
    count, who = Column("Count", "number"), [Column(facing[seat], "chance") for seat in named]
    fair = _fairest(sizing)
    verdict = f"The fairest fight has {sizing.fair} × {sizing.group}: A wins {percent(fair.a.chance)}."
    if len({fight.score > 0.5 for fight in fights}) == 1:
        favoured = "A" if fair.score > 0.5 else "B"
        verdict = f"No count here is fair: each favours {favoured}. The nearest is {sizing.fair} × {sizing.group}."
    blocks: list[Text | Table] = [Text(verdict, "heading"), Table([count, *_SUMMARY], chances)]
    if sizing.safe is not None:
        other = "A" if sizing.side == "b" else "B"
        blocks.append(Text(f"The most that {other} beats at least {SAFE:.0%} of the time is {sizing.safe}."))
    blocks += [Table([count, *who], risks, "Chance of falling")] if named else []
    data = Table([count, *_SUMMARY, *who], [[*one, *other[1:]] for one, other in zip(chances, risks, strict=True)])
    return Document([*blocks, *_footer(fights)], data)


def _fairest(result: Fight | Sizing) -> Fight:
    return (
        next(row.fight for row in result.counts if row.count == result.fair) if isinstance(result, Sizing) else result
    )


def _summary(fight: Fight) -> list[Cell]:
    return [fight.a.chance, fight.b.chance, fight.draw.chance, 100 * fight.a.margin, fight.mean_rounds]


def _sides(fight: Fight) -> str:
    counts = Counter(fate.side for fate in fight.fighters)
    return f"{counts['a']} on side A against {counts['b']} on side B"


def _footer(fights: Sequence[Fight]) -> list[Text]:
    fight, sizes = fights[0], sorted({one.fights for one in fights})
    lines = []
    if len({one.distance for one in fights}) == 1:
        lines.append(Text(f"The sides start {fight.distance} apart, and {leader(fight.first)}."))
    if fight.play == "usual":
        lines.append(Text("Usual play: everyone makes the usual choices, apart from any pins. Try --play smart."))
    else:
        lines.append(
            Text("Smart play: each kind of fighter takes the first of its rules of thumb that fits and is open.")
        )
        rules = {(fate.description, fate.rules_of_thumb) for one in fights for fate in one.fighters}
        lines += [Text(f"{who}\n  {', '.join(pins) or 'the usual choices'}", "code") for who, pins in sorted(rules)]
    count = f"{sizes[0]:,}" + (f" to {sizes[-1]:,}" if len(sizes) > 1 else "")
    each = " each" if len(fights) > 1 else ""
    method = Text(f"Sampled: {count} fights{each}, seed {fight.seed}. Intervals are 95%.", "note")
    return [
        *lines,
        *caveats(fight.notes, [w for w in fight.warnings if all(w in one.warnings for one in fights)]),
        method,
    ]
