"""Export a run as Python code, CSV, plain text or Markdown."""
