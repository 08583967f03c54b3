"""The error surface: E over a plane in weight space, and the paths of runs across it.

A network has many weights and a plot has two axes, so the surface is a slice. A path seldom lies in that
slice. Each point of a path therefore has two errors: its own E, and the E of its projection.
"""
