"""The ways in which people write yes, no, nothing and a total in a cell. All are in lower case."""

NOTHING = frozenset({"", "-", "--", "---", "–", "—", "n/a", "na", "none", "nil"})
TOTALS = frozenset({"total", "totals", "grand total", "subtotal"})
YES = frozenset({"yes", "y", "true", "x", "✓", "✔", "✅", "☑"})
NO = frozenset({"no", "n", "false", "☐", "✗", *NOTHING})

# These settle a value that must be yes or no, but do not show that a column is one of ticks.
ANY_YES, ANY_NO = YES | {"on", "1"}, NO | {"off", "0"}
