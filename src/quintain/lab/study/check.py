"""`check`: whether a pack and its study.toml are sound, and the verdict on each claim."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, product
from typing import NamedTuple

import tomlkit

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.pipeline import compile_rules
from quintain.errors import ForbiddenError, LimitError, QuintainError, placed, suggest
from quintain.formats import slug
from quintain.lab.balance.parts import amount_of
from quintain.lab.balance.situations import USUAL_SITUATIONS, check_situations
from quintain.lab.charts import ATTACK_CHARTS, DUEL_CHARTS, RATING_CHARTS, curve_chart
from quintain.lab.duel import duel_scenario
from quintain.lab.study.claims import Verdict
from quintain.lab.study.context import StudyContext
from quintain.lab.study.profiles import check_comparison, has_endless_reach
from quintain.lab.study.tournament import named_entrants
from quintain.packs.cells import Row
from quintain.packs.descriptions import describe
from quintain.packs.game import Game
from quintain.packs.schema import FORMAT, TraitSpec
from quintain.packs.spelling import trait_key
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import WorkLimits
from quintain.runtime.options import USUAL, FightOptions
from quintain.solvers.attacks import attack_odds
from quintain.solvers.duels.listing import list_duel

MOST_TRIES = 600
_ROUNDS = 10
_SMALL_DUEL = WorkLimits(positions=20_000)
_TrialAttack = tuple[tuple[str, ...], tuple[str, ...]]


class IdleTrait(NamedTuple):
    """A trait whose rule is in place, but never acts: nothing in its `scope` has it, or its test never holds."""

    name: str
    bearers: list[Row]
    scope: str = ""


class CheckFacts(NamedTuple):
    """What `check` finds. `forbidden` are its rules' refusals of its own fighters; `too_large`, why no fight fits."""

    context: StudyContext
    idle_traits: list[IdleTrait]
    forbidden: list[ForbiddenError]
    has_endless_reach: bool
    too_large: LimitError | None
    verdicts: dict[str, Verdict]


def run_check(game: Game) -> CheckFacts:
    """Tests the claims. The charts' names are checked too, but the charts are not worked out."""
    context = checked_context(game)
    idle, forbidden = list(_idle_traits(game)), list(_forbidden_fighters(game.whole))
    check_comparison(context.attacks)
    return CheckFacts(
        context, idle, forbidden, has_endless_reach(context.attacks), _too_large(game), context.verdicts()
    )


def checked_context(game: Game) -> StudyContext:
    """The context, once every chart, claim and entrant that study.toml names is known to exist."""
    context = StudyContext(game)
    plan = context.plan
    charts = [*plan.spec.charts, *ATTACK_CHARTS]
    charts += (curve_chart("against", field) for field in game.spec.compare.defenses)
    charts += (*(curve_chart("with", field) for field in plan.spec.attacks.rising), *DUEL_CHARTS, *RATING_CHARTS)
    for key in ("weapons", "yardsticks", "choosers"):
        named_entrants(context, getattr(plan.spec.duels, key), "duels", key)
    check_situations(game, plan)
    with placed(game.place("compare", "merits")):
        for name, entrant in product(game.spec.compare.merits, game.entrants[:1]):
            amount_of(game, entrant.row, name)
    bodies = (f"body-{slug(body)}" for body in game.spec.compare.bodies)
    hideable = [*charts, *plan.spec.claims, *USUAL_SITUATIONS, *plan.spec.situations, *bodies]
    for name in plan.spec.merits:
        named_entrants(context, [name], "merits", name)
    for name in plan.spec.hide:
        if name not in hideable and not plan.inherits("hide"):
            near = suggest(name, hideable)
            raise QuintainError(f'There is no chart, claim or situation "{name}" to hide.{near}', plan.place("hide"))
    several = tuple(f"{name}-" for name, table in plan.spec.charts.items() if table.each)
    for name, claim in context.claims.items():
        if claim.chart and claim.chart not in charts and not claim.chart.startswith(several):
            message = f'There is no chart called "{claim.chart}".{suggest(claim.chart, charts)}'
            raise QuintainError(message, plan.place("claims", name, "chart"))
    return context


def _forbidden_fighters(game: Game) -> Iterator[ForbiddenError]:
    """Reads every description in the pack, since each is otherwise read only when it is used."""
    compare, place = game.spec.compare, game.place
    described = [
        *((row.name, row.place) for row in game.fighters.values()),
        *((text, place("compare", "targets")) for text in compare.targets),
        *((text, place("compare", "bodies", name)) for name, text in compare.bodies.items()),
    ]
    for text, at in described:
        try:
            with placed(at):
                make_fighter(game, text)
        except ForbiddenError as error:
            yield error
    for key, texts in {"loadouts": compare.loadouts, "trained": [compare.trained]}.items():
        for text in texts:
            with placed(place("compare", key)):
                describe(game, [text])


