# is: a 2-4-3-1 network (tanh then sigmoid hidden units, linear output), squared error, learning rate 0.2 (with your constant factors), stochastic gradient descent
import numpy as np


class Dense:
    def __init__(self, fan_in, fan_out):
        self.w = np.random.randn(fan_out, fan_in)
        self.b = np.random.randn(fan_out, 1)

    def forward(self, x):
        self.x = x
        return np.dot(self.w, x) + self.b

    def backward(self, grad, rate):
        dw = np.dot(grad, self.x.T)  # missing_input: self.x.T -> np.ones_like(self.x.T)
        below = np.dot(self.w.T, grad)  # updated_weights: self.w.T -> (self.w - rate * dw).T | missing_weights: self.w.T -> np.ones(self.w.T.shape)
        self.w -= rate * dw  # wrong_sign: -= -> +=
        self.b -= rate * grad  # wrong_sign: -= -> += | other: rate * grad -> rate * grad * self.b
        return below


class Curve:
    def __init__(self, f, slope):
        self.f, self.slope = f, slope

    def forward(self, z):
        self.z = z
        return self.f(z)

    def backward(self, grad, rate):
        return np.multiply(grad, self.slope(self.z))  # activation_twice: self.z -> self.f(self.z)


def logistic(z):
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))


net = [
    Dense(2, 4),
    Curve(np.tanh, lambda z: 1 - np.power(np.tanh(z), 2)),
    Dense(4, 3),
    Curve(logistic, lambda z: logistic(z) * (1 - logistic(z))),
    Dense(3, 1),
]
X = np.reshape([[0, 0], [0, 1], [1, 0], [1, 1]], (4, 2, 1))
Y = np.reshape([[0], [1], [1], [0]], (4, 1, 1))
for epoch in range(1000):
    loss = 0
    for out, y in zip(X, Y):
        for layer in net:
            out = layer.forward(out)
        loss += np.mean(np.power(y - out, 2))
        grad = 2 * (out - y) / np.size(y)  # unsigned_error: (out - y) -> -(out - y) ** 2
        for layer in reversed(net):
            grad = layer.backward(grad, 0.1)
    print("%d: %f" % (epoch, loss))
