"""Render sheets and answer keys as printable HTML. Each page fits both A4 and US Letter."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from math import ceil

from .answer_key import AnswerKeyTemplate
from .generation import Homework, SheetBatch
from .markup import render_html
from .statement import QUANTITY_GROUPS, describe_rules, format_given_values, render_statement

STYLE = """
@page { margin: 14mm }
body { max-width: 182mm; margin: auto; font: 10.5pt/1.35 system-ui, sans-serif }
section + section { break-before: page }
@media screen { section { padding: 10mm 4mm; border-bottom: 1px solid #999 } }
h1 { margin: 0 0 2mm; font-size: 14pt; overflow-wrap: anywhere }
.set-id { float: right; margin: 1mm 0 0 4mm }
h2 { margin: 3mm 0 0; font-size: 10.5pt }
p { margin: 1.5mm 0 }
svg { display: block; max-height: 62mm; margin: auto }
th { font-weight: normal; text-align: left; vertical-align: baseline }
sub, sup { line-height: 0 }
tr { break-inside: avoid }
.answer-fields { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 0 5mm;
  font-size: 9.5pt }
.answer-fields div { padding-top: 4mm; border-bottom: 1px solid #777; overflow-wrap: anywhere }
.answer-key { font-size: 8.5pt }
.solution { width: 100%; border-collapse: collapse; line-height: 1.45 }
.solution :is(th, td) { padding: .4mm 1mm; border-top: 1px solid #bbb; vertical-align: baseline }
.solution th { width: 27% }
"""
PAGE_HEIGHT, FIXED_HEIGHT, LINE_HEIGHT = 250, 170, 8.8  # In millimetres, for US Letter, which is shorter.
LABEL_WIDTH = 26  # The number of characters on one line of an answer's label.


def render_document(title: str, sections: Iterable[str]) -> Iterator[str]:
    yield (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width"><title>{title}</title><style>{STYLE}</style>\n'
    )
    yield from sections
    yield "</html>\n"


def format_set_label(homework: Homework) -> str:
    return f'<p class="set-id">Set {homework.set_id}</p>'


def compute_zoom(homework: Homework) -> float:
    """Return the scale, at most 1, at which the sheet's weight table and answer fields fit on one page."""
    labels = [spec.label for spec in homework.answer_specs]
    answer_line_count = len(labels) / 3 * ceil(max(map(len, labels)) / LABEL_WIDTH)
    lines = sum(homework.template.network.sizes[1:]) + answer_line_count
    return min(1, PAGE_HEIGHT / (FIXED_HEIGHT + LINE_HEIGHT * lines))


def render_sheets(homework: Homework, batches: Iterable[SheetBatch]) -> Iterator[str]:
    statement, zoom, answer_fields = render_statement(homework), compute_zoom(homework), ""
    for title, group in groupby(homework.answer_specs, lambda spec: QUANTITY_GROUPS[spec.quantity]):
        lines = "".join(render_html(t"<div>{spec.label}</div>") for spec in group)
        answer_fields += f'<h2>{title}</h2><div class="answer-fields">{lines}</div>'
    return render_document(
        "Backpropagation by hand",
        (
            render_html(
                t'<section style="zoom:{zoom:.2f}">{format_set_label(homework):safe}'
                t"<h1>Backpropagation by hand: <bdi>{student}</bdi></h1>"
                t"{statement.format(*given_values):safe}{answer_fields:safe}</section>\n"
            )
            for batch in batches
            for student, given_values in zip(batch.students, format_given_values(batch), strict=True)
        ),
    )


def render_answer_keys(homework: Homework, batches: Iterable[SheetBatch]) -> Iterator[str]:
    answer_key, rules_html = AnswerKeyTemplate(homework), render_html(t"{' '.join(describe_rules(homework))}")
    return render_document(
        "Backpropagation by hand: keys",
        (
            render_html(
                t'<section class="answer-key">{format_set_label(homework):safe}'
                t"<h1>Key: <bdi>{student}</bdi></h1><p>{rules_html:safe}</p>{key_html:safe}</section>\n"
            )
            for batch in batches
            for student, key_html in zip(batch.students, answer_key.render_batch(batch), strict=True)
        ),
    )
