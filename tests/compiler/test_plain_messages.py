"""Python's and TOML's own complaints, put so that someone who is no programmer can act on them."""

import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import write_pack

from quintain import QuintainError, odds
from quintain.compiler.source import parse_statements
from quintain.compiler.vocabulary import SourceText
from quintain.errors import FilePlace

GAME = 'format = 1\nname = "Plain"\n[fields]\nhealth = { type = "pool", default = 1 }\n'


@pytest.mark.parametrize(
    ("more", "line", "advice"),
    [
        ("", "if foe.health = 0: pass", r"rules:2: .*write == to compare two values\.$"),
        ("", 'roll("pool d6>=5")', "rules:2: .*give the roll times="),
        ("[fields]", "pass", "toml:5: .*Put these lines under that one"),
    ],
)
def test_the_message_says_how_to_mend_it(tmp_path, more, line, advice):
    pack = write_pack(
        tmp_path / "plain", {"game.toml": GAME + more, "a.rules": f"def one_attack(me, foe):\n    {line}"}
    )
    with pytest.raises(QuintainError, match=advice):
        odds(pack, "", "")


def test_parsing_on_many_threads_leaves_the_filters_of_warnings_as_they_were():
    before, text = list(warnings.filters), "x = 1\n" * 300
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as threads:
            parsed = list(threads.map(lambda _: parse_statements(SourceText(text, FilePlace("a.rules"))), range(100)))
    finally:
        sys.setswitchinterval(interval)
    assert ({len(body) for body in parsed}, warnings.filters) == ({300}, before)
