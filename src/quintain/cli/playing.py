"""A fight in the terminal: shows what has happened, asks, and passes each line to the encounter."""

import io
import os
import re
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
from quintain.encounter.chronicle import order_text
from quintain.encounter.log import Event
from quintain.encounter.names import fighters_meant, is_spelled, options_meant
from quintain.encounter.position import ROLLERS
from quintain.encounter.questions import ChoiceQuestion, RollQuestion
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
        ["an option", "choose it; its first letters will do, or a word of a name"],
        ["4 2; =6", "give the faces rolled; or their total"],
        ["hint", "see each option's chance of winning the fight"],
        ["always [OPTION]", "take it from now on, unasked; set NAME CHOICE=ask ends that"],
        ["auto WHO; ask WHO", "let a fighter, a, b or both play as usual; be asked again"],
        ["dice ask|auto|monsters", "roll every die yourself; none; all but side B's"],
        ["undo", "take back the last answer or edit"],
        ["damage NAME N; heal NAME N", "lower or raise a fighter's health by just that much"],
        ["set NAME WORDS", "change a fighter: POOL=3, POOL-=2, CONDITION, FIELD=VALUE"],
        ["distance N", "put the sides that far apart"],
        ["distance NAME N [from FOE]", "put one fighter that far from a foe"],
        ["add a|b DESCRIPTION", "bring in a fighter, or several, as in 2x DESCRIPTION"],
        ["remove NAME", "take a fighter out"],
        ["status; log", "see everyone and the order of turns; the fight so far"],
        ["save FILE; quit", "save in a new file from now on; leave"],
        ["/COMMAND", "give a command that has the name of an option"],
    ],
)
_STYLES = {"choice": "dim", "trait": "dim", "roll": "cyan", "edit": "yellow"}
_RECAP = 8
_SHORT_FORMS = {"u": "undo", "q": "quit", "exit": "quit"}


