"""Checks calls that give a value: the game's own functions, and roll, choose, min and their like."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from quintain.chance import Handling
from quintain.errors import QuintainError, listed, suggest
from quintain.language import attributes, traits, tree
from quintain.language.kinds import DICE, FACES, FIGHTER, NUMBER, YES_NO, Kind, Type, word_type
from quintain.language.source import Definition, place_of
from quintain.language.values import NO, YES, any_of, compare, compute, number, retyped

if TYPE_CHECKING:
    from quintain.language.expressions import Expressions

ACTIONS = ("at", "give", "lift", "require", "say", "tally")


def arguments(
    check: Expressions, node: ast.Call, needed: Sequence[str], optional: Sequence[str] = ()
) -> dict[str, ast.expr]:
    """The arguments of a call by name, however they were given."""
    names = [*needed, *optional]
    usage = f"{ast.unparse(node.func)} takes {listed(names) or 'nothing'}"
    if len(node.args) > len(names):
        raise check.scope.error(node, f"{usage}, but is given {len(node.args)} things.")
    given = dict(zip(names, node.args, strict=False))
    for keyword in node.keywords:
        if keyword.arg not in names or keyword.arg in given:
            raise check.scope.error(
                node, f'{usage}; "{keyword.arg}" is one too many.{suggest(keyword.arg or "", names)}'
            )
        given[keyword.arg] = keyword.value
    if missing := [name for name in needed if name not in given]:
        raise check.scope.error(node, f"{usage}, but is not given {listed(missing)}.")
    return given


def value_of(check: Expressions, node: ast.Call) -> tree.Value:
    value = any_call(check, node)
    if isinstance(value, tree.Call) and value.function.yields:
        raise check.scope.error(node, f'{value.function.name} gives one thing after another: use it in a "for".')
    return value


def any_call(check: Expressions, node: ast.Call) -> tree.Value:
    if not isinstance(node.func, ast.Name):
        raise check.scope.error(node, "Only a function can be called, by its plain name.")
    name = node.func.id
    if definition := check.rules.find(name, check.scope.built_in):
        return _function(check, node, definition)
    if name in _BUILT_IN and (check.scope.built_in or not name.startswith("_")):
        return _BUILT_IN[name](check, node)
    if name in ACTIONS:
        raise check.scope.error(node, f"{name}() gives no value. Put it on a line of its own.")
    known = [*check.rules.function_names(), *(name for name in _BUILT_IN if not name.startswith("_")), *ACTIONS]
    raise check.scope.error(node, f'There is no function called "{name}".{suggest(name, known)}')


def _function(check: Expressions, node: ast.Call, definition: Definition) -> tree.Value:
    signature = definition.syntax.args
    names = [parameter.arg for parameter in signature.args]
    needed = len(names) - len(signature.defaults)
    place = place_of(definition.syntax, definition.origin)
    is_hook = check.scope.built_in and not definition.built_in
    if is_hook and not needed <= len(node.args) <= len(names):
        wanted = ", ".join(["me", "foe"][: len(node.args)])
        raise QuintainError(f"The engine calls this as {definition.syntax.name}({wanted}).", place)
    given = arguments(check, node, names[:needed], names[needed:])
    for name, default in zip(names[needed:], signature.defaults, strict=True):
        if name not in given and not _is_plain(default):
            raise QuintainError(f'The default for "{name}" must be a plain number, word, True or False.', place)
        given.setdefault(name, default)
    values = []
    for name in names:
        values.append(check.value(given[name]))
        if values[-1].type.kind is Kind.NOTHING:
            raise check.scope.error(node, f'"{ast.unparse(given[name])}" gives no value.')
        if definition.built_in and not check.scope.built_in:
            check.fits(given[name], values[-1], FIGHTER if name in ("me", "foe", "who", "one", "other") else NUMBER)
    function = check.rules.function(definition, [value.type for value in values])
    check.scope.function.reads |= function.reads
    if is_hook and function.yields:
        raise QuintainError(f"The engine calls {function.name}, so it cannot yield.", place)
    if is_hook and function.result != _HOOK_RESULTS.get(function.name, function.result):
        raise QuintainError(f"{function.name} must return {_HOOK_RESULTS[function.name]}.", place)
    return tree.Call(function.result, function, tuple(values))


def _is_plain(node: ast.expr) -> bool:
    match node:
        case ast.Constant(int() | str() | None) | ast.UnaryOp(ast.USub(), ast.Constant(int())):
            return True
    return False


_HOOK_RESULTS = {"usual_distance": NUMBER, "initiative": NUMBER, "first_side_leads": YES_NO}


def _roll(check: Expressions, node: ast.Call, type: Type = NUMBER) -> tree.Value:
    given = arguments(check, node, ["dice"], ["label", "by", *Handling._fields])
    dice = check.dice(given["dice"])
    handling = tuple(
        check.number(given[name]) if name in given else number(default)
        for name, default in Handling()._asdict().items()
    )
    if type == FACES and "count" in given:
        raise check.scope.error(node, "roll_each gives the dice themselves, so it cannot count them. Use roll.")
    me = check.scope.known("me")
    roller = check.fighter(given["by"]) if "by" in given else me if me and me.type == FIGHTER else number(-1)
    label = check.text(given["label"]) if "label" in given else ""
    return tree.Roll(type, dice, handling, roller, label, check.scope.place(node))


def _choose(check: Expressions, node: ast.Call) -> tree.Value:
    given = arguments(check, node, ["who", "choice"], ["options", "usual"])
    chooser = check.fighter(given["who"])
    name = check.named(given["choice"], "choice", check.vocabulary.choices)
    type = check.vocabulary.choices[name].type
    listing = given.get("options")
    span, opens = None, {}
    if type == NUMBER:
        if not (isinstance(listing, ast.Call) and ast.unparse(listing.func) == "range"):
            raise check.scope.error(node, f'"{name}" is a number: give its options as range(LOW, HIGH + 1).')
        low, beyond = ends_of_range(check, listing)
        span = (low, compute("sub", beyond, number(1)))
    else:
        opens = _options(check, listing, type)
        for option, test in traits.offers(check, node, name, chooser):
            opens[option] = any_of([opens[option], test]) if option in opens else test
        if not opens:
            raise check.scope.error(node, f'The choice "{name}" has no options here. Give it one that is always open.')
    usual = None
    if "usual" in given and ast.unparse(given["usual"]) != "None":
        usual = check.test(given["usual"]) if type == YES_NO else check.value(given["usual"])
        check.fits(given["usual"], usual, type)
    reads = traits.readable(check, name)
    return tree.Choose(type, name, chooser, tuple(opens.items()), span, usual, reads, check.scope.place(node))


def _options(check: Expressions, listing: ast.expr | None, type: Type) -> dict[int, tree.Value]:
    number_of = check.vocabulary.words.number

    def option(node: ast.expr | None) -> int:
        value = node and check.fits(node, check.value(node), type)
        if not isinstance(value, tree.Constant):
            raise check.scope.error(node or listing or ast.Pass(), "An option must be a word in quotes, True or False.")
        return value.number

    match listing:
        case None:
            return {1: YES, 0: YES} if type == YES_NO else {number_of(word): YES for word in type.options}
        case ast.List(elements) | ast.Tuple(elements):
            return {option(element): YES for element in elements}
        case ast.Dict(keys, tests):
            return {option(key): check.test(test) for key, test in zip(keys, tests, strict=True)}
    words = check.of_kind(listing, Kind.WORDS)
    if not tree.is_pure(words):
        raise check.scope.error(listing, "Give this list of words a name first.")
    check.fits(listing, retyped(words, word_type(*words.type.options)), type)
    return {number_of(word): compare("bit", words, number(bit)) for bit, word in enumerate(words.type.options)}


def ends_of_range(check: Expressions, node: ast.Call) -> tuple[tree.Value, tree.Value]:
    if not 1 <= len(node.args) <= 2 or node.keywords:
        raise check.scope.error(node, "Write range(COUNT), or range(FIRST, LAST + 1).")
    ends = [check.number(end) for end in node.args]
    return (ends[0], ends[1]) if len(ends) == 2 else (number(0), ends[0])


def _only(check: Expressions, node: ast.Call) -> ast.expr:
    return arguments(check, node, ["one value"])["one value"]


def _extreme(check: Expressions, node: ast.Call) -> tree.Value:
    name = ast.unparse(node.func)
    if not 2 <= len(node.args) <= 50 or node.keywords:
        raise check.scope.error(node, f"{name} takes from 2 to 50 numbers.")
    return reduce(lambda one, other: compute(name, one, other), map(check.number, node.args))


def _absolute(check: Expressions, node: ast.Call) -> tree.Value:
    first, later = check.scope.once(check.number(_only(check, node)))
    return compute("max", first, compute("sub", number(0), later))


def _divide_up(check: Expressions, node: ast.Call) -> tree.Value:
    given = arguments(check, node, ["value", "by"])
    negated = compute("sub", number(0), check.number(given["value"]))
    return compute("sub", number(0), compute("div", negated, check.number(given["by"]), place=check.scope.place(node)))


def _length(check: Expressions, node: ast.Call) -> tree.Value:
    value = check.of_kind(_only(check, node), Kind.FACES, Kind.ROWS)
    return compute("faces", value) if value.type == FACES else attributes.length(value)


def _maximum(check: Expressions, node: ast.Call) -> tree.Value:
    value = check.value(_only(check, node))
    columns = check.vocabulary.fighter.columns
    if not (isinstance(value, tree.Stored) and value.region in columns and columns[value.region].pool):
        pools = listed(name for name, column in columns.items() if column.pool)
        raise check.scope.error(node, f"maximum() takes a fighter's pool. This game's pools are {pools}.")
    return tree.Cell(NUMBER, "", columns[value.region].offset + 1, value.index)


def _die(check: Expressions, node: ast.Call) -> tree.Value:
    """A die whose size is worked out is held as minus its sides; written dice have positive numbers."""
    return compute("sub", number(0), compute("max", check.number(_only(check, node)), number(0)), type=DICE)


def _nothing(check: Expressions, node: ast.Call) -> tree.Value:
    shapes = check.vocabulary.table_shapes
    return retyped(attributes.NO_ROW, Type(Kind.ROW, table=shapes[check.named(_only(check, node), "table", shapes)]))


def _giver(check: Expressions, node: ast.Call) -> tree.Value:
    given = arguments(check, node, ["who", "condition"])
    who, later = check.scope.once(check.fighter(given["who"]))
    name = check.named(given["condition"], "condition", check.vocabulary.conditions)
    source = compute("sub", tree.Stored(NUMBER, name, later), number(2))
    has_source = compare("lt", number(1), tree.Stored(NUMBER, name, who))
    return compute("pick", has_source, source, later, type=FIGHTER)


def _ask_target(check: Expressions, node: ast.Call) -> tree.Value:
    return tree.AskTarget(FIGHTER, *map(check.fighter, node.args))


def _has_sidearm(check: Expressions, node: ast.Call) -> tree.Value:
    return check.test(ast.Attribute(node.args[0], "carry")) if check.vocabulary.weapon else NO


_BUILT_IN: dict[str, Callable[[Expressions, ast.Call], tree.Value]] = {
    "roll": _roll,
    "roll_each": lambda check, node: _roll(check, node, FACES),
    "choose": _choose,
    "min": _extreme,
    "max": _extreme,
    "abs": _absolute,
    "divide_up": _divide_up,
    "len": _length,
    "maximum": _maximum,
    "d": _die,
    "dice": lambda check, node: check.dice(_only(check, node)),
    "first": lambda check, node: attributes.first_word(check, _only(check, node)),
    "giver": _giver,
    "nothing": _nothing,
    "_fighter": lambda check, node: retyped(check.number(node.args[0]), FIGHTER),
    "_index": lambda check, node: retyped(check.fighter(node.args[0]), NUMBER),
    "_checked": lambda check, node: compute("checked", check.number(node.args[0]), place=check.scope.place(node)),
    "_ask_target": _ask_target,
    "_has_sidearm": _has_sidearm,
}
