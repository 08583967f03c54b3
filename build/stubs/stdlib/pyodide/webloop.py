"""A stub for Pyodide's event loop. The core is synchronous, and asyncio is slow to import."""


def _initialize_event_loop() -> None:
    pass
