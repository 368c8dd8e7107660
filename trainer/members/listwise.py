"""Networks that learn to order each person's list, rather than to judge its pairs one by one.

The loss is the cross-entropy of a softmax over the list (ListNet: Cao et al. 2007), minimised with Adam.
scikit-learn has no such loss.
"""

from itertools import pairwise

import numpy as np
from numpy import ndarray

from linkcast.trainer.examples import Examples
from linkcast.trainer.predictors import Network

LISTS_PER_STEP = 32
FEWEST_STEPS = 200
RATE, DECAY = 6e-3, 4e-3


def network(examples: Examples, seed: int, hidden: tuple[int, ...], epochs: int = 8) -> Network:
    random = np.random.default_rng([seed, len(hidden)])
    shapes = [(outputs, inputs) for inputs, outputs in pairwise([len(examples.features), *hidden, 1])]
    flat = np.zeros(sum(outputs * (inputs + 1) for outputs, inputs in shapes), np.float32)
    gradient, drift, noise = np.zeros((3, len(flat)), np.float32)
    fitted, slopes = as_network(flat, shapes), as_network(gradient, shapes)
    for weights in fitted.weights:
        weights[:] = random.normal(size=weights.shape) / np.sqrt(weights.shape[1])

    rows = np.ascontiguousarray(examples.features.T)
    gain = (examples.weight * examples.linked).astype(np.float32)
    sizes, gained = np.diff(examples.start), np.r_[0, np.cumsum(examples.linked)][examples.start]
    lists = np.flatnonzero(np.diff(gained))  # A list without a hidden link has no order to learn.
    steps = max(epochs * len(lists) // LISTS_PER_STEP, FEWEST_STEPS)
    turns = np.concatenate([random.permutation(lists) for _ in range(steps * LISTS_PER_STEP // len(lists) + 1)])
    for step, batch in enumerate(turns[: steps * LISTS_PER_STEP].reshape(steps, -1), 1):
        size = sizes[batch]
        first = np.cumsum(size) - size
        at = np.arange(size.sum()) + np.repeat(examples.start[batch] - first, size)
        layers = fitted.activations(rows[at].T)
        odds = np.exp(layers[-1][0] - np.repeat(np.maximum.reduceat(layers[-1][0], first), size))
        expected = odds * np.repeat(np.add.reduceat(gain[at], first) / np.add.reduceat(odds, first), size)
        error = (expected - gain[at])[None] / LISTS_PER_STEP
        for depth in reversed(range(len(shapes))):
            slopes.weights[depth][:], slopes.biases[depth][:] = error @ layers[depth].T, error.sum(axis=1)
            if depth:
                error = (fitted.weights[depth].T @ error) * (layers[depth] > 0)
        gradient += DECAY * flat
        drift += 0.1 * (gradient - drift)
        noise += 0.01 * (gradient * gradient - noise)
        flat -= RATE * (1 - step / steps) * (drift / (1 - 0.9**step)) / (np.sqrt(noise / (1 - 0.99**step)) + 1e-7)
    return fitted


def as_network(flat: ndarray, shapes: list[tuple[int, int]]) -> Network:
    """A network whose arrays are views of one vector, which an optimiser can then change as a whole."""
    sizes = [size for outputs, inputs in shapes for size in (outputs * inputs, outputs)]
    parts = np.split(flat, np.cumsum(sizes)[:-1])
    return Network(
        weights=[part.reshape(shape) for part, shape in zip(parts[::2], shapes, strict=True)], biases=parts[1::2]
    )
