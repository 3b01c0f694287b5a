"""A fight at the table: its log, undo and saving."""
