"""A fight in the terminal: shows what has happened, asks, and passes each line to the encounter."""

import io
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from itertools import groupby

from rich.padding import Padding
from rich.text import Text as RichText

from quintain.cli.paging import text_console
from quintain.encounter.log import Event
from quintain.encounter.position import ROLLERS
from quintain.encounter.questions import ChoiceQuestion, RollQuestion, matches
from quintain.encounter.session import Encounter, NotSavedError
from quintain.errors import QuintainError, listed, suggest
from quintain.packs.cells import whole_number
from quintain.views.document import Column, Document, Table, Text, caveats, printable
from quintain.views.play import circumstances_text, fighters_table, hint_document, options_text, roll_text
from quintain.views.terminal import print_document

_HELP = Table(
    [Column("Type"), Column("To")],
    [
        ["Enter", "take the usual option, or let the program roll"],
        ["an option; 4 2", "choose (its first letters will do); give the faces rolled"],
        ["hint", "see each option's chance of winning the fight"],
        ["always [OPTION]", "take it from now on, unasked; set NAME CHOICE=ask ends that"],
        ["auto WHO; ask WHO", "let a fighter, a, b or both play as usual; be asked again"],
        ["dice ask|auto|monsters", "roll every die yourself; none; all but side B's"],
        ["undo", "take back the last answer or edit"],
        ["set NAME WORDS", "change a fighter: POOL=3, POOL-=2, CONDITION, FIELD=VALUE"],
        ["distance N", "put the sides that far apart"],
        ["distance NAME N [from FOE]", "put one fighter that far from a foe"],
        ["add a|b DESCRIPTION", "bring in a fighter, or several, as in 2x DESCRIPTION"],
        ["remove NAME", "take a fighter out"],
        ["status; log", "see everyone; see the whole fight so far"],
        ["save FILE; quit", "save in a new file from now on; leave"],
        ["/COMMAND", "give a command that has the name of an option"],
    ],
)
_STYLES = {"choice": "dim", "trait": "dim", "roll": "cyan", "edit": "yellow"}
_RECAP = 8


