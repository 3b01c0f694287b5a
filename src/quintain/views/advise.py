"""Advice for a player."""

from quintain.errors import listed
from quintain.lab.advice.advising import Advice, NextChoice
from quintain.views.document import Cell, Column, Document, Table, Text, caveats, percent


def advice_document(advice: Advice) -> Document:
    turn = "you act first" if advice.first == "a" else "the foe acts first"
    blocks: list[Text | Table] = [
        Text(f"{advice.me} against {advice.foe}", "heading"),
        Text(f"You start {advice.distance} apart, and {turn} in each round. The foe makes the usual choices."),
        *(_next_choice(advice.next_choice) if advice.next_choice else []),
        Text("Rules of thumb", "heading"),
    ]
    if advice.rules_of_thumb:
        rows: list[list[Cell]] = [[rule.pin, rule.lost_without] for rule in advice.rules_of_thumb]
        blocks += [
            Table([Column("The first that fits applies"), Column("Lost if you forget it", "chance", bar=True)], rows),
            Text(_worth(advice)),
            Text(f"Paste this into your description (`duel` needs --first {advice.first} to give the same figure):"),
            Text(", ".join(rule.pin for rule in advice.rules_of_thumb), "code"),
        ]
    else:
        best = f", and best play {percent(advice.best_score)}" if advice.best_score is not None else ""
        blocks.append(Text(f"None is worth remembering. The usual choices win {percent(advice.usual_score)}{best}."))
    if advice.keep_usual:
        usual: list[list[Cell]] = [[*pair] for pair in advice.keep_usual.items()]
        blocks.append(
            Table([Column("Choice"), Column("Meaning")], usual, "Keep to the usual option: no simple rule beats it")
        )
    method = "Exact. A draw counts as half a win."
    if advice.fights:
        method = (
            f"Sampled, with {advice.fights:,} fights for each figure (within 0.7 points): this duel has too many "
            "positions to solve. --effort thorough or --max-positions raises the limit."
        )
    return Document([*blocks, *caveats(advice.notes, advice.warnings), Text(method, "note")])


def _next_choice(choice: NextChoice) -> list[Text | Table]:
    best = max(choice.options, key=lambda option: round(option.score, 9))
    rows: list[list[Cell]] = [
        [f"{choice.choice}={option.name}", option.score, listed(["best"] * (option is best) + ["usual"] * option.usual)]
        for option in choice.options
    ]
    heading = (
        "Your next choice"
        if choice.chance > 1 - 1e-9
        else f"Your likeliest next choice, if the dice fall this way ({percent(choice.chance)})"
    )
    where = f" Here {listed(f'{name} is {value}' for name, value in choice.circumstances.items())}."
    return [
        Text(heading, "heading"),
        Text(choice.meaning + (where if choice.circumstances else "")),
        Table([Column("Option"), Column("You win, with best play after it", "chance", bar=True), Column("")], rows),
    ]


def _worth(advice: Advice) -> str:
    said = f"You win {percent(advice.usual_score)} as usual, and {percent(advice.rules_score)} by these rules."
    if advice.best_score is None or advice.kept is None:
        return said
    return f"{said} Best play wins {percent(advice.best_score)}, so they keep {advice.kept:.0%} of its gain."
