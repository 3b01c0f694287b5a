"""`check`: whether a pack and its study.toml are sound, and the verdict on each claim."""

from collections.abc import Iterator

from quintain.engine.cast import USUAL
from quintain.engine.fighters import prepare
from quintain.errors import ForbiddenError, LimitError, QuintainError, placed, suggest
from quintain.lab.duel import duel_cast
from quintain.lab.rating import report as ratings
from quintain.lab.study import duels, general
from quintain.lab.study.bench import Bench
from quintain.lab.study.idle import trait_warnings
from quintain.lab.study.inquiry import Inquiry
from quintain.lab.study.profiles import check_comparison
from quintain.lab.study.records import Check
from quintain.lab.study.unmeasured import reach_warnings
from quintain.language.compiling import compile_rules
from quintain.language.layout import Mode
from quintain.packs.descriptions import describe
from quintain.packs.game import Game
from quintain.packs.review import pack_warnings


def run_check(game: Game) -> Check:
    """Tests the claims. The charts' names are checked too, but the charts are not worked out."""
    inquiry = checked_inquiry(game)
    warnings = (
        *pack_warnings(game),
        *trait_warnings(game),
        *_fighter_warnings(inquiry.bench),
        *reach_warnings(inquiry.bench),
        *_size_warning(game),
    )
    return Check(game.name, inquiry.verdicts(), warnings)


def _fighter_warnings(bench: Bench) -> Iterator[str]:
    """Reads every description in the pack, since each is otherwise read only when it is used."""
    game, compare = bench.game, bench.game.spec.compare
    place = game.book.declarations.place
    described = [
        *((row.name, row.place) for row in game.fighters.values()),
        *((text, place("compare", "targets")) for text in compare.targets),
        *((text, place("compare", "bodies", name)) for name, text in compare.bodies.items()),
    ]
    for text, at in described:
        try:
            with placed(at):
                prepare(game, text)
        except ForbiddenError as error:
            yield str(error)
    for key, texts in {"loadouts": compare.loadouts, "trained": [compare.trained]}.items():
        for text in texts:
            with placed(place("compare", key)):
                describe(game, [text])
    check_comparison(bench)
    yield from bench.warnings()


def checked_inquiry(game: Game) -> Inquiry:
    """The inquiry, once every chart and claim that study.toml names is known to exist."""
    inquiry = Inquiry(game)
    plan = inquiry.plan
    charts = [*plan.spec.charts, *general.chart_names(inquiry.bench), *duels.CHART_NAMES, *ratings.CHART_NAMES]
    for key, names in {"weapons": plan.spec.duels.weapons, "choosers": plan.spec.duels.choosers}.items():
        duels.named_entrants(inquiry.ring, names, "duels", key)
    for name in plan.spec.merits:
        duels.named_entrants(inquiry.ring, [name], "merits", name)
    for name in plan.spec.hide:
        if name not in (*charts, *plan.spec.claims) and not plan.inherits("hide"):
            near = suggest(name, [*charts, *plan.spec.claims])
            raise QuintainError(f'There is no chart or claim "{name}" to hide.{near}', plan.place("hide"))
    several = tuple(f"{name}-" for name, table in plan.spec.charts.items() if table.each)
    for name, claim in inquiry.claims.items():
        if claim.chart and claim.chart not in charts and not claim.chart.startswith(several):
            message = f'There is no chart called "{claim.chart}".{suggest(claim.chart, charts)}'
            raise QuintainError(message, plan.place("claims", name, "chart"))
    return inquiry


def _size_warning(game: Game) -> Iterator[str]:
    """A fight writes each attack out several times, so it can pass the limit on rules that one attack keeps to."""
    if game.has_turns and game.entrants:
        fighter = (game.spec.compare.usual_body, game.entrants[0].description)
        try:
            cast = duel_cast(game, fighter, fighter, USUAL)
            compile_rules(game.rules, cast.shape(Mode.SAMPLE), cast.sheet)
        except ForbiddenError:
            return
        except LimitError as error:
            yield f"No fight can be made of these rules. {error}"
