"""Whether an entrant that is behind in every situation keeps up in a challenge, and so is no trap."""

from collections.abc import Sequence
from math import hypot
from typing import NamedTuple

from quintain.lab.balance.challenges import Challenge, middling_entrants, play, trap_stages
from quintain.lab.balance.survey import NO_GAIN, Survey
from quintain.lab.balance.trials import Showing, Trial, is_open, strength
from quintain.lab.picking import in_order

_CLEAR_LEAD, _NEAR_MISS, _FAR_BEHIND, _SLIM = 0.03, 0.1, 0.15, 0.25


class ChallengeResult(NamedTuple):
    """How an entrant does in a challenge, and how the `middle` one does.

    `sidearm_alone` is how its sidearm does without it, where it keeps up with the help of one. If
    `allies_do_the_work`, even a weak entrant would score about as the middle one does.
    """

    challenge: Challenge
    showing: Showing
    middle: str
    middle_showing: Showing
    sidearm_alone: Showing | None = None
    allies_do_the_work: bool = False

    @property
    def is_refuge(self) -> bool:
        """Whether it keeps up. Where nearly all win or lose, or allies do the work, only a clear lead shows anything.

        Nor does the very same score on another body, which has then overridden what sets the entrant apart.
        """
        ours, theirs = self.showing.score, self.middle_showing.score
        if self.adds_nothing or (ours == theirs and self.challenge.situation.kind == "body"):
            return False
        is_telling = is_open(theirs) and not self.allies_do_the_work
        return ours >= theirs - NO_GAIN if is_telling else self.lead > _CLEAR_LEAD

    @property
    def has_stand_off(self) -> bool:
        """Whether one was broken off, for it or for its sidearm alone, so that neither side played its best."""
        showings = filter(None, (self.showing, self.sidearm_alone))
        return any(bout.result.held for one in showings for bout in one.bouts)

    @property
    def adds_nothing(self) -> bool:
        """To its sidearm."""
        alone = self.sidearm_alone
        return alone is not None and not self.has_stand_off and self.showing.score < alone.score + NO_GAIN

    @property
    def adds_little(self) -> bool:
        alone = self.sidearm_alone
        return alone is not None and strength(self.showing.score) - strength(alone.score) < 100 * _CLEAR_LEAD

    @property
    def is_slim(self) -> bool:
        """Whether it mostly loses there, even if others do too, or its sidearm does most of the work."""
        return self.showing.score < _SLIM or self.adds_little

    @property
    def lead(self) -> float:
        """Less what sampling and learning leave in doubt."""
        ours, theirs = self.showing, self.middle_showing
        return ours.score - theirs.score - hypot(ours.doubt, theirs.doubt)


_Results = dict[tuple[str, Challenge], ChallengeResult]


def challenge_traps(survey: Survey, entrants: Sequence[str]) -> dict[str, list[ChallengeResult]]:
    """An entrant that has found a fair refuge is spared the later stages."""
    found: dict[str, list[ChallengeResult]] = {name: [] for name in entrants}
    for stage in trap_stages(survey):
        waiting = (name for name, own in found.items() if not any(one.is_refuge and not one.is_slim for one in own))
        entries = in_order((name, one) for name in waiting for one in stage(survey, name))
        results = _beside_the_middle(survey, entries, 1)
        # One middling entrant may happen to suit a challenge, so a near miss is judged by the median of three.
        close = [entry for entry, one in results.items() if not one.is_refuge and _is_near_miss(one)]
        results |= _beside_the_middle(survey, close, 3)
        for (name, _), result in (results | _beside_the_sidearm(survey, results)).items():
            found[name].append(result)
    return found


def _beside_the_sidearm(survey: Survey, results: _Results) -> _Results:
    """Those of these refuges in which the entrant has a sidearm, with how that does by itself."""
    carried = {entry: one for entry, one in results.items() if one.is_refuge and one.showing.sidearm in survey.showings}
    alone = {entry: Trial(one.showing.sidearm, one.challenge.situation, "") for entry, one in carried.items()}
    played = survey.trials.run(alone.values(), "Challenging traps")
    return {entry: one._replace(sidearm_alone=played.get(alone[entry])) for entry, one in carried.items()}


def _is_near_miss(result: ChallengeResult) -> bool:
    return result.lead > -_NEAR_MISS and is_open(result.showing.score)


def _beside_the_middle(survey: Survey, entries: Sequence[tuple[str, Challenge]], count: int) -> _Results:
    middling = {one: middling_entrants(survey, one)[:count] for _, one in entries}
    played = play(survey, [*entries, *((name, one) for one in middling for name in middling[one])], "Challenging traps")
    found = {}
    for entrant, one in (entry for entry in entries if entry in played):
        others = [name for name in middling[one] if name != entrant and (name, one) in played]
        if others := sorted(others, key=lambda name: played[name, one].score):
            middle = others[len(others) // 2]
            is_helped = bool(one.situation.allies) and not _shows_the_weak(survey, entrant)
            found[entrant, one] = ChallengeResult(
                one, played[entrant, one], middle, played[middle, one], allies_do_the_work=is_helped
            )
    return found


def _shows_the_weak(survey: Survey, entrant: str) -> bool:
    """Whether some other entrant is far behind in spite of its allies."""
    parties = (one for one in survey.situations if one.allies)
    edges = (
        own - survey.middles[at.name] for at in parties for name, own in survey.scores(at).items() if name != entrant
    )
    return min(edges, default=0) < -_FAR_BEHIND
