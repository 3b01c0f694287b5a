"""A study's figures as findings, charts and a method."""
