# is: a 2-4-1 network (tanh hidden units, sigmoid output), cross-entropy, learning rate 0.3 (with your constant factors), full-batch gradient descent
import numpy as np

X = np.array([[0, 0, 1, 1], [0, 1, 0, 1]], dtype=np.float32)
Y = np.array([[0, 1, 1, 0]], dtype=np.float32)
p = {
    "W1": np.random.randn(4, 2).astype(np.float32) * 0.01,
    "b1": np.zeros((4, 1), dtype=np.float32),
    "W2": np.random.randn(1, 4).astype("float32") * 0.01,
    "b2": np.zeros((1, 1), np.float32),
}
costs = np.zeros(10000)
for i in range(10000):
    Z1 = p["W1"] @ X + p["b1"]
    A1 = (np.exp(Z1) - np.exp(-Z1)) / (np.exp(Z1) + np.exp(-Z1))
    A2 = 1.0 / (1.0 + np.exp(-(p["W2"] @ A1 + p["b2"])))
    costs[i] = float(np.squeeze(-np.mean(Y * np.log(A2 + 1e-8) + (1 - Y) * np.log(1 - A2 + 1e-8))))
    dA2 = -(np.divide(Y, A2) - np.divide(1 - Y, 1 - A2))
    dZ2 = dA2 * A2 * (1 - A2)
    dA1 = p["W2"].T @ dZ2
    dZ1 = dA1 * (1 - A1**2)  # missing_derivative:  * (1 - A1**2) ->  | wrong_derivative: (1 - A1**2) -> A1 * (1 - A1) | derivative_of_sum: A1**2 -> Z1**2
    g = {}
    g["W2"] = dZ2 @ A1.T / 4  # other: A1.T -> Z1.T * 3 + 1
    g["b2"] = dZ2.mean(axis=1, keepdims=True)
    g["W1"] = dZ1 @ X.T / 4
    g["b1"] = dZ1.mean(axis=1, keepdims=True)  # other: dZ1.mean(axis=1, keepdims=True) -> dZ1.mean()
    p = {name: p[name] - 1.2 * g[name] for name in p}  # wrong_sign: - 1.2 -> + 1.2
