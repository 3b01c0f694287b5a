"""The bytes of a table file, as people save it, to rows of text."""
