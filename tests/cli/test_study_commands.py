import json
import os
import subprocess
import sys
from base64 import b64decode
from html.parser import HTMLParser

import pytest
from studies import WEAPONS, scrap
from support import run, write_pack

from quintain.packs import files as watching

HOSTILE = "<img src=x onerror=alert(1)>"
STUDY = f"""
intro = "{HOSTILE} `code` \\u001b[2J"
hide = ["for-cost", "for-price", "spread", "to-fell", "by-distance", "against-guard"]

[claims.club-hits-hard]
says = "{HOSTILE} \\u001b[2J"
test = 'attack("Club").damage > 1.5'
chart = "by-target"
"""


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


@pytest.fixture
def pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return scrap(tmp_path, STUDY, weapons=f"{WEAPONS}{HOSTILE},1,1,1,1,\n")


def test_the_report_is_one_file_whose_links_all_lead_within_it(capsys, pack, tmp_path):
    ran = run(capsys, "study", pack)
    assert (ran.status, "scrap-study.html" in ran.out, "There is no verdict on balance" in ran.out) == (0, True, True)
    page = Page((tmp_path / "scrap-study.html").read_text("utf-8"))
    assert not page.values("src")
    assert all(link.startswith("data:") or link[1:] in page.values("id") for link in page.values("href"))
    assert len(page.values("id")) == len(set(page.values("id")))
    assert [tag for tag, _ in page.tags].count("svg") == 2
    assert page.text.count(HOSTILE) >= 3
    assert "<code>" not in page.text
    assert "\x1b" not in page.text
    for words in ("It fails under the ruling tie=misses", "A fighter has 4 health", "Its author"):
        assert words in page.text
    (saved,) = (link for link in page.values("href") if link.startswith("data:text/csv"))
    assert "Club,Knight,0.833333333333" in b64decode(saved.partition(",")[2]).decode()


def test_images_and_json(capsys, pack, tmp_path):
    words = ["--out", "new/r.html", "--images", "PNG, svg", "--format", "json", "--rule", "tie=misses", "--jobs", 1]
    data = json.loads(run(capsys, "study", pack, *words).out)
    assert (data["changes"], data["claims"]["club-hits-hard"]["holds"]) == (["tie=misses"], False)
    assert (tmp_path / "new/r-charts/by-target.png").read_bytes().startswith(b"\x89PNG")
    assert data["sections"][0]["charts"][0]["title"] in (tmp_path / "new/r-charts/by-target.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--images", "pgn"], '"pgn"'),
        (["--set", "weapons.Clbu.reach=2"], "Club"),
        (["--out", "."], "is a folder"),
        (["--out", "scrap/weapons.csv"], "pack's own files"),
        (["--images", "svg", "--jobs", 1], "cannot be written"),
    ],
)
def test_a_failed_run_leaves_the_report_as_it_was(capsys, pack, tmp_path, words, message):
    write_pack(tmp_path, {"scrap-study.html": "earlier", "scrap-study-charts": "in the way"})
    ran = run(capsys, "study", pack, *words)
    assert (ran.status, ran.out, message in ran.err) == (2, "", True)
    assert (tmp_path / "scrap-study.html").read_text() == "earlier"


def test_watch_redraws_on_each_save_and_outlives_a_bad_one(capsys, pack, tmp_path, monkeypatch):
    saves = [{"weapons.csv": WEAPONS + "Broken,1d,1,1,1,\n"}, {"weapons.csv": WEAPONS + "Mended,9,1,1,1,\n"}]
    pauses = iter([saves[0], {}, saves[1], {}])

    def pause(seconds):
        if (files := next(pauses, None)) is None:
            raise KeyboardInterrupt
        write_pack(pack, files)

    monkeypatch.setattr(watching, "sleep", pause)
    ran = run(capsys, "study", pack, "--watch", "--jobs", 1)
    assert (ran.out.count("The report, with"), "weapons.csv:8" in ran.err) == (2, True)
    assert "Mended leads" in (tmp_path / "scrap-study.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "status"),
    [([], 0), (["--strict"], 0), (["--rule", "tie=misses"], 0), (["--rule", "tie=misses", "--strict"], 1)],
)
def test_only_strict_turns_a_surprise_into_a_status(capsys, pack, words, status):
    ran = run(capsys, "check", pack, *words)
    assert (ran.status, "club-hits-hard" in ran.out) == (status, True)


def test_check_as_json_and_csv(capsys, pack):
    claim = json.loads(run(capsys, "check", pack, "--format", "json").out)["claims"]["club-hits-hard"]
    assert (claim["holds"], claim["figures"][0]["readings"][0]["value"]) == (True, "5/3")
    assert run(capsys, "check", pack, "--format", "csv").out.splitlines()[1].startswith("club-hits-hard,holds,holds,")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux keeps to this limit.")
def test_with_too_few_addresses_for_the_chart_library_the_report_is_still_written(pack, tmp_path):
    limited = ["sh", "-c", 'ulimit -v 6000000 && exec "$@"', "sh", sys.executable, "-m", "quintain"]
    environment = os.environ | {"QUINTAIN_CACHE": str(tmp_path / "empty")}
    ran = subprocess.run([*limited, "study", pack, "--images", "png"], capture_output=True, text=True, env=environment)
    assert (ran.returncode, "Charts cannot be drawn" in ran.stdout, "stack trace" in ran.stderr) == (0, True, False)
    assert "Its figures are in the CSV" in (tmp_path / "scrap-study.html").read_text("utf-8")
