"""A program's numbers as the game's own words."""

from collections.abc import Sequence
from dataclasses import dataclass

from quintain.engine.rolls import dice_of
from quintain.errors import ForbiddenError, LimitError, QuintainError
from quintain.language.faces import unpacked
from quintain.language.kinds import Kind, Type
from quintain.language.tree import Topic
from quintain.packs.game import Game


@dataclass(frozen=True)
class Narrator:
    game: Game
    names: Sequence[str]
    sheet: Sequence[int]

    def word(self, type: Type, number: int) -> str:
        vocabulary = self.game.rules.vocabulary
        match type.kind:
            case Kind.YES_NO:
                return "yes" if number else "no"
            case Kind.WORD:
                return vocabulary.words[number] if number else "nothing"
            case Kind.DICE:
                return str(dice_of(vocabulary, number))
            case Kind.FACES:
                return ", ".join(map(str, unpacked(number)))
            case Kind.FIGHTER:
                return self.names[number]
            case Kind.ROW:
                return self.game.encoder.row_names[self.sheet[number]][1] if self.sheet[number] else "nothing"
        return str(int(number))

    def sentence(self, topic: Topic, values: Sequence[int]) -> str:
        """The text of a `say` or of a refusal."""
        numbers = iter(values)
        return "".join(part if isinstance(part, str) else self.word(part, next(numbers)) for part in topic.parts)

    def choice(self, topic: Topic, values: Sequence[int]) -> str:
        chosen = self.word(self.game.rules.vocabulary.choices[topic.name].type, values[1])
        return f"{self.names[values[0]]} takes {topic.name}={chosen}."

    def firing(self, topic: Topic, values: Sequence[int]) -> str:
        return f"{self.game.book.trait_names[topic.name]} applies, for {self.names[values[0]]}."

    def failure(self, topic: Topic, values: Sequence[int]) -> QuintainError:
        sentence = self.sentence(topic, values)
        if topic.kind == "refusal":
            return ForbiddenError(sentence)
        return (LimitError if topic.kind == "limit" else QuintainError)(sentence, topic.place)
