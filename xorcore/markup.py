"""Build HTML and XML from t-strings, so that text from the user is never interpreted as markup."""

from collections.abc import Mapping
from string.templatelib import Template, convert

# Replacements are applied in order, so "&" comes first in each table.
TEXT_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
HTML_ESCAPES = TEXT_ESCAPES | {'"': "&quot;", "'": "&#x27;"}
# For a whole document inside an attribute with double quotes, such as `srcdoc`.
ATTRIBUTE_ESCAPES = {"&": "&amp;", '"': "&quot;", "<": "&lt;"}
# For a JSON string inside a script element, which text without "<" cannot close.
SCRIPT_ESCAPES = {"<": r"\u003c"}


def render_markup(template: Template, escapes: Mapping[str, str] = HTML_ESCAPES) -> str:
    """Return `template` as text, with each interpolated value formatted and then escaped.

    `escapes` maps characters to their replacements. A value with the format specification `safe`, as in
    `t"<p>{html:safe}</p>"`, is markup already and is inserted unchanged.
    """
    pieces = []
    for part in template:
        if isinstance(part, str):
            text = part
        elif part.format_spec == "safe":
            text = part.value
        else:
            text = format(convert(part.value, part.conversion), part.format_spec)
            for character, replacement in escapes.items():
                text = text.replace(character, replacement)
        pieces.append(text)
    return "".join(pieces)
