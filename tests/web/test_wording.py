import ast
import re
from pathlib import Path

import hypothesis
import pytest
from hypothesis import given
from hypothesis import strategies as st

import quintain
from quintain.packs.descriptions import describe
from quintain.packs.files import bundled_names
from quintain.packs.game import load_game
from quintain.packs.words import READY_MADE, settings, with_setting
from quintain.web.wording import page_words


@pytest.mark.parametrize(
    ("before", "slot", "value", "after"),
    [
        ("Ann: club, guard = 3", "weapon", "Axe", "Ann: Axe, guard = 3"),
        ("Pike, long, wary", "weapon", "Club", "Club, wary"),
        ("weapon=Pike, long, wary", "wary", "", "weapon=Pike, long"),
        ("Club", "wary", "yes", "Club, wary"),
        ("Club, wary", "wary", "no", "Club, wary=no"),
        ("Club, nonsense", READY_MADE, "Dummy", "Dummy, Club, nonsense"),
        ("brace=no if damage < 3, brace=no", "brace", "yes", "brace=no if damage < 3, brace=yes"),
        ("", "health", "4/9", "health=4/9"),
    ],
)
def test_a_menu_changes_only_its_own_word(scrap, before, slot, value, after):
    assert with_setting(load_game(scrap), before, slot, value) == after


@pytest.mark.parametrize("name", bundled_names())
@hypothesis.settings(max_examples=20)
@given(data=st.data())
def test_what_the_menus_write_is_what_they_and_the_engine_read(name, data):
    game = load_game(name)
    rows = [(slot, row) for slot, f in game.spec.fields.items() if f.type == "row" for row in game.tables[f.table]]
    text, chosen = "", {}
    for slot, row in data.draw(st.lists(st.sampled_from(rows), max_size=5)):
        text, chosen[slot] = with_setting(game, text, slot, row.name), row
    assert settings(game, text) == {slot: row.name for slot, row in chosen.items()}
    assert describe(game, [text]).values == chosen


@given(text=st.text(alphabet="Club Pike,long:=()[]!", max_size=30))
def test_half_typed_text_is_never_an_error(text):
    assert set(settings(load_game("d20-srd"), text)) <= {"weapon"}


# Only a command can meet these: they are about its own arguments or files, or are comments that it writes.
FOR_COMMANDS = re.compile(
    r"--(resume|images|out|roster|from|sheet|template|roll|auto)\b|^--[\w-]* ?$|^--(jobs|cluster) |^#|`quintain new"
    r"|give --seed|Give either --dice|say how to read a sheet|nothing to --assume|with --column COLUMN"
)


def test_no_sentence_that_a_page_can_show_keeps_a_flag_or_a_command():
    kept = []
    for path in Path(quintain.__file__).parent.rglob("*.py"):
        if not {"cli", "web"} & {*path.parts[-3:]}:
            tree = ast.parse(path.read_text("utf-8"))
            inner = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}  # the docstrings
            inner |= {
                id(part)
                for node in ast.walk(tree)
                if isinstance(node, ast.JoinedStr)
                for part in ast.walk(node)
                if part is not node
            }
            for node in ast.walk(tree):
                if isinstance(node, ast.Constant | ast.JoinedStr) and id(node) not in inner:
                    parts = getattr(node, "values", [node])
                    text = "".join(str(one.value) if isinstance(one, ast.Constant) else "a" for one in parts)
                    if re.search(r"(?<![\w-])--[a-z]|`quintain ", page_words(text)) and not FOR_COMMANDS.search(text):
                        kept.append(f"{path.name}: {text}")
    assert not kept, "\n".join(kept)
