import csv
import io
import json
import shlex

import pytest
from brawl import write_brawl
from rich.console import Console
from support import run

from quintain.api.reference import show
from quintain.packs.files import bundled_names
from quintain.packs.game import load_game
from quintain.report.show import show_document
from quintain.report.terminal import print_document


@pytest.fixture
def brawl(tmp_path):
    return write_brawl(tmp_path)


def test_games_lists_every_bundled_game_with_its_credit(capsys):
    listed = json.loads(run(capsys, "games", "--format", "json").out)
    assert tuple(listed) == bundled_names()
    assert all(game["author"] and game["licence"] for game in listed.values())
    assert all(name in run(capsys, "games").out for name in listed)


@pytest.mark.parametrize("game", bundled_names())
def test_what_the_overview_suggests_can_be_typed(capsys, game):
    lines = [line for line in run(capsys, "show", game).out.splitlines() if line.startswith("  quintain ")]
    assert [run(capsys, *shlex.split(line)[1:]).status for line in lines] == [0, 0]


@pytest.mark.parametrize("game", bundled_names())
def test_every_section_fits_a_narrow_terminal_and_its_first_name_can_be_shown(game):
    for section, names in show(game).names.items():
        console = Console(file=io.StringIO(), width=80)
        found = show(game, section)
        print_document(show_document(type(found)(found.sections, ()), page=80), console)
        assert max(map(len, console.file.getvalue().splitlines())) <= 80
        if names and section not in ("ours", "rules"):
            assert names[0] in [entry.name for entry in show(game, names[0]).entries]


@pytest.mark.parametrize("game", bundled_names())
def test_a_table_as_csv_has_every_row(capsys, game):
    for table, rows in load_game(game).whole.tables.items():
        read = csv.DictReader(io.StringIO(run(capsys, "show", game, table, "--format", "csv").out))
        assert [row["name"] for row in read] == [row.name for row in rows]


@pytest.mark.parametrize("name", [None, "weapons", "traits", "maul", "SHINY"])
def test_a_trait_that_is_not_modelled_is_marked_wherever_it_appears(capsys, brawl, name):
    assert "not modelled" in run(capsys, "show", brawl, *filter(None, [name])).out.lower()


def test_a_rule_has_its_source_and_place(brawl):
    (rule,) = show(brawl, "rules").sections[0].entries
    assert (rule.name, rule.source, rule.text) == ("one_attack", "ours", "Bracing rounds down.")
    line = int(rule.place.rpartition(":")[2])
    assert "# ours" in (brawl / "fight.rules").read_text().splitlines()[line - 1]


def test_a_function_is_shown_as_written(capsys, brawl):
    assert '    if roll("d20", "attack") < foe.guard:' in run(capsys, "show", brawl, "one attack").out.splitlines()


def test_rulings_and_cells_are_shown_as_set(brawl):
    assert show(brawl, "floor", rule="floor=three").entries[0].facts["in force"] == "three"
    assert show(brawl, "Club", set="weapons.Club.reach=7").entries[0].facts["reach"] == "7"


def test_an_unknown_name_gets_the_nearest(capsys, brawl):
    ran = run(capsys, "show", brawl, "wepons")
    assert (ran.status, ran.out) == (2, "")
    assert 'Did you mean "weapons"?' in ran.err
