"""The difference between two games, as a page in the study's style."""

from collections.abc import Iterator

from quintain.lab.difference.records import Difference
from quintain.lab.study.provenance import credit, our_rules, rulings
from quintain.lab.study.records import Finding, Section, Study
from quintain.packs.game import Game
from quintain.views.diff import MOST_EDITS, arrivals, diff_charts, edit_text, reasons, stillness, topics, turn
from quintain.views.report import render_report

_MOST_FINDINGS = 3


def diff_page(result: Difference, after: Game) -> str:
    charts = {chart.name: chart for chart in diff_charts(result)}
    return render_report(
        Study(
            game=after.name,
            kind="Before and after",
            title=after.spec.name,
            intro=f"What changes from `{result.before}` to `{result.after}`.",
            changes=(),
            entrants=result.entrants,
            noun=result.noun,
            attacks=result.attacks,
            findings=tuple(_findings(result)),
            claims={},
            sections=tuple(Section(t.title, (charts[t.name],)) for t in topics(result) if t.name in charts),
            method=("Only the figures that differ are shown. Each chart says how its own were got.", *result.notes),
            rulings=rulings(after),
            our_rules=our_rules(after),
            credit=credit(after),
            warnings=result.warnings,
        )
    )


def _findings(result: Difference) -> Iterator[Finding]:
    changed = [edit_text(edit) for edit in result.changes[:MOST_EDITS]]
    changed += [f"And {len(result.changes) - MOST_EDITS:,} more."] * (len(result.changes) > MOST_EDITS)
    yield from (Finding("What was changed", text) for text in (*changed, *arrivals(result)))
    for one in result.evidence.values():
        texts = (f"“{one.after.says}” `{turn(one)}`", *reasons(one))
        yield from (Finding("Claims that flipped", text) for text in texts)
    for topic in topics(result):
        yield from (
            Finding(topic.title, f"{topic.sentence(move)}.", topic.name) for move in topic.moves[:_MOST_FINDINGS]
        )
    yield from (Finding("What stays", text) for text in stillness(result))
