"""What each construct and built-in of docs/rules.md gives."""

import ast

import pytest
from small_games import attack, said, small

from quintain.library import standard_library

ME = "Ann: Hook, off=Rod, Mail, spares=Rod;Hook, grit=1/4, stance=low"
FOE = "Bob: Rod, resists=cut/Bash, prone"


def value(expression, faces=(), me=ME, toml="", more=""):
    game = small(attack(f'value = {expression}\nsay(f"{{value}}")', more), toml)
    return said(game, me, FOE, faces=faces, distance=4)[0]


@pytest.mark.parametrize(
    ("expression", "expected"),
    {
        "2 + 3 * -4 - +1": "-11",
        "-7 // 2 * 10 + -7 % 3": "-38",
        "True + yes + no + (2 > 1)": "3",
        "min(4, 2, 3) + max(-1, -5) + abs(-7)": "8",
        "clamp(9, 1, 5) * 10 + clamp(-9, 1, 5)": "51",
        "divide_up(7, 2)": "4",
        "divide_up(-7, 2)": "-3",
        "divide_up(7, -2)": "-3",
        "1 < 2 <= 2 != 3": "yes",
        "3 > 2 > 2": "no",
        "0 or 5": "yes",
        "not me.weapon.damage or not me.weapon or foe.off": "no",
        "2 in [1, 2] and 3 not in (1, 2)": "yes",
        "'high' if me.big else me.stance": "low",
        "me.grit * 10 + maximum(me.grit)": "14",
        "me.poise": "4",
        "me.weapon": "Hook",
        "me.weapon.damage": "2d4+1",
        "me.weapon.KEEN + me.off.KEEN + me.weapon.TWO_HANDED": "4",
        "foe.armor.soak * 10 + me.armor.soak": "2",
        "me.off == foe.weapon": "yes",
        "me.off is foe.weapon": "no",
        "me.off is me.off": "yes",
        "'cut' in foe.resists and 'stab' not in foe.resists": "yes",
        "first(me.weapon.kinds)": "stab",
        "levels[-5].bonus + levels[1].bonus + levels[me.guard].bonus + levels[99].bonus": "70",
        "stances[me.stance].bonus": "-1",
        "len(me.spares) * 10 + len(foe.spares)": "20",
        "me.spares[1]": "Hook",
        "me.spares[2] or me.spares[-1] or foe.spares[0] or nothing('weapons')": "no",
        "nothing('weapons').bonus": "0",
        "floor": "none",
        "foe.prone and not me.prone": "yes",
        "giver(foe, 'prone')": "Bob",
        "distance(me, foe) + gap(foe) + distance(me, me)": "8",
        "nearest_foe(me)": "Bob",
        "can_reach(me, 4, 1) and not can_reach(me, 3, 1) and not can_reach(me, 9, 0, least=5)": "yes",
        "approach(me, 1, 1, speed=2) * 10 + gap(me)": "22",
        "approach(me, 6, 9, speed=5)": "-2",
        "move(me, 99)": "3",
        "in_fight() or can_swap(me) or holds_sidearm(me) or can_withdraw(me) or not has_ammo(me)": "no",
    }.items(),
)
def test_a_value(expression, expected):
    assert value(expression) == expected


@pytest.mark.parametrize(
    ("expression", "faces", "expected"),
    [
        ("roll('d20') - roll(me.weapon.damage)", [20, 1, 2], "16"),
        ("roll(dice('d6+1'), times=2)", [2, 3], "6"),
        ("roll(d(me.guard)) + roll(d(0)) + roll(foe.off.damage)", [3], "3"),
        ("roll('2d6', reroll=1, rerolls=1)", [1, 1, 6], "7"),
        ("roll('2d6', least=3)", [1, 5], "8"),
        ("roll('d6', explode=2)", [6, 6, 6], "18"),
        ("roll('3d6', best=2) * 100 + roll('2d6', worst=1)", [1, 5, 3, 4, 2], "802"),
        ("roll('3d6', count=5)", [5, 4, 6], "2"),
        ("roll_each('3d6')", [2, 6, 4], "6, 4, 2"),
        ("roll_each('3d6')[1] * 10 + len(roll_each('3d6', best=2))", [2, 6, 4, 1, 1, 1], "42"),
        ("roll('d6') > roll('d6')", [6, 1], "yes"),
        ("1 < roll('d6') < 3", [2], "yes"),
        ("abs(roll('d6') - 5)", [2], "3"),
        ("me.big and roll('d6')", [], "no"),
    ],
)
def test_a_roll(expression, faces, expected):
    assert value(expression, faces) == expected


