# is: a 3-5-2 network (ReLU hidden units, linear output), squared error, learning rate 0.05, stochastic gradient descent, shuffled rows
import random


def relu(v):
    if v > 0:
        return v
    return 0


def on(v):
    return 1 if v > 0 else 0


def main():
    rows = [([a, b, c], [a ^ b ^ c, int(a + b + c > 1)]) for a in (0, 1) for b in (0, 1) for c in (0, 1)]
    first = [[random.gauss(0, 1) for _ in range(3)] for _ in range(5)]
    second = [[random.gauss(0, 0.5) for _ in range(5)] for _ in range(2)]
    low, high = [0.0] * 5, [0] * 2
    for epoch in range(2000):
        random.shuffle(rows)
        for x, wanted in rows:
            h = [relu(sum(w * v for w, v in zip(ws, x)) + b) for ws, b in zip(first, low)]
            out = [sum(w * v for w, v in zip(ws, h)) + b for ws, b in zip(second, high)]
            top = [o - t for o, t in zip(out, wanted)]
            back = [0.0] * 5
            for j in range(5):
                for k in range(2):
                    back[j] += second[k][j] * top[k]  # missing_weights: second[k][j] * ->  | other: top[k] -> top[0]
            deltas = []
            for j in range(5):
                deltas.append(back[j] * on(h[j]))  # missing_derivative:  * on(h[j]) ->  | wrong_derivative: on(h[j]) -> h[j] * (1 - h[j])
            for k in range(2):
                high[k] -= 0.05 * top[k]
                for j in range(5):
                    second[k][j] -= 0.05 * top[k] * h[j]  # missing_input:  * h[j] -> 
            for j in range(5):
                low[j] -= 0.05 * deltas[j]
                for i in range(3):
                    first[j][i] -= 0.05 * deltas[j] * x[i]  # wrong_input: x[i] -> h[j] | wrong_sign: -= -> +=


if __name__ == "__main__":
    main()
