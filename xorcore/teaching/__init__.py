"""Analyses of one run: its verdict, scores, worked steps, error surface and diagnosis."""
