"""Fights between parties, sampled."""
