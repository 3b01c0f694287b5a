"""A game with its study.toml checked: the claims, the charts, and an evaluator for any further expression."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from quintain.errors import FilePlace, ForbiddenError, LimitError, QuintainError, suggest
from quintain.formats import slug
from quintain.lab.charts import Chart
from quintain.lab.expressions.estimates import Doubt, Truth
from quintain.lab.expressions.evaluator import STEPS, Evaluator
from quintain.lab.expressions.syntax import ClaimExpression, Namespace
from quintain.lab.expressions.values import (
    ESTIMATE_PARTS,
    ClaimFunction,
    ClaimValue,
    ListValue,
    UndefinedError,
    UnsettledError,
)
from quintain.lab.matchups import LimitedDuel, MatchupRunner
from quintain.lab.stalls import DrawChance
from quintain.lab.study.attacks import AttackCache
from quintain.lab.study.chart_queries import POINT_PARTS, ChartQuery, run_chart_query
from quintain.lab.study.claims import Claim, RulingFlip, Verdict, bare_verdict, holds, judge, untested
from quintain.lab.study.days import DAY_PARTS, DayFunction
from quintain.lab.study.fights import FIGHT_PARTS, FightFunction
from quintain.lab.study.sampler import FOR_CHARTS, FOR_CLAIMS, StudySampler
from quintain.lab.study.step_figures import FIGHTER_PARTS
from quintain.lab.study.values import known_words
from quintain.lab.study.vocabulary import ATTACK_PARTS, DUEL_PARTS, AttackFunctions, DuelFunction
from quintain.packs.game import Game
from quintain.packs.study_file import ChartSpec, ClaimSpec, read_plan
from quintain.work.progress import tracked

_ENTRANTS_A_BUDGET = 100


class StudyContext:
    """A game with its study.toml, whose every name has been checked. No attack is worked out until it is asked for.

    `functions` and `parts` are further functions that expressions may call, and the names of their records' parts.
    """

    def __init__(
        self,
        game: Game,
        functions: Mapping[str, ClaimFunction] | None = None,
        parts: tuple[str, ...] = (),
        *,
        roster_from: AttackCache | None = None,
    ) -> None:
        self.game, self.plan = game, read_plan(game)
        self.attacks = attacks = AttackCache(game, self.plan, roster_from)
        self.runner = MatchupRunner()
        self._sampler, self._draws = StudySampler(), list[DrawChance]()
        self.duels = DuelFunction(attacks, self.runner, self._draws)
        spec, compare = self.plan.spec, game.spec.compare
        self._values: dict[str, ClaimValue] = {
            "targets": known_words(game.targets),
            "weapons": ListValue(tuple(map(attacks.values.entrant, game.entrants))),
        }
        known = {*attacks.values.parts(), *game.spec.measures, *game.spec.choices}
        known.update(ATTACK_PARTS, DUEL_PARTS, FIGHT_PARTS, ESTIMATE_PARTS, POINT_PARTS, parts)
        # A study's own function of one of these names is still read as a part, and followed to what it uses.
        own_functions = {
            heading.partition("(")[0].strip() for heading in spec.define if re.search(r"\([^,]+\)", heading)
        }
        known.update({*FIGHTER_PARTS, *DAY_PARTS, *game.spec.units, *game.rules.vocabulary.ways} - own_functions)
        asking = AttackFunctions(attacks)
        calls: dict[str, ClaimFunction] = {"attack": asking.attack, "attacks": asking.attacks, "duel": self.duels.duel}
        sampled: dict[str, ClaimFunction] = {
            "fight": FightFunction(attacks, self._sampler, self._draws).fight,
            "day": DayFunction(attacks, self._sampler, self._draws).day,
            "rows": attacks.values.rows,
        }
        # A study that gave one of these names a meaning of its own keeps that.
        self._sampled = {name: one for name, one in sampled.items() if name not in spec.defined_names}
        self.namespace = Namespace(self._values, {**calls, **self._sampled, **(functions or {})}, known)
        usual = f"a.{compare.damage} / a.{compare.cost}" if compare.cost else f"a.{compare.damage}"
        own = ((heading, text, self.plan.place("define", heading)) for heading, text in spec.define.items())
        self.namespace.define([("efficiency(a)", usual, game.place("compare")), *own])
        self.evaluator = self._fresh_evaluator()
        self._fought = [
            name
            for name, body in self.namespace.definitions.items()
            if any(self.namespace.reaches([body], function) for function in ("duel", *self._sampled))
        ]
        self.claims = {name: self._claim(name, one) for name, one in spec.claims.items() if name not in spec.hide}
        self.charts = [self._chart_query(name, one) for name, one in spec.charts.items() if name not in spec.hide]

    def _fresh_evaluator(self) -> Evaluator:
        steps = STEPS * (1 + len(self.game.entrants) // _ENTRANTS_A_BUDGET)
        evaluator = Evaluator(self.namespace, self._values, steps)
        self.attacks.spend = evaluator.spend
        return evaluator

    def needs_duels(self, asker: ChartQuery | Claim) -> bool:
        return self.namespace.reaches(asker.expressions, "duel")

    def is_sampled(self, asker: ChartQuery | Claim) -> bool:
        return any(self.namespace.reaches(asker.expressions, name) for name in self._sampled)

    def duels_needed(self, askers: Iterable[ChartQuery | Claim]) -> list[LimitedDuel]:
        """The duels that charts and claims will ask for, as far as that can be told without solving any."""
        with self.duels.dry_run() as duels:
            evaluator = self._fresh_evaluator()
            for asker in filter(self.needs_duels, askers):
                with suppress(QuintainError):  # A real fault comes up again when the duels are solved.
                    if isinstance(asker, Claim):
                        judge(asker, evaluator)
                    else:
                        list(run_chart_query(asker, evaluator))
        self.attacks.spend = self.evaluator.spend
        return duels

    def goal(self, text: str, place: FilePlace) -> Claim:
        """The claim of that name or, if there is none, the text as the test of a new claim."""
        if text.strip() in self.claims:
            return self.claims[text.strip()]
        if slug(text) == text.strip().casefold():
            raise QuintainError(f'There is no claim called "{text}".{suggest(text, self.claims)}', place)
        return Claim(text, self.namespace.parse(text, place))

    def _new_try(self) -> None:
        """Definitions that fight are worked out again, so that the samples and draws of each try are all noted."""
        self.evaluator.forget(self._fought)
        self._sampler.taken.clear()
        self._draws.clear()

    def settle(self, claim: Claim) -> Truth:
        """Whether it holds. While that is in doubt, the samples that the doubt rests on grow, if they can."""
        self._sampler.begin(FOR_CLAIMS)
        while True:
            self._new_try()
            truth = holds(claim, self.evaluator)
            if not (isinstance(truth, Doubt) and self._sampler.grow(truth.samples)):
                return truth

    def holds(self, claim: Claim) -> bool | None:
        """None if the game as it stands cannot test the claim, or sampling cannot settle it."""
        return self.verdict(claim, figures=False).holds

    def verdict(self, claim: Claim, figures: bool = True) -> Verdict:
        try:
            self._new_try()
            if self.is_sampled(claim) or not figures:
                verdict = bare_verdict(claim, self.settle(claim))
            if figures:
                verdict = judge(claim, self.evaluator)
        except QuintainError as error:
            return untested(claim, self.excuse(error, claim.inherited))
        return replace(verdict, samples=tuple(self._sampler.taken.values()), draws=tuple(self._draws))

    def charts_of(self, query: ChartQuery) -> list[tuple[Chart, str]]:
        """A query's charts, each with its finding. Samples grow only if a doubt stands in the way of the points."""
        self._sampler.begin(FOR_CHARTS)
        while True:
            self._new_try()
            try:
                charts = list(run_chart_query(query, self.evaluator))
            except UnsettledError as error:
                if not self._sampler.grow(error.doubt.samples):
                    raise
            else:
                samples, draws = tuple(self._sampler.taken.values()), tuple(self._draws)
                return [(replace(chart, samples=samples, draws=draws), finding) for chart, finding in charts]

    def verdicts(self, flips: bool = True) -> dict[str, Verdict]:
        """Every claim's verdict and, with `flips`, the rulings that would turn it."""
        others = list(self._other_rulings()) if flips and self.claims else []
        verdicts = {}
        for name, claim in tracked(self.claims.items(), "Testing claims"):
            verdict = self.verdict(claim)
            turned = () if verdict.holds is None else _flips(claim, verdict.holds, others)
            verdicts[name] = replace(verdict, flips=tuple(turned))
        return verdicts

    def excuse(self, error: QuintainError, inherited: bool) -> str:
        """Why a claim or chart has no answer in this game. Raises the error again if the fault is in study.toml."""
        game_differs = inherited or self.game.given_rules or self.game.given_sets
        if isinstance(error, LimitError) or not (game_differs or isinstance(error, ForbiddenError | UndefinedError)):
            raise error
        return str(error)

    def _other_rulings(self) -> Iterator[tuple[str, str, "StudyContext"]]:
        for ruling, now in self.game.rulings:
            for value in self.game.spec.rulings[ruling].values:
                if value != now:
                    yield ruling, value, StudyContext(self.game.changed({ruling: value}), roster_from=self.attacks)

    def _let(self, texts: Mapping[str, str], local: list[str], *path: str) -> dict[str, ClaimExpression]:
        """Checks named values in order, and adds their names to `local`."""
        parsed = {}
        for name, text in texts.items():
            place = self.plan.place(*path, "let", name)
            if not name.isidentifier():
                raise QuintainError(f'"{name}" cannot be a name: use letters, digits and _.', place)
            parsed[name] = self.namespace.parse(text, place, local)
            local.append(name)
        return parsed

    def _check_name(self, *path: str) -> None:
        if slug(path[-1]) != path[-1]:
            message = f'A name here has small letters, digits and dashes, such as "{slug(path[-1]) or "my-name"}".'
            raise QuintainError(message, self.plan.place(*path))

    def _claim(self, name: str, spec: ClaimSpec) -> Claim:
        path, local = ("claims", name), list[str]()
        self._check_name(*path)
        let = self._let(spec.let, local, *path)

        def parse(text: str, *key: str) -> ClaimExpression:
            return self.namespace.parse(text, self.plan.place(*path, *key), local)

        return Claim(
            " ".join(spec.says.split()),
            parse(spec.test, "test"),
            let,
            {label: parse(text, "figures", label) for label, text in spec.figures.items()},
            spec.expect == "holds",
            " ".join(spec.note.split()),
            spec.chart,
            self.plan.inherits(*path, "test"),
            **self.plan.attribution(name),
        )

    def _chart_query(self, name: str, spec: ChartSpec) -> ChartQuery:
        path, known = ("charts", name), self.namespace
        self._check_name(*path)

        def place(*key: str) -> FilePlace:
            return self.plan.place(*path, *key)

        each, local = known.parse_loop(spec.each, place("each")) if spec.each else (None, [])
        let = self._let(spec.let, local, *path)
        loop, bound = known.parse_loop(spec.loop, place("for"), local)
        parts = {"x": spec.x, "series": spec.series, "panel": spec.panel, "note": spec.note}
        sentences = {"title": spec.title, "caption": spec.caption, "finding": spec.finding}
        return ChartQuery(
            name,
            spec,
            each,
            let,
            loop,
            {key: known.parse(text, place(key), local + bound) for key, text in parts.items() if text is not None},
            {label: known.parse(text, place("y", label), local + bound) for label, text in spec.y.items()},
            {key: known.parse_template(text or "", place(key), [*local, "points"]) for key, text in sentences.items()},
            self.plan.inherits(*path, "for"),
        )


def _flips(claim: Claim, verdict: bool, others: list[tuple[str, str, StudyContext]]) -> Iterator[RulingFlip]:
    for ruling, value, other in others:
        with suppress(ForbiddenError, UndefinedError):
            if other.holds(claim) == (not verdict):
                yield RulingFlip(ruling, value, judge(claim, other.evaluator).figures)
