"""Small packs made from a seed, whose rules mean the same when they are read as Python."""

from dataclasses import dataclass
from random import Random
from textwrap import indent

from quintain.packs.files import Pack, PackLayer
from quintain.packs.game import load_game

DECLARATIONS = """
format = 1
name = "Random"
initiative = "{initiative}"
[tables.weapons.columns]
damage = {{ type = "dice" }}
bonus = {{}}
kinds = {{ type = "words", options = ["high", "low", "wide"] }}
[tables.levels]
columns = {{ start = {{}}, bonus = {{}} }}
lookup = {{ column = "start", min = 0, max = 4 }}
[fields]
weapon = {{ type = "row", table = "weapons", scope = "held" }}
spares = {{ type = "rows", table = "weapons", most = 2 }}
health = {{ type = "pool", default = 4, min = 1 }}
grit = {{ type = "pool", default = 2 }}
guard = {{ default = 2 }}
[derived]
poise = {{ formula = "guard - grit" }}
[state]
rage = {{}}
marked = {{ per_foe = true }}
[conditions]
dazed = {{ ends = ["turn_end"] }}
hexed = {{ ends = ["source_turn_start", "source_falls"] }}
[choices]
stance = {{ options = ["high", "low", "wide"], reads = {{ guard = "foe.guard", rage = "me.rage" }} }}
boost = {{ type = "number", reads = {{ guard = "foe.guard", rage = "me.rage" }} }}
brace = {{ type = "yes/no", reads = {{ guard = "foe.guard", rage = "me.rage" }} }}
[measures]
damage = {{ counts_hurt = true }}
points = {{}}
[points]
hit = {{ reads = ["y"], changes = ["x"] }}
"""
WEAPONS = {
    "Rod": {"damage": "d2", "bonus": 1, "kinds": ("high",), "KEEN": 2, "STOUT": 0},
    "Hook": {"damage": "d3-1", "bonus": -1, "kinds": ("low", "wide"), "KEEN": 1, "STOUT": 3},
    "Peg": {"damage": "2", "bonus": 0, "kinds": (), "KEEN": 0, "STOUT": 1},
}
LEVELS = {0: 1, 2: -2, 3: 3}
_OPTIONS = {"stance": ["high", "low", "wide"], "boost": [0, 1, 2], "brace": [True, False]}


@dataclass
class RandomFighter:
    """Each pin is its choice, whether it bars, its option and its condition."""

    weapon: str
    spares: list
    health: int
    guard: int
    dazed: bool
    pins: list

    def __str__(self):
        pins = [f"{c}{'!=' if bars else '='}{option}{when and f' if {when}'}" for c, bars, option, when in self.pins]
        fields = f"spares={';'.join(self.spares) or '-'}, health={self.health}, guard={self.guard}, dazed={self.dazed}"
        return ", ".join([self.weapon, fields, *pins])


