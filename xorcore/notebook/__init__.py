"""Display a run in a notebook: its summary, its arithmetic, its plots and the interactive page.

`Run` imports each module on first use. Only `plots` has a dependency other than numpy.
"""
