"""The table reader: text → lines → a grid of cells → columns with kinds and roles → a `Table`."""

from .lines import MAX_BYTES, decode
from .preview import ColumnError, Reading
from .reader import read_table

__all__ = ["MAX_BYTES", "ColumnError", "Reading", "decode", "read_table"]
