"""Each limit of the rules and the loader, just inside and just outside."""

import pytest
from small_games import attack, said, small

from quintain import limits
from quintain.compiler.source import LONGEST
from quintain.errors import LimitError, QuintainError
from quintain.packs.declarations import MOST_ENTRIES


def lines(form, count):
    return "".join(form.replace("NEXT", str(n + 1)).replace("THIS", str(n)) for n in range(count))


def saying(expression, more=""):
    return attack(f'value = {expression}\nsay(f"{{value}}")', more)


def nested_ifs(count):
    return "".join(f"{' ' * depth}if True:\n" for depth in range(count)) + " " * count + "pass"


def traits(count):
    return lines('traits.TTHIS = { at = "hit", do = "damage += 1" }\n', count)


def lookup(columns):
    added = lines("tables.levels.columns.cTHIS.default = 0\n", columns)
    return f"tables.levels.lookup.max = 999\n{added}"


def functions(count):
    """With the attack that calls them."""
    return small(attack(lines("fTHIS()\n", count - 1), lines("def fTHIS():\n    pass\n", count - 1)))


def wide_fighter(fields):
    rows = 'fields.many = { type = "rows", table = "wide", most = 20 }\n'
    rows += 'fields.more = { type = "row", table = "wide" }\n'
    columns = lines("tables.wide.columns.cTHIS.default = 0\n", 920)
    return small(HIT, columns + rows + lines("fields.fTHIS.default = 0\n", fields), wide="name\nA\n")


def instructions(count):
    """With the one that the engine adds."""
    step, (thousands, rest) = "me.rage = me.grit\n", divmod(count - 1, 1000)
    return small(attack("thousand(me)\n" * thousands + step * rest, "def thousand(me):\n" + f"    {step}" * 1000))


HIT = attack('die = 1\ndamage = 0\nat("hit")\nsay(f"{damage}")')
CHAIN = "def fTHIS():\n    return fNEXT()\n"


@pytest.mark.parametrize(
    ("game", "most", "named"),
    [
        (lambda n: small(saying(n)), limits.VALUE, "1,000,000,000"),
        (lambda n: small(saying(f"{n - 3} + me.guard")), limits.VALUE, "1,000,000,000"),
        (lambda n: small(saying(f"me.guard * -{n}")), limits.VALUE // 3, "1,000,000,000"),
        (lambda n: small(attack(f"for n in range({n}):\n    me.rage += 1")), limits.LOOP_TURNS, "1,000 turns"),
        # The function and the innermost line are levels too.
        (lambda n: small(attack(nested_ifs(n))), limits.NESTING - 2, "50 levels"),
        # So are the engine's own call, the attack and the last of the chain.
        (lambda n: small(saying("f0()", lines(CHAIN, n) + f"def f{n}():\n    return 1")), limits.NESTING - 3, "50 lev"),
        (lambda n: small(attack("pass\n").ljust(n, "#")), LONGEST, "1,000,000 characters"),
        (lambda n: small(attack(f'say(f"{"{me}" * n}")')), 50, "50 values"),
        (lambda n: small(HIT, traits(n - 3)), MOST_ENTRIES, "1,000 entries"),
        (lambda n: small(HIT, lines("state.sTHIS.per_foe = true\n", n - 1)), 20, "20 things"),
        (functions, 2_000, "2,000 functions"),
        (instructions, limits.PROGRAM_SIZE, "100,000 instructions"),
        (wide_fighter, 533, "20,000 values"),
        (lambda n: small(HIT, lookup(n)), 992, "1,000,000 values"),
        (lambda n: small(HIT, armor="name,soak\n" + lines("ATHIS,1\n", n)), limits.TABLE_ROWS, "20,000"),
    ],
)
def test_a_limit(game, most, named):
    said(game(most))
    with pytest.raises(LimitError, match=named):
        said(game(most + 1))


def test_the_limit_on_dice():
    game = small(attack('tally("points", roll("d1", times=me.health))'))
    said(game, f"health={limits.DICE_A_ROLL}", "", faces=[1] * limits.DICE_A_ROLL)
    with pytest.raises(LimitError, match=r"my.rules:2: .*1,000"):
        said(game, f"health={limits.DICE_A_ROLL + 1}", "")


def test_a_long_chain_of_elifs_is_not_nesting():
    chain = "def rank(n):\n    if n < 0:\n        return 0\n" + lines("    elif n == THIS:\n        return NEXT\n", 500)
    assert said(small(saying("rank(me.health)", chain + "    else:\n        return -1")), "health=499", "") == ["500"]


def points_within_points():
    points = lines("points.pTHIS = {}\n", 13)
    effects = lines("{ at = 'pTHIS', do = 'at(\"pNEXT\")' }," * 6, 12)
    return small(attack('at("p0")'), f"{points}traits.KEEN.also = [{effects}]")


@pytest.mark.parametrize(
    "game",
    [
        lambda: small(attack("f0()", lines("def fTHIS():\n    fNEXT()\n    fNEXT()\n", 40) + "def f40():\n    pass")),
        lambda: small(attack("f(me)", "@depth(10)\ndef f(me):\n    me.rage += 1\n" + "    f(me)\n" * 9)),
        lambda: small(saying("abs(" * 40 + "me.guard" + ")" * 40)),
        points_within_points,
    ],
)
def test_rules_that_multiply_when_written_out_are_refused(game):
    with pytest.raises(LimitError, match=r"100,000 instructions|1,200 parts"):
        said(game())


@pytest.mark.parametrize("count", [100, 170, 400])
def test_a_long_chain_of_formulas_is_refused(count):
    toml = 'derived.d0.formula = "guard"\n' + lines('derived.dNEXT.formula = "dTHIS + rage"\n', count)
    with pytest.raises(LimitError, match="50 levels"):
        said(small(saying(f"me.d{count}"), toml))


@pytest.mark.parametrize(
    ("rules", "toml"),
    [
        (saying("(" * 5_000 + "1" + ")" * 5_000), ""),
        (saying("-" * 50_000 + "1"), ""),
        (saying("1" + "+1" * 50_000), ""),
        (saying(f"[0x{'f' * 9_000}]"), ""),
        (HIT, f"about = 0x{'f' * 9_000}"),
        (HIT, "about = " + "[" * 5_000 + "]" * 5_000),
        (HIT, "a." * 200_000 + "a = 1"),
        (HIT, lines('tables.tTHIS.columns.inner = { type = "row", table = "tNEXT" }\n', 900)),
    ],
    ids=range(8),
)
def test_what_is_far_past_a_limit_is_our_own_error(rules, toml):
    with pytest.raises(QuintainError, match=r"^mine/"):
        small(rules, toml)
