"""A stub for asyncio, which Pyodide imports at startup and uses only to await a promise."""
