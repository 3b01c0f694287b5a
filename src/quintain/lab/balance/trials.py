"""Tries entrants in situations: builds their fighters, and has the runner play the match-ups."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import hypot, log
from statistics import fmean
from typing import Literal, NamedTuple, Self

from quintain.errors import ForbiddenError
from quintain.lab.balance.evidence import Bout, Evidence
from quintain.lab.lineup import Lineup
from quintain.lab.matchups import Matchup, MatchupRunner, StrongEffort
from quintain.lab.picking import grouped
from quintain.packs.cells import shown
from quintain.packs.game import Game
from quintain.packs.words import merged
from quintain.runtime.fighters import Fighter, make_fighter
from quintain.runtime.options import Effort, FightOptions
from quintain.solvers.scores import PLACES

SituationKind = Literal["near", "far", "defended", "mob", "party", "body", "own"]
# By which a learnt score may differ for no better reason than how the learning went: alone, and in a party.
_LEARNING_SLACK = 0.02, 0.05
_CERTAIN = 0.005
SKIRMISHER = "skirmisher"


def strength(score: float) -> float:
    """Points on a scale on which gains add up: log-odds, sized so that near an even duel a point is a point.

    >>> round(strength(0.51), 2), round(strength(0.05))
    (1.0, -74)
    """
    score = min(max(score, _CERTAIN), 1 - _CERTAIN)
    return 25 * log(score / (1 - score))


def is_open(score: float) -> bool:
    """Whether a fight is near enough to even for a small change to show."""
    return 0.1 < score < 0.9


class SurveyEffort(NamedTuple):
    """How many `yardsticks` each entrant meets in a duel, and how many findings are `mended` and measured again."""

    yardsticks: int
    strong: StrongEffort
    mended: int
    options: int  # that are challenged
    has_party_and_bodies: bool = True


SURVEY_EFFORTS: dict[Effort, SurveyEffort] = {
    "quick": SurveyEffort(1, StrongEffort(150_000, 60_000, 2_000), 2, 1, has_party_and_bodies=False),
    "normal": SurveyEffort(2, StrongEffort(500_000, 200_000, 3_000), 3, 3),
    "thorough": SurveyEffort(4, StrongEffort(3_000_000, 3_000_000, 20_000), 12, 10),
}


@dataclass(frozen=True)
class Situation:
    """Where an entrant is tried. It meets each of `foes` in turn, and each is a side of one or more descriptions.

    `words` are added to the entrant. `subject` is what makes this situation what it is; `text`, the pack's name for it.
    """

    name: str
    kind: SituationKind
    body: str
    foes: tuple[tuple[str, ...], ...]
    distance: int
    words: str = ""
    allies: tuple[str, ...] = ()
    subject: str = ""
    text: str = ""
    health: int = 1  # times its own

    @property
    def is_duel(self) -> bool:
        return not self.allies and len(self.foes[0]) == 1


class Trial(NamedTuple):
    entrant: str
    situation: Situation
    loadout: str


class Showing(NamedTuple):
    """How an entrant does in one situation."""

    loadout: str
    bouts: tuple[Bout, ...]

    @property
    def score(self) -> float:
        return round(fmean(bout.score for bout in self.bouts), PLACES)

    @property
    def margin(self) -> float:
        return hypot(*(bout.result.margin for bout in self.bouts)) / len(self.bouts)

    @property
    def doubt(self) -> float:
        """How far the score could move, were it learnt and sampled again."""
        slacks = (_LEARNING_SLACK[len(bout.matchup.a) > 1] for bout in self.bouts if bout.result.learnt_from)
        return self.margin + max(slacks, default=0)

    @property
    def sidearm(self) -> str:
        """One that its loadout gives it."""
        return shown(self.bouts[0].entrant.values["carry"]) if "carry=" in self.loadout else ""

    @property
    def gives_ground(self) -> bool:
        return SKIRMISHER in self.loadout.split(", ")

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return tuple(bout.evidence() for bout in self.bouts)


@dataclass(frozen=True)
class TrialRunner:
    """Where the rules favour a side, duels are played from `both_seats`."""

    game: Game
    lineup: Lineup
    runner: MatchupRunner
    effort: SurveyEffort
    is_strong: bool = True
    both_seats: bool = False

    def changed(self, game: Game) -> Self:
        """For the same entrants in another version of the game."""
        described = {one.name: one.description for one in game.entrants if not self.lineup.whole_builds}
        return replace(self, game=game, lineup=replace(self.lineup, entrants=described or self.lineup.entrants))

    @property
    def untrained(self) -> Self:
        return replace(self, lineup=replace(self.lineup, trained=""))

    def described(self, entrant: str, body: str, *words: str) -> str:
        lineup = self.lineup
        # One that is only numbers would otherwise be known by the first of them.
        name = f"{entrant}:" if "=" in lineup.entrants[entrant] and not set(entrant) & set(",:@") else ""
        return merged(self.game, name, lineup.trained, lineup.bodies[body], lineup.entrants[entrant], *words)

    def fighter(self, description: str) -> Fighter | None:
        """None if the rules forbid it."""
        try:
            return make_fighter(self.game, description)
        except ForbiddenError:
            return None

    def with_health(self, description: str, times: float) -> str:
        """With so many times its health. Where that is not all that keeps a fighter up, every pool is scaled."""
        if times == 1 or not (fighter := self.fighter(description)):
            return description
        game, values = self.game, fighter.values
        health = [pool for pool in game.pools if pool.partition(".")[0] == game.spec.health]
        plain = [pool for pool in game.pools if "." not in pool]
        words = []
        for pool in health[1:] or (plain if game.spec.endurance or values[game.spec.health] == 1 else health):
            if isinstance(full := values.get(pool), int) and full > 0:
                level = min(max(round(full * times), 1, game.fields[pool].min), game.fields[pool].max)
                words += [f"{pool}={level}"] * (level != full)
        return merged(game, description, ", ".join(words))

    def loadouts(self, entrant: str, body: str) -> list[str]:
        """Those that are legal, and differ from each other."""
        fighters = ((one, self.fighter(self.described(entrant, body, one))) for one in self.lineup.loadouts)
        return [alike[0] for alike in grouped((fighter.key, one) for one, fighter in fighters if fighter).values()]

    def matchups(self, trial: Trial) -> list[tuple[Matchup, bool]]:
        """Each with whether the entrant is on side B. There are none if anyone is forbidden."""
        entrant, situation, loadout = trial
        own = self.described(entrant, situation.body, loadout, situation.words)
        ours = [self.with_health(own, situation.health), *(self._ally(one, situation) for one in situation.allies)]
        sides = [tuple(filter(None, map(self.fighter, texts))) for texts in (ours, *situation.foes)]
        if [*map(len, sides)] != [len(ours), *map(len, situation.foes)]:
            return []
        best = ("both" if situation.is_duel else "a") if self.is_strong else None
        found = [(Matchup(sides[0], foes, FightOptions(situation.distance), best), False) for foes in sides[1:]]
        if self.both_seats and situation.is_duel:
            found += [(one._replace(a=one.b, b=one.a), True) for one, _ in found]
        return found

    def _ally(self, description: str, situation: Situation) -> str:
        """In the usual party only the entrant learns: a whole side's plans take far longer, and gain all alike."""
        if situation.kind != "party" or not self.is_strong:
            return description
        return merged(self.game, ", ".join(f"{choice}=usual" for choice in self.game.spec.choices), description)

    def bouts(self, matchups: Sequence[Matchup], title: str) -> list[Bout | None]:
        results = self.runner.strong(matchups, self.effort.strong, title)
        return [result and Bout(matchup, result) for matchup, result in zip(matchups, results, strict=True)]

    def run(self, trials: Iterable[Trial], title: str) -> dict[Trial, Showing]:
        """Those that the rules forbid are left out."""
        return run_trials([(self, trials)], title)[0]


def run_trials(batches: Sequence[tuple[TrialRunner, Iterable[Trial]]], title: str) -> list[dict[Trial, Showing]]:
    """Trials in several versions of a game, all at once so that every core has work."""
    planned = [{trial: runner.matchups(trial) for trial in trials} for runner, trials in batches]
    every = [matchup for plan in planned for matchups in plan.values() for matchup, _ in matchups]
    played = iter(batches[0][0].bouts(every, title) if batches else ())
    found: list[dict[Trial, Showing]] = [{} for _ in batches]
    for plan, showings in zip(planned, found, strict=True):
        for trial, matchups in plan.items():
            bouts = [(bout := next(played)) and bout._replace(is_b=is_b) for _, is_b in matchups]
            if bouts and all(bouts):
                showings[trial] = Showing(trial.loadout, tuple(filter(None, bouts)))
    return found
