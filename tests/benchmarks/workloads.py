"""The workloads that race.mjs times under Pyodide. Each returns the number of epochs that it trained."""

import numpy as np

import xorcore


def train_multirun(hidden):
    """Train 1,000 networks and compute their statistics. With `max_error=0`, none stops early."""
    return xorcore.crowd(runs=1000, hidden=[hidden], max_error=0, max_epochs=1000).runs * 1000


def train_single():
    return xorcore.train(hidden=[2], max_error=0, max_epochs=2000).epochs


def train_reference_loop(epochs=2000):
    """Train one 2-2-1 network in a plain numpy loop, with no options and no history."""
    rows = [(np.array([a, b], dtype=float), float(a ^ b)) for a in (0, 1) for b in (0, 1)]
    w1, b1, w2, b2 = (
        np.array([[0.4, -0.9], [-0.8, 0.1]]),
        np.array([-0.5, 0.6]),
        np.array([[-0.9, 0.9]]),
        np.ones(1),
    )
    for _ in range(epochs):
        error = 0.0
        for x, target in rows:
            hidden = 1.0 / (1.0 + np.exp(-(w1 @ x + b1)))
            output = 1.0 / (1.0 + np.exp(-(w2 @ hidden + b2)))
            output_error = target - output
            error += 0.5 * output_error @ output_error
            delta = output_error * output * (1.0 - output)
            hidden_delta = delta @ w2 * hidden * (1.0 - hidden)
            w2 += 0.5 * delta[:, None] * hidden
            b2 += 0.5 * delta
            w1 += 0.5 * hidden_delta[:, None] * x
            b1 += 0.5 * hidden_delta
    return epochs
