"""Write a question bank in Moodle's XML format, with one cloze question for each sheet.

Moodle finds each `{1:NUMERICAL:…}` field in a question's HTML. Within a field, `~` separates answers, `#`
starts feedback and `}` ends the field, so feedback must contain none of them. A response matches the first
answer within whose tolerance it lies. It must use an ASCII minus, and an English site ignores its commas.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from ..markup import TEXT_ESCAPES, render_markup
from .answer_key import EXTRA_DECIMALS, AnswerKeyTemplate
from .answers import are_distinguishable, get_mistake_feedback
from .generation import Homework, SheetBatch
from .markup import render_html
from .statement import format_given_values, render_statement

NUMBER_FORMAT = (
    "Type each number with a decimal point, not a comma, and with the keyboard’s hyphen as its minus sign, "
    "as in -0.25."
)


def render_question_bank(homework: Homework, batches: Iterable[SheetBatch]) -> Iterator[str]:
    specs, question, answer_key = (
        homework.answer_specs,
        render_statement(homework),
        AnswerKeyTemplate(homework),
    )
    mistakes = get_mistake_feedback(homework.template)
    notes, labels = list(mistakes.values()), [render_html(t"{spec.label}") for spec in specs]
    category = f"Backpropagation by hand, {homework.template.network.name}, set {homework.set_id}"
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n<question type="category"><category>'
        f"<text>$course$/top/{category}</text></category></question>\n"
    )
    for batch in batches:
        answers = np.array(
            [batch.update.compute_answers(specs, mistake) for mistake in [None, *mistakes]]
        ).T.tolist()
        for student, given_values, key_html, sheet in zip(
            batch.students, format_given_values(batch), answer_key.render_batch(batch), answers, strict=True
        ):
            fields = "".join(
                f'<tr><th scope="row">{label}</th><td>{format_cloze(homework, values, notes)}</td></tr>'
                for label, values in zip(labels, sheet, strict=True)
            )
            # Moodle shows a name as HTML, but does not search it for answers.
            name = render_markup(t"Sheet {student}", TEXT_ESCAPES)
            body = (
                f"{use_ascii_minus(question.format(*given_values))}<p>{NUMBER_FORMAT}</p>"
                f"<table>{fields}</table><p>Set {homework.set_id}</p>"
            )
            yield (
                f'<question type="cloze"><name>{wrap_cdata(name)}</name>'
                f'<questiontext format="html">{wrap_cdata(body)}</questiontext>'
                f'<generalfeedback format="html">{wrap_cdata(use_ascii_minus(key_html))}</generalfeedback>'
                "<penalty>0.3333333</penalty></question>\n"
            )
    yield "</quiz>\n"


def use_ascii_minus(html: str) -> str:
    """Replace U+2212, which Moodle does not parse if a student copies it into a response."""
    return html.replace("−", "-")


def wrap_cdata(html: str) -> str:
    """Return `html` as a CDATA section. User text cannot end the section, because its ">" is escaped."""
    return f"<text><![CDATA[{html}]]></text>"


def format_cloze(homework: Homework, values: list[float], notes: list[str]) -> str:
    """Return a cloze field. `values` has the correct answer, then the answer for each mistake in `notes`.

    A mistaken answer is omitted if it cannot be distinguished from an earlier answer.
    """
    tolerance, decimals = homework.tolerance, homework.decimals + EXTRA_DECIMALS
    tolerance_text = f"{tolerance:.{homework.decimals}f}"
    correct, *mistaken = values
    used_values, answers = [correct], [f"={correct:.{decimals}f}:{tolerance_text}"]
    for value, note in zip(mistaken, notes, strict=True):
        if value != correct and all(are_distinguishable(value, other, tolerance) for other in used_values):
            used_values.append(value)
            answers.append(f"%0%{value:z.{decimals}f}:{tolerance_text}#{note}")
    return f"{{1:NUMERICAL:{'~'.join(answers)}}}"
