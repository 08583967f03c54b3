"""The reference program that a student reads: one network in plain numpy, with an experiment's values.

The lab never trains with it. The tests check that it agrees with the engine.
"""

import ast
from collections.abc import Callable, Iterable
from textwrap import fill

import numpy as np

from ..engine.arrays import Array
from ..engine.network import Network
from ..experiment import SETTINGS, Experiment
from ..formatting import format_python_literal
from .steps.formulas import Formula, Term, trace_formula

PROGRAM_FILENAME = "backpropagation.py"
# The program implements only the default of each of these settings, with a batch size of 1.
# fmt: off
UNSUPPORTED_SETTINGS = (
    "optimizer", "momentum", "batch_size", "shuffle", "loss", "l1", "l2", "move_only", "patience", "changes",
)
# fmt: on

BIAS_UPDATE = "        b[k] += learning_rate * delta[k]\n"
FORWARD = '''\
def forward(x):
    """Return every layer's activations. a[0] is x, and a[k] is the input to W[k]."""
    a = [x]
    for k in range(len(W)):
        z = W[k] @ a[k] + b[k]
        a.append(f[k](z))
    return a


'''
ALGORITHM = f'''\
{FORWARD}def backward(a, error):
    """Return each layer's delta, -dE/dz, computed by the chain rule from the next."""
    delta = [None] * len(W)
    delta[-1] = error * f_prime[-1](a[-1])
    for k in reversed(range(len(W) - 1)):
        hidden_error = W[k + 1].T @ delta[k + 1]
        delta[k] = hidden_error * f_prime[k](a[k + 1])
    return delta


def update(a, delta):
    """Take a gradient descent step. A gradient, dE/dw, is -delta times the input."""
    for k in range(len(W)):
        W[k] += learning_rate * np.outer(delta[k], a[k])
{BIAS_UPDATE}

def train():
    for epoch in range(1, max_epochs + 1):
        E = 0
        for x, d in zip(inputs, targets):
            a = forward(x)
            error = d - a[-1]
            E += 0.5 * np.sum(error**2)
            update(a, backward(a, error))
        if (E <= max_error and is_solved()) or epoch == max_epochs:
            print(f"E = {{E:.4g}} after {{epoch}} epochs")
            break
'''
PERCEPTRON_BIAS_UPDATE = "    b[k] += learning_rate * error\n"
PERCEPTRON = f'''\
def perceptron_rule(x, error, k=0):
    """Update the weights with no derivative. A correct output changes nothing."""
    W[k] += learning_rate * np.outer(error, x)
{PERCEPTRON_BIAS_UPDATE}

def train_perceptron():
    for epoch in range(1, max_epochs + 1):
        E = 0
        for x, d in zip(inputs, targets):
            error = d - forward(x)[-1]
            E += 0.5 * np.sum(error**2)
            perceptron_rule(x, error)
        if (E <= max_error and is_solved()) or epoch == max_epochs:
            print(f"E = {{E:.4g}} after {{epoch}} epochs")
            break
'''
WRONG_SIDE = "(y - threshold) * (targets - threshold) <= 0"
WRONG_CLASS = "y.argmax(axis=1) != targets.argmax(axis=1)"
IS_SOLVED = f'''

def is_solved():
    """Check the goal with fixed weights, since E was summed while they changed."""
    y = np.array([forward(x)[-1] for x in inputs])
    wrong = {WRONG_SIDE}
    return 0.5 * np.sum((targets - y) ** 2) <= max_error and not wrong.any()
'''
STEP_SOURCE = {
    0: "def step(z):\n    return np.where(z > 0, 1.0, 0.0)\n\n\n",
    -1: "def bipolar_step(z):\n    return np.where(z > 0, 1.0, -1.0)\n\n\n",
}

# Softmax acts on a whole layer, so it cannot be traced from one term. The key is the encoding's false value.
SOFTMAX_SOURCE = {
    0: '''\
def softmax(z):
    """Return class probabilities. Subtracting the largest z only prevents overflow."""
    powers = np.exp(z - z.max())
    return powers / powers.sum()


def cancelled(y):
    """Return 1, because the cross-entropy loss cancels softmax's derivative."""
    return 1


''',
    -1: '''\
def bipolar_softmax(z):
    """Return class probabilities, rescaled to the range -1 to 1."""
    powers = np.exp(z - z.max())
    return 2 * powers / powers.sum() - 1


def halved(y):
    """Undo the rescaling. The cross-entropy loss cancels softmax's derivative."""
    return 0.5


''',
}

PROGRAM = '''\
"""{about}"""

import numpy as np


{functions}{algorithm}

# {activation_comment}
f = [{f}]
{f_prime}learning_rate, max_error, max_epochs = {learning_rate!r}, {max_error!r}, {max_epochs}

# {data_comment}
inputs = {inputs}
targets = {targets}
{threshold}
# The initial weights. W[k][j, i] connects unit i to unit j of the next layer.
W = [
{weights}]
b = [
{biases}]

{train}for x, d in zip(inputs, targets):
    print("input", x, "output", forward(x)[-1], "target", d)
'''


