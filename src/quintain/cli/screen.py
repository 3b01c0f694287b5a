"""Shows what has happened in a fight since it last looked, and asks the next question."""

import sys
from collections.abc import Sequence
from itertools import groupby

from rich.padding import Padding
from rich.text import Text as RichText

from quintain.cli.output import text_console
from quintain.report.document import Block, Document, Paragraph, Table, printable, remarks
from quintain.report.play import circumstances_text, named_faces_text, options_text, roll_text, status_blocks
from quintain.report.terminal import print_document
from quintain.tabletop.encounter import Encounter, game_of
from quintain.tabletop.log import LogEvent, order_text
from quintain.tabletop.questions import ChoiceQuestion, RollQuestion

_STYLES = {"choice": "dim", "trait": "dim", "roll": "cyan", "edit": "yellow"}
_RECAP = 8  # events shown again when a fight is resumed
_MOST_DETAILS = 20
_ONWARD = 'To go on with this party: "short rest", "long rest", or "next" and the foes, as in: next 2x NAME'


class TableScreen:
    """The terminal's view of one fight. It remembers what it has shown, so as not to repeat itself."""

    def __init__(self, encounter: Encounter, is_resumed: bool) -> None:
        self.is_status_due = True
        self._encounter = encounter
        self._console = text_console()
        self._events_shown = max(0, len(encounter.log) - _RECAP) if is_resumed else 0
        self._last_choice: ChoiceQuestion | None = None
        self._explained: set[str] = set()
        self._remarks: set[Paragraph] = set()

    def ask(self) -> str:
        """Shows what is new and the next question, and returns the line that is typed."""
        self._show_new_events()
        self.show_new_remarks()
        question = self._encounter.question
        if isinstance(question, RollQuestion):
            self._show_roll(question)
            prompt = "card" if question.deck else "faces" if len(question.dice) > 1 else "face"
            prompt += " or =total" if question.takes_total else ""
        elif question:
            self._show_choice(question)
            prompt = f"{question.choice} [{question.usual}]"
        else:
            if self._encounter.can_go_on:
                self._explain("going on", _ONWARD)
            prompt = f"{'Between fights' if self._encounter.is_between_fights else 'The fight is over'}. Enter leaves"
        line = input(f"{printable(prompt)}> ")
        if not sys.stdin.isatty():
            self.say(line)
        return line.strip()

    def show_new_remarks(self) -> None:
        lines = remarks(self._encounter.notes, self._encounter.warnings)
        self.show(*(line for line in lines if line not in self._remarks))
        self._remarks.update(lines)

    def _show_new_events(self) -> None:
        log, question = self._encounter.log, self._encounter.question
        events, self._events_shown = log[self._events_shown :], len(log)
        self.show_events(events)
        kinds = {event.kind for event in events}
        if "turn" in kinds:
            self._last_choice = None
        has_turn = question and any(one.has_turn and one.name == question.who for one in self._encounter.fighters)
        has_rested = self._encounter.is_between_fights and not question and bool(kinds - {"edit"})
        if self.is_status_due or "end" in kinds or ("turn" in kinds and has_turn) or has_rested:
            self._show_status()

    def _show_roll(self, question: RollQuestion) -> None:
        self.say(roll_text(question), "bold cyan")
        if question.deck:
            self.say(named_faces_text(question), "dim", indent=2)
            self._explain("a card", question.advice)
        elif question.named_faces:
            self._explain(f"the {question.dice[0]}", named_faces_text(question))
            self._explain(
                "several symbols" if len(question.dice) + len(question.faces) > 1 else "symbols", question.advice
            )
        elif question.takes_total:
            self._explain("a total", question.advice)

    def _show_choice(self, question: ChoiceQuestion) -> None:
        self.say(f"{question.who}, {question.choice}: {options_text(question)}?", "bold green")
        self._explain(question.choice, question.meaning)
        if question != self._last_choice and (circumstances := circumstances_text(question)):
            self.say(f"Now: {circumstances}.", "dim", indent=2)
        if question != self._last_choice and 0 < len(question.details) <= _MOST_DETAILS:
            # A row stays as it is, so it is described only once.
            is_of_rows = game_of(self._encounter).spec.choices[question.choice].type == "row"
            for line in (f"{option}: {detail}" for option, detail in question.details.items()):
                if is_of_rows:
                    self._explain(line, line)
                else:
                    self.say(line, "dim", indent=2)
        self._last_choice = question

    def _explain(self, subject: str, text: str) -> None:
        if text and subject not in self._explained:
            self._explained.add(subject)
            self.say(text, "dim", indent=2)

    def _show_status(self) -> None:
        self.is_status_due = False
        self._console.print()
        self.show(*status_blocks(self._encounter))
        self._console.print()

    def overview(self) -> None:
        self._show_status()
        if order := self._encounter.order:
            self.say(order_text(order))

    def help(self, commands: Table) -> None:
        self._explained.clear()
        self._last_choice = None
        self.show(commands)
        self._console.print()

    def show_events(self, events: Sequence[LogEvent]) -> None:
        for kind, run in groupby(events, lambda event: event.kind):
            texts = [event.text for event in run]
            if kind in ("turn", "end", "stage"):
                self.say("\n" + "\n\n".join(texts), "bold")
            else:
                self.say((" " if kind in ("choice", "trait") else "\n").join(texts), _STYLES.get(kind, ""), indent=2)

    def say(self, text: str, style: str = "", indent: int = 0) -> None:
        line = RichText(printable(text), style)
        self._console.print(Padding.indent(line, indent) if indent else line)

    def show(self, *blocks: Block) -> None:
        print_document(Document(blocks), self._console)
