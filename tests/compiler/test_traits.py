import pytest
from small_games import attack, said, small

from quintain.errors import QuintainError

HIT = attack('die = 18\ndamage = 1\nat("hit")\nsay(f"{damage}")')
KEEN = '[traits.KEEN]\nat = "hit"\ndo = "damage += amount"\n'
ME = "Hook, off=Rod, Mail, off.KEEN=20, armor.KEEN=100"


@pytest.mark.parametrize(
    ("keys", "damage"),
    [
        ("", "4"),
        ('scope = "held"', "24"),
        ('scope = "worn"', "101"),
        ('side = "defender"', "6"),
        ('side = "defender"\nscope = "worn"', "1"),
        ('when = "die > 18"', "1"),
        ('when = "die == 18 and foe.guard > 0"', "4"),
        ('also = [{ at = "hit", do = "damage *= amount", scope = "worn" }]', "400"),
    ],
)
def test_whose_trait_acts(keys, damage):
    assert said(small(HIT, KEEN + keys), ME, "Rod, weapon.KEEN=5") == [damage]


def test_a_fighter_has_its_own_traits():
    game = small(HIT, KEEN + 'scope = "own"')
    assert [said(game, me, "Rod") for me in ("Hook", "Rod, keen", "Rod, keen=7")] == [["1"], ["2"], ["8"]]


def test_the_used_weapon_is_the_one_that_the_rules_name():
    rules = attack('weapon = me.off\ndie = 1\ndamage = 1\nat("hit")\nsay(f"{damage}")')
    assert said(small(rules, KEEN), ME, "Rod") == ["21"]


def test_traits_run_in_the_order_of_the_file():
    game = small(HIT, '[traits.Two-handed]\nat = "hit"\ndo = "damage *= 10"\n' + KEEN)
    assert said(game) == ["40"]


def test_a_trait_rolls_its_dice_and_keeps_its_own_variables():
    rules = attack('die = 1\ndamage = 1\nextra = 7\nat("hit")\nsay(f"{damage} {extra}")')
    game = small(rules, '[traits.BLEED]\nat = "hit"\ndo = """\n  extra = roll(amount)\n  damage += extra\n"""')
    assert said(game, "Knife, Long", "Rod", faces=[3]) == ["4 7"]


def test_a_trait_can_open_a_point_over_its_own_variables():
    toml = """
        points.crit.changes = ["extra"]
        traits.KEEN = { at = "hit", do = "extra = amount\\nat('crit')\\ndamage += extra" }
        traits.Two-handed = { at = "crit", do = "extra *= 2" }
    """
    assert said(small(HIT, toml)) == ["7"]


@pytest.mark.parametrize(("me", "taken"), [("Hook", "hack"), ("Rod", "cut"), ("Hook, weapon.KEEN=2", "cut")])
def test_a_trait_opens_an_option(me, taken):
    rules = attack('kind = choose(me, "kind", ["cut"], usual="hack")\nsay(f"{kind}")')
    game = small(rules, 'traits.KEEN.option = { choice = "kind", name = "hack", when = "amount > 2" }')
    assert said(game, me, "Rod") == [taken]


def test_a_trait_brings_its_own_declarations():
    toml = """
        [traits.KEEN]
        fields.edge.default = 4
        state.cuts.default = 2
        conditions.cut = {}
        choices.twist.type = "yes/no"
        at = "hit"
        do = '''
        give(foe, "cut")
        damage = me.edge + me.cuts + foe.cut + choose(me, "twist")
        '''
    """
    assert said(small(HIT, toml), "Hook, edge=10", "Rod") == ["14"]


@pytest.mark.parametrize(
    ("keys", "line", "words"),
    [
        ('at = "hit"\ndo = "die = 1"', 4, '"die" cannot be changed here. At "hit" a trait may read me, foe and die'),
        ('at = "hit"\ndo = """\ndamage = 1\ndamage = dye\n"""', 6, 'called "dye". Did you mean "die"?'),
        ('at = "hit"\nwhen = "die = 1"\ndo = "pass"', 4, "To compare two, write =="),
        ('at = "hit"\ndo = "return"', 4, 'cannot use "return" here'),
        ('at = "hit"\ndo = \'at("hit")\'', 4, "cannot run the traits of that point again"),
        ('at = "hti"\ndo = "pass"', 3, 'no point called "hti". Did you mean "hit"?'),
        ('at = "hit"', 2, 'needs both "at"'),
        ('[[traits.KEEN.also]]\nat = "hit"\ndo = "pass"\n[[traits.KEEN.also]]\nat = "x"\ndo = "pass"', 7, "no point"),
        ('option = { choice = "knid", name = "hack" }', 3, 'Did you mean "kind"?'),
        ('recipe = "nonesuch"', 3, 'no recipe called "nonesuch"'),
    ],
)
def test_a_fault_in_a_trait_says_where(keys, line, words):
    with pytest.raises(QuintainError) as raised:
        small(HIT, f"[traits.KEEN]\n{keys}")
    assert (raised.value.place, words in raised.value.message) == (("mine/game.toml", line), True), raised.value
