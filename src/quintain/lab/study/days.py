"""`day(...)` in a study's expressions: a party through several steps, sampled as `quintain day` samples it."""

from functools import partial

from quintain import limits
from quintain.errors import within
from quintain.lab.day_steps import PlannedStep, in_step, read_steps
from quintain.lab.days import day_groups
from quintain.lab.expressions.values import ClaimValue, KnownWord, LazyRecord, ListValue, RecordValue
from quintain.lab.fight_details import StepTotals, seats_in
from quintain.lab.stalls import DrawChance
from quintain.lab.study.fights import PartyFunction, party
from quintain.lab.study.sampler import SampleFigures
from quintain.lab.study.step_figures import (
    BatchSums,
    StepFigures,
    batch_sums,
    fighter_means,
    fighter_named,
    step_means,
)
from quintain.packs.rosters import read_party
from quintain.runtime.fighters import make_fighter
from quintain.runtime.options import USUAL
from quintain.runtime.scenario import Scenario
from quintain.solvers.scores import FightTotals

DAY_PARTS = ("survives", "steps", "number", "kind", "reached", "through", "through_if_reached", "party", "left")
_KINDS = ("fight", "short rest", "long rest")


class DayFunction(PartyFunction):
    def day(
        self,
        a: ClaimValue,
        steps: ClaimValue,
        *more_steps: ClaimValue,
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
        given = steps.values if isinstance(steps, ListValue) and not more_steps else (steps, *more_steps)
        within("The number of steps in a day", len(given), 0, limits.DAY_STEPS)
        ours, planned = party(a), read_steps([_step_text(at, step) for at, step in enumerate(given)], game)
        groups = day_groups(read_party(ours), planned, lambda _, text: make_fighter(game, text))
        name, kinds = " | ".join(ours), tuple(step.kind for step in planned)
        label = f"{name} through {', then '.join(step.text for step in planned)}"
        scenario, sample = self.take("day", label, groups, options, sampling, _sums, kinds)
        records = []
        for at, step in enumerate(planned):
            reaching = StepFigures(scenario, sample, f"step {at}", sample.result[at]["reaching"])
            if step.foes and reaching.count:
                share, sides = reaching.total("unfinished") / reaching.count, (name, step.text)
                self.draws.append(DrawChance(share, options.rounds, reaching.count, sides, options.distance, True))
            records.append(_step(scenario, sample, reaching, at, step))
        return LazyRecord(label, {"survives": records[-1].figures["through"], "steps": lambda: ListValue((*records,))})


def _step_text(at: int, step: ClaimValue) -> list[str]:
    with in_step(at + 1):
        return party(step)


def _sums(scenario: Scenario, batches: list[FightTotals]) -> list[dict[str, BatchSums]]:
    return [
        {
            "reaching": batch_sums([step_means(scenario, totals, at) for totals in batches]),
            "through": batch_sums([_left_means(scenario, totals, at) for totals in batches]),
        }
        for at in range(len(scenario.day))
    ]


def _left_means(scenario: Scenario, totals: FightTotals, at: int) -> tuple[int, dict[str, float]]:
    details = StepTotals(scenario, totals, at)
    seats = (seat for seat in details.seats if details.wins and scenario.sides[seat] == 0)
    return details.wins, dict(pair for seat in seats for pair in fighter_means(seat, details.left(seat)))


def _step(scenario: Scenario, sample: SampleFigures, reaching: StepFigures, at: int, step: PlannedStep) -> LazyRecord:
    through = StepFigures(scenario, sample, f"after {at}", sample.result[at]["through"])
    seats, label = seats_in(scenario, at), f"{at + 1}. {step.text}"
    ours = tuple(
        reaching.fighter(
            seat, {"left": partial(LazyRecord, f"What {scenario.names[seat]} has left", through.left(seat))}
        )
        for seat in seats
        if scenario.sides[seat] == 0
    )
    fighters = (*ours, *(reaching.fighter(seat) for seat in seats if scenario.sides[seat] == 1))

    def passing(steps: int, days: int) -> ClaimValue:
        """One figure serves as a step's `through` and the next one's `reached`, so they are known to be equal."""
        return sample.chance(f"passes {steps}", days, sample.count)

    return LazyRecord(
        label,
        {
            "name": lambda: step.text,
            "number": lambda: at + 1,
            "kind": lambda: KnownWord(step.kind, _KINDS),
            "reached": partial(passing, at, reaching.count),
            "through": partial(passing, at + 1, through.count),
            "through_if_reached": partial(reaching.chance, "wins"),
            "draws": partial(sample.chance, f"draws {at}", reaching.total("draws"), sample.count),
            "rounds": partial(reaching.mean, "rounds", scenario.options.rounds) if step.foes else lambda: 0,
            "party": lambda: ListValue(ours),
            "fighters": lambda: ListValue(fighters),
            "fighter": lambda: partial(fighter_named, fighters, f"step {at + 1}"),
        },
    )
