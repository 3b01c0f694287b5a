"""The flat program: its instructions, its formulas, the layout of its state, and a printer."""
