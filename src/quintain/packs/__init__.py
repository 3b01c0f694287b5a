"""Files to a game: tables, variants and descriptions of fighters."""
