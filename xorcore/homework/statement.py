"""Write the problem statement of a sheet, which is the same on paper, in Moodle and on the page."""

import numpy as np

from ..engine.activations import ACTIVATIONS, Activation
from ..engine.losses import cross_entropy_constant
from ..experiment.options import get_option_label
from ..formatting import use_unicode_minus
from ..teaching.steps.formulas import Equation, Term, trace_formula
from ..teaching.steps.notation import as_text, typeset_equation
from .diagram import get_row_placeholders, get_weight_placeholders, render_diagram
from .generation import Homework, SheetBatch
from .markup import render_html
from .rounding import find_working_decimals

QUANTITY_GROUPS = {"sum": "Forward", "output": "Forward", "delta": "Backward", "new_weight": "Update"}
BIAS_NOTES = {"learned": [], "frozen": ["The biases are frozen."], "none": ["There are no biases."]}


def describe_activation(activation: Activation) -> str:
    """Return the name and formula of `activation`."""
    if activation.is_softmax:
        return "softmax, rescaled to the range −1 to 1" if activation.low else "softmax"
    line = typeset_equation(Equation(Term("o", 0), trace_formula(activation.function, Term("z", 0))), 1)
    name = get_option_label("logistic") if activation is ACTIVATIONS["logistic"] else activation.label
    return f"{name}: o = {''.join(map(as_text, line.symbols))}"


def describe_units(homework: Homework) -> str:
    """Return the sentences that state each layer's activation and how biases are treated."""
    activations = homework.template.network.activation_functions
    if all(activation == activations[-1] for activation in activations):
        sentences = [f"Every unit is {describe_activation(activations[-1])}."]
    else:
        sentences = [
            f"The layer of {', '.join(names)} is {describe_activation(activation)}."
            for names, activation in zip(homework.unit_names[1:], activations, strict=True)
        ]
    return " ".join([*sentences, *BIAS_NOTES[homework.settings["bias"]]])


def describe_rules(homework: Homework) -> list[str]:
    """Return three paragraphs: the units, the loss and update rule, and the required precision."""
    settings = homework.settings
    sign_formulas = {"minus": ("−∂E/∂z", "(d − o)", "η·δ"), "plus": ("∂E/∂z", "(o − d)", "−η·δ")}
    delta, error, step = sign_formulas[homework.delta]
    if settings["loss"] == "cross_entropy":
        constant = cross_entropy_constant(homework.template.network.activation_functions[-1])
        loss_sentence = "E is the cross-entropy, where d is the target."
        output_delta = error if constant == 1 else f"{constant:g}·{error}"
    else:
        loss_sentence = "E is ½ Σ (d − o)², where d is the target."
        output_delta = f"{error}·f′"
    return [
        describe_units(homework),
        f"{loss_sentence} Here δ = {delta}, so an output’s δ is {output_delta}, "
        f"and a weight changes by {step}·(its input). "
        f"The learning rate η is {settings['learning_rate']:.12g}.",
        f"Keep at least {find_working_decimals(homework)} decimals at every step. "
        f"An answer within {homework.tolerance:.{homework.decimals}f} is right.",
    ]


def render_statement(homework: Homework) -> str:
    """Return the statement as HTML, with placeholders for the values from `format_given_values`."""
    names = [[render_html(t"{name}") for name in layer] for layer in homework.unit_names]
    inputs, targets = get_row_placeholders(homework)
    row = ", ".join(f"{name} = {value}" for name, value in zip(names[0], inputs, strict=True))
    targets_text = ", ".join(f"{value} for {name}" for name, value in zip(names[-1], targets, strict=True))
    table_rows = []
    for layer, block in enumerate(get_weight_placeholders(homework)):
        for unit, name in enumerate(names[layer + 1]):
            cells = [
                f"{source}:&nbsp;{block[source_index][unit]}"
                for source_index, source in enumerate(names[layer])
            ]
            cells += [f"bias:&nbsp;{block[-1][unit]}"] * homework.template.has_bias
            data = "".join(f'<td style="padding:0 .7em">{cell}</td>' for cell in cells)
            table_rows.append(f'<tr><th scope="row">Into {name}, from</th>{data}</tr>')
    return (
        f"<p>Work out one update of backpropagation, for the inputs {row} and the target {targets_text}.</p>"
        f"{render_diagram(homework)}<table>{''.join(table_rows)}</table>"
        + "".join(render_html(t"<p>{rule}</p>") for rule in describe_rules(homework))
    )


def format_given_values(batch: SheetBatch) -> list[list[str]]:
    """Return the weights, inputs and targets of each sheet in `batch`, as text."""
    _, state, inputs, targets, *_ = batch.update
    sheets = np.vstack([state.weights, inputs[0], targets[0]]).T.tolist()
    return [[use_unicode_minus(f"{value:.12g}") for value in sheet] for sheet in sheets]
