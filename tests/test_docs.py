"""The manual's examples run, and print what it says that they print."""

import doctest
import re
import shlex
import shutil

import pytest
from manual import PAGES, ROOT, blocks, write_file
from support import run


def squeezed(text):
    return " ".join(text.split())


def missing(expected, printed):
    """The first expected line that is not printed after the one before it."""
    rest = squeezed(printed)
    for line in filter(None, map(squeezed, expected)):
        if not (found := re.search(rf"(?<![\w.]){re.escape(line)}(?!\w|\.\d)", rest)):
            return line
        rest = rest[found.end() :]
    return None


@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(console|pycon)", p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch, capsys, no_new_processes):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    for info, text in blocks(page):
        if write_file(tmp_path, info, text):
            continue
        if info == "pycon":
            example = doctest.DocTestParser().get_doctest(text, {}, page.name, page.name, 0)
            assert doctest.DocTestRunner().run(example).failed == 0
        for session in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:] if info == "console" else ():
            command, *expected = session.splitlines()
            ran = run(capsys, *shlex.split(command)[1:])
            assert ran.status == 0, f"{command}\n{ran.err}"
            assert not missing(expected, ran.out), f"{command}\n{missing(expected, ran.out)}\n{ran.out}"


def test_an_example_is_held_to_whole_words_and_figures_in_their_order():
    printed = "A wins  47.1%  ███\nB wins 52.9%.\n"
    assert not missing(["A wins 47.1%", "B wins"], printed)
    for lines in (["7.1%"], ["A wins 47"], ["B wins", "A wins"], ["A win"]):
        assert missing(lines, printed) == lines[-1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
