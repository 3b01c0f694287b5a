"""Which duels a study solves: weapon against weapon, and those that weigh each kind of choice."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from itertools import combinations

from quintain import limits
from quintain.engine.cast import Terms
from quintain.engine.fighters import prepare
from quintain.errors import ForbiddenError, QuintainError, placed
from quintain.lab.picking import spanning
from quintain.lab.study.findings import Beaten
from quintain.lab.study.profiles import Profile
from quintain.lab.study.ring import Bout, Outcome, Ring, too_large
from quintain.lab.wording import percentage

CHART_NAMES = ("duels", "duels-far", "choices")
SPANNING = 12
QUICK_POSITIONS = 30_000
_CHOOSERS_TRIED = 3


def named_entrants(ring: Ring, names: Iterable[str], *key: str) -> list[str]:
    """The labels of the entrants that a key of study.toml names. One that a variant has removed is passed over."""
    plan, labels = ring.bench.plan, []
    for name in names:
        with suppress(QuintainError) if plan.inherits(*key) else placed(plan.place(*key)):
            labels.append(ring.bench.subjects.entrant(ring.game.entrant(name)).label)
    return labels


class Tournament:
    """Its `bouts` are solved together with any others, before anything is said of them."""

    def __init__(self, ring: Ring, profiles: Sequence[Profile], deep: bool, left_out: set[str]) -> None:
        self.ring, self.deep = ring, deep
        game, table = ring.game, ring.bench.plan.spec.duels
        self.positions = limits.POSITIONS if deep else QUICK_POSITIONS
        self.texts: dict[str, tuple[str, ...]] = {
            ring.bench.subjects.entrant(one).label: (ring.fighter, one.description) for one in game.entrants
        }
        able = {one.name: float(one.mean_damage) for one in profiles if self._is_legal(one.name)}
        self.count = len(able)
        few = [name for name in named_entrants(ring, table.weapons, "duels", "weapons") if name in able] or spanning(
            able, SPANNING
        )
        self.field = spanning(able, limits.CHART_ROWS) if deep else few
        starts = {"duels": ring.distance} | ({"duels-far": game.spec.compare.far} if deep else {})
        if starts.get("duels-far") == ring.distance:
            del starts["duels-far"]
        self.starts = {name: start for name, start in starts.items() if name not in left_out and len(self.field) > 1}
        choosers = [name for name in named_entrants(ring, table.choosers, "duels", "choosers") if name in able]
        # Unless the study names them, a few are tried, and the one that gains the most from best play is kept.
        self.picks = not choosers and not deep
        tried = spanning({name: able[name] for name in few}, _CHOOSERS_TRIED) if self.picks else choosers + few * deep
        self.choosers = [] if "choices" in left_out or not game.spec.choices else list(dict.fromkeys(tried))
        self.skipped: list[str] = []

    def _is_legal(self, name: str) -> bool:
        try:
            prepare(self.ring.game, self.texts[name])
        except ForbiddenError:
            return False
        return True

    def pair(self, a: str, b: str, distance: int) -> Bout:
        return Bout(self.texts[a], self.texts[b], Terms(distance), positions=self.positions)

    def mirror(self, name: str, barred: str = "") -> Bout:
        pin = f"{barred}=usual" if barred else ""
        return Bout((*self.texts[name], pin), self.texts[name], Terms(self.ring.distance), "a", self.positions)

    def _gain(self, name: str) -> tuple[float, int]:
        outcome = self.ring.outcome(self.mirror(name))
        return (outcome.score, len(outcome.choices)) if isinstance(outcome, Outcome) else (0, 0)

    def _skip(self, what: str, why: str) -> None:
        would_help = not self.deep and why == too_large(self.positions)
        self.skipped.append(f"{what} {why}" + " `--deep` allows larger duels." * would_help)

    def bouts(self, pool: Executor) -> Iterator[Bout]:
        """The duels that are worth solving. A few are solved here, to learn whether the rest are too large."""
        trials = {name: self.pair(self.field[0], self.field[1], start) for name, start in self.starts.items()}
        self.ring.solve([*trials.values(), *map(self.mirror, self.choosers)], pool)
        for name, trial in trials.items():
            if isinstance(why := self.ring.outcome(trial), str):
                self._skip(f"The duels from distance {self.starts.pop(name)} are left out.", why)
            else:
                yield from (self.pair(a, b, self.starts[name]) for a, b in combinations(self.field, 2))
        if self.picks:
            self.choosers = sorted(self.choosers, key=self._gain, reverse=True)[:1]
        for name in self.choosers:
            if isinstance(free := self.ring.outcome(self.mirror(name)), str):
                self._skip(f"What choices are worth with {name} is left out.", free)
            else:
                yield from (self.mirror(name, choice) for choice in free.choices)

    def appeals(self, beaten: Sequence[Beaten]) -> dict[str, Bout]:
        """A duel against its rival for each entrant that looks like a trap."""
        traps = [one for one in beaten if not one.amends][: limits.CHART_ROWS]
        able = (one for one in traps if self._is_legal(one.name) and self._is_legal(one.rival))
        return {one.name: self.pair(one.rival, one.name, self.ring.distance) for one in able}

    def after_appeals(self, beaten: Sequence[Beaten]) -> Iterator[Beaten]:
        """Whatever wins that duel is no trap, even if nothing shows why."""
        outcomes = {name: self.ring.outcome(bout) for name, bout in self.appeals(beaten).items()}
        for one in beaten:
            outcome = outcomes.get(one.name)
            score = round(1 - outcome.score, 3) if isinstance(outcome, Outcome) else 0
            won = (f"wins their duel, with a score of {percentage(score)}",)
            yield one._replace(amends=won) if score > 0.5 else one
