"""The page's regions, panels and tabs, by the keys that links, embeds and lessons use."""

REGIONS = {
    "header": "Examples and 0/1 | ±1",
    "aim": "What it tries to learn",
    "controls": "Train and its controls",
    "network": "Network",
    "table": "Truth table",
    "try": "Try it",
    "plane": "Output for every input",
    "error": "Error curve",
    "why": "Diagnosis",
}

PANELS = {
    "arithmetic": "Arithmetic",
    "practice": "Practice",
    "homework": "Homework",
    "hidden": "Hidden space",
    "weights": "Weights",
    "surface": "Surface",
    "gradients": "Gradients",
    "crowd": "Many runs",
    "mycode": "My code",
    "data": "Data",
    "settings": "Settings",
    "save": "Save",
    "code": "Code",
}

# These panels share a tab, at the position of the first of them. Every other panel has its own tab.
TABS = {
    "Arithmetic": ["arithmetic", "practice", "homework"],
    "Inside": ["hidden", "weights", "surface", "gradients", "code"],
}

# These examples come first in the menu. The others are listed under More.
FEATURED_EXAMPLES = ["xor", "and", "no-biases", "bipolar-trap", "mazur", "parity3", "circle", "spiral"]

# These settings are always visible. The others are listed under Advanced.
BASIC_SETTINGS = {
    *("encoding", "hidden", "activation", "bias"),
    *("optimizer", "learning_rate", "momentum", "batch_size"),
    *("seed", "max_error", "max_epochs"),
}
