"""Parse and grade a goal's questions: values of one update that the student computes by hand."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..engine.levenberg_marquardt import LEVENBERG_MARQUARDT
from ..errors import InputError
from ..experiment import Experiment
from ..experiment.setting_types import Choice, Integer, Number
from ..history import History
from ..homework.answers import QUANTITIES, AnswerSpec
from ..homework.grading import VERDICT_ORDER, Grade, grade_update
from ..teaching.steps import WorkedUpdate, get_worked_epoch
from ..teaching.steps.update import DeltaSign
from .json_nodes import JsonNode


class Question(NamedTuple):
    spec: AnswerSpec
    row: int
    delta: DeltaSign = "minus"

    @property
    def label(self) -> str:
        return self.spec.label

    def build_worked_updates(self, history: History, epoch: int) -> list[WorkedUpdate]:
        """Return each update of this question's row that counts as correct at `epoch`.

        The first starts from the weights at `epoch`. The second, for a training row only, starts from the
        weights that the row has partway through the epoch.
        """
        experiment = history.experiment
        updates = [
            WorkedUpdate(experiment, history.seek(epoch), self.row, single_row=True, delta_sign=self.delta)
        ]
        if not experiment.problem.test_mask[self.row]:
            start = history.seek(get_worked_epoch(history, epoch))
            updates.append(WorkedUpdate(experiment, start, self.row, delta_sign=self.delta))
        return updates

    def compute_answers(self, history: History, epoch: int) -> list[float]:
        return [self.spec.get_term(worked).value for worked in self.build_worked_updates(history, epoch)]


def grade_answers(
    questions: Sequence[Question], answer_texts: Sequence[str], history: History, target_epoch: int
) -> list[Grade]:
    """Return a grade for each of `answer_texts`, at `target_epoch` regardless of the displayed epoch.

    Questions about the same row are graded together, so that a mistake in one answer is carried forward.
    """
    if not history.has_ended and history.latest.epoch < target_epoch:
        return [Grade("unread", f"Train as far as epoch {target_epoch:,} first.")] * len(answer_texts)
    epoch = min(target_epoch, history.latest.epoch)
    questions, grades = questions[: len(answer_texts)], {}
    for row in {question.row for question in questions}:
        indices = [index for index, question in enumerate(questions) if question.row == row]
        specs, texts = (
            [questions[index].spec for index in indices],
            [answer_texts[index] for index in indices],
        )
        try:
            gradings = [
                grade_update(worked, specs, texts)
                for worked in questions[indices[0]].build_worked_updates(history, epoch)
            ]
        except InputError as error:  # The update overflowed.
            gradings = [[Grade("unread", str(error))] * len(indices)]
        for index, *candidates in zip(indices, *gradings, strict=True):
            grades[index] = best = min(candidates, key=lambda grade: VERDICT_ORDER.index(grade.verdict))
            if best.verdict == "wrong" and (epoch or len(history.experiment.problem.inputs) > 1):
                note = f"That is not what the engine gets for row {row + 1}, with the run at epoch {epoch:,}."
                grades[index] = replace(best, note=note)
    return [grades[index] for index in range(len(questions))]


def read_question(node: JsonNode, experiment: Experiment) -> Question:
    """Parse one entry of a goal's `answers`. Its unit and row must exist in `experiment`."""
    node.check_keys(["label", "value", "unit", "from", "row", "within"])
    if experiment.config.method is LEVENBERG_MARQUARDT:
        raise node.make_error(
            "levenberg_marquardt makes no update for one row, so there is nothing to work out"
        )
    names = experiment.unit_names
    unit_addresses = {
        name: (layer, unit) for layer, row in enumerate(names[1:], 1) for unit, name in enumerate(row)
    }
    quantity = node.get_child("value").validate(Choice(QUANTITIES))
    layer, unit = unit_addresses[node.get_child("unit").validate(Choice(list(unit_addresses)))]
    sources, source = [*names[layer - 1], "bias"], node.get_child("from")
    if source.is_present and quantity != "new_weight":
        raise source.make_error(f"it is allowed only when value is new_weight, not {quantity}")
    row, tolerance = node.get_child("row"), node.get_child("within")
    spec = AnswerSpec(
        node.get_child("label").as_line(),
        quantity,
        layer,
        unit,
        sources.index(source.validate(Choice(sources))) if quantity == "new_weight" else 0,
        tolerance.validate(Number(0, 1_000)) if tolerance.is_present else 0.002,
    )
    return Question(
        spec, row.validate(Integer(1, len(experiment.problem.inputs))) - 1 if row.is_present else 0
    )
