"""Networks that judge pairs one by one, trained as Channabasava and Raghavendra 2022 describe."""

from itertools import pairwise

import numpy as np
from numpy import ndarray
from scipy.linalg import solve
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from linkcast.trainer.examples import Examples
from linkcast.trainer.members.listwise import as_network
from linkcast.trainer.predictors import Network

MARQUARDT_ROWS, MARQUARDT_STEPS, DECAY = 4_000, 25, 1.0


def gradient_descent(examples: Examples, seed: int, hidden: tuple[int, ...]) -> Network:
    """Plain steps: no momentum, and one rate for all weights."""
    rows, linked, weight = examples.sample(20_000, seed)
    fitted = MLPClassifier(
        hidden, solver="sgd", momentum=0, learning_rate_init=0.05, alpha=0.05, batch_size=min(128, len(rows)),
        max_iter=max(20, 200_000 // len(rows)), random_state=seed,
    ).fit(rows, linked, sample_weight=weight)  # fmt: skip
    return Network(weights=[layer.T for layer in fitted.coefs_], biases=fitted.intercepts_)


def levenberg_marquardt(examples: Examples, seed: int, hidden: tuple[int, ...]) -> Network:
    """Damped least squares on the error of the output: (J'J + damping I) step = -J'r."""
    rows, linked, _ = examples.sample(MARQUARDT_ROWS, seed)
    shapes = [(outputs, inputs) for inputs, outputs in pairwise([rows.shape[1], *hidden, 1])]
    random = np.random.default_rng(seed)
    flat = np.concatenate([random.normal(0, 0.5 * inputs**-0.5, outputs * (inputs + 1)) for outputs, inputs in shapes])

    def at(weights: ndarray) -> tuple[Network, list[ndarray], ndarray, float]:
        network = as_network(weights, shapes).model_copy(update={"activation": "tanh"})
        layers = network.activations(rows.T)
        error = expit(layers[-1][0]) - linked
        return network, layers, error, error @ error + DECAY * weights @ weights

    network, layers, error, loss = at(flat)
    damping = 1.0
    for _ in range(MARQUARDT_STEPS):
        slope, blocks = expit(layers[-1]) * expit(-layers[-1]), list[ndarray]()
        for depth in reversed(range(len(shapes))):
            blocks = [(slope[:, None] * layers[depth][None]).reshape(-1, len(rows)), slope, *blocks]
            slope = (network.weights[depth].T @ slope) * (1 - layers[depth] ** 2)
        jacobian = np.vstack(blocks)
        curvature, gradient = jacobian @ jacobian.T, jacobian @ error + DECAY * flat
        while damping < 1e8:
            tried = flat - solve(curvature + (DECAY + damping) * np.eye(len(flat)), gradient, assume_a="pos")
            if (found := at(tried))[-1] < loss:
                flat, (network, layers, error, loss), damping = tried, found, damping / 5
                break
            damping *= 5
    return network
