"""Optimisers, which turn the gradient g into a weight update Δw.

Each takes `gradient`, of shape (weights, networks), the `state` that it returned last time, and the
`hyperparameters`. Before the first update, `state` is empty. It mutates nothing, and returns a new state that
holds every intermediate value by name. The entry "update" is Δw, which has the shape of `gradient`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .execution.kernels import (
    flip_sign,
)

OptimizerState = dict[str, Array]


class Hyperparameters(NamedTuple):
    """The learning rate η and the momentum α. Each is a scalar, or has the shape (networks,)."""

    rate: Array
    momentum: Array | None = None

    @staticmethod
    def create(rate: ArrayLike, momentum: ArrayLike) -> Hyperparameters:
        """Return `rate` and `momentum` as arrays. A `momentum` that is zero everywhere becomes None."""
        return Hyperparameters(np.array(rate), np.array(momentum) if np.any(momentum) else None)


Optimizer = Callable[[Array, OptimizerState, Hyperparameters], OptimizerState]


def gradient_descent(
    gradient: Array, state: OptimizerState, hyperparameters: Hyperparameters
) -> OptimizerState:
    """Return the next `state` of gradient descent with momentum.

        Δw ← −η·g + α·Δw

    g is `gradient`. The learning rate η and the momentum α come from `hyperparameters`.
    """
    step = -hyperparameters.rate * gradient
    if hyperparameters.momentum is None:
        return {"update": step}
    momentum_term = hyperparameters.momentum * (state["update"] if state else np.zeros_like(step))
    return {"step": step, "carried": momentum_term, "update": step + momentum_term}


BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


def adam(gradient: Array, state: OptimizerState, hyperparameters: Hyperparameters) -> OptimizerState:
    """Return the next `state` of Adam (Kingma and Ba, 2015).

        m ← β₁·m + (1 − β₁)·g         m̂ = m / (1 − β₁ᵗ)
        v ← β₂·v + (1 − β₂)·g²        v̂ = v / (1 − β₂ᵗ)
        Δw = −η·m̂ / (√v̂ + ε)

    g is `gradient`, η comes from `hyperparameters`, and t counts the updates. The moving averages m and v
    start at zero, and dividing by 1 − βᵗ corrects that bias.
    """
    m = BETA1 * state.get("m", 0.0) + (1 - BETA1) * gradient
    v = BETA2 * state.get("v", 0.0) + (1 - BETA2) * gradient * gradient
    beta1_t = BETA1 * (state["beta1_t"] if state else np.ones_like(gradient[:1]))
    beta2_t = BETA2 * (state["beta2_t"] if state else np.ones_like(gradient[:1]))
    m_hat, v_hat = m / (1.0 - beta1_t), v / (1.0 - beta2_t)
    update = hyperparameters.rate * flip_sign(m_hat) / (np.sqrt(v_hat) + EPSILON)
    moments = {"m": m, "v": v, "beta1_t": beta1_t, "beta2_t": beta2_t}
    return moments | {"m_hat": m_hat, "v_hat": v_hat, "update": update}


INCREASE_FACTOR, DECREASE_FACTOR, MIN_STEP_SIZE, MAX_STEP_SIZE = 1.2, 0.5, 1e-6, 1.0


def rprop(gradient: Array, state: OptimizerState, hyperparameters: Hyperparameters) -> OptimizerState:
    """Return the next `state` of Rprop (Riedmiller and Braun, 1993), in Igel and Hüsken's iRprop⁻ form.

        s ← 1.2·s if g keeps its sign, or 0.5·s if the sign flips
        Δw = −sign(g)·s, or 0 if the sign flips

    g is `gradient`. Each weight's step size s starts at the learning rate in `hyperparameters`, and stays
    between 10⁻⁶ and 1. In the update after a flip, s does not change.
    """
    descent = np.sign(-gradient)
    agreement = descent * state.get("direction", 0.0)
    factor = np.where(agreement > 0, INCREASE_FACTOR, np.where(agreement < 0, DECREASE_FACTOR, 1.0))
    step_size = np.minimum(
        np.maximum(factor * state.get("step_size", hyperparameters.rate), MIN_STEP_SIZE), MAX_STEP_SIZE
    )
    direction = np.where(agreement < 0, 0.0, descent)
    return {"factor": factor, "step_size": step_size, "direction": direction, "update": direction * step_size}
