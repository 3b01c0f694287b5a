from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import pytest

import quintain
from quintain.errors import QuintainError
from quintain.runtime.fighters import make_fighter
from tests.open_games import chances, game, odds, played, sampled, scenario

CARDS = "name,copies,bonus\nLow,3,1\nHigh,2,10\nJoker,1,100"
DECK = """
    [tables.cards.columns]
    copies = {}
    bonus = {}
    [fields]
    n = { default = 2 }
    slots = { type = "pool", per = 3, formula = "[4, 3, 2][this - 1]" }
    wards = { per = ["fire", "ice"], formula = "5 if this == 'ice' else n" }
    deck = { type = "pool", per = "cards", formula = "this.copies" }
    [state]
    pile = { type = "pool", of = "fight", per = "cards", formula = "this.copies" }
    luck = { of = "side", default = 3 }
    marked = { type = "fighter" }
    last = { type = "row", table = "cards" }
"""


def with_deck(*lines):
    return game("def one_attack(me, foe):\n" + "".join(f"    {line}\n" for line in lines), DECK, cards=CARDS)


@pytest.mark.parametrize("deck", ["me.deck", "fight.pile"])
def test_cards_are_drawn_without_replacement(deck):
    slow = Counter(sum(hand) for hand in permutations([1, 1, 1, 10, 10, 100], 3))
    drawn = odds(with_deck(f"hurt(foe, sum(draw({deck}).bonus for n in range(3)))"))
    assert chances(drawn) == pytest.approx({total: count / slow.total() for total, count in slow.items()})


def test_a_shuffle_puts_every_card_back():
    assert (
        odds(with_deck("draw(me.deck)", "a = len(me.deck)", "shuffle(me.deck)", "hurt(foe, a + len(me.deck))")).mean
        == 11
    )


def test_the_fight_has_one_deck_and_each_side_its_own_state():
    rules = with_deck("me.side.luck += len(fight.pile)", "draw(fight.pile)", 'say(f"{me.side}: {me.side.luck}")')
    _, said = played(scenario(rules, ["", ""], [""], rounds=1), dice=[1, 1, 1])
    assert said == ["side A: 9", "side A: 14", "side B: 7"]


@pytest.mark.parametrize(
    ("described", "total"),
    [("", 2345), ("slots=1", 1115), ("slots=7;8;9", 9875), ("slots.2=1/6, slots=0", 105), ("Wards[ICE]=0", 2340)],
)
def test_entries_start_from_a_formula_or_a_description(described, total):
    rules = with_deck('hurt(foe, 1000 * me.slots[3] + 100 * me.slots[me.n] + 10 * me.slots[1] + me.wards["ice"])')
    assert odds(rules, described).mean == total


@pytest.mark.parametrize(
    ("described", "message"),
    [("slots=1;2", "has 3 entries, and is given 2"), ("deck.Jokr=1", "Joker"), ("slots=1, slots=2", "twice")],
)
def test_a_mistake_in_entries_is_named(described, message):
    with pytest.raises(QuintainError, match=message):
        make_fighter(with_deck("pass"), described)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["me.slots[me.n + 2] -= 1", "hurt(foe, me.slots[1])"], r"It has \[1\] to \[3\]"),
        (["hurt(foe, me.slots[me.n - 2])"], r"It has \[1\] to \[3\]"),
        (["hurt(foe, me.deck[me.last])"], "of no row at all"),
        (["hurt(foe, sum(draw(me.deck).bonus for n in range(7)))"], "draws from deck, which is empty"),
        (["hurt(me.marked, 1)"], "is given nobody"),
    ],
)
@pytest.mark.parametrize("foes", [1, 2])
def test_a_fault_names_its_line_in_every_back_end(lines, message, foes):
    rules = with_deck(*lines)
    asks = [
        lambda: odds(rules),
        lambda: sampled(scenario(rules, [""], [""] * foes)),
        lambda: quintain.duel(rules, "", ""),
    ]
    for ask in asks:
        with pytest.raises(QuintainError, match=rf"a\.rules:2: .*{message}"):
            ask()


def test_state_holds_a_fighter_or_a_row():
    rules = with_deck(
        'say(f"{me.marked} {me.last} {1 if me.marked else 0}")', "me.marked = foe", 'me.last = cards["Joker"]'
    )
    _, said = played(scenario(rules, ["Ann:"], ["Bo:"], rounds=2))
    assert said == ["nobody nothing 0", "nobody nothing 0", "Bo Joker 1", "Ann Joker 1"]


BODY = """
    [tables.parts.columns]
    size = {}
    [fields.health]
    type = "pool"
    per = "parts"
    formula = "this.size"
"""
PARTS = "name,size\nHead,2\nChest,5"


def test_health_with_entries_is_their_sum():
    rules = """
        def one_attack(me, foe):
            hurt(foe, 3, at="Head")
            hurt(foe, 3, parts["Chest"])
            heal(foe, 1, at="Head")
            say(f"{foe.health} of {maximum(foe.health)}, {foe.health['Head']} in the head")
    """
    state, said = played(scenario(game(rules, BODY, health="", parts=PARTS), ["health.Head=9"], ["Bo:"]))
    assert said == ["3 of 7, 1 in the head", "9 of 14, 7 in the head", "Bo falls."]
    assert state["health.Chest", 0] == 2


def test_health_with_entries_must_be_told_where_it_is_hurt():
    with pytest.raises(QuintainError, match="say which"):
        game("def one_attack(me, foe):\n    hurt(foe, 1)", BODY, health="", parts=PARTS)


GOOD, BAD = ["blank", "hit", "hit hit", "hit luck"], ["miss", "", "miss, luck"]
SYMBOLS = f"[dice]\ngood.faces = {GOOD}\nbad.faces = {BAD}\n"


def test_dice_with_symbols_agree_with_listing_every_throw():
    rules = """
        def one_attack(me, foe):
            result = roll_symbols("attack", good=3, bad=2)
            hurt(foe, 100 * result.hit + 10 * result.miss + result.luck)
    """
    throws = [" ".join(faces) for faces in product(GOOD, GOOD, GOOD, BAD, BAD)]
    slow = Counter(100 * one.count("hit") + 10 * one.count("miss") + one.count("luck") for one in throws)
    assert chances(odds(game(rules, SYMBOLS))) == pytest.approx({value: n / len(throws) for value, n in slow.items()})


@pytest.mark.parametrize("options", ["times=4", "times=4, best=3", "times=2, explode=1"])
def test_counts_of_a_roll_are_the_same_whether_or_not_its_dice_are_listed(options):
    start = f'def one_attack(me, foe):\n    pool = roll_each("d6", {options})\n'
    start += "    hurt(foe, 10 * pool.count(6) + pool.count(1)"
    assert chances(odds(game(f"{start})"))) == pytest.approx(chances(odds(game(f"{start} + 0 * len(pool))"))))


def test_a_roll_that_is_only_counted_can_have_more_dice_than_a_list():
    rules = game('def one_attack(me, foe):\n    pool = roll_each("40d6")\n    hurt(foe, pool.count(6) + pool.count(1))')
    assert odds(rules).mean == Fraction(40, 3)
