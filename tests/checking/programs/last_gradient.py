# is: a 2-3-1 tanh network with no biases, squared error, learning rate 0.5, a previous-gradient term, stochastic gradient descent
import math
import random


def grid(rows, columns, fill):
    return [[fill() for _ in range(columns)] for _ in range(rows)]


def slope(y):
    return 1.0 - y**2  # wrong_derivative: 1.0 - y**2 -> y * (1 - y) | other: y**2 -> y | wrong_sign: 1.0 - y**2 -> y**2 - 1


up, down = grid(2, 3, lambda: random.uniform(-1, 1)), grid(3, 1, lambda: random.uniform(-1, 1))
was_up, was_down = grid(2, 3, float), grid(3, 1, float)
for epoch in range(1000):
    for x, want in [((0, 0), 0), ((0, 1), 1), ((1, 0), 1), ((1, 1), 0)]:
        h = list(map(math.tanh, [sum(x[i] * up[i][j] for i in range(2)) for j in range(3)]))
        total = 0.0
        for j in range(3):
            total = total + h[j] * down[j][0]
        out = math.tanh(total)
        top = slope(out) * (want - out)
        low = [slope(h[j]) * top * down[j][0] for j in range(3)]
        for j in range(3):
            down[j][0] = down[j][0] + 0.5 * top * h[j] + 0.1 * was_down[j][0]
            was_down[j][0] = top * h[j]
            for i in range(2):
                up[i][j] = up[i][j] + 0.5 * low[j] * x[i] + 0.1 * was_up[i][j]
                was_up[i][j] = low[j] * x[i]
