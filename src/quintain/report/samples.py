"""What is said of a claim or a chart whose figures are sampled, or come from fights that do not end."""

from collections.abc import Sequence
from dataclasses import replace

from quintain.errors import listed
from quintain.formats import percentage
from quintain.lab.charts import Chart
from quintain.lab.picking import grouped
from quintain.lab.samples import Sample
from quintain.report.caveats import draw_warnings


def sampling_text(samples: Sequence[Sample]) -> str:
    """How the figures were got; nothing, if they are exact.

    >>> sampling_text([Sample("fight", "A against B", 4000, 0, 0.999), Sample("fight", "A against C", 40000, 0, 0.999)])
    'Sampled: 4,000 to 40,000 fights each, seed 0. Intervals are 99.9%.'
    """
    if not samples:
        return ""
    sizes = []
    for kind, counts in grouped((one.kind, one.count) for one in samples).items():
        span = " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))
        sizes.append(f"{span} {kind}{'s' if max(counts) > 1 else ''}{' each' if len(counts) > 1 else ''}")
    seeds = sorted({one.seed for one in samples})
    seeded = f"seed{'s' if len(seeds) > 1 else ''} {listed(seeds)}"
    return f"Sampled: {listed(sizes)}, {seeded}. Intervals are {percentage(samples[0].confidence)}."


def worded_chart(chart: Chart) -> Chart:
    """The chart with a caption that tells of its samples, and with a warning of its draws."""
    noun = "fight" if chart.samples else "duel"
    caption = f"{chart.caption} {sampling_text(chart.samples)}".strip()
    return replace(chart, caption=caption, warnings=(*chart.warnings, *draw_warnings(chart.draws, noun)), draws=())
