"""Who is compared: the entrants, and the bodies and loadouts that they are tried with."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from quintain import limits
from quintain.errors import QuintainError, placed, suggest
from quintain.lab.picking import thinned
from quintain.packs.descriptions import describe
from quintain.packs.game import Game
from quintain.packs.spelling import name_key
from quintain.runtime.fighters import make_fighter


@dataclass(frozen=True)
class Lineup:
    """The descriptions that fighters are put together from. The first body is the usual one."""

    noun: str
    entrants: Mapping[str, str]
    bodies: Mapping[str, str]
    trained: str = ""
    loadouts: Sequence[str] = ("",)
    whole_builds: bool = False
    character: str = ""  # the name of the one who bears every entrant, if that is what is asked

    @property
    def usual_body(self) -> str:
        return next(iter(self.bodies))

    def name_of(self, typed: str) -> str:
        found = next((one for one in self.entrants if name_key(one) == name_key(typed)), None)
        if found is None:
            raise QuintainError(f'There is no {self.noun} called "{typed}".{suggest(typed, self.entrants)}')
        return found

    def texts(self, body: str, description: str, loadout: str) -> tuple[str, ...]:
        return self.trained, self.bodies[body], description, loadout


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
    bearer = "" if character is None else describe(game, [character]).name or "this character"
    return Lineup(compare.noun, entrants, bodies, compare.trained, _loadouts(game), character=bearer)


def _loadouts(game: Game) -> Sequence[str]:
    """The pack's own. If it names none, any gear that the rules allow beside some entrants and forbid beside others."""
    compare, fields = game.spec.compare, game.spec.fields
    if "loadouts" in compare.model_fields_set:
        return compare.loadouts
    gear = [name for name, field in fields.items() if field.type == "yes/no" and name not in game.extras]
    for field in (one for one in fields.values() if one.type == "row" and one.scope == "worn"):
        gear += [row.name for row in game.tables[field.table or ""][-1:]]

    def is_allowed(*texts: str) -> bool:
        try:
            make_fighter(game, (compare.trained, compare.usual_body, *texts))
        except QuintainError:
            return False
        return True

    able = [one.description for one in thinned(game.entrants, limits.CHART_ROWS) if is_allowed(one.description)]
    return ["", *(one for one in gear if len({is_allowed(entrant, one) for entrant in able}) > 1)]


def _named(game: Game, roster: Sequence[str]) -> dict[str, str]:
    named, seen = {}, Counter[str]()
    for text in roster:
        name = make_fighter(game, text).description.name or " ".join(text.split())
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = text
    return named
