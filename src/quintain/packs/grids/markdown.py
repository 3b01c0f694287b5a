"""Pipe tables among prose.

Rows are found here rather than by a Markdown parser, which drops the cells beyond the header and the rows after a
blank line without a word.
"""

import re
from collections.abc import Callable
from functools import cache

from quintain.packs.grids.grid import Grid, make_grid

_RULE_CELL = re.compile(r":?-+:?")
_PIPE = re.compile(r"(?<!\\)\|")
_TITLE = re.compile(r"(?:#{1,6} |Table:|(?=\*\*[^*|]+\*\*$))(.*)")
# To Markdown, the stars of 2*d6*3 are emphasis. A noncharacter stands in for each while the cell is parsed.
_TIMES, _KEPT_STAR = re.compile(r"(?<=[\w)\]%!])\*(?=[\w(-])"), "\ufdd0"
_MARKUP = re.compile(r"[*_`\[<&\\~]")


def has_pipe_table(text: str) -> bool:
    """Whether any line is the rule that stands under a pipe table's header."""
    return "|" in text and any(map(_is_rule, text.splitlines()))


def read_markdown(text: str, file: str) -> list[Grid]:
    """Each pipe table, titled by the caption or heading nearest above it."""
    lines = [line.strip().lstrip("> ") for line in re.split(r"\r\n?|\n", text)]
    tables: list[tuple[str, list[tuple[int, list[str]]]]] = []
    title, in_table, after_gap = "", False, False
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), start=1):
        if _is_rule(line):
            continue
        if "|" in line and _is_rule(following):
            tables.append((title, []))
            in_table = True
        elif line:
            in_table = in_table and (line.startswith("|") if after_gap else "|" in line)
        after_gap = not line
        if in_table:
            tables[-1][1].append((number, [_plain(cell) for cell in _split(line)]))
        elif heading := _TITLE.fullmatch(line):
            title = _plain(heading[1].strip("# "))
    return [make_grid(title, rows, file) for title, rows in tables]


def _split(line: str) -> list[str]:
    return _PIPE.split(line.strip().removeprefix("|"))


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and all(_RULE_CELL.fullmatch(c.strip()) for c in _split(line) if c.strip())


def _plain(cell: str) -> str:
    """A cell without its emphasis, links and escapes."""
    return _inline_reader()(cell) if _MARKUP.search(cell) else cell


@cache
def _inline_reader() -> Callable[[str], str]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark")

    def read(cell: str) -> str:
        tokens = parser.parseInline(_TIMES.sub(_KEPT_STAR, cell))[0].children or []
        text = "".join(" " if token.type == "html_inline" else token.content for token in tokens)
        return text.replace(_KEPT_STAR, "*")

    return read
