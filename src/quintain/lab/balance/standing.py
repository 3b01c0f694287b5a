"""What a survey shows of the entrants: which are too strong, traps, twins, or good only somewhere."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from math import hypot
from statistics import fmean
from typing import Literal, NamedTuple

from quintain.lab.balance.parts import amount_of, differences, row_of
from quintain.lab.balance.refuges import ChallengeResult, challenge_traps
from quintain.lab.balance.survey import Survey
from quintain.lab.balance.trials import Showing, is_open, strength
from quintain.lab.picking import grouped
from quintain.packs.spelling import name_key
from quintain.packs.study_file import read_plan

TOO_STRONG = 0.12  # the least mean edge, and so on
TRAP = -0.12
BEHIND = -0.08
ALIKE = 0.015
_CLEAR_GAP = 10  # of strength, between those that are too strong and the rest
_DECIDED = 0.03  # a situation in which the middle score is this near an end can show no edge that way
_TELLING = 0.2  # the least spread of scores that shows more than sampling could
_MOST_DIFFERENCES = 3


class Trap(NamedTuple):
    """An entrant that is behind everywhere, and a `rival` that does better everywhere and costs no more."""

    name: str
    rival: str
    merits: tuple[str, ...]  # of the pack's, in which it beats that rival
    challenges: Sequence[ChallengeResult] = ()  # outside the survey, which it failed too


class Excused(NamedTuple):
    """An entrant that is behind everywhere, but has a `refuge` elsewhere, or something that no fight shows.

    `outdone` is one of its `betters`, with its showing in that refuge, if it does better there too.
    """

    name: str
    why: Literal["price", "told", "unmodelled", "refuge"]
    text: str = ""
    refuge: ChallengeResult | None = None
    outdone: tuple[str, Showing] | None = None


def too_strong(survey: Survey) -> list[str]:
    """The few at the top, if they are ahead everywhere and a clear gap parts them from the rest."""

    def power(name: str) -> float:
        own = survey.showings[name].items()
        return fmean(strength(one.score) - strength(survey.middles[situation]) for situation, one in own)

    ranked = sorted(survey.showings, key=lambda name: -power(name))
    for count in range(min(max(3, len(ranked) // 8), (len(ranked) - 1) // 2), 0, -1):
        is_ahead = all(survey.edge(name) >= TOO_STRONG and is_everywhere(survey, name, 1) for name in ranked[:count])
        if is_ahead and power(ranked[count - 1]) - power(ranked[count]) >= _CLEAR_GAP:
            return ranked[:count]
    return []


def undecided(survey: Survey, entrant: str, sign: int) -> list[str]:
    """The situations that cannot show whether it is ahead (1) or behind (-1).

    There the middle score leaves no room; or what sets it apart plays no part, so that it has the very score of
    another; or sampling could put it on either side, where everyone is close or it is likelier behind than not; or it
    keeps up with the help of a sidearm that does better by itself.
    """
    found = []
    for at, edge in survey.edges(entrant).items():
        doubt, scores = survey.showings[entrant][at].doubt, survey.scores(survey.situation(at))
        others = [score for name, score in scores.items() if name != entrant] or [0]
        has_room = (1 - survey.middles[at] if sign > 0 else survey.middles[at]) >= _DECIDED + doubt
        is_likely_behind = sign < 0 and edge < -min(doubt / 2, max(survey.showings[entrant][at].margin, ALIKE))
        is_blurred = abs(edge) <= doubt > 0 and (max(others) - min(others) < _TELLING or is_likely_behind)
        is_tied = abs(edge) <= doubt and scores[entrant] in others
        is_carried = scores.get(survey.showings[entrant][at].sidearm, -1) >= scores[entrant]
        is_carried &= sign < 0 and edge >= -_as_good(survey, entrant, at)
        if is_blurred or is_tied or is_carried or (not has_room and sign * edge > -ALIKE - doubt):
            found.append(at)
    return found


def is_everywhere(survey: Survey, entrant: str, sign: int) -> bool:
    """Whether it is ahead, or behind beyond doubt, in every situation that can show it."""
    edges, blurred = survey.edges(entrant), undecided(survey, entrant, sign)
    telling = [at for at in edges if at not in blurred]
    least = {at: _as_good(survey, entrant, at) if sign < 0 else 0 for at in telling}
    return 2 * len(telling) >= len(edges) and all(sign * edges[at] > least[at] for at in telling)


def _as_good(survey: Survey, entrant: str, situation: str) -> float:
    """How far behind the middle it may be, and still hold its own. Where nearly all win or lose, any gap is large."""
    return max(survey.showings[entrant][situation].doubt, ALIKE * is_open(survey.middles[situation]))


def behind_everywhere(survey: Survey) -> list[Trap | Excused]:
    """The weakest first. One that no single rival beats everywhere is neither."""
    game, found = survey.trials.game, list[Trap | Excused]()
    told = {name_key(name): text for name, text in read_plan(game).spec.merits.items()}
    for name in reversed(survey.ranked):
        if survey.edge(name) > TRAP or not is_everywhere(survey, name, -1):
            continue
        rivals = [
            one for one in survey.ranked if _beats_everywhere(survey, one, name) and not has_unmodelled(survey, one)
        ]
        as_cheap = [one for one in rivals if price(survey, one) <= price(survey, name)]
        if name_key(name) in told:
            found.append(Excused(name, "told", told[name_key(name)]))
        elif has_unmodelled(survey, name):
            found.append(Excused(name, "unmodelled"))
        elif as_cheap:
            traps = (Trap(name, one, _merits_over(survey, name, one)) for one in as_cheap)
            found.append(min(traps, key=lambda trap: len(trap.merits)))
        elif rivals:
            found.append(Excused(name, "price"))
    challenged = challenge_traps(survey, [one.name for one in found if isinstance(one, Trap)])

    def after(trap: Trap) -> Trap | Excused:
        refuges = [one for one in challenged[trap.name] if one.is_refuge]
        if not refuges:
            return trap._replace(challenges=challenged[trap.name])
        return Excused(trap.name, "refuge", "", max(refuges, key=lambda one: (not one.is_slim, one.lead)))

    return [after(one) if isinstance(one, Trap) else one for one in found]


def _beats_everywhere(survey: Survey, rival: str, entrant: str) -> bool:
    theirs, blurred = survey.showings[rival], undecided(survey, entrant, -1)
    own = [(at, one) for at, one in survey.showings[entrant].items() if at not in blurred]
    is_clear = survey.edge(rival) - survey.edge(entrant) >= -TRAP
    return is_clear and all(at in theirs and theirs[at].score > one.score for at, one in own)


def betters(survey: Survey, entrant: str) -> list[str]:
    """Those that cost no more and do better in every situation, the most like it first."""
    own = survey.showings[entrant].items()
    found = (
        name
        for name in survey.ranked
        if all(at in (theirs := survey.showings[name]) and theirs[at].score > one.score + one.margin for at, one in own)
        and price(survey, name) <= price(survey, entrant)
    )
    return sorted(found, key=lambda name: len(differences(survey.trials, entrant, name)))


def is_uneven(survey: Survey, ranked: Sequence[str]) -> bool:
    """Whether the best and the worst of these are too far apart for a balanced game."""
    return survey.edge(ranked[0]) - survey.edge(ranked[-1]) > TOO_STRONG - TRAP


def is_far_out(edge: float) -> bool:
    return not TRAP < edge < TOO_STRONG


def is_still_far_out(before: float, after: float) -> bool:
    """Of two edges: whether the later is far from the middle, on the same side."""
    return before * after > 0 and is_far_out(after)


def niches(survey: Survey) -> dict[str, list[str]]:
    """By situation, the entrants that are behind on the whole, and are at their best and no longer behind there."""
    found = []
    for name in (name for name in survey.ranked if survey.edge(name) <= BEHIND):
        edges, blurred = survey.edges(name), undecided(survey, name, -1)
        level = [at for at in edges if at not in blurred and edges[at] >= -_as_good(survey, name, at)]
        found += [(max(level, key=edges.__getitem__), name)] if level else []
    return grouped(found)


def twins(survey: Survey) -> list[list[str]]:
    """Groups in which each is like each other in every situation, and differs from it in little."""
    return alike_groups(survey.showings, partial(_are_alike, survey))


def alike_groups(names: Iterable[str], are_alike: Callable[[str, str], bool]) -> list[list[str]]:
    groups: list[list[str]] = []
    for name in names:
        alike = (group for group in groups if all(are_alike(name, other) for other in group))
        if group := next(alike, None):
            group.append(name)
        else:
            groups.append([name])
    return [group for group in groups if len(group) > 1]


def are_apart(one: Showing, other: Showing) -> bool:
    """Only sampling excuses a gap. If learning made it, they are not shown to be alike all the same."""
    return abs(one.score - other.score) > ALIKE + hypot(one.margin, other.margin)


def _are_alike(survey: Survey, one: str, other: str) -> bool:
    ours, theirs = survey.showings[one], survey.showings[other]
    if ours.keys() != theirs.keys() or has_unmodelled(survey, one) or has_unmodelled(survey, other):
        return False
    if any(are_apart(ours[at], theirs[at]) for at in ours):
        return False
    # Two that lose every fight are alike only in that, and samples are too rough to show likeness by themselves.
    is_shown = any(not own.margin and is_open(own.score) for own in ours.values())
    count = len(differences(survey.trials, one, other))
    return count <= _MOST_DIFFERENCES and (is_shown or not count)


def price(survey: Survey, entrant: str) -> Fraction:
    game = survey.trials.game
    return amount_of(game, row_of(survey.trials, entrant), name) if (name := game.spec.compare.price) else Fraction(0)


def _merits_over(survey: Survey, entrant: str, rival: str) -> tuple[str, ...]:
    game, rows = survey.trials.game, [row_of(survey.trials, name) for name in (entrant, rival)]
    gaps = {name: amount_of(game, rows[0], name) - amount_of(game, rows[1], name) for name in game.spec.compare.merits}
    return tuple(
        name for name, gap in gaps.items() if gap * (1 if game.spec.compare.merits[name] == "more" else -1) > 0
    )


def has_unmodelled(survey: Survey, entrant: str) -> bool:
    fighter, traits = survey.at_first(entrant).bouts[0].entrant, survey.trials.game.spec.traits
    ready_made = fighter.description.ready_made
    return any(not traits[one].modelled for one in fighter.traits) or bool(
        ready_made and ready_made.cells["not_modelled"]
    )
