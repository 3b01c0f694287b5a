"""A game from answers: the questions, what is refused, the sentences, and each rule with scripted dice."""

import io
import json
import re
import shlex
import sys
from pathlib import Path
from random import Random

import pytest
from answered_games import EVERY, random_game
from support import run

import quintain
from quintain.errors import QuintainError
from quintain.importer.questions import QUESTIONS, all_answers, next_question, settle, with_answer
from quintain.importer.templates import recipe_texts, usable_recipes
from quintain.packs.game import load_game
from quintain.report.rulebook import rule_sentences

IDLE = "Sword, action=wait, move=stay"


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def made(**answers):
    return quintain.new("mine", **{"roll": "target", "armor": "none"} | answers)


def rolled(attacker, target, *faces, **options):
    return quintain.roll("mine", attacker, target, dice=list(faces), **options)


def at_a_terminal(capsys, monkeypatch, typed, *words):
    monkeypatch.setattr(sys, "stdin", stdin := io.StringIO(typed))
    stdin.isatty = lambda: True
    return run(capsys, "new", "mine", *words)


def test_at_a_terminal_it_asks_and_the_options_that_it_prints_make_the_same_game(capsys, monkeypatch):
    asked = at_a_terminal(capsys, monkeypatch, "step\nback\nPool\nd7\nD10\n8+\n" + "\n" * 30, "--harm", "wounds")
    assert asked.status == 0
    assert "How is an attack rolled?\n  target   dice and a bonus" in asked.err
    assert '--dice can be d4, d6, d8, d10, d12 or d20, not "d7".' in asked.err
    assert "How is harm tracked?" not in asked.err
    options = asked.out.split("As options:")[1].split("\n\n")[0].split()
    assert options[:3] == ["--roll=pool", "--dice=d10", "--success=8"]
    assert run(capsys, "new", "again/mine", *options).status == 0
    for file in Path("mine").iterdir():
        assert file.read_text() == Path("again", file).read_text()


def test_answers_that_stop_short_write_nothing(capsys, monkeypatch):
    ran = at_a_terminal(capsys, monkeypatch, "pool\n")
    assert (ran.status, list(Path().iterdir())) == (2, [])
    assert "nothing is written" in ran.err


def test_what_is_sure_to_fail_does_so_before_any_question(capsys, monkeypatch):
    ran = at_a_terminal(capsys, monkeypatch, "", "--sheet", "gone.csv")
    assert ran.err.startswith('"gone.csv" cannot be read')


def test_a_sheet_that_is_not_understood_is_refused_before_any_question(capsys, monkeypatch):
    Path("arms.csv").write_text("Name,Ouch\nRod,bad\n")
    ran = at_a_terminal(capsys, monkeypatch, "", "--sheet", "arms.csv")
    assert ran.err.startswith("arms.csv:1: A table of weapons needs a column for its damage.")


def test_the_usual_answers_suit_a_sheet_of_spells(capsys, monkeypatch):
    Path("spells.csv").write_text("Spell,Cost,Damage\nZap,1,1d6\n")
    ran = at_a_terminal(capsys, monkeypatch, "\n" * 30, "--sheet", "spells.csv")
    assert (ran.status, "--abilities=mana" in ran.out) == (0, True)


def test_answers_are_not_lost_when_the_game_cannot_be_written(capsys, monkeypatch):
    Path("arms.csv").write_text("Name,Damage,Tags\nRod,1d6,Keen\n")
    ran = at_a_terminal(capsys, monkeypatch, "pool\n" + "\n" * 30, "--sheet", "arms.csv", "--trait", "keen=deadly")
    assert (ran.status, "As options, that is: --roll=pool --dice=d6 " in ran.err) == (2, True)


