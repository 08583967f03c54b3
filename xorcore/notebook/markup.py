"""HTML elements for a notebook cell. Text from the user is escaped."""

from collections.abc import Sequence

from ..markup import render_markup


class CellOutput:
    """A value that is displayed as HTML in a notebook, and as plain text elsewhere."""

    def __init__(self, html: str, text: str) -> None:
        self._html, self._text = html, text

    def _repr_html_(self) -> str:
        return self._html

    def __repr__(self) -> str:
        return self._text


def render_element(tag: str, text: str, style: str = "") -> str:
    return render_markup(t'<{tag} style="{style}">{text}</{tag}>' if style else t"<{tag}>{text}</{tag}>")


def render_block(parts: Sequence[str]) -> str:
    """Join the HTML `parts` in a div, whose classes stop MathJax from parsing a name such as `$ in $`."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def render_table(cells: Sequence[Sequence[str]], caption: str = "") -> str:
    """Return `cells` as an HTML table, in which the first row and the first column are headers."""
    header = "".join(render_element("th", cell) for cell in cells[0])
    body = "".join(
        f"<tr>{render_element('th', first)}{''.join(render_element('td', cell) for cell in rest)}</tr>"
        for first, *rest in cells[1:]
    )
    title = render_element("caption", caption, "caption-side:top;text-align:left;color:inherit") * bool(
        caption
    )
    return (
        f'<table style="margin:0 0 .8em">{title}<thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>'
    )
