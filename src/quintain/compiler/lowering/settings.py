"""The numbers that are fixed when a program is made, by the names that the library and the checker give them."""

from typing import get_args

from quintain.compiler.check.rules import CheckedRules
from quintain.compiler.ir.layout import FOREVER, CompileOptions, DayStepKind, RunMode, StateLayout, endurance_region


def compile_settings(rules: CheckedRules, options: CompileOptions, layout: StateLayout) -> dict[str, int]:
    vocabulary, mode = rules.vocabulary, options.mode
    rulings = {f"ruling {name}": vocabulary.words.number(value) for name, value in options.rulings}
    lengths = dict.fromkeys((f"_keeps _turns_left {name}" for name in vocabulary.conditions), 0)
    sizes = {f"_keeps {name}": region.size for name, region in layout.regions.items()}
    kinds = get_args(DayStepKind)
    settings = {
        "_count": options.count,
        "_is_duel": options.is_duel,
        "_first_fall_ends_it": options.is_duel and not any(map(rules.replaces, ("on_fall", "defeated", "victorious"))),
        "_odds": mode is RunMode.ODDS,
        "_solving": mode is RunMode.SOLVE,
        "_table": mode is RunMode.TABLE,
        "_counts_endurance": endurance_region(vocabulary, options) == "_endurance_left",
        "_swaps": options.swaps,
        "_one_attack": options.one_attack,
        "_a_factored": options.health_factored[0],
        "_b_factored": options.health_factored[1],
        "_every_round": vocabulary.initiative_every_round,
        "_below_zero": vocabulary.below_zero,
        "_own_falls": rules.has_own_falls,
        "_revives": any(("library function", name) in rules.used for name in ("revive", "restore")),
        "_learning": options.learning,
        "_detailed": options.detailed,
        "_is_day": bool(options.day),
        "_steps": max(1, len(options.day)),
        "_plan": sum(kinds.index(kind) * len(kinds) ** at for at, kind in enumerate(options.day)),
        "_lookups": layout.lookups,
        "_forever": FOREVER,
    }
    return rulings | lengths | sizes | settings
