"""People's own sheets of weapons and creatures, to a pack."""
