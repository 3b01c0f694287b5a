"""The commands, by their panel in the help. Each declares its options, and loads the rest only when it is run."""
