"""Checks calls that give a value: the game's own functions, and roll, choose, min and their like."""

import ast
from collections.abc import Callable, Sequence
from functools import reduce

from quintain.compiler.check import tree
from quintain.compiler.check.expressions import NO_ROW, row_count
from quintain.compiler.check.scope import Scope
from quintain.compiler.check.traits import TraitChecker
from quintain.compiler.check.tree import NO, YES, any_of, compute, number, retyped, test_of
from quintain.compiler.source import FunctionSource
from quintain.compiler.types import DICE, FACES, FIGHTER, NUMBER, YES_NO, ValueKind, ValueType, row_type, word_type
from quintain.errors import QuintainError, listed, suggest
from quintain.rolls.options import RollOptions

ACTIONS = ("at", "give", "lift", "require", "say", "tally")

_HOOK_RESULTS = {"usual_distance": NUMBER, "initiative": NUMBER, "first_side_leads": YES_NO}


class CallChecker(TraitChecker):
    """Adds calls that give a value."""

    def arguments(self, node: ast.Call, needed: Sequence[str], optional: Sequence[str] = ()) -> dict[str, ast.expr]:
        """The arguments of a call by name, however they were given."""
        names = [*needed, *optional]
        usage = f"{ast.unparse(node.func)} takes {listed(names) or 'nothing'}"
        if len(node.args) > len(names):
            raise self.error(node, f"{usage}, but is given {len(node.args)} things.")
        given = dict(zip(names, node.args, strict=False))
        for keyword in node.keywords:
            if keyword.arg not in names or keyword.arg in given:
                raise self.error(node, f'{usage}; "{keyword.arg}" is one too many.{suggest(keyword.arg or "", names)}')
            given[keyword.arg] = keyword.value
        if missing := [name for name in needed if name not in given]:
            raise self.error(node, f"{usage}, but is not given {listed(missing)}.")
        return given

    def call_value(self, node: ast.Call) -> tree.Expr:
        value = self.any_call(node)
        if isinstance(value, tree.CallExpr) and value.function.yields:
            raise self.error(node, f'{value.function.name} gives one thing after another: use it in a "for".')
        return value

    def any_call(self, node: ast.Call) -> tree.Expr:
        if not isinstance(node.func, ast.Name):
            raise self.error(node, "Only a function can be called, by its plain name.")
        name = node.func.id
        if definition := self.symbols.find(name, self.scope.in_library):
            return self._call(node, definition)
        if name in _BUILT_IN and (self.scope.in_library or not name.startswith("_")):
            return _BUILT_IN[name](self, node)
        if name in ACTIONS:
            raise self.error(node, f"{name}() gives no value. Put it on a line of its own.")
        known = [*self.symbols.function_names(), *(name for name in _BUILT_IN if not name.startswith("_")), *ACTIONS]
        raise self.error(node, f'There is no function called "{name}".{suggest(name, known)}')

    def function(self, definition: FunctionSource, types: Sequence[ValueType]) -> tree.CheckedFunction:
        """The function, checked once for each list of argument types."""
        symbols, syntax, place = self.symbols, definition.syntax, definition.place
        if known := symbols.functions.get((syntax, *types)):
            if not known.checked and not known.depth:
                raise QuintainError(
                    f'"{syntax.name}" can end up calling itself. Put @depth(2) on the line above it to say how many '
                    "calls of it may be under way at once.",
                    place,
                )
            return known
        names = tuple(parameter.arg for parameter in syntax.args.args)
        function = symbols.functions[syntax, *types] = tree.CheckedFunction(syntax.name, names, definition.depth)
        with symbols.checking(definition):
            scope = Scope(function, definition.origin)
            for name, type in zip(names, types, strict=True):
                scope.set(syntax, name, type)
            self.inside(scope).function_body(syntax)
        return function

    def _call(self, node: ast.Call, definition: FunctionSource) -> tree.Expr:
        signature = definition.syntax.args
        names = [parameter.arg for parameter in signature.args]
        needed = len(names) - len(signature.defaults)
        place = definition.place
        is_hook = self.scope.in_library and not definition.in_library
        if is_hook and not needed <= len(node.args) <= len(names):
            wanted = ", ".join(["me", "foe"][: len(node.args)])
            raise QuintainError(f"The engine calls this as {definition.syntax.name}({wanted}).", place)
        given = self.arguments(node, names[:needed], names[needed:])
        for name, default in zip(names[needed:], signature.defaults, strict=True):
            if name not in given and not _is_plain(default):
                raise QuintainError(f'The default for "{name}" must be a plain number, word, True or False.', place)
            given.setdefault(name, default)
        values = []
        for name in names:
            values.append(self.value(given[name]))
            if values[-1].type.kind is ValueKind.NOTHING:
                raise self.error(node, f'"{ast.unparse(given[name])}" gives no value.')
            if definition.in_library and not self.scope.in_library:
                self.fits(given[name], values[-1], definition.parameter_types[name])
        function = self.function(definition, [value.type for value in values])
        self.scope.function.reads |= function.reads
        if is_hook and function.yields:
            raise QuintainError(f"The engine calls {function.name}, so it cannot yield.", place)
        if is_hook and function.result != _HOOK_RESULTS.get(function.name, function.result):
            raise QuintainError(f"{function.name} must return {_HOOK_RESULTS[function.name]}.", place)
        return tree.CallExpr(function.result, function, tuple(values))

    def _roll(self, node: ast.Call, type: ValueType = NUMBER) -> tree.Expr:
        given = self.arguments(node, ["dice"], ["label", "by", *RollOptions._fields])
        dice = self.dice(given["dice"])
        options = tuple(
            self.number(given[name]) if name in given else number(default)
            for name, default in RollOptions()._asdict().items()
        )
        if type == FACES and "count" in given:
            raise self.error(node, "roll_each gives the dice themselves, so it cannot count them. Use roll.")
        me = self.scope.known("me")
        roller = self.fighter(given["by"]) if "by" in given else me if me and me.type == FIGHTER else number(-1)
        label = self.text(given["label"]) if "label" in given else ""
        return tree.RollExpr(type, dice, options, roller, label, self.scope.place(node))

    def _choose(self, node: ast.Call) -> tree.Expr:
        given = self.arguments(node, ["who", "choice"], ["options", "usual"])
        chooser = self.fighter(given["who"])
        name = self.named(given["choice"], "choice", self.vocabulary.choices)
        type = self.vocabulary.choices[name].type
        listing = given.get("options")
        span, opens = None, {}
        if type == NUMBER:
            if not (isinstance(listing, ast.Call) and ast.unparse(listing.func) == "range"):
                raise self.error(node, f'"{name}" is a number: give its options as range(LOW, HIGH + 1).')
            low, beyond = self.ends_of_range(listing)
            span = (low, compute("sub", beyond, number(1)))
        else:
            opens = self._options(listing, type)
            for option, test in self.trait_options(node, name, chooser):
                opens[option] = any_of([opens[option], test]) if option in opens else test
            if not opens:
                raise self.error(node, f'The choice "{name}" has no options here. Give it one that is always open.')
        usual = None
        if "usual" in given and ast.unparse(given["usual"]) != "None":
            usual = self.test(given["usual"]) if type == YES_NO else self.value(given["usual"])
            self.fits(given["usual"], usual, type)
        reads = self.readings(name)
        return tree.ChooseExpr(type, name, chooser, tuple(opens.items()), span, usual, reads, self.scope.place(node))

    def _options(self, listing: ast.expr | None, type: ValueType) -> dict[int, tree.Expr]:
        number_of = self.vocabulary.words.number

        def option(node: ast.expr | None) -> int:
            value = node and self.fits(node, self.value(node), type)
            if not isinstance(value, tree.ConstantExpr):
                raise self.error(node or listing or ast.Pass(), "An option must be a word in quotes, True or False.")
            return value.number

        match listing:
            case None:
                return {1: YES, 0: YES} if type == YES_NO else {number_of(word): YES for word in type.options}
            case ast.List(elements) | ast.Tuple(elements):
                return {option(element): YES for element in elements}
            case ast.Dict(keys, tests):
                return {option(key): self.test(test) for key, test in zip(keys, tests, strict=True)}
        words = self.of_kind(listing, ValueKind.WORDS)
        if not tree.is_pure(words):
            raise self.error(listing, "Give this list of words a name first.")
        self.fits(listing, retyped(words, word_type(*words.type.options)), type)
        return {number_of(word): test_of("bit", words, number(bit)) for bit, word in enumerate(words.type.options)}

    def ends_of_range(self, node: ast.Call) -> tuple[tree.Expr, tree.Expr]:
        if not 1 <= len(node.args) <= 2 or node.keywords:
            raise self.error(node, "Write range(COUNT), or range(FIRST, LAST + 1).")
        ends = [self.number(end) for end in node.args]
        return (ends[0], ends[1]) if len(ends) == 2 else (number(0), ends[0])

    def _only(self, node: ast.Call) -> ast.expr:
        return self.arguments(node, ["one value"])["one value"]

    def _extreme(self, node: ast.Call) -> tree.Expr:
        name = ast.unparse(node.func)
        if not 2 <= len(node.args) <= 50 or node.keywords:
            raise self.error(node, f"{name} takes from 2 to 50 numbers.")
        return reduce(lambda one, other: compute(name, one, other), map(self.number, node.args))

    def _absolute(self, node: ast.Call) -> tree.Expr:
        first, later = self.scope.once(self.number(self._only(node)))
        return compute("max", first, compute("sub", number(0), later))

    def _divide_up(self, node: ast.Call) -> tree.Expr:
        given = self.arguments(node, ["value", "by"])
        negated = compute("sub", number(0), self.number(given["value"]))
        return compute(
            "sub", number(0), compute("div", negated, self.number(given["by"]), place=self.scope.place(node))
        )

    def _length(self, node: ast.Call) -> tree.Expr:
        value = self.of_kind(self._only(node), ValueKind.FACES, ValueKind.ROWS)
        return compute("faces", value) if value.type == FACES else row_count(value)

    def _maximum(self, node: ast.Call) -> tree.Expr:
        value = self.value(self._only(node))
        columns = self.vocabulary.fighter.columns
        if not (isinstance(value, tree.StateExpr) and value.region in columns and columns[value.region].pool):
            pools = listed(name for name, column in columns.items() if column.pool)
            raise self.error(node, f"maximum() takes a fighter's pool. This game's pools are {pools}.")
        return tree.InputExpr(NUMBER, "", columns[value.region].offset + 1, value.index)

    def _die(self, node: ast.Call) -> tree.Expr:
        """A die whose size is worked out is held as minus its sides; written dice have positive numbers."""
        return compute("sub", number(0), compute("max", self.number(self._only(node)), number(0)), type=DICE)

    def _nothing(self, node: ast.Call) -> tree.Expr:
        tables = self.vocabulary.base_tables
        return retyped(NO_ROW, row_type(tables[self.named(self._only(node), "table", tables)]))

    def _giver(self, node: ast.Call) -> tree.Expr:
        given = self.arguments(node, ["who", "condition"])
        who, later = self.scope.once(self.fighter(given["who"]))
        name = self.named(given["condition"], "condition", self.vocabulary.conditions)
        source = compute("sub", tree.StateExpr(NUMBER, name, later), number(2))
        has_source = test_of("lt", number(1), tree.StateExpr(NUMBER, name, who))
        return compute("pick", has_source, source, later, type=FIGHTER)

    def _ask_target(self, node: ast.Call) -> tree.Expr:
        return tree.TargetExpr(FIGHTER, *map(self.fighter, node.args))

    def _has_sidearm(self, node: ast.Call) -> tree.Expr:
        return self.test(ast.Attribute(node.args[0], "carry")) if self.vocabulary.weapon else NO

    def _first_word(self, call: ast.Call) -> tree.Expr:
        node = self._only(call)
        words = self.of_kind(node, ValueKind.WORDS)
        if not isinstance(words, tree.InputExpr):
            raise self.error(node, "first() needs a column or a field, such as first(weapon.types).")
        return tree.InputExpr(word_type(*words.type.options), words.table, words.offset + 1, words.owner)


