"""The library's public functions and classes, which the `xorcore` package exports.

`run` defines `train` and `Run`, `multirun` defines `crowd`, `compare` and `Crowd`, and `program` defines
`check`. This file imports none of them, so that training a network does not load the checker.
"""
