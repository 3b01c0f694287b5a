"""The workbench: every command in a browser, on this machine alone."""
