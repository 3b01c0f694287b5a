"""What `check` and `study` warn a designer of."""

from collections.abc import Iterator, Mapping

from quintain.errors import listed
from quintain.lab.study.check import CheckFacts, IdleTrait
from quintain.packs.game import Game
from quintain.packs.review import pack_warnings
from quintain.report.claims import claim_warnings, worded_verdict
from quintain.report.study.records import PackCheck
from quintain.tabletop.examples import ExampleResult

_MOST_NAMED = 5


def pack_check(facts: CheckFacts, examples: dict[str, ExampleResult]) -> PackCheck:
    game = facts.context.game
    idle = (_idle_trait(game, one) for one in facts.idle_traits)
    warnings = [*pack_warnings(game), *idle, *map(str, facts.forbidden)]
    warnings += (*left_out_warnings(facts.context.attacks.left_out), *reach_warning(game, facts.has_endless_reach))
    if facts.too_large:
        warnings.append(f"No fight can be made of these rules. {facts.too_large}")
    warnings += claim_warnings(facts.verdicts)
    verdicts = {name: worded_verdict(one) for name, one in facts.verdicts.items()}
    return PackCheck(game.name, verdicts, tuple(warnings), examples)


def left_out_warnings(refusals: Mapping[str, str]) -> list[str]:
    told = [f"{name} is left out, as it cannot make the standard attack: {why}" for name, why in refusals.items()]
    return [*told[:_MOST_NAMED], f"So are {len(told) - _MOST_NAMED:,} more."] if told[_MOST_NAMED:] else told


def reach_warning(game: Game, has_endless_reach: bool) -> Iterator[str]:
    if has_endless_reach:
        yield (
            f"{game.rules.definitions['one_attack'].place}: distance never stops or weakens an attack, though a turn "
            f"goes by reach. Outside a fight, every {game.spec.compare.noun} then has endless reach. Begin "
            '`one_attack` with a line such as `require(distance(me, foe) <= REACH, "Too far.")`, with the reach that '
            "`turn` uses."
        )


def unmodelled_warning(game: Game) -> Iterator[str]:
    used = {name for rows in game.tables.values() for row in rows for name in row.traits}
    if names := [name for name, trait in game.spec.traits.items() if name in used and not trait.modelled]:
        yield (
            f"No rule models {listed(names, 'or', most=30)} yet. "
            "Whatever has such a trait is marked †, and may be better or worse than it looks."
        )


def our_rows_warning(game: Game) -> Iterator[str]:
    """That what is compared is our own making, where the game's text gives no such table."""
    tables = dict.fromkeys(entrant.row.table for entrant in game.entrants if entrant.row)
    for table in (name for name in tables if game.spec.tables[name].source == "ours"):
        yield (
            f"The rows of the table {table} are our choice, and not the author's. A finding about a "
            f"{game.spec.compare.noun} is true of our row under the game's rules, and is no fault of the author's."
        )


def _idle_trait(game: Game, idle: IdleTrait) -> str:
    lead = f"{game.place('traits', idle.name)}: the trait {idle.name}"
    if idle.scope:
        return f'{lead} can never fire: its scope is "{idle.scope}", but only {listed(idle.bearers, most=3)} has it.'
    starts = listed(sorted(game.spec.compare.starts), "or")
    duels = f", or in a short duel from distance {starts}" if game.has_turns else ""
    return f"{lead} seems never to fire: `{game.spec.traits[idle.name].when}` was not true in any attack tried{duels}."