class Terminal:
    def __init__(self, encounter: Encounter, is_resumed: bool) -> None:
        self.encounter = encounter
        self.console = text_console()
        self._told = max(0, len(encounter.log) - _RECAP) if is_resumed else 0
        self._is_status_due = True
        self._is_saved = True
        self._is_over = False
        self._posed: ChoiceQuestion | None = None
        self._explained: set[str] = set()
        self._changes: dict[str, Callable[[str], None]] = {
            "always": encounter.always,
            "auto": lambda who: encounter.set_auto(who or "both"),
            "ask": lambda who: encounter.set_auto(who or "both", on=False),
            "dice": encounter.set_dice,
            "undo": self._undo,
            "set": self._set,
            "damage": lambda rest: self._shift_health("damage", "-=", rest),
            "heal": lambda rest: self._shift_health("heal", "+=", rest),
            "distance": self._distance,
            "add": self._add,
            "remove": self._remove,
            "save": self._save,
        }
        self._queries: dict[str, Callable[[], None]] = {
            "hint": self._hint,
            "status": self._overview,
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
        self._say("To open this fight again:" if self._is_over else "The fight is saved. To go on:")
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
        self._is_over = question is None
        news, self._told = log[self._told :], len(log)
        self._tell(news)
        if any(event.kind == "turn" for event in news):
            self._posed = None
        has_turn = question and any(one.has_turn and one.name == question.who for one in self.encounter.fighters)
        kinds = {event.kind for event in news}
        if self._is_status_due or "end" in kinds or ("turn" in kinds and has_turn):
            self._status()
        if isinstance(question, RollQuestion):
            self._say(roll_text(question), "bold cyan")
            prompt = ("faces" if len(question.dice) > 1 else "face") + " or =total" * question.takes_total
            if question.takes_total:
                self._explain("a total", question.advice)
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
        self._explain(question.choice, question.meaning)
        if question != self._posed and (circumstances := circumstances_text(question)):
            self._say(f"Now: {circumstances}.", "dim", indent=2)
        self._posed = question

    def _explain(self, subject: str, text: str) -> None:
        if text and subject not in self._explained:
            self._explained.add(subject)
            self._say(text, "dim", indent=2)

    def _heed(self, line: str) -> bool:
        """Whether to go on."""
        command, rest = self._command_in(line)
        if command == "quit" or not (self.encounter.question or line):
            return False
        try:
            if command in self._queries:
                self._queries[command]()
            else:
                self._changes.get(command, self.encounter.answer)(rest)
                self._is_saved = True
        except NotSavedError as error:
            self._is_saved = False
            self._say(f"{error} Type save FILE to save it elsewhere.", "red")
        except QuintainError as error:
            self._say(str(error) if command else self._pointer(line, error), "red")
        return True

    def _command_in(self, line: str) -> tuple[str, str]:
        """The command and what follows it; or else no command, and the line, which is an answer."""
        question = self.encounter.question
        options = question.options if isinstance(question, ChoiceQuestion) and not line.startswith("/") else ()
        word, _, rest = line.removeprefix("/").partition(" ")
        word = word.casefold()
        command = _SHORT_FORMS.get(word, word)
        yields = word in (*_SHORT_FORMS, "damage", "heal")
        is_option = options_meant(line, options) if yields else any(is_spelled(line, option) for option in options)
        return (command, rest.strip()) if command in self._commands and not is_option else ("", line)

    @property
    def _commands(self) -> list[str]:
        return [*self._changes, *self._queries, "quit"]

    def _pointer(self, line: str, error: QuintainError) -> str:
        """Why this is no answer, with the command that it may have been meant for."""
        question, word = self.encounter.question, line.removeprefix("/").partition(" ")[0].casefold()
        is_meant = isinstance(question, ChoiceQuestion) and options_meant(line, question.options)
        if is_meant or not word[:1].isalpha():
            return str(error)
        name, words = self._name_and_words(line)
        if words and fighters_meant(name, self._names):
            return f'"{line}" is no answer here. To change a fighter, type: set {name} {self._as_settings(words)}'
        if starting := [command for command in self._commands if command.startswith(word)]:
            return f"{error} Or did you mean the command {listed(starting, 'or')}?"
        near = suggest(word, self._commands)
        return f"{error}{near if near.endswith('?') else ' Type ? for the commands.'}"

    @property
    def _names(self) -> list[str]:
        return [one.name for one in self.encounter.fighters]

    def _name_and_words(self, text: str) -> tuple[str, str]:
        """The name is what stands before a colon, or else as many words as fit a fighter."""
        name, colon, words = text.partition(":")
        if colon:
            return name, words.strip()
        parts, names = text.split(), self._names
        end = 1
        while end < len(parts) and fighters_meant(" ".join(parts[: end + 1]), names):
            end += 1
        return " ".join(parts[:end]), " ".join(parts[end:])

    def _as_settings(self, words: str) -> str:
        """A pool and a number, with no sign between them, mean what they seem to."""
        found = re.fullmatch(r"(\w+) +([-+]?) *(\d+)", words)
        is_pool = found and found[1].casefold() in self.encounter.fighters[0].pools
        return f"{found[1]}{found[2]}={found[3]}" if found and is_pool else words

    def _undo(self, rest: str) -> None:
        if rest:
            raise QuintainError("undo takes back one step, and has nothing after it.")
        self._say(self.encounter.undo(), "yellow")

    def _set(self, rest: str) -> None:
        if not rest:
            raise QuintainError(f"Say whom and what: set NAME {self.encounter.game.spec.health}=3")
        name, words = self._name_and_words(rest)
        self.encounter.edit(name, self._as_settings(words))

    def _shift_health(self, command: str, sign: str, rest: str) -> None:
        forms = (r"(?P<amount>\d+) +to +(?P<name>.+)", r"(?P<name>.+?):? +(?:for +|by +)?(?P<amount>\d+)")
        found = re.fullmatch(forms[0], rest, re.I) or re.fullmatch(forms[1], rest, re.I)
        if not found:
            raise QuintainError(f"Give the fighter and then the amount: {command} NAME 3")
        self.encounter.edit(found["name"], f"{self.encounter.game.spec.health}{sign}{found['amount']}")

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

    def _overview(self) -> None:
        self._status()
        if order := self.encounter.order:
            self._say(order_text(order))

    def _help(self) -> None:
        self._explained.clear()
        self._show(_HELP)
        self.console.print()

    def _tell(self, events: Sequence[Event]) -> None:
        for kind, run in groupby(events, lambda event: event.kind):
            texts = [event.text for event in run]
            if kind in ("turn", "end"):
                self._say("\n" + "\n\n".join(texts), "bold")
            else:
                self._say((" " if kind in ("choice", "trait") else "\n").join(texts), _STYLES.get(kind, ""), indent=2)

    def _say(self, text: str, style: str = "", indent: int = 0) -> None:
        line = RichText(printable(text), style)
        self.console.print(Padding.indent(line, indent) if indent else line)

    def _show(self, *blocks: Text | Table) -> None:
        print_document(Document(blocks), self.console)
