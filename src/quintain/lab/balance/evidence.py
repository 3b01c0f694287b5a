"""A match-up with its result, and the command that gives the same figure."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal, NamedTuple

from quintain.lab.matchups import Matchup, StrongResult
from quintain.packs.game import Game
from quintain.records import Unpublished
from quintain.runtime.fighters import Fighter
from quintain.runtime.options import USUAL

Figure = Literal["score", "draws", "rounds"]
_KEYS = {"score": ("score", "score"), "draws": ("draw", "draw.chance"), "rounds": ("mean_rounds", "mean_rounds")}


@dataclass(frozen=True)
class Evidence:
    """`quintain ARGS --format json` has this `value` at the dotted `key`. `margin` is 0 where it is exact."""

    args: tuple[str, ...]
    key: str
    value: float | bool | str | None
    margin: float = 0
    what: Unpublished[str] = field(default="", compare=False)  # a few words for it


class Bout(NamedTuple):
    """One match-up, seen by the entrant, which is on side A unless `is_b`."""

    matchup: Matchup
    result: StrongResult
    is_b: bool = False

    @property
    def score(self) -> float:
        return 1 - self.result.score if self.is_b else self.result.score

    @property
    def entrant(self) -> Fighter:
        return (self.matchup.b if self.is_b else self.matchup.a)[0]

    def evidence(self, figure: Figure = "score") -> Evidence:
        matchup, result = self.matchup, self.result
        # The same seed gives the very same fights, but the margin says how far the truth may be.
        margin = result.margin * (matchup.options.rounds if figure == "rounds" else 1)
        args = _sampled(matchup, result) if result.fights else _solved(matchup, result.held)
        return Evidence(args, _KEYS[figure][bool(result.fights)], getattr(result, figure), margin)

    def stand_off(self) -> Evidence:
        """Of the draws that there would have been, had no choice been held to the usual."""
        if self.result.fights:
            return replace(self.evidence(), key="learning.stand_off.0", value=self.result.held[0], margin=0)
        return Evidence(_solved(self.matchup, ()), "draw", self.result.stand_off_draws)


def game_args(game: Game) -> tuple[str, ...]:
    """A game as a command names it, with whatever was changed for this run."""
    changes = (("--rule", game.given_rules), ("--set", game.given_sets))
    return game.name, *(word for flag, pairs in changes for name, value in pairs for word in (flag, f"{name}={value}"))


def _terms(matchup: Matchup) -> tuple[str, ...]:
    options = matchup.options._asdict()
    unusual = (name for name, value in options.items() if value != getattr(USUAL, name))
    return tuple(word for name in unusual for word in (f"--{name}", str(options[name])))


def _solved(matchup: Matchup, held: Sequence[str]) -> tuple[str, ...]:
    game, *changes = game_args(matchup.a[0].game)
    pins, scenario = [f"{choice}=usual" for choice in held], matchup.scenario
    seats = enumerate(scenario.fighters)
    sides = (", ".join(filter(None, [one.text, *pins * (seat in scenario.deciding)])) for seat, one in seats)
    return "duel", game, *sides, *(("--best", matchup.best) if matchup.best else ()), *_terms(matchup), *changes


def _sampled(matchup: Matchup, result: StrongResult) -> tuple[str, ...]:
    game, *changes = game_args(matchup.a[0].game)
    args = ["fight", game]
    for flag, side in (("-a", matchup.a), ("-b", matchup.b)):
        for text, alike in groupby(one.text for one in side):
            count = len(list(alike))
            args += [flag, text if count == 1 else f"{text} x{count}"]
    if matchup.best:
        args += ["--play" if matchup.best == "both" else f"--play-{matchup.best}", "strong"]
    args += ["--effort", str(result.learnt_from)] if result.learnt_from else []
    return *args, "--fights", str(result.fights), *_terms(matchup), *changes
