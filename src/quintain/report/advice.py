"""Advice for a player."""

from quintain.errors import listed
from quintain.formats import fixed_percentage, percentage
from quintain.lab.advice.run import Advice, NextChoice
from quintain.report.document import Column, Document, Paragraph, Table, TableCell, caveats


def advice_document(advice: Advice) -> Document:
    turn = "you act first" if advice.first == "a" else "the foe acts first"
    blocks: list[Paragraph | Table] = [
        Paragraph(f"{advice.me} against {advice.foe}", "heading"),
        Paragraph(f"You start {advice.distance} apart, and {turn} in each round. The foe makes the usual choices."),
        *(_next_choice(advice.next_choice) if advice.next_choice else []),
        Paragraph("Rules of thumb", "heading"),
    ]
    if advice.rules_of_thumb:
        rows: list[list[TableCell]] = [[rule.pin, rule.lost_without] for rule in advice.rules_of_thumb]
        blocks += [
            Table([Column("The first that fits applies"), Column("Lost if you forget it", "chance", bar=True)], rows),
            Paragraph(_worth(advice)),
            Paragraph(
                f"Paste this into your description (`duel` needs --first {advice.first} to give the same figure):"
            ),
            Paragraph(", ".join(rule.pin for rule in advice.rules_of_thumb), "code"),
        ]
    else:
        best = f", and best play {fixed_percentage(advice.best_score)}" if advice.best_score is not None else ""
        blocks.append(
            Paragraph(f"None is worth remembering. The usual choices win {fixed_percentage(advice.usual_score)}{best}.")
        )
    if advice.keep_usual:
        usual: list[list[TableCell]] = [[*pair] for pair in advice.keep_usual.items()]
        blocks.append(
            Table([Column("Choice"), Column("Meaning")], usual, "Keep to the usual option: no simple rule beats it")
        )
    method = "Exact. A draw counts as half a win."
    if advice.fights:
        method = (
            f"Sampled, with {advice.fights:,} fights for each figure (within 0.7 points): this duel has too many "
            "positions to solve. --effort thorough or --max-positions raises the limit."
        )
    return Document([*blocks, *caveats(advice.notes, advice.warnings), Paragraph(method, "note")])


def _next_choice(choice: NextChoice) -> list[Paragraph | Table]:
    best = max(choice.options, key=lambda option: round(option.score, 9))
    rows: list[list[TableCell]] = [
        [f"{choice.choice}={option.name}", option.score, listed(["best"] * (option is best) + ["usual"] * option.usual)]
        for option in choice.options
    ]
    heading = (
        "Your next choice"
        if choice.chance > 1 - 1e-9
        else f"Your likeliest next choice, if the dice fall this way ({fixed_percentage(choice.chance)})"
    )
    where = f" Here {listed(f'{name} is {value}' for name, value in choice.circumstances.items())}."
    return [
        Paragraph(heading, "heading"),
        Paragraph(choice.meaning + (where if choice.circumstances else "")),
        Table([Column("Option"), Column("You win, with best play after it", "chance", bar=True), Column("")], rows),
    ]


def _worth(advice: Advice) -> str:
    usual, by_rules = fixed_percentage(advice.usual_score), fixed_percentage(advice.rules_score)
    said = f"You win {usual} as usual, and {by_rules} by these rules."
    if advice.best_score is None or advice.kept is None:
        return said
    best, kept = fixed_percentage(advice.best_score), percentage(advice.kept, 0)
    return f"{said} Best play wins {best}, so they keep {kept} of its gain."
