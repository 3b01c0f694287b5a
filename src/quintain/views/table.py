"""Every attacker against every target, as a grid."""

from collections.abc import Sequence

from quintain.lab.table import AttackTable, Pairing
from quintain.lab.varying import Case, Varied
from quintain.views.document import Cell, Column, Document, Table, Text, caveats
from quintain.views.wide import side_by_side


def table_document(result: AttackTable | Varied[AttackTable], page: int | None = None) -> Document:
    """A grid that is wider than `page` is cut into several."""
    cases = result.cases if isinstance(result, Varied) else (Case({}, result),)
    first = cases[0].result
    attacks = [attack for case in cases for attack in case.result.attacks]
    reasons = {reason: n for n, reason in enumerate(dict.fromkeys(filter(None, (a.forbidden for a in attacks))), 1)}
    distances = {attack.distance for attack in attacks if not attack.forbidden}
    shows_distance = len(distances) > 1 and "distance" not in map(str.casefold, cases[0].values)

    def cell(attack: Pairing) -> Cell:
        return f"no ({reasons[attack.forbidden]})" if attack.forbidden else attack.means[first.measure]

    rows: list[list[Cell]] = []
    width = len(first.targets)
    for at, name in enumerate(first.attackers):
        for case in cases:
            line = case.result.attacks[at * width : (at + 1) * width]
            distance = [next((attack.distance for attack in line if not attack.forbidden), None)] * shows_distance
            rows.append([name, *case.values.values(), *distance, *map(cell, line)])
    keys = [Column("Attacker"), *map(Column, cases[0].values)]
    columns = [*keys, *[Column("Distance", "number")] * shows_distance]
    columns += [Column(target or "A plain target", "number", 3, bar=width == 1) for target in first.targets]
    unit = f" ({first.unit})" if first.unit and first.unit != first.measure else ""
    where = f"At distance {min(filter(None, distances))}," if len(distances) == 1 else "Distances are"
    blocks: list[Text | Table] = [
        Text(f"Mean {first.measure}{unit} of one attack, by target", "heading"),
        *side_by_side(Table(columns, rows), page, len(keys)),
        *(Text(f"({number}) Forbidden: {reason}") for reason, number in reasons.items()),
        *caveats(
            list(dict.fromkeys(note for case in cases for note in case.result.notes)),
            list(dict.fromkeys(warning for case in cases for warning in case.result.warnings)),
        ),
        Text(f"{where} in {first.distance_unit}. Exact; rounded for display.", "note"),
    ]
    return Document(blocks, _every_attack(cases))


def _every_attack(cases: Sequence[Case[AttackTable]]) -> Table:
    """A row for each attack, which is what a spreadsheet can sort and pivot."""
    measures = list(dict.fromkeys(name for case in cases for attack in case.result.attacks for name in attack.means))
    varied = [name for name in cases[0].values if name != "distance"]
    titles = (*varied, "attacker", "target", "distance", *measures, "chance_to_fell", "forbidden")
    rows: list[list[Cell]] = [
        [
            *(case.values[name] for name in varied),
            attack.attacker,
            attack.target,
            attack.distance,
            *map(attack.means.get, measures),
            attack.chance_to_fell,
            attack.forbidden,
        ]
        for case in cases
        for attack in case.result.attacks
    ]
    return Table([Column(title) for title in titles], rows)
