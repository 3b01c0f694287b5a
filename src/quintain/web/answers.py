"""What a page shows for each command. All of this runs in a worker process."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from quintain.api.balance import diff
from quintain.api.play import play
from quintain.errors import QuintainError
from quintain.formats import fixed, fixed_percentage
from quintain.lab.attacks import AttackTable, Odds
from quintain.lab.charts import Chart, ChartPoint
from quintain.lab.duel import Duel
from quintain.lab.parties import EncounterSizing, SampledFight
from quintain.lab.study.context import StudyContext
from quintain.lab.varying import Varied
from quintain.packs.files import Pack
from quintain.packs.game import Game, load_game
from quintain.report.attacks import odds_document, table_document
from quintain.report.dice import dice_document
from quintain.report.diff import diff_charts, diff_document, diff_page
from quintain.report.document import Column, Document, Paragraph, Table, TableCell
from quintain.report.fights import advice_document, duel_document, fight_document
from quintain.report.html import render_report
from quintain.report.play import hint_document
from quintain.report.show import show_document
from quintain.report.study.assembly import write_study
from quintain.report.study.records import check_document, study_document
from quintain.report.tune import tune_document, write_tuned_variant
from quintain.report.varied import case_label
from quintain.rolls.odds import DiceOdds
from quintain.tabletop.questions import ChoiceQuestion
from quintain.web.drawing import ChartSpecs, chart_specs
from quintain.web.questions import CommandCall

_MOST_BARS = 300  # outcomes in a histogram; beyond, the document's own bands serve


@dataclass(frozen=True)
class Answer:
    """`headlines` are the few figures to read first, by their captions."""

    document: Document
    headlines: tuple[tuple[str, str], ...] = ()
    charts: tuple[ChartSpecs, ...] = ()
    charts_last: bool = False
    command: str = ""
    report: Callable[[], str] | None = None  # makes an HTML file that opens offline
    save_variant: Callable[[Path], object] | None = None  # writes the answer as a variant, in a new folder
    undrawn: Chart | None = None  # a chart for the picture alone

    @property
    def picture(self) -> Chart | None:
        """The first chart, or else the document's first column of bars."""
        if self.charts:
            return self.charts[0].chart
        if self.undrawn:
            return self.undrawn
        tables = [block for block in self.document.blocks if isinstance(block, Table)]
        return next(filter(None, map(bars_of, tables)), None)


def answer(question: CommandCall) -> Answer:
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
        ChartPoint(", ".join(one.show(cell) for one, cell in zip(naming, row, strict=False)), float(value))
        for row in table.rows
        if isinstance(value := row[at], int | float | Fraction)
    )
    title = table.title or f"{column.title}, by {naming[-1].title.strip().lower()}"
    chart = Chart("bars", "bars", title, points, naming[-1].title, column.title, percent=column.kind == "chance")
    return chart if points else None


def side_by_side(questions: Sequence[CommandCall]) -> Answer:
    """Several attacks in one chart and one table."""
    results: dict[str, Odds] = {}
    for question in questions:
        result = question.ask()
        if isinstance(result, Varied):
            raise QuintainError("An attack that is varied cannot be laid beside others. Empty the field Vary.")
        results[attack_label(question)] = result
    rows: list[list[TableCell]] = [
        [label, one.measures[one.main].mean, one.measures[one.main].highest, one.chance_to_fell]
        for label, one in results.items()
    ]
    main = next(iter(results.values())).main
    columns = [Column(f"Mean {main}", "number", 3, bar=True), Column("Most", "number"), Column("Would fall", "chance")]
    document = Document([Paragraph("Side by side", "heading"), Table([Column("Attack"), *columns], rows)])
    chart = _spread(
        f"Chance of each amount of {main}", main, {k: v.measures[v.main].chances for k, v in results.items()}
    )
    return Answer(document, charts=chart_specs(chart), command="\n".join(one.command_line for one in questions))


def attack_label(question: CommandCall) -> str:
    _, attacker, target = question.arguments
    options = {name: value for name, value in question.options.items() if name not in ("explain", "at_least")}
    terms = " ".join(CommandCall("", (), options).words[1:]).replace("--", "")
    return f"{attacker} against {target or 'a plain target'}" + (f" ({terms})" if terms else "")


def _spread(title: str, what: str, series: Mapping[str, Mapping[Any, Fraction | float]]) -> Chart | None:
    if any(len(chances) > _MOST_BARS for chances in series.values()):
        return None
    points = [ChartPoint(float(x), float(y), name) for name, chances in series.items() for x, y in chances.items()]
    return Chart("chances", "distribution", title, tuple(points), what.capitalize(), "Chance", percent=True)


