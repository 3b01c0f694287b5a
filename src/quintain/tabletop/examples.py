"""A pack's examples: attacks with given dice, held to the results that their designer expects."""

from dataclasses import dataclass

from quintain.errors import QuintainError, listed, suggest
from quintain.packs.cells import shown, whole_number, yes_or_no
from quintain.packs.descriptions import condition_value
from quintain.packs.game import Game
from quintain.packs.schema import ExampleSpec
from quintain.packs.spelling import column_key
from quintain.runtime.fighters import make_fighter
from quintain.runtime.scenario import Scenario
from quintain.solvers.attacks import attack_scenario
from quintain.tabletop.attack import RolledAttack, roll_attack
from quintain.tabletop.changes import FighterChange
from quintain.tabletop.rolls import read_faces

_ROLES = ("attacker", "target")
_FALLS = "target.falls"


@dataclass(frozen=True)
class ExampleResult:
    """How one example came out. One that is not `binding` was written for other rules: a base's, or those unchanged.

    `problem` says what differs, or why the attack cannot be made, and is empty if the example passes.
    """

    place: str
    binding: bool
    problem: str


def run_examples(game: Game) -> dict[str, ExampleResult]:
    own = game.rulebook.declarations.documents[-1]
    is_as_written = not (game.given_rules or game.given_sets)
    results = {}
    for name, example in game.spec.examples.items():
        try:
            problem = _differences(game, example)
        except QuintainError as error:
            problem = str(error)
        place = game.place("examples", name)
        results[name] = ExampleResult(str(place), is_as_written and own.has("examples", name), problem)
    return results


def _differences(game: Game, example: ExampleSpec) -> str:
    game = game.changed(example.rule)
    me, foe = make_fighter(game, example.attacker), make_fighter(game, example.target)
    scenario = attack_scenario(me, foe, example.distance, example.targets, example.attacks)
    attack = roll_attack(scenario, read_faces(example.dice), None, source='"dice"')
    expectations = [word for word in example.gives.split(",") if word.strip()]
    if not expectations:
        raise QuintainError('Its "gives" is empty. Name a measure, a pool or a condition, as in "target.falls".')
    differences = []
    for word in expectations:
        name, equals, text = (part.strip() for part in word.partition("="))
        found, expected = _compared(scenario, attack, name, text if equals else "yes")
        if found != expected:
            differences.append(f"{name} is {shown(found)}, not {shown(expected)}")
    return f"With these dice, {listed(differences)}." if differences else ""


def _compared(scenario: Scenario, attack: RolledAttack, name: str, text: str) -> tuple[int, int]:
    """What the attack gave for one name, and what the text expects of it."""
    game = scenario.game
    if column_key(name) in attack.measures:
        return attack.measures[column_key(name)], whole_number(name, text)
    role, _, part = name.casefold().partition(".")
    if role in _ROLES:
        seat, key = _ROLES.index(role), game.entry_named(part) or column_key(part)
        changes = (change for change in attack.changes if change.name == scenario.names[seat])
        change = next(changes, FighterChange("", {}, (), ()))
        if key in game.spec.conditions:
            value = _condition_after(scenario, seat, change, key)
            expected = condition_value(game, key, text)
            return (value, expected) if text.isdecimal() else (bool(value), bool(expected))
        if key in game.spec.pools or (key.partition(".")[0] in game.spec.pools and game.entry_named(part)):
            return _level_after(scenario, seat, change, key), whole_number(name, text)
        if f"{role}.{key}" == _FALLS:
            return attack.would_fall, yes_or_no(name, text)
    parts = (*game.spec.pools, *game.spec.conditions)
    known = [*attack.measures, _FALLS, *(f"{role}.{part}" for role in reversed(_ROLES) for part in parts)]
    raise QuintainError(
        f'"{name}" is not a measure, {_FALLS}, or a pool or a condition of the attacker or the target.'
        f"{suggest(name, known)}"
    )


def _condition_after(scenario: Scenario, seat: int, change: FighterChange, condition: str) -> int:
    if condition in change.values:
        return change.values[condition][1]
    if condition in (*change.gained, *change.lost):
        return int(condition in change.gained)
    return _as_described(scenario, seat, condition)


def _level_after(scenario: Scenario, seat: int, change: FighterChange, pool: str) -> int:
    if pool in change.pools:
        return change.pools[pool][1]
    whole = pool.partition(".")[0]
    entries = (
        scenario.game.rules.vocabulary.columns_of(whole) if whole in scenario.game.rules.vocabulary.entries else ()
    )
    if pool == whole and entries:
        return sum(_level_after(scenario, seat, change, entry) for entry in entries)
    if whole in change.pools and not any(entry in change.pools for entry in entries):
        raise QuintainError(f"An example can say how many cards are left in {whole}, but not which.")
    return _as_described(scenario, seat, pool)


def _as_described(scenario: Scenario, seat: int, name: str) -> int:
    return scenario.fighters[seat].numbers[scenario.game.rules.vocabulary.fighter.columns[name].offset]