def generate_reference_program(experiment: Experiment, max_rows: int | None = None) -> str:
    """Return the source of a program that trains `experiment` from the same initial weights.

    `max_rows` truncates the table, for display.
    """
    problem, network = experiment.problem, experiment.network
    simplified = experiment.apply_edits(
        {key: None for key in UNSUPPORTED_SETTINGS if key in experiment.explicit_settings}
    )
    omitted_labels = [
        SETTINGS[key].label
        for key in UNSUPPORTED_SETTINGS
        if simplified.get_value(key) != experiment.get_value(key)
    ]
    docstring, algorithm, train_call = select_algorithm(network)
    if simplified.values["bias"] != "learned":
        algorithm = algorithm.replace(BIAS_UPDATE, "").replace(PERCEPTRON_BIAS_UPDATE, "")
    if differences := omitted_labels + ["a goal for each target"] * (
        experiment.config.max_error_per_target is not None
    ):
        comment = f"The lab's run differs from this program in: {', '.join(differences)}."
        docstring += f"\n\n{fill(comment, 88)}\n"

    def format_rows(rows: Array) -> str:
        text = f"np.array({format_python_literal(rows[:max_rows, :, 0].tolist())})"
        omitted_count = len(rows) - len(rows[:max_rows])
        return f"{text}  # The download has {omitted_count:,} more rows." if omitted_count else text

    def format_arrays(blocks: Iterable[Array]) -> str:
        return "".join(
            f"    np.array({format_python_literal(block.tolist(), '    ')}),\n" for block in blocks
        )

    layers = network.get_layers(experiment.init_state().weights)
    traceable = [
        activation
        for activation in network.activation_functions
        if not (activation.is_softmax or activation.is_step)
    ]
    derivatives = [] if network.has_step_units else [activation.derivative for activation in traceable]
    source = generate_definitions((activation.function for activation in traceable), derivatives)
    source += STEP_SOURCE[int(problem.false_value)] * network.has_step_units
    f_prime = [derivative.__name__ for derivative in derivatives]
    if (output := network.activation_functions[-1]).is_softmax:
        source += SOFTMAX_SOURCE[int(output.low)]
        f_prime.append("halved" if output.low else "cancelled")
        algorithm = algorithm.replace(WRONG_SIDE, WRONG_CLASS)
    is_prepared = problem.scale_inputs or problem.scale_targets or problem.extra_features
    return PROGRAM.format_map(
        {
            **(simplified if omitted_labels else experiment).values,
            "about": docstring,
            "functions": source,
            "algorithm": algorithm,
            "train": train_call,
            "activation_comment": (
                "Each layer's activation function."
                if network.has_step_units
                else "Each layer's activation function, and its derivative in terms of the output y."
            ),
            "f": ", ".join(activation.function.__name__ for activation in network.activation_functions),
            "f_prime": f"f_prime = [{', '.join(f_prime)}]\n" * (not network.has_step_units),
            "data_comment": (
                "The training set, after scaling or adding extra features."
                if is_prepared
                else "The training set."
            ),
            "inputs": format_rows(experiment.config.inputs),
            "targets": format_rows(experiment.config.targets),
            "threshold": format_threshold_line(problem.thresholds) * (WRONG_SIDE in algorithm),
            "weights": format_arrays(layer.weights[:, :, 0].T for layer in layers),
            "biases": format_arrays(layer.bias[0, :, 0] for layer in layers),
        }
    )


def format_threshold_line(thresholds: Array) -> str:
    values_text = ", ".join("np.nan" if np.isnan(threshold) else f"{threshold:g}" for threshold in thresholds)
    comment = "The value between false and true."
    if np.isnan(thresholds).any():
        comment = "The value between false and true, or nan for regression."
    return f"threshold = np.array([{values_text}])  # {comment}\n"


def select_algorithm(network: Network) -> tuple[str, str, str]:
    """Return the docstring, the function definitions and the training call of the program for `network`."""
    if network.is_perceptron:
        docstring = f"The perceptron rule for a {network.name} network, one row at a time."
        return docstring, FORWARD + PERCEPTRON + IS_SOLVED, "train_perceptron()\n"
    if network.has_step_units:
        docstring = (
            f"A {network.name} network with step units. It is only evaluated: "
            "backpropagation needs a derivative, and a step function's is 0."
        )
        return fill(docstring, 88), FORWARD.rstrip() + "\n", ""
    docstring = f"Backpropagation for a {network.name} multilayer perceptron, one row at a time."
    return docstring, ALGORITHM + IS_SOLVED, "train()\n"


def generate_definitions(
    functions: Iterable[Callable[[Array], Array]], derivatives: Iterable[Callable[[Array], Array]]
) -> str:
    """Return the source of activation `functions` and their `derivatives`.

    Each one is traced symbolically, because source text is not available in the browser.
    """
    arguments = dict.fromkeys(functions, "z") | dict.fromkeys(derivatives, "y")
    return "".join(
        f"def {function.__name__}({name}):\n"
        f"    return {as_python(trace_formula(function, Term(name, 0)))}\n\n\n"
        for function, name in arguments.items()
    )


OPERATORS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}


def as_python(formula: Formula) -> str:
    """Return `formula` as a Python expression."""
    if isinstance(formula, Term):
        return formula.symbol
    name, arguments = (
        formula.function.__name__,
        [f"({as_python(argument)})" for argument in formula.arguments],
    )
    if name in OPERATORS:
        text = OPERATORS[name].join(arguments)
    else:
        template = {"negative": "-{}", "square": "{}**2"}.get(name, f"np.{name}({{}})")
        text = template.format(",".join(arguments))
    return ast.unparse(ast.parse(text))  # Unparsing removes the redundant parentheses.
