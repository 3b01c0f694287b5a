"""A game's rows, fighters and distributions as expressions see them."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import cache, lru_cache

from quintain.chance import Distribution
from quintain.engine.fighters import Fighter
from quintain.engine.odds import AttackOdds
from quintain.lab.expressions import Percent, Record, Series, Value, Word
from quintain.lab.expressions.values import as_number, as_whole
from quintain.packs import cells
from quintain.packs.cells import Row
from quintain.packs.game import Entrant, Game
from quintain.packs.keys import column_key
from quintain.packs.schema import ValueSpec

MARK = " †"  # follows the name of anything with a trait that no rule models
ODDS_PARTS = ("mean", "spread", "lowest", "highest", "chance_of_highest", "at_least", "exactly", "outcomes")
MOST_HEALTH = 5_000


class Subjects:
    """Makes one record for each row, so that the same row is always the same value."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.row = cache(self._row)
        self._names = {table: dict.fromkeys(map(str, rows)) for table, rows in game.tables.items()}
        self._entrants = dict.fromkeys(entrant.name for entrant in game.entrants)

    def parts(self) -> set[str]:
        """Every name that can follow a dot on one of these records."""
        spec = self.game.spec
        columns = [entry for table in spec.tables.values() for entry in table.columns.items()]
        options = (column_key(option) for _, column in (*columns, *spec.fields.items()) for option in column.options)
        own = ("name", "traits", "value", "chance", *ODDS_PARTS)
        return {*own, *dict(columns), *options, *spec.fields, *self.game.book.trait_names}

    def not_modelled(self, row: Row | None) -> list[str]:
        return [trait for trait in row.traits if not self.game.spec.traits[trait].modelled] if row else []

    def entrant(self, entrant: Entrant) -> Record:
        if entrant.row:
            return self.row(entrant.row)
        return Record(entrant.name, {"name": Word(entrant.name, self._entrants)})

    def fighter(self, fighter: Fighter) -> Record:
        return Record(fighter.name, self._cells(self.game.spec.fields, fighter.values) | {"name": fighter.name})

    def _row(self, row: Row) -> Record:
        spec = self.game.spec
        parts = self._cells(spec.columns_of(row.table), row.cells)
        for key, trait in self.game.book.trait_names.items():
            parts[key] = self._value(row.traits.get(trait, 0 if spec.traits[trait].takes else False))
        parts |= {"name": Word(row.name, self._names[row.table]), "traits": self._value(tuple(row.traits), spec.traits)}
        return Record(row.name + (MARK if self.not_modelled(row) else ""), parts)

    def _cells(self, specs: Mapping[str, ValueSpec], values: Mapping[str, cells.Value]) -> dict[str, Value]:
        """Each cell by its name. Each word that a cell can hold is also a yes or no of its own."""
        flags: dict[str, Value] = {}
        for name, spec in specs.items():
            held = values.get(name)
            for option in spec.options:
                has = option in held if isinstance(held, tuple) else option == held
                flags[column_key(option)] = has or flags.get(column_key(option), False)
        return flags | {name: self._value(values.get(name), spec.options) for name, spec in specs.items()}

    def _value(self, cell: cells.Value, among: Collection[str] = ()) -> Value:
        if isinstance(cell, Row):
            return self.row(cell)
        if isinstance(cell, tuple):
            return Series(tuple(self._value(item, among) for item in cell))
        return cell if isinstance(cell, int | Fraction) else Word(cells.shown(cell), among)


def words(names: Iterable[str]) -> Series:
    known = dict.fromkeys(names)
    return Series(tuple(Word(name, known) for name in known))


def odds_record(name: str, odds: Distribution) -> Record:
    chances = odds.chances
    outcomes = (Record(str(value), {"value": value, "chance": Percent(chance)}) for value, chance in chances.items())
    return Record(
        f"The odds of {name}",
        {
            "mean": odds.mean,
            "spread": Fraction(odds.spread),
            "lowest": odds.lowest,
            "highest": odds.highest,
            "chance_of_highest": Percent(chances[odds.highest]),
            "at_least": lambda value: Percent(odds.at_least(-(-as_number(value) // 1))),
            "exactly": lambda value: Percent(chances.get(as_whole(value), 0)),
            "outcomes": Series(tuple(outcomes)),
        },
    )


def harm(game: Game, odds: AttackOdds) -> Distribution:
    """Where another pool drains before health, one attack's hurt says too little, and its damage is what counts."""
    return odds.measures[game.spec.compare.damage] if game.spec.endurance else odds.hurt


def to_fell(game: Game, odds: AttackOdds) -> float | None:
    return _attacks_to_fell(harm(game, odds), odds.endurance)


@lru_cache(maxsize=4096)
def _attacks_to_fell(hurt: Distribution, health: int) -> float | None:
    """The mean number of such attacks, each independent of the last, that use up the health. None if none would.

    >>> _attacks_to_fell(Distribution({0: 1, 2: 1}), health=3)
    4.0
    """
    harms = [(lost, weight / hurt.total) for lost, weight in hurt.weights.items() if lost > 0]
    harmful = sum(chance for _, chance in harms)
    if not harmful:
        return None
    if health > MOST_HEALTH:
        return health / sum(lost * chance for lost, chance in harms)
    needed = [0.0]
    for left in range(1, health + 1):
        needed.append((1 + sum(chance * needed[left - lost] for lost, chance in harms if lost < left)) / harmful)
    return needed[-1]
