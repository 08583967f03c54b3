# is: a 2-2-1 sigmoid network, squared error, learning rate 0.4, stochastic gradient descent
import math
import random


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def f(z):
    return 1 / (1 + math.exp(-z))


def df(z):
    return f(z) * (1 - f(z))


u, v, w = ([random.uniform(-1, 1) for _ in range(3)] for _ in range(3))
for epoch in range(2000):
    for x, target in [((0, 0, 1), 0), ((0, 1, 1), 1), ((1, 0, 1), 1), ((1, 1, 1), 0)]:
        zu, zv = dot(u, x), dot(v, x)
        h = (f(zu), f(zv), 1)
        z = dot(w, h)
        loss_by_y = f(z) - target
        y_by_hu = dot([w[0]], [df(z)])
        y_by_hv = w[1] * df(z)  # other: w[1] -> w[0]
        for i in range(3):
            u[i] -= 0.4 * loss_by_y * y_by_hu * (df(zu) * x[i])
            v[i] -= 0.4 * loss_by_y * y_by_hv * (df(zv) * x[i])
            w[i] -= 0.4 * loss_by_y * (df(z) * h[i])
