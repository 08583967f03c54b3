"""View models: what the page draws, as plain data that can be serialised to JSON."""
