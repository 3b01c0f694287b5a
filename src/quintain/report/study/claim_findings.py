"""The findings that come from a study's claims."""

from collections.abc import Iterator, Mapping

from quintain.lab.study.claims import Verdict
from quintain.report.samples import sampling_text
from quintain.report.study.records import Finding


def claim_findings(claims: Mapping[str, Verdict]) -> Iterator[Finding]:
    for name, verdict in claims.items():
        says = f"“{verdict.says}”"
        turns = " or ".join(f"`{flip.ruling}={flip.value}`" for flip in verdict.flips)
        sampled = f" {sampling_text(verdict.samples)}".rstrip()
        if verdict.unsettled:
            yield Finding("Claims that sampling cannot settle", says + sampled, verdict.chart, name)
        elif verdict.holds is None:
            yield Finding("Claims not tested", f"{says} {verdict.problem}", claim=name)
        elif not verdict.holds:
            yield Finding(
                "Claims that fail",
                (f"{says} It holds under {turns}." if turns else says) + sampled,
                verdict.chart,
                name,
            )
        elif not verdict.expected:
            yield Finding("Claims that now hold", f"{says} It was expected to fail.{sampled}", verdict.chart, name)
