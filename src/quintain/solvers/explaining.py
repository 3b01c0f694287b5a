"""Each step of an attack with its chance, read from the same positions that give its odds."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from typing import Literal

from quintain.compiler.ir.program import RollDice
from quintain.compiler.types import FACES, NUMBER, Message
from quintain.packs.spelling import trait_key
from quintain.runtime.interpreter import Pause, PauseOperands, WorkLimits
from quintain.runtime.narration import Narrator
from quintain.runtime.scenario import Scenario
from quintain.solvers.attacks import attack_positions
from quintain.solvers.cycles import components, is_circle, visits
from quintain.solvers.positions import EmittedMessages

_MOST_WORDINGS = 6


@dataclass(frozen=True)
class ExplainedStep:
    """One thing that can happen in an attack. `times` is how often on average: its chance, if it happens only once."""

    kind: Literal["roll", "choice", "event", "trait"]
    text: str
    times: Fraction


@dataclass(frozen=True)
class ExplainedTrait:
    """A trait in an attack. `applied` is None for one that has no effects of its own, but that the rules read."""

    name: str
    fighter: str
    applied: bool | None
    text: str


@dataclass(frozen=True)
class Explanation:
    steps: tuple[ExplainedStep, ...]
    traits: tuple[ExplainedTrait, ...]


def explain(scenario: Scenario, budget: WorkLimits) -> Explanation:
    program, positions = attack_positions(scenario, budget, narrated=True)
    narrator, game = scenario.narrator, scenario.game
    emitted: dict[tuple[int, tuple[int, ...]], Fraction] = defaultdict(Fraction)
    rolled: dict[tuple[int, str], Fraction] = defaultdict(Fraction)

    def count(messages: EmittedMessages, chance: Fraction) -> None:
        for one in messages:
            emitted[one] += chance

    count(positions.opening, Fraction(1))
    chances: dict[int, Fraction] = defaultdict(Fraction, {0: Fraction(1)})
    for group in components(positions):
        if is_circle(positions, group):
            met = visits(positions, group)
            chances |= {one: sum((chances[start] * met[start][one] for start in group), Fraction(0)) for one in group}
        for position in group:
            pause, edges = positions.pauses[position], positions.edges[position]
            if isinstance(pause.step, RollDice) and len(edges) > 1:
                rolled[pause.step.site, _roll_text(scenario, pause, positions.asked[position])] += chances[position]
            total = sum(edge[1] for edge in edges)
            for _, weight, messages, reached in edges:
                chances[reached] += 0 if reached in group else chances[position] * weight / total
                count(messages, chances[position] * weight / total)

    # Messages are numbered in the order of the rules.
    steps: list[tuple[tuple[int, tuple[int, ...], str], ExplainedStep]] = [
        ((site, (), text), ExplainedStep("roll", text, times)) for (site, text), times in rolled.items()
    ]
    fired = set()
    said: dict[int, dict[tuple[int, ...], Fraction]] = defaultdict(dict)
    for (number, values), times in emitted.items():
        message, step = program.messages[number], None
        if message.kind == "say":
            said[number][values] = times
        elif message.kind == "chose":
            step = ExplainedStep("choice", narrator.choice(message, values), times)
        elif message.kind == "fired":
            fired.add((min(values[0], 1), message.name))
            step = ExplainedStep("trait", narrator.firing(message, values), times)
        if step:
            steps.append(((number, values, ""), step))

    for number, wordings in said.items():
        steps += [
            ((number, values, ""), step) for values, step in _events(narrator, program.messages[number], wordings)
        ]

    traits = []
    for seat, fighter in enumerate(scenario.fighters[:2]):
        for name in fighter.traits:
            trait = game.spec.traits[name]
            is_read = not trait.effects and ("trait", trait_key(name)) in game.rules.used
            applied = (seat, trait_key(name)) in fired or (None if is_read else False)
            traits.append(
                ExplainedTrait(name, scenario.names[seat], applied, trait.text if trait.modelled else "Not modelled.")
            )
    return Explanation(tuple(step for _, step in sorted(steps, key=lambda pair: pair[0])), tuple(traits))


def _roll_text(scenario: Scenario, pause: Pause, asked: PauseOperands) -> str:
    roller = pause.operands(asked)[1]
    return f"{scenario.narrator.roll(pause, asked, 'Someone' if roller < 0 else scenario.names[roller])}."


def _events(
    narrator: Narrator, message: Message, wordings: dict[tuple[int, ...], Fraction]
) -> Iterator[tuple[tuple[int, ...], ExplainedStep]]:
    """A line for each way that a `say` reads; if there are many, those that differ only in numbers share a line."""
    types = [part for part in message.parts if not isinstance(part, str)]
    is_kept = [len(wordings) <= _MOST_WORDINGS or type not in (NUMBER, FACES) for type in types]
    alike: dict[tuple[int, ...], list[tuple[int, ...]]] = defaultdict(list)
    for values in wordings:
        alike[tuple(compress(values, is_kept))].append(values)
    for members in alike.values():
        spans = (
            " to ".join(dict.fromkeys(narrator.word(type, end(column)) for end in (min, max)))
            for type, column in zip(types, zip(*members, strict=True), strict=True)
        )
        text = "".join(part if isinstance(part, str) else next(spans) for part in message.parts)
        yield min(members), ExplainedStep("event", text, sum((wordings[values] for values in members), Fraction(0)))
