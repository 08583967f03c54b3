"""Backpropagation for a multilayer perceptron, as plain functions over arrays.

Read the modules in this order: network, activations, losses, backprop, optimizers, training. The package
`execution` makes that loop fast, interruptible and exactly reproducible, and can be skipped.

    z   a unit's weighted sum          d   the target
    y   its activation, f(z)           o   the network's output
    δ   its delta, −∂L/∂z              η   the learning rate
    g   a weight's gradient, ∂L/∂w     E   ½ Σ (d − o)², over all the rows

The last axis of an array runs over networks, so one network and a thousand run the same code. Data that all
the networks share has length 1 on that axis. A layer's values have the shape (rows, units, networks).
A function does not mutate its arguments unless its docstring says so.
"""
