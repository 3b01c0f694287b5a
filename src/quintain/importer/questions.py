"""The questions that describe a game: what is asked, when, and which answers go together.

Nothing here knows how it is asked. A front end calls `next_question` and `with_answer` in turn, and then `settle`.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from quintain.errors import QuintainError, did_you_mean, listed
from quintain.importer.answers import MOVE_AND_ACTION, Answers, CheckDice, armor_roll, check_dice

GivenAnswers = Mapping[str, str]

USUAL_POOL = "mana"

_NO_ROLL = "there is no roll to hit"
_YES_OR_NO = {"yes": "", "no": ""}
_SPELLINGS = {"y": "yes", "n": "no", "true": "yes", "false": "no", "hp": "hit-points"}
_SPELLINGS |= dict.fromkeys(["net", "net-successes"], "net-hits")
_STEP_DICE = ("d4", "d6", "d8", "d10", "d12", "d20")
_TAKEN_NAMES = """
    abilities action afflicted agility ammo armor attacked behind bleeding blessed body carry damage defense
    description endurance failures fired focus health lamed level maimed move name natural opened patient penalty
    power prone routine save shaken shield side since_reload skill skirmisher slowed source speed spent stamina stunned
    successes surged text training traits unloaded use warded weapon wounds
"""


@dataclass(frozen=True)
class Question:
    """A question as it stands after some answers.

    It takes one of its `options`, each with its meaning; or a number in `numbers`; or text that `other` describes,
    which `pattern` matches or, with `takes_roll`, is any roll. `refused` has the reason against each answer that cannot
    go with the earlier ones, and `advice` is for one that is not understood.
    """

    text: str
    usual: str
    options: Mapping[str, str] = field(default_factory=dict)
    numbers: range = range(0)
    pattern: str = ""
    other: str = ""
    refused: Mapping[str, str] = field(default_factory=dict)
    name: str = ""
    takes_roll: bool = False
    advice: str = ""

    @property
    def open_options(self) -> dict[str, str]:
        return {option: meaning for option, meaning in self.options.items() if option not in self.refused}

    @property
    def takes(self) -> str:
        """All that it takes, for a sentence."""
        numbers = [f"a number from {self.numbers[0]} to {self.numbers[-1]}"] if self.numbers else []
        return listed([*self.open_options, *numbers, *filter(None, [self.other])], "or")


@dataclass(frozen=True)
class Moot:
    """Why a question is not asked. `implied` is the one answer that may still be given."""

    reason: str
    implied: str = ""


def _dice_of(given: GivenAnswers) -> CheckDice:
    return check_dice(given["dice"]) or CheckDice(1, "20")


def _roll(_: GivenAnswers) -> Question:
    options = {
        "target": "dice and a bonus, against a number",
        "under": "dice, under the attacker's skill",
        "pool": "a pool of dice, counting successes",
        "step": "a die that grows with skill, against a number",
        "opposed": "both sides roll, and the higher wins",
        "none": "no roll: every attack hits",
    }
    return Question("How is an attack rolled?", "target", options)


def _dice(given: GivenAnswers) -> Question | Moot:
    match given["roll"]:
        case "none":
            return Moot(_NO_ROLL)
        case "step":
            return Moot("each fighter's skill is its die, which --skill gives")
        case "pool":
            return Question("Which die is the pool made of?", "d6", dict.fromkeys(_STEP_DICE, ""))
    usual = {"target": "d20", "under": "d100", "opposed": "2d6"}[given["roll"]]
    refused = {f"{number}dF": "Fudge dice have no numbers to roll under" for number in ("", 2, 3, 4)}
    return Question(
        "Which dice are rolled to hit?",
        usual,
        pattern=r"[2-4]?d(?:[2-9]|[1-9]\d|100|F)",
        other="up to four like dice, such as d20, 2d6, d100 or 4dF",
        refused=refused if given["roll"] == "under" else {},
    )


def _success(given: GivenAnswers) -> Question | Moot:
    if given["roll"] != "pool":
        return Moot("only a pool counts successes")
    sides = _dice_of(given).highest
    return Question("What is the lowest face that is a success?", str(sides - sides // 3 + 1), {}, range(2, sides + 1))


def _explodes(given: GivenAnswers) -> Question | Moot:
    if given["roll"] not in ("step", "pool"):
        return Moot("only a pool, or a die that grows, can explode", "no")
    return Question("Does a die on its highest face roll again?", "no", _YES_OR_NO)


def _defending(given: GivenAnswers) -> Question | Moot:
    if given["roll"] == "under":
        options = {
            "penalty": "it is taken off the attacker's skill",
            "roll": "the defender rolls under it to avoid a hit",
        }
    elif given["roll"] == "pool":
        options = {
            "penalty": "it takes dice out of the pool",
            "threshold": "it is the number of successes needed",
            "roll": "the defender rolls that many dice, whose successes cancel",
        }
    else:
        return Moot("only rolling under, and a pool, have several ways to defend")
    return Question("How does the defender's defense count?", "penalty", options)


def _ties(given: GivenAnswers) -> Question | Moot:
    if given["roll"] not in ("target", "step", "opposed"):
        return Moot("this roll compares no totals")
    usual = "defender" if given["roll"] == "opposed" else "attacker"
    return Question("Who wins a tie?", usual, {"attacker": "a tie hits", "defender": "a tie misses"})


def _extremes(given: GivenAnswers) -> Question | Moot:
    if given["roll"] not in ("target", "under"):
        return Moot("only dice against a number, or under a skill, have a roll that always hits", "no")
    usual = "yes" if _dice_of(given).number == 1 else "no"
    return Question("Does the best roll always hit, and the worst always miss?", usual, _YES_OR_NO)


def _margin(given: GivenAnswers) -> Question | Moot:
    if given["roll"] == "none":
        return Moot(f"{_NO_ROLL}, and so no margin", "nothing")
    options = {"nothing": "a hit is a hit", "adds": "it is added to the damage", "half": "half of it is added"}
    refused = {"net-hits": "only a pool counts hits. For how much a roll has to spare, use adds"}
    if given["roll"] == "pool":
        options["adds"] = "each success beyond those needed adds 1 to the damage"
        options["half"] = "every two beyond those needed add 1"
        refused = {"net-hits": "the net hits over a threshold are its margin, so use adds"}
        refused = refused if given["defending"] == "threshold" else {}
    options["net-hits"] = "each success that is not cancelled adds 1, the first too"
    return Question("What does the margin of a hit do?", "nothing", options, refused=refused)


def _critical(given: GivenAnswers) -> Question | Moot:
    if given["roll"] == "none":
        return Moot(f"{_NO_ROLL}, and so no critical hit", "none")
    options = {
        "none": "there are no critical hits",
        "double-dice": "twice as many dice: a d8+1 weapon with 3 from power or margin deals 2d8 + 1 + 3",
        "double-roll": "the weapon's damage is doubled, but no more: 2 × (d8 + 1) + 3",
        "double-total": "the whole sum is doubled: 2 × (d8 + 1 + 3)",
        "maximum": "the weapon deals its highest damage",
        "ignores-armor": "armor takes nothing off it",
    }
    return Question("What does a critical hit do?", "none", options)


def _critical_on(given: GivenAnswers) -> Question | Moot:
    if given["critical"] == "none":
        return Moot("there are no critical hits")
    roll, dice, refused = given["roll"], _dice_of(given), {}
    if roll == "pool":
        refused = dict.fromkeys(["best", "doubles"], "a pool's critical hit goes by its successes after the first")
    elif roll == "step" or not (dice.number in (2, 3) or dice.is_percentile):
        refused = {"doubles": "doubles take two or three dice, or a d100"}
    options = {"best": "the best roll", "doubles": "two dice alike"}
    text = "What makes a hit critical? A number is the margin that does."
    return Question(text, "3" if roll == "pool" else "best", options, range(1, 101), refused=refused)


def _armor(given: GivenAnswers) -> Question:
    options = {
        "none": "there is no armor",
        "harder": "it makes the wearer harder to hit",
        "subtracts": "it is taken off each hit",
        "rolled": "it is rolled, as a sum or as soak dice, and taken off each hit",
    }
    refused = {"harder": _NO_ROLL} if given["roll"] == "none" else {}
    if given["critical"] == "ignores-armor":
        refused = dict.fromkeys(["none", "harder"], "a critical hit ignores armor, so armor must lessen damage")
    return Question("How does armor work?", "subtracts", options, refused=refused)


def _harm(_: GivenAnswers) -> Question:
    options = {
        "hit-points": "damage comes off hit points",
        "wounds": "damage makes wounds, which give a penalty",
        "stamina": "damage comes off stamina, and then makes injuries",
        "locations": "hit points, and each blow lands on a part of the body",
    }
    return Question("How is harm tracked?", "hit-points", options)


def _threshold(given: GivenAnswers) -> Question | Moot:
    if given["harm"] != "wounds":
        return Moot("harm is not tracked in wounds")
    return Question("How much damage from one blow makes each wound?", "3", {}, range(1, 101))


def _penalty_every(given: GivenAnswers) -> Question | Moot:
    if given["harm"] not in ("wounds", "stamina"):
        return Moot("only wounds and injuries give a penalty", "0")
    noun, usual = ("wounds", "1") if given["harm"] == "wounds" else ("injuries", "3")
    return Question(f"How many {noun} bring each step of penalty? 0 is no penalty.", usual, {}, range(101))


def _zero(_: GivenAnswers) -> Question:
    options = {
        "out": "it is out of the fight",
        "dies": "it is dead",
        "dying": "it falls, and makes saves each turn against dying",
        "save": "it fights on for as long as it makes a save after each hurt",
    }
    return Question("What happens to a fighter who can take no more?", "out", options)


def _actions(_: GivenAnswers) -> Question:
    text = "What can a fighter do in a turn? A number is that many actions, each a move or an attack."
    return Question(text, MOVE_AND_ACTION, {MOVE_AND_ACTION: "one move, then one action"}, range(1, 6))


def _repeats(given: GivenAnswers) -> Question | Moot:
    if given["actions"] in (MOVE_AND_ACTION, "1"):
        return Moot("a turn has only one action to attack with", "none")
    options = {"free": "yes, with no penalty", "none": "no"}
    if given["roll"] == "none":
        refused = {str(number): f"{_NO_ROLL} to take a penalty off" for number in range(1, 101)}
        return Question("Can it attack again in the same turn?", "free", options, refused=refused)
    text = "Can it attack again in the same turn? A number is the penalty for each earlier attack."
    return Question(text, "free", options, range(1, 101))


def _first(_: GivenAnswers) -> Question:
    options = {
        "rolled": "each fighter rolls, once",
        "every-round": "each fighter rolls, every round",
        "fastest": "the most agile, with no roll",
        "sides": "a whole side, picked by chance",
        "players": "the players' side",
    }
    return Question("Who goes first?", "rolled", options)


def _levels(_: GivenAnswers) -> Question:
    return Question("How many levels are there?", "none", {"none": "there are no levels"}, range(2, 31))


def _abilities(_: GivenAnswers) -> Question:
    return Question(
        "Are there spells or powers? If so, name the pool that pays for them.",
        "none",
        {"none": "there are none"},
        pattern=r"(?!(?:no|yes)$)[a-z][a-z0-9_]{0,29}",
        other="the pool's name, such as mana",
        refused={
            name: f"a fighter has something else of that name. Try {name}_points" for name in _TAKEN_NAMES.split()
        },
    )


def _health(given: GivenAnswers) -> Question:
    text, usual = {
        "wounds": ("How many wounds can a usual fighter take?", "4"),
        "stamina": ("How much stamina has a usual fighter?", "8"),
    }.get(given["harm"], ("How many hit points has a usual fighter?", "16"))
    return Question(text, usual, {}, range(1, 1001))


def _injuries(given: GivenAnswers) -> Question | Moot:
    if given["harm"] != "stamina":
        return Moot("harm is not tracked in stamina and injuries")
    return Question("How many injuries can it take after that?", "8", {}, range(1, 1001))


def _growth(given: GivenAnswers) -> Question | Moot:
    if given["levels"] == "none":
        return Moot("there are no levels", "0")
    noun = {"wounds": "wounds", "stamina": "stamina"}.get(given["harm"], "hit points")
    return Question(f"How much does each level add to its {noun}?", str(int(given["health"]) // 5), {}, range(101))


def _points(given: GivenAnswers) -> Question | Moot:
    if given["abilities"] == "none":
        return Moot("there are no spells or powers to pay for", "0")
    return Question(f"How large is a caster's pool of {given['abilities']}?", "6", {}, range(1001))


def _skill(given: GivenAnswers) -> Question | Moot:
    dice = _dice_of(given)
    match given["roll"]:
        case "none":
            return Moot(_NO_ROLL)
        case "step":
            return Question("Which die does a usual fighter attack with?", "d8", dict.fromkeys(_STEP_DICE, ""))
        case "pool":
            return Question("How many dice does a usual fighter's skill give?", "6", {}, range(1, 31))
        case "under":
            usual = round(dice.mean + dice.spread / 3)
            return Question(
                "What is a usual fighter's skill?", str(usual), {}, range(dice.lowest, 2 * dice.highest + 1)
            )
    return Question(
        "What does a usual fighter's skill add to hit?", str(round(0.7 * dice.spread)), {}, range(-100, 101)
    )


def _attribute(given: GivenAnswers) -> Question:
    options = {"none": "they do not count", "hit": "to hit", "damage": "to damage", "both": "to hit and to damage"}
    refused = dict.fromkeys(["hit", "both"], _NO_ROLL) if given["roll"] == "none" else {}
    return Question("Is power, or agility for a shot, added to an attack?", "none", options, refused=refused)


def _power(given: GivenAnswers) -> Question | Moot:
    if given["attribute"] == "none":
        return Moot("power is not added to an attack, unless --attribute says to what", "0")
    return Question("How much do a usual fighter's power and agility add?", "2", {}, range(-100, 101))


def _protection(given: GivenAnswers) -> Question | Moot:
    match given["armor"]:
        case "none":
            return Moot("there is no armor", "0")
        case "rolled":
            return Question(
                "What does a usual fighter's armor roll?",
                "d2",
                {"none": "it wears none"},
                other="a roll, such as d4, 2d6+1 or 3d6cs>=5 (three soak dice that count each 5 or more)",
                takes_roll=True,
                advice="For a fixed number, the answer about armor must be subtracts.",
            )
    usual = _dice_of(given).step if given["armor"] == "harder" else 1
    advice = "For dice, the answer about armor must be rolled."
    return Question("How much armor does a usual fighter wear?", str(usual), {}, range(101), advice=advice)


def _defense(given: GivenAnswers) -> Question | Moot:
    if given["roll"] == "none":
        return Moot(_NO_ROLL)
    dice = _dice_of(given)
    bonus = int(given["power"]) if given["attribute"] in ("hit", "both") else 0
    bonus -= int(given["protection"]) if given["armor"] == "harder" else 0
    apart = ", apart from armor" if given["armor"] == "harder" else ""
    match given["roll"], given["defending"]:
        case "target", _:
            text, usual = "What number must an attack on it reach", dice.mean - dice.spread / 4 + int(given["skill"])
        case "step", _:
            text, usual = "What number must an attack on it reach", 4
        case "opposed", _:
            text, usual = "What does it add to its roll in defense", int(given["skill"])
        case "under", "penalty":
            text, usual = "How much does its defense take off an attacker's skill", 0
        case "under", _:
            text, usual, bonus = "What must it roll under in defense", dice.mean - 0.7 * dice.spread, 0
        case _, "threshold":
            text, usual = "How many successes does a hit on it need", 2
            bonus = min(0, bonus)
        case _:
            text, usual = "How many dice is its defense", 2
    return Question(f"{text}{apart}?", str(max(0, round(usual + bonus))), {}, range(-100, 501))


def _shield(given: GivenAnswers) -> Question:
    to = "armor" if given["roll"] == "none" else "defense"
    refused = {}
    if given["roll"] == "none" and given["armor"] == "none":
        refused = {str(number): "it would have neither a defense nor armor to add to" for number in range(1, 101)}
    return Question(f"What does a shield add to {to}? 0 is no shields.", "0", {}, range(101), refused=refused)


QUESTIONS: dict[str, Callable[[GivenAnswers], Question | Moot]] = {
    ask.__name__.removeprefix("_"): ask
    for ask in (
        *(_roll, _dice, _success, _explodes, _defending, _ties, _extremes, _margin, _critical, _critical_on),
        *(_armor, _harm, _threshold, _penalty_every, _zero, _actions, _repeats, _first, _levels, _abilities),
        *(_health, _injuries, _growth, _points, _skill, _attribute, _power, _protection, _defense, _shield),
    )
}


def option_name(question: str) -> str:
    return f"--{question.replace('_', '-')}"


def next_question(given: GivenAnswers, has_abilities: bool = False) -> Question | None:
    """The first question that is still open, or None when there is none. `has_abilities` is said of the sheet.

    >>> next_question({"roll": "none"}).name
    'armor'
    """
    question = next(iter(_walk(given)[1]), None)
    if question and question.name == "abilities" and has_abilities:
        refused = {**question.refused, "none": "the sheet has spells or powers"}
        return replace(
            question, text="Which pool pays for the sheet's spells or powers?", usual=USUAL_POOL, refused=refused
        )
    return question


def with_answer(given: GivenAnswers, question: Question, typed: str) -> dict[str, str]:
    """The answers with one more. Nothing typed is the usual answer."""
    return {**given, question.name: _read(question, typed.strip() or question.usual)}


def assumed_answers(given: GivenAnswers) -> dict[str, str]:
    """The usual answer to each question that is still open."""
    return {question.name: question.usual for question in _walk(given)[1]}


def all_answers(given: GivenAnswers) -> dict[str, str]:
    """The answer to each question that applies, given or usual, as an option would give it."""
    answers = _walk(given)[0]
    return {name: answer for name, answer in answers.items() if isinstance(QUESTIONS[name](answers), Question)}


def settle(given: GivenAnswers, template: str = "") -> Answers:
    """A whole game: these answers, and the usual ones for the rest. Those that do not go together are refused."""
    answers: dict[str, Any] = dict(_walk(given)[0])
    for number in (one.name for one in fields(Answers) if one.type is int):
        answers[number] = int(answers[number].replace("none", "") or 0)
    return Answers(**answers, template=template)


def _walk(given: GivenAnswers) -> tuple[dict[str, str], list[Question]]:
    """Every answer, and the questions that had to take their usual one."""
    answers: dict[str, str] = {}
    unanswered = []
    for name, ask in QUESTIONS.items():
        asked = ask(answers)
        if isinstance(asked, Moot):
            if name in given and _spelled(given[name]) != asked.implied:
                raise QuintainError(
                    f"{option_name(name)} {given[name][:40]} does not go with the rest: {asked.reason}."
                )
            answers[name] = asked.implied
            continue
        question = replace(asked, name=name)
        answers[name] = _read(question, given.get(name, question.usual))
        if name not in given:
            unanswered.append(question)
    return answers, unanswered


def _spelled(typed: str) -> str:
    if dice := check_dice(typed.strip()):
        return str(dice)
    text = re.sub(r"[\s_]+", "-", typed.strip().casefold()).replace("−", "-").replace("armour", "armor")
    text = re.sub(r"^\+?([0-9]+)[%+]?$", r"\1", text)
    return str(int(text)) if re.fullmatch(r"-?[0-9]{1,9}", text) else _SPELLINGS.get(text, text)


def _read(question: Question, typed: str) -> str:
    answer, option = _spelled(typed), option_name(question.name)
    if answer in ("no", "0") and answer not in question.options and not (answer == "0" and 0 in question.numbers):
        answer = next((word for word in ("none", "nothing") if word in question.options), answer)
    if question.pattern and answer not in question.options:
        answer = answer.replace("-", "_")
    if answer in question.refused:
        raise QuintainError(f"{option} {answer} does not go with the rest: {question.refused[answer]}.")
    is_number = re.fullmatch(r"-?[0-9]{1,9}", answer) and int(answer) in question.numbers
    if answer in question.options or is_number or (question.pattern and re.fullmatch(question.pattern, answer)):
        return answer
    near = did_you_mean(answer, question.open_options)
    if question.takes_roll and not near and (roll := armor_roll(option, typed)):
        return roll
    near = near or f" {question.advice}".rstrip()
    raise QuintainError(f'{option} can be {question.takes}, not "{typed[:60]}".{near}')
