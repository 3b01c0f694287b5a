"""Further situations, outside a survey, that could show a use for a trap or a difference between twins."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, product
from math import hypot
from typing import NamedTuple

from quintain.formats import slug
from quintain.lab.balance.parts import fields_naming, group_differences, is_a_shot, parts_of, reach_of
from quintain.lab.balance.situations import horde, untried_bodies
from quintain.lab.balance.survey import NO_GAIN, Survey, sidearms
from quintain.lab.balance.trials import Showing, Situation, Trial, is_open, run_trials, strength
from quintain.lab.balance.yardsticks import lot, plain_build
from quintain.lab.picking import grouped, in_order
from quintain.packs.study_file import read_plan
from quintain.packs.words import merged

_CLEAR_LEAD, _NEAR_MISS, _SLIM = 0.03, 0.1, 0.25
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


class ChallengeResult(NamedTuple):
    """How an entrant does in a challenge, and how the `middle` one does.

    `sidearm_alone` is how its sidearm does without it, where that is no worse, so that it has added nothing.
    """

    challenge: Challenge
    showing: Showing
    middle: str
    middle_showing: Showing
    sidearm_alone: Showing | None = None

    @property
    def is_refuge(self) -> bool:
        """Whether it keeps up. Where nearly all win or lose, or allies do the work, only a clear lead shows anything.

        Nor does the very same score on another body, which has then overridden what sets the entrant apart.
        """
        ours, theirs = self.showing.score, self.middle_showing.score
        if self.sidearm_alone or (ours == theirs and self.challenge.situation.kind == "body"):
            return False
        is_telling = is_open(theirs) and not self.challenge.situation.allies
        return ours >= theirs - NO_GAIN if is_telling else self.lead > _CLEAR_LEAD

    @property
    def is_slim(self) -> bool:
        """Whether it mostly loses there, even if others do too."""
        return self.showing.score < _SLIM

    @property
    def lead(self) -> float:
        """Less what sampling and learning leave in doubt."""
        ours, theirs = self.showing, self.middle_showing
        return ours.score - theirs.score - hypot(ours.doubt, theirs.doubt)


_Results = dict[tuple[str, Challenge], ChallengeResult]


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


def challenge_traps(survey: Survey, entrants: Sequence[str]) -> dict[str, list[ChallengeResult]]:
    """The cheaper challenges come first, and an entrant that has found a fair refuge is spared the rest."""
    found: dict[str, list[ChallengeResult]] = {name: [] for name in entrants}
    further = [_against_others, _crossed, _in_company] * survey.trials.effort.has_party_and_bodies
    for stage in (_usual_challenges, _own_range, *further):
        waiting = (name for name, own in found.items() if not any(one.is_refuge and not one.is_slim for one in own))
        entries = in_order((name, one) for name in waiting for one in stage(survey, name))
        results = _beside_the_middle(survey, entries, 1)
        # One middling entrant may happen to suit a challenge, so a near miss is judged by the median of three.
        close = [entry for entry, one in results.items() if not one.is_refuge and _is_near_miss(one)]
        results |= _beside_the_middle(survey, close, 3)
        for (name, _), result in (results | _owed_to_a_sidearm(survey, results)).items():
            found[name].append(result)
    return found


def _owed_to_a_sidearm(survey: Survey, results: _Results) -> _Results:
    """Those of these refuges in which the entrant's sidearm does as well by itself."""
    carried = {entry: one for entry, one in results.items() if one.is_refuge and one.showing.sidearm in survey.showings}
    alone = {entry: Trial(one.showing.sidearm, one.challenge.situation, "") for entry, one in carried.items()}
    played = survey.trials.run(alone.values(), "Challenging traps")
    return {
        entry: one._replace(sidearm_alone=showing)
        for entry, one in carried.items()
        if (showing := played.get(alone[entry])) and _adds_nothing(one.showing, showing)
    }


def _adds_nothing(both: Showing, alone: Showing) -> bool:
    """Where a stand-off was broken off, neither side played its best, and so that shows nothing."""
    return both.score < alone.score + NO_GAIN and not any(bout.result.held for bout in (*both.bouts, *alone.bouts))


def _is_near_miss(result: ChallengeResult) -> bool:
    return result.lead > -_NEAR_MISS and is_open(result.showing.score)


def _beside_the_middle(survey: Survey, entries: Sequence[tuple[str, Challenge]], count: int) -> _Results:
    middling = {one: _middling(survey, one)[:count] for _, one in entries}
    played = play(survey, [*entries, *((name, one) for one in middling for name in middling[one])], "Challenging traps")
    found = {}
    for entrant, one in (entry for entry in entries if entry in played):
        others = [name for name in middling[one] if name != entrant and (name, one) in played]
        if others := sorted(others, key=lambda name: played[name, one].score):
            middle = others[len(others) // 2]
            found[entrant, one] = ChallengeResult(one, played[entrant, one], middle, played[middle, one])
    return found


def challenge_twins(survey: Survey, group: Sequence[str]) -> dict[Challenge, Mapping[str, Showing]]:
    """How each does wherever what sets them apart might count."""
    usual = [*_usual_challenges(survey, group[0]), *_short_of_a_pool(survey), *_named_by_a_field(survey, group)]
    challenges = in_order([*usual, *chain(*(_own_range(survey, name) for name in group))])
    played = play(survey, list(product(group, challenges)), "Challenging twins")
    return {at: dict(own) for at, own in grouped((at, (name, one)) for (name, at), one in played.items()).items()}


def other_foes(survey: Survey) -> list[Situation]:
    """The first duel against a few other entrants, since its yardstick may be the very answer to something."""
    names = sorted((name for name in survey.ranked if name not in survey.field.yardsticks[:1]), key=lot)
    return [duel for name in names[:_OTHER_FOES] for duel in _against(survey, name)]


def _middling(survey: Survey, challenge: Challenge) -> list[str]:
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


def _in_company(survey: Survey, entrant: str) -> Iterator[Challenge]:
    """With allies against a horde, from behind them if it has the reach; and, if it shoots, giving ground."""
    compare, by_kind = survey.trials.game.spec.compare, {one.kind: one for one in survey.situations}
    reach, extras = _reach(survey, entrant), survey.trials.game.extras
    foe = _without_reach(survey)
    if (party := by_kind.get("party")) and (many := horde(survey.trials, survey.field.yardsticks, party, foe)):
        words = ", ".join(filter(None, [party.words, "behind=1" * (reach > compare.near and "behind" in extras)]))
        yield Challenge(replace(many, words=words), party)
    if "skirmisher" in extras and is_a_shot(survey.trials.game, reach) and (far := by_kind.get("far")):
        yield Challenge(replace(far, words="skirmisher"), far)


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
