"""A description to a fighter that is ready to fight: defaults worked out, and checked against the game's rules."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from quintain import limits
from quintain.compiler.ir.layout import CompileOptions, PinList, RunMode
from quintain.compiler.ir.program import EndRun, FailRun
from quintain.compiler.vocabulary import SCENARIO_NUMBERS, UNPINNED
from quintain.errors import QuintainError, listed, placed
from quintain.formats import spoken
from quintain.packs.cells import CellValue, Row, default_value, whole_number
from quintain.packs.descriptions import Description, describe, uses_supplement
from quintain.packs.game import Game
from quintain.packs.identity import fighter_key, rows_in, rules_key, same_rows
from quintain.packs.rosters import RosterLine
from quintain.packs.schema import BuildSpec
from quintain.packs.spelling import name_key
from quintain.runtime.closures import Memory
from quintain.runtime.interpreter import interpreter_for
from quintain.runtime.narration import Narrator
from quintain.runtime.notes import NotModelledNote

# One description, or several of which each overrides those before it.
DescriptionTexts = str | tuple[str, ...]

_NOTE = "not_modelled"


@dataclass(frozen=True)
class Fighter:
    """A fighter that a game's rules allow, ready to fight. It pickles as its game and its description."""

    game: Game
    texts: tuple[str, ...]  # each overrides those before it
    name: str = field(compare=False)
    description: Description = field(compare=False)
    values: dict[str, CellValue] = field(compare=False)  # each field as described or by default; pools at their most
    numbers: tuple[int, ...] = field(compare=False)  # its record among a program's inputs

    def __reduce__(self) -> tuple[object, ...]:
        return _made, (self.game, self.texts)

    def with_words(self, *words: str) -> "Fighter":
        return make_fighter(self.game, (*self.texts, *words))

    def with_pins(self, pins: Sequence[str]) -> "Fighter":
        """The fighter with further pins, which are tried after its own."""
        return self.with_words(", ".join([*self.pin_texts, *pins])) if pins else self

    @property
    def text(self) -> str:
        return ", ".join(text.strip() for text in self.texts if text.strip())

    @property
    def pins(self) -> dict[str, PinList]:
        return self.description.pins

    @cached_property
    def pin_texts(self) -> tuple[str, ...]:
        return tuple(pin.text for pins in self.pins.values() for pin in pins)

    @cached_property
    def key(self) -> str:
        """Two fighters with one key fight alike, whatever they are called."""
        return fighter_key(self.game, self.description, self.values)

    @cached_property
    def rows(self) -> list[Row]:
        """Every row that it holds, and those that they do."""
        return rows_in(self.values.values())

    @cached_property
    def traits(self) -> tuple[str, ...]:
        held = [row for value in self.values.values() for row in (value if isinstance(value, tuple) else [value])]
        of_rows = (trait for row in held if isinstance(row, Row) for trait in row.traits)
        return tuple(dict.fromkeys([*of_rows, *self.description.traits]))

    @cached_property
    def all_traits(self) -> frozenset[str]:
        """With those of rows within rows, which rules can read but which have no effects of their own."""
        return frozenset(self.traits).union(*(row.traits for row in self.rows))

    @property
    def is_unarmed(self) -> bool:
        """Whether the game has a main weapon, and this has neither that nor a list of rows to stand in for it."""
        weapon, fields = self.game.rules.vocabulary.weapon, self.game.spec.fields
        arms = (name for name, spec in fields.items() if name == weapon or spec.type == "rows")
        return bool(weapon) and not any(self.values[name] for name in arms)

    @cached_property
    def usual_distance(self) -> int:
        return max(1, FighterRules(self.game, self.name).run("_usual_distance", self.numbers))

    @cached_property
    def build(self) -> BuildSpec | None:
        steps = self.description.steps
        return self.game.spec.tables[steps[0].table].build if steps else None

    @cached_property
    def attacks_with(self) -> str:
        """The name of what it attacks with outside a fight, where no pin says otherwise."""
        game, build = self.game, self.build
        if build and build.attacks_with and isinstance(rows := self.values[build.attacks_from or ""], tuple):
            place = FighterRules(game, self.name).run(f"field {build.attacks_with}", self.numbers)
            if 0 < place <= len(rows):
                return str(rows[place - 1])
        held = (self.values[name] for name in game.rules.vocabulary.slots.get("held", ()))
        return listed(filter(None, held))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What it has that the rules do not model."""
        return self._notes(self.rows)

    @cached_property
    def attack_notes(self) -> tuple[str, ...]:
        """The same for an attack outside a fight, in which one with a build uses few of its rows."""
        if not (self.build and self.build.turn_note):
            return self.notes
        spec, words = self.game.spec, self.game.rules.vocabulary.words
        offered = {choice.table for choice in spec.choices.values() if choice.table}
        pins = (pin for name, pins in self.pins.items() if spec.choices[name].table for pin in pins)
        used = {self.attacks_with, *(words[pin.value] for pin in pins if pin.value > 0 and not pin.bars)}
        return self._notes(
            [row for row in self.rows if row.called in used or spec.base_table(row.table) not in offered]
        )

    def _notes(self, rows: Sequence[Row]) -> tuple[str, ...]:
        spec = self.game.spec
        traits = [trait for trait in self.traits if not spec.traits[trait].modelled]
        own = filter(None, (self.description.ready_made, *self.description.steps))
        whole = [*([listed(traits, most=50)] if traits else []), *_cells(own, _NOTE)]
        parts = {row.called: str(row.cells[_NOTE]) for row in rows if row.cells.get(_NOTE)}
        notes = [NotModelledNote.of(self.name, whole, parts)] if whole or parts else []
        return tuple(dict.fromkeys((*notes, *self._declared_notes(rows), *self._overruled_notes())))

    def _overruled_notes(self) -> Iterator[str]:
        """Gear that would change a field by its formula, had the ready-made fighter not a value of its own there."""
        game, row, given = self.game, self.description.ready_made, self.description.values
        alone = describe(game, [row.name]).values if row and len(self.texts) + self.text.count(",") > 1 else given
        gear = [name for name, one in given.items() if isinstance(one, Row) and str(one) != str(alone.get(name))]
        columns = game.rules.vocabulary.fighter.columns
        for key in (key for key in game.rules.vocabulary.defaults if key in alone and alone[key] == given.get(key)):
            for name in (name for name in gear if name in game.rules.entry(f"field {key}").reads):
                bare = list(self.numbers)
                game.encoder.write(bare, columns[name], alone.get(name, game.defaults[name]))
                rules = FighterRules(game, self.name)
                with_it, without = (rules.run(f"field {key}", numbers) for numbers in (self.numbers, bare))
                if with_it not in (without, given[key]):
                    said = f"{row} has its own {spoken(key)} of {given[key]}, which {given[name]} does not change."
                    yield f"{said} To count it, add {key}={with_it}."

    def _declared_notes(self, rows: Sequence[Row]) -> Iterator[str]:
        game, given = self.game, self.description.values
        for name, spec in game.spec.fields.items():
            is_needless = spec.note_unless and (spec.note_unless in given or self.is_unarmed)
            if spec.note and given.get(name, game.defaults[name]) != game.defaults[name] and not is_needless:
                yield spec.note.replace("{name}", self.name)
        for table in dict.fromkeys(row.table for row in rows):
            for name, column in game.spec.columns_of(table).items():
                usual = column.note and default_value(name, column, game.find_row)
                if column.note and any(row.table == table and row.cells[name] != usual for row in rows):
                    yield column.note.replace("{name}", self.name)

    def _mistaken_for_a_build(self) -> Iterator[str]:
        """A ready-made fighter that has the name of a build, and is given a level as if it were that."""
        game, row, given = self.game, self.description.ready_made, self.description.values
        for build in (table.build for table in game.spec.tables.values() if table.build):
            if not row or self.build or build.up_to not in given or row.cells[build.up_to]:
                continue
            for kind in (one for one in game.spec.fields[build.by].options if name_key(one) == name_key(row.name)):
                yield (
                    f"{self.name} is the {row} of the {spoken(row.table)}, which has no {build.by}. "
                    f"For the {build.by}, write {build.by}={kind} in place of {row}."
                )

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """The same, where that may change who wins; and any extra that it has, but that the rules never offer."""
        game, warnings = self.game, list(self._mistaken_for_a_build())
        rows = filter(None, (self.description.ready_made, *self.description.steps, *self.rows))
        if harm := ", ".join(_cells(rows, "not_modelled_harm")):
            warnings.append(f"{self.name} is more dangerous than this shows. Not modelled: {harm}.")
        if uses_supplement(game, self.description):
            warnings.append(
                f"{self.name} is more dangerous than this shows, as this variant cannot have its game's supplement. "
                f"{game.clash}"
            )
        for extra in game.extras:
            is_given = self.description.values.get(extra, game.defaults.get(extra)) != game.defaults.get(extra)
            if is_given and not any(extra in game.rules.entry(entry).reads for entry in ("_fight", "_attack_run")):
                warnings.append(f"{extra} does nothing for {self.name}: this game's rules do not use it.")
        return tuple(warnings)


def _cells(rows: Iterable[Row], column: str) -> list[str]:
    return [*dict.fromkeys(str(row.cells[column]) for row in rows if row.cells.get(column))]


def make_fighter(game: Game, described: DescriptionTexts) -> Fighter:
    texts = (described,) if isinstance(described, str) else tuple(filter(None, described))
    line = next((text for text in texts if isinstance(text, RosterLine)), None)
    with placed(line.place) if line else nullcontext():
        return _made(game, tuple(map(str, texts)))


def in_one_game(game: Game, fighters: Sequence[Fighter]) -> tuple[Game, Sequence[Fighter]]:
    """If the game or any fighter has the supplement, they all must."""
    if game.pack.has_supplement and any(one.is_supplemented for one in (game, *(each.game for each in fighters))):
        return game.whole, [_made(game.whole, fighter.texts) for fighter in fighters]
    return game, fighters


class FighterRules:
    """Runs the rules that concern a fighter alone. The game's tables, which can be large, are copied only once."""

    def __init__(self, game: Game, name: str) -> None:
        self._game, self._name = game, name
        # They end with the arguments.
        self._inputs = [*_blank_record(game), *game.encoder.lookups, *[1] * len(SCENARIO_NUMBERS), 0, 0]
        self._memory: Memory = [*self._inputs, 0, []]

    def run(self, entry: str, numbers: Sequence[int], entry_number: int = 0) -> int:
        """`entry` is such as `field NAME`, for a derived field."""
        game, inputs, memory = self._game, self._inputs, self._memory
        interpreter = interpreter_for(game.rules, CompileOptions(entry, RunMode.ODDS, 1, game.rulings))
        inputs[: len(numbers)], inputs[-1] = numbers, entry_number
        memory[: len(numbers) - len(inputs) - 2] = [*interpreter.program.starting_registers(inputs), *numbers]
        memory[-3:] = entry_number, limits.STEPS, []
        pause = interpreter.run(memory)
        values = pause.operands(pause.ask(memory))
        if isinstance(pause.step, FailRun):
            raise Narrator(game, [self._name], inputs).failure(interpreter.program.messages[pause.step.message], values)
        if not isinstance(pause.step, EndRun):
            place = interpreter.program.messages[getattr(pause.step, "site", 0)].place
            message = "A fighter's defaults, its legality and its usual distance cannot depend on dice."
            raise QuintainError(message, place)
        return values[0] if values else 0


