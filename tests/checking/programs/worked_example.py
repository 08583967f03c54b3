# is: a 2-2-2 sigmoid network, squared error, learning rate 0.5, stochastic gradient descent
import numpy as np

x, target = np.array([0.07, 0.2]), np.array([0.05, 0.95])
first, second = np.array([[0.1, 0.3], [0.25, 0.45]]), np.array([[0.4, 0.6], [0.55, 0.7]])
b1, b2 = 0.35, 0.65
h = 1 / (1 + np.exp(-(first @ x + b1)))
o = 1 / (1 + np.exp(-(second @ h + b2)))
top = (o - target) * o * (1 - o)
low = second.T @ top * h * (1 - h)  # raw_error: @ top -> @ (o - target) | other: second.T -> second
second = second - 0.5 * np.outer(top, h)
first = first - 0.5 * np.outer(low, x)
b2 = b2 - 0.5 * top.sum()
b1 = b1 - 0.5 * low.sum()
h = 1 / (1 + np.exp(-(first @ x + b1)))
print(1 / (1 + np.exp(-(second @ h + b2))))
