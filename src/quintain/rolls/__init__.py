"""Dice notation, and exact distributions as integer weights."""
