"""Record the initial run, so that the page can play it while Python is still loading.

A recording is a list of entries, each holding the changes since the previous frame. The first entry is
relative to the frame in the initial page data. web/src/rpc/recording.js decodes the entries.
"""

import json
import zlib
from collections.abc import Iterator
from functools import lru_cache
from math import inf, isqrt
from typing import Any

import numpy as np

from ..engine.stopping import Outcome
from ..experiment import Experiment
from ..experiment.weights import to_nested_weights
from ..history import History
from ..viewmodels.frames import FrameOptions
from ..viewmodels.player import FramePlayer
from ..viewmodels.source import read_source

MAX_BYTES = 105_000  # This is the gzipped size. With the runtime, a first visit must stay within 6.5 MB.
# Work is counted, not timed, so that a slow machine publishes the same site.
MAX_UPDATES, MAX_PRODUCTS = 10_000, 20_000_000
ANIMATED_UPDATE_COUNT, MAX_ROWS = 4, 8
# After this many epochs the step grows by 1/30 of the epoch, as the default speed does.
DENSE_EPOCH_COUNT = 30
SIGNIFICANT_DIGITS = 7  # This is more than the first screen shows, and fewer than two machines agree on.
QUANTIZATION_STEP = 50  # This step in an activation map's values is 1/4000 of the colour scale.
MAP_KEYS = ("field", "units", "zero_contours")

JsonObject = dict[str, Any]


@lru_cache(maxsize=1)
def record_run(source_json: str) -> tuple[str, ...]:
    """Return the entries for the `Source` in `source_json` as JSON lines, as many as the budgets allow."""
    lines, size = [], 0
    compressor = zlib.compressobj(9)
    for entry in iter_entries(read_source(json.loads(source_json))[0]):
        line = json.dumps(entry, separators=(",", ":"), allow_nan=False)
        size += len(compressor.compress(f"{line}\n".encode()))
        if size + len(compressor.copy().flush()) > MAX_BYTES:
            break
        lines.append(line)
    return tuple(lines)


def iter_entries(experiment: Experiment) -> Iterator[JsonObject]:
    player = FramePlayer(History(experiment))

    def get_frame(epoch: int, options: FrameOptions) -> Any:
        return player.get_frame(epoch, options, budget=inf)

    previous = get_frame(0, {})
    rows = range(min(len(experiment.problem.inputs), MAX_ROWS))
    for epoch, options in iter_playback_points(player):
        frame = get_frame(epoch, options)
        entry: JsonObject = {"changes": compute_frame_delta(previous, frame)}
        if frame["plane"] != previous["plane"]:
            entry["plane"] = compute_plane_delta(previous["plane"], frame["plane"])
        if "cursor" in options:
            entry["first_row_offset"] = options["cursor"]["row_offset"]
        else:
            # A row that changes the input plane's slice is omitted, since it would be as large as a frame.
            row_frames = [get_frame(frame["epoch"], {"row": row}) for row in rows]
            entry["rows"] = [
                compute_frame_delta(frame, row_frame) if row_frame["plane"] == frame["plane"] else None
                for row_frame in row_frames
            ]
        yield entry
        previous = frame


def iter_playback_points(player: FramePlayer) -> Iterator[tuple[int, FrameOptions]]:
    """Yield the epoch and options of each frame that the default speed shows, in order.

    The caller must move `player` to each point before it requests the next.
    """
    config = player.history.experiment.config
    for epoch in iter_reproducible_epochs(player.history.experiment):
        if epoch == 1:
            yield 0, {}
            for row_offset in range(0, len(config.inputs), config.batch_size)[:ANIMATED_UPDATE_COUNT]:
                yield 0, {"cursor": {"row_offset": row_offset, "ends_batch": True, "phase": 0}}
                position = player.snapshot.position
                for phase in range(1, len(position.phases) if position else 0):
                    yield 0, {"cursor": {"row_offset": row_offset, "ends_batch": True, "phase": phase}}
        yield epoch, {}


def iter_reproducible_epochs(experiment: Experiment) -> Iterator[int]:
    """Yield epochs of `experiment` at growing intervals, while the results are reproducible.

    It stops when changing the last bit of the initial weights changes the frame, since a browser's rounding
    could then do the same.
    """
    epoch, last_epoch = 1, compute_epoch_budget(experiment)
    if not last_epoch:
        return
    history = History(experiment)
    perturbed_weights = to_nested_weights(experiment.network, np.nextafter(history.latest.weights, 0))
    perturbed = History(experiment.apply_live_edits({"weights": perturbed_weights}))
    while epoch <= last_epoch:
        state, perturbed_state = history.seek(epoch), perturbed.seek(epoch)
        if (state.epoch, history.outcome) != (
            perturbed_state.epoch,
            perturbed.outcome,
        ) or history.outcome == Outcome.OVERFLOWED:
            return
        for first, second in ((state.weights, perturbed_state.weights), (history.errors, perturbed.errors)):
            if (np.abs(first - second) > 10.0**-SIGNIFICANT_DIGITS * (1 + np.abs(first))).any():
                return
        yield epoch
        if history.has_ended:
            return
        epoch += 1 + epoch // DENSE_EPOCH_COUNT


def compute_epoch_budget(experiment: Experiment) -> int:
    """Return the number of epochs of `experiment` that fit within MAX_UPDATES and MAX_PRODUCTS."""
    updates, weights = experiment.config.updates_per_epoch, experiment.network.weight_count
    products = len(experiment.problem.inputs) * weights
    if experiment.values["optimizer"] == "levenberg_marquardt":
        products = products * weights + weights**3
    return min(MAX_UPDATES // updates, MAX_PRODUCTS // products)


def compute_frame_delta(previous: JsonObject, frame: JsonObject) -> Any:
    """Return the fields of `frame`, except "plane", that differ from `previous`, with floats rounded."""
    changed = {key: value for key, value in frame.items() if key != "plane" and value != previous[key]}
    return json.loads(
        json.dumps(changed), parse_float=lambda text: float(f"{float(text):.{SIGNIFICANT_DIGITS}g}")
    )


def compute_plane_delta(previous: JsonObject | None, plane: JsonObject) -> JsonObject:
    """Encode the maps of `plane` as differences from `previous`, or from zero if that is None."""
    return {"quantization_step": QUANTIZATION_STEP} | {
        key: compute_field_delta(previous and previous[key], plane[key]) for key in MAP_KEYS
    }


def compute_field_delta(previous: Any, field: Any) -> Any:
    """Encode `field`, a scalar field or nested lists of them, as differences from `previous`.

    The values are differenced in time, then along each axis. The results are small, so they compress well.
    """
    if not field:
        return field
    if isinstance(field[0], list):
        return [
            compute_field_delta(previous and previous[index], subfield)
            for index, subfield in enumerate(field)
        ]
    # Quantise before subtracting, so that rounding errors do not accumulate.
    previous_levels, levels = (
        np.add(values, QUANTIZATION_STEP // 2) // QUANTIZATION_STEP for values in (previous or 0, field)
    )
    difference = (levels - previous_levels).reshape(isqrt(len(field)), -1)
    return np.diff(np.diff(difference, axis=0, prepend=0), axis=1, prepend=0).ravel().tolist()
