# is: a 3-4-3-1 sigmoid network, squared error, learning rate 1 (before its schedule), mini-batch gradient descent (batch size 3)
import itertools

import numpy as np

rng = np.random.default_rng()
sizes = [3, 4, 3, 1]
weights = [rng.standard_normal((b, a)) for a, b in zip(sizes, sizes[1:])]
biases = [rng.standard_normal((b, 1)) for b in sizes[1:]]
data = [(np.array(bits).reshape(3, 1), sum(bits) % 2) for bits in itertools.product((0, 1), repeat=3)]


def sigmoid(z):
    return np.where(z >= 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))


def prime(z):
    return sigmoid(z) * (1 - sigmoid(z))


def gradients(x, y):
    zs, ys = [], [x]
    for w, b in zip(weights, biases):
        zs.append(w @ ys[-1] + b)
        ys.append(sigmoid(zs[-1]))
    delta = (ys[-1] - y) * prime(zs[-1])  # activation_twice: zs[-1] -> ys[-1]
    dw, db = [delta @ ys[-2].T], [delta]
    for back in range(2, len(sizes)):
        slope = prime(zs[-back])  # activation_twice: zs[-back] -> ys[-back] | derivative_of_sum: prime(zs[-back]) -> zs[-back] * (1 - zs[-back])
        delta = (weights[1 - back].T @ delta) * slope  # missing_derivative:  * slope -> 
        dw.insert(0, delta @ ys[-back - 1].T)
        db.insert(0, delta)
    return dw, db


for epoch in range(500):
    rng.shuffle(data)
    for start in range(0, 8, 3):
        batch = data[start : start + 3]
        total_w = [np.zeros(w.shape) for w in weights]
        total_b = [np.zeros(b.shape) for b in biases]
        for x, y in batch:
            dw, db = gradients(x, y)
            total_w = [t + d for t, d in zip(total_w, dw)]
            total_b = [t + d for t, d in zip(total_b, db)]
        weights = [w - (3.0 / len(batch)) * t for w, t in zip(weights, total_w)]
        biases = [b - (3.0 / len(batch)) * t for b, t in zip(biases, total_b)]