class RandomPack:
    """One seed in four is `risky`: its rules may overflow, divide by zero or refuse."""

    def __init__(self, seed, party=False, may_be_risky=True):
        self.random, self.risky, self.party = Random(seed), may_be_risky and seed % 4 == 3, party
        self.initiative = self.random.choice(["once", "every_round"])
        self._rolls_left = 4
        self._calls, self._sources = [], []
        self.traits = {name: self._trait() for name in ("KEEN", "STOUT")}
        self.rules = self._rules()
        self.fighters = [self._fighter() for _ in range(5)]

    def game(self):
        files = tuple((name, text.encode()) for name, text in self.files().items())
        return load_game(Pack((PackLayer("random", files),)))

    def files(self):
        traits = "".join(
            f'[traits.{name}]\ntakes = "amount"\nat = "hit"\nside = "{side}"\nwhen = \'{when}\'\ndo = \'{do}\'\n'
            for name, (side, when, do) in self.traits.items()
        )
        weapons = "".join(
            f"{name},{row['damage']},{row['bonus']},{'/'.join(row['kinds'])},KEEN {row['KEEN']}|STOUT {row['STOUT']}\n"
            for name, row in WEAPONS.items()
        )
        return {
            "game.toml": DECLARATIONS.format(initiative=self.initiative) + traits,
            "levels.csv": "name,start,bonus\n" + "".join(f"L{at},{at},{bonus}\n" for at, bonus in LEVELS.items()),
            "random.rules": self.rules,
            "weapons.csv": "name,damage,bonus,kinds,traits\n" + weapons,
        }

    def _pick(self, *forms):
        """One of the forms, with each of its <marks> filled in at random."""
        first, *rest = self.random.choice(forms).split("<<")
        filled = (getattr(self, f"_{part.split('>>')[0]}")() + part.split(">>", 1)[1] for part in rest)
        return first + "".join(filled)

    def _nested(self, simple, compound):
        self._depth += 1
        text = self._pick(*(compound if self.random.random() < 1.1 - 0.3 * self._depth else simple))
        self._depth -= 1
        return text

    def _who(self):
        return self.random.choice(["me", "foe"])

    def _small(self):
        return str(self.random.randint(0, 3))

    def _local(self):
        return self.random.choice("xy")

    def _word(self):
        return f'"{self.random.choice(_OPTIONS["stance"])}"'

    def _roll(self):
        self._rolls_left -= 1
        if self._rolls_left < 0:
            return self._small()
        return self._pick(
            'roll("d2")',
            'roll("d3")',
            'roll("d3-d2")',
            "roll(<<who>>.weapon.damage)",
            "roll(d(<<n>> % 4))",
            'roll("d2", times=<<n>> % 3)',
            'roll("2d2", best=1)',
            'roll("d3", reroll=1, least=<<n>> % 3)',
            'roll("2d2", count=2)',
            'roll("d2", explode=1)',
            'roll_each("2d2")[<<n>> % 2]',
        )

    def _n(self):
        simple = ["<<local>>"] * 4 + ["<<small>>", "-<<small>>", "<<roll>>", "<<roll>>"]
        simple += [f"<<who>>.{name}" for name in ("rage", "grit", "guard", "poise", "weapon.bonus", "weapon.KEEN")]
        compound = ["(<<n>> + <<n>>)", "(<<n>> - <<n>>)"] * 2 + [
            "(<<n>> + <<roll>>)",
            "(<<n>> * <<n>> % 7)",
            "(<<n>> // -2)",
            "(<<n>> % -3)",
            "divide_up(<<n>>, -2)",
            "divide_up(<<n>>, 3)",
            "min(<<n>>, <<n>>)",
            "max(<<n>>, <<n>>, 0)",
            "abs(<<n>>)",
            "clamp(<<n>>, -1, <<n>>)",
            "(<<n>> if <<test>> else <<n>>)",
            "(<<test>> + 0)",
            "levels[<<n>>].bonus",
            "<<who>>.spares[<<n>>].bonus",
            "len(<<who>>.spares)",
            "me.marked[foe]",
            "maximum(<<who>>.grit)",
            'choose(<<who>>, "boost", range(<<small>> - 1, 3), usual=<<n>>)',
            *self._calls,
        ]
        compound += ["<<who>>.health"] * self._uses_health
        compound += ["(<<n>> // <<n>>)", "(<<n>> % <<n>>)", "(<<n>> * 400000000)"] * self.risky
        return self._nested(simple, compound)

    def _test(self):
        simple = ["(<<n>> < <<n>>)", "(<<n>> >= <<n>>)", "(<<n>> == <<n>>)", "<<who>>.dazed", "<<who>>.hexed"]
        compound = [
            "(<<n>> <= <<n>> < <<n>>)",
            "(<<n>> + <<roll>> > <<roll>>)",
            "(<<n>> != <<n>>)",
            "(<<n>> in [<<n>>, 1])",
            "(<<test>> and <<test>>)",
            "(<<test>> or <<test>>)",
            "(not <<test>>)",
            "(not <<n>>)",
            "(<<word>> in <<who>>.weapon.kinds)",
            '(giver(foe, "hexed") == me)',
            'choose(<<who>>, "brace", usual=<<test>>)',
            '(choose(<<who>>, "stance", {"low": <<test>>, "high": True, "wide": <<test>>}, <<word>>) == <<word>>)',
        ]
        return self._nested(simple, compound)

    def _act(self):
        acts = ["<<local>> = <<n>>", "<<local>> += <<n>>"] * 3 + [
            "<<who>>.rage = <<n>> % 2",
            "<<who>>.grit = <<n>> % 2",
            "me.marked[foe] = <<n>> % 2",
            "hurt(foe, <<n>> % 4)",
            "hurt(<<who>>, <<n>> % 2)",
            'tally("points", <<n>>)',
            'say(f"{x} {y} {me.rage}")',
            'give(<<who>>, "dazed")',
            'give(foe, "hexed", by=me)',
            'lift(<<who>>, "hexed")',
            "push(foe, 3 - gap(foe))",
        ]
        acts += ["heal(<<who>>, <<n>>)"] * self._uses_health
        acts += ['require(<<test>> or <<test>>, f"Refused at {x}.")'] * self.risky
        acts += ["engage(<<who>>, <<who>>)", "move(<<who>>, <<n>>)", "foe = nearest_foe(foe)"] * self.party
        return self._pick(*acts)

    def _block(self, leaving, depth=0):
        return "".join(self._statement(leaving, depth) for _ in range(self.random.randint(1, 3 if depth else 4)))

    def _statement(self, leaving, depth):
        def body(*more):
            return indent(self._block([*leaving, *more], depth + 1), "    ")

        kind = self.random.randrange(10) if depth < 2 else 9
        if kind == 0:
            return f"if {self._test()}:\n{body()}"
        if kind == 1:
            return f"if {self._test()}:\n{body()}elif {self._test()}:\n{body()}else:\n{body()}"
        if kind == 2:
            source = self._pick("range(2)", "range(1, <<n>> % 4)", *self._sources)
            name = self.random.choice(["y", f"item{depth}"])
            total = f"total{depth}"
            loop = f"for {name} in {source}:\n    {total} += {name}\n{body('break', 'continue')}"
            return f"{total} = {self._small()}\n{loop}x += {total}\n"
        if kind == 3 and not depth:
            source, step = self.random.choice(
                [("row in me.spares", "row.bonus"), ("one in everyone()", "one.rage"), ("one in foes(me)", "one.guard")]
            )
            return f"for {source}:\n    x += {step}\n{body('break', 'continue')}"
        if kind == 4 or (depth and self.random.random() < 0.2):
            return f"if {self._test()}:\n    {self._pick(*leaving)}\n"
        return f"{self._act()}\n"

    def _function(self, heading, body):
        return f"def {heading}:\n{indent(body, '    ')}\n\n"

    def _trait(self):
        self._depth, self._uses_health = 1, False
        do = self._pick("x += amount", "x = x * amount % 5", "foe.rage = (x + amount) % 2", "hurt(me, amount % 2)")
        return self.random.choice(["attacker", "defender"]), self._pick("y > 0", "x != amount", "me.grit < 2"), do

    def _rules(self):
        self._depth, self._uses_health = 0, self.random.random() < 0.3
        text = self._function("sum_of(me, foe, x, y=-1)", self._pick("return <<n>>\n"))
        self._calls += ["sum_of(me, foe, <<n>>)", "sum_of(foe, me, y, y=<<n>>)"]
        self._rolls_left = 1
        text += self._function("helper(me, foe, x, y)", self._block(["return <<n>>"]) + "return x\n")
        self._calls += ["helper(me, foe, x, <<n>>)", "helper(foe, me, <<n>>, y)"]
        steps = f"yield x\n{self._block(['return', 'yield y % 3'], 1)}for n in range(y % 3):\n    yield n + x % 2\n"
        text += self._function("steps(me, foe, x, y)", steps)
        self._sources += ["steps(me, foe, x, y)", 'roll_each("d2", times=<<n>> % 3)']
        echo = f"{self._act()}\nif {self._test()}:\n    echo(foe, me, y, x)\n"
        text += "@depth(2)\n" + self._function("echo(me, foe, x, y)", echo)
        self._rolls_left = 2
        # Every attack has rolls that the compiler can join, and a loop that changes what was known before it.
        attack = "x = 2\ny = me.guard\n" + self._pick(
            'x = <<n>> - roll("d3")\n',
            'x = roll("d2") - <<n>> - roll("d3")\n',
            'if roll("d2") + <<n>> > roll("d3"):\n    x = <<n>>\n',
        )
        attack += self._pick("z = <<small>>\nfor n in range(y):\n    z += n + 1\ny = z\n") + self._block(["return"])
        attack += self._more_of_the_attack()
        attack += 'at("hit")\necho(me, foe, x, y)\ntally("points", y)\nhurt(foe, x % 3)\n'
        text += self._function("one_attack(me, foe)", attack)
        text += self._function("initiative(me)", self._pick("return me.grit\n", 'return roll("d2") + me.guard\n'))
        # A pin's condition is checked against a place where its choice is made, so each has one.
        choices = 'choose(me, "stance")\n    choose(me, "brace")\n    choose(me, "boost", range(1))\n'
        text += self._function("between_attacks(me, foe)", f"if False:\n    {choices}")
        return text + self._function("turn(me)", self._turn())

    def _more_of_the_attack(self):
        return ""

    def _turn(self):
        foes = "for foe in sweep_from(me, pick_foe(me, 2, 1), 2):\n        engage(me, foe)"
        foes = foes if self.party else "if True:\n        foe = pick_foe(me, 2, 1)"
        return f"approach(me, 1, 1, 1)\nif can_reach(me, 2, 1):\n    {foes}\n        one_attack(me, foe)\n"

    def _fighter(self):
        random, pins = self.random, []
        for choice in random.choices(list(_OPTIONS), k=random.randint(0, 4)):
            when = random.choice(["", "", "guard > 1", "rage == 0", "rage or guard == 1"])
            pins.append((choice, random.random() < 0.3, random.choice(_OPTIONS[choice]), when))
        weapon, *spares = random.sample(list(WEAPONS), random.randint(1, 3))
        return RandomFighter(weapon, spares, random.randint(2, 5), random.randint(1, 3), random.random() < 0.3, pins)
