"""Games made from answers: enough of them to hold every pair of answers, and a slow twin of their attack."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from random import Random

from quintain.importer.questions import QUESTIONS, Question

MAIN = ("roll", "margin", "critical", "armor", "harm", "zero", "actions", "first", "levels", "abilities")
FURTHER = ("dice", "explodes", "defending", "ties", "extremes", "critical_on", "penalty_every", "repeats")
EVERY = (*MAIN, *FURTHER, "attribute", "shield")
# What stands for the answers that are not among a question's options.
OTHERS = {
    "dice": ["d20", "2d6", "d100", "4dF"],
    "critical_on": ["2"],
    "penalty_every": ["0", "1"],
    "actions": ["1", "3"],
    "repeats": ["2"],
    "levels": ["5"],
    "abilities": ["mana"],
    "shield": ["0", "1"],
}


def open_answers(name, question):
    if name == "dice" and question.options:
        return ["d6", "d10"]
    return [one for one in [*question.options, *OTHERS.get(name, ())] if one not in question.refused]


def random_game(random, names, wanted):
    """Random answers to these questions, with the wanted ones; or None if the earlier answers rule one out."""
    answers, given = {}, {}
    for name, ask in QUESTIONS.items():
        asked = ask(answers)
        options = open_answers(name, asked) if isinstance(asked, Question) and name in names else []
        if name in wanted and wanted[name] not in options:
            return None
        if options:
            given[name] = answers[name] = wanted.get(name) or random.choice(options)
        else:
            answers[name] = asked.usual if isinstance(asked, Question) else asked.implied
    return given


@cache
def pairwise_games(names):
    """Each pair of answers to these questions that can go together is in one of these games."""
    random = Random(1)
    candidates = [random_game(random, names, {}) for _ in range(1_500 if names == MAIN else 30_000)]
    pairs = [set(combinations(game.items(), 2)) for game in candidates]
    left, games = set().union(*pairs), []
    while left:
        best = max(range(len(candidates)), key=lambda at: len(pairs[at] & left))
        games.append(candidates[best])
        left -= pairs[best]
    return games


def die(faces):
    return {face: Fraction(1, len(faces)) for face in faces}


def combined(change, *rolls):
    chances = Counter()
    for outcomes in product(*(roll.items() for roll in rolls)):
        chance = Fraction(1)
        for _, one in outcomes:
            chance *= one
        chances[change(*(outcome for outcome, _ in outcomes))] += chance
    return chances


def exploding(sides, score, depth):
    if not depth:
        return combined(score, die(range(1, sides + 1)))
    more = exploding(sides, score, depth - 1)
    return combined(lambda face, rest: score(face) + rest * (face == sides), die(range(1, sides + 1)), more)


def successes(game, dice):
    one = exploding(game.check.highest, lambda face: int(face >= game.success), 5 * (game.explodes == "yes"))
    total = {0: Fraction(1)}
    for _ in range(dice):
        total = combined(int.__add__, total, one)
    return total


def to_hit(game, bonus, defense):
    """The chance of each outcome: None for a miss, or else the margin and whether it is critical."""
    if not game.rolls:
        return {(0, False): Fraction(1)}
    dice, tie = game.check, game.ties != "defender"

    def outcome(margin, is_best=False, is_doubles=False, always=None):
        if not (margin > 0 or (margin == 0 and tie) if always is None else always):
            return None
        margin //= 10 if dice.is_percentile else 1
        if game.critical_on.isdigit():
            return margin, margin >= int(game.critical_on)
        return margin, {"best": is_best, "doubles": is_doubles, "": False}[game.critical_on]

    if game.roll == "step":
        sides = int(game.skill[1:])
        rolled = exploding(sides, int, 5 * (game.explodes == "yes"))
        return combined(lambda total: outcome(total + bonus - defense, total >= sides), rolled)
    bonus += int(game.skill)
    if game.roll == "pool":
        mine = successes(game, max(1, bonus - defense * (game.defending == "penalty")))
        theirs = successes(game, defense * (game.defending == "roll"))
        needed = max(1, defense) if game.defending == "threshold" else 1
        return combined(lambda won, lost: outcome(won - lost - needed), mine, theirs)

    def thrown(faces, other):
        total, is_under = sum(faces), game.roll == "under"
        margin = total + bonus - defense - (other if game.roll == "opposed" else 0)
        if is_under:
            margin = bonus - defense * (game.defending == "penalty") - total
        best, worst = (dice.lowest, dice.highest) if is_under else (dice.highest, dice.lowest)
        always = {best: True, worst: False}.get(total) if game.extremes == "yes" else None
        if game.defending == "roll" and other <= defense:
            return None
        is_doubles = total % 11 == 0 if dice.is_percentile else len(set(faces)) < len(faces)
        return outcome(margin, abs(total - best) < (5 if dice.is_percentile else 1), is_doubles, always)

    hands = combined(lambda *faces: tuple(sorted(faces)), *[die(dice.faces)] * dice.number)
    is_opposed = game.roll == "opposed" or game.defending == "roll"
    return combined(thrown, hands, combined(sum, hands) if is_opposed else {0: 1})


def harm(game, sides):
    """The chances of the harm that a usual fighter does to another, with a weapon of one die and 1 more."""
    power = {where: game.power * (game.attribute in (where, "both")) for where in ("hit", "damage")}
    defense = game.defense + (int(game.protection) if game.armor == "harder" else 0)
    armor = {int(game.protection) if game.armor == "subtracts" else 0: 1}
    if soak := game.soak_dice:
        armor = combined(lambda *faces: sum(map(soak.modifiers[0], faces)), *[die(soak.faces)] * soak.count)
    elif game.armor == "rolled":
        armor = die(range(1, int(game.protection[1:]) + 1))
    weapon = die(range(1, sides + 1))
    dice = combined(lambda *faces: faces, weapon, weapon if game.critical == "double-dice" else {0: 1})

    def dealt(hit, faces, soaked, is_head):
        if hit is None:
            return 0
        margin, critical = max(0, hit[0]), game.critical if hit[1] else ""
        rolled = {"double-dice": sum(faces) + 1, "double-roll": 2 * faces[0] + 2, "maximum": sides + 1}
        total = rolled.get(critical, faces[0] + 1) + power["damage"]
        total += {"adds": margin, "half": margin // 2, "net-hits": margin + 1}.get(game.margin, 0)
        total = total * (2 if critical == "double-total" else 1) - soaked * (critical != "ignores-armor")
        return max(0, total) * (1 + is_head) // max(1, game.threshold)

    head = {False: Fraction(9, 10), True: Fraction(1, 10)} if game.harm == "locations" else {False: 1}
    return {
        total: chance
        for total, chance in combined(dealt, to_hit(game, power["hit"], defense), dice, armor, head).items()
        if chance
    }
