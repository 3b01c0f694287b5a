"""One attack as it was rolled."""

from quintain.encounter.attack import Rolled
from quintain.views.document import Column, Document, Table, Text, caveats


def roll_document(rolled: Rolled) -> Document:
    measures = Table(
        [Column("Measure"), Column("Result", "number"), Column("Unit")],
        [[name, value, rolled.units[name]] for name, value in rolled.measures.items()],
    )
    faces = ",".join(map(str, rolled.dice))
    if not rolled.dice:
        method = "No die was rolled."
    elif rolled.seed is None:
        method = "The faces came from the table."
    else:
        method = f"The faces are random. For the same again, give --seed {rolled.seed} or --dice {faces}."
    outcome = [str(change) for change in rolled.changes] or ["No pool or condition has changed."]
    outcome += ["The target would fall."] * rolled.would_fall
    return Document(
        [
            Text(f"{rolled.attacker} against {rolled.target or 'a plain target'}", "heading"),
            Text(f"At distance {rolled.distance} ({rolled.distance_unit})."),
            Table([Column("Step", "number"), Column("What happens")], list(enumerate((e.text for e in rolled.log), 1))),
            measures,
            Text("\n".join(outcome)),
            *caveats(rolled.notes, rolled.warnings),
            Text(method, "note"),
        ],
        measures,
    )