def test_away_from_a_terminal_nothing_is_asked(capsys):
    ran = run(capsys, "new", "mine", "--harm", "wounds")
    assert (ran.status, "give --roll and any other answers" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            "--roll none --margin adds",
            "--margin adds does not go with the rest: there is no roll to hit, and so no margin.",
        ),
        ("--roll none --armor harder", "--armor harder does not go with the rest: there is no roll to hit."),
        ("--roll none --actions 2 --repeats 5", "there is no roll to hit to take a penalty off"),
        ("--roll target --critical ignores-armor --armor none", "so armor must lessen damage"),
        ("--roll target --critical maximum --critical-on doubles", "doubles take two or three dice, or a d100"),
        ("--roll target --threshold 4", "harm is not tracked in wounds"),
        ("--roll step --dice d8", "each fighter's skill is its die"),
        ("--roll under --dice 4dF", "Fudge dice have no numbers to roll under"),
        ("--roll pool --success 7", '--success can be a number from 2 to 6, not "7".'),
        ("--roll target --abilities speed", "a fighter has something else of that name. Try speed_points"),
        ("--roll target --abilities 'a\"]'", "--abilities can be none or the pool's name"),
        ("--roll target --health 99999999999", "a number from 1 to 1000"),
        ("--roll target --margin net-hits", "only a pool counts hits"),
        ("--roll pool --defending threshold --margin net", "are its margin, so use adds"),
        ("--roll pool --armor rolled --protection 3", "the answer about armor must be subtracts."),
        ("--roll pool --armor rolled --protection d6/2", "Put it inside floor() or ceil()."),
        ("--roll pool --armor rolled --protection 3d6cs", "a number is missing"),
        ("--roll pool --armor rolled --protection 1000d1000", "past the limit"),
        ("--roll pool --protection 3d6", "the answer about armor must be rolled."),
        ("--roll oposed", 'Did you mean "opposed"?'),
        ("--template d20 --harm wounds", "A template has its rules already, so it goes without --harm."),
        ("--from d20-srd --roll pool", "--from starts a variant, so it goes without --roll."),
    ],
)
def test_answers_that_do_not_go_together_are_refused_with_the_reason(capsys, words, message):
    ran = run(capsys, "new", "mine", *shlex.split(words))
    assert (ran.status, list(Path().iterdir())) == (2, [])
    assert message in ran.err


@pytest.mark.parametrize("seed", range(20))
def test_whatever_is_offered_can_be_answered_and_every_answer_shows_in_the_sentences(seed):
    wanted, given = random_game(Random(seed), EVERY, {}), {}
    while question := next_question(given):
        given = with_answer(given, question, wanted.get(question.name, ""))
    assert given == all_answers(wanted)
    said = list(rule_sentences(settle(given), None))
    for name, answer in given.items():
        question = next_question({other: given[other] for other in list(given)[: list(given).index(name)]})
        others = [one for one in [*question.open_options, *map(str, question.numbers[:2])] if one != answer]
        for other in others[:2]:
            try:
                changed = settle(given | {name: other})
            except QuintainError:
                continue
            assert list(rule_sentences(changed, None)) != said, (name, other)


def test_the_rules_are_stated_back_with_one_attack_that_can_be_repeated(capsys):
    words = "new mine --roll under --skill 55% --critical maximum --armor rolled --protection d4 --format json"
    result = json.loads(run(capsys, *words.split()).out)
    assert result["rules"][:2] == [
        "An attacker hits if d100 shows no more than the sum of its skill (55) and its weapon's bonus, less the foe's "
        "defense (0). A roll of 1 always hits, and a roll of 100 always misses.",
        "A hit deals the weapon's damage. A hit with a roll of 5 or less is critical, and deals the weapon's highest "
        "damage. Armor (d4) is rolled, and taken off each hit.",
    ]
    assert ("health" in result["assumed"], "skill" in result["assumed"]) == (True, False)
    assert "It needs 60 or less." in result["example"]
    again = " ".join(run(capsys, *result["example_command"]).out.split())
    assert [line for line in result["example"][1:] if line not in again] == []


