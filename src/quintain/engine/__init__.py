"""Runs programs: step by step, exactly, as a solved duel, or sampled."""
