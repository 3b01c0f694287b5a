"""Quintain: a combat rules engine and balance lab for tabletop RPGs."""
