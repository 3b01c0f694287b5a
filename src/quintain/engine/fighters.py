"""A description to a fighter that is ready to fight: defaults worked out, and checked against the game's rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from quintain import limits
from quintain.engine.machine import machine_for
from quintain.engine.narration import Narrator
from quintain.errors import QuintainError, listed
from quintain.language.layout import UNPINNED, Mode, Pin, Shape
from quintain.language.program import End, Fail
from quintain.language.vocabulary import QUESTION_NUMBERS
from quintain.packs.cells import Row, Value, whole_number
from quintain.packs.declarations import EXTRAS
from quintain.packs.descriptions import Description, describe
from quintain.packs.game import Game

# One description, or several of which each overrides those before it.
Described = str | tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Fighter:
    """`numbers` is its record on the sheet. `values` has each field as described or by default, pools at their most."""

    name: str
    texts: tuple[str, ...]
    values: dict[str, Value]
    pins: dict[str, tuple[Pin, ...]]
    numbers: tuple[int, ...]
    traits: tuple[str, ...]
    notes: tuple[str, ...]  # what it has that the rules do not model
    warnings: tuple[str, ...]  # the same, where that may change who wins

    @property
    def text(self) -> str:
        return ", ".join(text.strip() for text in self.texts if text.strip())


def prepare(game: Game, described: Described) -> Fighter:
    return _prepared(game, (described,) if isinstance(described, str) else tuple(filter(None, described)))


def is_unarmed(game: Game, fighter: Fighter) -> bool:
    """Whether the game has a main weapon, and this fighter has neither that nor a list of rows to stand in for it."""
    weapon = game.rules.vocabulary.weapon
    return bool(weapon) and not any(
        fighter.values[name] for name, spec in game.spec.fields.items() if name == weapon or spec.type == "rows"
    )


@lru_cache(maxsize=4096)
def usual_distance(game: Game, fighter: Fighter) -> int:
    return max(1, evaluate(game, "_usual_distance", fighter.numbers, fighter.name))


def evaluate(game: Game, entry: str, numbers: Sequence[int], name: str = "") -> int:
    """Runs one of the rules that concern a fighter alone, such as `field NAME` for a derived field."""
    machine = machine_for(game.rules, Shape(entry, Mode.ODDS, 1, game.rulings))
    sheet = [*numbers, *game.encoder.lookups, *[1] * len(QUESTION_NUMBERS)]
    memory = machine.memory(sheet, limits.STEPS)
    pause = machine.run(memory)
    values = pause.inputs(pause.ask(memory))
    if isinstance(pause.step, Fail):
        raise Narrator(game, [name], sheet).failure(machine.program.topics[pause.step.topic], values)
    if not isinstance(pause.step, End):
        place = machine.program.topics[getattr(pause.step, "site", 0)].place
        raise QuintainError("A fighter's defaults, its legality and its usual distance cannot depend on dice.", place)
    return values[0] if values else 0


@lru_cache(maxsize=4096)
def _prepared(game: Game, texts: tuple[str, ...]) -> Fighter:
    description = describe(game, texts)
    vocabulary, encoder = game.rules.vocabulary, game.encoder
    columns = vocabulary.fighter.columns
    values = game.defaults | description.values
    name = _name(game, description, texts)
    numbers = list(_blank_record(game))
    for field, value in description.values.items():
        encoder.write(numbers, columns[field], value)
    encoder.write_traits(numbers, vocabulary.fighter, description.traits)
    for field in vocabulary.defaults:
        if field not in description.values:
            spec, number = game.spec.fields[field], evaluate(game, f"field {field}", numbers, name)
            if spec.type in ("number", "pool"):
                values[field] = whole_number(f"{field}, which is {spec.formula},", str(number), spec.min, spec.max)
            encoder.write(numbers, columns[field], number)
    for pool, level in description.spent.items():
        numbers[columns[pool].offset] = level
    evaluate(game, "_check_fighter", numbers, name)
    if values.get("carry"):
        swapped = list(numbers)
        encoder.write(swapped, columns[vocabulary.weapon], values["carry"])
        encoder.write(swapped, columns["carry"], None)
        encoder.write(swapped, columns["_tries_sidearm"], True)
        evaluate(game, "_check_fighter", swapped, name)
    rows = [row for value in values.values() for row in (value if isinstance(value, tuple) else [value])]
    traits = tuple(
        dict.fromkeys([*(t for row in rows if isinstance(row, Row) for t in row.traits), *description.traits])
    )
    notes, warnings = _not_modelled(game, name, traits, description.ready_made)
    warnings += tuple(_idle_extras(game, name, description))
    return Fighter(name, texts, values, description.pins, tuple(numbers), traits, notes, warnings)


@lru_cache(maxsize=32)
def _blank_record(game: Game) -> tuple[int, ...]:
    vocabulary = game.rules.vocabulary
    record = vocabulary.fighter
    numbers = [0] * record.width
    for field, value in game.defaults.items():
        if field in record.columns:
            game.encoder.write(numbers, record.columns[field], value)
    for choice in vocabulary.choices:
        numbers[record.columns[f"_pin {choice}"].offset] = UNPINNED
    return tuple(numbers)


def _name(game: Game, description: Description, texts: Sequence[str]) -> str:
    known_by = description.name or description.ready_made or description.values.get(game.rules.vocabulary.weapon)
    words = (word.strip() for text in texts for word in text.split(","))
    return str(known_by or next(filter(None, words), "Fighter"))


def _not_modelled(game: Game, name: str, traits: Sequence[str], row: Row | None) -> tuple[tuple[str, ...], ...]:
    harmless = [trait for trait in traits if not game.spec.traits[trait].modelled]
    harmless += [str(row.cells["not_modelled"])] if row and row.cells["not_modelled"] else []
    harmful = row and row.cells["not_modelled_harm"]
    return (
        (f"Not modelled for {name}: {listed(harmless, most=50)}.",) if harmless else (),
        (f"{name} is more dangerous than this shows. Not modelled: {harmful}.",) if harmful else (),
    )


def _idle_extras(game: Game, name: str, description: Description) -> Iterator[str]:
    """Every game takes these words, but they act only where its rules offer them."""
    for extra in EXTRAS:
        is_given = description.values.get(extra, game.defaults.get(extra)) != game.defaults.get(extra)
        if is_given and not any(extra in game.rules.entries[entry].reads for entry in ("_fight", "_attack_run")):
            yield f"{extra} does nothing for {name}: this game's rules do not use it."
