"""A study as a document: its verdict, every entrant in every situation, and what to look at first."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from quintain.errors import listed
from quintain.formats import command_line, counted, figure, whole_points
from quintain.lab.picking import grouped, in_order
from quintain.report.claims import tally
from quintain.report.document import (
    Block,
    Column,
    Document,
    Paragraph,
    Table,
    TableCell,
    number_columns,
    remarks,
    text_columns,
)
from quintain.report.study.records import Finding, SituationScores, Study
from quintain.report.study.situations import loadout_text, shooters_text
from quintain.report.terminal import split_wide_table
from quintain.report.titles import capitalized
from quintain.solvers.scores import PLACES

MOST_FIRST = 5
_MOST_OF_A_KIND = 3
_MOST_HOLDERS = 5


def first_places(findings: Sequence[Finding]) -> tuple[int, ...]:
    """By weight, but with room for more than one kind. One that has no edit takes only a place that is left over."""
    weighty = sorted((at for at, one in enumerate(findings) if one.weight > 0), key=lambda at: -findings[at].weight)
    by_kind = grouped((findings[at].kind, at) for at in weighty).values()
    kept = [
        *(places[0] for places in by_kind),
        *sorted((at for places in by_kind for at in places[1:_MOST_OF_A_KIND]), key=weighty.index),
    ]
    kept.sort(key=lambda at: not findings[at].edit)
    return tuple(sorted(kept[:MOST_FIRST], key=weighty.index))


def study_document(study: Study, whole: bool = True, page: int | None = None) -> Document:
    """Unless it is `whole`, the other findings are only counted."""
    changes = f" ({', '.join(study.changes)})" if study.changes else ""
    blocks: list[Block] = [Paragraph(f"{study.title}{changes}", "heading"), Paragraph(study.verdict)]
    blocks += _edges(study, page)
    blocks += [Paragraph("Look at these first", "heading")] if study.first else []
    for number, finding in enumerate((study.findings[at] for at in study.first), start=1):
        blocks += item_blocks(f"{number}. ", finding.text, finding.remedy, finding.edit)
    if is_whole := whole or not study.situations:
        for topic, findings in study.topics.items():
            blocks += [Paragraph(topic, "heading"), *map(_paragraph, findings)]
    if study.claims:
        blocks.append(Paragraph(tally(study.claims.values())))
    if study.sampled and is_whole:
        blocks.append(Paragraph(f"These claims and charts are sampled: {listed(study.sampled)}.", "note"))
    blocks += remarks((), study.warnings)
    if study.files:
        report, *images = study.files
        more = 0 if is_whole else len(study.findings) - len(study.first)
        holds = listed(
            [
                *([f"{more:,} more {'finding' if more == 1 else 'findings'}"] * bool(more)),
                counted(len(study.charts), "chart"),
            ]
        )
        beside = f". Beside it are {counted(len(images), 'picture')}, such as {images[0]}." if images else ""
        blocks.append(Paragraph(f"The report, with {holds}, is in {report}{beside}"))
    rows = [
        [one.topic, one.text, one.chart, one.claim, one.kind, "; ".join(one.about), one.cause, one.edit, one.remedy]
        for one in study.findings
    ]
    titles = "topic", "finding", "chart", "claim", "kind", "about", "cause", "edit", "remedy"
    return Document(blocks, Table(text_columns(*titles), rows))


def item_blocks(mark: str, text: str, remedy: str, edit: str) -> Iterator[Paragraph]:
    indent = " " * len(mark)
    yield Paragraph(mark + text, hang=len(mark))
    if remedy:
        yield Paragraph(indent + remedy, hang=len(mark))
    if edit:
        yield Paragraph(indent + option_text("--set", edit), "code", len(mark))


def option_text(flag: str, value: str) -> str:
    """An option as it can be pasted."""
    return command_line(flag, value).partition(" ")[2]


def _paragraph(finding: Finding) -> Paragraph:
    edit = f"`{option_text('--set', finding.edit)}`" if finding.edit else ""
    return Paragraph(" ".join(filter(None, (finding.text, finding.remedy, edit))))


def _edges(study: Study, page: int | None) -> Iterator[Block]:
    if not (situations := list(study.situations.values())):
        return
    edges = {
        name: [100 * round(one.scores[name] - one.middle, PLACES) if name in one.scores else None for one in situations]
        for name in in_order(name for one in situations for name in one.scores)
    }
    means = {name: fmean(edge for edge in row if edge is not None) for name, row in edges.items()}
    rows: list[list[TableCell]] = [
        [name, *(edge if edge is None else whole_points(edge) for edge in (means[name], *edges[name]))]
        for name in sorted(means, key=lambda name: -means[name])
    ]
    titles = ["Mean", *(one.label for one in situations)]
    columns = [Column(capitalized(study.noun)), *number_columns(*titles)]
    yield from split_wide_table(Table(columns, rows, f"Points of win chance over the middle {study.noun}"), page)
    sampled = [one.text for one in situations if any(one.margins.values())]
    most = 100 * max(margin for one in situations for margin in one.margins.values())
    exact = " The others are exact." * (len(sampled) < len(situations))
    how = (
        f"Wholly or partly sampled, to within {figure(most, 1)} points of the play that was found: "
        f"{listed(sampled)}.{exact}"
        if sampled
        else "Exact."
    )
    yield Paragraph(f"{_loadouts(situations)}{how}", "note")


def _loadouts(situations: Sequence[SituationScores]) -> str:
    if not any(any(one.loadouts.values()) for one in situations):
        return ""
    holders = grouped((loadout, name) for name, loadout in situations[0].loadouts.items() if loadout)
    held = "; ".join(f"{loadout_text(one)} for {listed(names, most=_MOST_HOLDERS)}" for one, names in holders.items())
    held = held and f", which {situations[0].text} is {held}"
    return f"Each is in the best loadout that was tried{held}.{shooters_text(situations)} "
