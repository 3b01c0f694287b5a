"""The duels part of every study: weapon against weapon, and what each kind of choice is worth."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from itertools import combinations

from quintain import limits
from quintain.engine.cast import Terms
from quintain.engine.fighters import prepare
from quintain.errors import ForbiddenError, QuintainError, suggest
from quintain.lab.charts import Chart, Point, spanning
from quintain.lab.expressions.values import figure, percentage, spoken
from quintain.lab.study.findings import Beaten, leaders
from quintain.lab.study.profiles import Profile
from quintain.lab.study.questions import named
from quintain.lab.study.records import Finding, Part, Section
from quintain.lab.study.ring import Bout, Outcome, Ring
from quintain.packs.cells import name_key

SECTION = "Duels"
CHART_NAMES = ("duels", "duels-far", "choices")
SPANNING = 12
QUICK_POSITIONS = 30_000
_INTRO = (
    "Whole fights, where resources run out and effects have time to pay. A side's score is its chance to win plus half "
    "the chance of a draw. A point of score is one percentage point."
)
_CHOOSERS_TRIED = 3
_OFTEN = 0.05  # the chance of a draw that is worth a finding
_NOTICEABLE = 0.05  # points of score


def named_entrants(ring: Ring, names: Iterable[str], *key: str) -> list[str]:
    """The labels of the entrants that a key of study.toml names. One that a variant has removed is passed over."""
    plan, bench = ring.bench.plan, ring.bench
    labels = {name_key(entrant.name): bench.subjects.entrant(entrant).label for entrant in ring.game.entrants}
    for name in names:
        if name_key(name) not in labels and not plan.inherits(*key):
            near = suggest(name, (entrant.name for entrant in ring.game.entrants))
            raise QuintainError(f'There is no {ring.game.spec.compare.noun} called "{name}".{near}', plan.place(*key))
    return [labels[name_key(name)] for name in names if name_key(name) in labels]


class Tournament:
    """First `bouts`, which are solved together with any others; then `part`."""

    def __init__(self, ring: Ring, profiles: Sequence[Profile], deep: bool, left_out: set[str]) -> None:
        self.ring, self.deep = ring, deep
        game, table = ring.game, ring.bench.plan.spec.duels
        self.noun = game.spec.compare.noun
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
        self.remarks: list[Finding] = []

    def _is_legal(self, name: str) -> bool:
        try:
            prepare(self.ring.game, self.texts[name])
        except ForbiddenError:
            return False
        return True

    def _pair(self, a: str, b: str, distance: int) -> Bout:
        return Bout(self.texts[a], self.texts[b], Terms(distance), positions=self.positions)

    def _mirror(self, name: str, barred: str = "") -> Bout:
        pin = f"{barred}=usual" if barred else ""
        return Bout((*self.texts[name], pin), self.texts[name], Terms(self.ring.distance), "a", self.positions)

    def _gain(self, name: str) -> tuple[float, int]:
        outcome = self.ring.outcome(self._mirror(name))
        return (outcome.score, len(outcome.choices)) if isinstance(outcome, Outcome) else (0, 0)

    def bouts(self, pool: Executor) -> Iterator[Bout]:
        """The duels that are worth solving. A few are solved here, to learn whether the rest are too large."""
        trials = {name: self._pair(self.field[0], self.field[1], start) for name, start in self.starts.items()}
        self.ring.solve([*trials.values(), *map(self._mirror, self.choosers)], pool)
        for name, trial in trials.items():
            if isinstance(why := self.ring.outcome(trial), str):
                self.skipped.append(f"The duels from distance {self.starts.pop(name)} are left out. {why}")
            else:
                yield from (self._pair(a, b, self.starts[name]) for a, b in combinations(self.field, 2))
        if self.picks:
            self.choosers = sorted(self.choosers, key=self._gain, reverse=True)[:1]
        for name in self.choosers:
            if isinstance(free := self.ring.outcome(self._mirror(name)), str):
                self.skipped.append(f"What choices are worth with {name} is left out. {free}")
            else:
                yield from (self._mirror(name, choice) for choice in free.choices)

    def appeals(self, beaten: Sequence[Beaten]) -> dict[str, Bout]:
        """A duel against its rival for each entrant that looks like a trap."""
        traps = [one for one in beaten if not one.amends][: limits.CHART_ROWS]
        able = (one for one in traps if self._is_legal(one.name) and self._is_legal(one.rival))
        return {one.name: self._pair(one.rival, one.name, self.ring.distance) for one in able}

    def after_appeals(self, beaten: Sequence[Beaten]) -> Iterator[Beaten]:
        """Whatever wins that duel is no trap, even if nothing shows why."""
        outcomes = {name: self.ring.outcome(bout) for name, bout in self.appeals(beaten).items()}
        for one in beaten:
            outcome = outcomes.get(one.name)
            score = round(1 - outcome.score, 3) if isinstance(outcome, Outcome) else 0
            won = (f"wins their duel, with a score of {percentage(score)}",)
            yield one._replace(amends=won) if score > 0.5 else one

    def _stalemates(self) -> Iterator[Finding]:
        """Of the duels in usual play, including those that the designer's charts and claims ask for."""
        draws = {
            bout: outcome.draws
            for bout, outcome in self.ring.solved().items()
            if not bout.best and bout.terms.rounds == Terms().rounds
        }
        if often := [bout for bout, chance in draws.items() if chance >= _OFTEN]:
            worst = max(often, key=lambda bout: round(draws[bout], 6))
            names = {texts: name for name, texts in self.texts.items()}
            a, b = (names.get(side, side[-1]) for side in (worst.a, worst.b))
            text = (
                f"Of {len(draws):,} duels, {len(often):,} often {'runs' if len(often) == 1 else 'run'} to the limit of "
                f"{Terms().rounds} rounds, which is a draw and scores as even. From distance {worst.terms.distance}, "
                f"{a} against {b} ends so {percentage(draws[worst])} of the time."
            )
            yield Finding(SECTION, text)

    def part(self) -> Part:
        charts = [*(self._heat(name, start) for name, start in self.starts.items()), *self._worth()]
        fighter = f" Beside its {self.noun}, each side is described as “{self.ring.fighter}”, unless a chart says more."
        method = (
            "A duel is solved over every position that it can reach, in floating point. "
            f"It is a draw after {Terms().rounds} rounds.{fighter * bool(self.ring.fighter)}"
        )
        hint = "" if self.deep else " `--deep` allows larger duels."
        return Part(
            (Section(SECTION, tuple(charts), _INTRO),),
            (
                *(Finding(SECTION, f"{chart.title}.", chart.name) for chart in charts),
                *self._stalemates(),
                *self.remarks,
            ),
            (method,) if charts else (),
            tuple(why + hint * ("positions" in why) for why in self.skipped[:3]),
        )

    def _heat(self, name: str, start: int) -> Chart:
        scores = {one: {one: 0.5} for one in self.field}
        for a, b in combinations(self.field, 2):
            if isinstance(outcome := self.ring.outcome(self._pair(a, b, start)), Outcome):
                scores[a][b], scores[b][a] = outcome.score, 1 - outcome.score
        means = {
            one: round((sum(row.values()) - 0.5) / (len(row) - 1), 9) for one, row in scores.items() if len(row) > 1
        }
        order = sorted(means, key=lambda one: -means[one])
        best, worst = leaders(means), leaders({one: -mean for one, mean in means.items()})
        among = f"{len(order)} {self.noun}s" + (" that span the game" if len(order) < self.count else "")
        title = (
            f"From distance {start}, {named(best)} {'duels' if len(best) == 1 else 'duel'} best of {among} "
            f"(a mean score of {percentage(means[best[0]])}), and {named(worst)} worst ({percentage(means[worst[0]])})"
        )
        blanks = " A blank is a duel too large to solve." * any(len(row) < len(scores) for row in scores.values())
        more = "" if self.deep else f" `--deep` adds every {self.noun}, and a start from afar."
        return Chart(
            name,
            "heat",
            f"From distance {start}, no {self.noun} has an edge in a duel" if best == worst else title,
            tuple(Point(a, scores[a][b], b) for a in order for b in order if b in scores[a]),
            self.noun.capitalize(),
            "Score of the row",
            "Against",
            f"Both sides make the usual choices. Blue favours the row, and orange the column.{blanks}{more}",
            percent=True,
            guides=(0.5,),
        )

    def _worth(self) -> Iterator[Chart]:
        points = []
        for name in self.choosers:
            if isinstance(free := self.ring.outcome(self._mirror(name)), Outcome):
                for choice in free.choices:
                    if isinstance(barred := self.ring.outcome(self._mirror(name, choice)), Outcome):
                        points.append(Point(spoken(choice), max(0.0, 100 * (free.score - barred.score)), name))
        if not any(point.y > _NOTICEABLE for point in points):
            outcomes = {name: self.ring.outcome(self._mirror(name)) for name in self.choosers}
            if tried := [name for name, one in outcomes.items() if isinstance(one, Outcome) and one.choices]:
                text = f"With {named(tried)}, no choice gains anything over the usual one."
                self.remarks.append(Finding(SECTION, text))
            return
        points.sort(key=lambda point: -point.y)
        top, names = points[0], list(dict.fromkeys(point.series for point in points))
        title = f"The choice that matters most is {top.x}, worth {figure(top.y, 1)} points of score with {top.series}"
        caption = (
            f"A best player meets a usual one with the same {self.noun}. Each figure is the percentage points of score "
            "that it loses if it must make that one choice as usual. A choice that never comes up is not shown."
        )
        lost = "Score lost without it (points)"
        if len(names) > 3:
            turned = tuple(Point(point.series, point.y, str(point.x)) for point in points)
            yield Chart("choices", "heat", title, turned, self.noun.capitalize(), lost, "Choice", caption)
        else:
            yield Chart("choices", "bars", title, tuple(points), "Choice", lost, self.noun.capitalize(), caption)
