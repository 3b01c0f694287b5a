"""Answers from programs: the exact odds of an attack, solved duels, and sampled fights."""
