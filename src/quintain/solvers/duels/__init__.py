"""A duel, solved: its positions are listed once, and valued for every health at the same time."""
