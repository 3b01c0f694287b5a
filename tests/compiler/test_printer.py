import re
from textwrap import dedent

import pytest
from scenarios import attack_scenario_of
from small_games import attack, small

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.printer import program_text
from quintain.compiler.pipeline import compile_rules
from quintain.packs.files import bundled_names
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.runtime.options import FightOptions
from quintain.runtime.scenario import Scenario


def compiled(body, knows_inputs=True):
    scenario = attack_scenario_of(small(attack(body)), "Hook", "Rod")
    options = scenario.compile_options(RunMode.ODDS, narrated=True)
    return compile_rules(scenario.game.rules, options, scenario.inputs if knows_inputs else None)


def printed(body, knows_inputs=True):
    """Without the numbers of registers and inputs, which any change to the library would move."""
    return re.sub(r"(?<=\br)\d+|(?<=inputs\[)\d+", "N", program_text(compiled(body, knows_inputs)))


def test_a_program_prints_as_blocks_with_the_place_of_each_roll():
    body = """
        if roll("d20") >= foe.guard:
            say(f"hit for {me.weapon.bonus}")
            tally("points", (me.guard + 1) * 2)
    """
    assert printed(body) == dedent("""\
        program _attack_run: odds, 2 fighters
        block 0:
            rN = roll 1d20  # mine/my.rules:2
            if 3 <= rN jump 1 else 2
        block 1:
            say 'hit for {}'(2)
            tally points(8)
            jump 2
        block 2:
            end()""")


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ('tally("points", roll("2d6", reroll=1))', "rN = roll dice(2d6, reroll=1)  # mine/my.rules:2"),
        ('tally("points", roll(me.weapon.damage))', "rN = roll dice(inputs[N])  # mine/my.rules:2"),
        ('tally("points", (me.guard + 1) * 2)', "tally points(checked(checked(inputs[N] + 1) * 2))"),
        ('require(me.big, "Too small.")', "fail refusal 'Too small.'()"),
    ],
)
def test_each_kind_of_instruction_has_its_line(body, line):
    assert f"    {line}" in printed(body, knows_inputs=False).splitlines()


@pytest.mark.parametrize("mode", [RunMode.ODDS, RunMode.SAMPLE, RunMode.TABLE])
@pytest.mark.parametrize("name", bundled_names())
def test_every_instruction_of_a_bundled_game_is_printed(name, mode):
    game = load_game(name)
    fighters = [make_fighter(game, game.entrants[0].description)] * 3
    options = Scenario(game, fighters, [0, 1, 1], FightOptions()).compile_options(mode, narrated=True)
    program = compile_rules(game.rules, options)
    lines = program_text(program).splitlines()
    assert len(lines) == 1 + sum(len(block.instructions) + 2 for block in program.blocks)
    assert "    None" not in lines
    if mode is not RunMode.ODDS:
        assert any(line.startswith("    _round[0] = ") for line in lines)


def test_programs_are_printed_only_when_the_environment_asks(monkeypatch, capsys):
    monkeypatch.delenv("QUINTAIN_PRINT_PROGRAMS", raising=False)
    compiled('say("Hello")')
    assert capsys.readouterr() == ("", "")
    monkeypatch.setenv("QUINTAIN_PRINT_PROGRAMS", "1")
    program = compiled('say("Hello")')
    out, err = capsys.readouterr()
    assert out == ""
    assert err.endswith(f"{program_text(program)}\n")
