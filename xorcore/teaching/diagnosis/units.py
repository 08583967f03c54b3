"""Detection of symptoms in a run's units. None of them is a proof, so trials must confirm them."""

import numpy as np

from ...engine.activations import ACTIVATIONS, Activation, logistic_derivative
from ...engine.arrays import Array, Mask
from ...engine.stopping import Outcome
from ...experiment import Experiment
from ...experiment.config_builder import get_activation_names
from ...formatting import format_count, format_quantity
from ...problems.table import MAX_UNSCALED_MAGNITUDE
from .context import (
    CandidateCause,
    DiagnosisContext,
    Edits,
    EvidenceLevel,
    add_seed_restarts,
    find_argmax,
    list_unit_indices,
    to_table_rows,
)
from .messages import format_compact, get_activation_label
from .report import Finding

DEFAULT_INITIALIZATION: Edits = {"weights": None, "init": None, "init_range": None}
TINY_WEIGHT, SMALL_WEIGHT, LARGE_WEIGHT, SATURATION_MARGIN = 0.1, 0.3, 3.0, 0.02


def has_wrong_derivative(experiment: Experiment) -> bool:
    names = set(get_activation_names(experiment.values).values())
    return experiment.values["slope"] == "unipolar" and names != {"logistic"}


def detect_wrong_derivative(context: DiagnosisContext) -> CandidateCause | None:
    if not has_wrong_derivative(context.experiment):
        return None
    layers = {
        layer: name
        for layer, name in get_activation_names(context.experiment.values).items()
        if name != "logistic"
    }
    layer, name = max(layers.items())
    outputs = context.activations[layer]
    used, correct = logistic_derivative(outputs), ACTIVATIONS[name].derivative(outputs)
    row, unit = find_argmax(np.abs(used - correct))
    y, used_text, correct_text = (
        format_compact(round(values[row, unit], 3)) for values in (outputs, used, correct)
    )
    row_number = to_table_rows(context.experiment, [row])[0] + 1
    finding = Finding(
        "wrong_slope",
        f"The backward pass uses y(1−y). "
        f"That is a sigmoid (logistic) unit's derivative, not a {get_activation_label(name)} one's.",
        f"On row {row_number:,}, unit {context.format_unit_names([[layer, unit]])} outputs {y}. "
        f"Its true derivative there is {correct_text}, but y(1−y) is {used_text}.",
        units=[[layer, unit] for layer in layers for unit in range(context.experiment.network.sizes[layer])],
    )
    if used[row, unit] < -0.001:
        finding = finding.add_evidence("A negative derivative moves the weights the wrong way.")
    return CandidateCause(finding, [{"slope": None}])


def detect_identical_units(context: DiagnosisContext) -> CandidateCause | None:
    network = context.experiment.network
    blocks = zip(
        network.split_blocks(context.initial_state.weights),
        network.split_blocks(context.state.weights),
        strict=True,
    )
    for layer, block_pair in enumerate(list(blocks)[:-1], 1):
        incoming = np.concatenate(block_pair)[:, :, 0].T
        is_equal = np.abs(incoming[:, None] - incoming).max(axis=2) < 1e-9
        duplicates = is_equal[is_equal.sum(axis=1).argmax()]
        if duplicates.sum() > 1:
            units = list_unit_indices(layer, duplicates)
            finding = Finding(
                "identical_units",
                "Units that start with the same weights get the same updates, so they act as one unit.",
                f"Units {context.format_unit_names(units)} started identical, and are still identical after "
                f"{format_count(context.state.epoch, 'epoch')}.",
                units=units,
            )
            evidence_level = EvidenceLevel.STRONG if duplicates.all() else EvidenceLevel.MODERATE
            return CandidateCause(
                finding, add_seed_restarts(context.experiment, DEFAULT_INITIALIZATION), evidence_level
            )
    return None


def detect_dead_units(context: DiagnosisContext) -> CandidateCause | None:
    experiment, last_layer = context.experiment, len(context.activations) - 1
    units: list[list[int]] = []
    max_dead_fraction = 0.0
    for layer, f in enumerate(experiment.network.activation_functions, 1):
        if f.low == f.value_at_zero == 0:  # The activation is 0 for a negative sum, as a ReLU is.
            is_inactive = context.activations[layer] == 0
            dead = (
                (is_inactive & (context.targets > 0)).any(axis=0)
                if layer == last_layer
                else is_inactive.all(axis=0)
            )
            units += list_unit_indices(layer, dead)
            max_dead_fraction = max(
                max_dead_fraction, float(dead.any() if layer == last_layer else dead.mean())
            )
    explanation = "A ReLU unit whose sum is below 0 outputs 0 and has derivative 0, so it stops learning."
    # After an overflow, dead units are only a symptom of the excessive steps.
    if max_dead_fraction < 0.25 or context.outcome == Outcome.OVERFLOWED:
        return None
    rows = []
    if units[-1][0] == last_layer:
        units, key = [unit for unit in units if unit[0] == last_layer], "output_activation"
        rows = to_table_rows(experiment, ((context.activations[-1] == 0) & (context.targets > 0)).any(axis=1))
        evidence = f"The output is 0 on a row whose target is positive. {context.describe_worst_prediction()}"
    else:
        key = "activation"
        names = context.format_unit_names(units)
        evidence = (
            f"Units {names} output 0 on every row. {context.trend_text}"
            if len(units) > 1
            else f"Unit {names} outputs 0 on every row. {context.trend_text}"
        )
    remedies = [*add_seed_restarts(experiment, {"weights": None}, 11), {key: None}]
    evidence_level = EvidenceLevel.STRONG if max_dead_fraction == 1 else context.plateau_evidence_level
    return CandidateCause(
        Finding("dead_units", explanation, evidence, units=units, rows=rows), remedies, evidence_level
    )


