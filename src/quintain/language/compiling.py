"""Checked rules to a finished program."""

from collections.abc import Sequence

from quintain.language.checker import Rules
from quintain.language.fusing import fuse_rolls
from quintain.language.layout import Mode, Shape, left_in
from quintain.language.lowering import Lowering
from quintain.language.program import Program
from quintain.language.source import too_deep
from quintain.language.tidying import tidy


def compile_rules(rules: Rules, shape: Shape, sheet: Sequence[int | None] | None = None) -> Program:
    """A program for any sheet of this shape, or a faster one for only those that have the numbers given."""
    try:
        program = Lowering(rules, shape, sheet).program()
    except RecursionError:
        raise too_deep(None) from None
    regions = program.layout.regions
    if shape.mode is Mode.TABLE:
        program.kept = program.shown = (1 << program.layout.size) - 1
    elif shape.mode is Mode.SAMPLE:
        program.kept = regions[left_in(rules.vocabulary, shape)].mask | regions["_round"].mask
    elif shape.mode is Mode.SOLVE:
        # The solver reads the health that it keeps apart, so a rule that changes it must not look needless.
        program.shown = (shape.apart[0] | shape.apart[1] << 1) << regions[rules.vocabulary.health].start
    if shape.keeps_state:
        program.kept = (1 << program.layout.size) - 1
    live = tidy(program)
    if not shape.makes_every_roll:
        fuse_rolls(program, live)
    return program
