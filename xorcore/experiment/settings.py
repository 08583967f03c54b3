"""The declaration of every setting, from which validation, flags, links, controls and the manual derive."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ..engine.activations import ACTIVATIONS
from ..engine.initializers import INITIALIZERS
from ..engine.losses import LOSSES
from ..engine.training import METHODS
from ..errors import InputError, InterfaceName, Message
from ..formatting import AmbiguousNumberError, format_value
from ..problems.builtin import POINT_GENERATORS, TRUTH_TABLES
from ..problems.problem import FEATURES
from ..problems.table import MAX_ROWS
from .options import get_option_name
from .setting_types import (
    BatchSize,
    Boolean,
    Choice,
    Integer,
    LayerWidths,
    MultiChoice,
    Number,
    PerLayerChoice,
    SettingType,
    ValidationError,
)
from .structured_types import (
    MAX_EPOCHS,
    MOMENTUM,
    RATE,
    ChangesType,
    DatasetType,
    WeightAddressesType,
    WeightsType,
)

# Any subset of the settings, by key. `ResolvedSettings` is the type of the complete set.
SettingValues = Mapping[str, Any]
LM = "levenberg_marquardt"
SEED = Integer(-(10**12), 10**12)


class DerivedDefault(NamedTuple):
    """A default that depends on the other settings. `defaults.py` computes it."""

    description: str


class Precondition(NamedTuple):
    """A predicate for when a setting applies, and a sentence that explains why it otherwise does not."""

    predicate: Callable[[SettingValues], bool]
    reason: Message


class Setting(NamedTuple):
    """A parameter: its key in files, links and the library, its label on the page, its type and default."""

    key: str
    label: str
    value_type: SettingType
    default: Any
    help: str
    precondition: Precondition | None = None

    @property
    def name(self) -> InterfaceName:
        return InterfaceName.for_parameter(self.key, self.label)

    @property
    def default_text(self) -> str:
        if isinstance(self.default, DerivedDefault):
            return self.default.description
        return "none" if self.default in (None, []) else self.value_type.serialize(self.default)

    def is_applicable(self, values: SettingValues) -> bool:
        return not self.precondition or self.precondition.predicate(values)

    def validate(self, value: Any) -> Any:
        """Return `value` in canonical form, or raise `InputError`."""
        try:
            return self.value_type.validate(value)
        except ValidationError as error:
            raise self.make_error(value, str(error), self.suggest_value(value)) from None

    def parse(self, text: str) -> Any:
        """Return the validated value of the typed `text`, or None for "default". Raise `InputError` if it is
        invalid.
        """
        if text.strip().lower() == "default":
            return None
        try:
            return self.value_type.validate(self.value_type.parse(text))
        except ValidationError as error:
            raise self.make_error(text, str(error)) from None
        except AmbiguousNumberError as error:
            raise InputError(t"{self.name} cannot be {format_value(text)}. {error}") from None
        except InputError:  # The text is not a number, or its magnitude is too large.
            raise self.make_error(text) from None

    def make_error(self, value: Any, reason: Message = "", suggestion: Any = None) -> InputError:
        """Return the error for an invalid `value`.

        `reason` is a sentence about the invalid part of a structured value. Without one, the message lists
        the allowed values. `suggestion` is a valid value that the user may have intended.
        """
        if reason:
            return InputError(t"{self.name} is invalid. {reason}")
        allowed = self.value_type.allowed_description
        message = t"{self.name} cannot be {format_value(value)}. It must be {allowed}."
        return InputError(
            message if suggestion is None else t"{message} Did you mean {format_value(suggestion)}?"
        )

    def make_conflict_error(self, value: Any, reason: Message) -> InputError:
        """Return the error for a valid `value` that conflicts with other settings, as `reason` explains."""
        return InputError(t"{self.name} cannot be {self.describe_value(value)} here. {reason}")

    def describe_value(self, value: Any) -> str | InterfaceName:
        """Return a valid `value` in the form that a message interpolates."""
        return get_option_name(value) if isinstance(value, str) else self.value_type.serialize(value)

    def suggest_value(self, value: Any) -> Any:
        """Return `value` parsed as text, such as [4, 2] for hidden="4,2", or None if that is invalid."""
        if isinstance(value, str | int):
            with suppress(ValueError):
                return self.value_type.validate(self.value_type.parse(str(value)))
        return None


REQUIRES_POINT_DATASET = Precondition(
    lambda values: isinstance(values["data"], str) and values["data"] in POINT_GENERATORS,
    f"It applies only to the datasets {', '.join(POINT_GENERATORS)}.",
)
LM_NAME = get_option_name(LM)


def exclude_lm(reason: Message) -> Precondition:
    return Precondition(lambda values: values["optimizer"] != LM, reason)


# fmt: off
GROUPS: dict[str, list[Setting]] = {
    "Data": [
        Setting("data", "Data", DatasetType([*TRUTH_TABLES, *POINT_GENERATORS]), "xor",
                "The dataset. Numbers are used as given; true and false follow the encoding."),
        Setting("points", "Points", Integer(4, MAX_ROWS), 250, "The number of points to generate.",
                REQUIRES_POINT_DATASET),
        Setting("noise", "Noise", Number(0, 1), 0.0,
                "The standard deviation of the noise added to each point.", REQUIRES_POINT_DATASET),
        Setting("test_share", "Test set fraction", Number(0, 0.9), 0.0,
                "The fraction of rows held out of training as the test set."),
        Setting("data_seed", "Data seed", SEED, 1, "The random seed for the points and the test set."),
        Setting("features", "Extra features", MultiChoice(FEATURES), [],
                "Also feed the network each x², each product x₁x₂, or each sin x."),
        Setting("scale_inputs", "Scale inputs", Boolean(), False,
                "Min-max scale each input so that it spans −1 to 1 on the training set."),
        Setting("scale_targets", "Scale targets", Boolean(), False,
                "Min-max scale regression targets. E is then in the scaled units; predictions are not."),
    ],
    "Network": [
        Setting("encoding", "Encoding", Choice(["unipolar", "bipolar"]),
                DerivedDefault("unipolar; bipolar for −1/+1 targets"),
                "How false and true are written: 0/1 or −1/+1."),
        Setting("hidden", "Units per hidden layer", LayerWidths(6, 32), [4],
                "One number for each hidden layer, such as 4,2."),
        Setting("activation", "Hidden activation", PerLayerChoice([*ACTIVATIONS, "step"]),
                DerivedDefault("the encoding's sigmoid"),
                "The activation function of the hidden units. Each layer may have its own."),
        Setting("output_activation", "Output activation", Choice([*ACTIVATIONS, "softmax", "step"]),
                DerivedDefault("the encoding's sigmoid; linear for regression targets outside its range"),
                "The activation function of the output units. softmax gives class probabilities. "
                "step, with no hidden layer, is a perceptron."),
        Setting("bias", "Biases", Choice(["learned", "frozen", "none"]), "learned",
                "Whether each unit has a bias, and whether it is trained."),
        Setting("slope", "Derivative", Choice(["matched", "unipolar"]), "matched",
                "The backward pass uses each unit's own derivative, or y(1−y) for all: a classic mistake."),
    ],
    "Learning": [
        Setting("optimizer", "Optimiser", Choice(list(METHODS)), "gradient_descent",
                "How the gradient becomes an update."),
        Setting("learning_rate", "Learning rate η", RATE,
                DerivedDefault("suited to the activations, loss, optimiser, batch and data"),
                "The step size. For rprop, the initial step size.",
                exclude_lm(t"{LM_NAME} chooses its own step size.")),
        Setting("momentum", "Momentum α", MOMENTUM, 0.0,
                "The fraction of the previous update that is added to the next.",
                Precondition(lambda values: values["optimizer"] == "gradient_descent",
                             t"Only {get_option_name('gradient_descent')} uses it.")),
        Setting("batch_size", "Batch size", BatchSize(1, MAX_ROWS),
                DerivedDefault(f'1; "all" for rprop and {LM}'),
                'The rows whose gradients are summed for one update: 1 is stochastic, more is mini-batch '
                'and "all" is full-batch gradient descent.'),
        Setting("shuffle", "Shuffle rows", Boolean(), False, "Take the rows in a new order each epoch."),
        Setting("loss", "Loss", Choice(list(LOSSES)), "squared",
                "What training minimises: with softmax, cross-entropy. E is the squared error under either.",
                exclude_lm(t"{LM_NAME} minimises only squared error.")),
        Setting("l1", "L1 regularisation", Number(0, 1), 0.0,
                "Adds this times Σ|w| to each row's loss. Biases are excluded.",
                exclude_lm(t"{LM_NAME} needs a smooth loss, and |w| has no derivative at 0.")),
        Setting("l2", "L2 regularisation", Number(0, 1), 0.0,
                "Adds this times ½Σw² to each row's loss. Biases are excluded."),
        Setting("move_only", "Trainable weights", WeightAddressesType(), [],
                "Train only these weights, and freeze the rest. A unit's bias is the input after its last."),
    ],
    "Initialisation and stopping": [
        Setting("init", "Weight initialisation", Choice(["uniform", *INITIALIZERS]), "uniform",
                "How the initial weights are drawn."),
        Setting("init_range", "Initialisation range", Number(0, 1_000), 1.0,
                "Initial weights lie between minus and plus this. 0 gives zeros.",
                Precondition(lambda values: values["init"] == "uniform",
                             "Only uniform initialisation uses it.")),
        Setting("seed", "Seed", SEED, 1,
                "The random seed for the initial weights and the shuffling, so that a run is reproducible."),
        Setting("weights", "Initial weights", WeightsType(), None, "Used in place of random ones."),
        Setting("max_error", "Error goal", Number(0, 1e30),
                DerivedDefault("0.01 on XOR, scaled with the dataset"),
                "The run is solved when E is this low and every true/false output is correct."),
        Setting("goal_for", "Goal applies to", Choice(["each", "total"]),
                DerivedDefault("each, if there are regression targets and no error goal is given"),
                "With each, every regression target must meet its share of the goal. "
                "With total, only E must."),
        Setting("max_epochs", "Epoch limit", Integer(0, MAX_EPOCHS),
                DerivedDefault("20,000; fewer above 64 rows; 0 for step units with a hidden layer"),
                "The maximum number of epochs. 0 only evaluates the initial weights."),
        Setting("patience", "Patience", Integer(0, MAX_EPOCHS), 0,
                "Early stopping: stop when E has not fallen 1% in this many epochs. 0 is off."),
        Setting("changes", "Scheduled changes", ChangesType(), [],
                "Each takes effect just before the update of its epoch and row."),
    ],
}
# fmt: on

SETTINGS = {setting.key: setting for group in GROUPS.values() for setting in group}
# Interpolate these in the t-string of an `InputError`, so that each interface can use its own spelling.
NAMES = {key: setting.name for key, setting in SETTINGS.items()}


def get_setting(key: Any) -> Setting:
    """Return the setting called `key`, or raise `InputError`."""
    if key not in SETTINGS:
        raise InputError(
            f"There is no setting called {format_value(key)}. The settings are {', '.join(SETTINGS)}."
        )
    return SETTINGS[key]


def find_differing_keys(left: SettingValues, right: SettingValues) -> list[str]:
    """Return the keys of the settings whose values differ between `left` and `right`."""
    pairs = ((key, left.get(key), right.get(key)) for key in SETTINGS)
    # Values are compared by repr, because False == 0.0 but a table treats them differently.
    return [
        key
        for key, left_value, right_value in pairs
        if left_value is not right_value and repr(left_value) != repr(right_value)
    ]
