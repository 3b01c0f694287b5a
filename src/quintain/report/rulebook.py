"""A game's answers as plain sentences, and one attack worked through."""

from collections.abc import Iterator

from quintain.errors import listed
from quintain.formats import counted
from quintain.importer.answers import MOVE_AND_ACTION, Answers
from quintain.importer.records import ImportedSheet
from quintain.tabletop.attack import RolledAttack

_CRITICALS = {
    "double-dice": "rolls twice as many dice, so that a weapon of d8+1 deals 2d8+1",
    "double-roll": "doubles the weapon's own damage, so that a weapon of d8+1 deals 2 × (d8+1)",
    "double-total": "doubles all that the hit deals",
    "maximum": "deals the weapon's highest damage",
    "ignores-armor": "ignores armor",
}
_ZEROS = {
    "out": "is out of the fight",
    "dies": "is dead",
    "dying": "falls, and makes a save each turn: three failures kill it, and three successes leave it stable",
    "save": "falls unless it makes a save, and must save again whenever it is hurt",
}


def rule_sentences(answers: Answers, sheet: ImportedSheet | None) -> Iterator[str]:
    """A short paragraph for each part of the rules."""
    for sentences in _to_hit, _damage, _harm, _turns:
        yield " ".join(sentences(answers))
    if answers.levels:
        gains = [f"Each adds {answers.growth} to its {_health_noun(answers)}"] if answers.growth else []
        step = f"+{answers.check.step} to hit" if answers.rolls else "+1 to damage"
        gains.append(f"{'every' if gains else 'Every'} two gained give {step}")
        yield f"There are {answers.levels} levels, and a usual fighter is at the first. {', and '.join(gains)}."
    yield from ability_sentences(answers, sheet)
    if answers.has_saves and not answers.has_abilities:
        yield _save(answers)
    yield (
        "You were not asked about these: everyone stands on a line, and a move is 6 squares. A shot is hindered at "
        f"long range, or with a foe next to the shooter. {_edge(answers)}"
    )


def ability_sentences(answers: Answers, sheet: ImportedSheet | None) -> Iterator[str]:
    if not answers.has_abilities:
        return
    first = sheet.abilities[0].name if sheet and sheet.abilities else "NAME"
    armor = " Only one that is rolled as an attack meets armor." if answers.soaks else ""
    yield (
        f'A fighter who is given abilities, as in "abilities={first}", has {answers.points} {answers.abilities} to pay '
        f"for them. Using one takes an action.{armor} An area spares allies. A fighter usually takes the first of its "
        "abilities that would do something, and heals those at half or less."
    )
    if answers.threshold > 1:
        yield f"Healing, and damage that comes each turn, also count one wound for each full {answers.threshold}."
    if others := [one.name for one in (sheet.abilities if sheet else ()) if not one.damage]:
        yield f"The study compares only abilities that deal damage. Try {listed(others)} with `duel` or `fight`."
    if dear := [one.name for one in (sheet.abilities if sheet else ()) if one.cost > answers.points]:
        yield f"That is too little {answers.abilities} ever to use {listed(dear)}."
    yield _save(answers)


def example_sentences(rolled: RolledAttack) -> Iterator[str]:
    yield f"A usual fighter with the {rolled.attacker} attacks the {rolled.target}."
    yield from (event.text for event in rolled.log)
    yield from map(str, rolled.changes)


def _to_hit(answers: Answers) -> Iterator[str]:
    if not answers.rolls:
        yield "Every attack hits."
        return
    bonuses = [f"its skill ({answers.skill})"] if answers.roll != "step" else []
    if answers.attribute in ("hit", "both"):
        bonuses.append(f"its power ({answers.power}; agility for a shot)")
    added, defense = listed([*bonuses, "its weapon's bonus"]), f"the foe's defense ({answers.defense})"
    beats = "reaches" if answers.ties == "attacker" else "beats"
    again = ", rolling again and adding on its highest face" if answers.explodes == "yes" else ""
    match answers.roll, answers.defending:
        case "target", _:
            yield f"An attacker rolls {answers.dice} and adds {added}. It hits if that {beats} {defense}."
        case "step", _:
            yield f"An attacker rolls its skill die ({answers.skill}){again}, and adds {added}."
            yield f"It hits if that {beats} {defense}."
        case "opposed", _:
            yield f"An attacker rolls {answers.dice} and adds {added}."
            yield f"It hits if that {beats} the foe's {answers.dice} and defense ({answers.defense})."
        case "under", "penalty":
            yield f"An attacker hits if {answers.dice} shows no more than the sum of {added}, less {defense}."
        case "under", _:
            yield f"An attacker hits if {answers.dice} shows no more than the sum of {added}."
            yield f"The foe then avoids the hit if {answers.dice} shows no more than its defense ({answers.defense})."
        case _:
            yield from _pool(answers, added, defense)
    if answers.extremes == "yes":
        best, worst = sorted([answers.check.lowest, answers.check.highest], reverse=answers.roll != "under")
        unless = ", unless it is avoided" if answers.defending == "roll" else ""
        yield f"A roll of {best} always hits{unless}, and a roll of {worst} always misses."
    if answers.armor == "harder":
        yield f"Armor ({answers.protection}) adds to defense."
    if answers.shield:
        yield f"A shield adds {answers.shield} to defense, and rules out a weapon that needs two hands."


def _pool(answers: Answers, added: str, defense: str) -> Iterator[str]:
    less = f", less {defense}" if answers.defending == "penalty" else ""
    yield f"An attacker rolls a {answers.dice} for each point of {added}{less}; always at least one."
    yield f"Each {answers.success} or more is a success."
    if answers.explodes == "yes":
        yield f"Each {answers.check.highest} adds another die."
    if answers.defending == "threshold":
        yield f"It hits with as many successes as {defense}, and at least one."
    elif answers.defending == "roll":
        yield f"The foe rolls its defense ({answers.defense}) in dice, and the attacker hits if it has more successes."
    else:
        yield "One success hits."


