"""Formatting of the numbers, lists and fixes in a diagnosis."""

from collections.abc import Sequence

from ...engine.activations import ACTIVATIONS
from ...experiment import SETTINGS
from ...experiment.config_builder import get_live_settings
from ...experiment.settings import SettingValues
from ...formatting import MAX_FIGURES, format_count, format_quantity, join_with_and, use_unicode_minus
from ...problems.fields import get_fields
from ...problems.problem import Problem

MAX_LISTED = 4
ZERO_GOAL_MESSAGE = "That needs every output to be exact, which training almost never gives."
INCREASE_MESSAGES = {
    "learning_rate": "Raise the learning rate to {value}",
    "momentum": "Raise the momentum to {value}",
    "max_epochs": "Raise the epoch limit to {value}",
}
DECREASE_MESSAGES = {
    "learning_rate": "Lower the learning rate to {value}",
    "momentum": "Lower the momentum to {value}",
    "max_epochs": "Lower the epoch limit to {value}",
}
DISABLE_MESSAGES = {
    "momentum": "Turn off momentum",
    "l1": "Turn off L1 regularisation",
    "l2": "Turn off L2 regularisation",
    "patience": "Turn off early stopping",
    "move_only": "Train every weight",
}


def format_compact(value: float) -> str:
    return use_unicode_minus(f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:z.3g}")


def format_target(problem: Problem, row: int, output: int) -> str:
    """Format target `output` of training row `row` in the table's units, with its scaled value if any."""
    unscaled, scaled = (
        values[~problem.test_mask][row, output] for values in (problem.raw_targets, problem.targets)
    )
    text = format_quantity(unscaled, MAX_FIGURES)
    field = next(field for field in get_fields(problem.table, "targets") if output in field.columns)
    if len(field.columns) > 1:
        return f"{text} for “{field.words[field.columns.index(output)]}”"
    if word := field.find_exact_word(
        problem.raw_targets[~problem.test_mask][row].tolist(), problem.false_value
    ):
        return f"{text} (“{word}”)"
    return f"{text} (scaled to {format_compact(scaled)})" if unscaled != scaled else text


def get_activation_label(activation: str) -> str:
    return ACTIVATIONS[activation].label if activation in ACTIVATIONS else activation


def format_truncated_list(words: Sequence[str]) -> str:
    extra = len(words) - MAX_LISTED
    return join_with_and([*words[:MAX_LISTED], f"{extra:,} more"] if extra > 1 else words)


def format_row_numbers(rows: Sequence[int]) -> str:
    """Format table indices as a noun phrase, such as "row 1" or "rows 1 and 4"."""
    numbers = format_row_list(rows)
    return f"rows {numbers}" if len(rows) > 1 else f"row {numbers}"


def format_row_list(rows: Sequence[int]) -> str:
    """Format table indices as row numbers, which count from 1."""
    return format_truncated_list([f"{row + 1:,}" for row in rows])


def describe_fix(before: SettingValues, after: SettingValues, fix: SettingValues) -> str:
    """Return a sentence for each setting in use that differs between `before` and `after`.

    An example is "Add biases. Use the matched derivative". The last full stop is omitted, because the text
    labels a button. The keys of `fix` come first, then the defaults that were derived again and the settings
    that were reset.
    """
    if before["changes"] != after["changes"]:
        # The page shows the hyperparameters that the last change set, not the initial ones.
        before = {**before, **get_final_hyperparameters(before)}
    keys = [
        key for key in {**fix, **SETTINGS} if before[key] != after[key] and SETTINGS[key].is_applicable(after)
    ]
    # An unused setting's value was not shown, so it is stated even if it is equal.
    if SETTINGS["learning_rate"].is_applicable(after) and not SETTINGS["learning_rate"].is_applicable(before):
        keys.append("learning_rate")
    if {"weights", "init", "init_range"} & {*keys}:
        keys = ["init" if key in ("weights", "init_range", "seed") else key for key in keys]
    return ". ".join(describe_edit(key, before, after) for key in dict.fromkeys(keys)) or "Restart training"


def get_final_hyperparameters(values: SettingValues) -> dict[str, float]:
    """Return the last value that `values["changes"]` gives to each hyperparameter."""
    return {
        key: change[key] for change in values["changes"] for key in get_live_settings(values) if key in change
    }


def describe_edit(key: str, before: SettingValues, after: SettingValues) -> str:
    """Return an instruction, with no full stop, that changes setting `key` from `before` to `after`."""
    old, new = before[key], after[key]
    match key:
        case "hidden" if not old and len(new) == 1:
            return f"Add a hidden layer of {format_count(new[0], 'unit')}"
        case "hidden":
            return f"Use {join_with_and([str(width) for width in new])} hidden units"
        case "activation":
            names = [new] if isinstance(new, str) else new
            return f"Use {join_with_and([get_activation_label(name) for name in names])} hidden units"
        case "output_activation":
            return f"Use a {get_activation_label(new)} output"
        case "bias":
            return "Add biases" if old == "none" else "Train the biases"
        case "slope":
            return "Use the matched derivative"
        case "learning_rate" if not SETTINGS[key].is_applicable(before):
            return f"Set the learning rate to {format_compact(new)}"
        case "learning_rate" | "momentum" | "max_epochs" if new:
            return (INCREASE_MESSAGES if new > old else DECREASE_MESSAGES)[key].format(
                value=format_compact(new)
            )
        case "momentum" | "l1" | "l2" | "patience" | "move_only" if not new:
            return DISABLE_MESSAGES[key]
        case "init":
            return describe_initialization(before, after)
        case "seed":
            return f"Use new initial weights (seed {new})"
        case "changes":
            return "Remove the scheduled changes"
        case "scale_inputs":
            return "Scale the inputs"
        case "scale_targets":
            return "Scale the targets"
        case "max_error" if before["scale_targets"] != after["scale_targets"]:
            return f"Restate the goal in the scaled units ({format_compact(new)})"
        case "shuffle":
            return "Shuffle the rows"
        case "optimizer":
            return f"Use the {new.replace('_', '-').title()} optimiser"
        case "batch_size":
            return "Use full-batch updates" if new == "all" else f"Use a batch size of {new:,}"
    return f"Set “{SETTINGS[key].label}” to {SETTINGS[key].value_type.serialize(new)}"


def describe_initialization(before: SettingValues, after: SettingValues) -> str:
    """Return an instruction to use the weight initialisation of `after`, with its seed if that is new."""
    if after["init"] == "uniform":
        instruction = f"Use random initial weights within ±{format_compact(after['init_range'])}"
    else:
        instruction = f"Use {after['init'].replace('_', '-').title()} initialisation"
    return instruction if before["seed"] == after["seed"] else f"{instruction} (seed {after['seed']})"
