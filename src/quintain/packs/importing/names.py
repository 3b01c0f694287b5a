"""Row names that can be typed in a fighter's description."""

import re
from collections.abc import Iterable

from quintain.packs.keys import name_key

_LONGEST = 100


class Names:
    """Gives out names, each different from those before it and from the words that are taken."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._counts = dict.fromkeys(map(name_key, taken), 1)

    def give(self, written: str) -> str:
        """A name as near to the written one as can be.

        >>> names = Names(["shield"])
        >>> [names.give(name) for name in ("Prod", "prod", "Shield")]
        ['Prod', 'prod 2', 'Shield 2']
        """
        name = wanted = typeable(written)
        while name_key(name) in self._counts:
            self._counts[name_key(wanted)] += 1
            name = f"{wanted} {self._counts[name_key(wanted)]}"
        self._counts[name_key(name)] = 1
        return name


def typeable(written: str) -> str:
    """A name that a description cannot take for a file, a count, several words or an open bracket.

    >>> typeable("Prod, long"), typeable("2x Prod (small")
    ('Prod, long', '2-Prod small')
    """
    name = re.sub(r",[ ,]+", ", ", written[:_LONGEST]).strip(", ").lstrip("@ ")
    if name.count(",") > 2:
        name = name.replace(",", " ")
    if not re.fullmatch(r"[^()]*(?:\([^()]*\)[^()]*)*", name):
        name = re.sub(r"[()]", " ", name)
    return " ".join(re.sub(r"^(\d+) ?[x×] ", r"\1-", name, flags=re.IGNORECASE).split())
