"""Writes out one choice: its bars, its pins, its usual option, and the pause if whoever runs the program decides."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial, reduce
from typing import TYPE_CHECKING

from quintain.errors import Place
from quintain.language import program as flat
from quintain.language import tree
from quintain.language.builder import Label
from quintain.language.formulas import Formula, both, build, entry, one_of, register
from quintain.language.frames import Frame
from quintain.language.kinds import FIGHTER
from quintain.language.layout import PINNED_TO_USUAL, UNPINNED, Mode, Pin
from quintain.language.vocabulary import Snippet

if TYPE_CHECKING:
    from quintain.language.lowering import Lowering


@dataclass
class _Options:
    named: list[tuple[int, Formula]]
    span: tuple[Formula, ...]
    bars: list[tuple[int, Formula]]

    def is_open(self, value: Formula) -> Formula:
        if not self.span:
            return _any(both(build("eq", value, option), test) for option, test in self.named)
        within = both(build("le", self.span[0], value), build("le", value, self.span[1]))
        return reduce(both, (build("not", both(test, build("eq", value, bar))) for bar, test in self.bars), within)

    def candidates(self) -> list[tuple[Formula, Formula]]:
        """Options in order, each with whether it is open; the first open option of all is among them."""
        if not self.span:
            return list(self.named)
        lowest = [build("add", self.span[0], step) for step in range(len(self.bars) + 1)]
        return [(value, self.is_open(value)) for value in lowest]

    def has_one_open(self) -> Formula:
        return _any(test for _, test in self.candidates())


def _any(tests: Iterable[Formula]) -> Formula:
    return reduce(one_of, [0, *tests])


def choose(lowering: Lowering, node: tree.Choose, frame: Frame) -> Formula:
    code, shape = lowering.code, lowering.shape

    def held(value: tree.Value) -> Formula:
        return code.hold(lowering.value(value, frame))

    if shape.mode is Mode.TABLE:
        # After an edit, the table comes back here to see anew what is open.
        code.emit(flat.Signal("choice", ()))
    who = held(node.chooser)
    options = _Options([(option, held(test)) for option, test in node.options], tuple(map(held, node.span or ())), [])
    named_usual = held(node.usual) if node.usual else UNPINNED
    pins = _pins_in_force(lowering, node, frame, who)
    none_open = f'The choice "{node.choice}" came up with no option open. Give it one that always is.'
    code.insist(options.has_one_open(), tree.Topic("fault", "", (none_open,), node.place))
    for pin, _, applies in pins:
        if pin.bars:
            _bar(lowering, options, pin.value, applies)

    usual = code.new_register()
    candidates = options.candidates()
    code.set(usual, candidates[-1][0])
    for value, is_open in [*reversed(candidates[:-1]), (named_usual, options.is_open(named_usual))]:
        code.set(usual, build("pick", is_open, value, code.read(usual)))

    simple = code.hold(lowering.memory.stored(f"_pin {node.choice}", who))
    tries: list[tuple[Formula, Formula, Formula]] = [
        (pin.value, own, applies) for pin, own, applies in pins if not pin.bars
    ]
    picked = code.new_register()
    code.set(picked, UNPINNED)
    for value, own, applies in reversed([(simple, 1, 1), *tries]):
        is_usual = build("eq", value, PINNED_TO_USUAL)
        is_open = code.atom(both(own, one_of(options.is_open(value), is_usual)))
        if shape.mode in (Mode.ODDS, Mode.SOLVE):
            code.emit(flat.Note(code.topic(tree.Topic("pin", node.choice)), (who, value), is_open))
        taken = build("pick", is_usual, code.read(usual), value)
        code.set(picked, build("pick", both(is_open, applies), taken, code.read(picked)))

    is_free = build("eq", code.read(picked), UNPINNED)
    may_ask = shape.mode in (Mode.SOLVE, Mode.TABLE) and node.choice != "focus"
    ask, settle, done = Label(), Label(), Label()
    code.branch(both(lowering.memory.stored("_decides", who), is_free) if may_ask else 0, ask, settle)
    if code.enter(ask):
        wanted = {name: value for name, value in node.reads.items() if (node.choice, name) in shape.reads}
        shown = [(name, code.atom(lowering.value(value, frame))) for name, value in wanted.items()]
        named, bars = tuple(options.named), tuple(options.bars)
        code.emit(flat.Choose(picked, node.choice, who, code.read(usual), named, options.span, bars, tuple(shown)))
        code.known.pop(picked, None)
        code.jump(done)
    if code.enter(settle):
        code.set(picked, build("pick", is_free, code.read(usual), code.read(picked)))
    code.enter(done)
    if shape.narrated and node.choice != "focus":
        topic = tree.Topic("chose", node.choice, (FIGHTER, node.type))
        code.emit(flat.Note(code.topic(topic), (who, code.read(picked)), _several_are_open(options)))
    return code.read(picked)


def ask_target(lowering: Lowering, chooser: Formula, usual: Formula) -> Formula:
    marks = lowering.layout.regions["_open"]
    target = lowering.code.new_register()
    options = tuple((seat, entry(marks, seat)) for seat in range(marks.size))
    lowering.code.emit(flat.Choose(target, "target", chooser, usual, options))
    return register(target)


def _pins_in_force(
    lowering: Lowering, node: tree.Choose, frame: Frame, who: Formula
) -> list[tuple[Pin, Formula, Formula]]:
    """Each pin that could be this fighter's: whether it is, and whether its condition also holds."""
    code = lowering.code
    policy = lowering.memory.stored(f"_policy {node.choice}", who)
    found = []
    for number, pins in enumerate(lowering.shape.policies, start=1):
        own = build("eq", policy, number)
        if pins[0].choice != node.choice or own == 0:
            continue
        for pin in pins:
            holds: Formula = 1
            if pin.condition:
                condition = lowering.rules.pin_condition(pin.choice, Snippet(pin.condition, Place(pin.text)))
                readings = {name: code.hold(lowering.value(value, frame)) for name, value in node.reads.items()}
                holds = lowering.value(condition, Frame(frame.function, frame, readings))
            found.append((pin, own, code.hold(both(own, holds))))
    return found


def _bar(lowering: Lowering, options: _Options, value: int, applies: Formula) -> None:
    """Shuts an option, unless it is the only one left."""
    hold = lowering.code.hold
    without = _Options([pair for pair in options.named if pair[0] != value], options.span, [*options.bars, (value, 1)])
    shuts = hold(both(applies, without.has_one_open()))
    if options.span:
        options.bars.append((value, shuts))
    options.named = [
        (option, hold(both(test, build("not", shuts))) if option == value else test) for option, test in options.named
    ]


def _several_are_open(options: _Options) -> Formula:
    if options.span:
        return build("lt", *options.span)
    return build("lt", 1, reduce(partial(build, "add"), (test for _, test in options.named)))
