"""Further situations, outside a survey, that could show a use for a trap or a difference between twins."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, product
from typing import NamedTuple

from quintain.formats import slug
from quintain.lab.balance.parts import fields_naming, group_differences, is_a_shot, parts_of, reach_of, size_of
from quintain.lab.balance.situations import horde, untried_bodies
from quintain.lab.balance.survey import Survey, sidearms
from quintain.lab.balance.trials import SKIRMISHER, Showing, Situation, Trial, run_trials, strength
from quintain.lab.balance.yardsticks import lot, plain_build
from quintain.lab.picking import grouped, in_order
from quintain.packs.study_file import read_plan
from quintain.packs.words import merged

_FURTHEST = 4  # times the game's far distance
_BEST_SITUATIONS, _OTHER_FOES, _MOST_WORDS = 2, 3, 4


class Challenge(NamedTuple):
    """A `situation` that is `like` one of the survey's, whose loadouts and middle entrant it takes.

    `sidearm` is the entrant that is challenged, with a weapon that it alone carries there.
    """

    situation: Situation
    like: Situation
    is_untrained: bool = False
    sidearm: tuple[str, str] | None = None


def play(survey: Survey, entries: Sequence[tuple[str, Challenge]], title: str) -> dict[tuple[str, Challenge], Showing]:
    """Each entrant in its challenge, unless the rules forbid that."""
    trials = {}
    for name, challenge in entries:
        loadout = survey.showings[name].get(challenge.like.name, survey.at_first(name)).loadout
        if challenge.sidearm and challenge.sidearm[0] == name:
            loadout = merged(survey.trials.game, loadout, f"carry={challenge.sidearm[1]}")
        trials[name, challenge] = Trial(name, challenge.situation, loadout)
    runners = {False: survey.trials, True: survey.trials.untrained}
    batches = [
        (own, [one for (_, at), one in trials.items() if at.is_untrained == key]) for key, own in runners.items()
    ]
    played = run_trials(batches, title)
    return {key: found for key, one in trials.items() if (found := played[key[1].is_untrained].get(one))}


def trap_stages(survey: Survey) -> list[Callable[[Survey, str], Iterator[Challenge]]]:
    """Each gives some challenges for an entrant. The cheaper come first."""
    further = [_against_others, _crossed, _in_company] * survey.trials.effort.has_party_and_bodies
    return [_usual_challenges, _own_range, *further]


def challenge_twins(survey: Survey, group: Sequence[str]) -> dict[Challenge, Mapping[str, Showing]]:
    """How each does wherever what sets them apart might count."""
    usual = [*_usual_challenges(survey, group[0]), *_short_of_a_pool(survey), *_named_by_a_field(survey, group)]
    if survey.trials.effort.has_party_and_bodies:
        usual += (Challenge(one, survey.first_duel) for one in extreme_foes(survey) or other_foes(survey))
    challenges = in_order([*usual, *chain(*(_own_range(survey, name) for name in group))])
    played = play(survey, list(product(group, challenges)), "Challenging twins")
    return {at: dict(own) for at, own in grouped((at, (name, one)) for (name, at), one in played.items()).items()}


def other_foes(survey: Survey) -> list[Situation]:
    """The first duel against a few other entrants, since its yardstick may be the very answer to something."""
    names = sorted((name for name in survey.ranked if name not in survey.field.yardsticks[:1]), key=lot)
    return [duel for name in names[:_OTHER_FOES] for duel in _against(survey, name)]


def extreme_foes(survey: Survey) -> list[Situation]:
    """The first duel against those that have the most of the commonest traits, since a trait may be an answer too."""
    traits = ((name, part) for name in survey.ranked for part in parts_of(survey.trials, name).values())
    bearers = grouped((part.name, (name, part.value)) for name, part in traits if part.is_trait and part.value)
    commonest = sorted(bearers.values(), key=len, reverse=True)
    names = in_order(max(own, key=lambda pair: size_of(pair[1]) or 0)[0] for own in commonest)
    names = [name for name in names if name not in survey.field.yardsticks[:1]]
    return [duel for name in names[:_OTHER_FOES] for duel in _against(survey, name)]


def middling_entrants(survey: Survey, challenge: Challenge) -> list[str]:
    """The middle one, and one on each side: of its body or its kind of fight, or for a plain duel over all."""
    like, scores = challenge.like, survey.scores(challenge.like)
    ranked = survey.ranked if like.kind in ("near", "far") else sorted(scores, key=lambda name: -scores[name])
    return _from_the_middle(ranked)


def _from_the_middle(ranked: Sequence[str]) -> list[str]:
    middle, step = (len(ranked) - 1) // 2, max(1, len(ranked) // 6)
    return in_order(ranked[at] for at in (middle, max(0, middle - step), min(len(ranked) - 1, middle + step)))


def _against(survey: Survey, entrant: str, words: str = "") -> Iterator[Situation]:
    first, subject = survey.first_duel, words or entrant
    if foe := plain_build(survey.trials, entrant, first.body, words):
        yield Situation(f"against-{slug(subject)}", "defended", first.body, ((foe,),), first.distance, subject=subject)


def _usual_challenges(survey: Survey, entrant: str) -> Iterator[Challenge]:
    """Against each defense at its strongest, on each body that the survey left out, and untrained."""
    trials, first, yardsticks = survey.trials, survey.first_duel, survey.field.yardsticks
    for field, (_, strongest) in trials.game.spec.compare.defenses.items():
        yield from (Challenge(one, first) for one in _against(survey, yardsticks[0], f"{field}={strongest}"))
    yield from (Challenge(one, first) for one in untried_bodies(trials, read_plan(trials.game), yardsticks))
    if trials.lineup.trained and (foe := plain_build(trials.untrained, yardsticks[0], first.body)):
        yield Challenge(replace(first, foes=((foe,),)), first, is_untrained=True)


def _reach(survey: Survey, entrant: str) -> int:
    return reach_of(survey.trials, entrant, survey.at_first(entrant).bouts[0].entrant)


def _without_reach(survey: Survey) -> str:
    """A middling foe that has to close in, since reach is worth little against one that has it too."""
    return min([*survey.field.yardsticks, *_from_the_middle(survey.ranked)], key=lambda name: _reach(survey, name))


def _far_duel(survey: Survey) -> Situation:
    return next((one for one in survey.situations if one.kind == "far"), survey.first_duel)


def _beyond_reach(survey: Survey, entrant: str, times: int) -> int:
    """So many times its reach, but no nearer than the far distance."""
    far = survey.trials.game.spec.compare.far
    return min(max(far, times * _reach(survey, entrant)), _FURTHEST * far)


def _own_range(survey: Survey, entrant: str) -> Iterator[Challenge]:
    """Its longest distance, and twice that, since a foe has to cross it all."""
    like = _far_duel(survey)
    for distance in in_order(_beyond_reach(survey, entrant, times) for times in (1, 2)):
        if distance > survey.trials.game.spec.compare.far:
            yield Challenge(replace(like, foes=like.foes[:1], distance=distance), like)


def _crossed(survey: Survey, entrant: str) -> Iterator[Challenge]:
    """The situations that suit it best, from afar and together."""
    own = survey.showings[entrant]
    suited = [one for one in survey.situations if one.kind not in ("near", "far") and one.name in own]
    suited = [one for one in suited if [*survey.scores(one).values()].count(own[one.name].score) == 1]
    suited.sort(key=lambda one: strength(survey.middles[one.name]) - strength(own[one.name].score))
    bodies, others = ([one for one in suited if (one.kind == "body") == is_body][:1] for is_body in (True, False))
    for one in in_order([*suited[:_BEST_SITUATIONS], *bodies]):
        yield Challenge(replace(one, distance=_beyond_reach(survey, entrant, 1)), one)
    yield from (Challenge(replace(other, body=body.body), body) for body, other in product(bodies, others))


def _against_others(survey: Survey, entrant: str) -> Iterator[Challenge]:
    """Other foes from near, and from beyond its reach; and the furthest reaching from afar."""
    compare = survey.trials.game.spec.compare
    yield from (Challenge(one, survey.first_duel) for one in other_foes(survey))
    if _reach(survey, entrant) > compare.near:
        distance, sidearm = _beyond_reach(survey, entrant, 2), _best_sidearm(survey, entrant)
        for one in [*_against(survey, _without_reach(survey)), *other_foes(survey)][:_OTHER_FOES]:
            yield Challenge(replace(one, distance=distance), _far_duel(survey), sidearm=sidearm)
    shooter = max(survey.ranked, key=lambda name: _reach(survey, name))
    yield from (Challenge(replace(one, distance=compare.far), survey.first_duel) for one in _against(survey, shooter))


def _best_sidearm(survey: Survey, entrant: str) -> tuple[str, str] | None:
    """For one that shoots: the entrant that does best from near with no loadout, of those that it may carry."""
    trials, loadout = survey.trials, survey.at_first(entrant).loadout
    if not is_a_shot(trials.game, _reach(survey, entrant)):
        return None
    bare = {name: own[""].score for name, own in survey.by_loadout.items() if "" in own and name != entrant}
    armed = sidearms(trials, Trial(entrant, survey.first_duel, loadout), sorted(bare, key=lambda name: -bare[name]))
    return next(((entrant, name) for name, _ in armed), None)


def with_a_sidearm(survey: Survey, entrant: str) -> Showing | None:
    """How one that shoots does in the first duel with its best sidearm, which the survey gives it only from afar."""
    if not (sidearm := _best_sidearm(survey, entrant)):
        return None
    entry = entrant, Challenge(survey.first_duel, survey.first_duel, sidearm=sidearm)
    return play(survey, [entry], "Trying a sidearm").get(entry)


def _in_company(survey: Survey, entrant: str) -> Iterator[Challenge]:
    """With allies against a horde, from behind them if it has the reach; and, if it shoots, giving ground."""
    compare, by_kind = survey.trials.game.spec.compare, {one.kind: one for one in survey.situations}
    reach, extras = _reach(survey, entrant), survey.trials.game.extras
    foe = _without_reach(survey)
    if (party := by_kind.get("party")) and (many := horde(survey.trials, survey.field.yardsticks, party, foe)):
        words = ", ".join(filter(None, [party.words, "behind=1" * (reach > compare.near and "behind" in extras)]))
        yield Challenge(replace(many, words=words), party)
    if SKIRMISHER in extras and is_a_shot(survey.trials.game, reach) and (far := by_kind.get("far")):
        yield Challenge(replace(far, words=SKIRMISHER), far)


def _short_of_a_pool(survey: Survey) -> Iterator[Challenge]:
    game, first = survey.trials.game, survey.first_duel
    for pool in (name for name in game.pools if name != game.spec.health and "." not in name):
        if pool not in game.extras and game.defaults[pool]:
            yield Challenge(replace(first, words=f"{pool}={max(1, game.fields[pool].min)}"), first)


def _named_by_a_field(survey: Survey, group: Sequence[str]) -> Iterator[Challenge]:
    """Against a foe with a field that names a word in which they differ, as a resistance names a type of damage."""
    trials = survey.trials
    unlike = group_differences(trials, group)
    parts = (part for one in group for name, part in parts_of(trials, one).items() if name in unlike)
    settings = [f"{field}={word}" for field, word in fields_naming(trials.game, parts)]
    for setting in settings[:_MOST_WORDS]:
        yield from (Challenge(one, survey.first_duel) for one in _against(survey, survey.field.yardsticks[0], setting))
