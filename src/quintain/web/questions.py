"""A question, which is at once a call of a public function and the command that gives the same."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import quintain
from quintain.errors import QuintainError
from quintain.formats import command_line

OptionValue = bool | int | str | list[str]


@dataclass(frozen=True)
class CommandCall:
    command: str
    arguments: tuple[str, ...]
    options: Mapping[str, OptionValue] = field(default_factory=dict)

    def ask(self) -> Any:
        return getattr(quintain, self.command)(*self.arguments, **self.options)

    @property
    def words(self) -> list[str]:
        """
        >>> CommandCall("fight", ("GAME",), {"a": ["Prod", "2x Cudgel"], "max_steps": 9, "deep": True}).words
        ['fight', 'GAME', '-a', 'Prod', '-a', '2x Cudgel', '--max-steps', '9', '--deep']
        """
        words = [self.command, *self.arguments]
        for name, value in self.options.items():
            flag = f"-{name}" if len(name) == 1 else f"--{name.strip('_').replace('_', '-')}"
            for one in value if isinstance(value, list) else [value]:
                words += [flag] if one is True else [flag, str(one)]
        return words

    @property
    def command_line(self) -> str:
        return command_line(*self.words)


def refuse_files(descriptions: Iterable[str]) -> None:
    """On the command line `@FILE` reads descriptions from a file. A browser must not reach the disk that way."""
    for description in descriptions:
        if description.strip().startswith("@"):
            raise QuintainError("The workbench does not read @FILE. Type or paste the description itself.")
