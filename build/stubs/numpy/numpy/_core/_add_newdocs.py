"""A stub for numpy's array docstrings, which the page never shows."""
