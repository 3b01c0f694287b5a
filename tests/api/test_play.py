import io
import shlex
import subprocess
import sys

import pytest
from brawl import write_brawl
from support import run

from quintain.api.play import play


@pytest.fixture
def type_in(capsys, monkeypatch, tmp_path):
    def type_in(*lines, b="2x Thug"):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        ran = run(capsys, "play", write_brawl(tmp_path), "-a", "Ann: Club", "-b", b, "--dice", "ask", "--first", "a")
        assert (ran.status, ran.err) == (0, "")
        return [" ".join(line.split()) for line in ran.out.splitlines()]

    return type_in


def test_a_whole_fight_with_slips(type_in):
    shown = type_in("atack", "", "25", "15", "4", "", b="Thug")
    assert '"atack" is not open for action. It can be attack or help.' in shown
    assert "A d20 shows 1 to 20, not 25." in shown
    assert {"Side A wins.", "Thug B 0/4 1 fallen"} <= set(shown)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("set thug 2 health=1, prone", "Thug 2 B 1/4 1 1 Club, prone"),
        ("SET Thug 2: health-=1", "Thug 2 B 3/4 1 1 Club"),
        ("distance 7", "Thug 1 B 4/4 7 7 Club"),
        ("distance thug 2 7", "Thug 2 B 4/4 7 7 Club"),
        ("distance Ann 3 from Thug 1", "→ Ann A 10/10 -2 3 Club"),
        ("add a Cy: Pike", "Cy A 10/10 0 1 Pike"),
        ("remove 1", "Thug 1 B 4/4 1 removed"),
        ("auto b", "Choices are now automatic for Thug 1 and Thug 2."),
        ("dice auto", "The program rolls every die."),
        ("always", "Ann, target: Thug 1 or Thug 2?"),
        ("help", "Ann takes action=help."),
        ("/help", "undo take back the last answer or edit"),
        ("undo", "There is nothing to undo."),
        ("unod", '"unod" is not open for action. It can be attack or help. Did you mean "undo"?'),
    ],
)
def test_commands(type_in, line, expected):
    assert expected in type_in(line)


@pytest.mark.parametrize("command", ["set", "distance", "add", "add b", "remove", "save", "dice", "undo 2", "always x"])
def test_a_command_that_lacks_something_changes_nothing(type_in, command):
    type_in(command)
    assert not play(resume=True).can_undo


def test_the_end_of_input_says_how_to_resume(type_in, capsys, monkeypatch):
    command = shlex.split(type_in("attack", "2")[-1])
    monkeypatch.setattr(sys, "stdin", io.StringIO("12\n"))
    assert "Ann rolls 1d20 (attack): 12." in run(capsys, *command[1:]).out


def test_an_interrupt_leaves_cleanly(type_in, monkeypatch):
    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    assert type_in()[-1].startswith("quintain play --resume")


def test_a_name_cannot_give_the_terminal_orders(type_in):
    shown = "\n".join(type_in("attack", "", b="[red]X\x1b[2J: Club"))
    assert "\x1b" not in shown
    assert "[red]X" in shown


def test_a_killed_process_loses_nothing(tmp_path):
    words = ["play", write_brawl(tmp_path), "-a", "Ann: Club", "-b", "Thug", "--first", "a"]
    command = [sys.executable, "-m", "quintain", *words]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        process.stdin.write("attack\n17\n")
        process.stdin.flush()
        assert any("(damage)" in line for line in process.stdout)
        process.kill()
    assert play(resume=True).question.text == "Ann rolls 1d6 (damage)"
