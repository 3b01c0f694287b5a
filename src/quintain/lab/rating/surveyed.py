"""A rating that is read off the study's own survey, so that the two have the same ranks, scores and findings."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

from quintain.errors import QuintainError
from quintain.lab.balance.run import Balance
from quintain.lab.balance.survey import Survey
from quintain.lab.picking import grouped, in_order, leaders
from quintain.lab.rating.carriers import fighter_of
from quintain.lab.rating.prices import measure_prices
from quintain.lab.rating.records import RatedEntrant, Rating, RatingMethod, Standing
from quintain.runtime.options import Effort
from quintain.solvers.scores import PLACES


def survey_standings(survey: Survey) -> dict[str, Standing]:
    """The best first. Ties take one rank between them, and share the situations that they lead."""
    edges, shares = in_order(map(survey.edge, survey.ranked)), defaultdict[str, float](float)
    for best in (leaders(survey.scores(one)) for one in survey.situations):
        for name in best:
            shares[name] += 1 / len(best) / len(survey.situations)
    return {
        name: Standing(
            edges.index(survey.edge(name)) + 1,
            survey.score(name),
            round(shares[name], 6),
            round(survey.margin(name), 6),
            survey.at_first(name).loadout,
        )
        for name in survey.ranked
    }


def check_surveyed(survey: Survey, name: str) -> None:
    if name not in survey.showings:
        why = survey.field.refused.get(name) or (
            "The rules forbid its fights."
            if name in survey.field.entrants
            else f"Strong play tries {len(survey.field.entrants)} of the {survey.field.able}. Add --play smart."
        )
        raise QuintainError(f"{name} cannot be rated. {why}")


def rate_survey(balance: Balance, effort: Effort, explained: str | None = None) -> Rating:
    """Its findings and warnings are the study's, and are left to the report."""
    # scipy loads only for the commands that need it.
    from quintain.lab.rating.worth import fair_prices, listed_prices

    survey, lineup = balance.survey, balance.survey.trials.lineup
    prices, standings = measure_prices(survey, effort), survey_standings(survey)
    listed = {} if lineup.whole_builds else listed_prices(survey.trials.game)
    known = [(one.score, listed[name]) for name, one in standings.items() if name in listed]
    fair = dict(zip(standings, fair_prices(known, [one.score for one in standings.values()]) or (), strict=False))
    rivals = {one.name: (one.trap.rival,) for one in balance.outliers if one.trap}
    weapons = {}
    for name, standing in standings.items():
        scores = {at: one.score for at, one in survey.showings[name].items()}
        plain = [one for one in survey.situations if one.kind in ("near", "far", "body") and one.name in scores]
        weapons[name] = RatedEntrant(
            **vars(standing),
            mean=round(fmean(scores.values()), PLACES),
            by_distance={one.distance: scores[one.name] for one in plain if one.kind != "body"},
            by_body={one.body: scores[one.name] for one in plain if one.kind != "far"},
            by_loadout={loadout: one.score for loadout, one in survey.by_loadout[name].items()},
            against=_against(survey, name),
            rules_of_thumb=(),
            same_as=tuple(twin for one in balance.twins if name in one.names for twin in one.names if twin != name),
            dominated_by=rivals.get(name, ()),
            budget_gap=prices.gaps.get(name),
            price=listed.get(name),
            fair_price=fair.get(name),
            price_gap=round(listed[name] - fair[name], 6) if name in listed and name in fair else None,
            edge=survey.edge(name),
            by_situation=scores,
        )
    return Rating(
        game=survey.trials.game.name,
        noun=lineup.noun,
        weapons=weapons,
        traits=prices.traits,
        steps=prices.steps,
        gear=prices.gear,
        price_list=prices.price_list,
        findings=(),
        explained=explained,
        method=_method(survey, effort, lineup.bodies),
        notes=tuple(sorted({note for name in standings for note in fighter_of(survey.at_first(name)).notes})),
        warnings=(),
        caveats=(),
        tried=survey.situations,
    )


def _against(survey: Survey, entrant: str) -> dict[str, float]:
    """Its score against each foe of the first situation."""
    showing = survey.showings[entrant].get(survey.situations[0].name, survey.at_first(entrant))
    foes = grouped(((bout.matchup.a if bout.is_b else bout.matchup.b)[0].name, bout.score) for bout in showing.bouts)
    return {foe: round(fmean(scores), PLACES) for foe, scores in foes.items()}


def _method(survey: Survey, effort: Effort, bodies: Mapping[str, str]) -> RatingMethod:
    bouts, fights = [bout for *_, bout in survey.bouts], survey.trials.effort.strong.fights
    return RatingMethod(
        play="strong" if survey.trials.is_strong else "usual",
        effort=effort,
        distances=tuple(sorted({one.distance for one in survey.situations})),
        bodies={one.body: bodies[one.body] for one in survey.situations},
        pairs=len(bouts),
        solved=sum(not one.result.fights for one in bouts),
        too_large=sum(bool(one.result.fights) and len(one.matchup.a + one.matchup.b) == 2 for one in bouts),
        screening_fights=0,
        close_fights=fights,
        trial_fights=fights,
        trial_share=1,
        seed=0,
    )
