"""Lowers one choice: its bars, its pins, its usual option, and the pause if whoever runs the program decides."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

from quintain.compiler.check import tree
from quintain.compiler.ir import program as ir
from quintain.compiler.ir.formulas import Formula, build, logical_and, logical_or
from quintain.compiler.ir.layout import COUNTED_NUMBERS, OTHER_FIGHTER, CompileOptions, Pin, RunMode
from quintain.compiler.lowering.addressing import Addressing
from quintain.compiler.lowering.builder import BlockBuilder, JumpLabel
from quintain.compiler.types import FIGHTER, NUMBER, YES_NO, LibraryPlace, Message
from quintain.compiler.vocabulary import PINNED_TO_USUAL, UNPINNED, DeclaredChoice


@dataclass
class _OpenOptions:
    """A choice's options: `named` ones, each with the test that opens it; or a `span` of numbers, less its `bars`."""

    named: list[tuple[int, Formula]]
    span: tuple[Formula, ...]
    bars: list[tuple[int, Formula]]

    def is_open(self, value: Formula) -> Formula:
        if not self.span:
            return any_true(logical_and(build("eq", value, option), test) for option, test in self.named)
        within = logical_and(build("le", self.span[0], value), build("le", value, self.span[1]))
        return reduce(
            logical_and, (build("not", logical_and(test, build("eq", value, bar))) for bar, test in self.bars), within
        )

    def candidates(self) -> list[tuple[Formula, Formula]]:
        """Options in order, each with whether it is open; the first open option of all is among them."""
        if not self.span:
            return list(self.named)
        lowest = [build("add", self.span[0], step) for step in range(len(self.bars) + 1)]
        return [(value, self.is_open(value)) for value in lowest]

    def has_one_open(self) -> Formula:
        return any_true(test for _, test in self.candidates())

    def has_several_open(self) -> Formula:
        if self.span:
            return build("lt", *self.span)
        return build("lt", 1, reduce(partial(build, "add"), (test for _, test in self.named)))


def any_true(tests: Iterable[Formula]) -> Formula:
    return reduce(logical_or, [0, *tests])


class PinInForce(NamedTuple):
    """A pin, with the tests of whether it is the chooser's own, and of whether its condition also holds."""

    value: Formula
    is_own: Formula
    applies: Formula