def _odds(result: Odds | Varied[Odds]) -> Answer:
    document = odds_document(result)
    if isinstance(result, Varied):
        main = result.cases[0].result.main
        series = {case_label(case): case.result.measures[main].chances for case in result.cases}
        return Answer(document, charts=chart_specs(_spread(f"Chance of each amount of {main}", main, series)))
    dealt = result.measures[result.main]
    amount = result.at_least.amount if result.at_least else 1
    headlines = (
        (f"Mean {result.main}", fixed(dealt.mean, 3)),
        (f"{amount:,} or more", fixed_percentage(dealt.at_least(amount))),
        ("Target would fall", fixed_percentage(result.chance_to_fell)),
    )
    title = f"{result.attacker} against {result.target or 'a plain target'}"
    return Answer(document, headlines, chart_specs(_spread(title, result.main, {"": dealt.chances})))


def _table(result: AttackTable) -> Answer:
    allowed = [one for one in result.attacks if not one.forbidden]
    points = tuple(ChartPoint(one.attacker, float(one.means[result.measure]), one.target) for one in allowed)
    mean = f"Mean {result.measure}"
    chart = Chart("attacks", "heat", f"{mean} of one attack", points, "Attacker", mean, "Target")
    return Answer(table_document(result), undrawn=chart if points else None)


def _dice(result: DiceOdds) -> Answer:
    headlines = [("Mean", fixed(result.mean)), ("Standard deviation", fixed(result.spread))]
    if result.at_least:
        headlines.append((f"{result.at_least.amount:,} or more", fixed_percentage(result.at_least.chance)))
    chart = _spread(result.expression, "result", {"": result.distribution})
    return Answer(dice_document(result), tuple(headlines), chart_specs(chart))


def _duel(result: Duel | Varied[Duel]) -> Answer:
    if isinstance(result, Varied):
        return Answer(duel_document(result))
    return Answer(duel_document(result), _outcome(result.a, result.b, result.mean_rounds))


def _fight(result: SampledFight | EncounterSizing | Varied[SampledFight | EncounterSizing]) -> Answer:
    document = fight_document(result)
    if isinstance(result, EncounterSizing):
        points = tuple(ChartPoint(row.count, row.fight.a.chance) for row in result.counts)
        title = f"A's chance, by the count of {result.group}"
        chart = Chart("counts", "lines", title, points, "Count", "A wins", percent=True, guides=(0.5,))
        return Answer(document, charts=chart_specs(chart))
    if isinstance(result, SampledFight):
        return Answer(document, _outcome(result.a.chance, result.b.chance, result.mean_rounds))
    return Answer(document)


def _outcome(a: float, b: float, rounds: float) -> tuple[tuple[str, str], ...]:
    return ("A wins", fixed_percentage(a)), ("B wins", fixed_percentage(b)), ("Mean rounds", fixed(rounds, 1))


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


def checked_game(pack: Pack) -> Game:
    """The game, if its rules, its tables and its study.toml can all be read."""
    game = load_game(pack)
    StudyContext(game)
    return game


def edits_answer(before: Pack, after: Pack, duels: bool, command: str) -> Answer:
    result = replace(diff(before, after, no_duels=not duels), after="your edits")
    return Answer(
        diff_document(result),
        charts=chart_specs(*diff_charts(result)),
        charts_last=True,
        command=command,
        report=partial(diff_page, result, load_game(after)),
    )


def study_answer(question: CommandCall) -> Answer:
    """The study without its file, which is made only if it is asked for."""
    result = write_study(_game(question), deep="deep" in question.options)
    return Answer(
        study_document(result),
        charts=chart_specs(*result.charts.values()),
        charts_last=True,
        command=question.command_line,
        report=partial(render_report, result),
    )


def rating_answer(question: CommandCall) -> Answer:
    # These load scipy, which the server itself has no use for.
    from quintain.report.rating import rating_charts, rating_document

    result = question.ask()
    charts = chart_specs(*rating_charts(result))
    return Answer(rating_document(result), charts=charts, charts_last=True, command=question.command_line)


def tuning_answer(question: CommandCall) -> Answer:
    game, result = _game(question), question.ask()
    return Answer(
        tune_document(result),
        charts=chart_specs(*diff_charts(result.diff)) if result.diff else (),
        charts_last=True,
        command=question.command_line,
        save_variant=partial(write_tuned_variant, game=game, tuning=result) if result.met and result.changes else None,
    )


def _game(question: CommandCall) -> Game:
    rules, sets = (value if isinstance(value := question.options.get(name), list) else [] for name in ("rule", "set"))
    return load_game(question.arguments[0], rules, sets)