def is_saturated(f: Activation, outputs: Array) -> Mask:
    """Return a mask of the `outputs` that are near either bound of the sigmoid `f`.

    Softmax is excluded, because most of its outputs are normally near 0.
    """
    is_sigmoid = f.high < np.inf and not f.is_softmax
    return (np.minimum(outputs - f.low, f.high - outputs) < SATURATION_MARGIN * (f.high - f.low)) & is_sigmoid


def detect_saturation(context: DiagnosisContext) -> CandidateCause | None:
    experiment, last_layer = context.experiment, len(context.activations) - 1
    functions = dict(enumerate(experiment.network.activation_functions, 1))
    saturation_masks = {
        layer: is_saturated(f, context.initial_activations[layer]) for layer, f in functions.items()
    }
    saturated_fraction = max(float(layer.mean()) for layer in saturation_masks.values())
    max_weight, max_input = (
        np.abs(context.initial_state.weights).max(),
        np.abs(experiment.config.inputs).max(),
    )
    explanation = "A sigmoid is almost flat at its two ends. Its derivative there is too small to learn by."

    remedies, reasons = [], []
    if max_input > MAX_UNSCALED_MAGNITUDE and not experiment.values["scale_inputs"]:
        remedies += add_seed_restarts(experiment, {"scale_inputs": True}, 2)
        reasons.append(f"The inputs reach {format_quantity(max_input)}.")
    if max_weight > LARGE_WEIGHT:
        remedies += add_seed_restarts(experiment, DEFAULT_INITIALIZATION | (remedies[0] if remedies else {}))
        reasons.append(f"The initial weights reach {format_compact(max_weight)}.")
    if remedies and saturated_fraction >= 0.25:
        units = [
            unit
            for layer in saturation_masks
            for unit in list_unit_indices(layer, saturation_masks[layer].mean(axis=0) >= 0.25)
        ]
        saturated_fraction = np.concatenate(
            [saturation_masks[layer][:, unit] for layer, unit in units]
        ).mean()
        effect = (
            f"That left {context.format_unit_names(units)} saturated on {saturated_fraction:.0%} "
            "of the rows, from the start."
        )
        finding = Finding("saturated", explanation, " ".join([*reasons, effect]), units=units)
        return CandidateCause(finding, remedies, EvidenceLevel.MODERATE)

    output = functions[last_layer]
    is_wrongly_saturated = is_saturated(output, context.activations[last_layer]) & (
        np.abs(context.output_errors) > (output.high - output.low) / 2
    )
    if not is_wrongly_saturated.any() or experiment.values["loss"] != "squared":
        return None
    finding = Finding(
        "saturated",
        explanation,
        f"The output is saturated at the wrong end. {context.describe_worst_prediction()}",
        units=list_unit_indices(last_layer, is_wrongly_saturated.any(axis=0)),
        rows=to_table_rows(experiment, is_wrongly_saturated.any(axis=1)),
    )
    return CandidateCause(
        finding, [*remedies, *add_seed_restarts(experiment, {"weights": None})], EvidenceLevel.WEAK
    )


def compute_output_range(context: DiagnosisContext) -> float:
    return float(np.ptp(context.activations[-1], axis=0).max())


def are_outputs_constant(context: DiagnosisContext) -> bool:
    """Return whether the network has hidden layers and still gives almost the same output for every row."""
    return len(context.activations) > 2 and bool(
        compute_output_range(context) < 0.1 * np.ptp(context.targets, axis=0).max()
    )


def get_max_initial_weight(context: DiagnosisContext) -> float:
    return float(np.abs(context.initial_state.weights[~context.experiment.network.get_bias_mask()]).max())


def detect_small_initialization(context: DiagnosisContext) -> CandidateCause | None:
    max_weight, is_constant = get_max_initial_weight(context), are_outputs_constant(context)
    if max_weight > SMALL_WEIGHT:
        return None
    evidence = (
        f"The outputs still differ by only {format_compact(compute_output_range(context))}."
        if is_constant
        else context.trend_text
    )
    finding = Finding(
        "start_too_small",
        "Small weights pass almost nothing forward and almost no error back, so learning barely starts.",
        f"No initial weight was further than {format_compact(max_weight)} from 0. {evidence}",
    )
    return CandidateCause(
        finding,
        add_seed_restarts(context.experiment, DEFAULT_INITIALIZATION),
        EvidenceLevel.MODERATE if is_constant else EvidenceLevel.WEAK,
    )


def merge_small_init_and_rate(
    context: DiagnosisContext, candidates: list[CandidateCause]
) -> list[CandidateCause]:
    """Return `candidates`, giving small initial weights and a low learning rate a joint remedy.

    Fixing only one of them can eventually solve the run, which would hide the other.
    """
    supported = {
        candidate.finding.name: candidate
        for candidate in candidates
        if candidate.evidence_level == EvidenceLevel.MODERATE
    }
    init_cause, rate_cause = supported.get("start_too_small"), supported.get("rate_too_low")
    if not (init_cause and rate_cause) or get_max_initial_weight(context) > TINY_WEIGHT:
        return candidates
    joint_remedies = [
        init_remedy | rate_remedy
        for rate_remedy in rate_cause.remedies[:1]
        for init_remedy in init_cause.remedies
    ]
    return [
        cause._replace(remedies=joint_remedies + cause.remedies, evidence_level=EvidenceLevel.STRONG)
        if cause is init_cause or cause is rate_cause
        else cause
        for cause in candidates
    ]
