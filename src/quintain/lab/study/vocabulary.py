"""What a study's expressions can name: a game's rows and fighters, `attack(...)`, `attacks(...)` and `duel(...)`."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction

from quintain import limits
from quintain.compiler.ir.layout import Pin
from quintain.compiler.vocabulary import PINNED_TO_USUAL
from quintain.errors import ForbiddenError, QuintainError, placed
from quintain.lab.duel import duel_scenario
from quintain.lab.expressions.values import (
    ClaimFunction,
    ClaimValue,
    KnownWord,
    ListValue,
    Percent,
    RecordValue,
    UndefinedError,
    as_text,
    as_whole,
)
from quintain.lab.matchups import DuelResult, LimitedDuel, Matchup, MatchupRunner
from quintain.lab.stalls import DrawChance
from quintain.lab.study.attacks import AttackCache, AttackMode, AttackSetup, to_fell
from quintain.lab.study.values import MARK, odds_record
from quintain.packs.cells import Row, whole_number, yes_or_no
from quintain.packs.descriptions import describe
from quintain.packs.game import Entrant, Game
from quintain.packs.spelling import name_key
from quintain.runtime.fighters import Fighter, make_fighter
from quintain.runtime.options import USUAL, FightOptions, leading_side
from quintain.solvers.attacks import AttackOdds
from quintain.solvers.scores import PLACES

ATTACK_PARTS = ("name", "label", "weapon", "attacker", "target", "distance", "odds", "fell", "to_fell", "but")
STEPS_AN_ATTACK = 20

DUEL_PARTS = ("score", "wins", "losses", "draws", "rounds")
STEPS_A_DUEL = 2_000
_EVEN = DuelResult(0.4, 0.4, 0.2, 1, [])


def description(value: ClaimValue) -> str:
    """A description from an expression, where a name may have come with its mark."""
    return as_text(value).replace(MARK, "")


def _plain_option(pins: tuple[Pin, ...]) -> str:
    """The option of a choice that is pinned once and always."""
    if len(pins) != 1 or pins[0].bars or pins[0].condition or pins[0].value == PINNED_TO_USUAL:
        return ""
    return pins[0].text.partition("=")[2]


def under_rulings(game: Game, rule: ClaimValue) -> Game:
    """The game under the rulings that a call's `rule` gives."""
    return game.changed(rules=tuple(filter(None, map(str.strip, as_text(rule).split(",")))))


def _changed(
    setup: AttackSetup, game: Game, words: ClaimValue, target: ClaimValue | None, **numbers: ClaimValue | None
) -> AttackSetup:
    other = None if target is None else description(target)
    return setup.changed(description(words), other, "", game, **_whole(numbers))


def _whole(numbers: Mapping[str, ClaimValue | None]) -> dict[str, int]:
    return {name: as_whole(value) for name, value in numbers.items() if value is not None}


class AttackValue(RecordValue):
    """One attack, worked out. A measure's name gives its mean."""

    def __init__(
        self, attacks: AttackCache, setup: AttackSetup, label: str, entrant: RecordValue | None = None
    ) -> None:
        attacks.spend(STEPS_AN_ATTACK * setup.attacks * setup.targets)
        self._cache, self._setup, self._entrant = attacks, setup, entrant
        self._odds = attacks.odds(setup)
        is_unmarked = MARK not in label and not entrant and setup.attacker.notes
        super().__init__(label + MARK if is_unmarked else label, {})

    def names(self) -> Iterable[str]:
        return (*self._odds.measures, *ATTACK_PARTS, *self._setup.attacker.pins)

    def read(self, name: str) -> ClaimValue | ClaimFunction | None:
        odds, game, values = self._odds, self._cache.game, self._cache.values
        if name in odds.measures:
            return odds.measures[name].mean
        match name:
            case "name":
                return self._entrant.read("name") if self._entrant else self.label
            case "label":
                return self.label
            case "weapon":
                weapon = game.rules.vocabulary.weapon
                held = self._entrant or make_fighter(game, self._setup.attacker.texts).values.get(weapon)
                return values.row(held) if isinstance(held, Row) else self._entrant
            case "attacker" | "target":
                return values.fighter(make_fighter(game, getattr(self._setup, name).texts))
            case "distance":
                return odds.distance
            case "odds":
                return _MeasuresValue(odds)
            case "fell":
                return Percent(odds.chance_to_fell)
            case "to_fell":
                if (needed := to_fell(game, odds)) is None:
                    raise UndefinedError(f"{self.label} can never fell this target.")
                return Fraction(needed)
            case "but":
                return self.but
        if not (option := _plain_option(self._setup.attacker.pins.get(name, ()))):
            return None
        choice = game.spec.choices[name]
        if choice.type not in ("number", "yes/no"):
            return KnownWord(option, game.pin_options(name))
        return whole_number(name, option) if choice.type == "number" else yes_or_no(name, option)

    def but(
        self,
        words: ClaimValue = "",
        target: ClaimValue | None = None,
        distance: ClaimValue | None = None,
        targets: ClaimValue | None = None,
        attacks: ClaimValue | None = None,
        rule: ClaimValue = "",
    ) -> "AttackValue":
        game = under_rulings(self._setup.attacker.game, rule)
        setup = _changed(self._setup, game, words, target, distance=distance, targets=targets, attacks=attacks)
        return AttackValue(self._cache, setup, self.label, self._entrant)


class _MeasuresValue(RecordValue):
    def __init__(self, odds: AttackOdds) -> None:
        super().__init__("The odds of an attack", {})
        self._measures = odds.measures

    def names(self) -> Iterable[str]:
        return self._measures

    def read(self, name: str) -> ClaimValue | None:
        return odds_record(name, self._measures[name]) if name in self._measures else None


