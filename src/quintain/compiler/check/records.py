"""Checks what follows a dot or stands in square brackets: fields, columns, entries and the rows of tables."""

import ast
from collections.abc import Sequence

from quintain.compiler.check import tree
from quintain.compiler.check.expressions import ExpressionChecker, excerpt, fighter_names, row_count
from quintain.compiler.check.tree import both, compute, number, retyped, test_of
from quintain.compiler.faces import count_bits
from quintain.compiler.types import FIGHT, FIGHTER, NUMBER, SIDE, YES_NO, ValueKind, ValueType, row_type, word_type
from quintain.compiler.vocabulary import ROW_NUMBER, FieldLayout, entries_region
from quintain.errors import did_you_mean, suggest

NO_ROW = tree.OptionExpr(ValueType(ValueKind.ROW), "_lookups")
CONDITION_PARTS = ("_source", "_turns_left", "_gave")  # what the library keeps beside each condition's value


class RecordChecker(ExpressionChecker):
    """Adds the parts of fighters, sides, the fight, rows and tables."""

    def attribute(self, node: ast.expr, owner: tree.Expr, name: str) -> tree.Expr:
        if name in self.vocabulary.traits:
            self.symbols.used.add(("trait", name))
        match owner.type.kind:
            case ValueKind.ROW:
                return self._column(node, owner, name)
            case ValueKind.COUNTS if name in owner.type.options:
                return self.count_in(node, owner, name)
            case ValueKind.COUNTS:
                raise self.error(node, f'These dice have no symbol "{name}".{suggest(name, owner.type.options)}')
        return self.as_read(self.stored_attribute(node, owner, name))

    def stored_attribute(self, node: ast.expr, owner: tree.Expr, name: str) -> tree.Expr:
        """A part of a fighter, a side or the fight, in the form in which it is kept."""
        vocabulary = self.vocabulary
        if owner.type.kind is ValueKind.FIGHTER:
            return self._of_fighter(node, self.somebody(node, owner), name)
        if owner.type not in (SIDE, FIGHT):
            raise self.error(node, f'Only a fighter or a row has parts such as ".{name}", and this is {owner.type}.')
        kind = "side" if owner.type == SIDE else "fight"
        if vocabulary.owners.get(name) != kind:
            near = suggest(name, (state for state, of in vocabulary.owners.items() if of == kind))
            raise self.error(node, f'game.toml declares no state "{name}" with of = "{kind}".{near}')
        return self._field_or_entries(retyped(owner, FIGHTER), name)

    def _column(self, node: ast.expr, row: tree.Expr, name: str) -> tree.Expr:
        columns = [one for one in self.vocabulary.tables[row.type.table].columns if not one.startswith("_")]
        if name not in columns:
            message = f'A row of {row.type.table} has no "{name}" that rules can read.{suggest(name, columns)}'
            if not name.startswith("_") and not did_you_mean(name, columns):
                message += (
                    f"\nRules cannot read a column of text or decimals. If {name} is one, and holds whole numbers, "
                    f'give it type = "number" under [tables.{row.type.table}.columns] in game.toml.'
                )
            raise self.error(node, message)
        return self.field_value(row, name)

    def _of_fighter(self, node: ast.expr, owner: tree.Expr, name: str) -> tree.Expr:
        vocabulary, in_library = self.vocabulary, self.scope.in_library
        if in_library and name in vocabulary.library_state:
            return tree.StateExpr(NUMBER, name, owner)
        if in_library:
            aliases = {"_health": vocabulary.health, "_endurance": vocabulary.endurance}
            aliases |= {"_behind": vocabulary.behind, "_weapon": vocabulary.weapon}
            if not (name := aliases.get(name, name)):
                return number(0)
        if name in vocabulary.derived:
            function = self.formula(name, vocabulary.derived[name])
            self.scope.function.reads |= function.reads
            return tree.CallExpr(function.result, function, (owner,))
        if name in vocabulary.per_foe:
            raise self.error(node, f'"{name}" is kept for each foe. Say which, as in me.{name}[foe].')
        if of := vocabulary.owners.get(name):
            raise self.error(node, f'"{name}" belongs to the {of}. Write {"me.side" if of == "side" else of}.{name}.')
        if name in vocabulary.conditions:
            level = tree.StateExpr(NUMBER, name, owner)
            return level if vocabulary.conditions[name].has_value else test_of("ne", level, number(0))
        if name in vocabulary.entries or (name in vocabulary.fighter.columns and (in_library or name[0] != "_")):
            return self._field_or_entries(owner, name)
        if name == "side":
            return tree.StateExpr(SIDE, "_side", owner, part="start")
        raise self.error(node, f'A fighter has no "{name}".{suggest(name, fighter_names(vocabulary))}')

    def _field_or_entries(self, owner: tree.Expr, name: str) -> tree.Expr:
        """Health that has entries is also a number: the sum of what is left of them."""
        if name in self.vocabulary.fighter.columns:
            return self.field_value(owner, name)
        return retyped(owner, ValueType(ValueKind.ENTRIES, table=name))

    def as_read(self, stored: tree.Expr) -> tree.Expr:
        """State holds a row that the rules have met elsewhere; but of a fighter's own copy, it holds the original."""
        if stored.type.kind is not ValueKind.ROW_NUMBER:
            return stored
        table, vocabulary = stored.type.table, self.vocabulary
        if table in vocabulary.lookups or table in vocabulary.copied_tables:
            return self.shared_row(table, stored)
        self.symbols.used.add((f"row of {table}", ""))
        return self._row_numbered(table, stored)

    def field_value(self, owner: tree.Expr, name: str) -> tree.Expr:
        """A value in the record of a fighter or a row."""
        vocabulary = self.vocabulary
        if owner.type.kind is ValueKind.ROW:
            found = vocabulary.tables[owner.type.table].columns[name]
            if found.type.kind in (ValueKind.ROW, ValueKind.ROWS):
                return _row_at(owner, found)
            return tree.InputExpr(found.type, owner.type.table, found.offset, owner)
        found = vocabulary.fighter.columns[name]
        self.scope.function.reads.add(name)
        if found.type.kind is ValueKind.WORDS or name in vocabulary.traits:
            return tree.InputExpr(found.type, "", found.offset, owner)
        if found.type.kind not in (ValueKind.ROW, ValueKind.ROWS):
            return tree.StateExpr(found.type, name, owner)
        owner, later = self.scope.once(owner)
        start = compute("mul", owner, number(vocabulary.fighter.width))
        if not self.has_sidearms or name not in (vocabulary.weapon, "carry"):
            return _row_at(start, found)
        other = vocabulary.fighter.columns["carry" if name == vocabulary.weapon else vocabulary.weapon]
        swapped = both(tree.OptionExpr(YES_NO, "_swaps"), tree.StateExpr(YES_NO, "_swapped", later))
        offset = compute("pick", swapped, number(other.offset), number(found.offset))
        return compute("add", start, offset, type=found.type)

    @property
    def has_sidearms(self) -> bool:
        return bool(self.vocabulary.weapon) and "_swapped" in self.vocabulary.library_state

    def count_in(self, node: ast.expr, counts: tree.Expr, symbol: str) -> tree.Expr:
        unit, place = 1 << count_bits(len(counts.type.options)), self.scope.place(node)
        shifted = compute("div", counts, number(unit ** counts.type.options.index(symbol)), place=place)
        return compute("mod", shifted, number(unit), place=place)

    def subscript(self, node: ast.Subscript) -> tree.Expr:
        return self.as_read(self.stored_subscript(node))

    def stored_subscript(self, node: ast.Subscript) -> tree.Expr:
        vocabulary, in_library = self.vocabulary, self.scope.in_library
        match node.value:
            case ast.Name(name) if in_library and name in vocabulary.library_state:
                return tree.StateExpr(NUMBER, name, self.number(node.slice))
            case ast.Name(name) if not self.scope.known(name) and name in (*vocabulary.lookups, *vocabulary.shared):
                return self._row_of_table(node, name)
            case ast.Attribute(owner, name) if in_library and name in ("_value", *CONDITION_PARTS):
                region = f"{name} {self.text(node.slice)}".removeprefix("_value ")
                return tree.StateExpr(NUMBER, region, self.fighter(owner))
            case ast.Attribute(owner, name) if name in vocabulary.per_foe or (
                in_library and vocabulary.library_state.get(name) == "per_pair"
            ):
                index = compute("add", compute("mul", self.fighter(owner), tree.COUNT), self.fighter(node.slice))
                return tree.StateExpr(vocabulary.per_foe.get(name, NUMBER), name, index)
        if (values := self.elements(node.value)) is not None:
            return self._element(node, values)
        listed = self.collection(node.value)
        if listed.type.kind is ValueKind.ENTRIES:
            entry = self.number(node.slice) if in_library else self.entry_number(node.slice, listed.type.table)
            return self.entry(listed, entry)
        if listed.type.kind is ValueKind.FACES:
            return compute("face", listed, self.number(node.slice), place=self.scope.place(node))
        if listed.type.kind is not ValueKind.ROWS:
            raise self.error(node, f'"{excerpt(node.value)}" is {listed.type}, where a list of rolled dice is needed.')
        (rows, same_rows), (index, same_index) = self.scope.once(listed), self.scope.once(self.number(node.slice))
        is_there = both(test_of("lt", index, row_count(rows)), test_of("le", number(0), same_index))
        row = self.nth_row(same_rows, same_index)
        return compute("pick", is_there, row, NO_ROW, type=row.type)

    def collection(self, node: ast.expr) -> tree.Expr:
        """A value where a list is wanted, so that health stands for its entries and not for their sum."""
        value, health = self.value(node), self.vocabulary.health
        if isinstance(value, tree.StateExpr) and value.region == health and health in self.vocabulary.entries:
            return retyped(value.index, ValueType(ValueKind.ENTRIES, table=health))
        return value

    def _element(self, node: ast.Subscript, values: list[tree.Expr]) -> tree.Expr:
        type = self.type_of_all(node.value, values)
        fault = f"This rule asks for a value that its list does not have. It has [0] to [{len(values) - 1}]."
        index = tree.in_bounds(self.number(node.slice), number(len(values)), self.scope.place(node), fault)
        keep, held = self.scope.hold(index)
        return tree.BlockExpr(type, [keep], tree.nth_of(values, held, type))

    # Entries

    def entry(self, entries: tree.Expr, entry: tree.Expr) -> tree.StateExpr:
        name = entries.type.table
        self.scope.function.reads.add(name)
        type = self.vocabulary.fighter.columns[self.vocabulary.entries[name].columns[0]].type
        return tree.StateExpr(type, entries_region(name), retyped(entries, FIGHTER), entry)

    def entry_number(self, node: ast.expr, name: str) -> tree.Expr:
        """Which entry of a field or state a key names, from 0."""
        key_type, keys, _ = self.vocabulary.entries[name]
        key = self.fits(node, self.value(node), key_type)
        if key_type.kind is ValueKind.WORD:
            entry, fault = self._place_among(key, keys), f"This rule asks for the {name} of no word at all."
        elif key_type.kind is ValueKind.ROW:
            entry = compute("sub", self.field_value(key, ROW_NUMBER), number(1))
            fault = f"This rule asks for the {name} of no row at all."
        else:
            entry = compute("sub", key, number(1))
            fault = f"This rule asks for an entry that {name} does not have. It has [1] to [{len(keys)}]."
            if isinstance(key, tree.ConstantExpr) and not 1 <= key.number <= len(keys):
                raise self.error(node, fault)
        return tree.in_bounds(entry, number(len(keys)), self.scope.place(node), fault)

    def key_of(self, name: str, entry: tree.Expr) -> tree.Expr:
        """The row, word or number that names an entry. The entry's number must be pure."""
        key_type, keys, _ = self.vocabulary.entries[name]
        if key_type.kind is ValueKind.WORD:
            return tree.nth_of([self.word(key) for key in keys], entry, key_type)
        counted = compute("add", entry, number(1))
        return self.shared_row(key_type.table, counted) if key_type.kind is ValueKind.ROW else counted

    def _place_among(self, word: tree.Expr, words: Sequence[str], otherwise: int = -1) -> tree.Expr:
        first, later = self.scope.once(word)
        index = number(otherwise)
        for position, one in reversed(list(enumerate(words))):
            is_key = test_of("eq", later if position else first, self.word(one))
            index = compute("pick", is_key, number(position), index)
        return index

    # Rows

    def nth_row(self, rows: tree.Expr, index: tree.Expr) -> tree.Expr:
        table = rows.type.table
        if table in self.vocabulary.shared:
            return self._row_numbered(table, tree.InputExpr(NUMBER, "_anywhere", 1, compute("add", rows, index)))
        offset = compute("add", compute("mul", index, number(self.vocabulary.tables[table].width)), number(1))
        return compute("add", rows, offset, type=row_type(table))

    def shared_row(self, table: str, row_number: tree.Expr) -> tree.Expr:
        """Any row of a shared table, whether or not a fighter has it. Number 0 is the absent row."""
        self.symbols.used.add(("table", table))
        return self._row_numbered(table, row_number)

    def _row_numbered(self, table: str, row_number: tree.Expr) -> tree.Expr:
        return self._row_among_lookups(table, self.vocabulary.shared[table].offset, row_number)

    def row_named(self, node: ast.AST, table: str, name: str) -> tree.Expr:
        names = self.vocabulary.shared[table].names
        if name not in names:
            raise self.error(node, f'There is no "{name}" among the {table}.{suggest(name, names)}')
        self.symbols.used.add((f"row of {table}", name))
        return self._row_numbered(table, number(names.index(name) + 1))

    def _row_of_table(self, node: ast.Subscript, name: str) -> tree.Expr:
        lookup = self.vocabulary.lookups.get(name)
        if not lookup or (name in self.vocabulary.shared and self.known_text(node.slice) not in (None, *lookup.keys)):
            return self.row_named(node, name, self.text(node.slice))
        if isinstance(lookup.keys, range):
            at_least = compute("max", self.number(node.slice), number(lookup.keys[0]))
            index = compute("sub", compute("min", at_least, number(lookup.keys[-1])), number(lookup.keys[0]))
        else:
            key = self.fits(node.slice, self.value(node.slice), word_type(*lookup.keys))
            index = self._place_among(key, lookup.keys, otherwise=0)
        return self._row_among_lookups(lookup.table, lookup.offset, index)

    def _row_among_lookups(self, table: str, offset: int, index: tree.Expr) -> tree.Expr:
        start = compute("add", tree.OptionExpr(NUMBER, "_lookups"), number(offset))
        width = number(self.vocabulary.tables[table].width)
        return compute("add", start, compute("mul", index, width), type=row_type(table))


def _row_at(start: tree.Expr, found: FieldLayout) -> tree.Expr:
    return compute("add", start, number(found.offset), type=found.type)
