"""Puts together the rating of a round robin, for usual, smart or best play."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict

import numpy as np

from quintain.errors import QuintainError
from quintain.lab.caveats import Caveat
from quintain.lab.lineup import Lineup
from quintain.lab.rating.entries import LeagueEntry, enter
from quintain.lab.rating.features import Feature, FeatureValues, feature_values
from quintain.lab.rating.findings import HeadToHead, better_on_paper, rating_findings
from quintain.lab.rating.league import League, body_league, ranked, usual_league
from quintain.lab.rating.pairs import RATING_EFFORTS, SEED, PairScorer
from quintain.lab.rating.records import FeatureWorth, RatedEntrant, Rating, RatingMethod
from quintain.lab.rating.worth import fair_prices, fit_prices, listed_prices, run_trials, trial_foes, worths
from quintain.lab.stalls import stalls
from quintain.packs.game import Game
from quintain.packs.spelling import name_key, trait_key
from quintain.runtime.options import Effort, Play


def rate_lineup(
    game: Game, lineup: Lineup, pool: Executor, play: Play, effort: Effort, explained: str | None = None
) -> Rating:
    scorer = PairScorer(game, play, RATING_EFFORTS[effort], pool)
    entries, refused = enter(game, lineup)
    if explained in refused:
        raise QuintainError(f"{explained} cannot be rated. {refused[explained]}")
    league = usual_league(scorer, entries)
    described = [(next(iter(entry.builds.values())).fighter, entry.description) for entry in entries]
    made_of = feature_values(game, described, with_fields=not lineup.whole_builds)
    trials = run_trials(league, lineup, made_of)
    worth = worths(league, made_of, trials)
    price_list, gaps = fit_prices(made_of, list(map(league.score, entries)), trials) or (None, [])
    by_body = _by_body(league, lineup, {} if lineup.whole_builds else _on_paper(game, entries, made_of, worth))
    fighters = [build.fighter for build in league.builds]
    draws = (
        draw
        for body, one in by_body.items()
        for draw in one.league.draws("" if one.league is league else lineup.bodies[body])
    )
    return Rating(
        game=game.name,
        noun=lineup.noun,
        weapons=_rated(by_body, gaps, {} if lineup.whole_builds else listed_prices(game)),
        traits={feature.name: one for feature, one in worth.items() if feature.kind == "trait"},
        steps={feature.name: one for feature, one in worth.items() if feature.kind != "trait"},
        price_list=price_list,
        findings=tuple(rating_findings(by_body)),
        explained=explained,
        method=_method(league, effort, {body: lineup.bodies[body] for body in by_body}),
        notes=tuple(sorted({note for fighter in fighters for note in fighter.notes})),
        warnings=tuple(sorted({warning for fighter in fighters for warning in fighter.warnings})),
        caveats=(
            *stalls(draws, "duel"),
            *(Caveat("not rated", pair) for pair in refused.items()),
            *(Caveat("no legal body", (lineup.noun, body)) for body in lineup.bodies if body not in by_body),
        ),
    )


def _by_body(usual: League, lineup: Lineup, on_paper: Mapping[str, Sequence[str]]) -> dict[str, HeadToHead]:
    first, *others = lineup.bodies
    leagues = {first: usual} | {body: body_league(usual, lineup, body) for body in others}
    return {body: HeadToHead(league, on_paper) for body, league in leagues.items() if league}


def _on_paper(
    game: Game, entries: Sequence[LeagueEntry], made_of: Sequence[FeatureValues], worth: Mapping[Feature, FeatureWorth]
) -> dict[str, list[str]]:
    """More of a feature is better if the pack says so, or else if that is what its trials show.

    Only entrants that are one row and nothing more can be compared in this way.
    """
    merits = {trait_key(name): 1 if better == "more" else -1 for name, better in game.spec.compare.merits.items()}
    signs: dict[object, int] = {
        feature: merits.get(trait_key(feature.name), int(np.sign(one.points or 0))) for feature, one in worth.items()
    }
    levels: dict[str, dict[object, float]] = {
        entry.name: {feature: feature.level(value) for feature, value in values.items()}
        for entry, values in zip(entries, made_of, strict=True)
        if name_key(entry.description) in game.gear
    }
    return better_on_paper(levels, signs)


def _rated(
    by_body: Mapping[str, HeadToHead], gaps: Sequence[float], prices: Mapping[str, float]
) -> dict[str, RatedEntrant]:
    usual, *_ = by_body.values()
    league, standings = usual.league, ranked(usual.league)
    names = {entry.name: entry.names for entry in league.entries}
    scores = list(usual.scores.values())
    fair = fair_prices([(standings[name].score, prices[name]) for name in prices if name in standings], scores)
    rated = {}
    for place, entry in enumerate(league.entries):
        player, fair_price = league.best(entry), fair[place] if fair else None
        against = dict(_against(usual, place))
        own, pins = league.builds[player].fighter.pin_texts, league.players[player].fighter.pin_texts
        by_distance = (league.table[:, player] @ league.mix).round(6).tolist()
        for name in entry.names:
            price = prices.get(name)
            rated[name] = RatedEntrant(
                **asdict(standings[name]),
                mean=round(float(np.mean([*against.values()] or [0.5])), 6),
                by_distance=dict(zip(league.scorer.distances, by_distance, strict=True)),
                by_body={body: one.scores[entry.name] for body, one in by_body.items() if entry.name in one.scores},
                by_loadout={
                    one: float(league.scores[league.number[entry.builds[one]]]) for one in league.loadouts(entry)
                },
                against=against,
                rules_of_thumb=tuple(pin for pin in pins if pin not in own),
                same_as=tuple(twin for twin in entry.names if twin != name),
                dominated_by=tuple(twin for better in usual.dominators[entry.name] for twin in names[better]),
                budget_gap=gaps[place] if gaps else None,
                price=price,
                fair_price=fair_price,
                price_gap=None if price is None or fair_price is None else round(price - fair_price, 6),
            )
    return {name: rated[name] for name in standings}


def _against(head_to_head: HeadToHead, place: int) -> Iterator[tuple[str, float]]:
    row = head_to_head.mean_scores[place].round(6).tolist()
    for foe in sorted(range(len(row)), key=lambda foe: -row[foe]):
        if foe != place:
            yield head_to_head.names[foe], row[foe]


def _method(league: League, effort: Effort, bodies: dict[str, str]) -> RatingMethod:
    scorer, pairs = league.scorer, np.triu_indices(len(league.builds), 1)
    return RatingMethod(
        play=scorer.play,
        effort=effort,
        distances=scorer.distances,
        bodies=bodies,
        pairs=len(pairs[0]),
        solved=int((league.fights[pairs] == 0).sum()),
        too_large=len(league.too_large),
        screening_fights=scorer.effort.screening_fights,
        close_fights=scorer.effort.close_fights,
        trial_fights=scorer.effort.trial_fights,
        trial_share=round(sum(trial_foes(league).values()), 6),
        seed=SEED,
    )
