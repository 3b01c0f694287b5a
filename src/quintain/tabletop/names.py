"""Which fighter, side or option is meant by a name as people type it."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from quintain.errors import QuintainError, listed, suggest
from quintain.packs.game import Game
from quintain.packs.spelling import name_key
from quintain.runtime.options import SIDES
from quintain.tabletop.record import Owner

_NameTest = Callable[[str, str], bool]


def fighters_meant(typed: str, names: Sequence[str]) -> list[int]:
    """The places of the very name; or else of each that has these words; or else words that start so.

    >>> names = ["Ogre 1", "Ogre 2", "Old Zoë"]
    >>> fighters_meant("o2", names), fighters_meant("zoe", names), fighters_meant("og", names)
    ([1], [2], [0, 1])
    """
    return _first_to_fit(typed, names, is_spelled, _has_words, _has_starts)


def options_meant(typed: str, names: Sequence[str]) -> list[int]:
    """The places of the options meant. An option's first letters go before those of a later word.

    >>> options_meant("a", ["attack", "take_aim"]), options_meant("aim", ["attack", "take_aim"])
    ([0], [1])
    """
    return _first_to_fit(typed, names, is_spelled, _starts_so, _has_starts)


def find_fighter(typed: str, names: Sequence[str]) -> int:
    found = fighters_meant(typed, names)
    if len(found) > 1:
        raise ambiguous(typed, [names[at] for at in found])
    if not found:
        raise QuintainError(f'Nobody in this fight is called "{typed}".{suggest(typed, names)}')
    return found[0]


def several_fighters(typed: str, names: Sequence[str]) -> list[str]:
    """The names meant by a list with commas, where "all NAME" is everyone who fits.

    >>> names = ["Ogre 1", "Ogre 2", "Old Zoë"]
    >>> several_fighters("all ogre", names), several_fighters("zoe, o2", names)
    (['Ogre 1', 'Ogre 2'], ['Old Zoë', 'Ogre 2'])
    """
    parts = [part.strip() for part in typed.split(",") if part.strip()]
    if not parts or any(is_spelled(typed, name) for name in names):
        parts = [typed]
    return [names[seat] for seat in dict.fromkeys(seat for part in parts for seat in _one_or_all(part, names))]


def _one_or_all(typed: str, names: Sequence[str]) -> list[int]:
    first, _, kind = typed.partition(" ")
    if first.casefold() != "all" or any(is_spelled(typed, name) for name in names):
        return [find_fighter(typed, names)]
    return fighters_meant(kind, names) or [find_fighter(kind, names)]


def owner_meant(typed: str) -> Owner | None:
    """The side, or the fight, that is meant.

    >>> owner_meant("Side A"), owner_meant("b"), owner_meant("the fight"), owner_meant("Ann")
    ('a', 'b', 'fight', None)
    """
    key = name_key(typed)
    if key in ("fight", "the fight"):
        return "fight"
    return next((side for side in SIDES if key in (side, f"side {side}")), None)


def owner_name(owner: Owner) -> str:
    return "The fight" if owner == "fight" else f"Side {owner.upper()}"


def holder_of(owner: Owner) -> int:
    """The seat in which its state is kept."""
    return int(owner == "b")


def owners_of(game: Game) -> Iterator[tuple[Owner, str]]:
    """Whichever of the sides and the fight have state in this game, each with the word that declares it theirs."""
    kinds = game.rules.vocabulary.owners.values()
    if "side" in kinds:
        yield from ((side, "side") for side in SIDES)
    if "fight" in kinds:
        yield "fight", "fight"


def ambiguous(typed: str, names: Sequence[str]) -> QuintainError:
    return QuintainError(f'"{typed}" could be {listed(names, "or")}.')


def is_spelled(typed: str, name: str) -> bool:
    return name_key(typed.replace("_", " ")) == name_key(name.replace("_", " "))


def _first_to_fit(typed: str, names: Sequence[str], *fits: _NameTest) -> list[int]:
    for fit in fits if _words(typed) else [is_spelled]:
        if found := [at for at, name in enumerate(names) if fit(typed, name)]:
            return found
    return []


def _has_words(typed: str, name: str) -> bool:
    left = iter(_words(name))
    return all(said in left for said in _words(typed))


def _has_starts(typed: str, name: str) -> bool:
    left = iter(_words(name))
    return all(any(_begins(word, said) for word in left) for said in _words(typed))


def _starts_so(typed: str, name: str) -> bool:
    return _has_starts(typed, name) and _begins(_words(name)[0], _words(typed)[0])


def _begins(word: str, said: str) -> bool:
    return word == said if said.isdigit() else word.startswith(said)


def _words(name: str) -> list[str]:
    """Runs of letters and of digits, without accents. An equals sign stays, so that no setting is taken for a name."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return re.findall(r"[^\W\d_]+|\d+|=", plain.casefold())
