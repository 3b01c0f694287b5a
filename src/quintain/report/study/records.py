"""What `study` and `check` give back, as records and as documents."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from quintain.errors import listed
from quintain.formats import counted
from quintain.lab.charts import Chart
from quintain.lab.picking import grouped, in_order
from quintain.lab.study.claims import Verdict
from quintain.records import Unpublished
from quintain.report.claims import answer_word, flip_lead, grounds, statement, tally, verdict_word
from quintain.report.document import Block, Document, Paragraph, Table, remarks, text_columns
from quintain.tabletop.examples import ExampleResult


@dataclass(frozen=True)
class Finding:
    """A sentence worked out from the figures, and the name of the chart or claim that shows it."""

    topic: str
    text: str
    chart: str = ""
    claim: str = ""


@dataclass(frozen=True)
class StudySection:
    """A headed part of the report."""

    title: str
    charts: tuple[Chart, ...]
    intro: Unpublished[str] = ""


@dataclass(frozen=True)
class StudyPart:
    """What one stage adds to a study."""

    sections: tuple[StudySection, ...] = ()
    findings: tuple[Finding, ...] = ()
    method: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Study:
    """A game's whole study. `files` are the report and pictures that were written."""

    game: str
    title: str
    intro: Unpublished[str]
    changes: tuple[str, ...]
    entrants: Unpublished[int]
    noun: Unpublished[str]
    attacks: Unpublished[int]
    findings: tuple[Finding, ...]
    claims: dict[str, Verdict]
    sections: tuple[StudySection, ...]
    method: tuple[str, ...]
    rulings: dict[str, str]
    our_rules: tuple[str, ...]
    credit: tuple[str, ...]
    warnings: tuple[str, ...]
    files: tuple[str, ...] = ()
    kind: Unpublished[str] = "A balance study"
    names: Unpublished[tuple[str, ...]] = ()  # the user's names that could be taken for markup

    @property
    def charts(self) -> dict[str, Chart]:
        return {chart.name: chart for section in self.sections for chart in section.charts}

    @property
    def sampled(self) -> list[str]:
        """The names of the claims and charts that rest on samples."""
        sampled = (name for name, one in self.claims.items() if one.samples)
        return in_order([*sampled, *(name for name, chart in self.charts.items() if chart.samples)])

    @property
    def topics(self) -> dict[str, list[Finding]]:
        return grouped((finding.topic, finding) for finding in self.findings)


@dataclass(frozen=True)
class PackCheck:
    """A pack that has loaded, with the verdict on each of its claims and the result of each of its examples."""

    game: str
    claims: dict[str, Verdict]
    warnings: tuple[str, ...]
    examples: dict[str, ExampleResult] = field(default_factory=dict)

    @property
    def failed_examples(self) -> tuple[str, ...]:
        return tuple(name for name, example in self.examples.items() if example.binding and example.problem)

    @property
    def surprises(self) -> tuple[str, ...]:
        """The claims whose verdict is not the one that they expect."""
        return tuple(name for name, verdict in self.claims.items() if not verdict.as_expected)


def study_document(study: Study) -> Document:
    changes = f" ({', '.join(study.changes)})" if study.changes else ""
    summary = f"{counted(study.entrants, study.noun)}; {counted(study.attacks, 'attack')} worked out exactly."
    blocks: list[Block] = [
        Paragraph(f"{study.title}{changes}", "heading"),
        Paragraph(f"{summary} {tally(study.claims.values())}".strip()),
    ]
    for topic, findings in study.topics.items():
        blocks += [Paragraph(topic, "heading"), *(Paragraph(finding.text) for finding in findings)]
    if study.sampled:
        blocks.append(Paragraph(f"These claims and charts are sampled: {listed(study.sampled)}.", "note"))
    blocks += remarks((), study.warnings)
    if study.files:
        report, *images = study.files
        beside = f" Beside it are {counted(len(images), 'picture')}, such as {images[0]}." if images else ""
        blocks.append(
            Paragraph(f"The report, with {counted(len(study.charts), 'chart')}, is in {report}{beside and '.'}{beside}")
        )
    rows = [[finding.topic, finding.text, finding.chart, finding.claim] for finding in study.findings]
    return Document(blocks, Table(text_columns("topic", "finding", "chart", "claim"), rows))


def _evidence(verdict: Verdict) -> Iterator[str]:
    yield from grounds(verdict)
    for flip in verdict.flips:
        yield f"{flip_lead(verdict)} under --rule {flip.ruling}={flip.value}."


def _example_blocks(check: PackCheck) -> Iterator[Block]:
    if passed := sum(not example.problem for example in check.examples.values()):
        verb = "passes" if passed == 1 else "pass"
        yield Paragraph(f"Of {counted(len(check.examples), 'example')}, {passed} {verb}.")
    for name, example in check.examples.items():
        if name in check.failed_examples:
            yield Paragraph(f'{example.place}: the example "{name}" fails. {example.problem}', "warning")
        elif example.problem:
            text = f'the example "{name}" was written for the unchanged game, and differs here. {example.problem}'
            yield Paragraph(f"{example.place}: {text}", "note")


def _example_rows(check: PackCheck) -> Iterator[list[str]]:
    for name, example in check.examples.items():
        verdict = "fails" if example.problem else "holds"
        yield [name, verdict, "holds" if example.binding else "", f"The example at {example.place}", example.problem]


def check_document(check: PackCheck) -> Document:
    claims, failures = check.claims, len(check.failed_examples)
    outcome = f"loads, but fails {counted(failures, 'example')}" if failures else "is a valid pack"
    blocks: list[Block] = [Paragraph(f"{check.game} {outcome}.", "heading"), *_example_blocks(check)]
    rows = [
        [name, answer_word(one) + ("" if one.as_expected else " (!)"), "\n".join([statement(one), *_evidence(one)])]
        for name, one in claims.items()
    ]
    if claims:
        surprises = f"Not as expected (!): {listed(check.surprises)}." if check.surprises else "Each is as expected."
        columns = text_columns("Claim", "Verdict", "What it says, and its figures")
        blocks += [Table(columns, rows), Paragraph(f"{tally(claims.values())} {surprises}")]
    else:
        blocks.append(Paragraph("It makes no claims. Add some to its study.toml, and they will be tested here."))
    blocks += remarks((), check.warnings)
    titles = "claim", "verdict", "expected", "says", "figures", "origin", "section", "question"
    data = [_claim_row(*entry) for entry in claims.items()]
    data += ([*row, "example", "", ""] for row in _example_rows(check))
    return Document(blocks, Table(text_columns(*titles), data))


def _claim_row(name: str, one: Verdict) -> list[str]:
    expected, figures = "holds" if one.expected else "fails", " | ".join(_evidence(one))
    return [name, verdict_word(one), expected, one.says, figures, one.origin, one.section, one.question]
