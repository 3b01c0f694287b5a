"""The prompt of `quintain play`: passes each typed line to the fight, as a command or else as an answer."""

import io
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

from quintain.cli.screen import TableScreen
from quintain.errors import QuintainError, did_you_mean, listed
from quintain.formats import command_line
from quintain.packs.cells import whole_number
from quintain.report.document import Paragraph, Table, text_columns
from quintain.report.play import hint_document
from quintain.tabletop.encounter import Encounter, game_of
from quintain.tabletop.fight import ROLLERS
from quintain.tabletop.names import fighters_meant, is_spelled, options_meant, several_fighters
from quintain.tabletop.questions import ChoiceQuestion
from quintain.tabletop.saved_fight import NotSavedError

_HELP = Table(
    text_columns("Type", "To"),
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
        ["damage all NAME N", "the same for each with that name; or list them, with commas"],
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
_HOW_TO = Paragraph("Enter takes the usual option, or rolls for you. Type ? for the rest. Every step is saved.", "note")
_SHORT_FORMS = {"u": "undo", "q": "quit", "exit": "quit"}
_AMOUNT_THEN_NAME = re.compile(r"(?P<amount>\d+) +to +(?P<name>.+)", re.IGNORECASE)
_NAME_THEN_AMOUNT = re.compile(r"(?P<name>.+?):? +(?:for +|by +)?(?P<amount>\d+)", re.IGNORECASE)


class TableRepl:
    """The read-eval-print loop of one fight, with its commands."""

    def __init__(self, encounter: Encounter, is_resumed: bool) -> None:
        self._encounter = encounter
        self._screen = TableScreen(encounter, is_resumed)
        self._is_saved = True
        self._health = game_of(encounter).spec.health
        self._changes: dict[str, Callable[[str], None]] = {
            "always": encounter.always,
            "auto": lambda who: encounter.set_auto(who or "both"),
            "ask": lambda who: encounter.set_auto(who or "both", on=False),
            "dice": encounter.set_dice,
            "undo": self._undo,
            "set": self._set,
            "damage": lambda rest: self._change_health("damage", "-=", rest),
            "heal": lambda rest: self._change_health("heal", "+=", rest),
            "distance": self._distance,
            "add": self._add,
            "remove": self._remove,
            "save": self._save,
        }
        self._queries: dict[str, Callable[[], None]] = {
            "hint": self._hint,
            "status": self._screen.overview,
            "log": lambda: self._screen.show_events(encounter.log),
            "help": lambda: self._screen.help(_HELP),
            "?": lambda: self._screen.help(_HELP),
        }
        self._commands = [*self._changes, *self._queries, "quit"]

    def run(self) -> bool:
        """Reads and executes lines until the user leaves. Returns whether every step is saved."""
        with suppress(ImportError):
            import_module("readline")  # Where Python has it, this gives input() line editing and history.
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        is_over = False
        try:
            self._screen.show(*_greeting(self._encounter))
            self._screen.show_new_remarks()
            self._screen.show(_HOW_TO)
            while True:
                # Read now, since after Ctrl-C the fight may have to be replayed to tell.
                is_over = self._encounter.question is None
                if not self._execute(self._screen.ask()):
                    break
        except (EOFError, KeyboardInterrupt):
            self._screen.say("")
        if not self._is_saved:
            self._screen.say("The last steps could not be saved. To go on from before them:", "red")
        else:
            self._screen.say("To open this fight again:" if is_over else "The fight is saved. To go on:")
        self._screen.show(Paragraph(command_line("play", "--resume", str(self._encounter.path)), "code"))
        return self._is_saved

    def _execute(self, line: str) -> bool:
        """Carries out one line. Returns whether to go on."""
        command, rest = self._parse(line)
        if command == "quit" or not (self._encounter.question or line):
            return False
        try:
            if command in self._queries:
                self._queries[command]()
            else:
                self._changes.get(command, self._encounter.answer)(rest)
                self._is_saved = True
        except NotSavedError as error:
            self._is_saved = False
            self._screen.say(f"{error} Type save FILE to save it elsewhere.", "red")
        except QuintainError as error:
            self._screen.say(str(error) if command else self._explain_refusal(line, error), "red")
        return True

    def _parse(self, line: str) -> tuple[str, str]:
        """The command and what follows it; or else no command, and the line, which is an answer."""
        question = self._encounter.question
        options = question.options if isinstance(question, ChoiceQuestion) and not line.startswith("/") else ()
        word, _, rest = line.removeprefix("/").partition(" ")
        word = word.casefold()
        command = _SHORT_FORMS.get(word, word)
        if word in (*_SHORT_FORMS, "damage", "heal"):
            is_option = bool(options_meant(line, options))  # these give way even to part of an option's name
        else:
            is_option = any(is_spelled(line, option) for option in options)
        return (command, rest.strip()) if command in self._commands and not is_option else ("", line)

    def _explain_refusal(self, line: str, error: QuintainError) -> str:
        """Why this is no answer, with the command that it may have been meant for."""
        question, word = self._encounter.question, line.removeprefix("/").partition(" ")[0].casefold()
        is_meant = isinstance(question, ChoiceQuestion) and options_meant(line, question.options)
        if is_meant or not word[:1].isalpha():
            return str(error)
        name, words = self._name_and_words(line)
        if words and fighters_meant(name, self._names):
            return f'"{line}" is no answer here. To change a fighter, type: set {name} {self._as_settings(words)}'
        if starting := [command for command in self._commands if command.startswith(word)]:
            return f"{error} Or did you mean the command {listed(starting, 'or')}?"
        return f"{error}{did_you_mean(word, self._commands) or ' Type ? for the commands.'}"

    @property
    def _names(self) -> list[str]:
        return [one.name for one in self._encounter.fighters]

    def _name_and_words(self, text: str) -> tuple[str, str]:
        """A fighter's name and the rest. The name stands before a colon, or else is as many words as fit a fighter."""
        name, colon, words = text.partition(":")
        if colon:
            return name, words.strip()
        parts, names = text.split(), self._names
        end = 1
        while end < len(parts) and fighters_meant(" ".join(parts[: end + 1]), names):
            end += 1
        return " ".join(parts[:end]), " ".join(parts[end:])

    def _as_settings(self, words: str) -> str:
        """The words as `set` takes them: "POOL 3" becomes "POOL=3", and "POOL -2" becomes "POOL-=2"."""
        found = re.fullmatch(r"(\w+) +([-+]?) *(\d+)", words)
        is_pool = found and found[1].casefold() in self._encounter.fighters[0].pools
        return f"{found[1]}{found[2]}={found[3]}" if found and is_pool else words

    def _undo(self, rest: str) -> None:
        if rest:
            raise QuintainError("undo takes back one step, and has nothing after it.")
        self._screen.say(self._encounter.undo(), "yellow")

    def _set(self, rest: str) -> None:
        if not rest:
            raise QuintainError(f"Say whom and what: set NAME {self._health}=3")
        name, words = self._name_and_words(rest)
        self._encounter.edit(name, self._as_settings(words))

    def _change_health(self, command: str, sign: str, rest: str) -> None:
        found = _AMOUNT_THEN_NAME.fullmatch(rest) or _NAME_THEN_AMOUNT.fullmatch(rest)
        if not found:
            raise QuintainError(f"Give the fighter and then the amount: {command} NAME 3")
        for name in several_fighters(found["name"], self._names):
            self._encounter.edit(name, f"{self._health}{sign}{found['amount']}")

    def _distance(self, rest: str) -> None:
        moved, _, foe = rest.partition(" from ")
        name, _, number = moved.strip().rpartition(" ")
        self._encounter.set_distance(whole_number("The distance", number), name or None, foe or None)
        self._screen.is_status_due = True

    def _add(self, rest: str) -> None:
        side, _, description = rest.partition(" ")
        if not description.strip():
            raise QuintainError("Give the side and then the fighter: add b DESCRIPTION")
        self._encounter.add(side, description.strip().strip('"'))
        self._screen.show_new_remarks()
        self._screen.is_status_due = True

    def _remove(self, name: str) -> None:
        self._encounter.remove(name)
        self._screen.is_status_due = True

    def _save(self, file: str) -> None:
        if not file:
            raise QuintainError(f'Every step is saved in "{self._encounter.path}". For a new file: save FILE')
        self._encounter.save(file.strip('"'))
        self._screen.say(f"From now on the fight is saved in {self._encounter.path}", "yellow")

    def _hint(self) -> None:
        chances, question = self._encounter.hint(), self._encounter.question
        assert isinstance(question, ChoiceQuestion)
        self._screen.show(*hint_document(question, chances).blocks)


def _greeting(encounter: Encounter) -> list[Paragraph]:
    unasked = [one.name for one in encounter.fighters if one.plays_itself]
    choices = f" The usual choices are made for {listed(unasked)}." if unasked else ""
    return [
        Paragraph(f"{game_of(encounter).spec.name}, at the table", "heading"),
        Paragraph(ROLLERS[encounter.dice] + choices),
    ]
