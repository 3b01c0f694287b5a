"""The public surface: functions, arguments, records, flags, JSON keys and routes. The list may only ever grow."""

import dataclasses
import inspect
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import run

import quintain
from quintain.cli.app import COMMANDS

LISTED = Path(__file__).parent / "fixtures" / "surface.txt"
PACK = (Path(__file__).parent / "fixtures" / "format-1" / "pack").as_posix()
QUESTIONS = {
    "games": "",
    "show": "GAME",
    "show NAME": "GAME Knife",
    "dice": "2d6! --at-least 7",
    "odds": "GAME Knife Post --explain --at-least 1",
    "odds --vary": "GAME Knife Post --vary attacks=1..2",
    "table": "GAME",
    "study": "GAME",
    "check": "GAME",
    "diff": "GAME --set weapons.Knife.aim=-2",
    "rate": "GAME --effort quick --play usual --jobs 1",
    "tune": "GAME --set weapons.Knife.aim=-2 --goal knife-leads --free weapons.Knife.aim=-2..1 --effort quick --jobs 1",
    "duel": "GAME Knife Pole",
    "advise": "GAME Knife Pole --effort quick",
    "fight": "GAME -a Knife -b Pole --fights 10",
    "fight COUNTS": "GAME -a Knife -b '1..2x Pole' --fights 10",
    "roll": "GAME Knife Post --seed 1",
    "new": "mine --template d20",
}
# Keys that are the pack's own words, or outcomes, and not ours.
THEIRS = re.compile(r"[-\d/.]+|.*[A-Z -].*|damage|points|luck|wounds|push|soak|equal_roll|.*\..*")


def functions():
    for name in quintain.__all__:
        public = getattr(quintain, name)
        yield f"python {name}"
        for place, parameter in enumerate(inspect.signature(public).parameters.values() if name.islower() else ()):
            where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"argument {place + 1}"
            yield f"python {name} {where} {parameter.name}"


def flags(capsys):
    for name in COMMANDS:
        listed = re.findall(r"^│ [ *]*(--?[a-z][-a-z]*)(?: +(--?[a-z][-a-z]*))?", run(capsys, name, "--help").out, re.M)
        yield from (f"command {name} {flag}" for pair in listed for flag in pair if flag)


def keys(data, path):
    if isinstance(data, list):
        for item in data:
            yield from keys(item, f"{path}[]")
    for key, item in data.items() if isinstance(data, dict) else ():
        inner = f"{path}.{'*' if THEIRS.fullmatch(key) else key}"
        yield inner
        yield from keys(item, inner)


def json_keys(capsys):
    for name, words in QUESTIONS.items():
        ran = run(capsys, name.split()[0], *shlex.split(words.replace("GAME", shlex.quote(PACK))), "--format", "json")
        assert ran.status == 0, ran.err
        yield from keys(json.loads(ran.out), f"json {name} ")


def records():
    """Other records have the fields of their JSON."""
    yield from (f"record odds {field.name}" for field in dataclasses.fields(quintain.odds(PACK, "Knife", "Post")))
    fight = quintain.play(PACK, "Knife", "Pole")
    yield from (f"record play {name}" for name in dir(fight) if not name.startswith("_"))


def routes():
    """In a process of its own, as importing the workbench registers it for good."""
    script = "from quintain.web.app import _PAGES; print(*(page.path for page in _PAGES))"
    return (f"route {path}" for path in subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_nothing_public_is_lost_and_nothing_is_added_unawares(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = {*functions(), *flags(capsys), *json_keys(capsys), *records(), *routes()}
    listed = set(LISTED.read_text("utf-8").splitlines())
    assert sorted(listed - found) == [], "Programs that were written against a release need these."
    if os.environ.get("EXTEND_SURFACE"):
        LISTED.write_text("".join(f"{line}\n" for line in sorted(found)), "utf-8")
    else:
        assert sorted(found - listed) == [], "If these are to be public for good, run this with EXTEND_SURFACE=1."


def test_every_command_has_a_function_and_nothing_else_is_exported():
    assert {name for name in quintain.__all__ if name.islower()} == set(COMMANDS)
    with pytest.raises(AttributeError):
        quintain.load_game  # noqa: B018
