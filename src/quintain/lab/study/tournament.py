"""The duels of a study: entrant against entrant, and those that weigh each kind of choice."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from quintain import limits
from quintain.errors import QuintainError, placed
from quintain.lab.matchups import DuelResult, DuelScore, LimitedDuel, Matchup
from quintain.lab.picking import in_order, spanning
from quintain.lab.stalls import DrawChance
from quintain.lab.study.context import StudyContext
from quintain.lab.study.dominance import Advantage, Dominated
from quintain.lab.study.profiles import EntrantProfile
from quintain.runtime.options import USUAL, FightOptions

SPANNING = 12
QUICK_POSITIONS = 30_000
_CHOOSERS_TRIED = 3


class SkippedDuels(NamedTuple):
    """Duels that could not be solved: those from a distance, or those that weigh a named entrant's choices."""

    subject: int | str
    why: QuintainError


def named_entrants(context: StudyContext, names: Iterable[str], *key: str) -> list[str]:
    """The labels of the entrants that a key of study.toml names. One that a variant has removed is passed over."""
    plan, labels = context.plan, []
    for name in names:
        with suppress(QuintainError) if plan.inherits(*key) else placed(plan.place(*key)):
            labels.append(context.attacks.values.entrant(context.game.entrant(name)).label)
    return labels


