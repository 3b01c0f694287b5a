"""How parties play, and what strong play has learnt, in words that a player can use."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from quintain.errors import listed
from quintain.formats import counted, fixed_percentage, percentage
from quintain.lab.habits import Habits
from quintain.lab.strong_play import Learning
from quintain.report.document import Block, Paragraph
from quintain.runtime.options import Play

_PLAYS = {
    "usual": "makes the usual choices, apart from any pins",
    "smart": "takes the first of its rules of thumb that fits and is open",
    "strong": "plays as it has learnt to for this match-up, apart from any pins",
}
_MOST_TARGETS = 3


class PlayedResult(Protocol):
    @property
    def play_a(self) -> Play: ...
    @property
    def play_b(self) -> Play: ...
    @property
    def learning(self) -> Learning | None: ...


def play_remarks(
    results: Sequence[PlayedResult], rules: Iterable[tuple[str, str, tuple[str, ...]]], noun: str
) -> Iterator[Block]:
    """`rules` are the side, the description and the rules of thumb of each fighter. `noun` is what was sampled."""
    plays = {"a": results[0].play_a, "b": results[0].play_b}
    if plays["a"] != plays["b"]:
        yield from (Paragraph(f"Side {side.upper()} {_PLAYS[play]}.") for side, play in plays.items())
    elif plays["a"] == "usual":
        yield Paragraph(f"Usual play: everyone {_PLAYS['usual']}. Try --play strong.")
    elif plays["a"] == "smart":
        yield Paragraph(f"Smart play: each kind of fighter {_PLAYS['smart']}.")
    else:
        yield Paragraph(f"Strong play: each side {_PLAYS['strong']}.")
    for who, pins in sorted({(who, pins) for side, who, pins in rules if plays[side] == "smart"}):
        yield Paragraph(f"{who}\n  {', '.join(pins) or 'the usual choices'}", "code")
    learnings = [one.learning for one in results if one.learning]
    if len(learnings) == 1:
        yield from learning_blocks(learnings[0], noun)
    elif learnings:
        most = counted(max(one.fights for one in learnings), noun)
        yield Paragraph(f"Each row was learnt afresh, from up to {most}. Ask for one alone to see how they play.")
        yield from map(
            Paragraph,
            dict.fromkeys(stand_off_text(one.stand_off, "In some rows") for one in learnings if one.stand_off),
        )


def learning_blocks(learning: Learning, noun: str) -> Iterator[Block]:
    if not learning.fights:
        yield Paragraph("No choice came up, so there was nothing to learn.")
        return
    had = "both sides" if len(learning.sides) > 1 else f"side {learning.sides[0].upper()}"
    yield Paragraph(
        f"That was learnt from {counted(learning.fights, noun)}, and may fall short of best play. Had {had} made the "
        f"usual choices, A would score {fixed_percentage(learning.usual_score)}."
    )
    for side in learning.kept_usual:
        yield Paragraph(f"Side {side.upper()} found nothing better than the usual choices, and keeps to them.")
    if learning.kept_usual == learning.sides:
        yield Paragraph("That does not show that there is nothing better: more effort may find it.")
    if learning.stand_off:
        yield Paragraph(stand_off_text(learning.stand_off, "At first"))
    if learning.habits:
        yield Paragraph("How they played", "heading")
    for habits in learning.habits:
        yield from habit_blocks(habits)


def stand_off_text(choices: Sequence[str], lead: str) -> str:
    return f"{lead}, strong play waited for the limit on rounds, so it makes the usual choice of {listed(choices)}."


def habit_blocks(habits: Habits) -> Iterator[Paragraph]:
    who, usual = f"{habits.name} (side {habits.side.upper()})", percentage(habits.usual_matched, 0)
    targets = targets_text(habits.first_targets)
    first = f" Given a choice of foes, it first goes for {targets}." if targets else ""
    if not habits.rules_of_thumb:
        yield Paragraph(f"{who} takes the usual option in {usual} of its choices; no simple rule comes nearer.{first}")
        return
    matched = percentage(habits.matched, 0)
    yield Paragraph(f"{who}: these pins give {matched} of its choices, where the usual options give {usual}.{first}")
    yield Paragraph(f"  {', '.join(habits.rules_of_thumb)}", "code")


def targets_text(shares: Mapping[str, float]) -> str:
    told = [f"{name} ({percentage(share, 0)})" for name, share in shares.items()]
    return listed(told[:_MOST_TARGETS], "or") if told else ""
