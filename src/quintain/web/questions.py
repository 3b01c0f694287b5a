"""A question, which is at once a call of a public function and the command that gives the same."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from quintain.errors import QuintainError
from quintain.views.command_line import command_line

Option = bool | int | str | list[str]


@dataclass(frozen=True)
class Question:
    command: str
    arguments: tuple[str, ...]
    options: Mapping[str, Option] = field(default_factory=dict)

    def ask(self) -> Any:
        function = getattr(import_module(f"quintain.api.{self.command}"), self.command)
        return function(*self.arguments, **self.options)

    @property
    def words(self) -> list[str]:
        """
        >>> Question("fight", ("GAME",), {"a": ["Prod", "2x Cudgel"], "max_steps": 9, "deep": True}).words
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
