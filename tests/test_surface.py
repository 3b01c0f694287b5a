"""The public surface: functions, arguments, results, flags, JSON keys and routes. The list may only ever grow.

Each line of the list is `SUBJECT: names`. A result's fields are also its JSON keys, apart from those of `odds`.
"""

import inspect
import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import is_dataclass
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

import pytest
import typer
from support import run

import quintain
from quintain.cli.app import COMMANDS, _app
from quintain.lab.varying import Varied
from quintain.records import published
from quintain.rolls.distribution import Distribution
from quintain.tabletop.encounter import Encounter

LISTED = Path(__file__).parent / "fixtures" / "surface.txt"
PACK = (Path(__file__).parent / "fixtures" / "format-1" / "pack").as_posix()
QUESTIONS = {
    "show": "GAME",
    "show NAME": "GAME Knife",
    "dice": "2d6!",
    "odds": "GAME Knife Post",
    "odds --vary": "GAME Knife Post --vary attacks=1..2",
    "table": "GAME",
    "study": "GAME --effort quick --jobs 1",
    "check": "GAME",
    "diff": "GAME --set weapons.Knife.aim=-2 --play usual",
    "rate": "GAME --effort quick --play usual --jobs 1",
    "tune": "GAME --set weapons.Knife.aim=-2 --goal knife-leads --free weapons.Knife.aim=-2..1 --effort quick --jobs 1",
    "duel": "GAME Knife Pole",
    "advise": "GAME Knife Pole --effort quick",
    "fight": "GAME -a Knife -b Pole --fights 10",
    "fight COUNTS": "GAME -a Knife -b '1..2x Pole' --fights 10",
    "day": "GAME -a Knife Pole --fights 10",
    "roll": "GAME Knife Post --seed 1",
    "new": "mine --template d20",
}


def arguments(function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values(), start=1):
        yield parameter.name if parameter.kind is parameter.KEYWORD_ONLY else f"{place}.{parameter.name}"


def functions():
    for name in quintain.__all__:
        yield "python", name
        if name in COMMANDS:
            function = getattr(quintain, name)
            yield from ((f"python {name}", argument) for argument in arguments(function))
            yield from fields(get_type_hints(function)["return"], f"result {name}")


def fields(kind, path):
    """Every public name that can be reached from a value of this type."""
    if kind is Encounter or kind is Distribution:
        yield from members(kind, path)
    elif get_origin(kind) is Varied:
        yield from ((path, "cases"), (path, "left_out"), (f"{path}.cases", "values"), (f"{path}.cases", "result"))
    elif is_dataclass(kind):
        for name in published(kind):
            yield path, name
            yield from fields(get_type_hints(kind)[name], f"{path}.{name}")
    else:
        is_mapping = get_origin(kind) in (dict, Mapping)
        for inner in get_args(kind)[is_mapping:]:
            yield from fields(inner, f"{path}.*" if is_mapping else path)


def members(kind, path):
    for name, member in vars(kind).items():
        if not name.startswith("_"):
            yield path, name
            if isinstance(member, property):
                yield from fields(get_type_hints(member.fget)["return"], f"{path}.{name}")
            elif inspect.isfunction(member):
                yield from ((f"{path}.{name}()", argument) for argument in list(arguments(member))[1:])


def flags():
    for name, command in typer.main.get_command(_app([])).commands.items():
        yield from ((f"command {name}", flag) for one in command.params for flag in (*one.opts, *one.secondary_opts))


def json_keys(capsys):
    for name, words in QUESTIONS.items():
        ran = run(capsys, name.split()[0], *shlex.split(words.replace("GAME", shlex.quote(PACK))), "--format", "json")
        assert ran.status == 0, ran.err
        data = json.loads(ran.out)
        yield from ((f"json {name}", key) for key in data)
        if name == "odds":
            yield from ((f"json odds.{part}", key) for part in ("damage", "_about") for key in data[part])


def routes():
    """In a process of its own, as importing the workbench registers it for good."""
    script = "from quintain.web.app import _PAGES; print(*(page.path for page in _PAGES))"
    return (("routes", path) for path in subprocess.check_output([sys.executable, "-c", script], text=True).split())


def read_list():
    lines = (line.partition(": ") for line in LISTED.read_text("utf-8").splitlines())
    return {(subject, name) for subject, _, names in lines for name in names.split()}


def write_list(found):
    subjects = defaultdict(list)
    for subject, name in sorted(found):
        subjects[subject].append(name)
    LISTED.write_text("".join(f"{subject}: {' '.join(names)}\n" for subject, names in subjects.items()), "utf-8")


def test_nothing_public_is_lost_and_nothing_is_added_unawares(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = {*functions(), *flags(), *json_keys(capsys), *routes()}
    assert sorted(read_list() - found) == [], "Programs that were written against a release need these."
    if os.environ.get("EXTEND_SURFACE"):
        write_list(found)
    assert sorted(found - read_list()) == [], "If these are to be public for good, run this with EXTEND_SURFACE=1."


def test_every_command_has_a_function_and_nothing_else_is_exported():
    assert {name for name in quintain.__all__ if name.islower()} == set(COMMANDS)
    with pytest.raises(AttributeError):
        quintain.load_game  # noqa: B018


def test_every_option_of_a_command_is_a_keyword_of_its_function():
    only_in_a_terminal = {"format", "strict", "watch"}
    for name, command in typer.main.get_command(_app([])).commands.items():
        keywords = set(inspect.signature(getattr(quintain, name)).parameters)
        assert {one.name for one in command.params} - only_in_a_terminal == keywords, name
