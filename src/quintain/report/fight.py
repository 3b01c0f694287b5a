"""A sampled fight between parties."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from quintain.formats import fixed, fixed_percentage, percentage
from quintain.lab.parties import SAFE, EncounterSizing, SampledFight
from quintain.lab.varying import Varied
from quintain.report.caveats import with_warnings
from quintain.report.document import Column, Document, Paragraph, Table, TableCell, caveats
from quintain.report.duel import leader
from quintain.report.varied import left_out, varied_table

FightResult = SampledFight | EncounterSizing | Varied[SampledFight | EncounterSizing]
_SUMMARY = [
    Column("A wins", "chance", bar=True),
    Column("B wins", "chance"),
    Column("Draw", "chance"),
    Column("± points", "number", 1),
    Column("Rounds", "number", 1),
]
_MOST_NAMED = 8


def worded_fight(result: SampledFight | EncounterSizing) -> SampledFight | EncounterSizing:
    if isinstance(result, SampledFight):
        return with_warnings(result)
    return replace(result, counts=tuple(replace(row, fight=with_warnings(row.fight)) for row in result.counts))


def fight_document(result: FightResult) -> Document:
    if isinstance(result, Varied):
        fights = [_fairest(case.result) for case in result.cases]
        fair = [Column("Fair count", "number")] if isinstance(result.cases[0].result, EncounterSizing) else []

        def cells(one: SampledFight | EncounterSizing) -> list[TableCell]:
            return [*([one.fair] if isinstance(one, EncounterSizing) else []), *_summary(_fairest(one))]

        return Document(
            [varied_table(result, [*fair, *_SUMMARY], cells), *caveats((), left_out(result)), *_footer(fights)]
        )
    return _sizing(result) if isinstance(result, EncounterSizing) else _one_fight(result)


def _one_fight(fight: SampledFight) -> Document:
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
    fighters = Table(
        [Column("Side"), Column("Fighter"), *columns],
        [
            [fighter.side.upper(), fighter.name, fighter.falls.chance, fighter.health_lost, fighter.health]
            for fighter in fight.fighters
        ],
    )
    length = Paragraph(f"It lasts {fixed(fight.mean_rounds, 1)} rounds on average.")
    data = Table(
        [Column(title) for title in ("event", "chance", "low", "high", "health lost")],
        [*([*row, None] for row in chances.rows)]
        + [[f"{f.name} falls", f.falls.chance, f.falls.low, f.falls.high, f.health_lost] for f in fight.fighters],
    )
    return Document([Paragraph(_sides(fight), "heading"), chances, fighters, length, *_footer([fight])], data)


def _sizing(sizing: EncounterSizing) -> Document:
    fights = [row.fight for row in sizing.counts]
    facing = [fighter.name for fighter in fights[0].fighters if fighter.side != sizing.side]
    named = range(len(facing) if len(facing) <= _MOST_NAMED else 0)
    chances: list[list[TableCell]] = [[row.count, *_summary(row.fight)] for row in sizing.counts]
    risks: list[list[TableCell]] = []
    for row in sizing.counts:
        fighters = [fighter for fighter in row.fight.fighters if fighter.side != sizing.side]
        risks.append([row.count, *(fighters[seat].falls.chance for seat in named)])
    count, who = Column("Count", "number"), [Column(facing[seat], "chance") for seat in named]
    fair = _fairest(sizing)
    verdict = f"The fairest fight has {sizing.fair} × {sizing.group}: A wins {fixed_percentage(fair.a.chance)}."
    if len({fight.score > 0.5 for fight in fights}) == 1:
        favoured = "A" if fair.score > 0.5 else "B"
        verdict = f"No count here is fair: each favours {favoured}. The nearest is {sizing.fair} × {sizing.group}."
    blocks: list[Paragraph | Table] = [Paragraph(verdict, "heading"), Table([count, *_SUMMARY], chances)]
    if sizing.safe is not None:
        other = "A" if sizing.side == "b" else "B"
        blocks.append(
            Paragraph(f"The most that {other} beats at least {percentage(SAFE, 0)} of the time is {sizing.safe}.")
        )
    blocks += [Table([count, *who], risks, "Chance of falling")] if named else []
    data = Table([count, *_SUMMARY, *who], [[*one, *other[1:]] for one, other in zip(chances, risks, strict=True)])
    return Document([*blocks, *_footer(fights)], data)


def _fairest(result: SampledFight | EncounterSizing) -> SampledFight:
    return (
        next(row.fight for row in result.counts if row.count == result.fair)
        if isinstance(result, EncounterSizing)
        else result
    )


def _summary(fight: SampledFight) -> list[TableCell]:
    return [fight.a.chance, fight.b.chance, fight.draw.chance, 100 * fight.a.margin, fight.mean_rounds]


def _sides(fight: SampledFight) -> str:
    counts = Counter(fighter.side for fighter in fight.fighters)
    return f"{counts['a']} on side A against {counts['b']} on side B"


def _footer(fights: Sequence[SampledFight]) -> list[Paragraph]:
    fight, sizes = fights[0], sorted({one.fights for one in fights})
    lines = []
    if len({one.distance for one in fights}) == 1:
        lines.append(Paragraph(f"The sides start {fight.distance} apart, and {leader(fight.first)}."))
    if fight.play == "usual":
        lines.append(Paragraph("Usual play: everyone makes the usual choices, apart from any pins. Try --play smart."))
    else:
        lines.append(
            Paragraph("Smart play: each kind of fighter takes the first of its rules of thumb that fits and is open.")
        )
        rules = {(fighter.description, fighter.rules_of_thumb) for one in fights for fighter in one.fighters}
        lines += [
            Paragraph(f"{who}\n  {', '.join(pins) or 'the usual choices'}", "code") for who, pins in sorted(rules)
        ]
    count = f"{sizes[0]:,}" + (f" to {sizes[-1]:,}" if len(sizes) > 1 else "")
    each = " each" if len(fights) > 1 else ""
    method = Paragraph(f"Sampled: {count} fights{each}, seed {fight.seed}. Intervals are 95%.", "note")
    return [
        *lines,
        *caveats(fight.notes, [w for w in fight.warnings if all(w in one.warnings for one in fights)]),
        method,
    ]
