"""A call of a command, and what a page shows for its result. The answers are made in a worker process."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from quintain.api.attacks import odds, table
from quintain.api.balance import check, diff, rate, tune
from quintain.api.dice import dice
from quintain.api.fights import advise, day, duel, fight
from quintain.api.play import play
from quintain.api.reference import show
from quintain.errors import QuintainError
from quintain.formats import command_line, fixed, fixed_percentage
from quintain.lab.attacks import AttackTable, Odds
from quintain.lab.charts import Chart, ChartPoint
from quintain.lab.days import SampledDay
from quintain.lab.duel import Duel
from quintain.lab.parties import EncounterSizing, SampledFight
from quintain.lab.rating.records import Rating
from quintain.lab.study.run import StudyOptions, study_options
from quintain.lab.tuning.run import Tuning
from quintain.lab.varying import Varied
from quintain.packs.files import Pack
from quintain.packs.game import Game, load_game
from quintain.report.advice import advice_document
from quintain.report.attacks import odds_document, table_document
from quintain.report.days import day_chart, day_document
from quintain.report.dice import dice_document
from quintain.report.diff import diff_charts, diff_document, diff_page
from quintain.report.document import Column, Document, Paragraph, Table, TableCell
from quintain.report.fights import duel_document, fight_document, length_chart
from quintain.report.html import render_report
from quintain.report.play import hint_document
from quintain.report.prose import backticked_names
from quintain.report.show import show_document
from quintain.report.study.assembly import write_study
from quintain.report.study.first_screen import study_document
from quintain.report.study.records import check_document
from quintain.report.tune import tune_document, write_tuned_variant
from quintain.report.varied import case_label
from quintain.rolls.odds import DiceOdds
from quintain.tabletop.questions import ChoiceQuestion
from quintain.web.charts import ChartSpecs, chart_specs

_MOST_BARS = 300  # outcomes in a histogram; beyond, the document's own bands serve
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (show, dice, odds, table, check, rate, tune, duel, advise, fight, day, play)
}

OptionValue = bool | int | str | list[str]
_Chances = Mapping[Any, Fraction | float]


@dataclass(frozen=True)
class CommandCall:
    """A call of a public function, which can also be written as the command line that gives the same."""

    command: str
    arguments: tuple[str, ...]
    options: Mapping[str, OptionValue] = field(default_factory=dict)

    def run(self) -> Any:
        return _FUNCTIONS[self.command](*self.arguments, **self.options)

    @property
    def words(self) -> list[str]:
        """
        >>> CommandCall("fight", ("GAME",), {"a": ["Prod", "2x Cudgel"], "max_steps": 9, "deep": True}).words
        ['fight', 'GAME', '-a', 'Prod', '-a', '2x Cudgel', '--max-steps', '9', '--deep']
        """
        words = [self.command, *self.arguments]
        for name, value in self.options.items():
            if name == "steps" and isinstance(value, list):  # these follow the party, with no flag
                words += value
                continue
            flag = f"-{name}" if len(name) == 1 else f"--{name.strip('_').replace('_', '-')}"
            for one in value if isinstance(value, list) else [value]:
                words += [flag] if one is True else [flag, str(one)]
        return words

    @property
    def command_line(self) -> str:
        return command_line(*self.words)


@dataclass(frozen=True)
class Answer:
    """A result as a page shows it. `headlines` are the few figures to read first, by their captions."""

    document: Document
    headlines: tuple[tuple[str, str], ...] = ()
    charts: tuple[ChartSpecs, ...] = ()
    charts_last: bool = False
    command: str = ""
    report: Callable[[], str] | None = None  # makes an HTML file that opens offline
    save_variant: Callable[[Path], object] | None = None  # writes the answer as a variant, in a new folder
    export_chart: Chart | None = None  # a chart for the picture alone
    names: tuple[str, ...] = ()  # the user's names that could be taken for markup

    @property
    def picture(self) -> Chart | None:
        """The chart that is meant for it; or else the first chart, or the document's first column of bars."""
        if self.export_chart:
            return self.export_chart
        if self.charts:
            return self.charts[0].chart
        tables = [block for block in self.document.blocks if isinstance(block, Table)]
        chart = next(filter(None, map(_bar_chart, tables)), None)
        return chart and replace(chart, warnings=tuple(self.document.draw_warnings))


