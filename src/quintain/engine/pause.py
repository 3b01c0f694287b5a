"""A place where a program waits, and the answers that it can be given there."""

from collections.abc import Callable
from operator import itemgetter

from quintain.engine.closures import Closures, Memory
from quintain.engine.rolls import Dice, Outcomes, outcomes, terms_of
from quintain.errors import LimitError, QuintainError, placed
from quintain.language import program as flat

Asked = tuple[int, ...]
_MOST_REMEMBERED = 4096
_MOST_OPTIONS = 4096


class Pause:
    """A place where the program waits or ends.

    `ask` reads from memory those of the instruction's inputs that can vary; `position`, all that matters afterwards.
    """

    def __init__(
        self, closures: Closures, step: flat.Instruction | flat.Exit, resume: int, live: int, spot: tuple[int, int]
    ) -> None:
        self.program = closures.program
        self.step = step
        self.resume = resume
        self.starts_round = isinstance(step, flat.Signal) and step.name == "round"
        self.spot = spot  # the block, and the instruction in it
        self.target = step.target if isinstance(step, flat.Roll | flat.Choose) else self.program.registers - 1
        self._inputs = step.inputs()
        self.ask = closures.tuple_reader([formula for formula in self._inputs if not isinstance(formula, int)])
        live &= ~(1 << self.target)
        registers = [number for number, bit in enumerate(reversed(bin(live))) if bit == "1"]
        self.position: Callable[[Memory], object] = itemgetter(*registers) if registers else lambda memory: None
        self._answers: dict[Asked, Outcomes] = {}
        self.seen_as: Callable[[Memory], object] | None = None  # all that the rules make of a roll, if that is known

    def inputs(self, asked: Asked) -> list[int]:
        varying = iter(asked)
        return [formula if isinstance(formula, int) else int(next(varying)) for formula in self._inputs]

    def answers(self, asked: Asked) -> Outcomes:
        """Every answer with its weight. Options have no weight, and the usual one comes first."""
        if (found := self._answers.get(asked)) is None:
            if len(self._answers) > _MOST_REMEMBERED:
                self._answers.clear()
            found = self._answers[asked] = self._work_out(asked)
        return found

    def dice(self, asked: Asked) -> tuple[Dice, ...]:
        assert isinstance(self.step, flat.Roll)
        return terms_of(self.program.vocabulary, [term.sign for term in self.step.terms], self.inputs(asked)[2:])

    def options(self, asked: Asked) -> list[int]:
        """The open options, in their own order."""
        step = self.step
        assert isinstance(step, flat.Choose)
        values = self.inputs(asked)[2:]
        if not step.span:
            return [option for (option, _), is_open in zip(step.options, values, strict=False) if is_open]
        if values[1] - values[0] >= _MOST_OPTIONS:
            raise LimitError(f'The choice "{step.choice}" passes the limit of {_MOST_OPTIONS:,} options.')
        barred = {option for (option, _), is_barred in zip(step.bars, values[2:], strict=False) if is_barred}
        return [option for option in range(values[0], values[1] + 1) if option not in barred]

    def readings(self, asked: Asked) -> dict[str, int]:
        """What a pin's condition could read here."""
        assert isinstance(self.step, flat.Choose)
        names = [name for name, _ in self.step.reads]
        return dict(zip(reversed(names), reversed(self.inputs(asked)), strict=False))

    def _work_out(self, asked: Asked) -> Outcomes:
        step = self.step
        if isinstance(step, flat.Roll):
            place = self.program.topics[step.site].place
            assert place
            with placed(place):
                return self._merged(outcomes(self.dice(asked), step.faces, self.inputs(asked)[0], step.test))
        if isinstance(step, flat.Choose):
            usual = self.inputs(asked)[1]
            return tuple((option, 0) for option in sorted(self.options(asked), key=lambda option: option != usual))
        return ((0, 1),) if isinstance(step, flat.Signal) else ()

    def _merged(self, weighted: Outcomes) -> Outcomes:
        """One outcome stands for all those that the rules cannot tell from it."""
        if self.seen_as is None:
            return weighted
        merged: dict[object, tuple[int, int]] = {}
        memory: Memory = [0] * (self.target + 1)
        try:
            for memory[self.target], weight in weighted:
                value, so_far = merged.get(key := self.seen_as(memory), (memory[self.target], 0))
                merged[key] = value, so_far + weight
        except QuintainError:
            # The rules may well guard against this fault; if not, they will meet it themselves.
            return weighted
        return tuple(merged.values())
