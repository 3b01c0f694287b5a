"""What `new` made, and what it made of the sheet."""

from collections.abc import Iterator, Mapping, Sequence

from quintain.errors import listed
from quintain.formats import command_line, counted
from quintain.importer.records import ImportedSheet, ImportNote, NewPack
from quintain.importer.templates import WHOLE_TEMPLATES, template_about
from quintain.importer.writing import NOTES_FILE
from quintain.lab.picking import grouped
from quintain.report.document import Block, Document, Paragraph, Table, text_columns
from quintain.report.stat_blocks import bestiary_document

_MOST_ROWS = 30


def new_document(made: NewPack) -> Document:
    if made.stat_blocks:
        return bestiary_document(made, made.stat_blocks)
    if made.base:
        heading = Paragraph(f"Started {made.folder}, a variant of {made.base}", "heading")
        advice = Paragraph(f"State your changes in {made.folder}/game.toml, then see what they do:")
        return Document([heading, advice, Paragraph(command_line("diff", made.folder), "code")])
    blocks: list[Block] = [Paragraph(f"Started {made.folder} from the {made.template} template", "heading")]
    if made.template in WHOLE_TEMPLATES:
        advice = Paragraph(f"Wrote {listed(made.files)}, for you to read and change. Next:")
        commands = [Paragraph(command_line(command, made.folder), "code") for command in ("show", "table")]
        return Document([*blocks, Paragraph(template_about(made.template)), advice, *commands])
    if made.sheet:
        blocks += sheet_blocks(made.sheet, made.settled)
    if not (made.sheet and made.sheet.weapons):
        blocks.append(Paragraph("The weapons in weapons.csv are samples. Put your own in their place."))
    blocks += [Paragraph(f"Wrote {listed(made.files)}. Next:"), Paragraph(command_line("study", made.folder), "code")]
    return Document(blocks)


def sheet_blocks(sheet: ImportedSheet, settled: Mapping[str, str]) -> Iterator[Block]:
    """What was matched, kept, left out and assumed."""
    counts = [counted(len(rows), noun) for rows, noun in [(sheet.weapons, "weapon"), (sheet.targets, "target")] if rows]
    yield Paragraph(f"Read {listed(counts)}.")
    matches = [(match.heading, match.field) for match in sheet.matches]
    yield Table(text_columns("Your column", "Read as"), matches)
    if sheet.kept:
        yield Paragraph(f"Kept, but read by no rule: {listed(sheet.kept, most=_MOST_ROWS)}.")
    if sheet.passed_over:
        titles = listed((f'"{title}"' for title in sheet.passed_over), most=4)
        count = counted(len(sheet.passed_over), "table")
        yield Paragraph(f"Passed over {count} without the columns of weapons or creatures: {titles}.")
    if sheet.targets:
        yield Paragraph(
            "A target cannot attack until it is given a weapon, or dice in the column natural of fighters.csv."
        )
    if sheet.skipped:
        rows = [(remark.where, remark.subject, remark.text) for remark in sheet.skipped]
        yield from _shortened("Rows that are not used", ["Where", "Row", "Why"], rows)
    if sheet.notes:
        yield from _shortened("Notes", ["About", "Note"], _grouped(sheet.notes))
    if sheet.traits:
        yield from _traits(sheet, settled)


def _traits(sheet: ImportedSheet, settled: Mapping[str, str]) -> Iterator[Block]:
    rows = []
    for trait in sheet.traits:
        rule, to_try = (settled[trait.name], "") if trait.name in settled else ("not modelled", trait.recipe)
        rows.append((trait.name, listed(trait.weapons, most=2), rule, to_try))
    yield Table(text_columns("Trait", "On", "Rule", "Recipe to try"), rows, "Traits")
    if len(settled) < len(sheet.traits):
        yield Paragraph(
            "A trait that is not modelled has no effect yet, and is marked wherever its weapon appears. In game.toml, "
            'replace its "modelled = false" with recipe = "NAME", with flavor = true, or with a rule of your own.',
            "warning",
        )


def _grouped(notes: Sequence[ImportNote]) -> list[tuple[str, ...]]:
    subjects = grouped((note.text, note.subject + (f" (line {note.line})" if note.line else "")) for note in notes)
    return [(listed(about, most=2), text) for text, about in subjects.items()]


def _shortened(title: str, columns: list[str], rows: Sequence[Sequence[str]]) -> Iterator[Block]:
    yield Table(text_columns(*columns), rows[:_MOST_ROWS], title)
    if len(rows) > _MOST_ROWS:
        yield Paragraph(f"{len(rows) - _MOST_ROWS:,} more are in {NOTES_FILE}.", "warning")
