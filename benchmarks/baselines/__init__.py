"""The same questions, answered the way a programmer would without Quintain."""
