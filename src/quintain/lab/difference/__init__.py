"""What a change to a game does: to its claims, its attacks and its duels."""