class AttackFunctions:
    """`attack(...)` and `attacks(...)` in an expression."""

    def __init__(self, attacks: AttackCache) -> None:
        self._cache = attacks

    def attack(
        self,
        attacker: ClaimValue,
        target: ClaimValue | None = None,
        distance: ClaimValue | None = None,
        targets: ClaimValue | None = None,
        attacks: ClaimValue | None = None,
        rule: ClaimValue = "",
    ) -> AttackValue:
        game = under_rulings(self._cache.game, rule)
        me = make_fighter(game, (self._cache.attacker, description(attacker)))
        foe = make_fighter(game, self._cache.target if target is None else description(target))
        setup = AttackSetup(me, foe, **_whole({"distance": distance, "targets": targets, "attacks": attacks}))
        return AttackValue(self._cache, setup, as_text(attacker))

    def attacks(
        self,
        words: ClaimValue = "",
        target: ClaimValue | None = None,
        distance: ClaimValue | None = None,
        targets: ClaimValue | None = None,
        attacks: ClaimValue | None = None,
        rule: ClaimValue = "",
        of: ClaimValue | None = None,
    ) -> ListValue:
        """The roster with these words added, less the attacks that the rules then forbid."""
        wanted, game = self._pinned(description(words)), under_rulings(self._cache.game, rule)
        numbers, found = {"distance": distance, "targets": targets, "attacks": attacks}, []
        for mode in self._modes(of):
            self._cache.spend(1)
            if all(mode.options[choice] == option for choice, option in wanted.items()):
                with suppress(ForbiddenError):
                    setup = _changed(mode.setup, game, words, target, **numbers)
                    found.append(AttackValue(self._cache, setup, mode.label, mode.entrant))
        return ListValue(tuple(found))

    def _pinned(self, words: str) -> dict[str, str]:
        """The options that these words pin, among the choices that the roster tells apart."""
        pins = describe(self._cache.game, [words]).pins
        return {choice: option for choice in self._cache.options if (option := _plain_option(pins.get(choice, ())))}

    def _modes(self, of: ClaimValue | None) -> Iterator[AttackMode]:
        if of is None:
            yield from (mode for modes in self._cache.roster.values() for mode in modes)
            return
        for name in map(description, of.values if isinstance(of, ListValue) else [of]):
            yield from self._cache.roster.get(name_key(self._cache.game.entrant(name).name), ())


class DuelFunction:
    """`duel(...)` in an expression. `fighter` describes each side beside its entrant; `distance` is the usual start.

    It adds the chance of a draw in each duel that is asked for to `draws`.
    """

    def __init__(self, attacks: AttackCache, runner: MatchupRunner, draws: list[DrawChance]) -> None:
        spec, compare = attacks.plan.spec.duels, attacks.game.spec.compare
        usual = ", ".join(filter(None, (compare.usual_body, compare.trained)))
        self.fighter = usual if spec.fighter is None else spec.fighter
        self.distance = spec.distance or compare.near
        self._attacks, self._runner, self._draws = attacks, runner, draws
        self._asked: list[LimitedDuel] | None = None
        with placed(attacks.plan.place("duels", "fighter")), suppress(ForbiddenError):
            make_fighter(attacks.game, self.fighter)

    def fighters(self, *kit: str) -> Iterator[tuple[Entrant, Fighter]]:
        """Each entrant that the rules allow in a duel, with any further descriptions, and its fighter."""
        for entrant in self._attacks.game.entrants:
            with suppress(ForbiddenError):
                yield entrant, make_fighter(self._attacks.game, (self.fighter, entrant.description, *kit))

    @contextmanager
    def dry_run(self) -> Iterator[list[LimitedDuel]]:
        """Within this block, expressions only list their duels and get an even result, so all can be solved at once."""
        self._asked = []
        try:
            yield self._asked
        finally:
            self._asked = None

    def duel(
        self,
        a: ClaimValue,
        b: ClaimValue,
        best: ClaimValue = "",
        distance: ClaimValue | None = None,
        first: ClaimValue = "",
        rounds: ClaimValue | None = None,
        rule: ClaimValue = "",
    ) -> RecordValue:
        self._attacks.spend(STEPS_A_DUEL)
        numbers = {"distance": self.distance, "rounds": USUAL.rounds} | _whole({"distance": distance, "rounds": rounds})
        options = FightOptions(numbers["distance"], leading_side(as_text(first)), numbers["rounds"])
        game = under_rulings(self._attacks.game, rule)
        me, foe = (make_fighter(game, (self.fighter, description(side))) for side in (a, b))
        matchup = Matchup.duel(me, foe, options, as_text(best) or None)
        duel_scenario(me, foe, options, matchup.best)  # so that a fault is found here, and not in a worker
        if self._asked is not None:
            self._asked.append((matchup, limits.POSITIONS))
        result = self._runner.solve_one(matchup, limits.POSITIONS) if self._asked is None else _EVEN
        if isinstance(result, QuintainError):
            raise UndefinedError(result.message)
        self._draws.append(DrawChance(result.draws, options.rounds, 0, (as_text(a), as_text(b)), options.distance))
        figures = (result.score, result.wins, result.losses, result.draws, result.rounds)
        *chances, length = (round(Fraction(figure), PLACES) for figure in figures)
        parts = dict[str, ClaimValue](zip(DUEL_PARTS, (*map(Percent, chances), length), strict=True))
        return RecordValue(f"{as_text(a)} against {as_text(b)}", parts)
