"""Disable garbage collection during startup, which makes little garbage. The worker re-enables it."""

import gc

gc.disable()