def _too_large(game: Game) -> LimitError | None:
    """A fight inlines each attack several times, so it can pass the limit on rules that one attack keeps to."""
    try:
        if game.has_turns and game.entrants:
            fighter = make_fighter(game, (game.spec.compare.usual_body, game.entrants[0].description))
            scenario = duel_scenario(fighter, fighter, USUAL)
            compile_rules(game.rules, scenario.compile_options(RunMode.SAMPLE), scenario.inputs)
    except (ForbiddenError, LimitError) as error:
        return error if isinstance(error, LimitError) else None
    return None


def _idle_traits(game: Game) -> Iterator[IdleTrait]:
    rows = list(chain(*game.tables.values()))
    for name, trait in game.spec.traits.items():
        bearers = [row for row in rows if name in row.traits]
        if not (bearers and trait.effects and not trait.option and ("trait", trait_key(name)) in game.rules.used):
            continue
        scopes = {effect.scope or trait.scope or "used" for effect in trait.effects}
        if not any(_can_bear(game, row, scope) for row in bearers for scope in scopes) and "own" not in scopes:
            yield IdleTrait(name, bearers, min(scopes))
        # A test on the fighters may come true later in a fight, which single attacks cannot rule out.
        elif trait.when and not trait.also and not re.search(r"\b(me|foe)\b", trait.when):
            tries = list(islice(_tries(game, trait, bearers), MOST_TRIES))
            is_idle = not _fires(game, name, tries) and _fires(_without_test(game, name), name, tries)
            if is_idle and not _fires_in_a_duel(game, name, trait, *tries[0]):
                yield IdleTrait(name, bearers)


def _can_bear(game: Game, row: Row, scope: str) -> bool:
    fields = [field for field in game.spec.fields.values() if field.table]
    held_as = {
        field.scope for field in fields if game.spec.base_table(field.table or "") == game.spec.base_table(row.table)
    }
    return held_as != {"worn"} if scope == "used" else scope in held_as


def _tries(game: Game, trait: TraitSpec, bearers: list[Row]) -> Iterator[_TrialAttack]:
    """Attacks that involve the trait, the plainest first."""
    spec, body = game.spec, game.spec.compare.usual_body
    extras = ["", *(name for name, field in spec.fields.items() if field.type == "yes/no")]
    for name, choice in spec.choices.items():
        extras += [f"{name}={option}" for option in (game.pin_options(name) if choice.type != "number" else (1, 2, 3))]
    described = {entrant.name: entrant.description for entrant in game.entrants}
    gear = [described.get(row.name, row.name) for row in bearers[:10]]
    weapons = list(described.values())[:: max(len(described) // 6, 1)]
    defends = trait.effects[0].side == "defender"
    for extra, bearer in product(extras, gear):
        for other in weapons if defends or bearer not in described.values() else [""]:
            attacker = (body, spec.compare.trained, other, *([] if defends else [bearer]), extra)
            yield from ((attacker, (target,)) for target in ([bearer] if defends else game.targets[:4] or [""]))


def _fires(game: Game, name: str, tries: list[_TrialAttack]) -> bool:
    for attacker, target in tries:
        with suppress(QuintainError):  # Many of the tries make no sense in a given game.
            if name in attack_odds(game, attacker, target).fired:
                return True
    return False


def _fires_in_a_duel(game: Game, name: str, trait: TraitSpec, me: tuple[str, ...], target: tuple[str, ...]) -> bool:
    """What a test reads may change only between attacks, as the round or the distance does."""
    foe = (*me, *target) if trait.effects[0].side == "defender" else me
    for distance in game.spec.compare.starts if game.has_turns else ():
        with suppress(QuintainError):
            sides = make_fighter(game, me), make_fighter(game, foe)
            listing = list_duel(duel_scenario(*sides, FightOptions(distance, rounds=_ROUNDS)), _SMALL_DUEL)
            if any(fired == trait_key(name) for fired, _ in listing.reported("fired")):
                return True
    return False


def _without_test(game: Game, name: str) -> Game:
    """The game with a trait's `when` taken out. A trait that is idle even so acts outside the attack."""
    return game.with_files({"game.toml": tomlkit.dumps({"format": FORMAT, "traits": {name: {"when": ""}}})})