class Tournament:
    """The duels that a study picks. They are solved together with any others, before any figure is read.

    `field` are those who meet each other, from each of `starts`; `choosers`, those whose choices are weighed.
    """

    def __init__(self, context: StudyContext, profiles: Sequence[EntrantProfile], deep: bool, hidden: set[str]) -> None:
        self.context, self.runner, self.deep = context, context.runner, deep
        game, spec = context.game, context.plan.spec.duels
        self.positions = limits.POSITIONS if deep else QUICK_POSITIONS
        self.distance = context.duels.distance
        self.fighters = {context.attacks.values.entrant(one).label: build for one, build in context.duels.fighters()}
        able = {one.name: float(one.mean_damage) for one in profiles if one.name in self.fighters}
        self.count = len(able)
        named = [name for name in named_entrants(context, spec.weapons, "duels", "weapons") if name in able]
        few = named or spanning(able, SPANNING)
        self.field = spanning(able, limits.CHART_ROWS) if deep else few
        starts = {"duels": self.distance}
        if deep and game.spec.compare.far != self.distance:
            starts["duels-far"] = game.spec.compare.far
        self.starts = {name: start for name, start in starts.items() if name not in hidden and len(self.field) > 1}
        choosers = [name for name in named_entrants(context, spec.choosers, "duels", "choosers") if name in able]
        # Unless the study names them, a few are tried, and the one that gains the most from best play is kept.
        self._picks_chooser = not choosers and not deep
        if self._picks_chooser:
            choosers = spanning({name: able[name] for name in few}, _CHOOSERS_TRIED)
        elif deep:
            choosers += few
        self.choosers = in_order(choosers) if game.spec.choices and "choices" not in hidden else []
        self.skipped: list[SkippedDuels] = []

    def duels(self) -> Iterator[LimitedDuel]:
        """The duels that are worth solving. Solved here are those of best play, and a few that tell if the rest fit."""
        trials = {name: self._pair(self.field[0], self.field[1], start) for name, start in self.starts.items()}
        self.runner.solve(trials.values())
        self.runner.score(map(self._mirror, self.choosers))
        for name, trial in trials.items():
            if isinstance(why := self.runner.solve_one(*trial), QuintainError):
                self.skipped.append(SkippedDuels(self.starts.pop(name), why))
            else:
                yield from (self._pair(a, b, self.starts[name]) for a, b in combinations(self.field, 2))
        if self._picks_chooser:
            self.choosers = sorted(self.choosers, key=self._gain, reverse=True)[:1]
        mirrors: list[LimitedDuel] = []
        for name in self.choosers:
            if isinstance(free := self.runner.score_one(*self._mirror(name)), QuintainError):
                self.skipped.append(SkippedDuels(name, free))
            else:
                mirrors += (self._mirror(name, choice) for choice in free.choices)
        self.runner.score(mirrors)

    def trap_duels(self, dominated: Sequence[Dominated]) -> dict[str, LimitedDuel]:
        """A duel against its rival for each entrant that looks like a trap."""
        traps = [one for one in dominated if not one.advantages][: limits.CHART_ROWS]
        able = (one for one in traps if one.name in self.fighters and one.rival in self.fighters)
        return {one.name: self._pair(one.rival, one.name, self.distance) for one in able}

    def after_trap_duels(self, dominated: Sequence[Dominated]) -> Iterator[Dominated]:
        """Whatever wins that duel is no trap, even if nothing shows why."""
        results = {name: self._result(duel) for name, duel in self.trap_duels(dominated).items()}
        for one in dominated:
            score = round(1 - result.score, 3) if (result := results.get(one.name)) else 0
            yield one._replace(advantages=(Advantage("duel", (score,)),)) if score > 0.5 else one

    def scores(self, start: int) -> dict[str, dict[str, float]]:
        """Each one's score against each other, without the duels that are too large."""
        scores = {one: {one: 0.5} for one in self.field}
        for a, b in combinations(self.field, 2):
            if result := self._result(self._pair(a, b, start)):
                scores[a][b], scores[b][a] = result.score, 1 - result.score
        return scores

    def choice_worth(self) -> Iterator[tuple[str, str, float]]:
        """For each chooser and each choice that it meets, the score that best play loses without it."""
        for name in self.choosers:
            if free := self._score(self._mirror(name)):
                barred = ((choice, self._score(self._mirror(name, choice))) for choice in free.choices)
                yield from ((name, choice, free.score - result.score) for choice, result in barred if result)

    def with_choices(self) -> list[str]:
        """The choosers for whom any choice comes up."""
        return [name for name in self.choosers if self._gain(name)[1]]

    def draws(self) -> list[tuple[Matchup, float]]:
        """The chance of a draw in each duel of usual play and length, the designer's own among them."""
        solved = ((duel, result) for (duel, _), result in self.runner.solved.items() if isinstance(result, DuelResult))
        return [
            (duel, result.draws) for duel, result in solved if not duel.best and duel.options.rounds == USUAL.rounds
        ]

    def field_draws(self, start: int) -> Iterator[DrawChance]:
        return self._draws(((a, b), self._pair(a, b, start)) for a, b in combinations(self.field, 2))

    def chooser_draws(self) -> Iterator[DrawChance]:
        return self._draws(((f"{name} in best play", name), self._mirror(name)) for name in self.choosers)

    def _draws(self, duels: Iterable[tuple[tuple[str, str], LimitedDuel]]) -> Iterator[DrawChance]:
        for sides, duel in duels:
            if result := self._result(duel):
                yield DrawChance(result.draws, USUAL.rounds, 0, sides, duel[0].options.distance)

    def _pair(self, a: str, b: str, distance: int) -> LimitedDuel:
        return Matchup.duel(self.fighters[a], self.fighters[b], FightOptions(distance)), self.positions

    def _mirror(self, name: str, as_usual: str = "") -> LimitedDuel:
        """Best play against usual play, with the same entrant; but for one choice, if that is named."""
        fighter = self.fighters[name]
        best = fighter.with_words(f"{as_usual}=usual") if as_usual else fighter
        return Matchup.duel(best, fighter, FightOptions(self.distance), "a"), self.positions

    def _result(self, duel: LimitedDuel) -> DuelResult | None:
        return result if isinstance(result := self.runner.solve_one(*duel), DuelResult) else None

    def _score(self, duel: LimitedDuel) -> DuelScore | None:
        return result if isinstance(result := self.runner.score_one(*duel), DuelScore) else None

    def _gain(self, name: str) -> tuple[float, int]:
        result = self._score(self._mirror(name))
        return (result.score, len(result.choices)) if result else (0, 0)
