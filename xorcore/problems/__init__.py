"""Datasets: the built-in ones, and the reading, editing and encoding of a user's table."""
