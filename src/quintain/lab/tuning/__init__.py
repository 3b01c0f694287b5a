"""The fewest and smallest changes to a game that meet a designer's goals."""
