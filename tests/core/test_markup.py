"""Escaping of the values that are interpolated in markup."""

import html
import json

from xorcore.homework.markup import render_html
from xorcore.markup import ATTRIBUTE_ESCAPES, SCRIPT_ESCAPES, render_markup

TEXT = """</script>&amp;"{0}"@'é'"""


def test_values_are_escaped_and_literal_markup_is_not():
    assert render_markup(t"<p>{TEXT}</p>") == f"<p>{html.escape(TEXT)}</p>"


def test_safe_values_are_inserted_unchanged():
    assert render_markup(t"<p>{'<br>':safe}{'<br>'}</p>") == "<p><br>&lt;br&gt;</p>"


def test_values_are_formatted_before_they_are_escaped():
    assert render_markup(t"{0.5:.2f} {'a'!r} {'a':<<2}") == "0.50 &#x27;a&#x27; a&lt;"


def test_each_escape_table_removes_its_delimiters_reversibly():
    homework = render_html(t"{TEXT}")
    attribute = render_markup(t"{TEXT}", ATTRIBUTE_ESCAPES)
    script = render_markup(t"{json.dumps(TEXT)}", SCRIPT_ESCAPES)
    assert html.unescape(homework) == html.unescape(attribute) == json.loads(script) == TEXT
    assert set('<>"{}@').isdisjoint(homework)
    assert set('<"').isdisjoint(attribute)
    assert "<" not in script
