from collections.abc import Iterable

from quintain import limits
from quintain.engine.budget import Budget
from quintain.lab.table import AttackTable, attack_table
from quintain.lab.varying import Varied, each_variation
from quintain.packs.game import GameLike, Settings, load_game
from quintain.packs.rosters import read_roster


def table(
    game: GameLike,
    *,
    attacker: str | Iterable[str] = (),
    target: str | Iterable[str] = (),
    measure: str | None = None,
    distance: int | None = None,
    rule: Settings = (),
    set: Settings = (),
    vary: Settings = (),
    max_steps: int = limits.STEPS,
    max_positions: int = limits.POSITIONS,
) -> AttackTable | Varied[AttackTable]:
    """Every entrant against every ready-made target, or the descriptions given. With `vary`, a table for each value."""
    loaded, budget = load_game(game, rule, set), Budget(max_steps, max_positions)
    attackers, targets = read_roster(attacker, loaded), read_roster(target, loaded)
    return each_variation(
        loaded,
        vary,
        ("attacker", "target"),
        ("distance",),
        lambda way: attack_table(way, attackers, targets, measure, distance, budget),
    )
