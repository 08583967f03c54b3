"""Build a sheet's HTML, with user text escaped and with `str.format` placeholders for its numbers."""

from string.templatelib import Template

from ..markup import TEXT_ESCAPES, render_markup
from ..teaching.steps.notation import Node, as_text

# A brace would start a cloze answer in Moodle, and a placeholder for `str.format` here.
SHEET_ESCAPES = TEXT_ESCAPES | {character: f"&#{ord(character)};" for character in '"{}@'}


def render_html(template: Template) -> str:
    """Return `template` as HTML that is safe in a sheet and in a Moodle question."""
    return render_markup(template, SHEET_ESCAPES)


def make_placeholder(index: int) -> str:
    return f"{{{index}}}"


def render_formula(nodes: list[Node]) -> str:
    """Return `nodes` as HTML with subscripts, a tenth the size of MathML. A number may be a placeholder."""

    def convert_node(node: Node) -> Node:
        if isinstance(node.content, str):
            return node if node.tag == "mn" else node._replace(content=render_html(t"{node.content}"))
        parts = [convert_node(part) for part in node.content]
        if node.tag in ("msub", "msup"):
            base, script, tag = *map(as_text, parts), node.tag[1:]
            return Node("mi", f"{base}<{tag}>{script}</{tag}>")
        return node._replace(content=parts)

    return "".join(as_text(convert_node(node)) for node in nodes)
