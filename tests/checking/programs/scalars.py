# is: a 2-2-1 sigmoid network, squared error, learning rate 0.5, stochastic gradient descent
from math import e

w1, w2, w3, w4, w5, w6 = 0.5, 0.9, 0.4, 1, -1.2, 1.1
t1, t2, t3 = 0.8, -0.1, 0
rate = 0.5
for _ in range(3000):
    for a, b in ((1, 1), (0, 1), (1, 0), (0, 0)):
        h1 = 1 / (1 + e ** -(a * w1 + b * w3 - t1))
        h2 = 1 / (1 + e ** -(a * w2 + b * w4 - t2))
        y = 1 / (1 + e ** -(h1 * w5 + h2 * w6 - t3))
        miss = int(a != b) - y
        d3 = y * (1 - y) * miss  # other: (1 - y) -> (1 + y)
        d1 = h1 * (1 - h1) * d3 * w5  # other: w5 -> w6
        d2 = h2 * (1 - h2) * d3 * w6  # other: (1 - h2) -> (1 - h1)
        w5 = w5 + rate * h1 * d3
        w6 = w6 + rate * h2 * d3  # other: h2 -> h1
        w1 = w1 + rate * a * d1
        w2 = w2 + rate * a * d2  # other: rate * a -> rate * b | wrong_sign: + rate -> - rate
        w3 = w3 + rate * b * d1
        w4 = w4 + rate * b * d2
        t1 = t1 + rate * -1 * d1
        t2 = t2 + rate * -1 * d2
        t3 = t3 + rate * -1 * d3  # wrong_sign: -1 -> 1
