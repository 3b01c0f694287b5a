"""What `study` and `check` give back, as records and as documents."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from quintain.errors import listed
from quintain.formats import counted
from quintain.lab.balance.evidence import Evidence
from quintain.lab.charts import Chart
from quintain.lab.picking import grouped, in_order
from quintain.lab.study.claims import Verdict
from quintain.records import Unpublished
from quintain.report.claims import answer_word, flip_lead, grounds, statement, tally, verdict_word
from quintain.report.document import Block, Document, Paragraph, Table, remarks, text_columns
from quintain.tabletop.examples import ExampleResult


@dataclass(frozen=True)
class Finding:
    """A sentence worked out from the figures, the chart or claim that shows it, and commands that give its figures.

    It is `about` these entrants. `cause` names the number or trait behind it, `edit` is a --set that was measured
    again, and `remedy` says what came of both.
    """

    topic: str
    text: str
    chart: str = ""
    claim: str = ""
    kind: str = ""
    about: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    cause: str = ""
    edit: str = ""
    remedy: str = ""
    weight: Unpublished[float] = 0  # above 0 if it may be on the first screen


@dataclass(frozen=True)
class SituationScores:
    """One situation, and each entrant's score there in its best loadout. A margin is 0 where a score is exact."""

    text: str
    label: Unpublished[str]
    setting: str
    middle: float
    scores: dict[str, float]
    margins: dict[str, float]
    loadouts: dict[str, str]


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
    verdict: str = ""
    situations: Mapping[str, SituationScores] = field(default_factory=dict)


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
    verdict: str = ""
    situations: dict[str, SituationScores] = field(default_factory=dict)
    first: tuple[int, ...] = ()  # the places in `findings` of the things to look at first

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
        """All but the findings to look at first."""
        return grouped((one.topic, one) for at, one in enumerate(self.findings) if at not in self.first)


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
