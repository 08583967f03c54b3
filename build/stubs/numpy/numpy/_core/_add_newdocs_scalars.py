"""A stub for numpy's scalar docstrings, which the page never shows."""
