"""Who takes part: each entrant in every loadout that the rules allow it, with identical entrants merged."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from quintain import limits
from quintain.errors import ForbiddenError, LimitError, QuintainError, listed, placed
from quintain.formats import plural
from quintain.lab.rating.pairs import Build
from quintain.packs.descriptions import describe
from quintain.packs.game import Game
from quintain.packs.identity import same_rows
from quintain.runtime.fighters import make_fighter

_MOST_WITH_TWINS = 1_000  # each twin lists all the others


@dataclass(frozen=True)
class Lineup:
    """The descriptions that fighters are put together from. The first body is the usual one."""

    noun: str
    entrants: Mapping[str, str]
    bodies: Mapping[str, str]
    trained: str = ""
    loadouts: Sequence[str] = ("",)
    whole_builds: bool = False

    def texts(self, body: str, description: str, loadout: str) -> tuple[str, ...]:
        return self.trained, self.bodies[body], description, loadout


@dataclass(frozen=True)
class LeagueEntry:
    """One entrant, or several identical ones, with its build for each legal loadout."""

    names: tuple[str, ...]
    description: str
    builds: dict[str, Build]

    @property
    def name(self) -> str:
        return self.names[0]


def line_up(game: Game, roster: Sequence[str] = (), character: str | None = None) -> Lineup:
    """The game's own entrants, perhaps all in the hands of one character; or else a roster of whole builds."""
    compare = game.spec.compare
    if not game.has_turns:
        raise QuintainError(
            "Ratings come from duels, and this game's rules do not say how a turn goes. Add `def turn`."
        )
    if roster and character is not None:
        raise QuintainError("--roster rates whole builds, and --for arms one character. Give only one of them.")
    if roster:
        return Lineup("build", _named(game, roster), {"as written": ""}, whole_builds=True)
    written = {"trained": [compare.trained], "loadouts": compare.loadouts, "bodies": [*compare.bodies.values()]}
    for key, texts in (written | {"entrants": [*compare.entrants.values()]}).items():
        with placed(game.place("compare", key)):
            for text in texts:
                describe(game, [game.entrants[0].description, text] if game.entrants else [text])
    bodies = compare.bodies if character is None else {character: character}
    entrants = {entrant.name: entrant.description for entrant in game.entrants}
    return Lineup(compare.noun, entrants, bodies, compare.trained, compare.loadouts)


def _named(game: Game, roster: Sequence[str]) -> dict[str, str]:
    named, seen = {}, Counter[str]()
    for text in roster:
        name = make_fighter(game, text).description.name or " ".join(text.split())
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = text
    return named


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
