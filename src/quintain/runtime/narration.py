"""A program's numbers as the game's own words."""

from collections.abc import Sequence
from dataclasses import dataclass

from quintain.compiler.faces import FaceCounts, unpacked, unpacked_counts
from quintain.compiler.ir.program import RollDice
from quintain.compiler.types import Message, ValueKind, ValueType
from quintain.compiler.vocabulary import ROW_WORD
from quintain.errors import ForbiddenError, LimitError, QuintainError
from quintain.packs.game import Game
from quintain.rolls.options import describe_roll
from quintain.runtime.interpreter import Pause, PauseOperands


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
                return self.names[number] if number >= 0 else "nobody"
            case ValueKind.SIDE:
                return f"side {'AB'[number]}"
            case ValueKind.ROW_NUMBER:
                return type.options[number - 1] if number else "nothing"
            case ValueKind.COUNTS:
                counts = unpacked_counts(type.options, number).items()
                return ", ".join(f"{count} {symbol}" for symbol, count in counts if count) or "nothing"
            case ValueKind.ROW if type.table in vocabulary.shared:
                word = self.inputs[number + vocabulary.tables[type.table].columns[ROW_WORD].offset]
                return vocabulary.words[word] if word else "nothing"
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

    def roll(self, pause: Pause, asked: PauseOperands, who: str) -> str:
        """Such as "Ann rolls 2d6 (damage)"; with nobody named, "Roll 2d6 (damage)"."""
        step = pause.step
        assert isinstance(step, RollDice)
        message, (_, dice, options) = pause.program.messages[step.site], pause.dice(asked)[0]
        verb, what = "roll", describe_roll(dice, options)
        if isinstance(step.faces, FaceCounts) and step.faces.die:
            what = f"{options.times} {step.faces.die.replace('_', ' ')} {'die' if options.times == 1 else 'dice'}"
        elif deck := deck_of(message):
            verb, what = "draw", f"from the {deck.replace('_', ' ')}"
        lead = f"{who} {verb}s" if who else verb.capitalize()
        return f"{lead} {what}" + (f" ({message.name})" if message.name else "")

    def firing(self, message: Message, values: Sequence[int]) -> str:
        return f"{self.game.rulebook.trait_names[message.name]} applies, for {self.names[values[0]]}."

    def failure(self, message: Message, values: Sequence[int]) -> QuintainError:
        sentence = self.sentence(message, values)
        if message.kind == "refusal":
            return ForbiddenError(sentence)
        return (LimitError if message.kind == "limit" else QuintainError)(sentence, message.place)


def deck_of(site: Message) -> str:
    """The deck that a roll draws from, if it does."""
    return next((part.table for part in site.parts if isinstance(part, ValueType)), "")
