"""The learner's inner loops, in the part of Python that numba compiles: see `runtime/native/loops.py`."""
