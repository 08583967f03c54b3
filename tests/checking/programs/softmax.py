# is: a 2-6-3 network (leaky ReLU hidden units, softmax output), cross-entropy, learning rate 0.0417 (with your constant factors), weight decay, full-batch gradient descent
import numpy as np

classes = np.repeat([0, 1, 2], 4)
X = np.random.randn(12, 2) * 0.3 + np.array([[0, 1], [1, 0], [-1, -1]])[classes]
X = (X - X.mean(axis=0)) / X.std(axis=0)
W1, W2 = np.random.randn(2, 6) * np.sqrt(2 / 2), np.random.randn(6, 3) * np.sqrt(2 / 6)
b1, b2 = np.zeros(6), np.zeros(3)
for _ in range(500):
    Z = X.dot(W1) + b1
    H = np.maximum(0.1 * Z, Z)
    scores = H.dot(W2) + b2
    powers = np.exp(scores - np.max(scores, axis=1, keepdims=True))
    D = powers / powers.sum(axis=1, keepdims=True)
    accuracy = np.mean(np.argmax(D, axis=1) == classes)
    D[range(12), classes] -= 1
    D /= 12
    E = D.dot(W2.T)
    E = E * np.where(Z > 0, 1, 0.1)  # missing_derivative:  * np.where(Z > 0, 1, 0.1) -> 
    W2 += -0.5 * (H.T.dot(D) + 0.001 * W2)
    W1 += -0.5 * (X.T.dot(E) + 0.001 * W1)
    b2 += -0.5 * D.sum(axis=0)
    b1 += -0.5 * E.sum(axis=0)