@lru_cache(maxsize=4096)
def _made(game: Game, texts: tuple[str, ...]) -> Fighter:
    description = describe(game, texts)
    if description.is_supplemented and game.whole is not game:
        return _made(game.whole, texts)
    vocabulary, encoder = game.rules.vocabulary, game.encoder
    columns = vocabulary.fighter.columns
    values = game.defaults | description.values
    name = _name(game, description, texts)
    numbers, rules = list(_blank_record(game)), FighterRules(game, name)
    for key, value in description.values.items():
        encoder.write(numbers, columns[key], value)
    encoder.write_traits(numbers, vocabulary.fighter, description.traits)
    _add_up_health(game, numbers, values)
    for key in vocabulary.defaults:
        _work_out(game, key, description, numbers, values, rules)
        _add_up_health(game, numbers, values)
    for pool, level in description.spent.items():
        numbers[columns[pool].offset] = level
    _add_up_health(game, numbers, values)
    rules.run("_check_fighter", numbers)
    if "carry" in game.extras and values["carry"]:
        swapped = list(numbers)
        encoder.write(swapped, columns[vocabulary.weapon], values["carry"])
        encoder.write(swapped, columns["carry"], None)
        encoder.write(swapped, columns["_tries_sidearm"], True)
        rules.run("_check_fighter", swapped)
    return Fighter(game, texts, name, description, values, tuple(numbers))


