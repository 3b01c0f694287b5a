"""What a page shows for each command. All of this runs in a worker process."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from quintain.api.play import play
from quintain.encounter.questions import ChoiceQuestion
from quintain.errors import QuintainError
from quintain.lab.attack import Odds
from quintain.lab.charts import Chart, Point
from quintain.lab.dice import RollOdds
from quintain.lab.duel import Duel
from quintain.lab.parties.records import Fight, Sizing
from quintain.lab.table import AttackTable
from quintain.lab.varying import Varied
from quintain.views.advise import advice_document
from quintain.views.dice import dice_document
from quintain.views.document import Cell, Column, Document, Table, Text, figure, percent
from quintain.views.duel import duel_document
from quintain.views.fight import fight_document
from quintain.views.odds import odds_document
from quintain.views.play import hint_document
from quintain.views.show import show_document
from quintain.views.study import check_document
from quintain.views.table import table_document
from quintain.views.varied import case_label
from quintain.web.drawing import Drawn, drawn
from quintain.web.questions import Question

_MOST_BARS = 300  # outcomes in a histogram; beyond, the document's own bands serve


@dataclass(frozen=True)
class Answer:
    """`headlines` are the few figures to read first, by their captions."""

    document: Document
    headlines: tuple[tuple[str, str], ...] = ()
    charts: tuple[Drawn, ...] = ()
    charts_last: bool = False
    command: str = ""
    report: Callable[[], str] | None = None
    """Makes an HTML file that opens offline."""
    save_variant: Callable[[Path], object] | None = None
    """Writes the answer as a variant, in a new folder."""
    undrawn: Chart | None = None
    """A chart for the picture alone."""

    @property
    def picture(self) -> Chart | None:
        """The first chart, or else the document's first column of bars."""
        if self.charts:
            return self.charts[0].chart
        if self.undrawn:
            return self.undrawn
        tables = [block for block in self.document.blocks if isinstance(block, Table)]
        return next(filter(None, map(bars_of, tables)), None)


def answer(question: Question) -> Answer:
    return replace(_ANSWERS[question.command](question.ask()), command=question.command_line)


def hint(fight: Path) -> Answer:
    """Each open option's chance, in a saved fight that waits at a choice."""
    encounter = play(resume=fight)
    chances, question = encounter.hint(), encounter.question
    assert isinstance(question, ChoiceQuestion)
    return Answer(hint_document(question, chances))


def bars_of(table: Table) -> Chart | None:
    """The column that a terminal would draw as bars."""
    at = next((at for at, column in enumerate(table.columns) if column.bar), None)
    if not at:
        return None
    naming, column = table.columns[:at], table.columns[at]
    points = tuple(
        Point(", ".join(one.show(cell) for one, cell in zip(naming, row, strict=False)), float(value))
        for row in table.rows
        if isinstance(value := row[at], int | float | Fraction)
    )
    title = table.title or f"{column.title}, by {naming[-1].title.strip().lower()}"
    chart = Chart("bars", "bars", title, points, naming[-1].title, column.title, percent=column.kind == "chance")
    return chart if points else None


def side_by_side(questions: Sequence[Question]) -> Answer:
    """Several attacks in one chart and one table."""
    results: dict[str, Odds] = {}
    for question in questions:
        result = question.ask()
        if isinstance(result, Varied):
            raise QuintainError("An attack that is varied cannot be laid beside others. Empty the field Vary.")
        results[attack_label(question)] = result
    rows: list[list[Cell]] = [
        [label, one.measures[one.main].mean, one.measures[one.main].highest, one.chance_to_fell]
        for label, one in results.items()
    ]
    main = next(iter(results.values())).main
    columns = [Column(f"Mean {main}", "number", 3, bar=True), Column("Most", "number"), Column("Would fall", "chance")]
    document = Document([Text("Side by side", "heading"), Table([Column("Attack"), *columns], rows)])
    chart = _spread(
        f"Chance of each amount of {main}", main, {k: v.measures[v.main].chances for k, v in results.items()}
    )
    return Answer(document, charts=drawn(chart), command="\n".join(one.command_line for one in questions))


