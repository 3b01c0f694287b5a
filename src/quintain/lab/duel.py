"""Who wins a duel, exactly, and what a reader should know about how it was fought."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from quintain.arguments import one_of
from quintain.engine.budget import BUDGET, Budget
from quintain.engine.cast import USUAL, Cast, Terms
from quintain.engine.duels.listing import Listing, list_duel
from quintain.engine.fighters import Described, is_unarmed, prepare, usual_distance
from quintain.errors import QuintainError
from quintain.language.layout import PINNED_TO_USUAL
from quintain.packs.game import Game
from quintain.packs.keys import trait_key
from quintain.work.progress import task

if TYPE_CHECKING:
    from quintain.engine.duels.course import Course

_DECIDING = {"a": (0,), "b": (1,), "both": (0, 1)}
_MANY_DRAWS = 0.05
_GLANCE = Budget(positions=20_000)


@dataclass(frozen=True)
class Duelist:
    """`health_left` is its mean health when it wins, out of `health`."""

    name: str
    description: str
    play: Literal["usual", "best"]
    pins: tuple[str, ...]
    health: int
    health_left: float | None


@dataclass(frozen=True)
class Duel:
    """`score` is A's chance plus half a draw's. `ends[r]` is the chance that someone falls in round r + 1."""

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


def duel_cast(game: Game, a: Described, b: Described, terms: Terms, best: str | None = None) -> Cast:
    deciding = _DECIDING[one_of("The side that plays its best", best, _DECIDING)] if best else ()
    return Cast(game, [prepare(game, a), prepare(game, b)], [0, 1], terms, deciding)


def solve(cast: Cast, budget: Budget = BUDGET) -> tuple[Listing, "Course"]:
    # numpy and scipy load only for the commands that solve.
    from quintain.engine.duels.board import make_board
    from quintain.engine.duels.course import follow
    from quintain.engine.duels.values import Values

    with task("Listing positions") as advance:
        listing = list_duel(cast, budget, advance)
        board = make_board(listing)
    with task("Solving, round by round") as advance:
        values = Values(board, cast.terms.rounds, advance) if board.choices and board.can_end else None
        return listing, follow(board, cast.terms.rounds, values, tick=advance)


def duel_score(
    game: Game, a: Described, b: Described, terms: Terms, best: str | None = None, budget: Budget = BUDGET
) -> float:
    return solve(duel_cast(game, a, b, terms, best), budget)[1].score


def fight_duel(cast: Cast, budget: Budget) -> Duel:
    listing, course = solve(cast, budget)
    terms = cast.terms
    fighters = tuple(
        Duelist(
            cast.names[seat],
            fighter.text,
            "best" if seat in cast.deciding else "usual",
            tuple(pin.text for pins in fighter.pins.values() for pin in pins),
            cast.health(seat),
            course.health[seat],
        )
        for seat, fighter in enumerate(cast.fighters)
    )
    warnings = (*cast.warnings, *_one_sided(cast, course), *_idle_pins(listing), *_idle_from_this_start(listing))
    return Duel(
        *course.wins,
        course.draw,
        course.score,
        course.mean_rounds(terms.rounds),
        course.ends,
        fighters,
        cast.game.spec.health,
        terms.distance,
        terms.first,
        terms.rounds,
        len(listing.positions.pauses),
        cast.notes,
        warnings,
    )


def _one_sided(cast: Cast, course: "Course") -> Iterator[str]:
    for name, fighter, wins in zip(cast.names, cast.fighters, course.wins, strict=True):
        if not wins and is_unarmed(cast.game, fighter):
            yield f"{name} has no weapon, so it cannot win. Add one to its description."
    if course.draw > _MANY_DRAWS and any(course.wins) and cast.terms.rounds >= USUAL.rounds:
        yield f"Many of these duels stall, and count as draws that last {cast.terms.rounds} rounds (--rounds)."


def _idle_pins(listing: Listing) -> Iterator[str]:
    opened = listing.noted("pin")
    for seat, fighter in enumerate(listing.cast.fighters):
        for pin in (pin for choice, pins in fighter.pins.items() if choice != "focus" for pin in pins):
            if not pin.bars and pin.value != PINNED_TO_USUAL and (pin.choice, (seat, pin.value)) not in opened:
                yield f"{listing.cast.names[seat]} can never take {pin.text} in this duel, so that pin does nothing."


def _idle_from_this_start(listing: Listing) -> Iterator[str]:
    """Traits that never act from this distance but do from the game's near or far one, and reach that is given away."""
    cast, game = listing.cast, listing.cast.game
    start, fired = cast.terms.distance, listing.noted("fired")
    could_fire = {topic.name for topic in listing.program.topics if topic.kind == "fired"}
    idle = [
        (seat, trait)
        for seat, fighter in enumerate(cast.fighters)
        for trait in fighter.traits
        if trait_key(trait) in could_fire and (trait_key(trait), (seat,)) not in fired
    ]
    for distance in sorted(set(game.spec.compare.starts) - {start}) if idle else ():
        try:
            elsewhere = list_duel(replace(cast, terms=cast.terms._replace(distance=distance), deciding=()), _GLANCE)
        except QuintainError:
            continue
        for seat, trait in [pair for pair in idle if (trait_key(pair[1]), (pair[0],)) in elsewhere.noted("fired")]:
            idle.remove((seat, trait))
            yield f"From distance {start}, {cast.names[seat]}'s {trait} never acts. Try --distance {distance}."
    for name, fighter in zip(cast.names, cast.fighters, strict=True):
        if start < (usual := usual_distance(game, fighter)):
            yield f"{name} usually attacks from {usual} or more away, so starting at distance {start} wastes its reach."
