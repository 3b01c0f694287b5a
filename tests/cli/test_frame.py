"""What every command shares: formats, statuses, help, and surviving the world outside."""

import csv
import html
import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support import run, write_pack

from quintain.cli.app import COMMANDS
from quintain.report.document import Column, Document, Table
from quintain.report.exports import as_markdown

GAME = "delvers-deep"
QUINTAIN = [sys.executable, "-m", "quintain"]
NASTY = "=<b>*x*|[red]\x1b[31m"
SMALL = "health=3, fortitude=2, reflex=1"
QUESTIONS = [
    ["odds", GAME, f"{NASTY}: Mace", "Guard", "--explain", "--at-least", 1],
    ["odds", GAME, "Mace", "Guard", "--vary", "target.health_dc=4..6"],
    ["duel", GAME, f"{NASTY}: Mace, {SMALL}", f"Dagger, {SMALL}", "--rounds", 3],
    ["duel", GAME, f"Mace, {SMALL}", f"Dagger, {SMALL}", "--vary", "distance=1,9"],
    ["advise", GAME, f"{NASTY}: Longsword, {SMALL}", f"Dagger, {SMALL}"],
    ["fight", GAME, "-a", f"{NASTY}: Mace", "-b", "2x Dagger", "--fights", 100],
    ["fight", GAME, "-a", f"{NASTY}: Mace", "-b", "1..2x Dagger", "--fights", 100],
    ["fight", GAME, "-a", "Mace", "-b", "1..2x Dagger", "--fights", 100, "--vary", "a.health=5,20"],
]


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda words: words[0])
def test_every_format_is_whole_and_keeps_text_as_text(question, capsys):
    ran = {format: run(capsys, *question, "--format", format) for format in ("text", "json", "csv", "markdown")}
    assert {one.status for one in ran.values()} == {0}
    assert not any("\x1b" in one.out for one in ran.values())
    assert json.loads(ran["json"].out)
    rows = list(csv.reader(io.StringIO(ran["csv"].out)))
    assert len({len(row) for row in rows}) == 1 < len(rows)
    assert not any(cell.startswith("=") for row in rows for cell in row)
    assert "<b>" not in ran["markdown"].out.replace("\\<b\\>", "")
    assert ("[red]" in ran["text"].out) == any(NASTY in str(word) for word in question)
    assert not any(line.endswith(" ") for line in ran["text"].out.splitlines())


def test_odds_json_has_exact_fractions_and_no_zero_entries(capsys):
    found = json.loads(run(capsys, "odds", GAME, "Mace", "reflex=0", "--format", "json").out)
    assert found["damage"] == {"mean": "5/9", "distribution": {"0": "4/9", "1": "5/9"}}
    assert found["points"]["distribution"] == {"1": "1"}


def test_a_mistake_gives_status_2_and_only_a_message(capsys):
    ran = run(capsys, "odds", GAME, "Mcae\x1b", "Soft")
    assert (ran.status, ran.out) == (2, "")
    assert ran.err == '"Mcae\\x1b" is not a word of this game. Did you mean "Mace"?\n'


def test_an_edit_to_a_table_counts_at_once(tmp_path, capsys):
    means = []
    for damage in (1, 2):
        files = {"game.toml": f'format = 1\nextends = "{GAME}"', "weights.csv": f"name,damage\nLight,{damage}"}
        ran = run(capsys, "odds", write_pack(tmp_path / "mine", files), "Mace", "reflex=0", "--format", "json")
        means.append(json.loads(ran.out)["damage"]["mean"])
    assert means == ["5/9", "10/9"]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(name, capsys):
    assert not re.search(r"^│ --(?!help).*<(bool|int|str)", run(capsys, name, "--help").out, re.MULTILINE)
    assert f"Example: quintain {name}" in " ".join(run(capsys, name, "--help").out.split())


def test_a_small_question_loads_no_heavy_library():
    script = f"import sys; sys.argv[1:] = ['odds', '{GAME}', 'Mace', 'Soft']; import quintain.cli.app as cli\n"
    script += "try: cli.main()\nfinally: print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    assert not {"numpy", "scipy", "llvmlite", "altair", "nicegui", "dask", "python_calamine"} & set(loaded)


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_closed_pipe_is_quiet(format):
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run([*QUINTAIN, "dice", "100d6", "--format", format], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert ran.stderr == b""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")  # noqa: PTH110
@pytest.mark.parametrize("format", ["text", "json"])
def test_a_full_disk_is_a_message(format):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        ran = subprocess.run(
            [*QUINTAIN, "dice", "d6", "--format", format], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (ran.returncode, ran.stderr) == (1, "Quintain could not read or write: No space left on device.\n")


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize(
    "words",
    [
        ["fight", GAME, "-a", "Mace", "-b", "Mace", "--fights", "1000000000"],
        ["duel", GAME, "Dagger, fortitude=30, reflex=30", "Rapier", "--best", "both", "--max-positions", "9000000"],
    ],
    ids=["fight", "duel"],
)
def test_ctrl_c_stops_long_work_quietly(words):
    script = "import sys, quintain.cli.output as p, quintain.cli.app as cli; p._LOG_SECONDS = 0; sys.exit(cli.main())"
    with subprocess.Popen(
        [sys.executable, "-c", script, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        try:
            process.stderr.readline()
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, out) == (130, b"")
    assert b"Traceback" not in err


@pytest.mark.parametrize(
    "words",
    [
        "duel GAME Knife Pole --first B --best A",
        "advise GAME Knife Pole --first B --effort Quick",
        "fight GAME -a Knife -b Pole --first B --play Usual --effort Quick --fights 10",
        "tune GAME --goal knife-leads --free weapons.Knife.aim --play Usual --effort Quick --jobs 1",
    ],
)
def test_an_option_that_takes_a_word_ignores_its_letter_case(words, capsys):
    pack = Path(__file__).parents[1] / "fixtures" / "format-1" / "pack"
    typed = [pack if word == "GAME" else word for word in words.split()]
    plain = [word.lower() if word in ("A", "B", "Quick", "Usual") else word for word in typed]
    assert run(capsys, *typed).out == run(capsys, *plain).out != ""


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("words", "closing", "status"),
    [
        ("dice d6", ">&-", 1),
        ("dice d6 --format json", ">&-", 1),
        ("dice d6", "2>&-", 0),
        (f"play {GAME} -a Mace -b Mace", "<&-", 0),
    ],
)
def test_a_stream_that_is_closed_from_the_start_gives_no_traceback(words, closing, status):
    ran = subprocess.run(f"{shlex.join(QUINTAIN)} {words} {closing}", shell=True, capture_output=True, text=True)
    assert (ran.returncode, "Traceback" in ran.stdout + ran.stderr) == (status, False)


def test_ctrl_c_while_the_command_loads_is_quiet():
    script = """
import runpy, sys
class Interrupting:
    def find_spec(self, name, *_):
        if name == "typer":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupting())
runpy.run_module("quintain", run_name="__main__")
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (ran.returncode, ran.stderr) == (130, b"")


@given(st.text("_*a1 `[]<>&~\\#-", min_size=1, max_size=8).filter(lambda text: text == " ".join(text.split())))
def test_any_name_is_the_same_text_once_its_markdown_is_rendered(name):
    page = MarkdownIt("commonmark").enable("table").render(as_markdown(Document([Table([Column("Name")], [[name]])])))
    assert html.unescape(re.search("<td>(.*)</td>", page)[1]) == name