def _is_plain(node: ast.expr) -> bool:
    match node:
        case ast.Constant(int() | str() | None) | ast.UnaryOp(ast.USub(), ast.Constant(int())):
            return True
    return False


_BUILT_IN: dict[str, Callable[[CallChecker, ast.Call], tree.Expr]] = {
    "roll": CallChecker._roll,
    "roll_each": lambda checker, node: checker._roll(node, FACES),
    "choose": CallChecker._choose,
    "min": CallChecker._extreme,
    "max": CallChecker._extreme,
    "abs": CallChecker._absolute,
    "divide_up": CallChecker._divide_up,
    "len": CallChecker._length,
    "maximum": CallChecker._maximum,
    "d": CallChecker._die,
    "dice": lambda checker, node: checker.dice(checker._only(node)),
    "first": CallChecker._first_word,
    "giver": CallChecker._giver,
    "nothing": CallChecker._nothing,
    "_fighter": lambda checker, node: retyped(checker.number(node.args[0]), FIGHTER),
    "_index": lambda checker, node: retyped(checker.fighter(node.args[0]), NUMBER),
    "_checked": lambda checker, node: compute("checked", checker.number(node.args[0]), place=checker.scope.place(node)),
    "_ask_target": CallChecker._ask_target,
    "_has_sidearm": CallChecker._has_sidearm,
}
