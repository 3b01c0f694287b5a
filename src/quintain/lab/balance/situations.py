"""The situations of a game: the usual ones, sized so that they tell entrants apart, and those that its pack names."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice, product

from quintain.errors import QuintainError, listed, placed, suggest
from quintain.formats import slug
from quintain.lab.balance.trials import Situation, SituationKind, Trial, TrialRunner
from quintain.lab.balance.yardsticks import plain_build
from quintain.lab.picking import in_order, spaced, thinned
from quintain.lab.study.profiles import MOST_TARGETS, target_label
from quintain.packs.descriptions import describe
from quintain.packs.game import Game
from quintain.packs.rosters import read_party
from quintain.packs.study_file import SituationSpec, StudyPlan, read_plan
from quintain.packs.words import merged
from quintain.runtime.fighters import make_fighter
from quintain.solvers.attacks import attack_odds

USUAL_SITUATIONS = ("near", "far", "mob", "party")
_MOST_DEFENDED = 2
HORDE = "horde"
_MOB, _HORDES = 4, (6, 9, 12, 18)
# Whom to hit takes longest to learn and gains all entrants alike, so learning it would mostly add noise.
_FOCUS = "focus=weakest"
# Left to themselves, foes fall on the first of a party, whose weapon then counts for less than its shield.
_SPREAD = "focus=random"
_HARD = 0.3  # the score of a yardstick against a defended foe
_ROUGH_FIGHTS = 400
_STRONG_GAINS = (0.45, 0.2, 0.06)  # the usual scores from which strong play might come to an even fight


def choose_situations(trials: TrialRunner, plan: StudyPlan, yardsticks: Sequence[str]) -> list[Situation]:
    chooser, spec = _Chooser(trials, plan, yardsticks), plan.spec
    own = {name: chooser.own(name, one) for name, one in spec.situations.items()}
    is_full = trials.effort.has_party_and_bodies
    wanted = [name for name in ("mob", "party")[: 1 + is_full] if name not in own and name not in spec.hide]
    usual = [
        *chooser.duels(),
        *([] if any(one.foe for one in spec.situations.values()) else chooser.defended()),
        *chooser.sized(wanted),
        *(chooser.bodies() if is_full else ()),
    ]
    by_name = {one.name: one for one in usual} | own
    # The first is where loadouts and edits are tried, so it is never hidden.
    first, *rest = by_name.values()
    return [first, *sorted((one for one in rest if one.name not in spec.hide), key=_place)]


def untried_bodies(trials: TrialRunner, plan: StudyPlan, yardsticks: Sequence[str]) -> list[Situation]:
    """Those that this effort leaves out of a survey, but that can still refute a finding."""
    bodies = () if trials.effort.has_party_and_bodies else _Chooser(trials, plan, yardsticks).bodies()
    return [one for one in bodies if one.name not in plan.spec.hide]


def horde(trials: TrialRunner, yardsticks: Sequence[str], party: Situation, entrant: str) -> Situation | None:
    """The party against so many weak foes, each like this entrant, that it is a hard fight."""
    foe = trials.with_health(plain_build(trials, entrant, party.body) or "", 1 / _MOB)
    sizes = (replace(party, name=HORDE, foes=((foe,) * count,)) for count in _HORDES)
    scores = _Chooser(trials, read_plan(trials.game), yardsticks).rough(sizes)
    return min(scores, key=lambda one: abs(scores[one] - _HARD), default=None)


def check_situations(game: Game, plan: StudyPlan) -> None:
    for name, spec in plan.spec.situations.items():
        with placed(plan.place("situations", name)):
            if spec.foe and spec.foes:
                raise QuintainError("A situation has `foe` or `foes`, but not both.")
            if any(text.strip().startswith("@") for text in (*spec.foes, *spec.allies)):
                raise QuintainError("A study reads no files. Describe each fighter here.")
            if spec.body is not None and spec.body not in game.spec.compare.bodies:
                raise QuintainError(f'There is no body "{spec.body}".{suggest(spec.body, game.spec.compare.bodies)}')
            for text in read_party([*spec.foes, *spec.allies]):
                make_fighter(game, text)
            for words in (spec.me, spec.foe):
                describe(game, [*(one.description for one in game.entrants[:1]), words])


def _place(situation: Situation) -> int:
    return ("near", "far", "defended", "own", "mob", "party", "body").index(situation.kind)


class _Chooser:
    def __init__(self, trials: TrialRunner, plan: StudyPlan, yardsticks: Sequence[str]) -> None:
        self.trials, self.game, self.plan, self.yardsticks = trials, trials.game, plan, yardsticks
        self.compare, self.body = trials.game.spec.compare, trials.lineup.usual_body
        self.plain = self._foes(self.body)[0][0]

    def _foes(self, body: str, words: str = "") -> tuple[tuple[str, ...], ...]:
        builds = (plain_build(self.trials, name, body, words) for name in self.yardsticks)
        return tuple((one,) for one in builds if one is not None)

    def _duel(self, name: str, kind: SituationKind, foe: str, subject: str) -> Situation:
        return Situation(name, kind, self.body, ((foe,),), self.compare.near, subject=subject)

    def duels(self) -> Iterator[Situation]:
        foes = self._foes(self.body)
        yield Situation("near", "near", self.body, foes, self.compare.near)
        if self.compare.far != self.compare.near:
            yield Situation("far", "far", self.body, foes[: max(1, len(foes) // 2)], self.compare.far)

    def bodies(self) -> Iterator[Situation]:
        for body in list(self.trials.lineup.bodies)[1:]:
            if foes := self._foes(body)[:1]:
                yield Situation(f"body-{slug(body)}", "body", body, foes, self.compare.near, subject=body)

    def own(self, name: str, spec: SituationSpec) -> Situation:
        body = spec.body if spec.body and spec.body in self.trials.lineup.bodies else self.body
        foes = (tuple(read_party(spec.foes)),) if spec.foes else self._foes(body, spec.foe)[:1]
        if not foes:
            message = f'The rules forbid "{spec.foe}" beside {listed(self.yardsticks, "or")}.'
            raise QuintainError(message, self.plan.place("situations", name))
        allies = tuple(read_party(spec.allies))
        kind: SituationKind = "defended" if spec.foe else "own"
        distance = spec.distance or self.compare.near
        return Situation(name, kind, body, foes, distance, spec.me, allies, spec.foe or name, spec.text)

    def defended(self) -> list[Situation]:
        """A yardstick with each defense raised until it is hard to beat; failing that, the pack's targets."""
        ladders = [
            [self._duel(f"against-{slug(field)}", "defended", foe, words) for words, foe in self._raised(field, steps)]
            for field, steps in islice(self._defenses(), _MOST_DEFENDED)
        ]
        targets = [
            self._duel(f"against-{slug(target_label(text))}", "defended", text, target_label(text))
            for text in thinned(self.game.targets, MOST_TARGETS)
            if (fighter := self.trials.fighter(text)) and not fighter.is_unarmed
        ]
        scores = self.rough([*chain(*ladders), *(targets if len(ladders) < _MOST_DEFENDED else ())])

        def hardest_fair(tried: Iterable[Situation]) -> list[Situation]:
            fair = (one for one in tried if 0.03 < scores.get(one, 0) < 0.97)
            return sorted(fair, key=lambda one: abs(scores[one] - _HARD))

        found = [one for ladder in ladders for one in hardest_fair(ladder)[:1]]
        return [*found, *hardest_fair(targets)][:_MOST_DEFENDED]

    def _raised(self, field: str, steps: Iterable[int]) -> Iterator[tuple[str, str]]:
        for words in (f"{field}={step}" for step in steps):
            with suppress(QuintainError):
                yield words, make_fighter(self.game, merged(self.game, self.plain, words)).text

    def _defenses(self) -> Iterator[tuple[str, Sequence[int]]]:
        """Each with its values from the usual one toward the strong. If the pack names none, whatever stops damage."""
        values = make_fighter(self.game, self.plain).values
        for field, (weak, strong) in self.compare.defenses.items():
            usual = values.get(field)
            yield field, spaced(usual if isinstance(usual, int) else weak, strong, 9)[1:]
        for field, spec in () if self.compare.defenses else self.game.spec.fields.items():
            usual = values[field]
            if spec.type == "number" and field not in self.game.extras and isinstance(usual, int):
                step = max(1, abs(usual) // 8)
                if self._stops_damage(f"{field}={usual + 2 * step}"):
                    yield field, range(usual + step, usual + 7 * step, step)

    def _stops_damage(self, words: str) -> bool:
        """Whether a target takes less with these words, and a few attackers deal the same."""
        builds = (plain_build(self.trials, name, self.body) for name in thinned([*self.trials.lineup.entrants], 3))
        attackers = [one for one in builds if one is not None]

        def damage(own: str, target: str) -> Fraction:
            each = (attack_odds(self.game, (one, own), (self.plain, target)) for one in attackers)
            return sum((odds.measures[self.compare.damage].mean for odds in each), Fraction())

        try:
            return damage("", words) < damage("", "") == damage(words, "")
        except QuintainError:
            return False

    def sized(self, names: Sequence[str]) -> list[Situation]:
        """The mob and the party, each as near to an even fight for a yardstick as these few sizes come."""
        ladders = [list(self._mobs() if name == "mob" else self._parties()) for name in names]
        rough = self.rough(chain(*ladders))
        hopeful = [
            in_order(min(tried, key=lambda one: abs(rough[one] - score)) for score in _STRONG_GAINS)
            for ladder in ladders
            if (tried := [one for one in ladder if one in rough])
        ]
        played = self.trials.run(map(self._trial, chain(*hopeful)), "Sizing the situations")
        scores = {trial.situation: showing.score for trial, showing in played.items()}
        return [min(ladder, key=lambda one: abs(scores.get(one, 0) - 0.5)) for ladder in hopeful]

    def _mobs(self) -> Iterator[Situation]:
        for boost, share in product((1, 2, 4, 8), (2, 4, 8)):
            foes, near = ((self.trials.with_health(self.plain, 1 / share),) * _MOB,), self.compare.near
            yield Situation("mob", "mob", self.body, foes, near, _FOCUS, health=boost)

    def _parties(self) -> Iterator[Situation]:
        distance, ally = (self.compare.near + self.compare.far) // 2, merged(self.game, self.plain, _FOCUS)
        for share in (1, 1.5, 2, 3):
            foe = merged(self.game, self.trials.with_health(self.plain, share), _SPREAD)
            yield Situation("party", "party", self.body, ((foe,) * 3,), distance, _FOCUS, (ally,) * 2)

    def _trial(self, situation: Situation) -> Trial:
        return Trial(self.yardsticks[0], situation, self.trials.loadouts(self.yardsticks[0], self.body)[0])

    def rough(self, situations: Iterable[Situation]) -> dict[Situation, float]:
        """The first yardstick's score by usual play, in each that the rules allow."""
        planned = ((one, self.trials.matchups(self._trial(one))) for one in situations)
        matchups = {one: found[0][0]._replace(best=None) for one, found in planned if found}
        totals = self.trials.runner.sample([*matchups.values()], _ROUGH_FIGHTS, 0, "Sizing the situations")
        return {one: total.score for one, total in zip(matchups, totals, strict=True)}
