"""One attack, resolved die by die."""

from contextlib import suppress
from dataclasses import dataclass
from random import Random, randrange

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import RollDice
from quintain.compiler.vocabulary import FIRST_FALLS, FIRST_TARGET
from quintain.errors import LimitError, QuintainError
from quintain.formats import counted
from quintain.runtime.interpreter import interpreter_for
from quintain.runtime.scenario import Scenario
from quintain.runtime.state import FightState
from quintain.solvers.attacks import odds_of
from quintain.tabletop.changes import FighterChange, Snapshot
from quintain.tabletop.log import Face, LogEvent, log_event
from quintain.tabletop.named_rolls import pending_roll
from quintain.tabletop.rolls import FaceError, OutOfFacesError, PendingRoll, faces_option


@dataclass(frozen=True)
class RolledAttack:
    """The result of one attack. `dice` are all its faces, which repeat it; `seed` is None if they were given."""

    attacker: str
    target: str
    distance: int
    distance_unit: str
    measures: dict[str, int]
    units: dict[str, str]
    would_fall: bool
    changes: tuple[FighterChange, ...]
    log: tuple[LogEvent, ...]
    dice: tuple[Face, ...]
    seed: int | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def roll_attack(scenario: Scenario, faces: list[str] | None, seed: int | None, source: str = "--dice") -> RolledAttack:
    """`source` is what an error calls the place where the faces were given."""
    if faces is not None and seed is not None:
        raise QuintainError("Give either --dice, for faces rolled at the table, or --seed, for random ones.")
    if any(fighter.pins for fighter in scenario.fighters):
        # One attack cannot show that a pin is never open; the exact odds can, unless they are too large to work out.
        with suppress(LimitError):
            odds_of(scenario)
    if faces is None and seed is None:
        seed = randrange(1_000_000)
    spec, random = scenario.game.spec, Random(seed)
    options = scenario.compile_options(RunMode.ODDS, narrated=True)._replace(keeps_state=True)
    state = FightState(interpreter_for(scenario.game.rules, options), scenario, start=False)
    before = Snapshot(state)
    state.run_from(0)
    tallies = dict.fromkeys([*spec.measures, FIRST_TARGET, FIRST_FALLS], 0)
    log: list[LogEvent] = []
    used: list[Face] = []
    while True:
        for message, values in state.take_messages():
            if line := log_event(message, values, scenario.narrator):
                log.append(line)
            if message.kind == "tally":
                tallies[message.name] += values[0]
        if not isinstance(state.step, RollDice):
            break
        pending = pending_roll(state)
        value, event = (
            pending.with_random_faces(random) if faces is None else _given_roll(pending, faces, len(used), source)
        )
        if event.faces:
            log.append(event)
        used += event.faces
        state.apply(value)
    if faces is not None and len(faces) > len(used):
        enough = faces_option(used) if source == "--dice" else ", ".join(map(str, used))
        needed = f"only {len(used)}: {enough}" if used else "none"
        raise QuintainError(f"{source} gives {counted(len(faces), 'face')}, but this attack rolls {needed}.")
    return RolledAttack(
        scenario.fighters[0].text,
        scenario.fighters[1].text,
        scenario.options.distance,
        spec.distance_unit,
        dict(zip(spec.units, tallies.values(), strict=False)),
        spec.units,
        tallies[FIRST_FALLS] > 0 if state.program.has_own_falls else tallies[FIRST_TARGET] >= scenario.health(1),
        tuple(Snapshot(state).since(before, with_draws=True)),
        tuple(log),
        tuple(used),
        seed,
        scenario.notes,
        scenario.warnings,
    )


def _given_roll(pending: PendingRoll, faces: list[str], used: int, source: str) -> tuple[int, LogEvent]:
    try:
        return pending.with_faces(faces[used:])
    except (FaceError, QuintainError) as error:
        if getattr(error, "place", None):
            raise
        raise QuintainError(f"{error} That face of {source} is wanted here: {pending}.") from None
    except OutOfFacesError as error:
        raise QuintainError(
            f"{source} gives {counted(len(faces), 'face')}, but this attack needs more. The next is {error}: {pending}."
        ) from None
