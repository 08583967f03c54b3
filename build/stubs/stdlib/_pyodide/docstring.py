"""A stub for the docstrings of Pyodide's own methods, which it would otherwise compute at every startup."""


def get_cmeth_docstring(func: object) -> str:
    return ""
