"""What a net sees at a choice. Nothing here is written for a game: it is whatever the program still has a use for."""

from typing import NamedTuple

from quintain.compiler.ir.layout import OTHER_FIGHTER
from quintain.compiler.ir.program import Program
from quintain.compiler.types import FIGHTER
from quintain.runtime.native.asking import OPERANDS, AskingAssembler, registers_in
from quintain.solvers.learning.loops import tables as t

MOST_INPUTS = 200  # at one site
_LIBRARY_STATE = ("_back", "_engaged", "_swapped", "_shots", "_withdrawn", "_fallen")
_NO_INPUTS = ("_open ", "_endurance_left", "_result")


class NetInput(NamedTuple):
    """A cell of `work`, counted from that of its owner's seat or side. Inputs with one key share their weights."""

    cell: int
    owner: int
    key: object


def site_inputs(assembler: AskingAssembler, number: int) -> tuple[list[NetInput], list[NetInput]]:
    """The inputs of a site's choice, and those of each candidate if it is among fighters."""
    program, (step, _, live) = assembler.program, assembler.sites[number]
    slots, size = program.registers, program.layout.size

    def notes(*cells: int) -> list[NetInput]:
        return [NetInput(slots + cell, t.ANYONES, (cell, "note")) for cell in cells]

    first_read = slots + OPERANDS + len(step.operands()) - len(step.reads)
    own = notes(t.USUAL_OUTPUT)
    own += [
        NetInput(first_read + at, t.ANYONES, name) for at, (name, _) in enumerate(step.reads) if name != OTHER_FIGHTER
    ]
    own += [NetInput(cell, t.ANYONES, (number, cell, "variable")) for cell in registers_in(live >> size << size)]
    candidate = notes(t.CANDIDATE_KIND, t.CANDIDATE_DISTANCE, t.IS_USUAL, t.IS_SELF)
    if is_party := not program.options.is_duel:
        own += notes(t.OTHER_KIND, t.OTHER_DISTANCE, *range(t.SIDE_STANDING, t.KIND_HEALTH + t.MOST_KINDS))
    for name, region in program.layout.columns.items():
        if name.startswith(_NO_INPUTS) or name.endswith("[]") or not region.mask & live:
            continue
        owners = _owners(program, name) if region.mask & assembler.in_memory and is_party else None
        if owners is None:
            own += [NetInput(cell, t.ANYONES, (cell, t.ANYONES)) for cell in registers_in(region.mask & live)]
        for owner in owners or ():
            (candidate if owner == t.CANDIDATES else own).append(NetInput(region.start, owner, (region.start, owner)))
    is_among_fighters = program.vocabulary.choices[step.choice].type == FIGHTER
    return own[:MOST_INPUTS], candidate[:MOST_INPUTS] if is_among_fighters else []


def _owners(program: Program, name: str) -> tuple[int, ...] | None:
    """Whose cells of a region a fighter in a party sees; None for all of them."""
    vocabulary = program.vocabulary
    if of := vocabulary.owners.get(name.partition(".")[0]):
        return (t.ANYONES,) if of == "fight" else (t.OWN_SIDES, t.OTHER_SIDES)
    if name in vocabulary.fighter.columns or name in _LIBRARY_STATE or name.startswith("_turns_left "):
        return t.CHOOSERS, t.OTHERS, t.CANDIDATES
    return ()
