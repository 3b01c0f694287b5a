"""Every figure of speed and memory in the manual. Run `python -m benchmarks` on an idle machine."""
