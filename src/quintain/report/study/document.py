"""A study and a check, as the terminal shows them."""

from collections import Counter
from collections.abc import Iterator, Mapping

from quintain.errors import listed
from quintain.formats import counted
from quintain.lab.study.claims import Verdict
from quintain.report.claims import MOST_READINGS, figure_text, verdict_word
from quintain.report.document import Column, Document, Paragraph, Table
from quintain.report.study.records import PackCheck, Study, by_topic


def _tally(claims: Mapping[str, Verdict]) -> str:
    counts = Counter(map(verdict_word, claims.values()))
    verbs = {"holds": ("holds", "hold"), "fails": ("fails", "fail"), "untested": ("cannot be tested",) * 2}
    parts = (f"{counts[word]} {forms[counts[word] > 1]}" for word, forms in verbs.items() if counts[word])
    return f"Of {counted(len(claims), 'claim')}, {listed(parts)}."


def study_document(study: Study) -> Document:
    changes = f" ({', '.join(study.changes)})" if study.changes else ""
    summary = f"{counted(study.entrants, study.noun)}; {counted(study.attacks, 'attack')} worked out exactly."
    blocks: list[Paragraph | Table] = [
        Paragraph(f"{study.title}{changes}", "heading"),
        Paragraph(f"{summary} {_tally(study.claims) if study.claims else ''}".strip()),
    ]
    for topic, findings in by_topic(study.findings).items():
        blocks += [Paragraph(topic, "heading"), *(Paragraph(finding.text) for finding in findings)]
    blocks += [Paragraph(warning, "warning") for warning in study.warnings]
    if study.files:
        report, *images = study.files
        beside = f" Beside it are {counted(len(images), 'picture')}, such as {images[0]}." if images else ""
        blocks.append(
            Paragraph(f"The report, with {counted(len(study.charts), 'chart')}, is in {report}{beside and '.'}{beside}")
        )
    rows = [[finding.topic, finding.text, finding.chart, finding.claim] for finding in study.findings]
    return Document(blocks, Table([Column(title) for title in ("topic", "finding", "chart", "claim")], rows))


def _evidence(verdict: Verdict) -> Iterator[str]:
    yield from filter(None, [verdict.problem])
    yield from map(figure_text, verdict.figures)
    if verdict.exceptions:
        yield f"Not true of {listed(verdict.exceptions, most=MOST_READINGS)}."
    for flip in verdict.flips:
        yield f"It {'fails' if verdict.holds else 'holds'} under --rule {flip.ruling}={flip.value}."


def check_document(check: PackCheck) -> Document:
    claims = check.claims
    blocks: list[Paragraph | Table] = [Paragraph(f"{check.game} is a valid pack.", "heading")]
    rows = [
        [name, verdict_word(one) + ("" if one.as_expected else " (!)"), "\n".join([one.says, *_evidence(one)])]
        for name, one in claims.items()
    ]
    if claims:
        surprises = f"Not as expected (!): {listed(check.surprises)}." if check.surprises else "Each is as expected."
        columns = [Column("Claim"), Column("Verdict"), Column("What it says, and its figures")]
        blocks += [Table(columns, rows), Paragraph(f"{_tally(claims)} {surprises}")]
    else:
        blocks.append(Paragraph("It makes no claims. Add some to its study.toml, and they will be tested here."))
    blocks += [Paragraph(warning, "warning") for warning in check.warnings]
    data = [
        [name, verdict_word(one), "holds" if one.expected else "fails", one.says, " | ".join(_evidence(one))]
        for name, one in claims.items()
    ]
    return Document(
        blocks, Table([Column(title) for title in ("claim", "verdict", "expected", "says", "figures")], data)
    )