class Terminal:
    def __init__(self, encounter: Encounter, is_resumed: bool) -> None:
        self.encounter = encounter
        self.console = text_console()
        self._told = max(0, len(encounter.log) - _RECAP) if is_resumed else 0
        self._is_status_due = True
        self._is_saved = True
        self._explained: set[str] = set()
        self._changes: dict[str, Callable[[str], None]] = {
            "always": encounter.always,
            "auto": lambda who: encounter.set_auto(who or "both"),
            "ask": lambda who: encounter.set_auto(who or "both", on=False),
            "dice": encounter.set_dice,
            "undo": self._undo,
            "set": self._set,
            "distance": self._distance,
            "add": self._add,
            "remove": self._remove,
            "save": self._save,
        }
        self._queries: dict[str, Callable[[], None]] = {
            "hint": self._hint,
            "status": self._status,
            "log": lambda: self._tell(encounter.log),
            "help": self._help,
            "?": self._help,
        }

    def run(self) -> None:
        with suppress(ImportError):
            import_module("readline")  # Where Python has it, this gives input() line editing and history.
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        try:
            self._greet()
            while self._heed(self._ask()):
                pass
        except (EOFError, KeyboardInterrupt):
            self.console.print()
        if not self._is_saved:
            self._say("The last steps could not be saved.", "red")
        words = ["quintain", "play", "--resume", str(self.encounter.path)]
        self._say("To open this fight again:" if self.encounter.winner else "The fight is saved. To go on:")
        self._show(Text(subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words), "code"))

    def _greet(self) -> None:
        encounter = self.encounter
        unasked = [one.name for one in encounter.fighters if one.plays_itself]
        choices = f" The usual choices are made for {listed(unasked)}." if unasked else ""
        self._show(
            Text(f"{encounter.game.spec.name}, at the table", "heading"),
            Text(ROLLERS[encounter.dice] + choices),
            *caveats(encounter.notes, encounter.warnings),
            Text("Enter takes the usual option, or rolls for you. Type ? for the rest. Every step is saved.", "note"),
        )

    def _ask(self) -> str:
        log, question = self.encounter.log, self.encounter.question
        news, self._told = log[self._told :], len(log)
        self._tell(news)
        has_turn = question and any(one.has_turn and one.name == question.who for one in self.encounter.fighters)
        kinds = {event.kind for event in news}
        if self._is_status_due or "end" in kinds or ("turn" in kinds and has_turn):
            self._status()
        if isinstance(question, RollQuestion):
            self._say(roll_text(question), "bold cyan")
            prompt = "faces" if len(question.dice) > 1 else "face"
        elif question:
            self._pose(question)
            prompt = f"{question.choice} [{question.usual}]"
        else:
            prompt = "The fight is over. Enter leaves"
        line = input(f"{printable(prompt)}> ")
        if not sys.stdin.isatty():
            self._say(line)
        return line.strip()

    def _pose(self, question: ChoiceQuestion) -> None:
        self._say(f"{question.who}, {question.choice}: {options_text(question)}?", "bold green")
        if question.meaning and question.choice not in self._explained:
            self._explained.add(question.choice)
            self._say(question.meaning, "dim", indent=2)
        if question.circumstances:
            self._say(f"Now: {circumstances_text(question)}.", "dim", indent=2)

    def _heed(self, line: str) -> bool:
        """Whether to go on."""
        question = self.encounter.question
        is_option = isinstance(question, ChoiceQuestion) and matches(line, question.options, whole=True)
        word, _, rest = line.removeprefix("/").partition(" ")
        command = "" if is_option else word.casefold()
        if command in ("quit", "exit") or not (question or line):
            return False
        try:
            if command in self._queries:
                self._queries[command]()
            else:
                change = self._changes.get(command)
                (change or self.encounter.answer)(rest.strip() if change else line)
                self._is_saved = True
        except NotSavedError as error:
            self._is_saved = False
            self._say(f"{error} Type save FILE to save it elsewhere.", "red")
        except QuintainError as error:
            near = suggest(word, [*self._changes, *self._queries, "quit"])
            is_command = command in self._changes or command in self._queries
            self._say(f"{error}{near if near.endswith('?') and not is_command else ''}", "red")
        return True

    def _undo(self, rest: str) -> None:
        if rest:
            raise QuintainError("undo takes back one step, and has nothing after it.")
        self.encounter.undo()
        self._is_status_due = True
        self._say("Taken back.", "yellow")

    def _set(self, rest: str) -> None:
        name, colon, words = rest.partition(":")
        if not colon:
            parts, names = rest.split(), [one.name for one in self.encounter.fighters]
            end = max((n for n in range(1, len(parts) + 1) if matches(" ".join(parts[:n]), names)), default=1)
            name, words = " ".join(parts[:end]), " ".join(parts[end:])
        self.encounter.edit(name, words)
        self._is_status_due = True

    def _distance(self, rest: str) -> None:
        moved, _, foe = rest.partition(" from ")
        name, _, number = moved.strip().rpartition(" ")
        self.encounter.set_distance(whole_number("The distance", number), name or None, foe or None)
        self._is_status_due = True

    def _add(self, rest: str) -> None:
        side, _, description = rest.partition(" ")
        if not description.strip():
            raise QuintainError("Give the side and then the fighter: add b DESCRIPTION")
        self.encounter.add(side, description.strip().strip('"'))
        self._show(*caveats(self.encounter.notes, self.encounter.warnings))
        self._is_status_due = True

    def _remove(self, name: str) -> None:
        self.encounter.remove(name)
        self._is_status_due = True

    def _save(self, file: str) -> None:
        if not file:
            raise QuintainError(f'Every step is saved in "{self.encounter.path}". For a new file: save FILE')
        self.encounter.save(file.strip('"'))
        self._say(f"From now on the fight is saved in {self.encounter.path}", "yellow")

    def _hint(self) -> None:
        chances, question = self.encounter.hint(), self.encounter.question
        assert isinstance(question, ChoiceQuestion)
        self._show(*hint_document(question, chances).blocks)

    def _status(self) -> None:
        self._is_status_due = False
        self.console.print()
        self._show(fighters_table(self.encounter.fighters))
        self.console.print()

    def _help(self) -> None:
        self._explained.clear()
        self._show(_HELP)
        self.console.print()

    def _tell(self, events: Sequence[Event]) -> None:
        for kind, run in groupby(events, lambda event: event.kind):
            texts = [event.text for event in run]
            for text in [" ".join(texts)] if kind in ("choice", "trait") else texts:
                if kind in ("turn", "end"):
                    self._say(f"\n{text}", "bold")
                else:
                    self._say(text, _STYLES.get(kind, ""), indent=2)

    def _say(self, text: str, style: str = "", indent: int = 0) -> None:
        line = RichText(printable(text), style)
        self.console.print(Padding.indent(line, indent) if indent else line)

    def _show(self, *blocks: Text | Table) -> None:
        print_document(Document(blocks), self.console)
