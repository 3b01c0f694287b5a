"""Results in words and pictures: sentences, documents, charts and exports."""
