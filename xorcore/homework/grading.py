"""Grade typed answers. A mistake loses credit once, known mistakes are named, and no note gives an answer."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal, NamedTuple, get_args

from ..errors import InputError
from ..formatting import parse_number
from ..teaching.mistakes import Mistake
from ..teaching.steps import WorkedUpdate, list_step_keys, weight_updates
from ..teaching.steps.formulas import Equation, Term, evaluate, iter_terms
from .answers import NO_BIAS, NO_RATE, AnswerSpec, PendingUpdate, are_distinguishable, get_mistake_feedback

ABSOLUTE_EPSILON = 1e-12  # The Arithmetic panel shows at most 12 decimals.
EXACT_FACTOR, CLOSE_FACTOR = 0.15, 4  # These are multiples of the tolerance.

GradeVerdict = Literal["right", "follows", "explained", "wrong", "unread"]
VERDICT_ORDER = get_args(GradeVerdict)  # The best verdict is first.
TermKey = tuple[str, str, str | None]
# For each omission, the symbol that it affects and the value that has the same effect as leaving it out.
OMITTED_SYMBOLS: dict[Mistake, dict[str, float]] = {NO_RATE: {"η": 1.0}, NO_BIAS: {"b": 0.0}}


@dataclass(frozen=True)
class Grade:
    verdict: GradeVerdict
    note: str = ""
    number: float | None = None  # The parsed answer.

    @property
    def has_credit(self) -> bool:
        return self.verdict in ("right", "follows")


def get_term_key(term: Term) -> TermKey:
    return term.symbol, term.subscript, term.element


def iter_equations(worked: WorkedUpdate, specs: Sequence[AnswerSpec]) -> Iterator[Equation]:
    """Yield the equations of `worked`, skipping the weight updates not in `specs`: there can be thousands."""
    weights = {(spec.layer, spec.unit, spec.source) for spec in specs if spec.quantity == "new_weight"}
    for builder, indices in list_step_keys(worked):
        is_skipped = builder is weight_updates.explain_weight_update and indices not in weights
        if not is_skipped and builder is not weight_updates.explain_new_weights:
            yield from builder(worked, *indices).lines


class Response(NamedTuple):
    spec: AnswerSpec
    number: float
    is_correct: bool


def propagate_responses(
    equations: Sequence[Equation],
    responses: dict[TermKey, Response],
    is_unrounded: bool,
    omission: Mistake | None = None,
) -> dict[TermKey, float]:
    """Return each equation's result when it is computed from the student's own earlier responses.

    Only results that depend on a wrong response or on `omission` are returned. With `is_unrounded`, the
    student is taken to have typed a rounded copy of each result, and to have continued from the result.
    """
    operands: dict[TermKey, float] = {}
    results: dict[TermKey, float] = {}
    affected: set[TermKey] = set()
    for equation in equations:
        if equation.formula is None:
            continue
        term_key, terms = get_term_key(equation.result), [*iter_terms(equation.formula)]
        # A bias is left out of its sum only, and not out of its own update.
        is_exempt = omission == NO_BIAS and equation.result.symbol != "z"
        omitted = OMITTED_SYMBOLS[omission] if omission and not is_exempt else {}
        operands[term_key] = evaluate(equation.formula, partial(get_operand, operands, omitted))
        if any(get_term_key(term) in affected or is_omitted(term, omitted) for term in terms):
            results[term_key] = operands[term_key]
            affected.add(term_key)
        if response := responses.get(term_key):
            if not (is_unrounded and is_close(response.number, operands[term_key], response.spec)):
                operands[term_key] = response.number
            if not response.is_correct:
                affected.add(term_key)
    return results


def is_omitted(term: Term, omitted: Collection[str]) -> bool:
    return term.symbol in omitted and not term.is_column_name  # An input may be named b.


def get_operand(operands: dict[TermKey, float], omitted: dict[str, float], term: Term) -> float:
    return omitted[term.symbol] if is_omitted(term, omitted) else operands.get(get_term_key(term), term.value)


def grade_update(
    worked: WorkedUpdate, specs: Sequence[AnswerSpec], answer_texts: Sequence[str]
) -> list[Grade]:
    """Return a grade for each of `answer_texts`, which answer the corresponding `specs` about `worked`."""
    specs = specs[: len(answer_texts)]
    terms = [spec.get_term(worked) for spec in specs]
    grades, responses = [], {}
    for spec, term, text in zip(specs, terms, answer_texts, strict=False):
        try:
            number = parse_number(text)
        except InputError as error:
            grades.append(Grade("unread", str(error)))
            continue
        is_correct = is_close(number, term.value, spec)
        grades.append(Grade("right" if is_correct else "wrong", "", number))
        responses[get_term_key(term)] = Response(spec, number, is_correct)
    if all(grade.verdict != "wrong" for grade in grades):
        return grades

    equations, notes = [*iter_equations(worked, specs)], get_mistake_feedback(worked.experiment)
    propagated = [propagate_responses(equations, responses, is_unrounded) for is_unrounded in (False, True)]
    update = PendingUpdate(
        worked.experiment,
        worked.state,
        worked.activations[0],
        worked.targets,
        worked.sign,
        worked.index_in_batch,
    )

    @cache
    def list_mistaken_answers() -> list[tuple[str, list[float]]]:
        """Return the feedback and the answers for each known mistake.

        Mistakes are applied to the sheet's values, and then omissions are applied to the student's responses.
        """
        mistaken_answers = [
            (note, update.compute_answers(specs, mistake)[:, 0].tolist()) for mistake, note in notes.items()
        ]
        for omission in OMITTED_SYMBOLS:
            results = propagate_responses(equations, responses, True, omission)
            mistaken_answers.append(
                (notes[omission], [results.get(get_term_key(term), term.value) for term in terms])
            )
        return mistaken_answers

    def explain_wrong_answer(index: int, number: float) -> Grade:
        spec, expected, term_key = specs[index], terms[index].value, get_term_key(terms[index])
        own_results = [results[term_key] for results in propagated if term_key in results]
        if any(is_close(number, result, spec) for result in own_results):
            return Grade("follows", "This follows from your earlier mistake.", number)
        # A negated answer more often means the other sign convention for δ than a mistake with that result.
        if is_close(-number, expected, spec):
            return Grade("explained", "The size is right. Check the sign.", number)
        for note, answers in list_mistaken_answers():
            # Near the correct answer, only a match to the last decimal distinguishes a mistake from rounding.
            tolerance_factor = (
                1 if are_distinguishable(answers[index], expected, spec.tolerance) else EXACT_FACTOR
            )
            if is_close(number, answers[index], spec, tolerance_factor):
                return Grade("explained", note, number)
        if any(is_close(number, result, spec, CLOSE_FACTOR) for result in [expected, *own_results]):
            return Grade("explained", "Close. Keep more decimal places.", number)
        return Grade("wrong", "That is not what the engine gets.", number)

    return [
        explain_wrong_answer(index, grade.number)
        if grade.verdict == "wrong" and grade.number is not None
        else grade
        for index, grade in enumerate(grades)
    ]


def is_close(number: float, expected: float, spec: AnswerSpec, tolerance_factor: float = 1) -> bool:
    return abs(number - expected) <= tolerance_factor * spec.tolerance + ABSOLUTE_EPSILON