def test_the_pack_holds_only_what_was_chosen():
    files = made(roll="none", first="players").files
    text = "".join(Path("mine", file).read_text() for file in files)
    absent = ["critical", "margin", "shield", "initiative", "defense", "abilities", "level", "save", "sidearm"]
    assert [word for word in absent if word in text.replace("critical hit", "")] == []


@pytest.mark.parametrize(
    "answers",
    [
        {"roll": "none", "armor": "rolled", "attribute": "damage", "harm": "wounds", "first": "sides"},
        {"roll": "step", "armor": "harder", "attribute": "both", "critical": "maximum", "shield": "1", "actions": "2"},
    ],
)
def test_it_takes_each_recipe_or_says_what_that_needs(answers):
    usable = usable_recipes(settle(answers))
    rows = [f"Rod {number},1d6,T{number}X" for number in range(len(usable))]
    Path("arms.csv").write_text("\n".join(["Name,Damage,Traits", *rows]))
    quintain.new("mine", sheet="arms.csv", trait={f"T{at}X": one for at, one in enumerate(usable)}, **answers)
    assert len(load_game("mine").spec.traits) == len(usable) > 15
    for recipe in recipe_texts().keys() - set(usable):
        with pytest.raises(QuintainError, match=f"The recipe {recipe} does not go with this game, which has no "):
            quintain.new("other", sheet="arms.csv", trait={"T0X": recipe}, **answers)


def test_armor_piercing_lowers_a_defense_that_armor_raises():
    Path("arms.csv").write_text("Name,Damage,Traits\nRod,1d6,\nPick,1d6,AP 3\n")
    made(armor="harder", sheet="arms.csv", trait="AP=armor-piercing")
    assert quintain.odds("mine", "Pick", "armor=2").measures == quintain.odds("mine", "Rod", "armor=0").measures


def test_wounds_take_a_penalty_off_the_roll():
    made(harm="wounds", threshold=4, penalty_every=2, health=5, skill=0, defense=10)
    assert rolled("Sword", "", 10, 8).measures["damage"] == 2
    assert rolled("Sword, wounds=4/5", "", 10, 4).measures["damage"] == 1
    assert rolled("Sword, wounds=3/5", "", 10).measures["damage"] == 0


def test_stamina_goes_before_the_body_and_a_short_rest_gives_only_it_back():
    made(harm="stamina", health=3, injuries=4)
    wounded, felled = rolled("Sword", "", 19, 6), rolled("Sword", "", 19, 7)
    assert "stamina 3 → 0, body 4 → 1" in str(wounded.changes[0])
    assert (wounded.would_fall, felled.would_fall) == (False, True)
    fields = load_game("mine").spec.fields
    assert (fields["stamina"].lasts, fields["body"].lasts) == ("short rest", None)


@pytest.mark.parametrize(
    ("damage", "location", "dealt", "condition"),
    [(4, 10, 8, ""), (4, 3, 4, "maimed"), (3, 3, 3, ""), (4, 2, 4, "lamed"), (8, 5, 8, "")],
)
def test_a_blow_lands_somewhere(damage, location, dealt, condition):
    made(harm="locations", health=12)
    result = rolled("Sword", "", 19, damage, location)
    assert result.measures["damage"] == dealt
    assert [word for word in ("maimed", "lamed") if word in str(result.changes[0])] == [condition][: len(condition)]


def test_at_zero_a_save_keeps_a_fighter_up():
    made(zero="save", health=2)
    assert [rolled("Sword", "", 19, 5, save).would_fall for save in (10, 11)] == [True, False]


@pytest.mark.parametrize(("zero", "low", "high"), [("out", 0, 0), ("dies", 1, 1), ("dying", 0.45, 0.55)])
def test_how_many_of_the_fallen_die(zero, low, high):
    made(roll="none", zero=zero)
    party = ["Sword, health=1", f"{IDLE}, health=1000, behind=500"]
    result = quintain.fight("mine", party, "Sword, move=stay, health=1000", rounds=9, first="b", fights=1000, jobs=1)
    assert low <= result.fighters[0].ends.get("dead", 0) <= high


