"""The mean damage of a Delver's Deep attack, with icepool, with dyce, and by sampling as the game's author did.

A cell is reduced to the numbers that matter, and the exact methods remember cells that they have seen.
"""

import random
import warnings
from functools import cache
from typing import NamedTuple


class Cell(NamedTuple):
    needs: int
    damage: int
    type: str
    dice: int
    health_dc: int
    dodge_dc: int

    def damage_on(self, face: int) -> int:
        return 0 if face < self.needs else self.damage + (face == 6 and self.type == "piercing")

    def dodge_needs(self, damage: int) -> int:
        return min(6, self.dodge_dc + (damage if self.type == "bludgeoning" else 0))


def by_icepool():
    from icepool import d6, map

    @cache
    def mean(cell: Cell):
        def wounds(face, dodge):
            damage = cell.damage_on(face)
            return damage @ (d6 < cell.health_dc) if damage and dodge < cell.dodge_needs(damage) else 0

        attack_die = d6.reroll([1], depth=1) if cell.type == "slashing" else d6
        return map(wounds, attack_die.highest(cell.dice), d6).mean()

    return mean


def by_dyce():
    warnings.simplefilter("ignore")
    from dyce import H, P, expand

    d6 = H(6)

    @cache
    def mean(cell: Cell):
        def wounds(face, dodge):
            damage = cell.damage_on(face.outcome)
            return damage @ d6.lt(cell.health_dc) if damage and dodge.outcome < cell.dodge_needs(damage) else 0

        rerolls = cell.type == "slashing"
        attack_die = expand(lambda first: d6 if first.outcome == 1 else first.outcome, d6) if rerolls else d6
        return expand(wounds, (cell.dice @ P(attack_die)).at(-1), d6).mean()

    return mean


def by_sampling(attacks: int):
    uniform = random.Random(1).random

    def mean(cell: Cell):
        needs, base, type, dice, health_dc, dodge_dc = cell
        rerolls, pierces, dazes = type == "slashing", type == "piercing", type == "bludgeoning"
        total = 0
        for _ in range(attacks):
            best = 0
            for _ in range(dice):
                face = int(uniform() * 6) + 1
                best = max(best, int(uniform() * 6) + 1 if face == 1 and rerolls else face)
            damage = base + (pierces and best == 6)
            if best >= needs and int(uniform() * 6) + 1 < min(6, dodge_dc + damage * dazes):
                for _ in range(damage):
                    total += int(uniform() * 6) + 1 < health_dc
        return total / attacks

    return mean
