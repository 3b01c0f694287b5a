"""Who takes part: each entrant in every loadout that the rules allow it, with identical entrants merged."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from quintain import limits
from quintain.errors import ForbiddenError, LimitError, QuintainError, listed
from quintain.formats import plural
from quintain.lab.lineup import Lineup
from quintain.lab.rating.pairs import Build
from quintain.packs.game import Game
from quintain.packs.identity import same_rows
from quintain.runtime.fighters import make_fighter

_MOST_WITH_TWINS = 1_000  # each twin lists all the others


@dataclass(frozen=True)
class LeagueEntry:
    """One entrant, or several identical ones, with its build for each legal loadout."""

    names: tuple[str, ...]
    description: str
    builds: dict[str, Build]

    @property
    def name(self) -> str:
        return self.names[0]


def enter(game: Game, lineup: Lineup) -> tuple[list[LeagueEntry], dict[str, str]]:
    """The entries for the usual body, and why each other entrant cannot take part."""
    if len(lineup.entrants) > _MOST_WITH_TWINS:
        raise _too_many(f"{_MOST_WITH_TWINS:,} {plural(lineup.noun)}, alike or not,")
    body = next(iter(lineup.bodies))
    alike: dict[str, list[LeagueEntry]] = {}
    refused = {}
    for name, description in lineup.entrants.items():
        builds, why = legal_builds(game, {one: lineup.texts(body, description, one) for one in lineup.loadouts})
        if builds:
            alike.setdefault(next(iter(builds.values())).key, []).append(LeagueEntry((name,), description, builds))
        else:
            refused[name] = why
        if len(alike) > limits.FIGHTERS:
            raise _too_many(f"{limits.FIGHTERS} different {plural(lineup.noun)}")
    if not alike:
        reasons = listed(dict.fromkeys(refused.values()), most=1) or "`[compare]` in game.toml says what to rate."
        raise QuintainError(f"There is no {lineup.noun} to rate. {reasons}")
    return [_merged(twins) for twins in alike.values()], refused


def _too_many(what: str) -> LimitError:
    return LimitError(
        f"A round robin of more than {what} passes the limit. List those that matter in a file for --roster."
    )


def legal_builds(game: Game, described: Mapping[str, tuple[str, ...]]) -> tuple[dict[str, Build], str]:
    """Those that the rules allow and that differ from each other, and the first reason given against any."""
    builds: dict[str, Build] = {}
    why = ""
    for loadout, texts in described.items():
        try:
            build = Build.of(make_fighter(game, texts))
        except ForbiddenError as error:
            why = why or error.message
            continue
        if build not in builds.values():
            builds[loadout] = build
    return builds, why


def in_body(game: Game, lineup: Lineup, body: str, entry: LeagueEntry, loadouts: Iterable[str]) -> LeagueEntry | None:
    """The entry on another body, in the first of these loadouts that is legal there."""
    builds, _ = legal_builds(game, {one: lineup.texts(body, entry.description, one) for one in loadouts})
    return replace(entry, builds=dict([*builds.items()][:1])) if builds else None


def _merged(twins: list[LeagueEntry]) -> LeagueEntry:
    """A twin that a loadout names stands for all, wherever it is in the table: only it can hold a pair of itself."""
    chosen = min(twins, key=lambda twin: sum(len(set(same_rows(build.fighter.rows))) for build in twin.builds.values()))
    return replace(chosen, names=tuple(twin.name for twin in twins))
