"""Render the HTML summary that a notebook displays for a run."""

from ..engine.arrays import Array
from ..history import History
from ..multirun.variants import describe_settings
from ..problems.answers import format_answers
from ..problems.fields import get_fields
from ..problems.problem import Problem
from ..teaching.evaluation_tables import build_evaluation_tables, should_show_evaluation
from ..teaching.scores import build_score_table, compute_outputs
from ..teaching.verdict import Verdict
from .markup import render_block, render_element, render_table

MAX_ROWS, MAX_TABLES = 16, 4


def render_summary(history: History, verdict: Verdict) -> str:
    experiment, problem = history.experiment, history.experiment.problem
    outputs = compute_outputs(experiment, history.latest.weights)
    if should_show_evaluation(problem):
        tables = build_evaluation_tables(problem, outputs)
        tables = [build_score_table(problem, outputs), *(tables if len(tables) <= MAX_TABLES else [])]
    else:
        tables = [build_preview_table(problem, outputs)]
    settings = describe_settings(experiment).values()
    other_members = [
        "plot()",
        "explain(epoch, row)",
        "show()",
        "history",
        *["diagnosis"] * (verdict.severity != "fine"),
    ]
    member_list = ", ".join(render_element("code", name) for name in other_members)
    return render_block(
        [
            f"<p>{render_element('strong', verdict.headline)}<br>",
            f"{render_element('span', verdict.evidence)}</p>",
            '<div style="display:flex;flex-wrap:wrap;align-items:start;gap:0 2em">',
            *(render_table(cells, title) for title, cells in tables),
            "</div>",
            f"<p>{render_element('small', ', '.join(settings))}<br>",
            f"<small>A run also has {member_list}.</small></p>",
        ]
    )


def build_preview_table(problem: Problem, scaled_outputs: Array) -> tuple[str, list[list[str]]]:
    """Return the caption and the cells of a table of the first rows, with their targets and outputs."""
    inputs, targets = (get_fields(problem.table, side) for side in ("inputs", "targets"))
    output_headers = [f"{word} {field.name}" for field in targets for word in ("target", "output")]
    cells = [["row", *(field.name for field in inputs), *output_headers]]
    for row, outputs in enumerate(problem.unscale_outputs(scaled_outputs)[:MAX_ROWS]):
        cells.append([str(row + 1), *format_answers(problem, row, outputs)])
    row_count = len(problem.inputs)
    return f"The first {MAX_ROWS} of {row_count:,} rows" if row_count > MAX_ROWS else "", cells
