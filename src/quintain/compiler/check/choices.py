"""Checks `choose`, over words, numbers, rows and fighters."""

import ast

from quintain.compiler.check import tree
from quintain.compiler.check.calls import BuiltInValues
from quintain.compiler.check.rolls import RollChecker
from quintain.compiler.check.tree import YES, any_of, compute, number, retyped, test_of
from quintain.compiler.types import (
    FIGHTER,
    FIGHTER_OR_NOBODY,
    NUMBER,
    YES_NO,
    ValueKind,
    ValueType,
    row_type,
    word_type,
)
from quintain.compiler.vocabulary import PICKING_RULES, PINNED_BY_RULE, ROW_WORD, TARGET, UNPINNED
from quintain.errors import suggest


class ChoiceChecker(RollChecker):
    """Adds choose."""

    def built_in_values(self) -> BuiltInValues:
        return super().built_in_values() | {"choose": self._choose}

    def _choose(self, node: ast.Call) -> tree.Expr:
        given = self.arguments(node, ["who", "choice"], ["options", "usual"])
        chooser = self.fighter(given["who"])
        choices = self.vocabulary.choices
        name = self.named(given["choice"], "choice", choices if self.scope.in_library else choices.keys() - {TARGET})
        self.scope.function.reads.add(tree.ASKS)
        type = row_type(choices[name].table) if choices[name].table else choices[name].type
        choice = tree.ChooseExpr(type, name, chooser, (), None, None, {}, self.scope.place(node))
        listing, usual = given.get("options"), given.get("usual")
        if type.kind in (ValueKind.ROW, ValueKind.FIGHTER):
            choice.offers = self._offers(node, listing, type)
        elif type == NUMBER:
            if not (isinstance(listing, ast.Call) and ast.unparse(listing.func) == "range"):
                gaps = 'If only some are open, make them the rows of a table, and give the choice type = "row".'
                raise self.error(node, f'"{name}" is a number: give its options as range(LOW, HIGH + 1). {gaps}')
            low, beyond = self.ends_of_range(listing)
            choice.span = (low, compute("sub", beyond, number(1)))
        else:
            opens = self._options(listing, type)
            for option, test in self.trait_options(node, name, chooser):
                opens[option] = any_of([opens[option], test]) if option in opens else test
            if not opens:
                raise self.error(node, f'The choice "{name}" has no options here. Give it one that is always open.')
            choice.options = tuple(opens.items())
        if usual and ast.unparse(usual) != "None":
            choice.usual = self._usual(usual, type)
        choice.reads = self.readings(name)
        return choice

    def _usual(self, node: ast.expr, type: ValueType) -> tree.Expr:
        """The usual option, as a pin would hold it."""
        if type == YES_NO:
            return self.test(node)
        if isinstance(node, ast.IfExp) and type.kind in (ValueKind.ROW, ValueKind.FIGHTER):
            return compute("pick", self.test(node.test), self._usual(node.body, type), self._usual(node.orelse, type))
        if type == FIGHTER and (rule := self.known_text(node)):
            if rule not in PICKING_RULES:
                raise self.error(node, f'A fighter cannot be picked as "{rule}".{suggest(rule, PICKING_RULES)}')
            return number(PINNED_BY_RULE + PICKING_RULES.index(rule))
        if ast.unparse(node) == "None":
            return number(UNPINNED)
        value = self.fits(node, self.value(node), FIGHTER_OR_NOBODY if type == FIGHTER else type)
        return self.field_value(value, ROW_WORD) if type.kind is ValueKind.ROW else value

    def _offers(self, node: ast.Call, listing: ast.expr | None, type: ValueType) -> list[tree.Statement]:
        if listing is None and type == FIGHTER:
            raise self.error(node, 'Say among whom, as in choose(me, "patient", allies(me)).')
        source = listing or ast.Name(type.table, lineno=node.lineno)

        def offer(item: tree.Expr) -> list[tree.Statement]:
            keep, held = self.scope.hold(self.fits(source, item, FIGHTER_OR_NOBODY if type == FIGHTER else type))
            return [
                keep,
                tree.IfStmt(YES if held.type == FIGHTER else self.truth(source, held), [tree.YieldStmt(held)]),
            ]

        return self.for_each(source, offer)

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
            case ast.Name(name) if name in self.vocabulary.word_lists and not self.scope.known(name):
                return {
                    option(ast.Constant(word, lineno=listing.lineno)): YES for word in self.vocabulary.word_lists[name]
                }
            case ast.List(elements) | ast.Tuple(elements):
                return {option(element): YES for element in elements}
            case ast.Dict(keys, tests):
                return {option(key): self.test(test) for key, test in zip(keys, tests, strict=True)}
        words = self.of_kind(listing, ValueKind.WORDS)
        if not tree.is_pure(words):
            raise self.error(listing, "Give this list of words a name first.")
        self.fits(listing, retyped(words, word_type(*words.type.options)), type)
        return {number_of(word): test_of("bit", words, number(bit)) for bit, word in enumerate(words.type.options)}
