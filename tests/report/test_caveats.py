import csv
from typing import get_args

import pytest
from studies import scrap
from support import run

from quintain.lab.caveats import Caveat, CaveatKind
from quintain.lab.stalls import DrawChance
from quintain.report.caveats import sentences

# For each kind, the values that the lab gives it, and words that its sentence must have.
EXAMPLES = {
    "no weapon": (("Ann",), "Ann has no weapon."),
    "cannot win": (("Ann",), "Ann has no weapon, so it cannot win."),
    "stalls": (("duel", DrawChance(0.25, 50), 1, 1), "This duel has no winner within the limit of 50 rounds 25%"),
    "idle pin": (("Ann", "dodge=yes"), "Ann can never take dodge=yes"),
    "idle trait": (("Ann", "REACH", 1, 12), "From distance 1, Ann's REACH never acts. Try --distance 12."),
    "wasted reach": (("Ann", 6, 1), "from 6 or more away, so starting at distance 1"),
    "harmless side": (("b", ["Ann"]), "Side B never hurt anyone in these fights. With no weapon: Ann."),
    "not rated": (("Pike", "Too long."), "Pike is left out. Too long."),
    "no legal body": (("weapon", "weak"), 'No weapon is legal on the body "weak".'),
    "too few to survey": (("spell",), "only one spell can fight. This is by smart play instead."),
    "only some rated": ((40, 1200), "rates 40 of the 1,200 that can fight. Nothing is said of the rest."),
    "met only here": ((), "other situations for the changed game, and there the goals are not met."),
    "not surveyed": ((), "so the study's situations were not tried."),
    "no situations": (("Nobody can fight.",), "situations are left out. Nobody can fight."),
    "other situations": ((), "bodies and loadouts here are those from before it."),
    "claims need duels": (("fair", "quick"), "not tested: fair and quick."),
    "duels not wanted": ((), "Duels are left out."),
    "no turns": ((), "do not say how a turn goes"),
    "breaks a claim": (({"evens": "miss"}, ["fair"]), "add --drop fair."),
    "uses ratings": (("smart", "normal", "quick"), "--effort normal`. Each change was first screened at"),
    "not proved": ((True, False, False), "Every smaller combination was tried, but some were turned down because"),
    "claims need samples": (("fair",), "need sampled fights are not tested: fair."),
    "uses samples": ((), "only where its intervals settle that it holds"),
    "unsettled change": (({"evens": "miss"}, ["fair"]), "With evens=miss, sampling cannot settle whether fair would"),
    "unsettled claims": (("fair",), "did not have to hold: fair."),
    "not exhaustive": (("quick",), "Free fewer things, or raise --effort,"),
}


@pytest.mark.parametrize("kind", get_args(CaveatKind))
def test_every_kind_of_caveat_has_its_wording(kind):
    values, words = EXAMPLES[kind]
    (sentence,) = sentences([Caveat(kind, values)])
    assert words in sentence


@pytest.mark.parametrize("command", ["odds", "duel", "advise"])
def test_what_is_not_modelled_is_said_in_csv(command, capsys, tmp_path):
    ran = run(capsys, command, scrap(tmp_path, duels=True), "Relic", "Club", "--format", "csv")
    assert "Not modelled for Relic: CURSED." in next(csv.DictReader(ran.out.splitlines()))["note"]


@pytest.mark.parametrize(
    "words", [["duel", "Club", "Club"], ["fight", "-a", "Club", "-b", "Club"], ["day", "-a", "Club", "Club"]]
)
def test_what_is_not_modelled_is_said_though_only_a_later_case_has_it(words, capsys, tmp_path):
    command, *rest = words
    ran = run(capsys, command, scrap(tmp_path, duels=True), *rest, "--vary", "a.weapon=Club,Relic")
    assert "CURSED" in ran.out
