"""Short ways to build checked values."""

from collections.abc import Sequence

from quintain.errors import Place
from quintain.language import tree
from quintain.language.kinds import NUMBER, YES_NO, Type

YES = tree.Constant(YES_NO, 1)
NO = tree.Constant(YES_NO, 0)


def number(value: int) -> tree.Value:
    return tree.Constant(NUMBER, value)


def compute(name: str, *operands: tree.Value, type: Type = NUMBER, place: Place | None = None) -> tree.Value:
    return tree.Operation(type, name, operands, place)


def compare(name: str, *operands: tree.Value) -> tree.Value:
    return tree.Operation(YES_NO, name, operands)


def both(one: tree.Value, other: tree.Value) -> tree.Value:
    return compute("pick", one, other, NO, type=YES_NO)


def any_of(tests: Sequence[tree.Value]) -> tree.Value:
    """Tried from the left. Halving keeps a long list from nesting deeply."""
    if len(tests) <= 1:
        return tests[0] if tests else NO
    half = len(tests) // 2
    return compute("pick", any_of(tests[:half]), YES, any_of(tests[half:]), type=YES_NO)


def all_of(tests: Sequence[tree.Value]) -> tree.Value:
    if len(tests) <= 1:
        return tests[0] if tests else YES
    half = len(tests) // 2
    return both(all_of(tests[:half]), all_of(tests[half:]))


def retyped(value: tree.Value, type: Type) -> tree.Value:
    return tree.Operation(type, "same", (value,))
