"""Records to text, CSV, Markdown, charts and the report."""
