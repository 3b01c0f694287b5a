"""Writes out an `if` or a loop, leaving out the ways that are known not to be taken."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from quintain import limits
from quintain.errors import Place
from quintain.language import program as flat
from quintain.language import tree
from quintain.language.builder import Label
from quintain.language.formulas import Formula, build, register
from quintain.language.frames import Frame
from quintain.language.layout import FOREVER, Mode

if TYPE_CHECKING:
    from quintain.language.lowering import Lowering

_TOO_LONG = f"This loop passes the limit of {limits.LOOP_TURNS:,} turns."
_FEW_ENOUGH_TO_WRITE_OUT = 12


def write_if(lowering: Lowering, node: tree.If, frame: Frame) -> None:
    code, done = lowering.code, Label()
    for arm in node.arms():
        test, rest = lowering.value(arm.test, frame), arm.otherwise
        if not isinstance(test, int):
            passed, failed = Label(), Label()
            code.branch(test, passed, failed)
            code.enter(passed)
            lowering.block(arm.then, frame)
            code.jump(done)
            code.enter(failed)
        elif test:
            rest = arm.then
            break
    lowering.block(rest, frame)
    if done.sources:
        code.enter(done)


def write_loop(lowering: Lowering, node: tree.Loop, frame: Frame) -> None:
    code, shape, done = lowering.code, lowering.shape, Label()
    changed = [*(frame.registers[name] for name in node.changes), *frame.changed_by_yield]

    def one_turn(item: Formula) -> None:
        frame.loops.append((Label(), done))
        lowering.assign(node.name, item, frame)
        lowering.block(node.body, frame)
        code.enter(frame.loops.pop()[0])

    if isinstance(node.over, tree.Call):
        lowering.call(node.over.function, lowering.values(node.over.arguments, frame), frame, one_turn, changed)
    elif node.over:
        start, stop = map(code.hold, lowering.values(node.over, frame))
        _count(lowering, start, stop, one_turn, done, changed, node.place)
    elif lowering.settings["_two"] or (shape.mode is Mode.ODDS and shape.count <= _FEW_ENOUGH_TO_WRITE_OUT):
        for seat in range(shape.count):
            one_turn(seat)
    else:
        _count(lowering, 0, shape.count, one_turn, done, changed, None)
    code.enter(done)


def _count(
    lowering: Lowering,
    start: Formula,
    stop: Formula,
    one_turn: Callable[[Formula], None],
    done: Label,
    changed: Sequence[int],
    place: Place | None,
) -> None:
    code = lowering.code
    turns = build("sub", stop, start)
    if isinstance(turns, int) and turns <= 1:
        if turns == 1:
            one_turn(start)
        return
    if place:
        code.insist(build("le", turns, limits.LOOP_TURNS), tree.Topic("limit", "", (_TOO_LONG,), place))
    if not code.block:
        return
    counter, body = code.new_register(), Label()
    code.set(counter, start)
    top = code.start_loop([counter, *changed])
    code.branch(1 if stop == FOREVER else build("lt", register(counter), stop), body, done)
    code.enter(body)
    one_turn(register(counter))
    code.set(counter, build("add", register(counter), 1))
    code.finish(flat.Jump(top, counted=place is not None))
