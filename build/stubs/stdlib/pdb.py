"""A stub for the debugger, which a learner's program may still import. The sandbox has no terminal."""


def set_trace(**options: object) -> None:
    pass
