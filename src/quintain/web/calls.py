"""A question, as a call of a public function: also as a command line, as a page's address, and in words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from quintain.api.attacks import odds, table
from quintain.api.balance import check, rate, tune
from quintain.api.dice import dice
from quintain.api.fights import advise, day, duel, fight
from quintain.api.play import play
from quintain.api.reference import show
from quintain.formats import command_line
from quintain.packs.game import Game, load_game
from quintain.web.wording import OPTION_LABELS

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (show, dice, odds, table, check, rate, tune, duel, advise, fight, day, play)
}
# The fields that hold a command's arguments after the game.
_ARGUMENTS = {
    "odds": ("attacker", "target"),
    "duel": ("a", "b"),
    "advise": ("a", "b"),
    "rate": ("name",),
    "show": ("name",),
}
_PAGES = {"odds": "/odds", "table": "/attacks", "check": "/claims", "duel": "/duel", "fight": "/fight", "rate": "/rate"}

OptionValue = bool | int | str | list[str]


def page_url(path: str, game: str, query: Iterable[tuple[str, str]] = ()) -> str:
    return f"{path}?{urlencode([('game', game), *query])}"


@dataclass(frozen=True)
class CommandCall:
    """A call of a public function. `game` is the name that the workbench has for its first argument."""

    command: str
    arguments: tuple[str, ...]
    options: Mapping[str, OptionValue] = field(default_factory=dict)
    game: str = ""

    def run(self) -> Any:
        return _FUNCTIONS[self.command](*self.arguments, **self.options)

    def loaded_game(self) -> Game:
        return load_game(self.arguments[0], self.texts("rule"), self.texts("set"))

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

    @property
    def fields(self) -> dict[str, OptionValue]:
        """The arguments and options, by the name of their field on a page."""
        return dict(zip(_ARGUMENTS.get(self.command, ()), self.arguments[1:], strict=False)) | dict(self.options)

    def texts(self, name: str) -> list[str]:
        return _texts(self.fields.get(name, []))

    def address(self, path: str, names: Sequence[str] | None = None, **changes: OptionValue) -> str:
        """A page with this question's fields, or those that are named, and with some changed."""
        kept = {name: value for name, value in self.fields.items() if names is None or name in names}
        return page_url(
            path, self.game, ((name, one) for name, value in (kept | changes).items() for one in _texts(value))
        )

    @property
    def question(self) -> str:
        """
        >>> CommandCall("duel", ("packs/mine", "Prod", "Cudgel"), {"first": "a", "or_sample": True}, "mine").question
        'mine · Side A: Prod · Side B: Cudgel · Who leads: a · Sample it if it is too large'
        """
        said = (
            OPTION_LABELS[name] + ("" if value is True else f": {'; '.join(_texts(value))}")
            for name, value in self.fields.items()
            if value != ""
        )
        return " · ".join([self.game or self.arguments[0], *said])


def address_of_command(words: Sequence[str], game: str) -> str:
    """The page that asks what this command does, or nothing if there is none.

    >>> address_of_command(["duel", "packs/mine", "Prod", "Cudgel", "--best", "both", "--or-sample"], "mine")
    '/duel?game=mine&a=Prod&b=Cudgel&best=both&or_sample=yes'
    """
    command, _, *rest = words
    query, arguments = list[tuple[str, str]](), iter(_ARGUMENTS.get(command, ()))
    while rest:
        word = rest.pop(0)
        if word.startswith("-") and (name := word.lstrip("-").replace("-", "_")) in OPTION_LABELS:
            query.append((name, rest.pop(0) if rest and not rest[0].startswith("--") else "yes"))
        elif name := next(arguments, ""):
            query.append((name, word))
        else:
            return ""
    both = [(f"play_{side}", text) for name, text in query for side in "ab" if (command, name) == ("fight", "play")]
    query = [pair for pair in query if not (both and pair[0] == "play")] + both
    return page_url(_PAGES[command], game, query) if command in _PAGES else ""


def _texts(value: OptionValue) -> list[str]:
    return value if isinstance(value, list) else ["yes" if value is True else str(value)]
