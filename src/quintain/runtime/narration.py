"""A program's numbers as the game's own words."""

from collections.abc import Sequence
from dataclasses import dataclass

from quintain.compiler.ir.faces import unpacked
from quintain.compiler.types import Message, ValueKind, ValueType
from quintain.errors import ForbiddenError, LimitError, QuintainError
from quintain.packs.game import Game


@dataclass(frozen=True)
class Narrator:
    game: Game
    names: Sequence[str]
    inputs: Sequence[int]

    def word(self, type: ValueType, number: int) -> str:
        vocabulary = self.game.rules.vocabulary
        match type.kind:
            case ValueKind.YES_NO:
                return "yes" if number else "no"
            case ValueKind.WORD:
                return vocabulary.words[number] if number else "nothing"
            case ValueKind.DICE:
                return str(vocabulary.dice_of(number))
            case ValueKind.FACES:
                return ", ".join(map(str, unpacked(number)))
            case ValueKind.FIGHTER:
                return self.names[number]
            case ValueKind.ROW:
                return self.game.encoder.row_names[self.inputs[number]][1] if self.inputs[number] else "nothing"
        return str(int(number))

    def sentence(self, message: Message, values: Sequence[int]) -> str:
        """The text of a `say` or of a refusal."""
        numbers = iter(values)
        return "".join(part if isinstance(part, str) else self.word(part, next(numbers)) for part in message.parts)

    def choice(self, message: Message, values: Sequence[int]) -> str:
        chosen = self.word(self.game.rules.vocabulary.choices[message.name].type, values[1])
        return f"{self.names[values[0]]} takes {message.name}={chosen}."

    def firing(self, message: Message, values: Sequence[int]) -> str:
        return f"{self.game.rulebook.trait_names[message.name]} applies, for {self.names[values[0]]}."

    def failure(self, message: Message, values: Sequence[int]) -> QuintainError:
        sentence = self.sentence(message, values)
        if message.kind == "refusal":
            return ForbiddenError(sentence)
        return (LimitError if message.kind == "limit" else QuintainError)(sentence, message.place)
