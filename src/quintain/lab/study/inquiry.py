"""A game with its study.toml checked: the claims, the charts, and an evaluator for any further expression."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from quintain.errors import ForbiddenError, LimitError, Place, QuintainError, suggest
from quintain.lab.expressions import Evaluator, Expression, Function, Series, UndefinedError, Value, Vocabulary
from quintain.lab.expressions.evaluator import STEPS
from quintain.lab.study.attacks import ATTACK_PARTS, AttackFunctions
from quintain.lab.study.bench import Bench
from quintain.lab.study.claims import Claim, holds, judge
from quintain.lab.study.plan import read_plan
from quintain.lab.study.questions import POINT_PARTS, Question, answer
from quintain.lab.study.records import Flip, Verdict
from quintain.lab.study.ring import DUEL_PARTS, Bout, Ring
from quintain.lab.study.schema import ChartTable, ClaimTable
from quintain.lab.study.subjects import words
from quintain.lab.wording import slug
from quintain.packs.game import Game
from quintain.work.progress import task

_ENTRANTS_A_BUDGET = 100


class Inquiry:
    """Making one checks every name in study.toml, and works out no attack.

    `functions` and `parts` are further functions that expressions may call, and the names of their records' parts.
    """

    def __init__(
        self,
        game: Game,
        functions: Mapping[str, Function] | None = None,
        parts: tuple[str, ...] = (),
        *,
        roster_from: Bench | None = None,
    ) -> None:
        self.game, self.plan = game, read_plan(game)
        self.bench = bench = Bench(game, self.plan, roster_from)
        self.ring = Ring(bench)
        spec, compare = self.plan.spec, game.spec.compare
        self._values: dict[str, Value] = {
            "targets": words(game.targets),
            "weapons": Series(tuple(map(bench.subjects.entrant, game.entrants))),
        }
        known = {*bench.subjects.parts(), *game.spec.measures, *game.spec.choices}
        known.update(ATTACK_PARTS, DUEL_PARTS, POINT_PARTS, parts)
        asking = AttackFunctions(bench)
        calls: dict[str, Function] = {
            "attack": asking.attack,
            "attacks": asking.attacks,
            "duel": self.ring.duel,
            **(functions or {}),
        }
        self.vocabulary = Vocabulary(self._values, calls, known)
        usual = f"a.{compare.damage} / a.{compare.cost}" if compare.cost else f"a.{compare.damage}"
        self.vocabulary.define(
            [
                ("efficiency(a)", usual, game.book.declarations.place("compare")),
                *((heading, text, self.plan.place("define", heading)) for heading, text in spec.define.items()),
            ]
        )
        self.evaluator = self._fresh_evaluator()
        self.claims = {name: self._claim(name, table) for name, table in spec.claims.items() if name not in spec.hide}
        self.questions = [self._question(name, table) for name, table in spec.charts.items() if name not in spec.hide]

    def _fresh_evaluator(self) -> Evaluator:
        steps = STEPS * (1 + len(self.game.entrants) // _ENTRANTS_A_BUDGET)
        evaluator = Evaluator(self.vocabulary, self._values, steps)
        self.bench.spend = evaluator.spend
        return evaluator

    def needs_duels(self, asker: Question | Claim) -> bool:
        return self.vocabulary.reaches(asker.expressions, "duel")

    def duels_needed(self, askers: Iterable[Question | Claim]) -> list[Bout]:
        """The duels that charts and claims will ask for, as far as that can be told without solving any."""
        with self.ring.rehearsing() as bouts:
            rehearsal = self._fresh_evaluator()
            for asker in filter(self.needs_duels, askers):
                with suppress(QuintainError):  # A real fault comes up again when the duels are solved.
                    judge(asker, rehearsal) if isinstance(asker, Claim) else list(answer(asker, rehearsal))
        self.bench.spend = self.evaluator.spend
        return bouts

    def goal(self, text: str, place: Place) -> Claim:
        """The claim of that name or, if there is none, the text as the test of a new claim."""
        if text.strip() in self.claims:
            return self.claims[text.strip()]
        if slug(text) == text.strip().casefold():
            raise QuintainError(f'There is no claim called "{text}".{suggest(text, self.claims)}', place)
        return Claim(text, self.vocabulary.parse(text, place))

    def holds(self, claim: Claim) -> bool | None:
        """The verdict without its figures; None if the game as it stands cannot test the claim."""
        try:
            return holds(claim, self.evaluator)
        except QuintainError as error:
            self.excuse(error, claim.inherited)
            return None

    def verdict(self, claim: Claim) -> Verdict:
        try:
            return judge(claim, self.evaluator)
        except QuintainError as error:
            return claim.untested(self.excuse(error, claim.inherited))

    def verdicts(self, flips: bool = True) -> dict[str, Verdict]:
        """Every claim's verdict and, with `flips`, the rulings that would turn it."""
        others = list(self._other_rulings()) if flips and self.claims else []
        verdicts = {}
        with task("Testing claims", len(self.claims)) as advance:
            for name, claim in self.claims.items():
                verdict = self.verdict(claim)
                turned = [] if verdict.holds is None else list(_flips(claim, verdict.holds, others))
                verdicts[name] = replace(verdict, flips=tuple(turned))
                advance(1)
        return verdicts

    def excuse(self, error: QuintainError, inherited: bool) -> str:
        """Why a claim or chart has no answer in this game. Raises the error again if the fault is in study.toml."""
        game_differs = inherited or self.game.given_rules or self.game.given_sets
        if isinstance(error, LimitError) or not (game_differs or isinstance(error, ForbiddenError | UndefinedError)):
            raise error
        return str(error)

    def _other_rulings(self) -> Iterator[tuple[str, str, Inquiry]]:
        for ruling, now in self.game.rulings:
            for value in self.game.spec.rulings[ruling].values:
                if value != now:
                    yield ruling, value, Inquiry(self.game.changed({ruling: value}), roster_from=self.bench)

    def _let(self, texts: Mapping[str, str], local: list[str], *path: str) -> dict[str, Expression]:
        """Checks named values in order, and adds their names to `local`."""
        parsed = {}
        for name, text in texts.items():
            place = self.plan.place(*path, "let", name)
            if not name.isidentifier():
                raise QuintainError(f'"{name}" cannot be a name: use letters, digits and _.', place)
            parsed[name] = self.vocabulary.parse(text, place, local)
            local.append(name)
        return parsed

    def _check_name(self, *path: str) -> None:
        if slug(path[-1]) != path[-1]:
            message = f'A name here has small letters, digits and dashes, such as "{slug(path[-1]) or "my-name"}".'
            raise QuintainError(message, self.plan.place(*path))

    def _claim(self, name: str, table: ClaimTable) -> Claim:
        path, local = ("claims", name), list[str]()
        self._check_name(*path)
        let = self._let(table.let, local, *path)

        def parse(text: str, *key: str) -> Expression:
            return self.vocabulary.parse(text, self.plan.place(*path, *key), local)

        return Claim(
            " ".join(table.says.split()),
            parse(table.test, "test"),
            let,
            {label: parse(text, "figures", label) for label, text in table.figures.items()},
            table.expect == "holds",
            " ".join(table.note.split()),
            table.chart,
            self.plan.inherits(*path, "test"),
        )

    def _question(self, name: str, table: ChartTable) -> Question:
        path, known = ("charts", name), self.vocabulary
        self._check_name(*path)

        def place(*key: str) -> Place:
            return self.plan.place(*path, *key)

        each, local = known.parse_loop(table.each, place("each")) if table.each else (None, [])
        let = self._let(table.let, local, *path)
        loop, bound = known.parse_loop(table.loop, place("for"), local)
        parts = {"x": table.x, "series": table.series, "panel": table.panel, "note": table.note}
        sentences = {"title": table.title, "caption": table.caption, "finding": table.finding}
        return Question(
            name,
            table,
            each,
            let,
            loop,
            {key: known.parse(text, place(key), local + bound) for key, text in parts.items() if text is not None},
            {label: known.parse(text, place("y", label), local + bound) for label, text in table.y.items()},
            {key: known.parse_template(text or "", place(key), [*local, "points"]) for key, text in sentences.items()},
            self.plan.inherits(*path, "for"),
        )


def _flips(claim: Claim, verdict: bool, others: list[tuple[str, str, Inquiry]]) -> Iterator[Flip]:
    for ruling, value, other in others:
        with suppress(ForbiddenError, UndefinedError):
            if other.holds(claim) == (not verdict):
                yield Flip(ruling, value, judge(claim, other.evaluator).figures)
