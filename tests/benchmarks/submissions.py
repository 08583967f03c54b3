"""Large and randomly generated programs and printouts for the checker's benchmarks."""

import random

from tests.checking.test_printouts import (
    ACTIVATION_TWICE_WEIGHTS,
    CORRECT_WEIGHTS,
    format_weights,
    train_student_network,
)
from xorcore.experiment import Experiment
from xorcore.teaching.mistakes import enumerate_mistakes, train_with_mistakes

AUTOGRAD = """import math, random

class Node:
    def __init__(self, value, *parents):
        self.value, self.parents, self.grad = value, parents, 0.0
    def __add__(self, other):
        return Node(self.value + other.value, (self, 1.0), (other, 1.0))
    def __mul__(self, other):
        return Node(self.value * other.value, (self, other.value), (other, self.value))
    def tanh(self):
        y = math.tanh(self.value)
        return Node(y, (self, 1 - y * y))
    def backward(self):
        order, seen = [], set()
        def visit(node):
            if node not in seen:
                seen.add(node)
                for parent, _ in node.parents:
                    visit(parent)
                order.append(node)
        visit(self)
        self.grad = 1.0
        for node in reversed(order):
            for parent, local in node.parents:
                parent.grad += local * node.grad

sizes = [3, 10, 10, 1]
layers = [[[Node(random.uniform(-1, 1)) for _ in range(m + 1)] for _ in range(n)]
          for m, n in zip(sizes, sizes[1:])]
weights = [weight for layer in layers for unit in layer for weight in unit]
rows = [([0.5, -1, 0.2], 1), ([1, 0.3, -0.7], -1), ([-0.4, 0.9, 0.6], -1), ([-1, -0.2, 0.1], 1)]
for step in range(200):
    loss = Node(0.0)
    for x, target in rows:
        x = [Node(value) for value in x]
        for layer in layers:
            x = [sum((w * v for w, v in zip(unit, x)), unit[-1]).tanh() for unit in layer]
        error = x[0] + Node(target) * Node(-1.0)
        loss = loss + error * error
    for weight in weights:
        weight.grad = 0.0
    loss.backward()
    for weight in weights:
        weight.value -= 0.05 * weight.grad
"""
WRONG_AUTOGRAD = AUTOGRAD.replace("1 - y * y", "y * (1 - y)")

MATRICES = """import numpy as np
np.random.seed({seed})
sizes, batch = {sizes}, {batch}
X = np.random.uniform(-1, 1, ({rows}, sizes[0]))
T = (X @ np.random.randn(sizes[0], sizes[-1]) > 0) * 1.0
T[0] = 1 - T[1]
W = [np.random.randn(m, n) for m, n in zip(sizes, sizes[1:])]
b = [np.random.randn(n) for n in sizes[1:]]
for epoch in range(5000):
    for row in range(0, len(X), batch):
        a = [X[row : row + batch]]
        for k in range(len(W)):
            a.append(1 / (1 + np.exp(-(a[k] @ W[k] + b[k]))))
        error = T[row : row + batch] - a[-1]
        for k in reversed(range(len(W))):
            delta = error * a[k + 1] * (1 - a[k + 1])
            error = delta @ W[k].T
            W[k] = W[k] + 0.1 * a[k].T @ delta
            b[k] = b[k] + 0.1 * delta.sum(axis=0)
"""
MISTAKE_EDITS = [
    ("W[k] + 0.1", "W[k] - 0.1"),
    ("(1 - a[k + 1])", "(1 + a[k + 1])"),
    ("delta @ W[k].T", "error @ W[k].T"),
    ("delta.sum(axis=0)", "a[k + 1].sum(axis=0)"),
]
MANY_ROWS = MATRICES.format(seed=0, sizes=[2, 3, 1], rows=200, batch=200)

PRINTOUTS = {
    "a correct printout": format_weights(CORRECT_WEIGHTS),
    "a printout with a known mistake": format_weights(ACTIVATION_TWICE_WEIGHTS),
    "a printout with an unknown mistake": format_weights(train_student_network(deviation="crossed")),
    "a printout of an unknown activation": format_weights(train_student_network(hidden="softplus")),
}


def generate_program(seed):
    """Return a random program's source and its expected verdict. An odd `seed` injects a mistake."""
    rng = random.Random(seed)
    sizes = [
        rng.randint(2, 5),
        *(rng.randint(2, 10) for _ in range(rng.randint(1, 3))),
        rng.randint(1, 3),
    ]
    rows = rng.choice([4, 8, 16, 60])
    source = MATRICES.format(seed=seed, sizes=sizes, rows=rows, batch=rng.choice([1, 4, min(rows, 16)]))
    return (source.replace(*rng.choice(MISTAKE_EDITS)), "wrong") if seed % 2 else (source, "right")


def generate_printout(seed):
    """Return a printout, its settings and its expected verdict.

    `seed % 3` selects a correct printout (0), a known mistake (1) or one perturbed weight (2).
    """
    rng = random.Random(seed)
    settings = {
        "data": rng.choice(["xor", "parity3"]),
        "hidden": [rng.randint(2, 5) for _ in range(rng.randint(1, 2))],
        "activation": rng.choice(["logistic", "tanh"]),
        "seed": seed,
    }
    kind, depth = seed % 3, len(settings["hidden"]) + 1
    mistakes = (
        [rng.choice([m for m in enumerate_mistakes(depth) if not (m.variant or m.layers)])]
        if kind == 1
        else []
    )
    weights = train_with_mistakes(mistakes, Experiment.from_settings(settings)).weights[:, 0]
    weights[rng.randrange(len(weights))] += 0.05 * (kind == 2)
    return format_weights(weights, "{:.8f}"), settings, "wrong" if kind else "right"
