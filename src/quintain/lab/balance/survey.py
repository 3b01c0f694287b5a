"""Every entrant in every situation, each in its best loadout."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import hypot
from statistics import fmean, median

from quintain import limits
from quintain.errors import QuintainError, listed
from quintain.formats import NOISE
from quintain.lab.balance.evidence import Bout
from quintain.lab.balance.parts import is_a_shot, reach_of, row_of
from quintain.lab.balance.situations import check_situations, choose_situations
from quintain.lab.balance.trials import SKIRMISHER, SURVEY_EFFORTS, Showing, Situation, Trial, TrialRunner
from quintain.lab.balance.yardsticks import Contenders, choose_field, favours_a_side
from quintain.lab.lineup import Lineup
from quintain.lab.matchups import MatchupRunner
from quintain.lab.picking import grouped
from quintain.packs.game import Game
from quintain.packs.study_file import read_plan
from quintain.packs.words import merged
from quintain.runtime.options import Effort, Play
from quintain.solvers.scores import PLACES

NO_GAIN = 0.005
_FAR_BEHIND = 0.06  # an entrant that is this far behind everywhere is also tried in other loadouts
_NOT_FAR_BEHIND = 0.1


class TooFewError(QuintainError):
    """Fewer than two entrants can fight."""


@dataclass(frozen=True)
class Survey:
    """`showings` go by entrant and then by the name of the situation. One that the rules forbid is not there.

    `by_loadout` has how each legal loadout does against the first foe of the first situation, the best first.
    """

    trials: TrialRunner
    field: Contenders
    situations: tuple[Situation, ...]
    showings: dict[str, dict[str, Showing]]
    by_loadout: dict[str, dict[str, Showing]]

    @cached_property
    def middles(self) -> dict[str, float]:
        """The median score in each situation."""
        return {one.name: median(self.scores(one).values()) for one in self.situations}

    def scores(self, situation: Situation) -> dict[str, float]:
        return {name: own[situation.name].score for name, own in self.showings.items() if situation.name in own}

    def edges(self, entrant: str) -> dict[str, float]:
        """How far it is ahead of the middle, in each situation."""
        return {name: round(one.score - self.middles[name], PLACES) for name, one in self.showings[entrant].items()}

    def edge(self, entrant: str) -> float:
        return round(fmean(self.edges(entrant).values()), PLACES)

    def score(self, entrant: str) -> float:
        """Its mean over the situations. Where it cannot fight, it counts as doing as it does elsewhere."""
        return round(min(1.0, max(0.0, fmean(self.middles.values()) + self.edge(entrant))), PLACES)

    def margin(self, entrant: str) -> float:
        own = self.showings[entrant].values()
        return hypot(*(one.margin for one in own)) / len(own)

    @cached_property
    def ranked(self) -> list[str]:
        return sorted(self.showings, key=lambda name: -self.edge(name))

    @property
    def spread(self) -> float:
        """From the worst edge to the best."""
        return self.edge(self.ranked[0]) - self.edge(self.ranked[-1])

    @property
    def first_duel(self) -> Situation:
        return first_duel(self.situations)

    def at_first(self, entrant: str) -> Showing:
        """How it does in the first duel, in its best loadout."""
        return next(iter(self.by_loadout[entrant].values()))

    @cached_property
    def first_middle(self) -> float:
        return median(self.at_first(name).score for name in self.by_loadout)

    def situation(self, name: str) -> Situation:
        return next(one for one in self.situations if one.name == name)

    def in_the_middle(self, situation: str) -> list[Showing]:
        """The one or two whose scores make the median."""
        own = sorted((one[situation] for one in self.showings.values() if situation in one), key=lambda one: one.score)
        return own[(len(own) - 1) // 2 : len(own) // 2 + 1]

    @property
    def bouts(self) -> Iterator[tuple[str, str, Bout]]:
        """Each with its entrant and its situation."""
        for entrant, own in self.showings.items():
            yield from ((entrant, name, bout) for name, showing in own.items() for bout in showing.bouts)

    @property
    def has_stand_offs(self) -> bool:
        return any(bout.result.held for *_, bout in self.bouts)

    def changed(self, game: Game) -> "Survey":
        """Another version of the game, in the same situations. Only what the change can touch is played again."""
        trials = self.trials.changed(game)
        before, now = self.trials.lineup.entrants, trials.lineup.entrants
        names = [name for name in now if name in self.showings or name not in before][: 2 * limits.CHART_ROWS]
        return _survey(trials, self.field._replace(entrants=names), self.situations)


def survey_game(game: Game, lineup: Lineup, runner: MatchupRunner, play: Play, effort: Effort) -> Survey:
    plan, near = read_plan(game), game.spec.compare.near
    check_situations(game, plan)
    trials = TrialRunner(game, lineup, runner, SURVEY_EFFORTS[effort], is_strong=play != "usual")
    field = choose_field(trials, near, plan.spec.duels.yardsticks)
    if field.able < 2:
        why = listed(dict.fromkeys(field.refused.values()), most=1) or "`[compare]` in game.toml says what to compare."
        raise TooFewError(f"There is {'only one' if field.able else 'no'} {lineup.noun} that can fight. {why}")
    trials = replace(trials, both_seats=favours_a_side(trials, field.yardsticks[0], near))
    survey = _survey(trials, field, choose_situations(trials, plan, field.yardsticks))
    # As where distance changes nothing, and the duel from afar would count twice.
    unlike = grouped((tuple(survey.scores(one).items()), one) for one in survey.situations)
    kept = tuple(alike[0] for alike in unlike.values())
    names = {one.name for one in kept}
    showings = {entrant: {k: one for k, one in own.items() if k in names} for entrant, own in survey.showings.items()}
    return replace(survey, situations=kept, showings=showings)


def first_duel(situations: Sequence[Situation]) -> Situation:
    return replace(situations[0], foes=situations[0].foes[:1])


def _survey(trials: TrialRunner, field: Contenders, situations: Sequence[Situation]) -> Survey:
    first = first_duel(situations)
    tried = (Trial(name, first, one) for name in field.entrants for one in trials.loadouts(name, first.body))
    by_loadout: dict[str, dict[str, Showing]] = {}
    showings = trials.run(tried, "Trying each loadout")
    # A loadout must earn its place, so that one which changes next to nothing is not named.
    for trial in sorted(
        showings, key=lambda one: bool(one.loadout) * (NO_GAIN + showings[one].doubt / 2) - showings[one].score
    ):
        by_loadout.setdefault(trial.entrant, {})[trial.loadout] = showings[trial]
    legal = {
        (name, one): [loadout for loadout in by_loadout[name] if trials.matchups(Trial(name, one, loadout))]
        for name in field.entrants
        if name in by_loadout
        for one in situations
    }
    best = [Trial(*pair, loadouts[0]) for pair, loadouts in legal.items() if loadouts]

    def surveyed(played: Mapping[Trial, Showing]) -> Survey:
        best: dict[str, dict[str, Showing]] = {}
        for trial, showing in played.items():
            own = best.setdefault(trial.entrant, {})
            own[trial.situation.name] = max(own.get(trial.situation.name, showing), showing, key=lambda one: one.score)
        fought = tuple(one for one in situations if any(one.name in own for own in best.values()))
        return Survey(trials, field, fought, best, by_loadout)

    played = trials.run(best, "Trying each situation")
    survey = surveyed(played)
    behind = [
        name for name in survey.ranked if survey.edge(name) < -_FAR_BEHIND and max(survey.edges(name).values()) < 0
    ]
    seconds = [
        Trial(name, one, loadouts[1])
        for (name, one), loadouts in legal.items()
        if loadouts[1:] and (name in behind or one.kind in ("defended", "mob"))
        if NOISE < abs(by_loadout[name][loadouts[0]].score - by_loadout[name][loadouts[1]].score) < _NOT_FAR_BEHIND
    ]
    again = [*seconds, *(trial for one in best for trial in _as_a_shooter(survey, one))]
    return surveyed(played | trials.run(again, "Trying other loadouts"))


def _as_a_shooter(survey: Survey, trial: Trial) -> Iterator[Trial]:
    """If it can shoot while the foe closes in: with the first yardstick that it may carry, and giving ground too."""
    trials, (entrant, situation, _) = survey.trials, trial
    reach = reach_of(trials, entrant, survey.at_first(entrant).bouts[0].entrant)
    if not is_a_shot(trials.game, min(reach, situation.distance)):
        return
    yield (armed := next((one for _, one in sidearms(trials, trial, survey.field.yardsticks)), trial))
    if SKIRMISHER in trials.game.extras and reach >= situation.distance:
        yield armed._replace(loadout=merged(trials.game, armed.loadout, SKIRMISHER))


def sidearms(trials: TrialRunner, trial: Trial, entrants: Sequence[str]) -> Iterator[tuple[str, Trial]]:
    """Those of these that can be carried in the trial, each by the name of its row, with the trial so armed."""
    rows = (row_of(trials, name) for name in entrants if name != trial.entrant and "carry" in trials.game.extras)
    for row in (row for row in rows if row and row.table == trials.game.spec.fields["carry"].table):
        if trials.matchups(armed := trial._replace(loadout=merged(trials.game, trial.loadout, f"carry={row}"))):
            yield row.name, armed
