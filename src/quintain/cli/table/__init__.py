"""A fight in the terminal."""
