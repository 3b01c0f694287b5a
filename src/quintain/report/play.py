"""A fight at the table: everyone's state, the question, and a hint."""

from collections.abc import Sequence
from itertools import groupby

from quintain.errors import listed
from quintain.report.caveats import draw_warnings
from quintain.report.document import Column, Document, Paragraph, Table, TableCell, remarks
from quintain.tabletop.forecast import OptionChances
from quintain.tabletop.questions import HINT_FIGHTS, ChoiceQuestion, RollQuestion
from quintain.tabletop.status import FighterStatus


def fighters_table(fighters: Sequence[FighterStatus]) -> Table:
    """A pool that nobody has is left out. An arrow marks whose turn it is."""
    pools = [pool for pool in fighters[0].pools if any(one.pools[pool].most for one in fighters)]
    rows: list[list[TableCell]] = [
        [
            f"{'→' if one.has_turn else ' '} {one.name}",
            one.side.upper(),
            *(f"{one.pools[pool].now}/{one.pools[pool].most}" for pool in pools),
            one.place,
            one.distance,
            ", ".join(fighter_remarks(one)) if one.state == "standing" else one.state,
        ]
        for one in sorted(fighters, key=lambda one: one.side)
    ]
    titles = [*(pool.replace("_", " ").capitalize() for pool in pools), "Place", "To foe"]
    return Table([Column("  Fighter"), Column("Side"), *(Column(t, "number") for t in titles), Column("Now")], rows)


def fighter_remarks(one: FighterStatus) -> list[str]:
    """Its conditions, after its weapon unless its name gives that."""
    return [*one.conditions] if one.weapon in one.name else [one.weapon, *one.conditions]


def roll_text(question: RollQuestion) -> str:
    """What a roll asks for, after any faces that have been given.

    >>> roll_text(RollQuestion("Ann", "Ann rolls 2d6, reroll 1s", ("d6",), (1, 4)))
    'Ann rolls 2d6, reroll 1s. So far 1, 4; now 1d6 more.'
    """
    if not question.faces:
        return f"{question.text}."
    dice = listed(f"{len(list(alike))}{die}" for die, alike in groupby(question.dice))
    return f"{question.text}. So far {', '.join(map(str, question.faces))}; now {dice} more."


def options_text(question: ChoiceQuestion) -> str:
    options = question.options
    if question.is_number and len(options) > 3 and int(options[-1]) - int(options[0]) == len(options) - 1:
        return f"{options[0]} to {options[-1]}"
    return listed(options, "or", most=len(options))


def circumstances_text(question: ChoiceQuestion) -> str:
    """What is so: a reading of no, 0 or nothing is left out."""
    readings = {name.replace("_", " "): value for name, value in question.circumstances.items()}
    return ", ".join(
        name if value == "yes" else f"{name} {value}"
        for name, value in readings.items()
        if value not in ("no", "0", "nothing")
    )


def hint_document(question: ChoiceQuestion, chances: OptionChances) -> Document:
    rows: list[list[TableCell]] = [
        [f"{option} (usual)" if option == question.usual else option, chance]
        for option, chance in sorted(chances.items(), key=lambda pair: -pair[1])
    ]
    table = Table([Column(question.choice), Column(f"{question.who}'s side wins", "chance", bar=True)], rows)
    method = f"From {HINT_FIGHTS:,} fights each, with usual play afterwards; a draw counts half. "
    method += "A gap of a point or so may be luck."
    worst = max(chances.draws, key=lambda option: chances.draws[option].chance)
    lead = f"After {question.choice}={worst}" if len(set(chances.draws.values())) > 1 else "Whatever is chosen"
    warnings = remarks((), draw_warnings([chances.draws[worst]], "fight", lead))
    return Document([table, *warnings, Paragraph(method, "note")])