def _work_out(
    game: Game,
    key: str,
    description: Description,
    numbers: list[int],
    values: dict[str, CellValue],
    rules: FighterRules,
) -> None:
    """Fills in whatever of a field or state has a formula, and is not described."""
    vocabulary, spec = game.rules.vocabulary, game.fields.get(key) or game.state[key].as_field
    for entry, column in enumerate(vocabulary.columns_of(key)):
        if column not in description.values:
            number, layout = rules.run(f"field {key}", numbers, entry), vocabulary.fighter.columns[column]
            if spec.type in ("number", "pool"):
                values[column] = whole_number(f"{column}, which is {spec.formula},", str(number), spec.min, spec.max)
            numbers[layout.offset : layout.offset + 1 + layout.pool] = [number] * (1 + layout.pool)


def _add_up_health(game: Game, numbers: list[int], values: dict[str, CellValue]) -> None:
    vocabulary = game.rules.vocabulary
    if entries := vocabulary.entries.get(vocabulary.health):
        total, *parts = (vocabulary.fighter.columns[name].offset for name in (vocabulary.health, *entries.columns))
        numbers[total] = sum(numbers[part] for part in parts)
        numbers[total + 1] = values[vocabulary.health] = sum(numbers[part + 1] for part in parts)


@lru_cache(maxsize=32)
def _blank_record(game: Game) -> tuple[int, ...]:
    vocabulary = game.rules.vocabulary
    record = vocabulary.fighter
    numbers = [0] * record.width
    for key, value in game.defaults.items():
        if key in record.columns:
            game.encoder.write(numbers, record.columns[key], value)
    for choice in vocabulary.choices:
        numbers[record.columns[f"_pin {choice}"].offset] = UNPINNED
    return tuple(numbers)


def _name(game: Game, description: Description, texts: Sequence[str]) -> str:
    build = description.steps and game.spec.tables[description.steps[0].table].build
    kind = build and str((game.defaults | description.values)[build.by]).capitalize()
    known_by = (
        description.name or description.ready_made or kind or description.values.get(game.rules.vocabulary.weapon)
    )
    words = (word.strip() for text in texts for word in text.split(","))
    return str(known_by or next(filter(None, words), "Fighter"))


@lru_cache(maxsize=4096)
def fighters_key(fighters: tuple[Fighter, ...]) -> str:
    """A key for these fighters and all the rules that bear on them, for results that are cached."""
    game, _ = in_one_game(fighters[0].game, fighters)
    rules = rules_key(game, frozenset().union(*(fighter.all_traits for fighter in fighters)))
    rows = same_rows(row for fighter in fighters for row in fighter.rows)
    return f"{rules} {' '.join(fighter.key for fighter in fighters)} {rows}"