@pytest.mark.parametrize(("repeats", "misses"), [("free", 0.5**3), ("none", 0.5), ("4", 0.5 * 0.7 * 0.9)])
def test_the_attacks_of_one_turn(repeats, misses):
    made(actions=3, repeats=repeats, skill=0, defense=11, health=1)
    assert quintain.duel("mine", "Sword", "Sword, action=wait", rounds=1).a == pytest.approx(1 - misses)


@pytest.mark.parametrize(("first", "chance"), [("players", 1), ("sides", 0.5), ("fastest", 0), ("rolled", 0.4513)])
def test_who_goes_first(first, chance):
    made(roll="none", first=first, health=1)
    foe = "Sword" if first in ("players", "sides") else "Sword, agility=1"
    assert quintain.duel("mine", "Sword", foe).a == pytest.approx(chance, abs=0.0001)


def test_levels_add_health_and_skill():
    made(levels=9, health=10, growth=3)
    assert quintain.odds("mine", "Sword, level=6", "").measures == quintain.odds("mine", "Sword, skill=6", "").measures
    assert "health 25 → 24" in str(rolled("Sword", "level=6", 19, 1).changes[0])


def test_the_manual_gives_every_question():
    manual = (Path(__file__).parents[2] / "docs" / "answers.md").read_text("utf-8")
    assert [name for name in QUESTIONS if f"`--{name.replace('_', '-')}`" not in manual] == []


@pytest.mark.parametrize("roll", ["d4", "3d6", "2D6 + 1", "3d6cs>=5", "5d10cs>=7df1", "(d6)>3", "d4-2", "max(d4, d6)"])
def test_armor_can_be_any_roll_and_the_printed_options_repeat_it(capsys, roll):
    ran = run(capsys, "new", "mine", "--roll", "none", "--armor", "rolled", "--protection", roll)
    options = ran.out.split("As options:")[1].split("Not given")[0]
    assert not re.search("[<>(]", re.sub(r"'[^']*'|\"[^\"]*\"", "", options))
    assert run(capsys, "new", "again/mine", *shlex.split(options)).status == 0
    assert Path("again/mine/game.toml").read_text() == Path("mine/game.toml").read_text()
    usual, heavy = (quintain.odds("mine", "Sword, weapon.damage=50", foe) for foe in ("Soldier", "Brute"))
    assert usual.measures["damage"].mean == 50 - quintain.dice(f"max(0, ({roll}))").mean
    assert heavy.measures["damage"].mean < usual.measures["damage"].mean


@pytest.mark.parametrize(("margin", "dealt"), [("nothing", 3), ("adds", 4), ("net-hits", 5)])
def test_net_hits_count_the_first_success_too(margin, dealt):
    made(roll="pool", defending="roll", skill=4, defense=2, margin=margin)
    assert rolled("Sword, weapon.damage=3", "", 5, 5, 6, 1, 6, 2).measures["damage"] == dealt


@pytest.mark.parametrize(
    ("critical", "faces", "dealt"), [("double-dice", [4, 6], 14), ("double-roll", [4], 13), ("double-total", [4], 16)]
)
def test_each_way_to_double_deals_what_its_question_says(critical, faces, dealt):
    made(critical=critical, attribute="damage", power=3)
    assert rolled("Sword, weapon.damage=d8+1", "", 20, *faces).measures["damage"] == dealt
    formula = re.search(r"2(d8| ×).*", QUESTIONS["critical"]({"roll": "target"}).options[critical])[0]
    assert quintain.dice(re.sub("2?d8", str(sum(faces)), formula)).mean == dealt


