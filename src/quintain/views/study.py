"""A study and a check, as the terminal shows them."""

from collections import Counter
from collections.abc import Iterator, Mapping

from quintain.errors import listed
from quintain.lab.study.records import Check, Study, Verdict, by_topic
from quintain.lab.wording import counted
from quintain.views.document import Column, Document, Table, Text
from quintain.views.verdicts import MOST_READINGS, figure_text, verdict_word


def _tally(claims: Mapping[str, Verdict]) -> str:
    counts = Counter(map(verdict_word, claims.values()))
    verbs = {"holds": ("holds", "hold"), "fails": ("fails", "fail"), "untested": ("cannot be tested",) * 2}
    parts = (f"{counts[word]} {forms[counts[word] > 1]}" for word, forms in verbs.items() if counts[word])
    return f"Of {counted(len(claims), 'claim')}, {listed(parts)}."


def study_document(study: Study) -> Document:
    changes = f" ({', '.join(study.changes)})" if study.changes else ""
    summary = f"{counted(study.entrants, study.noun)}; {counted(study.attacks, 'attack')} worked out exactly."
    blocks: list[Text | Table] = [
        Text(f"{study.title}{changes}", "heading"),
        Text(f"{summary} {_tally(study.claims) if study.claims else ''}".strip()),
    ]
    for topic, findings in by_topic(study.findings).items():
        blocks += [Text(topic, "heading"), *(Text(finding.text) for finding in findings)]
    blocks += [Text(warning, "warning") for warning in study.warnings]
    if study.files:
        report, *images = study.files
        beside = f" Beside it are {counted(len(images), 'picture')}, such as {images[0]}." if images else ""
        blocks.append(
            Text(f"The report, with {counted(len(study.charts), 'chart')}, is in {report}{beside and '.'}{beside}")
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


def check_document(check: Check) -> Document:
    claims = check.claims
    blocks: list[Text | Table] = [Text(f"{check.game} is a valid pack.", "heading")]
    rows = [
        [name, verdict_word(one) + ("" if one.as_expected else " (!)"), "\n".join([one.says, *_evidence(one)])]
        for name, one in claims.items()
    ]
    if claims:
        surprises = f"Not as expected (!): {listed(check.surprises)}." if check.surprises else "Each is as expected."
        columns = [Column("Claim"), Column("Verdict"), Column("What it says, and its figures")]
        blocks += [Table(columns, rows), Text(f"{_tally(claims)} {surprises}")]
    else:
        blocks.append(Text("It makes no claims. Add some to its study.toml, and they will be tested here."))
    blocks += [Text(warning, "warning") for warning in check.warnings]
    data = [
        [name, verdict_word(one), "holds" if one.expected else "fails", one.says, " | ".join(_evidence(one))]
        for name, one in claims.items()
    ]
    return Document(
        blocks, Table([Column(title) for title in ("claim", "verdict", "expected", "says", "figures")], data)
    )
