"""A claim is the author's, a rule, a question of ours or the designer's own, and reads so wherever it is shown."""

import csv
import html
import io
import json
import re

import pytest
from studies import scrap
from support import run, write_pack

import quintain
from quintain.errors import QuintainError

STUDY = """
hide = ["by-target", "for-cost", "for-price", "spread", "to-fell", "by-distance", "against-guard"]
define.weak = 'attack("Club").damage < 1.5'

[claims.own]
says = "A Club is feeble."
test = 'weak'

[claims.made]
says = "A Club is weak."
section = "section 2, Arms"
test = 'weak'

[claims.ruled]
says = "A Club deals little."
rule = "section 3"
test = 'weak'

[claims.asked]
says = "A Club is poor."
question = "Is a Club poor?"
test = 'weak'
"""
STATEMENTS = [
    "The author's claim (section 2, Arms), in our words: A Club is weak.",
    "A rule of the game (section 3), in our words: A Club deals little.",
    "Our question: Is a Club poor?",
]


@pytest.fixture
def pack(tmp_path):
    return scrap(tmp_path, STUDY)


def plain(text):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", text)).split())


def test_check_gives_each_its_own_verdict_and_counts_them_apart(pack, capsys):
    said = plain(run(capsys, "check", pack, "--format", "markdown").out)
    for row in ("own | fails (!) | A Club is feeble.", "made | fails", "ruled | not followed", "asked | no (!)"):
        assert row in said
    assert all(one in said for one in STATEMENTS)
    assert "The answer is yes under --rule tie=misses." in said
    assert (
        "Of 1 claim, 1 fails. Of 1 claim of the author's, 1 fails. Of 1 question of ours, 1 comes out no. "
        "Of 1 rule checked, 1 is not followed."
    ) in said


def test_json_and_csv_have_the_origin_beside_the_released_verdict(pack, capsys):
    claims = json.loads(run(capsys, "check", pack, "--format", "json").out)["claims"]
    expected = [("designer", "", ""), ("author", "section 2, Arms", ""), ("rule", "section 3", "")]
    expected.append(("question", "", "Is a Club poor?"))
    rows = list(csv.DictReader(io.StringIO(run(capsys, "check", pack, "--format", "csv").out)))
    for records in (claims.values(), rows):
        assert [(one["origin"], one["section"], one["question"]) for one in records] == expected
    assert {row["verdict"] for row in rows} == {"fails"}
    assert {one["holds"] for one in claims.values()} == {False}


def test_a_study_never_lists_a_question_or_a_rule_as_a_claim_that_fails(pack, tmp_path):
    study = quintain.study(pack, out=tmp_path / "page.html", jobs=1)
    found = {one.claim: one for one in study.findings if one.claim}
    assert [name for name, one in found.items() if "fail" in one.topic] == ["own", "made"]
    assert found["made"].text.startswith("A Club is weak. (Made in section 2, Arms.)")
    assert found["asked"].text == "Is a Club poor? No. The answer is yes under `tie=misses`."
    page = plain((tmp_path / "page.html").read_text("utf-8"))
    assert "no Is a Club poor? Our question." in page
    assert "fails A Club is weak. The author's claim (section 2, Arms), in our words." in page
    assert "0 of 1 claim of the author's holds" in page
    assert "A Club is poor" not in page
    assert "“A Club" not in page


def test_diff_says_whose_claim_flips(pack, capsys, tmp_path):
    words = [
        "diff",
        pack,
        "--rule",
        "tie=misses",
        "--play",
        "usual",
        "--out",
        tmp_path / "page.html",
        "--format",
        "markdown",
    ]
    for said in (plain(run(capsys, *words).out), plain((tmp_path / "page.html").read_text("utf-8"))):
        assert all(one in said for one in (*STATEMENTS, "no → yes", "not followed → followed", "fails → holds"))
        assert "“" not in said


def test_a_variant_owns_what_it_adds_or_words_anew(pack, tmp_path):
    own = """
    claims.made.says = "A Club is no good."
    claims.ruled.expect = "fails"
    claims.asked.section = "errata"
    claims.new = { says = "It is so.", test = "weak" }
    """
    variant = write_pack(tmp_path / "mine", {"game.toml": 'format = 1\nextends = "../scrap"', "study.toml": own})
    origins = {name: (one.origin, one.section) for name, one in quintain.check(variant).claims.items()}
    assert origins["made"] == origins["new"] == ("designer", "")
    assert (origins["ruled"], origins["asked"]) == (("rule", "section 3"), ("author", "errata"))


def test_a_claim_has_one_origin(tmp_path):
    with pytest.raises(QuintainError, match="cannot have section and question"):
        quintain.check(scrap(tmp_path, f'{STUDY}section = "1"'))
