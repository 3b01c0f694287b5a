"""The answer of a search, as a document."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from quintain.errors import listed
from quintain.formats import counted, fixed_percentage
from quintain.lab.tuning.parameters import with_changes
from quintain.lab.tuning.run import MOST_COUNTED, Tuning
from quintain.packs.editing.new_packs import write_variant
from quintain.packs.game import Game
from quintain.report.caveats import draw_warnings, sentences
from quintain.report.claims import worded_changes
from quintain.report.diff import (
    MOST_ROWS,
    diff_blocks,
    draws_in_both,
    edits_table,
    reasons,
    verdict_change,
    worded_difference,
)
from quintain.report.document import Block, Column, Document, Paragraph, Table, remarks, text_columns
from quintain.report.samples import sampling_text


def worded_tuning(result: Tuning, game: Game) -> Tuning:
    """The lab's answer for a game, with its goals' figures, its notes and its difference in words."""
    diff = result.diff and worded_difference(result.diff, game, with_changes(game, result.changes.items()))
    goals, notes = worded_changes(result.goals), sentences(result.caveats)
    if result.changes:
        warnings = draws_in_both([result.draws], "fight", "In the goals")
    else:
        warnings = draw_warnings(result.draws[0], "fight", "In the goals")
    return replace(result, goals=goals, notes=notes, warnings=warnings, diff=diff)


def write_tuned_variant(folder: Path, game: Game, tuning: Tuning) -> tuple[str, ...]:
    """Writes an answer as a variant, in which each claim that it flips is expected to have its new verdict."""
    flipped = {name: one.after for name, one in tuning.diff.evidence.items()} if tuning.diff else {}
    verdicts = {name: one.holds for name, one in flipped.items() if one.holds is not None and not one.as_expected}
    goals = ("".join(filter(str.isprintable, " ".join(goal.split()))) for goal in tuning.goals)
    remark = "".join(["# Found by `quintain tune`, for:\n", *(f"#   {goal}\n" for goal in goals)])
    return write_variant(folder, game, tuning.changes, verdicts, remark)


def tune_document(result: Tuning, page: int | None = None) -> Document:
    blocks: list[Block] = [Paragraph(_headline(result), "heading"), Paragraph(" ".join(_certainty(result)))]
    edits = result.diff.changes if result.diff else ()
    blocks += [edits_table(edits, "Changes" if result.met else "The nearest miss")] if result.diff else []
    rows = [[text, verdict_change(one), "\n".join(reasons(one))] for text, one in result.goals.items()]
    blocks.append(Table(text_columns("Goal", "Verdict", "Figures"), rows))
    if result.ratings:
        columns = [Column("Rated"), Column("Before", "chance"), Column("After", "chance"), Column("Margin", "number")]
        lowest = result.ratings[:MOST_ROWS]
        scores = [
            (m.name, m.before, m.after, f"±{fixed_percentage(m.margin)}" if m.margin else "exact") for m in lowest
        ]
        where = "over the situations" if result.play == "strong" else "against the equilibrium mix"
        blocks.append(Table(columns, scores, f"The lowest scores {where}"))
    blocks += remarks(result.notes, result.warnings)
    if result.diff:
        blocks += [Paragraph("What that does", "heading"), *diff_blocks(result.diff, page)]
    if result.files:
        blocks.append(Paragraph(f"The variant is in {listed(result.files)}"))
    data = [(edit.what, edit.before, edit.after, result.met) for edit in edits]
    table = Table(text_columns("what", "before", "after", "met"), data)
    if sampled := sampling_text([sample for one in result.goals.values() for sample in one.after.samples]):
        table = Table([*table.columns, Column("method")], [(*row, sampled) for row in data])
    return Document(blocks, table)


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
        evidence = result.diff.evidence if result.diff else {}
        close = [name for name in result.broken if name in evidence and evidence[name].after.unsettled]
        broken = [name for name in result.broken if name not in close]
        harms = [broken and f"breaks {listed(broken)}", close and f"leaves {listed(close)} unsettled"]
        yield f"The nearest miss {', and '.join(map(str, filter(None, harms)))}."
    elif result.kept and result.changes:
        yield f"It keeps the {counted(len(result.kept), 'claim')} that had to hold."
