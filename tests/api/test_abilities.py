"""Spells, traits and creatures' attacks from a sheet, played with scripted dice; and a sheet added to a game."""

from pathlib import Path

import pytest
from support import run

import quintain
from quintain.errors import QuintainError
from quintain.packs.game import load_game
from quintain.packs.review import pack_warnings

SHEET = """\
Spell,Mana,Range,Targets,Roll,Save,Damage,Healing,Condition,Duration
Spark,0,60 ft,1 foe,attack +1,,1d10 fire,,,
Nova,3,60 ft,10 ft radius,,half,2d6,,,
Fork,2,30 ft,2 foes,,,1d4,,,
Hold,2,30 ft,1 foe,,negates,,,Stunned,2 rounds
Venom,1,30 ft,1 foe,,condition,1,,poisoned 3,2 rounds
Leech,1,Touch,1 foe,,,1d6,2,,
Salve,1,30 ft,1 ally,,,,1d8+1,,
Aegis,1,Self,,,,,,warded,3 rounds

Weapon,Damage,Properties
Rod,1d6,
Pick,1d6,"Keen, Spike 2, Odd"

Trait,Effect
Keen,+2 to hit
Spike X,Ignores X armor.
Odd,+2 to hit when it rains

Monster,HP,AC,Attacks
Bear,30,12,"2 claws +5 (1d4+2), bite +1 (1d8) plus hug"
Post,50,10,
"""
IDLE = "Rod, action=wait, move=stay"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("abilities")
    (folder / "notes.csv").write_text(SHEET)
    return quintain.new(folder / "mine", sheet=folder / "notes.csv", template="d20")


@pytest.fixture(scope="module")
def game(made):
    return load_game(made.folder)


def cast(game, spell, *faces, caster="", target="Post", **options):
    return quintain.roll(game, f"Rod, abilities={spell}, action=use, {caster}", target, dice=list(faces), **options)


def test_one_sheet_gives_all_four_kinds_of_row(made, game):
    assert [len(rows) for rows in (made.sheet.abilities, made.sheet.weapons, made.sheet.targets)] == [8, 2, 2]
    assert ["ODD is not modelled" in warning for warning in pack_warnings(game)] == [True]
    assert [entrant.name for entrant in game.entrants] == ["Rod", "Pick", "Spark", "Nova", "Fork", "Venom", "Leech"]
    assert "Try Hold, Salve and Aegis with `duel` or `fight`." in made.rules[1]
    assert 'as in "abilities=Spark", has 6 mana' in made.rules[0]


def test_an_attack_roll_can_miss_and_meets_armor(game):
    armored = "Post, armor=2"
    assert cast(game, "Spark", 7, 4, target=armored).measures["damage"] == 5
    assert cast(game, "Spark", 7, 3, target=armored).measures["damage"] == 0


def test_an_area_is_rolled_once_and_each_saves_for_half(game):
    result = cast(game, "Nova", 4, 5, 10, 11, 10, targets=3, target="Post, armor=2")
    assert (result.measures["damage"], result.measures["mana_spent"]) == (9 + 4 + 9, 3)


def test_a_count_of_targets_is_kept_to(game):
    assert cast(game, "Fork", 3, targets=4).measures["damage"] == 6


def test_one_that_cannot_be_paid_for_or_does_not_reach_is_not_used(game):
    plain = quintain.odds(game, "Rod", "Post").measures
    assert quintain.odds(game, "Rod, abilities=Nova, mana=2", "Post").measures == plain
    with pytest.raises(QuintainError, match="too far"):
        quintain.odds(game, "Rod, abilities=Fork", "Post", distance=7)


def test_a_save_negates_a_condition_or_only_that(game):
    assert ["stunned" in str(cast(game, "Hold", face).changes) for face in (10, 11)] == [True, False]
    saved = cast(game, "Venom", 11)
    assert (saved.measures["damage"], "afflicted" in str(saved.changes)) == (1, False)


@pytest.mark.parametrize(("health", "chance"), [(7, 1), (8, 0)])
def test_a_condition_lasts_for_its_rounds(game, health, chance):
    caster, foe = "Rod, abilities=Venom, mana=1, weapon.damage=0, power=0", f"{IDLE}, save=-20, health={health}"
    assert quintain.duel(game, caster, foe, rounds=5, first="a").a == chance


def test_healing_goes_to_its_user_or_to_the_most_hurt(game):
    assert "health 5 → 7" in str(cast(game, "Leech", 3, caster="health=5/20").changes[0])
    party = ["Rod, abilities=Salve, mana=1, move=stay", f"{IDLE}, health=15/20", f"{IDLE}, health=2/20"]
    result = quintain.fight(game, party, IDLE, rounds=1, distance=9, fights=2_000, jobs=1)
    assert [one.pools["health"] for one in result.fighters[:3]] == [20, 15, pytest.approx(7.5, abs=0.2)]


