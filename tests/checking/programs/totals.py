# is: a 2-2-1 sigmoid network, squared error, learning rates 0.8 and 0.3, full-batch gradient descent
import math
import random
from dataclasses import dataclass


@dataclass
class Link:
    weight: float
    total: float = 0.0


class Node:
    def __init__(self, sources):
        self.sources = sources
        self.links = [Link(random.random() * 2 - 1) for _ in sources]
        self.bias = Link(random.random())

    def fire(self):
        z = math.fsum(link.weight * node.y for link, node in zip(self.links, self.sources)) + self.bias.weight
        self.y, self.blame = 1 / (1 + math.pow(2.71828, -z)), 0

    def back(self):
        delta = self.blame * self.y * (1 - self.y)
        self.bias.total += delta
        for link, node in zip(self.links, self.sources):
            link.total += delta * node.y  # missing_input:  * node.y -> 
            node.blame += delta * link.weight  # raw_error: delta -> self.blame

    def learn(self):
        for link in self.links:
            link.weight += 0.8 * link.total
            link.total = 0.0  # not_reset: link.total = 0.0 -> pass @ 27
        self.bias.weight += 0.3 * self.bias.total  # bias_not_updated: self.bias.weight += -> _ = @ 17
        self.bias.total = 0.0


inputs = [Node([]), Node([])]
hidden = [Node(inputs), Node(inputs)]
output = Node(hidden)
error = 1
while error > 0.001:
    error = 0
    for inputs[0].y, inputs[1].y, wanted in [(0, 0, 0.1), (0, 1, 0.9), (1, 0, 0.9), (1, 1, 0.1)]:
        inputs[0].blame = inputs[1].blame = 0
        for node in [*hidden, output]:
            node.fire()
        output.blame = wanted - output.y
        error += output.blame**2
        for node in [output, *hidden]:
            node.back()
    for node in [*hidden, output]:
        node.learn()
