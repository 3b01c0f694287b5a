"""Random packs in format 2: entries, decks, listed choices, conditions, hooks, falls and rests."""

import ast
import json
from dataclasses import dataclass
from textwrap import indent

from random_packs import RandomFighter, RandomPack

HANDS = 8  # the forms below are dealt out, so that any this many seeds in a row use them all
DECLARATIONS = """
[words]
stances = ["high", "low", "wide"]
[dice]
boon = { faces = ["blank", "hit", "hit star"] }
bane = { faces = ["miss", "blank"] }
[tables.spells.columns]
power = {}
kind = { type = "word", options = "stances" }
effect = { type = "rule" }
cost = { type = "formula", takes = ["me"] }
[fields.known]
type = "rows"
table = "spells"
[fields.hunts]
type = "yes/no"
[fields.slots]
type = "pool"
per = 3
formula = "this - 1"
lasts = "short rest"
[fields.deck]
type = "pool"
per = "spells"
formula = "this.power % 3"
[state.aim]
per = "stances"
[state.scars]
per = "spells"
lasts = "always"
[state.rival]
type = "fighter"
[state.last]
type = "row"
table = "spells"
lasts = "long rest"
[state.morale]
of = "side"
default = 2
lasts = "long rest"
[state.leader]
of = "side"
type = "fighter"
[state.signs]
of = "side"
type = "pool"
per = ["high", "low"]
default = 1
[state.omen]
of = "fight"
lasts = "always"
[state.pile]
of = "fight"
type = "pool"
per = 2
default = 1
[choices.use]
type = "row"
table = "spells"
reads = { rage = "me.rage" }
[choices.patient]
type = "fighter"
reads = { rage = "me.rage" }
[choices.mark]
type = "fighter"
reads = { rage = "me.rage" }
"""
SPELLS = {
    "Spark": {"power": 1, "kind": "high", "effect": "hurt(foe, this.power)", "cost": "me.rage + this.power"},
    "Chill": {"power": 2, "kind": "low", "effect": "give(foe, 'slowed', by=me); me.last = this", "cost": "me.dazed"},
    "Rest": {"power": 3, "kind": "wide", "effect": "", "cost": ""},
}
PICKS = ["self", "random", "nearest", "farthest", "weakest", "strongest", "most_hurt"]
_STACKS = ["replace", "ignore", "highest", "add"]
_ENDS = ["turn_start", "turn_end", "source_turn_start", "source_turn_end", "source_falls"]

_CHANCE = """
def symbols(n):
    result = roll_symbols("luck", boon=n % 2 + 1, bane=1)
    return result.hit - result.miss + 2 * result.star

def counts():
    pool = roll_each("2d3")
    return pool.count(3) - pool.count(1)

def card(deck):
    if len(deck) == 0:
        shuffle(deck)
    return draw(deck)
"""
COMES_ROUND = 'def no_three():\n    die = 3\n    while die == 3:\n        die = roll("d3")\n    return die\n'
CLOSED_FORM = 'def no_three():\n    return roll("d2")\n'

