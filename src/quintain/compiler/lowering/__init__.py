"""The checked tree to a flat program."""
