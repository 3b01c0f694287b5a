"""The formats of table files (CSV, workbooks and Markdown), each read as rows of text."""