@dataclass
class ChoiceLowering:
    """One `choose`. `value` lowers an expression where it stands, and `condition` a pin's test over its readings."""

    node: tree.ChooseExpr
    code: BlockBuilder
    memory: Addressing
    options: CompileOptions
    value: Callable[[tree.Expr], Formula]
    condition: Callable[[Pin, dict[str, Formula]], Formula]
    rival: Callable[[Formula], Formula]  # the foe that a fighter's choice here concerns

    def result(self) -> Formula:
        code, node = self.code, self.node
        if self.options.mode is RunMode.TABLE:
            # After an edit, the table comes back here to see anew what is open.
            code.emit(ir.EmitSignal("choice", ()))
        who = self.held(node.chooser)
        named = [(option, self.held(test)) for option, test in node.options]
        offered = _OpenOptions(named, tuple(map(self.held, node.span or ())), [])
        named_usual = self.held(node.usual) if node.usual else UNPINNED
        pins = list(self.pins(who))
        self.insist_on_an_option(who, offered.has_one_open())
        for pin, in_force in pins:
            if pin.bars:
                self._bar(offered, pin.value, in_force.applies)
        usual = self._usual(offered, named_usual)
        picked = self._pinned(offered, who, usual, [in_force for pin, in_force in pins if not pin.bars])
        self._ask_or_settle(offered, who, usual, picked)
        self.narrate(who, code.read(picked), offered.has_several_open())
        if self.options.detailed:
            self.count(who, *self._place_of(code.read(picked)))
        return code.read(picked)

    @property
    def declared(self) -> DeclaredChoice:
        return self.memory.vocabulary.choices[self.node.choice]

    @property
    def is_packs_own(self) -> bool:
        return not isinstance(self.node.place, LibraryPlace)

    @property
    def may_ask(self) -> bool:
        return self.options.asks and self.declared.asked

    def insist_on_an_option(self, who: Formula, has_one: Formula) -> None:
        parts = (
            f'The choice "{self.node.choice}" came up for ',
            FIGHTER,
            " with no option open. Give it one that always is.",
        )
        self.code.insist(has_one, Message("fault", "", parts, self.node.place), who)

    def narrate(self, who: Formula, option: Formula, had_several: Formula) -> None:
        if self.options.narrated and self.is_packs_own:
            chose = self.code.message(Message("chose", self.node.choice, (FIGHTER, self.declared.type)))
            self.code.emit(ir.EmitMessage(chose, (who, option), had_several))

    def report_pin(self, who: Formula, value: Formula, is_open: Formula) -> None:
        if self.options.mode in (RunMode.ODDS, RunMode.SOLVE):
            self.code.emit(ir.EmitMessage(self.code.message(Message("pin", self.node.choice)), (who, value), is_open))

    def readings(self, who: Formula) -> tuple[tuple[str, Formula], ...]:
        """The circumstances that whoever is asked wants to see."""
        wanted = [name for name in self.node.reads if (self.node.choice, name) in self.options.reads]
        other = [(OTHER_FIGHTER, self.code.hold(self.rival(who)))] if self.options.learning else []
        return *other, *((name, self.code.atom(self.value(self.node.reads[name]))) for name in wanted)

    def count(self, who: Formula, place: Formula, options: int) -> None:
        """Adds one to a total that is kept for each step of a day, each fighter, and each option."""
        if self.is_packs_own:
            seat = self.memory.index(who, self.memory.stored("_step", 0))
            size = max(1, len(self.options.day)) * self.options.count * options
            self.code.add_to_total(
                f"choice {self.node.choice}", size, build("add", build("mul", seat, options), place), 1
            )

    def _place_of(self, option: Formula) -> tuple[Formula, int]:
        """An option's place among all that the choice can have, and how many those are. No comes before yes."""
        type = self.declared.type
        if type == NUMBER:
            within = build("min", build("max", option, COUNTED_NUMBERS[0]), COUNTED_NUMBERS[-1])
            return build("sub", within, COUNTED_NUMBERS[0]), len(COUNTED_NUMBERS)
        if type == YES_NO:
            return option, 2
        place: Formula = 0
        for at, word in enumerate(type.options):
            place = build("pick", build("eq", option, self.memory.vocabulary.words.number(word)), at, place)
        return place, len(type.options)

    def held(self, node: tree.Expr) -> Formula:
        return self.code.hold(self.value(node))

    def pins(self, who: Formula) -> Iterator[tuple[Pin, PinInForce]]:
        """Each pin of the scenario's lists that could be this fighter's."""
        node = self.node
        own_list = self.memory.stored(f"_pin_list {node.choice}", who)
        for number, pins in enumerate(self.options.pin_lists, start=1):
            is_own = build("eq", own_list, number)
            if pins[0].choice != node.choice or is_own == 0:
                continue
            for pin in pins:
                holds: Formula = 1
                if pin.condition:
                    holds = self.condition(pin, {name: self.held(value) for name, value in node.reads.items()})
                yield pin, PinInForce(pin.value, is_own, self.code.hold(logical_and(is_own, holds)))

    def _bar(self, offered: _OpenOptions, value: int, applies: Formula) -> None:
        """Shuts an option, unless it is the only one left."""
        others = [pair for pair in offered.named if pair[0] != value]
        without = _OpenOptions(others, offered.span, [*offered.bars, (value, 1)])
        shuts = self.code.hold(logical_and(applies, without.has_one_open()))
        if offered.span:
            offered.bars.append((value, shuts))
        for at, (option, test) in enumerate(offered.named):
            if option == value:
                offered.named[at] = option, self.code.hold(logical_and(test, build("not", shuts)))

    def _usual(self, offered: _OpenOptions, named: Formula) -> int:
        """The register of the usual option: the one that the rules name if it is open, or else the first that is."""
        code, candidates = self.code, offered.candidates()
        usual = code.new_register()
        code.set(usual, candidates[-1][0])
        for value, is_open in [*reversed(candidates[:-1]), (named, offered.is_open(named))]:
            code.set(usual, build("pick", is_open, value, code.read(usual)))
        return usual

    def _pinned(self, offered: _OpenOptions, who: Formula, usual: int, pins: list[PinInForce]) -> int:
        """The register of the first pinned option that is open, which holds UNPINNED if there is none."""
        code, choice = self.code, self.node.choice
        plain = PinInForce(code.hold(self.memory.stored(f"_pin {choice}", who)), 1, 1)
        picked = code.new_register()
        code.set(picked, UNPINNED)
        for value, is_own, applies in reversed([plain, *pins]):
            is_usual = build("eq", value, PINNED_TO_USUAL)
            is_open = code.atom(logical_and(is_own, logical_or(offered.is_open(value), is_usual)))
            self.report_pin(who, value, is_open)
            taken = build("pick", is_usual, code.read(usual), value)
            code.set(picked, build("pick", logical_and(is_open, applies), taken, code.read(picked)))
        return picked

    def _ask_or_settle(self, offered: _OpenOptions, who: Formula, usual: int, picked: int) -> None:
        """Without a pin, a fighter who decides is asked, and any other takes the usual option."""
        code, node = self.code, self.node
        is_free = build("eq", code.read(picked), UNPINNED)
        is_asked = logical_and(self.memory.stored("_decides", who), is_free) if self.may_ask else 0
        if self.options.mode is RunMode.SAMPLE:
            is_asked = logical_and(is_asked, offered.has_several_open())
        ask, settle, done = JumpLabel(), JumpLabel(), JumpLabel()
        code.branch(is_asked, ask, settle)
        if code.enter(ask):
            named, bars, shown = tuple(offered.named), tuple(offered.bars), self.readings(who)
            code.emit(ir.AskChoice(picked, node.choice, who, code.read(usual), named, offered.span, bars, shown))
            code.known.pop(picked, None)
            code.jump(done)
        if code.enter(settle):
            code.set(picked, build("pick", is_free, code.read(usual), code.read(picked)))
        code.enter(done)
