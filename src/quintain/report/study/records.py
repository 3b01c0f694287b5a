"""What `study` and `check` give back."""

from collections.abc import Iterable
from dataclasses import dataclass

from quintain.lab.charts import Chart
from quintain.lab.study.claims import Verdict
from quintain.records import Unpublished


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
    """What one line of enquiry adds to a study."""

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

    @property
    def charts(self) -> dict[str, Chart]:
        return {chart.name: chart for section in self.sections for chart in section.charts}


@dataclass(frozen=True)
class PackCheck:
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
