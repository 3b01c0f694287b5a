"""Stat blocks, as people paste them, to the rows of a variant. The phrases that are known are data in the pack."""
