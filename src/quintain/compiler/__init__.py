"""Rule text, to a checked tree, to a flat integer program."""
