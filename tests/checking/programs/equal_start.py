# is: a 2-2-1 sigmoid network, squared error, learning rate 0.5, full-batch gradient descent
import numpy as np
from scipy.special import expit
from tqdm import tqdm

X = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
y = np.array([[0.0], [1.0], [1.0], [0.0]])
A, B, a, b = np.zeros((2, 2)), np.zeros((2, 1)), np.zeros(2), np.zeros(1)
for _ in tqdm(range(5000)):
    h = expit(np.einsum("ri,ij->rj", X, A) + a)
    o = expit(h @ B + b)
    top = (y - o) * o * (1 - o)
    low = top @ B.T * h * (1 - h)  # missing_derivative:  * h * (1 - h) ->  | other: B.T -> B[::-1].T
    B += 0.5 * h.T @ top
    A += 0.5 * X.T @ low  # wrong_sign: += -> -=
    b += 0.5 * top.sum(0)
    a += 0.5 * low.sum(0)
