"""`fight(...)` in a study's expressions: two parties, sampled as `quintain fight` samples them."""

from collections.abc import Callable, Sequence
from functools import partial

from quintain.compiler.ir.layout import DayStepKind
from quintain.errors import QuintainError, within
from quintain.lab.expressions.values import (
    ClaimValue,
    LazyRecord,
    ListValue,
    RecordValue,
    as_text,
    as_whole,
    value_text,
)
from quintain.lab.matchups import Matchup
from quintain.lab.parties import FighterGroup, sample_parties
from quintain.lab.stalls import DrawChance
from quintain.lab.strong_play import SamplingOptions, sampling_options
from quintain.lab.study.attacks import AttackCache
from quintain.lab.study.sampler import BATCHES, SampleFigures, StudySampler
from quintain.lab.study.step_figures import BatchSums, StepFigures, batch_sums, fighter_named, figure_names, step_means
from quintain.lab.study.vocabulary import description, under_rulings
from quintain.packs.game import Game
from quintain.packs.rosters import read_party
from quintain.runtime.fighters import make_fighter
from quintain.runtime.options import USUAL, FightOptions, leading_side
from quintain.runtime.scenario import Scenario
from quintain.solvers.scores import FightTotals, score_of

FIGHT_PARTS = ("score", "wins", "losses", "draws", "rounds", "falls", "health_lost")
STEPS_A_FIGHT = 2_000
MOST_FIGHTS = 10_000_000
_FIGHTS_A_STEP = 100


def party(value: ClaimValue) -> list[str]:
    """The descriptions in a list, or in text with | between them."""
    texts = value.values if isinstance(value, ListValue) else (value,)
    found = [part.strip() for text in texts for part in description(text).split("|")]
    if not found or not all(found):
        raise QuintainError('A party needs a description in every place, as in "3x NAME | OTHER".')
    if files := [text for text in found if text.startswith("@")]:
        raise QuintainError(f'A study reads no files, so it cannot take "{files[0]}". Put the party in [define].')
    return found


class PartyFunction:
    """What `fight(...)` and `day(...)` share. Each adds the chance of a draw in its fights to `draws`."""

    def __init__(self, attacks: AttackCache, sampler: StudySampler, draws: list[DrawChance]) -> None:
        self._attacks, self._sampler, self.draws = attacks, sampler, draws

    def settings(
        self,
        distance: ClaimValue,
        frontage: ClaimValue,
        first: ClaimValue,
        rounds: ClaimValue,
        play: ClaimValue,
        effort: ClaimValue,
        fights: ClaimValue | None,
        seed: ClaimValue,
        rule: ClaimValue,
        set: ClaimValue,
    ) -> tuple[Game, FightOptions, SamplingOptions]:
        count = None if fights is None else as_whole(fights)
        within("The number of fights", 1 if count is None else count, 1, MOST_FIGHTS)
        cells = map(as_text, set.values if isinstance(set, ListValue) else [set])
        game = under_rulings(self._attacks.game, rule).changed(sets=tuple(filter(None, cells)))
        options = FightOptions(as_whole(distance), leading_side(as_text(first)), as_whole(rounds), as_whole(frontage))
        plays = as_text(play), None, None
        return game, options, sampling_options(count, as_whole(seed), 1, plays, value_text(effort) or None)

    def take(
        self,
        kind: str,
        label: str,
        groups: Sequence[FighterGroup],
        options: FightOptions,
        sampling: SamplingOptions,
        sums: Callable[[Scenario, list[FightTotals]], object],
        day: tuple[DayStepKind, ...] = (),
    ) -> tuple[Scenario, SampleFigures]:
        """Each group is one fighter. `sums` makes the sample's result, in plain JSON, of its batches."""
        self._attacks.spend((day.count("fight") or 1) * (STEPS_A_FIGHT + (sampling.fights or 0) // _FIGHTS_A_STEP))
        ours, theirs = (tuple(group.fighter for group in groups if group.side == side) for side in (0, 1))
        game, sides, joins = ours[0].game, [group.side for group in groups], [group.joins for group in groups]
        scenario = Scenario(game, ours + theirs, sides, options, day=day, joins=joins)

        def play(count: int) -> object:
            (sample,) = sample_parties(game, groups, options, sampling._replace(fights=count, batches=BATCHES), day)
            return sums(scenario, sample.totals.batches())

        key = f"{Matchup(ours, theirs, options).key} {day} {joins} {sampling} {figure_names(scenario)}"
        return scenario, self._sampler.take(kind, label, key, sampling.seed, sampling.fights, play)


class FightFunction(PartyFunction):
    def fight(
        self,
        a: ClaimValue,
        b: ClaimValue,
        distance: ClaimValue = USUAL.distance,
        frontage: ClaimValue = USUAL.frontage,
        first: ClaimValue = "",
        rounds: ClaimValue = USUAL.rounds,
        play: ClaimValue = "usual",
        effort: ClaimValue = "",
        fights: ClaimValue | None = None,
        seed: ClaimValue = 0,
        rule: ClaimValue = "",
        set: ClaimValue = "",
    ) -> RecordValue:
        game, options, sampling = self.settings(
            distance, frontage, first, rounds, play, effort, fights, seed, rule, set
        )
        sides = party(a), party(b)
        groups = [
            FighterGroup(side, range(1, 2), make_fighter(game, text))
            for side, texts in enumerate(sides)
            for text in read_party(texts)
        ]
        names = tuple(map(" | ".join, sides))
        label = " against ".join(names)
        scenario, sample = self.take("fight", label, groups, options, sampling, _sums)
        figures = StepFigures(scenario, sample, "fight", sample.result)
        unfinished = figures.total("unfinished") / sample.count
        self.draws.append(DrawChance(unfinished, options.rounds, sample.count, names, options.distance))
        return _record(label, scenario, sample, figures)


def _sums(scenario: Scenario, batches: list[FightTotals]) -> BatchSums:
    endurances = [scenario.endurance(seat) for seat in range(len(scenario.fighters))]

    def means(totals: FightTotals) -> tuple[int, dict[str, float]]:
        count, found = step_means(scenario, totals)
        for seat, endurance in enumerate(endurances):
            found[f"{seat} falls"] = totals.falls[seat] / count
            found[f"{seat} lost"] = endurance - totals.health_left[seat] / count
        return count, found | {"losses": totals.results[1] / count}

    return batch_sums([*map(means, batches)])


def _record(label: str, scenario: Scenario, sample: SampleFigures, figures: StepFigures) -> RecordValue:
    fighters = tuple(
        figures.fighter(
            seat,
            {
                "falls": partial(figures.chance, f"{seat} falls"),
                "health_lost": partial(_health_lost, scenario, figures, seat),
            },
        )
        for seat in range(len(scenario.fighters))
    )
    score = score_of(figures.total("wins"), figures.total("draws"))
    return LazyRecord(
        label,
        {
            "score": partial(sample.chance, "score", score, sample.count),
            **{name: partial(figures.chance, name) for name in ("wins", "losses", "draws")},
            "rounds": partial(figures.mean, "rounds", scenario.options.rounds),
            "fighters": lambda: ListValue(fighters),
            "fighter": lambda: partial(fighter_named, fighters, "this fight"),
        },
    )


def _health_lost(scenario: Scenario, figures: StepFigures, seat: int) -> ClaimValue:
    return figures.mean(f"{seat} lost", scenario.endurance(seat))
