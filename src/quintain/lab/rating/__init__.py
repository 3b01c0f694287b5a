"""Ratings: which entrants are strong, what each trait is worth, and what that makes a fair price."""