KIND = "choose(me, 'kind')"
BOOST = "choose(me, 'boost', range(0, 3), usual=1)"


@pytest.mark.parametrize(
    ("expression", "pins", "expected"),
    [
        (KIND, "", "cut"),
        ("choose(me, 'kind', ['Bash', 'cut'], usual=None)", "", "Bash"),
        ("choose(me, 'kind', {'cut': me.big, 'stab': True, 'Bash': True}, usual='cut')", "", "stab"),
        ("choose(me, 'kind', me.weapon.kinds, usual='stab')", "kind=bash", "stab"),
        ("choose(me, 'brace', usual=False)", "", "no"),
        ("choose(me, 'brace', usual=None)", "", "yes"),
        ("choose(foe, 'brace')", "brace=no", "yes"),
        ("choose(me, 'boost', range(2, 5), usual=None)", "", "2"),
        (KIND, "kind=stab", "stab"),
        (KIND, "kind=stab if guard > 3, kind=bash if guard = 3, kind=cut", "Bash"),
        (KIND, "kind=usual if guard ≥ 3, kind=stab", "cut"),
        (KIND, "kind=Bash IF main == stab", "Bash"),
        (KIND, "kind=stab if main != Bash", "stab"),
        (KIND, "kind=stab if main != 'Bash'", "stab"),
        (KIND, "kind!=cut", "stab"),
        (KIND, "kind!=cut if guard < 3", "cut"),
        (KIND, "kind!=cut, kind!=stab, kind!=bash", "Bash"),
        (BOOST, "boost=2 if min(guard, 9) == 3", "2"),
        (BOOST, "boost=3", "1"),
        (BOOST, "boost!=1, boost!=0", "2"),
    ],
)
def test_a_choice(expression, pins, expected):
    assert value(expression, me=f"Hook, {pins}") == expected


def test_loops_break_continue_and_return():
    body = """
        for n in range(1, 9):
            if n == 2:
                continue
            elif n == 4:
                break
            say(f"{n}")
        for row in me.spares:
            say(f"{row}")
        for die in roll_each("2d6"):
            if die < 3:
                return
            say(f"{die}")
        say("never")
    """
    assert said(small(attack(body)), ME, FOE, faces=[2, 5]) == ["1", "3", "Rod", "Hook", "5"]


def test_a_generator_runs_between_the_turns_of_its_loop():
    more = "def rages(me, most=2):\n    for n in range(most):\n        yield me.rage\n    yield -1"
    body = 'for rage in rages(me):\n    me.rage += 5\n    say(f"{rage}")'
    assert said(small(attack(body, more))) == ["1", "6", "-1"]


def test_a_default_can_be_negative():
    assert value("shifted(5)", more="def shifted(n, by=-2):\n    return n + by") == "3"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [("me.rage * 10 + stoked(me)", "12"), ("min(me.rage, stoked(me))", "1"), ("me.rage in [stoked(me), 1]", "yes")],
)
def test_values_are_worked_out_from_the_left(expression, expected):
    assert value(expression, more="def stoked(me):\n    me.rage += 1\n    return me.rage") == expected


@pytest.mark.parametrize(
    ("first", "use", "later", "expected"),
    [("True", "(held and True) + 0", "5", ["1", "1"]), ("'stab'", "held in foe.resists", "'cut'", ["no", "yes"])],
)
def test_a_loop_allows_for_what_its_later_turns_hold(first, use, later, expected):
    body = f'held = {first}\nfor n in range(2):\n    seen = {use}\n    say(f"{{seen}}")\n    held = {later}'
    assert said(small(attack(body)), ME, FOE) == expected


def test_depth_bounds_the_calls_under_way():
    more = '@depth(3)\ndef echo(n):\n    say(f"{n}")\n    relay(n + 1)\ndef relay(n):\n    echo(n)'
    assert said(small(attack("echo(1)\necho(7)", more))) == ["1", "2", "3", "7", "8", "9"]


def test_state_is_kept_for_each_foe():
    body = """
        me.marked[foe] += 2
        for other in foes(me):
            say(f"{me.marked[other]} {other.marked[me]}")
    """
    assert said(small(attack(body)), "Rod", "Rod", "Rod", attacks=2) == ["2 0", "0 0", "4 0", "0 0"]


