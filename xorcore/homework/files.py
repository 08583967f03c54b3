"""Write the files of a homework set. Each writer yields chunks, so that the page can show progress."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator

from ..exporting.spreadsheet import escape_formula
from . import moodle, printing
from .answer_key import EXTRA_DECIMALS
from .generation import Homework, SheetBatch


def format_csv_line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


def render_answers_csv(homework: Homework, batches: Iterable[SheetBatch]) -> Iterator[str]:
    decimals = homework.decimals + EXTRA_DECIMALS
    # Without the byte order mark, Excel misreads δ and every accented name.
    yield "\ufeff" + format_csv_line(
        ["student", *(escape_formula(spec.label) for spec in homework.answer_specs), "set"]
    )
    for batch in batches:
        answers = batch.update.compute_answers(homework.answer_specs).T.tolist()
        for student, values in zip(batch.students, answers, strict=True):
            yield format_csv_line(
                [escape_formula(student), *(f"{value:.{decimals}f}" for value in values), homework.set_id]
            )


def render_json(homework: Homework, batches: Iterable[SheetBatch]) -> Iterator[str]:
    yield "["
    separator = "\n"
    for batch in batches:
        for sheet_index, values in enumerate(batch.update.compute_answers(homework.answer_specs).T.tolist()):
            answers = [
                {"label": spec.label, "value": value}
                for spec, value in zip(homework.answer_specs, values, strict=True)
            ]
            sheet = {
                "student": batch.students[sheet_index],
                "experiment": homework.get_sheet_settings(batch, sheet_index),
            }
            yield separator + json.dumps(
                sheet | {"answers": answers, "set": homework.set_id}, ensure_ascii=False
            )
            separator = ",\n"
    yield "\n]\n"


type Writer = Callable[[Homework, Iterable[SheetBatch]], Iterator[str]]
FILE_WRITERS: dict[str, Writer] = {
    "sheets.html": printing.render_sheets,
    "keys.html": printing.render_answer_keys,
    "answers.csv": render_answers_csv,
    "moodle.xml": moodle.render_question_bank,
}
