"""Publish the page for a course site, from the command or from the page itself, or serve it locally."""

from .formats import SITE_FORMATS
from .writing import write_site

__all__ = ["SITE_FORMATS", "write_site"]
