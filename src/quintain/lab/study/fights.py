"""`fight(...)` in a study's expressions: two parties, sampled as `quintain fight` samples them."""

from collections.abc import Iterator
from functools import partial

from quintain.errors import QuintainError, suggest, within
from quintain.lab.expressions.values import ClaimValue, KnownWord, ListValue, RecordValue, as_text, as_whole
from quintain.lab.matchups import Matchup
from quintain.lab.parties import FighterGroup, SampledFight, SamplingOptions, fight_parties
from quintain.lab.stalls import DrawChance
from quintain.lab.study.attacks import AttackCache
from quintain.lab.study.sampler import SampleFigures, StudySampler
from quintain.lab.study.vocabulary import description, under_rulings
from quintain.packs.game import Game
from quintain.packs.rosters import read_party
from quintain.packs.spelling import name_key
from quintain.runtime.fighters import make_fighter
from quintain.runtime.options import SIDES, USUAL, FightOptions, effort_named, leading_side, play_named
from quintain.runtime.scenario import Scenario

FIGHT_PARTS = ("score", "wins", "losses", "draws", "rounds", "fighters", "fighter", "side", "falls", "health_lost")
STEPS_A_FIGHT = 2_000
MOST_FIGHTS = 10_000_000
_FIGHTS_A_STEP = 100


def party(value: ClaimValue) -> list[str]:
    """The descriptions in a list, or in text with | between them."""
    texts = value.values if isinstance(value, ListValue) else (value,)
    found = [part.strip() for text in texts for part in description(text).split("|")]
    if not found or not all(found):
        raise QuintainError('A party needs a description in every place, as in "3x NAME | OTHER".')
    if files := [text for text in found if text.startswith("@")]:
        raise QuintainError(f'A study reads no files, so it cannot take "{files[0]}". Put the party in [define].')
    return found


class FightFunction:
    """Adds the chance of a draw in each fight that is asked for to `draws`."""

    def __init__(self, attacks: AttackCache, sampler: StudySampler, draws: list[DrawChance]) -> None:
        self._attacks, self._sampler, self._draws = attacks, sampler, draws

    def fight(
        self,
        a: ClaimValue,
        b: ClaimValue,
        distance: ClaimValue = USUAL.distance,
        frontage: ClaimValue = USUAL.frontage,
        first: ClaimValue = "",
        rounds: ClaimValue = USUAL.rounds,
        play: ClaimValue = "usual",
        effort: ClaimValue = "quick",
        fights: ClaimValue | None = None,
        seed: ClaimValue = 0,
        rule: ClaimValue = "",
        set: ClaimValue = "",
    ) -> RecordValue:
        count = None if fights is None else as_whole(fights)
        within("The number of fights", 1 if count is None else count, 1, MOST_FIGHTS)
        self._attacks.spend(STEPS_A_FIGHT + (count or 0) // _FIGHTS_A_STEP)
        cells = map(as_text, set.values if isinstance(set, ListValue) else [set])
        game = under_rulings(self._attacks.game, rule).changed(sets=tuple(filter(None, cells)))
        options = FightOptions(as_whole(distance), leading_side(as_text(first)), as_whole(rounds), as_whole(frontage))
        style, work = play_named(as_text(play), ("usual", "smart")), effort_named(as_text(effort))
        sides = party(a), party(b)
        ours, theirs = (tuple(make_fighter(game, text) for text in read_party(side)) for side in sides)
        matchup, names = Matchup(ours, theirs, options), tuple(map(" | ".join, sides))
        scenario, label = matchup.scenario, " against ".join(names)
        playing = partial(_play, game, scenario, SamplingOptions(None, as_whole(seed), 1, style, work))
        sample = self._sampler.take("fight", label, f"{matchup.key} {style} {work}", as_whole(seed), count, playing)
        self._draws.append(DrawChance(sample.result["draws"], options.rounds, sample.count, names, options.distance))
        return _record(label, scenario, sample)


def _play(game: Game, scenario: Scenario, sampling: SamplingOptions, count: int) -> dict[str, object]:
    groups = [FighterGroup(side, range(1, 2), one) for side, one in zip(scenario.sides, scenario.fighters, strict=True)]
    fight = fight_parties(game, groups, scenario.options, sampling._replace(fights=count))
    assert isinstance(fight, SampledFight)
    return {
        "score": fight.score,
        "wins": fight.a.chance,
        "losses": fight.b.chance,
        "draws": fight.draw.chance,
        "rounds": fight.mean_rounds,
        "fighters": [(one.falls.chance, one.health_lost, one.health) for one in fight.fighters],
    }


def _record(label: str, scenario: Scenario, sample: SampleFigures) -> RecordValue:
    fighters = tuple(_fighters(scenario, sample))

    def fighter(name: ClaimValue) -> RecordValue:
        for one in fighters:
            if name_key(one.label) == name_key(description(name)):
                return one
        raise QuintainError(
            f'Nobody in this fight is called "{as_text(name)}".{suggest(as_text(name), scenario.names)}'
        )

    chances = {name: sample.chance(name, sample.result[name]) for name in ("score", "wins", "losses", "draws")}
    rounds = sample.mean("rounds", sample.result["rounds"], 0, scenario.options.rounds)
    return RecordValue(label, {**chances, "rounds": rounds, "fighters": ListValue(fighters), "fighter": fighter})


def _fighters(scenario: Scenario, sample: SampleFigures) -> Iterator[RecordValue]:
    for seat, (falls, lost, health) in enumerate(sample.result["fighters"]):
        parts: dict[str, ClaimValue] = {
            "name": KnownWord(scenario.names[seat], scenario.names),
            "side": KnownWord(SIDES[scenario.sides[seat]], SIDES),
            "falls": sample.chance(f"falls {seat}", falls),
            "health_lost": sample.mean(f"lost {seat}", lost, health - _most_health(scenario, seat, health), health),
        }
        yield RecordValue(scenario.names[seat], parts)


def _most_health(scenario: Scenario, seat: int, health: int) -> int:
    """One who starts hurt can be healed, and so lose less than nothing."""
    full = scenario.fighters[seat].values.get(scenario.game.spec.health)
    return health + max(0, full - scenario.health(seat)) if isinstance(full, int) else health
