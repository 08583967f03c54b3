"""The sequence of an update's steps, and the subset that one weight's update depends on."""

from collections.abc import Callable
from typing import NamedTuple

from . import chain_rule, passes, weight_updates
from .update import ChainRule, Step, WorkedUpdate


class StepKey(NamedTuple):
    """Identifies a step without building it, because a large network has thousands of steps."""

    builder: Callable[..., Step]
    indices: tuple[int, ...] = ()


CHAIN_RULES: dict[object, Callable[..., ChainRule]] = {
    passes.explain_output_delta: chain_rule.explain_delta,
    passes.explain_hidden_delta: chain_rule.explain_delta,
    weight_updates.explain_weight_update: chain_rule.explain_gradient,
}


def build_step(worked: WorkedUpdate, key: StepKey) -> Step:
    step, rule = key.builder(worked, *key.indices), CHAIN_RULES.get(key.builder)
    # The perceptron rule is not a product of derivatives.
    if not rule or worked.experiment.network.is_perceptron:
        return step
    return step._replace(chain_rule=rule(worked, *key.indices))


def list_step_keys(worked: WorkedUpdate) -> list[StepKey]:
    backward_order = sorted(worked.units, key=lambda indices: -indices[0])
    keys = [StepKey(passes.explain_inputs)]
    keys += [
        StepKey(builder, indices)
        for indices in worked.units
        for builder in (passes.explain_weighted_sum, passes.explain_activation)
    ]
    # Each softmax output needs every sum, so the sums come first.
    if worked.layers[-1].activation.is_softmax:
        keys.sort(
            key=lambda key: key.builder is passes.explain_activation and key.indices[0] == worked.last_layer
        )
    keys.append(StepKey(passes.explain_error))
    if not worked.experiment.network.can_learn:
        return [*keys, StepKey(weight_updates.explain_new_weights)]
    if not worked.has_deltas:
        return [
            *keys,
            StepKey(weight_updates.explain_damping_trials),
            StepKey(weight_updates.explain_new_weights),
        ]
    keys += [
        StepKey(
            passes.explain_output_delta if indices[0] == worked.last_layer else passes.explain_hidden_delta,
            indices,
        )
        for indices in backward_order
        if not worked.experiment.network.is_perceptron
    ]
    keys += [
        StepKey(weight_updates.explain_weight_update, (*indices, source))
        for indices in backward_order
        for source in worked.get_trainable_sources(*indices)
    ]
    return [*keys, StepKey(weight_updates.explain_new_weights)]


def list_dependency_keys(
    worked: WorkedUpdate, layer: int, unit: int, source: int | None = None
) -> list[StepKey]:
    """Return the keys of the steps that lead to the update of the weight at `layer`, `unit` and `source`.

    If `source` is None, return those of the unit's own steps and of the error that reaches it.
    """

    def is_dependency(key: StepKey) -> bool:
        builder, indices = key
        if builder in (passes.explain_output_delta, passes.explain_hidden_delta):
            return indices == (layer, unit) or indices[0] > layer
        if builder is weight_updates.explain_weight_update:
            if layer == 0:
                return indices[0] == 1 and indices[2] == unit
            return indices[:2] == (layer, unit) and source in (None, indices[2])
        if builder is passes.explain_inputs:
            return layer == 0 or (layer == 1 and source is not None and not worked.is_bias(layer, source))
        if builder in (passes.explain_weighted_sum, passes.explain_activation):
            if source is None:
                return indices == (layer, unit)
            return builder is passes.explain_activation and indices == (layer - 1, source)
        return builder is not weight_updates.explain_new_weights

    keys = [key for key in list_step_keys(worked) if is_dependency(key)]
    # Levenberg-Marquardt and frozen biases have no per-weight step, so the list ends with the new weights.
    if all(key.builder is not weight_updates.explain_weight_update for key in keys):
        keys.append(StepKey(weight_updates.explain_new_weights, (layer, unit) if layer else ()))
    return keys
