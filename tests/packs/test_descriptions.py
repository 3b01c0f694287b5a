import pytest
from small_games import attack, small

from quintain import limits
from quintain.errors import LimitError, QuintainError
from quintain.packs.cells import shown
from quintain.packs.descriptions import describe
from quintain.packs.rosters import read_counts, read_party
from quintain.runtime.fighters import make_fighter


@pytest.fixture(scope="module")
def game():
    return small(attack('choose(me, "kind")\nchoose(me, "brace")'), weapons="name,damage\nMk: II,d6\n2x4,d6\n")


@pytest.mark.parametrize(
    ("text", "name", "values"),
    [
        (" hook ,, MAIL , Big,", "Hook", {"weapon": "Hook", "armor": "Mail", "big": "yes"}),
        ("knife,long, off = Knife, Long, guard=+4", "Knife, Long", {"off": "Knife, Long", "guard": "4"}),
        ("Mk: II, big=no", "Mk: II", {"weapon": "Mk: II", "big": "no"}),
        ("Ann  Lee: Mk: II", "Ann Lee", {"weapon": "Mk: II"}),
        ("<b>[red]=A1: Rod", "<b>[red]=A1", {"weapon": "Rod"}),
        ("resists=cut/bash, resists=stab", "resists=cut/bash", {"resists": "cut; Bash; stab"}),
        ("Rod, spares=Hook;Rod, prone", "Rod", {"spares": "Hook; Rod", "prone": "yes"}),
        ("Ogre", "Ogre", {"weapon": "Hook", "health": "30", "guard": "7"}),
        ("Rod, guard=1, ogre", "Ogre", {"weapon": "Rod", "health": "30", "guard": "1"}),
    ],
)
def test_a_description(game, text, name, values):
    fighter = make_fighter(game, text)
    assert (fighter.name, {key: shown(fighter.values[key]) for key in values}) == (name, values)


def test_a_later_text_overrides_an_earlier_one(game):
    described = describe(game, ["Rod, grit=1/4, health=2/5, kind=cut", "Hook, grit=3, kind!=stab"])
    assert (str(described.values["weapon"]), described.values["grit"], described.spent) == ("Hook", 3, {"health": 2})
    assert [pin.text for pin in described.pins["kind"]] == ["kind!=stab"]


def test_an_edit_changes_a_copy_of_the_row_and_what_it_overrides(game):
    row = describe(game, ["weapons.bonus=5, weapon.keen=no, Hook"]).values["weapon"]
    assert (row.cells["bonus"], row.cells["parry"], list(row.traits)) == (5, 5, ["Two-handed"])
    assert game.find_row("weapons", "Hook").cells["bonus"] == 2


@pytest.mark.parametrize(
    ("text", "words"),
    {
        "Hoko": 'Did you mean "Hook"?',
        "Rod, Hook": "given twice, as Rod and as Hook",
        "guard": "needs a value",
        "guard=": "needs a value after it",
        "guard=21": "from 0 to 20, not 21",
        "gaurd=2": 'Did you mean "guard"?',
        "guard!=2": "only a choice can be barred",
        "grit=5/4": "from 0 to 4, not 5",
        "rage=2": "neither a field nor a choice",
        "stance=hihg": 'Did you mean "high"?',
        "spares=Rod;Rod;Rod": "past its limit of 2",
        "armor.soak=1": "has no armor",
        "Rod, weapon.bonsu=1": 'Did you mean "bonus"?',
        "kind=slash": 'kind cannot be "slash"',
        "kind=cut if gaurd > 1": 'may read only guard and main, not "gaurd". Did you mean "guard"?',
        "kind=cut if roll('d6') > 1": 'not "roll"',
        "kind=cut if guard >": "cannot be read",
        "brace=no if guard": "has nothing to read",
        "x" * 2_001: "2,000 characters",
    }.items(),
    ids=lambda value: value[:30],
)
def test_a_wrong_description(game, text, words):
    with pytest.raises(QuintainError) as raised:
        describe(game, [text])
    assert words in str(raised.value)


def test_a_fighter_cannot_be_made_of_itself():
    with pytest.raises(QuintainError, match=r"mine/fighters.csv:2: .*naming itself"):
        describe(small(fighters="name,description\nImp,Elf\nElf,Imp\n"), ["Imp"])


def test_counts():
    counted = read_counts(["3x Rod", "Imp: 1..2 × Rod", "2x4, big"])
    assert counted == [(range(3, 4), "Rod"), (range(1, 3), "Imp:Rod"), (range(1, 2), "2x4, big")]


def test_the_limit_on_a_party():
    assert len(read_party(f"{limits.FIGHTERS}x Rod")) == limits.FIGHTERS
    for party in (f"{limits.FIGHTERS + 1}x Rod", [f"{limits.FIGHTERS}x Rod", "Rod"]):
        with pytest.raises(LimitError, match="200 fighters"):
            read_party(party)


@pytest.mark.parametrize("given", ["@~nobody-has-this-name/party.txt", "@", "@a\0b"])
def test_a_roster_that_cannot_be_read(given):
    with pytest.raises(QuintainError, match="cannot be read"):
        read_party(given)
