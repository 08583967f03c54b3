"""The starter experiment for printouts, and its declarations in each supported language."""

from functools import cache
from typing import Any, NamedTuple

from ...errors import InputError
from ...experiment import Experiment

# These values were found by a search that maximises the differences between the mistakes' results. The
# weights are far from each other, and from the outputs and errors that a program also prints, so that each
# number can be identified by its value.
STARTER_SETTINGS = {
    "data": "xor",
    "hidden": [2],
    "learning_rate": 0.8,
    "weights": [[[2.05, -2.45, -0.45], [2.85, -2.85, 1.25]], [[2.45, -2.05, 1.65]]],
}


@cache
def get_starter_experiment() -> Experiment:
    return Experiment.from_settings(STARTER_SETTINGS)


class Language(NamedTuple):
    comment: str
    declarations: tuple[str, str, str]  # Templates for a scalar, a vector and a matrix.
    brackets: str = "[]"


LANGUAGES = {
    "C#": Language(
        "//", ("double {name} = {value};", "double[] {name} = {value};", "double[,] {name} = {value};"), "{}"
    ),
    "Java": Language(
        "//", ("double {name} = {value};", "double[] {name} = {value};", "double[][] {name} = {value};"), "{}"
    ),
    "C": Language(
        "//",
        ("double {name} = {value};", "double {name}[] = {value};", "double {name}[][{columns}] = {value};"),
        "{}",
    ),
    "JavaScript": Language("//", ("let {name} = {value};",) * 3),
    "MATLAB": Language("%", ("{name} = {value};",) * 3),
    "Python": Language("#", ("{name} = {value}",) * 3),
}


def generate_starter_code(name: str) -> str:
    """Return the declarations of the starter experiment in the language `name`, which is case-insensitive."""
    name = next((known for known in LANGUAGES if known.lower() == name.lower()), name)
    if name not in LANGUAGES:
        raise InputError(f"The starter code's language must be one of {', '.join(LANGUAGES)}, not {name!r}.")
    language, experiment = LANGUAGES[name], get_starter_experiment()
    weights = experiment.values["weights"]
    assert weights is not None
    hidden, [output] = weights

    def format_literal(value: Any) -> str:
        if not isinstance(value, list):
            return repr(float(value))
        # A list becomes a column vector, and a list of lists a matrix with one row for each.
        if name == "MATLAB":
            rows = (" ".join(map(format_literal, row if isinstance(row, list) else [row])) for row in value)
            return f"[{'; '.join(rows)}]"
        return ", ".join(map(format_literal, value)).join(language.brackets)

    def format_declaration(variable: str, value: Any) -> str:
        rank = 0 if not isinstance(value, list) else 1 + isinstance(value[0], list)
        columns = len(value[0]) if rank == 2 else 0
        return language.declarations[rank].format(name=variable, value=format_literal(value), columns=columns)

    shape = experiment.network.name
    lines = [
        f"{language.comment} A {shape} network of sigmoid (logistic) units.",
        format_declaration("rate", experiment.values["learning_rate"]),
        format_declaration("inputs", experiment.config.inputs[:, :, 0].tolist()),
        format_declaration("targets", experiment.config.targets[:, 0, 0].tolist()),
        f"{language.comment} Each row is one hidden unit's weights.",
        format_declaration("hiddenWeights", [unit[:-1] for unit in hidden]),
        format_declaration("hiddenBiases", [unit[-1] for unit in hidden]),
        format_declaration("outputWeights", output[:-1]),
        format_declaration("outputBias", output[-1]),
    ]
    return "\n".join(lines) + "\n"
