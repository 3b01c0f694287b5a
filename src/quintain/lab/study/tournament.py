"""The duels of a study: entrant against entrant, and those that weigh each kind of choice."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product, starmap

from quintain import limits
from quintain.errors import QuintainError, placed
from quintain.lab.balance.evidence import Bout
from quintain.lab.balance.trials import TrialRunner
from quintain.lab.matchups import DuelResult, DuelScore, LimitedDuel, Matchup
from quintain.lab.picking import in_order, spanning
from quintain.lab.stalls import DrawChance
from quintain.lab.study.context import StudyContext
from quintain.lab.study.profiles import EntrantProfile
from quintain.packs.words import merged
from quintain.runtime.fighters import make_fighter
from quintain.runtime.options import USUAL, FightOptions

SPANNING = 12
_CHOOSERS_TRIED = 3


def named_entrants(context: StudyContext, names: Iterable[str], *key: str) -> list[str]:
    """The labels of the entrants that a key of study.toml names. One that a variant has removed is passed over."""
    plan, labels = context.plan, []
    for name in names:
        with suppress(QuintainError) if plan.inherits(*key) else placed(plan.place(*key)):
            labels.append(context.attacks.values.entrant(context.game.entrant(name)).label)
    return labels


class Tournament:
    """`field` are those who meet each other, from each of `starts`; `choosers`, those whose choices are weighed.

    `unweighed` says why any of those could not be.
    """

    def __init__(
        self, context: StudyContext, profiles: Sequence[EntrantProfile], deep: bool, trials: TrialRunner
    ) -> None:
        self.context, self.runner, self.deep, self.trials = context, context.runner, deep, trials
        game, spec, hidden = context.game, context.plan.spec.duels, context.plan.replaced_charts
        self.distance = context.duels.distance
        labels = ((context.attacks.values.entrant(one).label, fighter) for one, fighter in context.duels.fighters())
        self.fighters = {label: make_fighter(game, merged(game, *fighter.texts)) for label, fighter in labels}
        damage = {one.name: float(one.mean_damage) for one in profiles}
        able = {name: damage.get(name, 0) for name in self.fighters}
        self.count = len(able)
        named = [name for name in named_entrants(context, spec.weapons, "duels", "weapons") if name in able]
        few = named or spanning(able, SPANNING)
        self.field = spanning(able, limits.CHART_ROWS) if deep else few
        starts = {"duels": self.distance}
        if deep and game.spec.compare.far != self.distance:
            starts["duels-far"] = game.spec.compare.far
        self.starts = {name: start for name, start in starts.items() if name not in hidden and len(self.field) > 1}
        choosers = [name for name in named_entrants(context, spec.choosers, "duels", "choosers") if name in able]
        tried = choosers + few if deep else choosers or spanning({name: able[name] for name in few}, _CHOOSERS_TRIED)
        self.choosers = in_order(tried) if game.spec.choices and "choices" not in hidden else []
        free = dict(zip(self.choosers, self.runner.score(map(self._mirror, self.choosers)), strict=True))
        self._free = {name: one for name, one in free.items() if isinstance(one, DuelScore)}
        # Unless the study names them, a few are tried, and the one that gains the most from best play is kept.
        if not choosers and not deep:
            self.choosers = sorted(self.choosers, key=lambda name: self._free.get(name, ()), reverse=True)[:1]
        self.unweighed = {name: why for name in self.choosers if isinstance(why := free[name], QuintainError)}

    def bouts(self, start: int) -> dict[tuple[str, str], Bout]:
        """Each pair, as the first sees it. Unless the rules favour a side, one duel serves both orders."""
        both = self.trials.both_seats
        pairs = list(product(self.field, self.field) if both else combinations(self.field, 2))
        best = "both" if self.trials.is_strong else None
        duels = [Matchup.duel(self.fighters[a], self.fighters[b], FightOptions(start), best) for a, b in pairs]
        played = {pair: one for pair, one in zip(pairs, self.trials.bouts(duels, "Fighting duels"), strict=True) if one}
        return played if both else played | {(b, a): one._replace(is_b=True) for (a, b), one in played.items()}

    def choice_worth(self) -> Iterator[tuple[str, str, float]]:
        """For each chooser and each choice that it meets, the score that best play loses without it."""
        asked = [(name, choice) for name in self.choosers if name in self._free for choice in self._free[name].choices]
        for (name, choice), held in zip(asked, self.runner.score(starmap(self._mirror, asked)), strict=True):
            if isinstance(held, DuelScore):
                yield name, choice, self._free[name].score - held.score

    def chooser_draws(self) -> Iterator[DrawChance]:
        names = [name for name in self.choosers if name in self._free]
        for name, result in zip(names, self.runner.solve(map(self._mirror, names)), strict=True):
            if isinstance(result, DuelResult):
                yield DrawChance(result.draws, USUAL.rounds, 0, (f"{name} in best play", name), self.distance)

    def _mirror(self, name: str, as_usual: str = "") -> LimitedDuel:
        """Best play against usual play, with the same entrant; but for one choice, if that is named."""
        fighter = self.fighters[name]
        best = fighter.with_words(f"{as_usual}=usual") if as_usual else fighter
        return Matchup.duel(best, fighter, FightOptions(self.distance), "a"), self.trials.effort.strong.positions
