"""The answer of a search, as a document."""

from collections.abc import Iterator

from quintain.errors import listed
from quintain.lab.tuning.records import MOST_COUNTED, Tuning
from quintain.lab.wording import counted
from quintain.views.diff import MOST_ROWS, diff_blocks, edits_table, reasons, turn
from quintain.views.document import Column, Document, Table, Text, caveats, percent


def tune_document(result: Tuning) -> Document:
    blocks: list[Text | Table] = [Text(_headline(result), "heading"), Text(" ".join(_certainty(result)))]
    edits = edits_table(result.diff.changes if result.diff else (), "Changes" if result.met else "The nearest miss")
    blocks += [edits] if result.diff else []
    rows = [[text, turn(one), "\n".join(reasons(one))] for text, one in result.goals.items()]
    blocks.append(Table([Column("Goal"), Column("Verdict"), Column("Figures")], rows))
    if result.ratings:
        columns = [Column("Rated"), Column("Before", "chance"), Column("After", "chance"), Column("Margin", "number")]
        lowest = result.ratings[:MOST_ROWS]
        scores = [(m.name, m.before, m.after, f"±{percent(m.margin)}" if m.margin else "exact") for m in lowest]
        blocks.append(Table(columns, scores, "The lowest scores against the equilibrium mix"))
    blocks += caveats(result.notes, ())
    if result.diff:
        blocks += [Text("What that does", "heading"), *diff_blocks(result.diff)]
    if result.files:
        blocks.append(Text(f"The variant is in {listed(result.files)}"))
    data = [(edit.what, edit.before, edit.after, result.met) for edit in (result.diff.changes if result.diff else ())]
    return Document(blocks, Table([Column(title) for title in ("what", "before", "after", "met")], data))


def _headline(result: Tuning) -> str:
    goals = "goal" if len(result.goals) == 1 else "goals"
    if not result.met:
        return f"Nothing that {'is free' if result.proved else 'was tried'} meets the {goals}"
    if not result.changes:
        return f"{result.game} already meets the {goals}"
    return f"{counted(len(result.changes), 'change')} {'meets' if len(result.changes) == 1 else 'meet'} the {goals}"


def _certainty(result: Tuning) -> Iterator[str]:
    if result.met and not result.changes:
        yield "Nothing needs to change."
        return
    possible = f"{result.possible:,}" if result.possible else f"over {MOST_COUNTED:,}"
    tried = f"{result.tried:,} of {possible} combinations were tried."
    if result.met:
        yield f"This is {'' if result.proved else 'not '}proved smallest: {tried}"
    else:
        yield tried if result.changes else f"{tried} None comes nearer than the game as it stands."
    if result.broken:
        yield f"The nearest miss breaks {listed(result.broken)}."
    elif result.kept and result.changes:
        yield f"It keeps the {counted(len(result.kept), 'claim')} that had to hold."
