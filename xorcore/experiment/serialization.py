"""Serialise an experiment as a JSON file or as a link.

Both formats record the derived defaults, so that an experiment is reproducible after a default changes. The
record has a checksum of the settings that it was derived from. If the user edits those by hand, the checksum
no longer matches and the defaults are derived again.
"""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, urlencode
from zlib import crc32

from ..errors import InputError
from ..formatting import format_value
from ..problems.problem import Problem
from ..problems.table import Table
from .experiment import (
    DERIVED_KEYS,
    FORMAT_VERSION,
    Experiment,
    check_format,
    get_example_settings,
    merge_settings,
    validate_settings,
)
from .setting_types import Integer, ValidationError, parse_json
from .settings import SETTINGS, Setting, SettingValues, find_differing_keys, get_setting
from .structured_types import MAX_EPOCHS

MAX_LINK_LENGTH = 60_000
MAX_FILE_BYTES = 15_000_000  # This fits the largest table at full precision.
DEFAULT_EXAMPLE = "xor"
EPOCH_SETTING = Setting("at", "Epoch reached", Integer(0, MAX_EPOCHS), 0, "The epoch that the page opens on.")


class SavedExperiment(NamedTuple):
    experiment: Experiment
    epoch: int = 0


@lru_cache(maxsize=2)  # A large table is slow to serialise, and most edits do not change it.
def serialize_table(problem: Problem, **options: Any) -> str:
    return json.dumps(problem.table, **options)


def serialize_members(settings: SettingValues, problem: Problem | None, **options: Any) -> list[str]:
    """Return each of `settings` as a JSON object member. `options` are passed to `json.dumps`."""

    def serialize_value(value: Any) -> str:
        is_table = problem and value is problem.table
        return serialize_table(problem, **options) if is_table else json.dumps(value, **options)

    return [f'"{key}": {serialize_value(value)}' for key, value in settings.items()]


def compute_checksum(settings: SettingValues, problem: Problem | None = None) -> str:
    """Return the CRC-32 of `settings` as JSON with sorted keys. `problem` only enables caching."""
    members = serialize_members({key: settings[key] for key in sorted(settings)}, problem, sort_keys=True)
    text = "{" + ", ".join(members) + "}"
    return f"{crc32(text.encode()):08x}"


def from_object(document: Any) -> SavedExperiment:
    """Return the experiment and the epoch in a parsed JSON `document`, or raise `InputError`."""
    if not isinstance(document, Mapping):
        raise InputError(
            'An experiment is a JSON object of settings, such as {"hidden": [2]}. '
            f"It cannot be {format_value(document)}."
        )
    settings = dict(document)
    epoch = 0 if (raw_epoch := settings.pop("at", None)) is None else EPOCH_SETTING.validate(raw_epoch)
    record = settings.pop("derived", {})
    if not isinstance(record, Mapping) or not record.keys() <= {*DERIVED_KEYS, "from"}:
        raise InputError(
            f"derived cannot be {format_value(record)}. "
            f"It must be an object with any of: from, {', '.join(DERIVED_KEYS)}."
        )
    header = {key: settings.pop(key) for key in ("format", "example") if key in settings}
    check_format(header.get("format"))
    settings = validate_settings(settings)
    recorded_defaults = validate_settings(
        {key: value for key, value in record.items() if key != "from" and value is not None}
    )
    checksum_matches = "from" in record and record["from"] == compute_checksum(settings)
    return SavedExperiment(
        Experiment.from_settings({**header, **settings}, recorded_defaults if checksum_matches else None),
        epoch,
    )


def to_object(experiment: Experiment, epoch: int = 0) -> dict[str, Any]:
    derived = {
        **experiment.derived,
        "from": compute_checksum(experiment.explicit_settings, experiment.problem),
    }
    return {
        "format": FORMAT_VERSION,
        **experiment.explicit_settings,
        "derived": derived,
        **({"at": epoch} if epoch else {}),
    }


def from_json(text: str) -> SavedExperiment:
    try:
        document = parse_json(text)
    except ValidationError as error:
        raise InputError(f"This is not an experiment file. {error}") from None
    return from_object(document)


def to_json(experiment: Experiment, epoch: int = 0) -> str:
    """Return the text of an experiment file, with one setting per line so that it is easy to edit."""
    members = serialize_members(to_object(experiment, epoch), experiment.problem, ensure_ascii=False)
    return "{\n  " + ",\n  ".join(members) + "\n}\n"


def from_link(fragment: str) -> SavedExperiment:
    """Return the experiment and epoch in a URL `fragment`. An empty one gives the default example."""
    if len(fragment) > MAX_LINK_LENGTH:
        raise InputError(f"This link has {len(fragment):,} characters, and the limit is {MAX_LINK_LENGTH:,}.")
    document: dict[str, Any] = {}
    for key, text in parse_qsl(fragment.removeprefix("#"), keep_blank_values=True):
        if key in document:
            raise InputError(f"The link gives {key} twice. Each key may appear once.")
        document[key] = parse_link_value(key, text)
    if not document.keys() - {"at"}:
        document["example"] = DEFAULT_EXAMPLE
    return from_object(document)


def parse_link_value(key: str, text: str) -> Any:
    match key:
        case "example":
            return text
        case "at":
            return EPOCH_SETTING.parse(text)
        case "format":
            return FORMAT_VERSION if text.removesuffix(".0") == str(FORMAT_VERSION) else text
        case "derived":
            pairs = (pair.partition(":")[::2] for pair in text.split(","))
            return {
                name: value if name == "from" else get_setting(name).parse(value) for name, value in pairs
            }
    return get_setting(key).parse(text)


def exceeds_link_limit(table: Table) -> bool:
    """Return whether `table` is certainly too long for a link. No cell is shorter than "0.0,"."""
    return 4 * len(table["inputs"]) * len(table["input_names"] + table["target_names"]) > MAX_LINK_LENGTH


def to_link(experiment: Experiment) -> str | None:
    """Return the URL fragment for `experiment`, without its "#", or None if it would be too long."""
    explicit = experiment.explicit_settings
    if not isinstance(experiment.values["data"], str) and exceeds_link_limit(experiment.values["data"]):
        return None
    base = get_example_settings(experiment.example)
    edits = {key: explicit.get(key) for key in find_differing_keys(explicit, base)}
    while missing_keys := explicit.keys() - merge_settings(base, edits).keys():
        edits |= {key: explicit[key] for key in SETTINGS if key in missing_keys}

    def serialize_value(key: str, value: Any) -> str:
        return "default" if value is None else SETTINGS[key].value_type.serialize(value)

    pairs = {"example": experiment.example} if experiment.example else {}
    pairs |= {key: serialize_value(key, value) for key, value in edits.items()}
    record = [f"{key}:{serialize_value(key, value)}" for key, value in experiment.derived.items()]
    pairs["derived"] = ",".join([*record, f"from:{compute_checksum(edits)}"])
    link = urlencode(pairs, safe=",:", quote_via=quote)
    return link if len(f"{link}&at={MAX_EPOCHS}") <= MAX_LINK_LENGTH else None