def test_a_ward_hinders_attacks_on_its_bearer(game):
    assert "warded" in str(cast(game, "Aegis").changes[0])
    assert quintain.odds(game, "Rod", "Post, warded").measures == quintain.odds(game, "Rod, shaken", "Post").measures


def test_a_table_of_traits_gives_rules_only_where_all_is_understood(made, game):
    assert made.settled == {"KEEN": "accurate", "SPIKE": "armor-piercing"}
    assert game.spec.traits["ODD"].text == "+2 to hit when it rains"
    pick = quintain.odds(game, "Pick", "Post, armor=3").measures
    assert pick == quintain.odds(game, "Rod, weapon.accuracy=2", "Post, armor=1").measures


def test_a_creature_strikes_its_blows_as_written_and_what_is_not_read_stays_on_it(game):
    result = quintain.roll(game, "Bear", "Post", dice=[5, 4, 4, 9, 8])
    assert result.measures["damage"] == 6 + 8
    assert "plus hug" in " ".join([*result.notes, *result.warnings])


def test_abilities_are_refused_where_the_answers_have_none(tmp_path):
    (tmp_path / "notes.csv").write_text(SHEET)
    with pytest.raises(QuintainError, match="The sheet has spells or powers, but --abilities is none"):
        quintain.new(tmp_path / "mine", sheet=tmp_path / "notes.csv", roll="target", abilities="none")


@pytest.fixture
def add(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def add(base, text, **options):
        Path("more.csv").write_text(text)
        return quintain.new("more", from_=base, sheet="more.csv", **options)

    return add


def test_weapons_are_added_to_the_d20_game_in_its_own_columns(add):
    made = add(
        "d20-srd",
        'Weapon,Damage,Properties,Cost,Origin\nTwin blade,1d8 slashing,"Versatile (1d10), Sap",15 gp,Hills\n'
        'Twin bow,1d6 piercing,"Ammunition (80/320), Two-Handed, Vex, Whistling",25 gp,\nHorn,1d6 sonic,,,\n',
    )
    assert [(row.subject, "sonic" in row.text) for row in made.sheet.skipped] == [("Horn", True)]
    assert [trait.name for trait in made.sheet.traits] == ["WHISTLING"]
    for new, old in ("Twin blade", "Longsword"), ("Twin bow", "Shortbow"):
        assert quintain.odds("more", new, "Ogre").measures == quintain.odds("d20-srd", old, "Ogre").measures
    assert load_game("more").find_row("weapons", "Twin blade").cells["origin"] == "Hills"


def test_weapons_are_added_to_a_game_from_a_template_with_its_recipes(add):
    Path("arms.csv").write_text("Name,Damage\nRod,1d6 blunt\n")
    quintain.new("mine", sheet="arms.csv", template="d20")
    made = add("mine", "Name,Damage,Range,Tags\nrod,1d8,,\nDart,1d4 sharp,30 ft,Keen 2\n", trait="keen=accurate")
    assert "The game has this already, so the cells given replace its own." in [note.text for note in made.sheet.notes]
    rod, dart = load_game("more").tables["weapons"]
    assert (str(rod.cells["damage"]), dart.cells["range"], dart.cells["damage_type"]) == ("1d8", 6, ("sharp",))
    assert (
        quintain.odds("more", "Dart", "").measures == quintain.odds("more", "Dart, weapon.KEEN=0, skill=4", "").measures
    )


def test_in_a_game_of_another_shape_the_cells_are_that_games_own(add, capsys):
    text = 'Weapon,Kind,Class,Types,Range,Traits\nTwin,melee,Light,piercing,1,"THROWN 4, FINESSE"\nOdd,melee,Vast,,1,\n'
    made = add("delvers-deep", text, column="weight=Class")
    assert [(row.line, "Vast" in row.text) for row in made.sheet.skipped] == [(3, True)]
    assert (
        quintain.odds("more", "Twin", "Nimble").measures == quintain.odds("delvers-deep", "Dagger", "Nimble").measures
    )
    Path("more.csv").write_text("Thing,Ouch\nTwin,1d6\n")
    ran = run(capsys, "new", "other", "--from", "delvers-deep", "--sheet", "more.csv")
    assert (ran.status, Path("other").exists()) == (2, False)
    assert "The weapons of delvers-deep have the columns name, kind, " in ran.err
