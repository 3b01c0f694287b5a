"""The Design page: edits that are kept in memory until they are saved."""
