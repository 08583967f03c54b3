# is: a 2-3-1 bipolar sigmoid network, squared error, learning rate 0.2, momentum 0.9, stochastic gradient descent, shuffled rows
import time

import numpy as np

np.random.seed(int(time.time()))
X = np.matrix("-1 -1 1; -1 1 1; 1 -1 1; 1 1 1")
T = np.matrix([-1, 1, 1, -1]).T
V = np.matrix(np.random.rand(3, 3) - 0.5)
W = np.matrix(np.random.rand(4, 1) - 0.5)
last_V, last_W = 0, 0
f = np.vectorize(lambda z: (1 - np.exp(-z)) / (1 + np.exp(-z)))
for step in range(5000):
    row = np.random.choice(4)
    H = f(X[row] * V)
    fed = np.concatenate((H, np.ones((1, 1))), axis=1)
    O = f(fed * W)
    miss = T[row] - O
    top = np.multiply(miss, 0.5 * np.multiply(1 + O, 1 - O))
    slope = 0.5 * np.multiply(1 + H, 1 - H)  # wrong_derivative: 0.5 * np.multiply(1 + H, 1 - H) -> np.multiply(H, 1 - H) | other: 1 - H -> 1 + H
    low = np.multiply(top * W[:3].T, slope)  # raw_error: top * -> miss *
    last_W = 0.2 * fed.T * top + 0.9 * last_W  # not_reset: 0.9 * -> 
    last_V = 0.2 * X[row].T * low + 0.9 * last_V
    W += last_W
    V += last_V  # wrong_sign: += -> -=