def _margin(answers: Answers) -> str:
    if answers.roll == "pool":
        return "the successes beyond those needed"
    return f"how much the roll had to spare{', in tens' if answers.check.is_percentile else ''}"


def _damage(answers: Answers) -> Iterator[str]:
    parts = ["the weapon's damage"]
    if answers.attribute in ("damage", "both"):
        parts.append(f"the attacker's power ({answers.power}; agility for a shot)")
    if answers.margin == "net-hits":
        less = ", less the foe's" if answers.defending == "roll" else ""
        parts.append(f"the net hits, which are all of the attacker's successes{less}")
    elif answers.margin != "nothing":
        parts.append("the margin" if answers.margin == "adds" else "half the margin, rounded down")
    yield f"A hit deals {' plus '.join(parts)}."
    if answers.margin in ("adds", "half") or answers.critical_on.isdigit():
        yield f"The margin is {_margin(answers)}."
    if answers.has_criticals:
        yield f"A hit {_critical_on(answers)} is critical, and {_CRITICALS[answers.critical]}."
    if len(parts) > 1 and answers.critical in ("double-dice", "double-roll"):
        yield "What is added to the weapon's damage counts once."
    if answers.soak_dice:
        yield f"The foe rolls its armor ({answers.protection}), and each success takes 1 off the damage."
    elif answers.soaks:
        rolled = "is rolled, and taken" if answers.armor == "rolled" else "is taken"
        yield f"Armor ({answers.protection}) {rolled} off each hit."
    if answers.shield and not answers.rolls:
        yield f"A shield adds {answers.shield} to armor, and rules out a weapon that needs two hands."


def _critical_on(answers: Answers) -> str:
    dice = answers.check
    if answers.critical_on == "doubles":
        return "with 11, 22, 33 and so on" if dice.is_percentile else "with two dice alike"
    if answers.critical_on != "best":
        return f"with a margin of {answers.critical_on} or more"
    if answers.roll == "step":
        return "with the die's highest face"
    if dice.is_percentile:
        return "with a roll of 5 or less" if answers.roll == "under" else "with a roll of 96 or more"
    return f"with a roll of {dice.lowest if answers.roll == 'under' else dice.highest}"


def _health_noun(answers: Answers) -> str:
    return "hit points" if answers.health_name == "health" else answers.health_name


def _harm(answers: Answers) -> Iterator[str]:
    if answers.harm == "wounds":
        each = f"Each full {answers.threshold} damage" if answers.threshold > 1 else "Each point of damage"
        yield f"{each} from one blow is a wound, and a usual fighter can take {answers.health}."
    elif answers.harm == "stamina":
        yield f"Damage comes off stamina ({answers.health}), which a short rest gives back."
        yield f"Each point after that is an injury, and a usual fighter can take {answers.injuries}."
    else:
        yield f"Damage comes off hit points ({answers.health})."
    if answers.harm == "locations":
        yield "A d10 says where a blow lands: a leg on 1 or 2, an arm on 3 or 4,"
        yield "and the head, for double damage, on 10."
        yield "A blow of a third of a fighter's hit points cripples a limb: an arm hinders its attacks,"
        yield "and a leg halves its moves."
    if every := answers.penalty_every:
        one, many = ("wound", "wounds") if answers.harm == "wounds" else ("injury", "injuries")
        size, what = (answers.check.step, "roll to hit") if answers.rolls else (1, "damage")
        takes = f"Every {every} {many} take" if every > 1 else f"Each {one} takes"
        yield f"{takes} {size} {'die from its pool' if answers.roll == 'pool' else f'off its {what}'}."
    yield f"A fighter who can take no more {_ZEROS[answers.zero]}."
    if answers.zero == "dying" and answers.has_abilities:
        yield "Healing gets it up."


def _turns(answers: Answers) -> Iterator[str]:
    if answers.actions == MOVE_AND_ACTION:
        yield "A turn is one move and then one action, such as an attack."
    else:
        yield f"A turn is {counted(int(answers.actions), 'action')}, and a move or an attack takes one."
        if answers.repeats.isdigit():
            yield f"An attack has −{answers.repeats} for each earlier one in the turn."
        elif answers.actions != "1":
            yield "Any number of them can be attacks." if answers.repeats == "free" else "Only one can be an attack."
    rolled = f"Each fighter rolls {answers.initiative_dice} and adds its agility"
    yield {
        "rolled": f"{rolled}, once, and the highest goes first.",
        "every-round": f"{rolled}, every round, and the highest goes first.",
        "fastest": "The most agile goes first, and ties go to chance.",
        "sides": "One whole side goes first, by even chance.",
        "players": "The players' side, which is side A, goes first.",
    }[answers.first]


def _save(answers: Answers) -> str:
    number = answers.save_number
    made = {
        "under": f"{answers.dice} shows no more than the fighter's save ({number})",
        "pool": f"the fighter's save (2) in {answers.dice}s gives a success",
        "step": f"the fighter's save die (d6) shows {number} or more",
    }.get(answers.roll, f"{answers.check} and the fighter's save (0) reach {number}")
    return f"A save is made if {made}."


def _edge(answers: Answers) -> str:
    return {
        "pool": "A hindrance takes two dice away.",
        "step": "A hindered attack takes the worse of two rolls.",
        "none": "A hindered attack takes the worse of two rolls for damage.",
    }.get(answers.roll, "A hindered attack rolls one more die, and drops the best.")