def answer(call: CommandCall) -> Answer:
    if call.command == "study":
        play, effort = str(call.options.get("play", "strong")), str(call.options.get("effort", "normal"))
        shown = _study(_game(call), study_options("deep" in call.options, play=play, effort=effort))
    elif call.command == "tune":
        shown = _tuning(_game(call), call.run())
    else:
        shown = _ANSWERS[call.command](call.run())
    return replace(shown, command=call.command_line, names=_backticked(call, shown.document))


def _backticked(call: CommandCall, document: Document) -> tuple[str, ...]:
    has_code = any(isinstance(block, Paragraph) and "`" in block.text for block in document.blocks)
    return backticked_names(_game(call), call.words) if has_code and call.command != "dice" else ()


def hint(saved_fight: Path) -> Answer:
    """Each open option's chance, in a saved fight that waits at a choice."""
    encounter = play(resume=saved_fight)
    chances, question = encounter.hint(), encounter.question
    assert isinstance(question, ChoiceQuestion)
    return Answer(hint_document(question, chances))


def _bar_chart(block: Table) -> Chart | None:
    """The column that a terminal would draw as bars."""
    at = next((at for at, column in enumerate(block.columns) if column.bar), 0)
    if at == 0:  # there are no bars, or no column before them to label them
        return None
    label_columns, column = block.columns[:at], block.columns[at]
    points = tuple(
        ChartPoint(", ".join(one.show(cell) for one, cell in zip(label_columns, row, strict=False)), float(value))
        for row in block.rows
        if isinstance(value := row[at], int | float | Fraction)
    )
    title = block.title or f"{column.title}, by {label_columns[-1].title.strip().lower()}"
    chart = Chart("bars", "bars", title, points, label_columns[-1].title, column.title, percent=column.kind == "chance")
    return chart if points else None


def side_by_side(calls: Sequence[CommandCall]) -> Answer:
    """Several attacks in one chart and one table."""
    results: dict[str, Odds] = {}
    for call in calls:
        result = call.run()
        if isinstance(result, Varied):
            raise QuintainError("An attack that is varied cannot be laid beside others. Empty the field Vary.")
        results[attack_label(call)] = result
    rows: list[list[TableCell]] = [
        [label, one.measures[one.main].mean, one.measures[one.main].highest, one.chance_to_fell]
        for label, one in results.items()
    ]
    main = next(iter(results.values())).main
    columns = [Column(f"Mean {main}", "number", 3, bar=True), Column("Most", "number"), Column("Would fall", "chance")]
    document = Document([Paragraph("Side by side", "heading"), Table([Column("Attack"), *columns], rows)])
    series = {label: one.measures[one.main].chances for label, one in results.items()}
    charts = chart_specs(_distribution_chart(main, series))
    return Answer(document, charts=charts, command="\n".join(one.command_line for one in calls))


def attack_label(call: CommandCall) -> str:
    _, attacker, target = call.arguments
    options = {name: value for name, value in call.options.items() if name not in ("explain", "at_least")}
    flags = " ".join(CommandCall("", (), options).words[1:]).replace("--", "")
    return f"{attacker} against {target or 'a plain target'}" + (f" ({flags})" if flags else "")


def _distribution_chart(what: str, series: Mapping[str, _Chances], title: str = "") -> Chart | None:
    if any(len(chances) > _MOST_BARS for chances in series.values()):
        return None
    points = [ChartPoint(float(x), float(y), name) for name, chances in series.items() for x, y in chances.items()]
    title = title or f"Chance of each amount of {what}"
    return Chart("chances", "distribution", title, tuple(points), what.capitalize(), "Chance", percent=True)


def _odds(result: Odds | Varied[Odds]) -> Answer:
    document = odds_document(result)
    if isinstance(result, Varied):
        main = result.cases[0].result.main
        series = {case_label(case): case.result.measures[main].chances for case in result.cases}
        return Answer(document, charts=chart_specs(_distribution_chart(main, series)))
    dealt = result.measures[result.main]
    amount = result.at_least.amount if result.at_least else 1
    headlines = (
        (f"Mean {result.main}", fixed(dealt.mean, 3)),
        (f"{amount:,} or more", fixed_percentage(dealt.at_least(amount))),
        ("Target would fall", fixed_percentage(result.chance_to_fell)),
    )
    title = f"{result.attacker} against {result.target or 'a plain target'}"
    return Answer(document, headlines, chart_specs(_distribution_chart(result.main, {"": dealt.chances}, title)))


