import pytest
from small_games import small

from quintain.packs.words import READY_MADE, parse_description, parse_word, settings
from tests.open_games import game as open_game


@pytest.fixture(scope="module")
def game():
    return small(toml='[traits.TOUGH]\nscope = "own"', armor="name,soak\nMail,2\nPlate: Full,4\n")


@pytest.mark.parametrize(
    ("text", "kind", "name", "sign", "value", "condition"),
    [
        ("Guard = 5", "field", "guard", "=", "5", ""),
        ("health=4/9", "field", "health", "=", "4/9", ""),
        ("big", "field", "big", "", "yes", ""),
        ("prone", "condition", "prone", "", "yes", ""),
        ("prone=no", "condition", "prone", "=", "no", ""),
        ("brace", "choice", "brace", "", "yes", ""),
        ("brace if guard > 2", "choice", "brace", "", "yes", "guard > 2"),
        ("kind!=cut", "choice", "kind", "!=", "cut", ""),
        ("boost=2 if guard == 3", "choice", "boost", "=", "2", "guard == 3"),
        ("mail", "row", "armor", "", "Mail", ""),
        ("ogre", "fighter", READY_MADE, "", "Ogre", ""),
        ("weapon.bonus=3", "cell", "weapon.bonus", "=", "3", ""),
        ("TOUGH", "trait", "TOUGH", "", "", ""),
        ("luck=3", "unknown", "luck", "=", "3", ""),
    ],
)
def test_a_word_says_what_it_sets(game, text, kind, name, sign, value, condition):
    assert parse_word(game, text) == (text, kind, name, sign, value, condition)


def test_a_row_fills_the_first_field_of_its_table_but_none_if_two_tables_have_it(game):
    assert parse_word(game, "rod")[1:5] == ("row", "weapon", "", "Rod")
    assert parse_word(small(armor="name,soak\nRod,1\n"), "rod")[1:5] == ("row", "", "", "Rod")


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("rage=2", ("state", "rage", "=", "2")),
        ("loaded", ("state", "loaded", "", "")),
        ("health -= 3", ("field", "health", "-=", "3")),
        ("rage+=1", ("state", "rage", "+=", "1")),
    ],
)
def test_state_and_changes_are_words_only_in_a_fight(game, text, meaning):
    word = parse_word(game, text, in_fight=True)
    assert (word.kind, word.name, word.sign, word.value) == meaning
    assert parse_word(game, text).kind == "unknown"


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("", "", []),
        (" Old   Tom : Rod,, big ,", "Old Tom", ["Rod", "big"]),
        ("Plate: Full, Rod", "", ["Plate: Full", "Rod"]),
        ("Tom: Plate: Full", "Tom", ["Plate: Full"]),
        ("Rod, Plate: Full", "", ["Rod", "Plate: Full"]),
        ("Knife,Long, big", "", ["Knife, Long", "big"]),
        ("off=Knife, Long, big", "", ["off=Knife, Long", "big"]),
        ("boost=1 if max(guard, 2) > 3, big", "", ["boost=1 if max(guard, 2) > 3", "big"]),
    ],
)
def test_a_colon_or_a_comma_divides_unless_a_row_or_brackets_hold_it(game, text, name, words):
    found, parsed = parse_description(game, text)
    assert (found, [word.text for word in parsed]) == (name, words)


def test_settings_are_only_the_words_that_give_one_thing_one_value(game):
    text = "Tom: Ogre, Mail, guard=1, guard=5, kind!=cut, boost=1 if guard > 2, TOUGH, nonsense"
    assert settings(game, text) == {READY_MADE: "Ogre", "armor": "Mail", "guard": "5"}


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("cards.ace-=2", ("cards.Ace", "-=")),
        ("cards[Ace] += 2", ("cards.Ace", "+=")),
        ("cards.-1=2", ("cards.-1", "=")),
    ],
)
def test_an_entry_can_be_raised_and_lowered_and_its_sign_is_part_of_its_name(text, meaning):
    declared = '[fields.cards]\ntype = "pool"\nper = "kinds"\n[tables.kinds.columns]\nworth = {}'
    rules = open_game("def turn(me):\n    pass", declared, kinds="name,worth\nAce,1\n+1,1\n-1,1")
    assert parse_word(rules, text, in_fight=True)[1:5] == ("field", *meaning, "2")
