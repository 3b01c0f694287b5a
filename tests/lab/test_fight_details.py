"""What a sampled fight tells of each fighter, and of its length."""

import csv
import io

import pytest

from quintain import duel, fight
from quintain.report.exports import as_csv, as_data, as_markdown
from quintain.report.fights import fight_document
from tests.open_games import game

DECLARED = """
    [fields]
    power = { default = 0 }
    mana = { type = "pool", default = 9 }
    luck = { type = "pool", default = 2 }
    [measures]
    damage = { counts_hurt = true }
    shouts = {}
    unused = {}
    [choices]
    stance = { options = ["low", "high", "wide"] }
    brace = { type = "yes/no" }
    spend = { type = "number" }
"""
RULES = """
    def turn(me):
        if choose(me, "stance", usual="high" if round_number() == 1 else "low") == "high":
            tally("shouts", 1)
        if choose(me, "brace", usual=True):
            me.mana -= 1
        choose(me, "spend", range(-50, 501), usual=me.power * 40 - 20 if round_number() == 1 else 2)
        hurt(nearest_foe(me), me.power)
        if me.power == 1 and round_number() == 2:
            fall(me, "fled")
"""


@pytest.fixture(scope="module")
def known():
    """Ann fells Bo in round 3, and Cy, who has run in round 2, hurts her twice."""
    rules = game(RULES, DECLARED)
    return fight(rules, "Ann: power=4", ["Bo:", "Cy: power=1"], first="a", fights=8)


def test_each_fighter_s_figures_in_a_fight_without_dice(known):
    ann, bo, cy = known.fighters
    assert known.rounds == {3: 1}
    assert [one.measures for one in (ann, cy)] == [
        {"damage": 12, "shouts": 1, "unused": 0},
        {"damage": 2, "shouts": 1, "unused": 0},
    ]
    assert (ann.pools, ann.pool_maximums["mana"]) == ({"health": 8, "mana": 6, "luck": 2}, 9)
    assert ann.ends == {"standing": 1, "down": 0, "fled": 0, "dead": 0}
    assert (bo.ends["down"], cy.ends["fled"], cy.falls.chance) == (1, 1, 1)
    assert ann.choices == {
        "stance": {"low": 2, "high": 1, "wide": 0},
        "brace": {"no": 0, "yes": 3},
        "spend": {"2": 2, "100 or more": 1},
    }
    assert bo.choices["spend"] == {"-10 or less": 1, "2": 1}


def test_the_text_leaves_out_what_never_changes(known):
    text = as_markdown(fight_document(known))
    assert "| Fighter | Damage | Shouts | Mana left |\n| --- | ---: | ---: | ---: |\n| Ann | 12.0 | 1.0 | 6.0 |" in text
    assert "| Cy | 0% | 0% | 100% |" in text
    assert "| stance | Ann | 3.0 | low (67%), high (33%) |" in text
    assert "Whoever had the choice took brace=yes every time." in text
    assert "It lasts 3.0 rounds on average; 100% are over by round 3." in text
    assert "Means are over all fights, won or lost. Sampled: 8 fights, seed 0." in text


def test_csv_and_json_have_every_figure(known):
    rows = {row["event"]: row for row in csv.DictReader(io.StringIO(as_csv(fight_document(known).main_table)))}
    titles = ("health lost", "damage dealt", "luck left", "ends standing", "takes stance=low", "sampled fights")
    assert [rows["Ann falls"][title] for title in titles] == ["2", "12", "2", "1", "2", "8"]
    assert (rows["lasts 3 rounds"]["chance"], as_data(known)["rounds"]) == ("1", {"3": 1})


def test_lengths_and_pools_agree_with_the_exact_duel():
    exact, sampled = duel("delvers-deep", "Mace", "Dagger"), fight("delvers-deep", "Mace", "Dagger", fights=40_000)
    assert [sampled.rounds.get(n, 0) for n in range(1, 13)] == pytest.approx(exact.ends[:12], abs=0.008)
    assert sum(n * chance for n, chance in sampled.rounds.items()) == pytest.approx(sampled.mean_rounds)
    mace = sampled.fighters[0]
    assert mace.pools["health"] == pytest.approx(exact.a * exact.fighters[0].health_left, abs=0.05)
    assert (mace.ends["standing"], mace.ends["down"]) == (sampled.a.chance, mace.falls.chance)


def test_a_game_without_measures_has_damage_and_alike_fighters_share_a_row():
    result = fight(game("def turn(me):\n    hurt(nearest_foe(me), 5)"), "2x Ann:", "Bo:", first="a", fights=3)
    assert [one.measures for one in result.fighters] == [{"damage": 5}, {"damage": 5}, {"damage": 0}]
    assert "| Ann 1 to 2 | 5.0 |" in as_markdown(fight_document(result))


@pytest.mark.parametrize(("defeat", "is_warned"), [("round_number() == 2", False), ("False", True)])
def test_only_a_draw_by_the_limit_is_warned_of_or_not_over(defeat, is_warned):
    rules = game(f"def turn(me):\n    hurt(nearest_foe(me), 1)\ndef defeated(side):\n    return {defeat}")
    result = fight(rules, "", "", rounds=2, fights=5)
    assert (result.draw.chance, bool(result.warnings)) == (1, is_warned)
    assert ("over by round 2" in as_markdown(fight_document(result))) != is_warned


def test_rows_fighters_and_entries_go_by_their_names():
    declared = """
        [tables.spells]
        [tables.parts]
        [choices]
        use = { type = "row", table = "spells" }
        patient = { type = "fighter" }
    """
    rules = """
        def turn(me):
            choose(me, "use", spells, usual="Zap")
            choose(me, "patient", party(me), usual="weakest")
            hurt(nearest_foe(me), 2, at="Arm")
            hurt(nearest_foe(me), 1, at="Head")
    """
    health = '[fields.health]\ntype = "pool"\nper = "parts"\ndefault = 2\n'
    pack = game(rules, declared, health=health, spells="name\nBless\nZap\nHex\n", parts="name\nHead\nArm\n")
    result = fight(pack, ["Ann: use=Hex", "Bo: health.Arm=1/2"], "Cy:", first="a", fights=2)
    ann, bo, cy = result.fighters
    assert [one.choices for one in (ann, bo, cy)] == [
        {"use": {"Hex": 1}, "patient": {"Bo": 1}},
        {"use": {"Zap": 1}, "patient": {"Bo": 1}},
        {"use": {}, "patient": {}},
    ]
    assert bo.pools == {"health": 3, "health.Head": 2, "health.Arm": 1}
    assert bo.pool_maximums == {"health": 4, "health.Head": 2, "health.Arm": 2}
    assert "Health (Arm) left" in as_markdown(fight_document(result))


def test_a_pool_is_spelt_alike_in_every_table():
    assert "| HP lost |" in as_markdown(fight_document(fight("d20-srd", "Club", "Club", fights=2)))
