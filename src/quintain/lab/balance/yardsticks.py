"""A first, rough look by usual play: which entrants are surveyed, and which middling ones the rest will meet."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from statistics import fmean, median
from typing import NamedTuple

from quintain import limits
from quintain.errors import ForbiddenError
from quintain.formats import NOISE
from quintain.lab.balance.trials import TrialRunner
from quintain.lab.matchups import Matchup
from quintain.lab.picking import grouped, thinned
from quintain.runtime.fighters import Fighter, make_fighter
from quintain.runtime.options import FightOptions

_SPARRING_PARTNERS, _FIGHTS = 5, 400
_MIDDLE = 0.3  # on each side of the middle: as a share of the field, or in score for one that the pack prefers


class Contenders(NamedTuple):
    """`entrants` are those surveyed, out of so many that are `able` to fight. `refused` says why each other cannot."""

    entrants: list[str]
    yardsticks: list[str]
    able: int
    refused: dict[str, str]


def choose_field(trials: TrialRunner, distance: int, preferred: Sequence[str]) -> Contenders:
    fighters, refused = _first_builds(trials)
    scores = _rough_scores(trials, fighters, distance)
    ranked = sorted(fighters, key=lambda name: (scores[name], lot(name)))
    middle = (len(ranked) - 1) / 2
    middling = [name for at, name in enumerate(ranked) if abs(at - middle) <= max(0.5, _MIDDLE * (len(ranked) - 1))]
    middling += (one for one in preferred if one in scores and abs(scores[one] - median(scores.values())) <= _MIDDLE)
    # By lot and not by rank, so that an edit to one entrant seldom changes whom the others meet.
    middling.sort(key=lambda name: ([*preferred, name].index(name), lot(name)))
    unlike = [alike[0] for alike in grouped((fighters[name].key, name) for name in middling).values()]
    yardsticks = unlike[: trials.effort.yardsticks]
    kept = _surveyed(ranked, yardsticks)
    return Contenders([name for name in fighters if name in kept], yardsticks, len(fighters), refused)


def _surveyed(ranked: Sequence[str], yardsticks: Sequence[str]) -> set[str]:
    """Of too many, a third are the worst and a third the best. The yardsticks are always among the rest."""
    if len(ranked) <= limits.CHART_ROWS:
        return set(ranked)
    third = limits.CHART_ROWS // 3
    kept = {*ranked[:third], *ranked[-third:], *yardsticks}
    return kept | set(thinned([name for name in ranked if name not in kept], limits.CHART_ROWS - len(kept)))


def plain_build(trials: TrialRunner, entrant: str, body: str, *words: str) -> str | None:
    """Its description in the first loadout that is legal, if any is."""
    described = (trials.described(entrant, body, loadout, *words) for loadout in trials.lineup.loadouts)
    return next((text for text in described if trials.fighter(text)), None)


def favours_a_side(trials: TrialRunner, yardstick: str, distance: int) -> bool:
    """Whether a fighter's duel against its own double is uneven, as where a tie for the lead goes to side A."""
    one = make_fighter(trials.game, plain_build(trials, yardstick, trials.lineup.usual_body) or "")
    (bout,) = trials.bouts([Matchup.duel(one, one, FightOptions(distance))], "Trying both sides")
    return bout is not None and abs(bout.score - 0.5) > 2 * bout.result.margin + NOISE


def _first_builds(trials: TrialRunner) -> tuple[dict[str, Fighter], dict[str, str]]:
    fighters, refused, lineup = {}, dict[str, str](), trials.lineup
    for name in lineup.entrants:
        for loadout in lineup.loadouts:
            try:
                fighters[name] = make_fighter(trials.game, trials.described(name, lineup.usual_body, loadout))
                break
            except ForbiddenError as error:
                refused.setdefault(name, error.message)
    return fighters, {name: why for name, why in refused.items() if name not in fighters}


def _rough_scores(trials: TrialRunner, fighters: Mapping[str, Fighter], distance: int) -> dict[str, float]:
    partners = [fighters[name] for name in sorted(fighters, key=lot)[:_SPARRING_PARTNERS]]
    duels = [Matchup.duel(one, foe, FightOptions(distance)) for one in fighters.values() for foe in partners]
    totals = iter(trials.runner.sample(duels, _FIGHTS, 0, "Sizing up the field"))
    return {name: fmean(next(totals).score for _ in partners) for name in fighters}


def lot(name: str) -> bytes:
    return sha256(name.encode(errors="replace")).digest()
