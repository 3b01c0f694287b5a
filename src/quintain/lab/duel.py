"""Who wins a duel, exactly, and what a reader should know about how it was fought."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from quintain import limits
from quintain.compiler.vocabulary import PINNED_TO_USUAL
from quintain.errors import QuintainError, one_of
from quintain.lab.caveats import Caveat
from quintain.lab.stalls import DRAGS, LEAST_TOLD, DrawChance, stalls
from quintain.lab.strong_play import Learning
from quintain.packs.spelling import trait_key
from quintain.records import Unpublished
from quintain.runtime.fighters import Fighter
from quintain.runtime.interpreter import WorkLimits
from quintain.runtime.options import FightOptions
from quintain.runtime.scenario import Scenario
from quintain.solvers.duels.listing import DuelPositions, list_duel
from quintain.work.progress import task

if TYPE_CHECKING:
    from quintain.solvers.duels.outcome import DuelOutcome

_DECIDING = {"a": (0,), "b": (1,), "both": (0, 1)}
_USUAL_BUDGET = WorkLimits(positions=limits.DUEL_POSITIONS)
_GLANCE = WorkLimits(positions=20_000)


@dataclass(frozen=True)
class Duelist:
    """One side of a duel. `health_left` is its mean health when it wins, out of `health`."""

    name: str
    description: str
    play: Literal["usual", "best", "strong"]
    pins: tuple[str, ...]
    health: int
    health_left: float | None


@dataclass(frozen=True)
class DuelSample:
    """How a duel that is too large to solve was sampled. The score lies from `low` to `high`, at 95%."""

    fights: int
    seed: int
    low: float
    high: float
    learning: Learning | None


@dataclass(frozen=True)
class Duel:
    """A duel, solved unless it is `sampled`.

    `score` is A's chance plus half a draw's; `ends[r]`, the chance of a fall in round r + 1.
    """

    a: float
    b: float
    draw: float
    score: float
    mean_rounds: float
    ends: tuple[float, ...]
    fighters: tuple[Duelist, ...]
    health_pool: str
    distance: int
    first: str | None
    rounds: int
    positions: int
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    caveats: Unpublished[tuple[Caveat, ...]]
    sampled: DuelSample | None = None


def duel_scenario(a: Fighter, b: Fighter, options: FightOptions, best: str | None = None) -> Scenario:
    """The scenario of a duel. `best` names who plays as well as can be: "a", "b" or "both"."""
    deciding = _DECIDING[one_of("The side that plays its best", best, _DECIDING)] if best else ()
    return Scenario(a.game, [a, b], [0, 1], options, deciding)


def solve(
    scenario: Scenario, budget: WorkLimits = _USUAL_BUDGET, hears_messages: bool = True, threads: int | None = None
) -> tuple[DuelPositions, "DuelOutcome"]:
    # numpy and llvmlite load only for the commands that solve.
    from quintain.solvers.duels.graph import build_graph
    from quintain.solvers.duels.outcome import propagate
    from quintain.solvers.duels.values import DuelValues

    with task("Listing positions") as advance:
        listing = list_duel(scenario, budget, advance, hears_messages=hears_messages, threads=threads)
        graph = build_graph(listing, advance)
    with task("Solving, round by round") as advance:
        values = DuelValues(graph, scenario.options.rounds, advance) if len(graph.choices) and graph.can_end else None
        return listing, propagate(graph, scenario.options.rounds, values, advance=advance)


def solve_score(
    scenario: Scenario, budget: WorkLimits = _USUAL_BUDGET, threads: int | None = None
) -> tuple[DuelPositions, float]:
    """Side A's score alone. With best play, that spares following the duel forward, and much of the memory."""
    from quintain.solvers.duels.graph import build_graph
    from quintain.solvers.duels.outcome import propagate
    from quintain.solvers.duels.values import DuelValues

    with task("Listing positions") as advance:
        listing = list_duel(scenario, budget, advance, hears_messages=False, threads=threads)
        graph = build_graph(listing, advance, keeps_health=False)
    with task("Solving, round by round") as advance:
        if len(graph.choices) and graph.can_end:
            return listing, DuelValues(graph, scenario.options.rounds, advance, score_only=True).score
        return listing, propagate(graph, scenario.options.rounds, advance=advance).score


