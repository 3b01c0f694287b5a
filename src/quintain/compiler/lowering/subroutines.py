"""Functions that are written out once, and jumped to from each call, where any other is inlined."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from quintain.compiler.ir import program as ir
from quintain.compiler.ir.formulas import Formula, build, register
from quintain.compiler.lowering.builder import BlockBuilder
from quintain.compiler.optimising.dead_code import live_at_starts


class _CallSite(NamedTuple):
    """The block that jumps away, the one that it comes back to, and the registers of the code that both are in."""

    start: ir.BasicBlock
    back: int
    pool: list[int]


@dataclass
class _Subroutine:
    """`caller` is the register that holds the number of the call under way. `end` is None if it never returns."""

    pool: list[int]
    parameters: list[int]
    caller: int
    result: int
    entry: int
    end: ir.BasicBlock | None = None
    sites: list[_CallSite] = field(default_factory=list)


class Subroutines:
    """Those of one program. Each has registers of its own, and none is ever entered while it is under way."""

    def __init__(self, code: BlockBuilder) -> None:
        self._code = code
        self._made: dict[Hashable, _Subroutine] = {}

    def call(self, key: Hashable, arguments: Sequence[Formula], body: Callable[[list[Formula]], Formula]) -> Formula:
        """Calls the subroutine with this key. The first time, `body` writes it, given its parameters."""
        code, start = self._code, self._code.block
        if not start:
            return 0
        known, is_new = code.known, key not in self._made
        if is_new:
            pool = [code.unused_register() for _ in range(len(arguments) + 2)]
            self._made[key] = _Subroutine(pool, pool[2:], pool[0], pool[1], len(code.blocks))
        made = self._made[key]
        for target, value in zip((made.caller, *made.parameters), (len(made.sites), *arguments), strict=True):
            code.emit(ir.SetRegister(target, value))
        code.finish(ir.Jump(made.entry))
        if is_new:
            with code.apart(made.pool):
                code.emit(ir.SetRegister(made.result, body([*map(register, made.parameters)])))
                made.end = code.block
        if not made.end:
            code.block = None
            return 0
        made.sites.append(_CallSite(start, code.new_block(), code.pool))
        code.known = known
        result = code.hold(register(made.result))
        code.emit(ir.SetRegister(made.caller, 0))
        code.emit(ir.SetRegister(made.result, 0))
        return result

    def link(self, program: ir.Program) -> None:
        """Gives each subroutine its way back to every call."""
        returning = [made for made in self._made.values() if made.sites]
        if returning and program.options.merges_positions:
            _clear_stale_registers(program, returning)
        for made in returning:
            assert made.end
            made.end.exit = _way_back(program.blocks, made, range(len(made.sites)))


def _way_back(blocks: list[ir.BasicBlock], made: _Subroutine, calls: range) -> ir.Terminator:
    """A binary search among the calls."""
    if len(calls) == 1:
        return ir.Jump(made.sites[calls[0]].back)
    halves = calls[: len(calls) // 2], calls[len(calls) // 2 :]
    blocks += [ir.BasicBlock([], exit) for exit in [_way_back(blocks, made, half) for half in halves]]
    return ir.Branch(build("lt", register(made.caller), halves[1][0]), len(blocks) - 2, len(blocks) - 1)


def _clear_stale_registers(program: ir.Program, subroutines: Sequence[_Subroutine]) -> None:
    """Within a subroutine, whatever any caller needs seems live. Setting the rest to 0 lets equal positions merge."""
    for made in subroutines:
        assert made.end
        made.end.exit = ir.EndRun((register(made.result),))
        for site in made.sites:
            site.start.exit = ir.Branch(0, made.entry, site.back)
    live = live_at_starts(replace(program, kept=(1 << program.layout.size) - 1))
    callers = {made.caller for made in subroutines}
    for made in subroutines:
        assert made.end
        made.end.instructions += [ir.SetRegister(number, 0) for number in made.pool[2:]]
        for site in made.sites:
            site.start.exit = ir.Jump(made.entry)
            stale = (number for number in site.pool if not live[site.back] >> number & 1 and number not in callers)
            site.start.instructions += [ir.SetRegister(number, 0) for number in stale]
