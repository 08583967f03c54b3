"""How the engine runs: reproducible sums, time slices, recorded replay, and many networks at once."""