def attack_label(question: Question) -> str:
    _, attacker, target = question.arguments
    options = {name: value for name, value in question.options.items() if name not in ("explain", "at_least")}
    terms = " ".join(Question("", (), options).words[1:]).replace("--", "")
    return f"{attacker} against {target or 'a plain target'}" + (f" ({terms})" if terms else "")


def _spread(title: str, what: str, series: Mapping[str, Mapping[Any, Fraction | float]]) -> Chart | None:
    if any(len(chances) > _MOST_BARS for chances in series.values()):
        return None
    points = [Point(float(x), float(y), name) for name, chances in series.items() for x, y in chances.items()]
    return Chart("chances", "distribution", title, tuple(points), what.capitalize(), "Chance", percent=True)


def _odds(result: Odds | Varied[Odds]) -> Answer:
    document = odds_document(result)
    if isinstance(result, Varied):
        main = result.cases[0].result.main
        series = {case_label(case): case.result.measures[main].chances for case in result.cases}
        return Answer(document, charts=drawn(_spread(f"Chance of each amount of {main}", main, series)))
    dealt = result.measures[result.main]
    amount = result.at_least.amount if result.at_least else 1
    headlines = (
        (f"Mean {result.main}", figure(dealt.mean, 3)),
        (f"{amount:,} or more", percent(dealt.at_least(amount))),
        ("Target would fall", percent(result.chance_to_fell)),
    )
    title = f"{result.attacker} against {result.target or 'a plain target'}"
    return Answer(document, headlines, drawn(_spread(title, result.main, {"": dealt.chances})))


def _table(result: AttackTable) -> Answer:
    allowed = [one for one in result.attacks if not one.forbidden]
    points = tuple(Point(one.attacker, float(one.means[result.measure]), one.target) for one in allowed)
    mean = f"Mean {result.measure}"
    chart = Chart("attacks", "heat", f"{mean} of one attack", points, "Attacker", mean, "Target")
    return Answer(table_document(result), undrawn=chart if points else None)


def _dice(result: RollOdds) -> Answer:
    headlines = [("Mean", figure(result.mean)), ("Standard deviation", figure(result.spread))]
    if result.at_least:
        headlines.append((f"{result.at_least.amount:,} or more", percent(result.at_least.chance)))
    chart = _spread(result.expression, "result", {"": result.distribution})
    return Answer(dice_document(result), tuple(headlines), drawn(chart))


def _duel(result: Duel | Varied[Duel]) -> Answer:
    if isinstance(result, Varied):
        return Answer(duel_document(result))
    return Answer(duel_document(result), _outcome(result.a, result.b, result.mean_rounds))


def _fight(result: Fight | Sizing | Varied[Fight | Sizing]) -> Answer:
    document = fight_document(result)
    if isinstance(result, Sizing):
        points = tuple(Point(row.count, row.fight.a.chance) for row in result.counts)
        title = f"A's chance, by the count of {result.group}"
        chart = Chart("counts", "lines", title, points, "Count", "A wins", percent=True, guides=(0.5,))
        return Answer(document, charts=drawn(chart))
    if isinstance(result, Fight):
        return Answer(document, _outcome(result.a.chance, result.b.chance, result.mean_rounds))
    return Answer(document)


def _outcome(a: float, b: float, rounds: float) -> tuple[tuple[str, str], ...]:
    return ("A wins", percent(a)), ("B wins", percent(b)), ("Mean rounds", figure(rounds, 1))


_ANSWERS: dict[str, Callable[[Any], Answer]] = {
    "odds": _odds,
    "dice": _dice,
    "table": _table,
    "show": lambda result: Answer(show_document(result)),
    "check": lambda result: Answer(check_document(result)),
    "duel": _duel,
    "advise": lambda result: Answer(advice_document(result)),
    "fight": _fight,
}
