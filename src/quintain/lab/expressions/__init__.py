"""The small, bounded language of claims and charts: Python's syntax, exact numbers, and nothing executed."""