_ROLLS = [
    "symbols(<<local>>)",
    "counts()",
    'roll("d2", compound=2)',
    "card(<<who>>.deck).power",
    "card(fight.pile)",
    "<<who>>.aim[card(<<who>>.side.signs)]",
    'choose(<<who>>, "use", spells, usual="Chill").power',
    'sum(roll_each("2d2", compound=1))',
]
_NUMBERS = [
    "<<who>>.slots[<<n>> % 3 + 1]",
    "<<who>>.aim[<<word>>]",
    "<<who>>.scars[<<spell>>]",
    "<<who>>.side.morale",
    "other_side(<<who>>.side).morale",
    "fight.omen",
    "<<spell>>.power",
    "<<spell>>.cost(<<who>>)",
    "<<somebody>>.guard",
    "<<who>>.burning",
    "distance(me, <<somebody>>)",
    "[x, -1, y, 2][<<n>> % 4]",
    "sum([<<n>> for y in range(<<n>> % 3)])",
    "sum(k * y for k in [y for y in range(x % 3, 0, -1)])",
    "sum(k - x for y in [x, 1] for k in range(0, y % 5, 2) if k != 2)",
    "max(one.guard for one in <<group>>)",
    "min([k for k in <<who>>.slots if k > <<small>>])",
    "len(<<group>>)",
    "len(<<who>>.deck)",
    "len([word for word in stances if word in <<who>>.weapon.kinds])",
    "sum(me.aim[word] for word in foe.weapon.kinds)",
    'choose(<<who>>, "patient", roster(<<who>>.side), usual=<<rule>>).guard',
    'choose(<<who>>, "patient", [foe, me.rival, me], usual=foe.rival).rage',
    'choose(<<who>>, "use", [one for one in spells if one.power > <<local>> % 3], usual=me.last).power',
]
_TESTS = [
    "<<who>>.slowed",
    "(not <<who>>.rival)",
    "(<<who>>.side.leader == <<who>>)",
    '(<<spell>> == "Spark")',
    "(<<spell>> in <<who>>.known)",
    "(<<word>> in [one.kind for one in <<who>>.known])",
    "(<<who>> in <<group>>)",
    "any([<<test>> for k in range(2)])",
    "all([one.rage for one in <<group>>])",
    "standing(<<somebody>>)",
    '(status(<<somebody>>) == "down")',
    '(giver(<<who>>, "burning") == me)',
]
_ACTS = [
    "<<who>>.slots[<<local>> % 3 + 1] = <<n>> % 2",
    "<<who>>.aim[<<word>>] += <<n>> % 2",
    "<<who>>.scars[<<spell>>] = <<n>> % 2",
    "<<who>>.side.morale -= <<n>> % 2",
    "fight.omen = <<n>> % 3",
    "<<who>>.rival = <<somebody>>",
    "<<who>>.rival = foe if <<test>> else nobody",
    "<<who>>.side.leader = <<who>>",
    "<<who>>.last = <<spell>>",
    "<<who>>.last.effect(me, foe)",
    'choose(<<who>>, "use", <<who>>.known).effect(me, foe)',
    "x, y = y, <<n>>",
    "<<who>>.rage, x = x % 2, <<n>>",
    'give(<<who>>, "burning", by=me, value=<<n>> % 3)',
    'give(foe, "burning", by=me, value=<<n>> % 3 + 1, rounds=<<local>> % 2 + 1)',
    'give(<<who>>, "slowed", by=me, rounds=<<local>> % 2 + 1)',
    'lift(<<who>>, "burning")',
    "heal(<<somebody>>, <<n>> % 3)",
    "hurt(<<somebody>>, <<n>> % 3, by=<<who>>)",
    'tally("points", <<n>>, by=<<somebody>>)',
    "fall(<<somebody>>, <<way>>) ? <<n>> % 3 == 0",
    "revive(<<somebody>>, 2)",
    "restore(<<somebody>>) ? <<n>> % 3 == 0",
    "shuffle(<<who>>.deck)",
]
_FAULTS = ["me.slots[y % 2 * 4]", "[1, 2][y % 2 + 2]", "foe.rival.guard", "draw(fight.pile)", "me.scars[foe.last]"]
_GROUPS = [
    "party(me)",
    "downed(me)",
    "allies(foe)",
    "members(foe.side)",
    "roster(me.side)",
    "foes_near(me, foe, 1)",
    "allies_near(me, me, 1)",
    "everyone_near(foe, 2)",
]
_LOOPS = ["while", "while True", "step", "words", "entries", "rows", "group", "pair"]
# What each hook starts with, and how it comes by a fighter called `me`.
_HOOKS = {
    "fight_start()": ("", "everyone()"),
    "round_start()": ("", "everyone()"),
    "round_end()": ("", "everyone()"),
    "side_start(side)": ("", "members(side)"),
    "side_end(side)": ("", "members(side)"),
    "at_zero(me, excess)": ('fall(me, "dead" if excess > 1 else "down")\n', ""),
    "on_fall(me)": ("me.side.morale -= 1\n", ""),
    "turn_while_down(me)": ('if roll("d2") == 2:\n    revive(me)\n', ""),
    "on_heal(me, amount)": ("revive(me)\n", ""),
    "fight_end()": ("", "everyone()"),
    "short_rest(me)": ("heal(me, 2)\n", ""),
    "long_rest(me)": ("revive(me, 2)\n", ""),
}
_JUDGES = {
    "defeated(side)": 'return side.morale < 0 or all(status(k) not in ["standing", "down"] for k in roster(side))\n',
    "victorious(side)": "return fight.omen == 2 and sum(one.rage for one in members(side)) > 0\n",
}
# A pin's condition is checked against a place where its choice is made, so each has one.
_TURN = """
if False:
    choose(me, "use")
    choose(me, "patient", everyone())
say(f"{me} {me.health} {me.burning} {me.slowed + 0} {me.grit} {me.side.morale} {sum(me.slots)} {len(me.deck)}")
approach(me, 1, 1, 1)
foe = me
if len(foes(me)) > 0:
    foe = pick_foe(me, 9, 1) if me.hunts else choose(me, "mark", foes(me), usual="nearest")
    one_attack(me, foe)
    hurt(foe, 2 * round_number() - 2)
"""


