"""Tries each trait, step and piece of gear on a few carriers, with it and without, in a survey's situations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from quintain.lab.balance.survey import Survey
from quintain.lab.balance.trials import Showing, Situation, Trial
from quintain.lab.balance.yardsticks import lot
from quintain.lab.picking import grouped, in_order
from quintain.lab.rating.features import Feature, FeatureValues
from quintain.runtime.fighters import Fighter
from quintain.runtime.options import Effort

# With three or more, an edit to one carrier leaves the median between the gains of the others.
CARRIERS: dict[Effort, int] = {"quick": 3, "normal": 3, "thorough": 9}
_DECIDED = 0.25  # a score this near an end leaves little room to show a gain or a loss

Priced = Feature | str  # a text is a loadout


class CarrierVersion(NamedTuple):
    """An entrant with one `word` changed, if any. It takes its best loadout, unless one is given."""

    entrant: str
    word: str = ""
    loadout: str | None = None


VersionPair = tuple[CarrierVersion, CarrierVersion]


class Carried(NamedTuple):
    """How one carrier does without a thing and with it, by the name of each situation that allows both."""

    carrier: str
    showings: dict[str, tuple[Showing, Showing]]

    @property
    def mattered(self) -> bool:
        return any(without.score != with_it.score for without, with_it in self.showings.values())


def fighter_of(showing: Showing) -> Fighter:
    return showing.bouts[0].matchup.a[0]


def priced_situations(situations: Sequence[Situation], effort: Effort) -> list[Situation]:
    """Quick effort keeps a duel from afar and a fight with several. Only thorough effort has other bodies and foes."""
    if effort == "thorough":
        return list(situations)
    kept = [replace(one, foes=one.foes[:1]) for one in situations if one.kind != "body"]
    if effort == "quick":
        duel = next((one for one in kept if one.kind == "far"), kept[0])
        others = sorted((one for one in kept if one != duel), key=lambda one: one.is_duel)
        return [duel, *others[:1]]
    return kept


def try_on_carriers(
    survey: Survey, made_of: Mapping[str, FeatureValues], effort: Effort
) -> dict[Priced, list[Carried]]:
    """Where a thing acts for only some carriers, the next in line are tried once.

    One that acts for none is tried in every situation, if it acts in any for its first carrier.
    """
    order, count, situations = _in_line(survey), CARRIERS[effort], priced_situations(survey.situations, effort)
    features = in_order(feature for values in made_of.values() for feature in values if feature.kind != "option")
    waiting: dict[Priced, Iterator[VersionPair]] = {one: _with_feature(survey, one, order, made_of) for one in features}
    waiting |= {gear: _with_gear(survey, gear, order) for gear in survey.trials.lineup.loadouts[1:]}
    plans = {priced: list(islice(pairs, count)) for priced, pairs in waiting.items()}
    found = _play(survey, plans, situations)
    used = {priced: sum(one.mattered for one in own) for priced, own in found.items()}
    more = {priced: list(islice(waiting[priced], count - used[priced])) for priced in used if used[priced]}
    found |= {priced: found[priced] + own for priced, own in _play(survey, more, situations).items()}
    firsts = _play(survey, {priced: plans[priced][:1] for priced in used if not used[priced]}, survey.situations)
    elsewhere = {priced: plans[priced] for priced, own in firsts.items() if any(one.mattered for one in own)}
    return found | _play(survey, elsewhere, survey.situations)


def _in_line(survey: Survey) -> list[str]:
    """By lot, with those that seldom win or seldom lose last. No entrant's place depends on how any other does."""

    def is_decided(name: str) -> bool:
        scores = [one.score for one in survey.showings[name].values()]
        return not _DECIDED < sum(scores) / len(scores) < 1 - _DECIDED

    names = sorted(survey.showings, key=lambda name: (is_decided(name), lot(name)))
    return [alike[0] for alike in grouped((fighter_of(survey.at_first(name)).key, name) for name in names).values()]


def _with_feature(
    survey: Survey, feature: Feature, order: Sequence[str], made_of: Mapping[str, FeatureValues]
) -> Iterator[VersionPair]:
    """A trait is first taken from those that have it, as they are the kind that it is meant for."""
    trait = survey.trials.game.spec.traits[feature.name] if feature.kind in ("trait", "amount") else None
    if trait and (trait.flavor or not trait.modelled):
        return
    values = {name: made_of[name][feature] for name in order if feature in made_of[name]}
    if feature.kind == "trait":
        values = dict(sorted(values.items(), key=lambda item: (not item[1], item[1] != feature.least)))
    for name, value in values.items():
        if (words := feature.trial(value)) and all(_legal(survey, name, word) for word in words):
            yield CarrierVersion(name, words[0]), CarrierVersion(name, words[1])


