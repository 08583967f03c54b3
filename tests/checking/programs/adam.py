# is: a 2-4-1 network (ReLU hidden units, sigmoid output), cross-entropy, Adam, learning rate 0.01, full-batch gradient descent
import numpy as np

X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0], [1], [1], [0]])
params = [np.random.randn(2, 4), np.full((1, 4), 0.1), np.random.randn(4, 1), np.zeros((1, 1))]
m, v = [np.zeros_like(p) for p in params], [np.zeros_like(p) for p in params]
for t in range(1, 2000):
    h = X @ params[0] + params[1]
    h[h < 0] = 0
    o = 1 / (1 + np.exp(-(h @ params[2] + params[3])))
    top = (o - y) / len(X)
    low = top @ params[2].T  # missing_weights: params[2].T -> np.ones((1, 4))
    low[h <= 0] = 0
    for i, g in enumerate([X.T @ low, low.sum(0), h.T @ top, top.sum(0)]):
        m[i] = 0.9 * m[i] + 0.1 * g
        v[i] = 0.999 * v[i] + 0.001 * g**2
        params[i] -= 0.01 * (m[i] / (1 - 0.9**t)) / (np.sqrt(v[i] / (1 - 0.999**t)) + 1e-8)