@pytest.mark.parametrize(
    ("answers", "target", "faces", "sentence"),
    [
        ({"roll": "pool", "defending": "roll", "skill": 1}, "", [1, 6, 6], "Successes: 0 against 2."),
        ({"roll": "pool", "defending": "threshold", "skill": 3}, "", [6, 6, 6], "Successes: 3. A hit needs 2."),
        ({"armor": "subtracts"}, "armor=9", [19], "Armor stops 2 of the 2 damage."),
        ({}, "defense=99", [20], "But a roll of 20 always hits."),
        ({}, "defense=0", [1], "But a roll of 1 always misses."),
        ({"roll": "under"}, "defense=99", [50], "Its skill comes to -39, which is less than any roll."),
        ({"roll": "under", "defending": "roll"}, "defense=30", [9, 9], "needs 30 or less, and so avoids the blow."),
    ],
)
def test_the_log_of_an_attack_holds_at_the_ends_of_its_numbers(answers, target, faces, sentence):
    made(**answers)
    assert sentence in " ".join(event.text for event in rolled("Sword, weapon.damage=2", target, *faces).log)


@pytest.mark.parametrize(
    ("rows", "assume", "far", "is_guess"),
    [
        ("Rod,1d6,-", (), 12, False),
        ("Rod,1d6,12/48 squares", (), 12, False),
        ("Rod,1d6,6 squares\nGun,1d6,20/80 squares", (), 20, True),
        ("Rod,1d6,36 squares\nGun,1d6,60 squares", (), 36, True),
        ("Rod,1d6,-\n\nSpell,Range,Damage,Save\nZap,120 ft,1d6,half", (), 24, True),
        ("Gun,1d6,60 squares", "far_start=8", 8, False),
    ],
)
def test_the_far_start_follows_the_ranges(rows, assume, far, is_guess):
    Path("arms.csv").write_text(f"Name,Damage,Range\n{rows}\n")
    guesses = [note for note in made(sheet="arms.csv", assume=assume).sheet.notes if note.subject == "The far start"]
    assert (load_game("mine").spec.compare.far, bool(guesses)) == (far, is_guess)
    for guess in guesses:
        assert f"start {far} squares apart" in guess.text
        quintain.new("again", roll="target", sheet="arms.csv", assume=guess.option[1])
        assert load_game("again").spec.compare.far != far


@pytest.mark.parametrize(
    ("heading", "column"), [("Shots", ()), ("Mag.", ()), ("Ammo", ()), ("Charge", "traits=Charge")]
)
def test_a_column_of_numbers_can_take_a_recipe(heading, column):
    Path("arms.csv").write_text(f"Name,Damage,{heading}\nGun,1d6,2\nRod,1d6,-\n")
    if column:
        with pytest.raises(QuintainError, match=f"To read that column as one, add --column {column}"):
            made(sheet="arms.csv", trait={heading: "magazine"})
    made(sheet="arms.csv", column=column, trait={heading: "magazine"})
    assert [quintain.odds("mine", one, "", attacks=4).measures["turns"].mean for one in ("Gun", "Rod")] == [6, 4]


def test_a_kept_column_becomes_a_number_as_its_error_says_and_a_variant_fills_it():
    Path("arms.csv").write_text("Name,Damage,Shots\nGun,1d6,2\nRod,1d6,-\n")
    made(roll="none", sheet="arms.csv", column="traits=")
    rules, game = Path("mine/strike.rules"), Path("mine/game.toml")
    rules.write_text(rules.read_text().replace('at("hit")', 'at("hit")\n    damage += weapon.shots'))
    with pytest.raises(QuintainError, match=r'of text .* give it type = "number" under \[tables.weapons.columns\]'):
        load_game("mine")
    game.write_text(game.read_text().replace('shots = { type = "text"', 'shots = { type = "number"'))
    assert [rolled(one, "", 1).measures["damage"] for one in ("Gun", "Rod")] == [3, 1]
    Path("more.csv").write_text("Name,Damage,Shots\nRifle,1d6,5\n")
    quintain.new("more", from_="mine", sheet="more.csv")
    assert quintain.roll("more", "Rifle", "", dice=[1]).measures["damage"] == 6
