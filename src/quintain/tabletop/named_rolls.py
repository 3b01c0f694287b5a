"""Chance whose outcomes have names and no numbers: dice with symbols, and cards."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from random import Random

from quintain.compiler.faces import FaceCounts
from quintain.compiler.ir.program import RollDice
from quintain.errors import QuintainError, did_you_mean, listed
from quintain.runtime.narration import deck_of
from quintain.runtime.options import SIDES
from quintain.runtime.state import FightState
from quintain.tabletop.log import Face, LogEvent
from quintain.tabletop.names import ambiguous, is_spelled, options_meant, owner_name
from quintain.tabletop.rolls import FaceError, NumberRoll, OutOfFacesError, PendingRoll, TypedFaces, with_article

_BLANK = "blank"
_MOST_LISTED = 30


def pending_roll(state: FightState) -> PendingRoll:
    step = state.step
    assert isinstance(step, RollDice)
    if isinstance(step.faces, FaceCounts) and step.faces.die:
        return SymbolRoll(state, step.faces)
    deck = deck_of(state.program.messages[step.site])
    return CardDraw(state, deck) if deck else NumberRoll(state)


class SymbolRoll(PendingRoll):
    """Dice of one kind. A face is its symbols, in any order, each by its name or its first letters."""

    def __init__(self, state: FightState, counts: FaceCounts) -> None:
        super().__init__(state)
        ((_, _, options),) = state.pause.dice(state.asked)
        self.count = max(0, options.times)
        self._counts, self._die = counts, f"{counts.die.replace('_', ' ')} die"
        names: dict[tuple[str, ...], str] = {}
        self._sides = [names.setdefault(tuple(sorted(face)), " ".join(face) or _BLANK) for _, face in counts.faces]
        self._by_symbols = names
        self.named_faces = dict(Counter(self._sides))

    def face(self, given: Face) -> str:
        known = [_BLANK, *dict.fromkeys(symbol for face in self._by_symbols for symbol in face)]
        words, symbols = re.findall(r"[^\s+]+", str(given).casefold()), []
        for word in words:
            fitting = [word] if word in known else [symbol for symbol in known if symbol.startswith(word)]
            if len(fitting) > 1:
                raise ambiguous(word, fitting)
            symbols += fitting or [word]
        name = self._by_symbols.get(() if symbols == [_BLANK] else tuple(sorted(symbols)))
        if name is None or not words:
            faces = listed((f'"{face}"' for face in self.named_faces), "or", _MOST_LISTED)
            raise FaceError(f'{with_article(self._die).capitalize()} shows {faces}, not "{given}".')
        return name

    def with_faces(self, faces: Iterable[Face]) -> tuple[int, LogEvent]:
        names = tuple(map(self.face, islice(faces, self.count)))
        if len(names) < self.count:
            raise OutOfFacesError(self._die)
        value = self._counts.packed([self._sides.index(name) + 1 for name in names])
        return value, LogEvent("roll", f"{self}: {', '.join(names)}.", names)

    def with_random_faces(self, random: Random, first: Sequence[Face] = ()) -> tuple[int, LogEvent]:
        return self.with_faces([*first, *(random.choice(self._sides) for _ in range(self.count - len(first)))])

    def next_dice(self, faces: Sequence[Face]) -> list[str]:
        return [self._die] * (self.count - len(faces))

    def advice(self) -> str:
        fullest = max(self.named_faces, key=lambda face: face.count(" ") - (face == _BLANK))
        if self.count == 1:
            return f"Type the symbols that it shows, as in: {fullest}. First letters will do."
        example = f"{fullest}, {self._sides[0]}"
        return f"Type each die's symbols, with a comma between dice, as in: {example}. First letters will do."


class CardDraw(PendingRoll):
    """One card from a deck as it now is, which an edit may have changed since the rules counted it."""

    def __init__(self, state: FightState, deck: str) -> None:
        super().__init__(state)
        vocabulary, self.deck = state.program.vocabulary, deck
        owner, holder = vocabulary.owners.get(deck), self.roller
        if owner == "side":
            holder = state.sides[self.roller]
            self.who, self.is_a_sides = owner_name(SIDES[holder]), True
        elif owner:
            holder = 0
        entries = vocabulary.entries[deck]
        self._cards = {
            card: max(0, state[column, holder]) for card, column in zip(entries.keys, entries.columns, strict=True)
        }
        self.named_faces = {card: left for card, left in self._cards.items() if left}
        if not self.named_faces:
            raise QuintainError(f"A card is about to be drawn, so the {self._spoken} cannot be left empty.")

    @property
    def _spoken(self) -> str:
        return self.deck.replace("_", " ")

    def read(self, given: TypedFaces) -> list[Face]:
        """A whole line is one card, since a name may hold a comma."""
        is_one = isinstance(given, str) and given.strip()
        return [self.face(str(given).strip())] if is_one else super().read(given)

    def face(self, given: Face) -> str:
        typed, left = str(given), list(self.named_faces)
        # A card that is gone is not taken for another whose name starts alike.
        found = [card for card in self._cards if is_spelled(typed, card) or is_spelled(f"+{typed}", card)]
        found = [card for card in found if is_spelled(typed, card)] or found
        if not found and typed[:1] not in "+-":
            found = [left[at] for at in options_meant(typed, left)]
        if len(found) > 1:
            raise ambiguous(typed, found)
        if found and found[0] in left:
            return found[0]
        cause = f"No {found[0]} is left in the {self._spoken}" if found else f'The {self._spoken} has no card "{typed}"'
        near = "" if found else did_you_mean(typed, left)
        raise QuintainError(f"{cause}.{near or f' It holds {listed(left, most=_MOST_LISTED)}.'}")

    def with_faces(self, faces: Iterable[Face]) -> tuple[int, LogEvent]:
        for card in map(self.face, faces):
            earlier = list(self._cards.values())[: list(self._cards).index(card)]
            return sum(earlier) + 1, LogEvent("roll", f"{self}: {card}.", (card,))
        raise OutOfFacesError("card")

    def with_random_faces(self, random: Random, first: Sequence[Face] = ()) -> tuple[int, LogEvent]:
        return self.with_faces(random.sample(list(self.named_faces), 1, counts=self.named_faces.values()))

    def next_dice(self, faces: Sequence[Face]) -> list[str]:
        return ["card"]

    def advice(self) -> str:
        return "Type the name of the card, or its first letters."
