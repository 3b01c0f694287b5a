"""The checked tree to a flat program. Every call is written out in place, and whatever is known is worked out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from quintain.errors import LimitError
from quintain.language import choosing, flow, tree
from quintain.language import program as flat
from quintain.language.builder import Builder, Label
from quintain.language.checker import Rules
from quintain.language.formulas import Formula, build, register
from quintain.language.frames import Frame
from quintain.language.kinds import FACES, NOTHING
from quintain.language.layout import FOREVER, Layout, Mode, Shape, left_in
from quintain.language.memory import Memory

_PARTS_A_CALL = 10


class Lowering:
    def __init__(self, rules: Rules, shape: Shape, sheet: Sequence[int | None] | None) -> None:
        vocabulary = rules.vocabulary
        self.rules = rules
        self.shape = shape
        self.layout = Layout(vocabulary, rules.changed, shape.count)
        self.memory = Memory(vocabulary, self.layout, shape.count, sheet)
        self.code = Builder(self.layout.size)
        self.settings = {f"ruling {name}": vocabulary.words.number(value) for name, value in shape.rulings} | {
            "_count": shape.count,
            "_two": shape.count <= 2 and shape.mode is not Mode.TABLE,
            "_odds": shape.mode is Mode.ODDS,
            "_solving": shape.mode is Mode.SOLVE,
            "_table": shape.mode is Mode.TABLE,
            "_counts_endurance": left_in(vocabulary, shape) == "_left",
            "_swaps": shape.swaps,
            "_one_attack": shape.one_attack,
            "_a_apart": shape.apart[0],
            "_b_apart": shape.apart[1],
            "_every_round": vocabulary.initiative_every_round,
            "_by_sides": "first_side_leads" in rules.definitions,
            "_lookups": self.layout.lookups,
            "_forever": FOREVER,
        }

    def program(self) -> flat.Program:
        function = self.rules.entries[self.shape.entry]
        result = self.call(function, [0] * len(function.parameters), None)
        code = self.code
        code.finish(flat.End(() if function.result == NOTHING else (result,)))
        return flat.Program(
            self.rules.vocabulary, self.shape, self.layout, code.blocks, [*code.topics], code.registers + 1
        )

    def value(self, node: tree.Value, frame: Frame) -> Formula:
        self.code.spend()
        match node:
            case tree.Constant():
                return node.number
            case tree.Local():
                return (
                    frame.bound[node.name] if node.name in frame.bound else self.code.read(frame.registers[node.name])
                )
            case tree.Operation():
                try:
                    return self._operation(node, frame)
                except LimitError as error:
                    error.place = error.place or node.place
                    raise
            case tree.Cell():
                return self.memory.cell(node.table, node.offset, self.value(node.owner, frame))
            case tree.Stored():
                return self.memory.stored(node.region, self.value(node.index, frame))
            case tree.Setting():
                return int(self.settings[node.name])
            case tree.Call():
                return self.call(node.function, self.values(node.arguments, frame), frame)
            case tree.Bind():
                frame.bound[node.name] = self.code.hold(self.value(node.value, frame))
                return frame.bound[node.name]
            case tree.Roll():
                return self._roll(node, frame)
            case tree.AskTarget():
                return choosing.ask_target(self, *self.values((node.chooser, node.usual), frame))
        assert isinstance(node, tree.Choose)
        return choosing.choose(self, node, frame)

    def values(self, nodes: Sequence[tree.Value], frame: Frame) -> list[Formula]:
        """From left to right: a value is held if working out a later one could change it."""
        last_impure = max((n for n, node in enumerate(nodes) if not tree.is_pure(node)), default=0)
        return [
            self.code.hold(self.value(node, frame)) if n < last_impure else self.value(node, frame)
            for n, node in enumerate(nodes)
        ]

    def _operation(self, node: tree.Operation, frame: Frame) -> Formula:
        if node.name == "same":
            return self.value(node.operands[0], frame)
        if node.name == "pick":
            return self._pick(node, frame)
        operands = [self.value(o, frame) for o in node.operands] if node.pure else self.values(node.operands, frame)
        return build(node.name, *operands, self.code.site(node.place)) if node.place else build(node.name, *operands)

    def _pick(self, node: tree.Operation, frame: Frame) -> Formula:
        code = self.code
        test = self.value(node.operands[0], frame)
        ways = node.operands[1:]
        if isinstance(test, int):
            return self.value(ways[0 if test else 1], frame)
        if all(map(tree.is_pure, ways)):
            return build("pick", test, *(self.value(way, frame) for way in ways))
        result, labels, done = code.new_register(), (Label(), Label()), Label()
        code.branch(test, *labels)
        for label, way in zip(labels, ways, strict=True):
            if code.enter(label):
                code.set(result, self.value(way, frame))
                code.jump(done)
        code.enter(done)
        return code.read(result)

    def _roll(self, node: tree.Roll, frame: Frame) -> Formula:
        dice, roller, *handling = self.values((node.dice, node.roller, *node.handling), frame)
        target = self.code.new_register()
        term = flat.Term(1, dice, tuple(handling))
        site = self.code.site(node.place, name=node.label)
        self.code.emit(flat.Roll(target, (term,), site, roller if self.shape.narrated else -1, node.type == FACES))
        return register(target)

    def call(
        self,
        function: tree.Function,
        arguments: Sequence[Formula],
        caller: Frame | None,
        on_yield: Callable[[Formula], None] | None = None,
        changed_by_yield: Sequence[int] = (),
    ) -> Formula:
        code = self.code
        code.spend(_PARTS_A_CALL)
        frame = Frame(function, caller, on_yield=on_yield, changed_by_yield=changed_by_yield)
        if function.formula is not None:
            frame.bound = dict(zip(function.parameters, arguments, strict=True))
            return self.value(function.formula, frame)
        if function.depth and sum(call.function.name == function.name for call in frame.calls()) > function.depth:
            return 0
        frame.result = code.new_register()
        first_own = code.free
        frame.registers = {name: code.new_register() for name in function.assignments}
        for name, argument in zip(function.parameters, arguments, strict=True):
            # The caller's variables cannot change while it waits, unless it runs again at each yield.
            is_variable = not isinstance(argument, int) and argument.op == "reg" and argument.reads >> self.layout.size
            if is_variable and function.assignments[name] == 1 and not on_yield:
                frame.bound[name] = argument
            else:
                self.assign(name, argument, frame)
        self.block(function.body, frame)
        code.enter(frame.exit)
        code.free = first_own
        for number in frame.registers.values():
            self.memory.slots.pop(number, None)
        return code.read(frame.result)

    def assign(self, name: str, value: Formula, frame: Frame) -> None:
        if isinstance(value, int) and frame.function.assignments[name] == 1:
            frame.bound[name] = value
        else:
            frame.bound.pop(name, None)
            self.code.set(frame.registers[name], value)
            if frame.function.assignments[name] == 1 and (slot := self.memory.slot_of(value)) is not None:
                self.memory.slots[frame.registers[name]] = slot
            else:
                self.memory.slots.pop(frame.registers[name], None)

    def block(self, statements: Iterable[tree.Statement], frame: Frame) -> None:
        code = self.code
        for statement in statements:
            if not code.block:
                return
            first_own = code.free
            self._statement(statement, frame)
            code.free = first_own

    def _statement(self, node: tree.Statement, frame: Frame) -> None:
        code = self.code
        match node:
            case tree.Assign():
                self.assign(node.name, self.value(node.value, frame), frame)
            case tree.If():
                flow.write_if(self, node, frame)
            case tree.Store():
                value, index = self.values((node.value, node.index), frame)
                region = self.layout.regions[node.region]
                code.emit(
                    flat.Set(region.start + index, value) if isinstance(index, int) else flat.Put(region, index, value)
                )
            case tree.Do():
                self.value(node.value, frame)
            case tree.Tell():
                self._tell(node, frame)
            case tree.Return():
                if node.value:
                    code.set(frame.result, self.value(node.value, frame))
                for call in frame.calls():
                    if node.function in ("", call.function.name):
                        code.jump(call.exit)
            case tree.Loop():
                flow.write_loop(self, node, frame)
            case tree.Break():
                code.jump(frame.loops[-1][node.whole_loop])
            case tree.Yield():
                assert frame.on_yield
                frame.on_yield(self.value(node.value, frame))
            case tree.Signal("_signal_end"):
                code.finish(flat.End(tuple(self.values(node.values, frame))))
            case tree.Signal():
                code.emit(flat.Signal(node.name.removeprefix("_signal_"), tuple(self.values(node.values, frame))))

    def _tell(self, node: tree.Tell, frame: Frame) -> None:
        kind, is_odds = node.topic.kind, self.shape.mode is Mode.ODDS
        if kind == "refusal":
            self.code.finish(flat.Fail(self.code.topic(node.topic), tuple(self.values(node.values, frame))))
        elif {"tally": is_odds, "fired": self.shape.mode is not Mode.SAMPLE}.get(kind, self.shape.narrated):
            self.code.emit(flat.Note(self.code.topic(node.topic), tuple(self.values(node.values, frame))))
        else:
            self.values([value for value in node.values if not tree.is_pure(value)], frame)
