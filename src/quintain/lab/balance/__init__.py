"""Whether a game is balanced: every entrant in every situation, what that shows, and what would mend it."""
