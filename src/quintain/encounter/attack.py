"""One attack, resolved die by die."""

from contextlib import suppress
from dataclasses import dataclass
from random import Random, randrange

from quintain.encounter.changes import Change, Snapshot
from quintain.encounter.log import Event, told
from quintain.encounter.rolling import FaceError, WantedRoll, die_name
from quintain.engine.cast import Cast
from quintain.engine.machine import machine_for
from quintain.engine.odds import odds_of
from quintain.engine.stepper import Stepper
from quintain.errors import LimitError, QuintainError
from quintain.language.layout import Mode
from quintain.language.program import Roll
from quintain.language.vocabulary import FIRST_TARGET


@dataclass(frozen=True)
class Rolled:
    """`dice` are all the faces, which give the same attack again. `seed` is None if they came from the table."""

    attacker: str
    target: str
    distance: int
    distance_unit: str
    measures: dict[str, int]
    units: dict[str, str]
    would_fall: bool
    changes: tuple[Change, ...]
    log: tuple[Event, ...]
    dice: tuple[int, ...]
    seed: int | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def resolve(cast: Cast, faces: list[int] | None, seed: int | None) -> Rolled:
    if faces is not None and seed is not None:
        raise QuintainError("Give either --dice, for faces rolled at the table, or --seed, for random ones.")
    if any(fighter.pins for fighter in cast.fighters):
        # One attack cannot show that a pin is never open; the exact odds can, unless they are too large to work out.
        with suppress(LimitError):
            odds_of(cast)
    if faces is None and seed is None:
        seed = randrange(1_000_000)
    spec, random = cast.game.spec, Random(seed)
    stepper = Stepper(
        machine_for(cast.game.rules, cast.shape(Mode.ODDS, narrated=True)._replace(keeps_state=True)), cast
    )
    before = Snapshot(stepper, stepper.machine.program.starting_registers(cast.sheet))
    tallies = dict.fromkeys([*spec.measures, FIRST_TARGET], 0)
    log: list[Event] = []
    used: list[int] = []
    while True:
        notes = stepper.take_notes()
        log += told(notes, cast.narrator)
        for topic, values in notes:
            if topic.kind == "tally":
                tallies[topic.name] += values[0]
        if not isinstance(stepper.pause.step, Roll):
            break
        wanted = WantedRoll(stepper, cast.names)
        value, event = wanted.by_chance(random) if faces is None else _from_the_table(wanted, faces, len(used))
        log += [event] if event.faces else []
        used += event.faces
        stepper.answer(value)
    if faces is not None and len(faces) > len(used):
        needed = f"only {len(used)}: --dice {_joined(used)}" if used else "none"
        raise QuintainError(f"--dice gives {_count(faces)}, but this attack rolls {needed}.")
    measures = dict(zip(spec.units, tallies.values(), strict=False))
    return Rolled(
        cast.fighters[0].text,
        cast.fighters[1].text,
        cast.terms.distance,
        spec.distance_unit,
        measures,
        spec.units,
        tallies[FIRST_TARGET] >= cast.health(1),
        tuple(Snapshot(stepper).since(before)),
        tuple(log),
        tuple(used),
        seed,
        cast.notes,
        cast.warnings,
    )


def _from_the_table(wanted: WantedRoll, faces: list[int], used: int) -> tuple[int, Event]:
    try:
        return wanted.given(faces[used:])
    except FaceError as error:
        if error.face is not None:
            raise QuintainError(f"{error} That face of --dice is wanted here: {wanted}.") from None
        raise QuintainError(
            f"--dice gives {_count(faces)}, but this attack needs more. The next is a {die_name(error.die)}: {wanted}."
        ) from None


def _count(faces: list[int]) -> str:
    return "1 face" if len(faces) == 1 else f"{len(faces)} faces"


def _joined(faces: list[int]) -> str:
    return ",".join(map(str, faces))
