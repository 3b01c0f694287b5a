"""One module for each command. Each has a function `command`, and `PANEL` and `ORDER` to place it in the help."""
