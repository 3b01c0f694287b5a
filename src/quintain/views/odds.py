"""The odds of an attack, for people and for programs."""

from fractions import Fraction
from typing import Any

from quintain.engine.explaining import Explanation
from quintain.lab.attack import Odds
from quintain.lab.varying import Varied
from quintain.lab.wording import counted
from quintain.views.distribution import distribution_table
from quintain.views.document import Cell, Column, Document, Table, Text, caveats, figure, percent
from quintain.views.exports import as_data
from quintain.views.varied import case_label, left_out, varied_table


def odds_document(result: Odds | Varied[Odds]) -> Document:
    if isinstance(result, Varied):
        return _varied_document(result)
    main = result.measures[result.main]
    blocks: list[Text | Table] = [
        Text(f"{result.attacker or 'A plain fighter'} against {result.target or 'a plain target'}", "heading"),
        Text(_circumstances(result)),
        Table(
            [
                Column("Measure"),
                Column("Mean", "number", 3),
                Column("Unit"),
                Column("Least", "number"),
                Column("Most", "number"),
            ],
            [[name, one.mean, result.units[name], one.lowest, one.highest] for name, one in result.measures.items()],
        ),
        distribution_table(result.main.capitalize(), main.chances),
    ]
    if result.at_least:
        blocks.append(
            Text(f"Chance of {result.at_least.amount} or more {result.main}: {percent(result.at_least.chance)}.")
        )
    whom = "the first target" if result.targets > 1 else "the target"
    blocks.append(Text(f"Chance that {whom} would fall: {percent(result.chance_to_fell)}."))
    blocks += _explanation(result.explanation) if result.explanation else []
    data = Table(
        [Column("measure"), Column("value", "number"), Column("chance", "chance")],
        [[name, value, chance] for name, one in result.measures.items() for value, chance in one.chances.items()],
    )
    return Document([*blocks, *caveats(result.notes, result.warnings), _method(result)], data)


def odds_data(result: Odds | Varied[Odds]) -> dict[str, Any]:
    """A key for each measure. The rest is under `_about`, which no measure can be called."""
    if isinstance(result, Varied):
        return {
            "cases": [{"values": case.values, "result": odds_data(case.result)} for case in result.cases],
            "left_out": list(result.left_out),
        }

    def shown(value: Fraction | float) -> str | float:
        return str(value) if result.exact else float(value)

    measures = {
        name: {"mean": shown(one.mean), "distribution": {str(value): shown(p) for value, p in one.chances.items()}}
        for name, one in result.measures.items()
    }
    at_least = result.at_least and {"amount": result.at_least.amount, "chance": shown(result.at_least.chance)}
    about = {name: as_data(getattr(result, name)) for name in ("distance", "exact", "explanation", "notes", "warnings")}
    return {**measures, "_about": {"chance_to_fell": shown(result.chance_to_fell), "at_least": at_least, **about}}


def _circumstances(result: Odds) -> str:
    attacks = "One attack" if result.attacks == 1 else f"{result.attacks} attacks in a row"
    return f"{attacks} on {counted(result.targets, 'target')}, at distance {result.distance} ({result.distance_unit})."


def _method(result: Odds) -> Text:
    return Text("Exact; rounded for display." if result.exact else "Approximate: worked out in floating point.", "note")


def _explanation(explanation: Explanation) -> list[Text | Table]:
    repeats = any(step.times > 1 for step in explanation.steps)
    steps: list[list[Cell]] = [
        [f"{figure(step.times)} times" if repeats else percent(step.times), step.text] for step in explanation.steps
    ]
    verdicts = {True: "applied", False: "did not apply", None: "part of the rules"}
    traits: list[list[Cell]] = [[use.name, use.fighter, verdicts[use.applied], use.text] for use in explanation.traits]
    return [
        Table([Column("How often", "number"), Column("What happens")], steps, "Step by step"),
        Table([Column("Trait"), Column("Whose"), Column("Here"), Column("Meaning")], traits, "Traits")
        if traits
        else Text("Neither fighter has a trait."),
    ]


def _varied_document(varied: Varied[Odds]) -> Document:
    first = varied.cases[0].result
    columns = [Column(f"Mean {name}", "number", 3, bar=name == first.main) for name in first.measures]
    columns += [Column(f"{first.at_least.amount} or more", "chance")] if first.at_least else []

    def cells(odds: Odds) -> list[Cell]:
        at_least = [odds.at_least.chance] if odds.at_least else []
        return [*(one.mean for one in odds.measures.values()), *at_least, odds.chance_to_fell]

    blocks: list[Text | Table] = [varied_table(varied, [*columns, Column("Would fall", "chance")], cells)]
    for case in varied.cases:
        if case.result.explanation:
            blocks += [Text(case_label(case), "heading"), *_explanation(case.result.explanation)]
    return Document([*blocks, *caveats(first.notes, [*first.warnings, *left_out(varied)]), _method(first)])
