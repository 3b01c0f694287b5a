"""The compiler's stages in order, from checked rules to a finished program."""

import os
import sys
from collections.abc import Sequence

from quintain.compiler.check.rules import CheckedRules
from quintain.compiler.deep_work import deep_work
from quintain.compiler.ir.layout import CompileOptions, RunMode, endurance_region
from quintain.compiler.ir.printer import program_text
from quintain.compiler.ir.program import Program
from quintain.compiler.lowering.inlining import Lowering
from quintain.compiler.optimising.dead_code import remove_dead_code
from quintain.compiler.optimising.roll_fusion import fuse_rolls
from quintain.compiler.source import too_deep


@deep_work
def compile_rules(rules: CheckedRules, options: CompileOptions, inputs: Sequence[int | None] | None = None) -> Program:
    """A program for any inputs, or a faster one for only those that have the numbers given."""
    try:
        program = Lowering(rules, options, inputs).program()
    except RecursionError:
        raise too_deep(None) from None
    regions = program.layout.regions
    if options.mode is RunMode.TABLE:
        program.kept = program.shown = (1 << program.layout.size) - 1
    elif options.mode is RunMode.SAMPLE:
        program.kept = regions[endurance_region(rules.vocabulary, options)].mask | regions["_round"].mask
        program.kept |= regions["_fallen"].mask if rules.has_own_falls else 0
    elif options.mode is RunMode.SOLVE:
        # The solver reads the health that it factors out, so a rule that changes it must not look needless.
        first = regions[rules.vocabulary.health].start
        program.shown = sum(1 << first + side for side in (0, 1) if options.health_factored[side])
    if options.keeps_state:
        program.kept = (1 << program.layout.size) - 1
    remove_dead_code(program)
    if not options.makes_every_roll:
        fuse_rolls(program, program.live)
    if os.environ.get("QUINTAIN_PRINT_PROGRAMS"):
        print(program_text(program), file=sys.stderr)
    return program
