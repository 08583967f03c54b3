"""The display labels and the synonyms of the options that settings take."""

from ..errors import InterfaceName

# An option that is not listed is displayed with spaces in place of its underscores.
OPTION_LABELS = {
    "logistic": "sigmoid (logistic)",
    "relu": "ReLU",
    "leaky_relu": "leaky ReLU",
    "cross_entropy": "cross-entropy",
    "squared": "squared error",
    "adam": "Adam",
    "rprop": "Rprop",
    "levenberg_marquardt": "Levenberg–Marquardt",
    "xavier": "Xavier",
    "he": "He",
}
# Validation replaces a synonym by its option, so files, links and checksums contain only the option.
OPTION_SYNONYMS = {"sigmoid": "logistic"}


def get_option_label(option: str) -> str:
    return OPTION_LABELS.get(option, option.replace("_", " "))


def get_option_name(option: str) -> InterfaceName:
    """Return `option` for a message: by label on the page, and as it is typed elsewhere."""
    return InterfaceName(option, option, get_option_label(option))


def describe_option(option: str) -> str:
    """Return `option` for a list of allowed values, with its synonym if it has one: "sigmoid (logistic)"."""
    return OPTION_LABELS[option] if option in OPTION_SYNONYMS.values() else option
