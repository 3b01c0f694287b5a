"""Every attacker against every target."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from quintain.engine.budget import Budget
from quintain.engine.odds import attack_cast
from quintain.errors import ForbiddenError, QuintainError, suggest
from quintain.lab.attack import answer
from quintain.lab.varying import Variation
from quintain.packs.game import Game
from quintain.packs.keys import column_key
from quintain.work.progress import task


@dataclass(frozen=True)
class Pairing:
    """One attack, with the mean of each measure; or, with `forbidden`, why the rules do not allow it."""

    attacker: str
    target: str
    distance: int | None
    means: dict[str, Fraction]
    chance_to_fell: Fraction | None
    forbidden: str | None


@dataclass(frozen=True)
class AttackTable:
    """`attacks` goes through the targets for each attacker in turn. `measure` is the one to show."""

    measure: str
    unit: str
    distance_unit: str
    attackers: tuple[str, ...]
    targets: tuple[str, ...]
    attacks: tuple[Pairing, ...]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def attack_table(
    way: Variation,
    attackers: Sequence[str],
    targets: Sequence[str],
    measure: str | None,
    distance: int | None,
    budget: Budget,
) -> AttackTable:
    """With no attackers, the game's entrants; with no targets, its ready-made ones, or else a plain fighter."""
    game = way.game
    rows = {text: text for text in attackers} or {one.name: one.description for one in game.entrants}
    if not rows:
        raise QuintainError("This game has nothing to compare. Name the attackers with -a.")
    columns = tuple(dict.fromkeys(targets or game.targets or [""]))
    measure = _measure(game, measure)
    attacks, notes, warnings = [], dict[str, None](), dict[str, None]()
    distance = way.numbers.get("distance", distance)
    with task("Working out each attack", len(rows) * len(columns)) as advance:
        for name, attacker in rows.items():
            for target in columns:
                try:
                    cast = attack_cast(game, (attacker, way.words["attacker"]), (target, way.words["target"]), distance)
                    odds = answer(cast, budget, at_least=None, explained=False, approximate=False)
                except ForbiddenError as error:
                    attacks.append(Pairing(name, target, distance, {}, None, str(error)))
                else:
                    means = {key: one.mean for key, one in odds.measures.items()}
                    attacks.append(Pairing(name, target, odds.distance, means, odds.chance_to_fell, None))
                    notes |= dict.fromkeys(odds.notes)
                    warnings |= dict.fromkeys(odds.warnings)
                advance(1)
    unit, apart = game.spec.units[measure], game.spec.distance_unit
    return AttackTable(measure, unit, apart, tuple(rows), columns, tuple(attacks), tuple(notes), tuple(warnings))


def _measure(game: Game, asked: str | None) -> str:
    if asked is None:
        return game.spec.main_measure
    if column_key(asked) not in game.spec.units:
        raise QuintainError(f'This game has no measure "{asked}".{suggest(asked, game.spec.units)}')
    return column_key(asked)