@dataclass
class OpenFighter(RandomFighter):
    name: str
    known: list
    behind: int
    burning: int

    def __str__(self):
        more = f"known={';'.join(self.known)}, behind={self.behind}, burning={self.burning}"
        return f"{self.name}: {super().__str__()}, {more}"


class OpenPack(RandomPack):
    """One seed in four has health with entries, and one a loop that `comes_round`. One in nine `has_faults`."""

    def __init__(self, seed):
        self.seed, self.has_entries, self.comes_round = seed, seed % 4 == 2, seed % 4 == 1
        self.has_faults, self._seats = seed % 9 == 8, iter("ABCDE")
        super().__init__(seed, may_be_risky=False)
        self.rules = self._aimed(self.rules) + "\n" + (COMES_ROUND if self.comes_round else CLOSED_FORM)
        self.traits = {name: (side, when, self._aimed(do)) for name, (side, when, do) in self.traits.items()}
        self.spells = {
            name: row | {"effect": self._aimed(row["effect"]).replace("\n", "; ")} for name, row in SPELLS.items()
        }
        self.conditions = {
            "dazed": {"ends": ["turn_end"]},
            "hexed": {"ends": ["source_turn_start", "source_falls"]},
            "burning": self._condition(seed, takes="amount", max=3, fades=seed // 2 % 2),
            "slowed": self._condition(seed // 2 + 1),
        }

    def files(self):
        files = super().files()
        declared = files["game.toml"].replace("format = 1", 'format = 2\nways = ["bound"]')
        declared = declared.replace("default = 4,", "default = 4, per = 2," if self.has_entries else "default = 4,")
        for name in ("burning", "slowed"):
            keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in self.conditions[name].items())
            declared += f"[conditions.{name}]\n{keys}"
        rows = (f'{name},{r["power"]},{r["kind"]},"{r["effect"]}",{r["cost"]}\n' for name, r in self.spells.items())
        return files | {
            "game.toml": declared + DECLARATIONS,
            "spells.csv": "name,power,kind,effect,cost\n" + "".join(rows),
        }

    def _condition(self, number, **keys):
        keys |= {"stacks": _STACKS[number % 4], "lasts": self.random.choice(["fight", "short rest", "always"])}
        keys["ends"] = _ENDS[number % 7 :][:1]
        keys |= {"rounds": 2} if number % 3 == 0 else {}
        keys |= {"save": "roll('d2') > me.rage + 1"} if number % 3 == 1 else {}
        return keys | ({"each_turn": self._aimed("hurt(me, me.burning % 2)")} if number % 2 == 0 else {})

    def _aimed(self, text):
        """Where health has entries, each hurt and heal says which."""
        tree = ast.parse(text)
        for node in ast.walk(tree) if self.has_entries else ():
            if isinstance(node, ast.Call) and ast.unparse(node.func) in ("hurt", "heal"):
                node.keywords.insert(
                    0, ast.keyword("at", ast.parse("(me.guard + round_number()) % 2 + 1").body[0].value)
                )
        return ast.unparse(tree)

    def _dealt(self, forms):
        return forms[self.seed % HANDS :: HANDS]

    def _somebody(self):
        return self._pick("<<who>>", "(me.rival if me.rival else foe)", '(giver(me, "burning"))')

    def _spell(self):
        return self._pick(
            'spells["Spark"]', 'spells["Rest"]', "<<who>>.known[0]", '(me.last if me.last else spells["Chill"])'
        )

    def _group(self):
        return self.random.choice(_GROUPS)

    def _way(self):
        return self._pick('"down"', '"down"', '"fled"', '"dead"', '"bound"')

    def _rule(self):
        return f'"{self.random.choice([rule for rule in PICKS if rule != "random"])}"'

    def _is_new(self):
        return self.random.random() < 0.4

    def _roll(self):
        if self._rolls_left > 0 and self._is_new():
            self._rolls_left -= 1
            return self._pick(*_ROLLS)
        return super()._roll()

    def _n(self):
        if self._depth < 3 and self._is_new():
            return self._within(_NUMBERS)
        return super()._n()

    def _test(self):
        return self._within(_TESTS) if self._depth < 3 and self._is_new() else super()._test()

    def _within(self, forms):
        return self._nested(forms, forms)

    def _act(self):
        return self._guarded(self._pick(*_ACTS)) if self._is_new() else super()._act()

    def _guarded(self, act):
        act, _, test = act.partition(" ? ")
        return f"if {test}:\n    {act}" if test else act

    def _statement(self, leaving, depth):
        if depth == 0 and self.random.random() < 0.2:
            return self._loop(self.random.choice(_LOOPS), leaving)
        return super()._statement(leaving, depth)

    def _loop(self, kind, leaving):
        if kind == "pair":
            return self._pick("x, y = pair(me, foe, y, <<n>>)\n")
        heading = {
            "while": "turns = 0\nwhile turns < 2 and <<test>>:\n    turns += 1\n",
            "while True": "turns = 0\nwhile True:\n    turns += 1\n    if turns > 2 or <<test>>:\n        break\n",
            "step": "for k in range(<<n>> % 4, -1, -2):\n    x += k\n",
            "words": "for word in stances:\n    x += me.aim[word]\n",
            "entries": "for level in <<who>>.slots:\n    x += level\n",
            "rows": "for spell in spells:\n    x += spell.cost(foe)\n",
            "group": "for other in <<group>>:\n    x += other.guard\n",
        }[kind]
        return self._pick(heading) + indent(self._statement([*leaving, "break", "continue"], 2), "    ")

    def _rules(self):
        self._depth, self._uses_health, self._rolls_left = 1, True, 0
        pair = self._pick("if <<test>>:\n    return <<n>>, x\nreturn y % 3, <<n>>\n")
        # Hooks are written before there are functions to call, which would have them call themselves.
        text = self._function("pair(me, foe, x, y)", pair) + _CHANCE + self._hooks()
        return text + super()._rules()

    def _hooks(self):
        """The first seed of eight has none, and the second has all."""
        share, text = [0, 1, 0.3, 0.5, 0.7, 0.2, 0.5, 0.5][self.seed % HANDS], ""
        chosen = [heading for heading in (*_HOOKS, *_JUDGES) if self.random.random() < share]
        for heading, (start, group) in _HOOKS.items():
            # Without turns for the down, a side that is never defeated could leave a round with no turn in it.
            if heading in chosen or (heading == "turn_while_down(me)" and "defeated(side)" in chosen):
                self._depth = 2
                body = f"foe = {self._pick('me', 'me.rival if me.rival else me')}\nx = me.guard\ny = 1\n{start}"
                body += f'{self._act()}\nsay(f"{heading.partition("(")[0]} {{me}} {{x}}")\n'
                body = f"for me in {group}:\n{indent(body, '    ')}" if group else body
                text += "@depth(1)\n" + self._function(heading, body)
        return text + "".join(self._function(heading, _JUDGES[heading]) for heading in _JUDGES if heading in chosen)

    def _more_of_the_attack(self):
        self._depth, self._rolls_left = 2, 0
        lines = [f"x += {self._pick(form)}" for form in (*self._dealt(_ROLLS), *self._dealt(_NUMBERS))]
        lines += [f"x += len({group})" for group in self._dealt(_GROUPS)]
        lines += [f"y += {self._pick(form)} + 0" for form in self._dealt(_TESTS)]
        lines += [self._guarded(self._pick(form)) for form in self._dealt(_ACTS)]
        lines += ["x += no_three()"] if self.comes_round else []
        if self.has_faults:
            lines += ['slip = roll("d30")', *(f"if slip == {n}:\n    x = {one}" for n, one in enumerate(_FAULTS, 1))]
        loops = "".join(self._loop(kind, []) for kind in self._dealt(_LOOPS))
        return "\n".join(lines) + f'\n{loops}say(f"{{x}} {{y}}")\nhurt(foe, 1)\n'

    def _turn(self):
        return _TURN.lstrip()

    def _fighter(self):
        random, plain, seat = self.random, super()._fighter(), next(self._seats)
        for choice in random.choices(["use", "patient", "mark"], k=random.randint(1, 4)):
            bars, when = random.random() < 0.3, random.choice(["", "", "rage == 0"])
            named = [*SPELLS] if choice == "use" else ["self"]
            option = random.choice(named if bars else [*named, "random"] if choice == "use" else PICKS)
            plain.pins.append((choice, bars, option, when))
        plain.pins.append(("mark", False, PICKS[(self.seed + ord(seat)) % len(PICKS)], ""))
        plain.health = 2 if seat in "DE" else plain.health - self.has_entries
        known = random.sample(list(SPELLS), random.randint(1, 3))
        return OpenFighter(*vars(plain).values(), seat, known, random.choice([0, 0, 1, 2]), random.choice([0, 0, 2]))