def _table(result: AttackTable) -> Answer:
    allowed = [one for one in result.attacks if not one.forbidden]
    points = tuple(ChartPoint(one.attacker, float(one.means[result.measure]), one.target) for one in allowed)
    mean = f"Mean {result.measure}"
    chart = Chart("attacks", "heat", f"{mean} of one attack", points, "Attacker", mean, "Target")
    return Answer(table_document(result), export_chart=chart if points else None)


def _dice(result: DiceOdds) -> Answer:
    headlines = [("Mean", fixed(result.mean)), ("Standard deviation", fixed(result.spread))]
    if result.chance is not None:
        headlines = [("Chance that this holds", fixed_percentage(result.chance))]
    if result.at_least:
        headlines.append((f"{result.at_least.amount:,} or more", fixed_percentage(result.at_least.chance)))
    chart = _distribution_chart("result", {"": result.distribution}, result.expression)
    return Answer(dice_document(result), tuple(headlines), chart_specs(chart))


def _duel(result: Duel | Varied[Duel]) -> Answer:
    if isinstance(result, Varied):
        return Answer(duel_document(result))
    return Answer(duel_document(result), _outcome_headlines(result.a, result.b, result.mean_rounds))


def _fight(result: SampledFight | EncounterSizing | Varied[SampledFight | EncounterSizing]) -> Answer:
    document = fight_document(result)
    if isinstance(result, EncounterSizing):
        points = tuple(
            ChartPoint(row.count, row.fight.a.chance, low=row.fight.a.low, high=row.fight.a.high)
            for row in result.counts
        )
        title = f"A's chance, by the count of {result.group}"
        chart = Chart("counts", "lines", title, points, "Count", "A wins", percent=True, guides=(0.5,))
        return Answer(document, charts=chart_specs(replace(chart, warnings=tuple(document.draw_warnings))))
    if isinstance(result, SampledFight):
        headlines = _outcome_headlines(result.a.chance, result.b.chance, result.mean_rounds)
        length = length_chart(result) if 1 < len(result.rounds) <= _MOST_BARS else None
        return Answer(document, headlines, chart_specs(length), export_chart=Answer(document).picture)
    return Answer(document)


def _day(result: SampledDay | Varied[SampledDay]) -> Answer:
    return Answer(day_document(result), charts=chart_specs(day_chart(result)))


def _outcome_headlines(a: float, b: float, rounds: float) -> tuple[tuple[str, str], ...]:
    return ("A wins", fixed_percentage(a)), ("B wins", fixed_percentage(b)), ("Mean rounds", fixed(rounds, 1))


def _study(game: Game, options: StudyOptions) -> Answer:
    """The study without its file, which is made only if it is asked for."""
    result = write_study(game, options)
    charts = chart_specs(*result.charts.values())
    return Answer(study_document(result), charts=charts, charts_last=True, report=partial(render_report, result))


def _rating(result: Rating) -> Answer:
    # These load scipy, which the server itself has no use for.
    from quintain.report.rating import rating_charts, rating_document

    return Answer(rating_document(result), charts=chart_specs(*rating_charts(result)), charts_last=True)


def _tuning(game: Game, result: Tuning) -> Answer:
    charts = chart_specs(*diff_charts(result.diff)) if result.diff else ()
    save = partial(write_tuned_variant, game=game, tuning=result) if result.met and result.changes else None
    return Answer(tune_document(result), charts=charts, charts_last=True, save_variant=save)


_ANSWERS: dict[str, Callable[[Any], Answer]] = {
    "odds": _odds,
    "dice": _dice,
    "table": _table,
    "show": lambda result: Answer(show_document(result)),
    "check": lambda result: Answer(check_document(result)),
    "duel": _duel,
    "advise": lambda result: Answer(advice_document(result)),
    "fight": _fight,
    "day": _day,
    "rate": _rating,
}


def edits_answer(before: Pack, after: Pack, duels: bool, command: str) -> Answer:
    result = replace(diff(before, after, no_duels=not duels, effort="quick"), after="your edits")
    return Answer(
        diff_document(result),
        charts=chart_specs(*diff_charts(result)),
        charts_last=True,
        command=command,
        report=partial(diff_page, result, load_game(after)),
    )


def _game(call: CommandCall) -> Game:
    options: Mapping[str, Any] = call.options
    return load_game(call.arguments[0], options.get("rule", []), options.get("set", []))
