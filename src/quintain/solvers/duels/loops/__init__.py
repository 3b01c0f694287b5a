"""The solver's inner loops, in the part of Python that numba compiles: see `runtime/native/loops.py`.

No loop allocates or raises, and each does a bounded piece of work, so that its caller can make room, report progress
and hear Ctrl-C. Stored machine code is renewed when a file of this folder or of `runtime/native/` changes, so the loops
take no constant from anywhere else.
"""
