"""Resolves every name in a pack's rules and checks every type, giving the checked tree.

The checker is one recursive descent, built up in layers that each extend the one before: expressions, records, traits,
calls, loops, rolls, choices, conditions, actions, intrinsics and statements. `rules.py` starts it.
"""
