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


@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(console|pycon)", p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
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
            for line in expected:
                assert squeezed(line) in squeezed(ran.out), f"{command}\n{ran.out}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
