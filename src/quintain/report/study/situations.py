"""A survey's situations in words, its picture, and its method."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from quintain.errors import listed
from quintain.formats import counted, figure, plural, spoken
from quintain.lab.balance.challenges import Challenge
from quintain.lab.balance.changes import survey_draws
from quintain.lab.balance.gear import MUST, without_gear
from quintain.lab.balance.mending import trial_duel
from quintain.lab.balance.refuges import ChallengeResult
from quintain.lab.balance.situations import HORDE
from quintain.lab.balance.standing import ALIKE, has_unmodelled
from quintain.lab.balance.survey import Survey
from quintain.lab.balance.trials import SKIRMISHER, Showing, Situation
from quintain.lab.charts import Chart, ChartPoint
from quintain.lab.picking import in_order
from quintain.lab.study.values import MARK
from quintain.packs.words import merged
from quintain.report.caveats import draw_warnings
from quintain.report.study.records import SituationScores
from quintain.report.titles import capitalized
from quintain.runtime.fighters import make_fighter

SECTION, CHART = "Every {} in every situation", "situations"
_LABELS = {"near": "Near", "far": "Far", "mob": "Mob", "party": "Party"}
_PHRASES = {"near": "from near", "far": "from afar", "mob": "against a mob", "party": "in a party"}
_WAYS = {"behind=1": "from behind its allies", SKIRMISHER: "as a skirmisher"}
_NAMED_GEAR = re.compile(r"(\w+)=([A-Z][^,=]*)")


def situation_label(situation: Situation) -> str:
    """For the head of a column."""
    if situation.kind == "defended" and situation.name.startswith("against-"):
        field, _, value = situation.subject.partition("=")
        return f"vs {spoken(field)} {value}".strip()
    if situation.kind == "body":
        return f"as {situation.subject}"
    name = situation.name.replace("-", " ")
    return _LABELS.get(situation.kind) or capitalized(name)


def situation_phrase(situation: Situation) -> str:
    """As in "it is ahead ..."."""
    if situation.text or situation.kind in _PHRASES:
        return situation.text or _PHRASES[situation.kind]
    if situation.kind == "defended":
        is_words = "=" in situation.subject or not situation.name.startswith("against-")
        return f"against {'a foe with ' * is_words}{situation.subject}"
    return f"on the {situation.subject} body" if situation.kind == "body" else f"in the situation {situation.name}"


def refuge_phrase(survey: Survey, refuge: ChallengeResult) -> str:
    """With the sidearm and the giving of ground, even if it took those into the challenge from the survey."""
    where = challenge_phrase(survey, refuge.challenge._replace(sidearm=None))
    return ", ".join([where, *(one for one in shooting_aids(refuge.showing) if one not in where)])


def shooting_aids(showing: Showing) -> Iterator[str]:
    if showing.gives_ground:
        yield _WAYS[SKIRMISHER]
    if showing.sidearm:
        yield f"with {showing.sidearm} as its sidearm"


def challenge_phrase(survey: Survey, challenge: Challenge) -> str:
    situation, like, is_untrained, sidearm = challenge
    if is_untrained:
        return f"where nobody has “{survey.trials.lineup.trained}”"
    is_plain = situation.kind in ("near", "far")
    home = next((one for one in survey.situations if one.kind == situation.kind in ("mob", "party")), survey.first_duel)
    phrases = [] if is_plain else [situation_phrase(situation)]
    if situation.name == HORDE:
        phrases = [f"{phrases[0]} against {len(situation.foes[0])} weak foes"]
    if situation.kind != "body" and situation.body != survey.first_duel.body:
        phrases.append(f"on the {situation.body} body")
    if situation.distance != home.distance:
        phrases.append(f"from distance {situation.distance}")
    if situation.words not in (home.words, like.words):
        words = situation.words.removeprefix(home.words).lstrip(", ")
        phrases.append(_WAYS.get(words, f"with {words}"))
    return ", ".join([*phrases, *([f"if {sidearm[0]} has {sidearm[1]} as a sidearm"] if sidearm else [])])


def loadout_text(loadout: str) -> str:
    """
    >>> loadout_text("Tower Shield"), loadout_text("offhand=Adze"), loadout_text("shield=1")
    ('Tower Shield', 'Adze as offhand', '“shield=1”')
    >>> loadout_text("shield, carry=Adze, skirmisher")
    'shield, Adze as sidearm and “skirmisher”'
    """
    if ", " in loadout:
        return listed(map(loadout_text, loadout.split(", ")))
    if named := _NAMED_GEAR.fullmatch(loadout):
        return f"{named[2]} as {'sidearm' if named[1] == 'carry' else spoken(named[1])}"
    return f"“{loadout}”" if set(loadout) & set("=_") or loadout == SKIRMISHER else loadout


def _gear_name(loadout: str) -> str:
    return named[2] if (named := _NAMED_GEAR.fullmatch(loadout)) else loadout


def _held_to(survey: Survey, situation: Situation) -> str:
    pins = make_fighter(survey.trials.game, situation.foes[0][0]).pin_texts if situation.kind == "defended" else ()
    return f" (held to {listed(f'`{pin}`' for pin in pins)})" if pins else ""


def full_phrase(survey: Survey, at: str) -> str:
    """With what a foe there is held to, or what a body or a mob is made of."""
    there = survey.situation(at)
    foe, where = there.foes[0][0], situation_phrase(there)
    if held := _held_to(survey, there):
        return where + held
    if there.kind == "body" and (words := survey.trials.lineup.bodies[there.body]):
        return f"{where} (“{words}”)"
    frail = [word for word in foe.split(", ") if word not in survey.first_duel.foes[0][0].split(", ")]
    return where + f" of {len(there.foes[0])} foes with “{', '.join(frail)}”" * (there.kind == "mob" and bool(frail))


def first_duel_phrase(survey: Survey) -> str:
    first = survey.first_duel
    foe = make_fighter(survey.trials.game, first.foes[0][0]).name
    foe = f"a bare {foe}" if any(survey.at_first(name).loadout for name in survey.field.yardsticks[:1]) else foe
    return f"against {foe} {situation_phrase(first)}" if first.kind == "near" else situation_phrase(first)


def trial_duel_phrase(survey: Survey, entrant: str) -> str:
    situation = trial_duel(survey, entrant).situation
    return first_duel_phrase(survey) if situation == survey.first_duel else situation_phrase(situation)


def play_phrase(survey: Survey) -> str:
    return "under strong play" if survey.trials.is_strong else "under usual play"


def _side(descriptions: Sequence[str]) -> str:
    return " and ".join(f"{f'{count} × ' * (count > 1)}“{text}”" for text, count in Counter(descriptions).items())


def setting_text(survey: Survey, situation: Situation) -> str:
    lineup = survey.trials.lineup
    own = merged(survey.trials.game, lineup.trained, lineup.bodies[situation.body], situation.words)
    allies = f", beside {_side(situation.allies)}" if situation.allies else ""
    allies = f", with {situation.health} times its health{allies}" if situation.health > 1 else allies
    foes = ", and then ".join(map(_side, situation.foes))
    play = ", who make the usual choices" if survey.trials.is_strong and not situation.is_duel else ""
    play += ", as its allies do" * (bool(play) and situation.kind == "party")
    return (
        f"Each {lineup.noun}{own and f' with “{own}”'}{allies}, from distance {situation.distance} against "
        f"{foes}{_held_to(survey, situation)}{play}."
    )


def situation_scores(survey: Survey) -> dict[str, SituationScores]:
    found = {}
    for one in survey.situations:
        own = {name: showings[one.name] for name in survey.ranked if one.name in (showings := survey.showings[name])}
        found[one.name] = SituationScores(
            situation_phrase(one),
            situation_label(one),
            setting_text(survey, one),
            survey.middles[one.name],
            {name: showing.score for name, showing in own.items()},
            {name: showing.margin for name, showing in own.items()},
            {name: showing.loadout for name, showing in own.items()},
        )
    return found


def _near_loadout(survey: Survey, entrant: str) -> str:
    """Against all the foes there, which may not be the best against the first."""
    return survey.showings[entrant].get(survey.first_duel.name, survey.at_first(entrant)).loadout


def _telling_loadout(survey: Survey, entrant: str) -> str:
    """One that hardly matters would distract, and may not be the one that it has everywhere."""
    best, *others = survey.by_loadout[entrant].values()
    is_kept = _near_loadout(survey, entrant) == best.loadout
    gain = best.score - without_gear(best.loadout, survey.by_loadout[entrant]).score if others else MUST
    return best.loadout if is_kept and gain >= MUST else ""


def shooters_text(situations: Iterable[SituationScores]) -> str:
    """Where the scores of those that shoot are not theirs alone."""
    helps = {"carry": "carry a sidearm", SKIRMISHER: "give ground"}
    used = [
        (one.text, helps[word])
        for one in situations
        for loadout in one.loadouts.values()
        for word in helps.keys() & re.split(", |=", loadout)
    ]
    where, what = in_order(at for at, _ in used), sorted({one for _, one in used})
    return f" Only {listed(where)}, some that shoot also {listed(what, 'or')}." if used else ""


def situations_chart(survey: Survey) -> Chart:
    noun, (best, *_, worst) = survey.trials.lineup.noun, survey.ranked
    points, loadouts = [], {name: _telling_loadout(survey, name) for name in survey.ranked}
    for name, loadout in loadouts.items():
        row = name + MARK * has_unmodelled(survey, name) + (loadout and f" + {_gear_name(loadout)}")
        points.append(ChartPoint(row, round(100 * survey.edge(name)), "Mean"))
        for at, edge in survey.edges(name).items():
            points.append(ChartPoint(row, round(100 * edge), situation_label(survey.situation(at))))
    order = ["Mean", *map(situation_label, survey.situations)]
    first = [one for one in points if one.x == points[0].x]
    points[: len(first)] = sorted(first, key=lambda one: order.index(one.series))
    spread = (
        f"{best} is furthest ahead of the middle, by {edge_text(survey.edge(best))}, and {worst} furthest behind, by "
        f"{edge_text(survey.edge(worst))}"
    )
    margin = 100 * max(one.margin for own in survey.showings.values() for one in own.values())
    sampled = in_order(situation_phrase(survey.situation(at)) for _, at, bout in survey.bouts if bout.result.fights)
    within = f"to within {figure(margin, 1)} points of the play that was found"
    how = f" Wholly or partly sampled, {within}: {listed(sampled)}." if sampled else ""
    quiet = [name for name, loadout in loadouts.items() if _near_loadout(survey, name) and not loadout]
    key = " A row names its loadout from near; elsewhere another may have done better." * any(loadouts.values())
    if quiet:
        gear = listed(in_order(loadout_text(_near_loadout(survey, name)) for name in quiet), "or", most=3)
        key += f" {listed(quiet, most=3)} also {'have' if quiet[1:] else 'has'} {gear}, which the rows leave out."
    key += shooters_text(situation_scores(survey).values())
    key += " A blank is a situation that the rules forbid it." * (len(points) < len(order) * len(survey.ranked))
    is_even = survey.spread < ALIKE
    return Chart(
        CHART,
        "heat",
        f"Over all the situations, no {noun} is ahead of another" if is_even else f"Over all the situations, {spread}",
        tuple(points),
        capitalized(noun),
        f"Points over the middle {noun}",
        "Situation",
        f"Whole fights {play_phrase(survey)}. Blue is ahead and orange behind, in points of win chance.{key}{how}",
        guides=(0,),
        warnings=survey_draw_warnings(survey),
    )


def edge_text(edge: float) -> str:
    """
    >>> edge_text(-0.123), edge_text(0.01), edge_text(0.0234)
    ('12 points', '1 point', '2.3 points')
    """
    size = figure(abs(100 * edge), 0 if abs(edge) >= 0.095 else 1)
    return f"{size} point{'s' * (size != '1')}"


def standing_text(edge: float) -> str:
    return "level" if abs(edge) < 0.0005 else f"{edge_text(edge)} {'ahead' if edge > 0 else 'behind'}"


def survey_method(survey: Survey) -> Iterator[str]:
    trials, noun, field = survey.trials, survey.trials.lineup.noun, survey.field
    yield (
        f"Each {noun} is tried in {counted(len(survey.situations), 'situation')}. Its score is its chance to win, plus "
        f"half that of a draw, and its edge is how far that is above the median score there. Its foes are "
        f"{plural(noun)} that are middling under usual play when bare, that is with no loadout "
        f"({listed(field.yardsticks)}), unless a situation says otherwise. Its loadout is the one that does best in "
        "the first duel. A close second is also tried against defenses and the mob, and everywhere for one that is "
        "behind everywhere. Where its foe has far to come, one that shoots also tries a sidearm, and giving ground."
    )
    yield from (f"{situation_label(one)}: {setting_text(survey, one)}" for one in survey.situations)
    bouts = [bout.result for *_, bout in survey.bouts]
    sampled = [one for one in bouts if one.fights]
    best = ", with best play in every choice that is not pinned" if trials.is_strong else ", with the usual choices"
    text = f"Of these {len(bouts):,} match-ups, {len(bouts) - len(sampled):,} were solved exactly{best}."
    if sampled:
        learnt = ", with play that was learnt for each and may fall short of the best" if trials.is_strong else ""
        text += f" The other {len(sampled):,} were sampled {counted(sampled[0].fights, 'time')} each (seed 0){learnt}."
        text += " Another seed can move a learnt score by more than its margin." * trials.is_strong
    if trials.is_strong and any(not one.is_duel for one in survey.situations):
        text += " Among several fighters that learning is brief, and a longer one can raise a score by more than its"
        text += " margin: read those as a comparison, and not as chances."
    yield text + (" These rules favour one side, so each duel is played from both." if trials.both_seats else "")
    if not trials.effort.has_party_and_bodies:
        yield "At quick effort there is no party, and only the first body."


def survey_draw_warnings(survey: Survey) -> tuple[str, ...]:
    lead = "In the situations, with stand-offs broken off" * survey.has_stand_offs
    return draw_warnings(survey_draws(survey), "match-up", lead)


def survey_warnings(survey: Survey) -> Iterator[str]:
    field, noun = survey.field, survey.trials.lineup.noun
    if field.able > len(field.entrants):
        yield (
            f"Of {counted(field.able, noun)}, the situations try {len(field.entrants)}: the best and the worst by "
            "usual play, and an even spread between. Nothing is said of the rest."
        )
    refusals = [f"{name} is in no situation. {why}" for name, why in field.refused.items()]
    refusals += (
        f"{name} is in no situation, as the rules forbid its fights."
        for name in field.entrants
        if name not in survey.showings
    )
    yield from refusals[:3]
    if refusals[3:]:
        yield f"So are {len(refusals) - 3:,} more."
    yield from sorted(
        {one for *_, bout in survey.bouts for fighter in bout.matchup.a + bout.matchup.b for one in fighter.warnings}
    )
