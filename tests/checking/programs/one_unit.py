# is: a 3-1 sigmoid network, squared error, learning rate 1, full-batch gradient descent
from numpy import array, dot, exp, random

inputs = array([[0, 0, 1], [1, 1, 1], [1, 0, 1], [0, 1, 0]])
wanted = array([[0, 1, 1, 0]]).T
weights = 2 * random.random((3, 1)) - 1
bias = random.rand()
for _ in range(int(input("How many thousand epochs? ")) * 1000):
    output = 1 / (1 + exp(-(dot(inputs, weights) + bias)))
    error = wanted - output  # wrong_sign: wanted - output -> output - wanted | unsigned_error: wanted - output -> abs(wanted - output)
    delta = error * output * (1 - output)
    weights += dot(inputs.T, delta)
    bias += sum(delta)
