"""Advice for one fighter: its best next move, and rules of thumb that keep most of what best play gains."""