def solve_pace(scenario: Scenario, budget: WorkLimits) -> tuple[DuelPositions, float, float, float]:
    """The score, the chance of a draw and the mean of the rounds. The last two may be 0 if neither is worth telling."""
    from quintain.solvers.duels.graph import build_graph
    from quintain.solvers.duels.outcome import is_brief, propagate
    from quintain.solvers.duels.values import DuelValues

    listing, rounds = list_duel(scenario, budget, hears_messages=False, threads=1), scenario.options.rounds
    graph = build_graph(listing, keeps_health=False)
    values = DuelValues(graph, rounds) if len(graph.choices) and graph.can_end else None
    if values and is_brief(values, rounds, LEAST_TOLD / 2, DRAGS - 1):
        return listing, values.score, 0, 0
    outcome = propagate(graph, rounds, values)
    return listing, outcome.score, outcome.draw, outcome.mean_rounds(rounds)


def fight_duel(scenario: Scenario, budget: WorkLimits) -> Duel:
    listing, outcome = solve(scenario, budget)
    options = scenario.options
    fighters = tuple(
        Duelist(
            scenario.names[seat],
            fighter.text,
            "best" if seat in scenario.deciding else "usual",
            fighter.pin_texts,
            scenario.health(seat),
            outcome.health[seat],
        )
        for seat, fighter in enumerate(scenario.fighters)
    )
    caveats = (*_one_sided(scenario, outcome), *_idle_pins(listing), *_idle_from_this_start(listing))
    return Duel(
        *outcome.wins,
        outcome.draw,
        outcome.score,
        outcome.mean_rounds(options.rounds),
        outcome.ends,
        fighters,
        scenario.game.spec.health,
        options.distance,
        options.first,
        options.rounds,
        listing.search.count,
        scenario.notes,
        scenario.warnings,
        caveats,
    )


def _one_sided(scenario: Scenario, outcome: "DuelOutcome") -> Iterator[Caveat]:
    for name, fighter, wins in zip(scenario.names, scenario.fighters, outcome.wins, strict=True):
        if not wins and fighter.is_unarmed:
            yield Caveat("cannot win", (name,))
    yield from stalls([DrawChance(outcome.draw, scenario.options.rounds)], "duel")


def _idle_pins(listing: DuelPositions) -> Iterator[Caveat]:
    opened = listing.reported("pin")
    for seat, fighter in enumerate(listing.scenario.fighters):
        for pin in (pin for choice, pins in fighter.pins.items() if choice != "focus" for pin in pins):
            is_a_rule = PINNED_TO_USUAL <= pin.value < -limits.VALUE  # such as `usual` or `weakest`
            if not (pin.bars or is_a_rule) and (pin.choice, (seat, pin.value)) not in opened:
                yield Caveat("idle pin", (listing.scenario.names[seat], pin.text))


def _idle_from_this_start(listing: DuelPositions) -> Iterator[Caveat]:
    """Traits that never act from this distance but do from the game's near or far one, and reach that is given away."""
    scenario, game = listing.scenario, listing.scenario.game
    start, fired = scenario.options.distance, listing.reported("fired")
    could_fire = {message.name for message in listing.program.messages if message.kind == "fired"}
    idle = [
        (seat, trait)
        for seat, fighter in enumerate(scenario.fighters)
        for trait in fighter.traits
        if trait_key(trait) in could_fire and (trait_key(trait), (seat,)) not in fired
    ]
    for distance in sorted(set(game.spec.compare.starts) - {start}) if idle else ():
        try:
            elsewhere = list_duel(
                replace(scenario, options=scenario.options._replace(distance=distance), deciding=()), _GLANCE
            )
        except QuintainError:
            continue
        for seat, trait in [pair for pair in idle if (trait_key(pair[1]), (pair[0],)) in elsewhere.reported("fired")]:
            idle.remove((seat, trait))
            yield Caveat("idle trait", (scenario.names[seat], trait, start, distance))
    for name, fighter in zip(scenario.names, scenario.fighters, strict=True):
        if start < fighter.usual_distance:
            yield Caveat("wasted reach", (name, fighter.usual_distance, start))
