"""What a study and a check give back."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from quintain.lab.charts import Chart
from quintain.records import Unpublished


@dataclass(frozen=True)
class Reading:
    """One exact value, what it is the value of (if there are several), and how it reads when rounded."""

    of: str
    value: Fraction | bool | str
    text: str


@dataclass(frozen=True)
class Figure:
    """A piece of evidence for a verdict."""

    name: str
    readings: tuple[Reading, ...]


@dataclass(frozen=True)
class Flip:
    """A ruling under which a claim gets the opposite verdict, with the claim's figures under it."""

    ruling: str
    value: str
    figures: tuple[Figure, ...]


@dataclass(frozen=True)
class Verdict:
    """A design claim, tested. Where the game as it stands cannot test it, `holds` is None and `problem` says why."""

    says: str
    holds: bool | None
    expected: bool
    figures: tuple[Figure, ...] = ()
    exceptions: tuple[str, ...] = ()
    flips: tuple[Flip, ...] = ()
    note: str = ""
    problem: str = ""
    test: Unpublished[str] = ""
    chart: str = ""

    @property
    def as_expected(self) -> bool:
        return self.holds == self.expected


@dataclass(frozen=True)
class Finding:
    """A sentence worked out from the figures, and the name of the chart or claim that shows it."""

    topic: str
    text: str
    chart: str = ""
    claim: str = ""


@dataclass(frozen=True)
class Section:
    """A headed part of the report."""

    title: str
    charts: tuple[Chart, ...]
    intro: Unpublished[str] = ""


@dataclass(frozen=True)
class Part:
    """What one line of enquiry adds to a study."""

    sections: tuple[Section, ...] = ()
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
    sections: tuple[Section, ...]
    method: tuple[str, ...]
    rulings: dict[str, str]
    our_rules: tuple[str, ...]
    credit: tuple[str, ...]
    warnings: tuple[str, ...]
    files: tuple[str, ...] = ()
    kind: Unpublished[str] = "A balance study"

    @property
    def charts(self) -> dict[str, Chart]:
        return {chart.name: chart for section in self.sections for chart in section.charts}


@dataclass(frozen=True)
class Check:
    """A pack that has loaded, with the verdict on each of its claims."""

    game: str
    claims: dict[str, Verdict]
    warnings: tuple[str, ...]

    @property
    def surprises(self) -> tuple[str, ...]:
        """The claims whose verdict is not the one that they expect."""
        return tuple(name for name, verdict in self.claims.items() if not verdict.as_expected)


def by_topic(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    topics: dict[str, list[Finding]] = {}
    for finding in findings:
        topics.setdefault(finding.topic, []).append(finding)
    return topics
