"""Passes that make a flat program smaller and quicker to run."""
