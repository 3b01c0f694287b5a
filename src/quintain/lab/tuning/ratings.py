"""The ratings that a goal can read with `rating(NAME)`, and the built-in goal that rests on them."""

from concurrent.futures import Executor
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from quintain.errors import QuintainError
from quintain.lab.balance.changes import survey_draws
from quintain.lab.balance.run import traps
from quintain.lab.balance.standing import TOO_STRONG, TRAP, too_strong
from quintain.lab.balance.survey import Survey, survey_game
from quintain.lab.expressions.values import ClaimValue, LazyRecord, Percent, RecordValue, UndefinedError, as_text
from quintain.lab.lineup import line_up
from quintain.lab.matchups import MatchupRunner
from quintain.lab.rating.records import Standing
from quintain.lab.rating.surveyed import survey_standings
from quintain.lab.stalls import DrawChance
from quintain.lab.study.vocabulary import description
from quintain.packs.game import Game
from quintain.runtime.options import Effort, Play

if TYPE_CHECKING:
    from quintain.lab.rating.league import League

ROUND_ROBIN_PARTS = ("score", "rank", "share")
SURVEY_PARTS = ("edge", "trap", "too_strong")
BALANCED = "balanced"
# The comparisons add nothing to the test, but they tell the search how far an entrant has still to go.
BALANCED_TEST = (
    f"all((not rating(w).trap or rating(w).edge > {TRAP}) "
    f"and (not rating(w).too_strong or rating(w).edge < {TOO_STRONG}) for w in weapons)"
)


@lru_cache(maxsize=2)
def _first_survey(game: Game, effort: Effort, pool: Executor) -> Survey:
    return survey_game(game, line_up(game), MatchupRunner(pool), "strong", effort)


class GoalRatings:
    """A game's ratings, worked out when first read. Under strong play they are in the situations of `base`."""

    def __init__(self, game: Game, base: Game, play: Play, effort: Effort, pool: Executor) -> None:
        self._game, self._base, self._play, self._effort, self._pool = game, base, play, effort, pool

    @cached_property
    def survey(self) -> Survey:
        return self._first if self._game is self._base else self._first.changed(self._game)

    @cached_property
    def _first(self) -> Survey:
        return _first_survey(self._base, self._effort, self._pool)

    @cached_property
    def _league(self) -> "League":
        from quintain.lab.rating.league import game_league

        return game_league(self._game, self._pool, self._play, self._effort)

    @cached_property
    def standings(self) -> dict[str, Standing]:
        if self._play == "strong":
            return survey_standings(self.survey)
        from quintain.lab.rating.league import ranked

        return ranked(self._league)

    @cached_property
    def _outliers(self) -> dict[str, list[str]]:
        return {"trap": list(traps(self.survey)), "too_strong": too_strong(self.survey)}

    @property
    def draws(self) -> tuple[DrawChance, ...]:
        return survey_draws(self.survey) if self._play == "strong" else tuple(self._league.draws())

    def rating(self, entrant: ClaimValue) -> RecordValue:
        name = self._game.entrant(description(entrant)).name
        parts = {part: partial(self._part, name, part) for part in (*ROUND_ROBIN_PARTS, *SURVEY_PARTS)}
        return LazyRecord(as_text(entrant), parts)

    def _part(self, name: str, part: str) -> ClaimValue:
        if part in SURVEY_PARTS and self._play != "strong":
            raise QuintainError(f"Only strong play gives a rating's `{part}`. Leave out --play {self._play}.")
        # One that was never tried has no finding; but a change does not mend a finding by making its entrant illegal.
        if part in ("trap", "too_strong") and (name in self.standings or name not in self._first.showings):
            return name in self._outliers[part]
        if (standing := self.standings.get(name)) is None:
            if self._play == "strong" and name not in (*self.survey.field.entrants, *self.survey.field.refused):
                raise UndefinedError(f"{name} has no rating, since strong play tries only some. Add --play smart.")
            raise UndefinedError(f"{name} has no rating, since the rules allow it in no loadout.")
        if part == "rank":
            return standing.rank
        return Percent(f"{self.survey.edge(name) if part == 'edge' else getattr(standing, part):.6f}")
