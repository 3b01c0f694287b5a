"""Reads the examples out of a page of the manual."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    """Each fenced block, as what follows its fence and its text."""
    return re.findall(r"^```(.*)\n((?:.*\n)*?)```$", page.read_text("utf-8"), re.MULTILINE)


def write_file(folder, info, text):
    """Writes the block if it is marked `file=PATH`, and says whether it was."""
    if named := re.search(r"file=(\S+)", info):
        (folder / named[1]).parent.mkdir(parents=True, exist_ok=True)
        (folder / named[1]).write_text(text, "utf-8")
    return bool(named)
