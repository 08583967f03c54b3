# is: a 2-3-1 tanh network, squared error, learning rate 0.2 (before its schedule), full-batch gradient descent
import math
import random


class Node:
    def __init__(self, value, *parents):
        self.value, self.parents, self.grad = value, parents, 0.0

    def __add__(self, other):
        return Node(self.value + other.value, (self, 1), (other, 1))

    def __mul__(self, other):
        return Node(self.value * other.value, (self, other.value), (other, self.value))

    def tanh(self):
        y = (math.exp(2 * self.value) - 1) / (math.exp(2 * self.value) + 1)
        return Node(y, (self, 1 - y * y))  # derivative_of_sum: y * y -> self.value**2

    def push(self, grad):
        self.grad += grad
        for parent, local in self.parents:
            parent.push(grad * local)


def unit(weights, inputs):
    return sum((w * x for w, x in zip(weights, inputs)), weights[-1]).tanh()


units = [[Node(random.uniform(-1, 1)) for _ in range(size)] for size in (3, 3, 3, 4)]
for step in range(300):
    loss = Node(0)
    for a, b, want in [(0, 0, -1.0), (0, 1, 1.0), (1, 0, 1.0), (1, 1, -1.0)]:
        miss = unit(units[3], [unit(weights, [Node(a), Node(b)]) for weights in units[:3]]) + Node(want) * Node(-1)
        loss = loss + miss * miss
    for weight in sum(units, []):
        weight.grad = 0.0
    loss.push(1.0)
    for weight in sum(units, []):
        weight.value -= 0.1 / (1 + 0.01 * step) * weight.grad
