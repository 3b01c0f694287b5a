"""What many tests need: the command line, and small packs."""

import sys
from dataclasses import dataclass
from textwrap import dedent
from unittest.mock import patch

from quintain.cli.app import main


@dataclass
class Ran:
    status: int
    out: str
    err: str


def run(capsys, *words):
    """Runs `quintain WORDS` in this process."""
    capsys.readouterr()
    with patch.object(sys, "argv", ["quintain", *map(str, words)]):
        try:
            status = main()
        except SystemExit as stop:
            status = stop.code
    return Ran(status or 0, *capsys.readouterr())


def write_pack(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return folder