def _with_gear(survey: Survey, gear: str, order: Sequence[str]) -> Iterator[VersionPair]:
    """Gear may be legal and yet of no use, as where it takes the hand that a weapon needs. Such carriers come last."""
    bare = survey.trials.lineup.loadouts[0]
    able = {name: own for name in order if {bare, gear} <= (own := survey.by_loadout[name]).keys()}
    helped = [name for name, own in able.items() if own[gear].score > own[bare].score]
    for name in helped or able:
        yield CarrierVersion(name, loadout=bare), CarrierVersion(name, loadout=gear)


def _trial(version: CarrierVersion, situation: Situation, loadout: str) -> Trial:
    return Trial(version.entrant, situation, ", ".join(filter(None, (loadout, version.word))))


def _legal(survey: Survey, entrant: str, word: str) -> list[str]:
    """Its loadouts that this word leaves legal, the best first, and then any that it opens."""
    version, loadouts = CarrierVersion(entrant, word), [*survey.by_loadout[entrant], *survey.trials.lineup.loadouts]
    return [one for one in in_order(loadouts) if survey.trials.matchups(_trial(version, survey.first_duel, one))]


def _candidates(survey: Survey, version: CarrierVersion) -> list[str]:
    """Its best loadout that stays legal; and any that the change may have opened, or made of use, or of none."""
    known, bare = survey.by_loadout[version.entrant], survey.trials.lineup.loadouts[0]
    if version.loadout is not None or not version.word:
        return [next(iter(known)) if version.loadout is None else version.loadout]
    best, *others = _legal(survey, version.entrant, version.word)
    hampered = [name for name, own in survey.by_loadout.items() if bare in own and best in own]
    hampered = [name for name in hampered if _is_worse(survey.by_loadout[name][best], survey.by_loadout[name][bare])]

    def is_worth_a_try(loadout: str) -> bool:
        if loadout == bare:
            return bool(hampered)
        return loadout not in known or (best == bare and known[loadout].score <= known[bare].score)

    return [best, *filter(is_worth_a_try, others)]


def _is_worse(one: Showing, other: Showing) -> bool:
    return one.score < other.score - one.doubt - other.doubt


def _best_loadouts(survey: Survey, versions: Sequence[CarrierVersion]) -> dict[CarrierVersion, str]:
    first, candidates = survey.first_duel, {version: _candidates(survey, version) for version in versions}
    tried = (_trial(version, first, one) for version, own in candidates.items() if own[1:] for one in own)
    played = survey.trials.run(tried, "Equipping the carriers")
    best = {}
    for version, (kept, *others) in candidates.items():
        showings = {one: found for one in (kept, *others) if (found := played.get(_trial(version, first, one)))}
        better = (one for one in showings if kept not in showings or _is_worse(showings[kept], showings[one]))
        best[version] = max(better, key=lambda one: showings[one].score, default=kept)
    return best


def _trials(survey: Survey, version: CarrierVersion, loadout: str, situations: Sequence[Situation]) -> Iterator[Trial]:
    """If its best loadout is still the same, it takes in each situation the one that the survey gave it there."""
    is_kept = version.loadout is None and loadout == survey.at_first(version.entrant).loadout
    own = survey.showings[version.entrant]
    for situation in (one for one in situations if one.name in own):
        loadouts = [own[situation.name].loadout, loadout] if is_kept else [loadout]
        loadouts += survey.trials.lineup.loadouts if version.loadout is None else ()
        trials = (_trial(version, situation, one) for one in loadouts)
        yield from islice(filter(survey.trials.matchups, trials), 1)


def _play(
    survey: Survey, plans: Mapping[Priced, Sequence[VersionPair]], situations: Sequence[Situation]
) -> dict[Priced, list[Carried]]:
    versions = in_order(version for pairs in plans.values() for pair in pairs for version in pair)
    trials = {
        one: list(_trials(survey, one, loadout, situations))
        for one, loadout in _best_loadouts(survey, versions).items()
    }
    played = survey.trials.run(chain(*trials.values()), "Trying each trait, number and piece of gear")
    showings = {
        version: {one.situation.name: played[one] for one in own if one in played} for version, own in trials.items()
    }

    def carried(without: CarrierVersion, with_it: CarrierVersion) -> Carried:
        both = {at: (one, showings[with_it][at]) for at, one in showings[without].items() if at in showings[with_it]}
        return Carried(without.entrant, both)

    return {priced: [one for pair in pairs if (one := carried(*pair)).showings] for priced, pairs in plans.items()}
