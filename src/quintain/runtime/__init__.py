"""Runs programs: a scenario, the state of its fight, the interpreter, and machine code."""
