"""Lowers a choice among rows or fighters, in one pass over those that the rules offer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from quintain.compiler.ir import program as ir
from quintain.compiler.ir.formulas import Formula, build, logical_and, region_entry, register
from quintain.compiler.ir.layout import RunMode
from quintain.compiler.lowering.builder import JumpLabel
from quintain.compiler.lowering.choices import ChoiceLowering, PinInForce, any_true
from quintain.compiler.vocabulary import PICKING_RULES, PINNED_BY_RULE, PINNED_TO_USUAL, ROW_NUMBER, ROW_WORD, UNPINNED

_SELF = PINNED_BY_RULE + PICKING_RULES.index("self")


@dataclass
class ListedChoiceLowering(ChoiceLowering):
    """One such `choose`. `each_offer` lowers its loop, given what to do with an option and the registers that sets.

    An option's *key* is what a pin holds: a row's name, or a fighter's seat. A register that remembers an option holds
    one more than it, so that 0 is none.
    """

    each_offer: Callable[[Callable[[Formula], None], Sequence[int]], None]
    call: Callable[[str, Sequence[Formula]], Formula]

    def result(self) -> Formula:
        code, node = self.code, self.node
        if self.options.mode is RunMode.TABLE and self.is_packs_own:
            code.emit(ir.EmitSignal("choice", ()))
        who = self.held(node.chooser)
        usual = PinInForce(self.held(node.usual) if node.usual else UNPINNED, 1, 1)
        listed = list(self.pins(who))
        plain = PinInForce(code.hold(self.memory.stored(f"_pin {node.choice}", who)), 1, 1)
        pins = [plain, *(in_force for pin, in_force in listed if not pin.bars)]
        bars = [in_force for pin, in_force in listed if pin.bars]
        seen, first, (*found, found_usual) = self._search(who, [*pins, usual], bars)
        self.insist_on_an_option(who, build("ne", first, 0))
        usual_option = code.hold(_or_else(found_usual, first))
        picked = code.new_register()
        code.set(picked, 0)
        for pin, option in reversed(list(zip(pins, found, strict=True))):
            self.report_pin(who, pin.value, logical_and(pin.is_own, build("ne", option, 0)))
            taken = build("pick", build("eq", pin.value, PINNED_TO_USUAL), usual_option, option)
            code.set(picked, build("pick", pin.applies, _or_else(taken, code.read(picked)), code.read(picked)))
        if self.may_ask:
            self._ask(who, usual_option, picked, seen)
        result = code.hold(build("sub", _or_else(code.read(picked), usual_option), 1))
        self.narrate(who, self._key(result), build("lt", 1, seen))
        if self.options.detailed:
            self.count(who, self._place(result), len(self.declared.type.options) or self.options.count)
        return result

    def _column(self, name: str) -> int:
        return self.memory.vocabulary.tables[self.declared.table].columns[name].offset

    def _key(self, option: Formula) -> Formula:
        table = self.declared.table
        return self.memory.cell(table, self._column(ROW_WORD), option) if table else option

    def _place(self, option: Formula) -> Formula:
        table = self.declared.table
        return build("sub", self.memory.cell(table, self._column(ROW_NUMBER), option), 1) if table else option

    def _keys(self) -> dict[int, int]:
        """By its place, the key of every option that could ever be offered."""
        if not self.declared.table:
            return {seat: seat for seat in range(self.options.count)}
        numbers = self.memory.possible(self.declared.table, self._column(ROW_NUMBER))
        names = enumerate(self.declared.type.options)
        return {at: self.memory.vocabulary.words.number(name) for at, name in names if numbers & {at + 1, None}}

    def _search(
        self, who: Formula, wanted: list[PinInForce], bars: list[PinInForce]
    ) -> tuple[Formula, Formula, list[Formula]]:
        """How many options are open, the first of them or else the first that is barred, and what each pin finds."""
        code = self.code
        registers = [code.new_register() for _ in range(3 + len(wanted))]
        seen, first, first_barred, *found = registers
        for number in registers:
            code.set(number, 0)
        marks = self.memory.layout.regions[f"_open {self.node.choice}"] if self.may_ask else None
        for place in self._keys() if marks else ():
            assert marks
            code.store(marks, place, 0)

        def offer(option: Formula) -> None:
            key, remembered = code.hold(self._key(option)), build("add", option, 1)
            is_barred = any_true(logical_and(bar.applies, _names(bar.value, who, key)) for bar in bars)
            if bars:
                code.set(first_barred, _or_else(code.read(first_barred), remembered))
            is_open, done = JumpLabel(), JumpLabel()
            code.branch(is_barred, done, is_open)
            if code.enter(is_open):
                code.set(seen, build("add", code.read(seen), 1))
                code.set(first, _or_else(code.read(first), remembered))
                if marks:
                    code.store(marks, self._place(option), remembered)
                for pin, best in zip(wanted, found, strict=True):
                    self._consider(pin, best, who, option, key, code.read(seen))
            code.enter(done)

        self.each_offer(offer, registers)
        return code.read(seen), code.hold(_or_else(code.read(first), code.read(first_barred))), [*map(code.read, found)]

    def _consider(self, pin: PinInForce, best: int, who: Formula, option: Formula, key: Formula, seen: Formula) -> None:
        """Remembers the option if it is the first that the pin names, or if the pin's rule prefers it."""
        code, remembered = self.code, build("add", option, 1)
        if pin.value in (UNPINNED, PINNED_TO_USUAL):
            return
        code.set(
            best, build("pick", _names(pin.value, who, key), _or_else(code.read(best), remembered), code.read(best))
        )
        is_rule = logical_and(
            build("lt", _SELF, pin.value), build("lt", pin.value, PINNED_BY_RULE + len(PICKING_RULES))
        )
        by_rule, done = JumpLabel(), JumpLabel()
        code.branch(logical_and(is_rule, pin.applies), by_rule, done)
        if code.enter(by_rule):
            rivals = [who, who] if self.declared.table else [option, build("max", build("sub", code.read(best), 1), 0)]
            is_preferred = self.call("_is_preferred", [build("sub", pin.value, PINNED_BY_RULE), who, *rivals, seen])
            code.set(best, build("pick", is_preferred, remembered, code.read(best)))
        code.enter(done)

    def _ask(self, who: Formula, usual: Formula, picked: int, seen: Formula) -> None:
        code, marks, keys = self.code, self.memory.layout.regions[f"_open {self.node.choice}"], self._keys()
        is_free = logical_and(build("eq", code.read(picked), 0), build("lt", 1, seen))
        ask, done = JumpLabel(), JumpLabel()
        code.branch(logical_and(self.memory.stored("_decides", who), is_free), ask, done)
        if code.enter(ask):
            answer = code.new_register()
            options = tuple((key, region_entry(marks, place)) for place, key in keys.items())
            usual_key = self._key(build("sub", usual, 1))
            code.emit(ir.AskChoice(answer, self.node.choice, who, usual_key, options, reads=self.readings(who)))
            for key, mark in options if self.declared.table else ():
                is_meant = logical_and(build("eq", register(answer), key), build("ne", mark, 0))
                code.set(picked, build("pick", is_meant, mark, code.read(picked)))
            if not self.declared.table:
                code.set(picked, build("add", register(answer), 1))
        code.enter(done)


def _or_else(remembered: Formula, otherwise: Formula) -> Formula:
    return build("pick", build("ne", remembered, 0), remembered, otherwise)


def _names(pin: Formula, who: Formula, key: Formula) -> Formula:
    return build("eq", key, build("pick", build("eq", pin, _SELF), who, pin))