def test_health_stays_between_nothing_and_its_maximum():
    steps = ("hurt(foe, -3)", "hurt(foe, 4)", "heal(foe, 9)", "hurt(foe, 99)")
    body = "".join(f'{step}\nsay(f"{{foe.health}}")\n' for step in steps)
    assert said(small(attack(body))) == ["10", "6", "10", "0"]


def test_a_pack_hides_a_built_in_only_from_itself():
    assert value("gap(me) + approach(me, 1, 1, 9)", more="def gap(me):\n    return 100") == "103"


@pytest.mark.parametrize("entry", ["rulings.{}.values = ['on']", "fields.{} = {{}}", "conditions.{} = {{}}"])
def test_a_pack_can_use_any_name_that_the_engine_does(entry):
    trees = [definition.syntax for definition in standard_library().functions.values()]
    names = {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
    toml = "\n".join(
        entry.format(name) for name in sorted(names - {"focus", "kind", "health"}) if not name.startswith("_")
    )
    game = small("def turn(me):\n    hurt(pick_foe(me, 1, 1), 99)", toml)
    assert said(game, "A: Rod", "B: Rod", "C: Rod", sides=[0, 0, 1], first="a") == ["C falls."]


def test_a_lone_fighter_has_no_foe_beyond_the_sheet():
    rules = attack('say("fought")', 'def legal(me):\n    require(nearest_foe(me).guard == me.guard, "Another.")')
    assert said(small(rules)) == ["fought"]


def test_the_extras():
    rules = """
        def turn(me):
            if me.big:
                me.loaded = False
                spend_ammo(me)
                swap(me)
                say(f"{me.weapon} {me.carry} {me.loaded} {holds_sidearm(me)} {has_ammo(me)}")
                say(f"{withdraw(me, 20)} {can_withdraw(me)} {gap(me)}")
    """
    me = "Rod, big, carry=Hook, ammo=2, skirmisher"
    lines = ["Hook Rod yes yes yes", "20 yes 21", "Rod Hook no no no", "10 no 31"]
    assert said(small(rules), me, "Rod", sides=[0, 1], first="a", rounds=2) == lines


WATCH = """
    def initiative(me):
        return me.guard
    def turn(me):
        for other in foes(me):
            if round_number() == 1 and me.big:
                give(other, "prone", by=me)
        for other in allies(me):
            hurt(other, 99 * (me.guard == 1))
        for other in everyone():
            if other.prone:
                say(f"{round_number()}{me}")
"""


@pytest.mark.parametrize("others", [[], ["C: Rod, guard=2"]])
@pytest.mark.parametrize(
    ("ending", "turns"),
    [
        ("turn_start", "1A"),
        ("turn_end", "1A 1B"),
        ("source_turn_end", "1A"),
        ("source_turn_start", "1A 1B 1C"),
        ("source_falls", "1A 1B 1C 2A 2B 2C"),
    ],
)
def test_a_condition_lasts_until_its_ending(ending, turns, others):
    game = small(WATCH, f'conditions.prone.ends = ["{ending}"]')
    fighters = ["A: Rod, big, guard=9", "B: Rod, guard=5", *others]
    expected = [turn for turn in turns.split() if others or "C" not in turn]
    assert said(game, *fighters, sides=[0, 1, 0][: len(fighters)], rounds=2) == expected


@pytest.mark.parametrize("initiative", ["once", "every_round"])
@pytest.mark.parametrize("ending", ["source_falls", "source_turn_start"])
def test_a_condition_does_not_outlast_a_fallen_source(ending, initiative):
    game = small(WATCH, f'initiative = "{initiative}"\nconditions.prone.ends = ["{ending}"]')
    lines = said(game, "A: Rod, big, guard=9", "B: Rod, guard=5", "C: Rod, guard=1", sides=[0, 1, 0], rounds=3)
    assert lines == ["1A", "1B", "A falls.", *["1C"] * (ending != "source_falls")]


def test_a_turn_ends_when_its_fighter_falls():
    rules = 'def turn(me):\n    hurt(me, 99 * me.big)\n    say(f"{me}")'
    lines = said(small(rules), "A: big", "B: Rod", "C: Rod", sides=[0, 0, 1], first="a", rounds=1)
    assert lines == ["A falls.", "B", "C"]
