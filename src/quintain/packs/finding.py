"""Finds ready-made fighters by words of their names, and by the numbers that their tables rank them with."""

import re
from fractions import Fraction

from quintain.packs.cells import Row
from quintain.packs.game import Game
from quintain.packs.spelling import name_key


def ranks(game: Game) -> dict[str, list[Fraction]]:
    """Each column of numbers that a table of fighters declares, such as a challenge, with the values that it has."""
    found: dict[str, set[Fraction]] = {}
    for row in game.fighters.values():
        for name, column in game.spec.columns_of(row.table).items():
            if column.type in ("decimal", "number") and isinstance(value := row.cells[name], int | Fraction):
                found.setdefault(name, set()).add(Fraction(value))
    return {name: sorted(values) for name, values in found.items()}


def find_fighters(game: Game, typed: str, ranked: dict[str, Fraction]) -> list[Row]:
    """Those of these ranks whose name or text has every typed word. A match in the name comes first."""
    words = name_key(typed).split()

    def has_all(text: str) -> bool:
        key = name_key(text)
        return all(re.search(rf"(?<![\d/]){re.escape(w)}(?![\d/])", key) if w[0].isdigit() else w in key for w in words)

    rows = [row for row in game.fighters.values() if all(row.cells.get(name) == one for name, one in ranked.items())]
    found = [row for row in rows if has_all(f"{row.name} {row.cells.get('text') or ''}")]
    return sorted(found, key=lambda row: (name_key(row.name) != name_key(typed), not has_all(row.name)))
