"""Gradient descent for the two networks."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from shaizhong.bots._hands import SUITS, Array
from shaizhong.bots._master.evaluation import outcomes
from shaizhong.bots._master.networks import Network
from shaizhong.bots._master.opponent_model import CHOICES, LEARNED_KINDS


def new_network(widths: Sequence[int], rng: np.random.Generator) -> Network:
    layers = [rng.normal(0, (2 / wide) ** 0.5, (wide + 1, to)) for wide, to in pairwise(widths)]
    for layer in layers:
        layer[-1] = 0
    layers[-1] *= 0.1
    return Network([layer.astype(np.float32) for layer in layers])


class ReplayBuffer:
    """The latest samples, as parallel arrays."""

    def __init__(self, size: int) -> None:
        self._size, self._added = size, 0
        self._arrays: list[Array] = []

    def add(self, samples: Sequence[tuple[Array, ...]]) -> int:
        """Returns how many there were."""
        before = self._added
        for sample in samples:
            if not self._arrays:
                self._arrays = [np.zeros((self._size, *a.shape[1:]), a.dtype) for a in sample]
            places = (self._added + np.arange(len(sample[0]))) % self._size
            for kept, new in zip(self._arrays, sample, strict=True):
                kept[places] = new
            self._added += len(places)
        return self._added - before

    def sample(self, count: int, rng: np.random.Generator) -> list[Array]:
        places = rng.integers(min(self._added, self._size), size=count)
        return [array.take(places, axis=0) for array in self._arrays]


class Trainer:
    """Changes a network's layers in place, by Adam."""

    def __init__(self, network: Network) -> None:
        self._network, self._steps = network, 0
        self._means = [np.zeros_like(layer) for layer in network.layers]
        self._squares = [np.zeros_like(layer) for layer in network.layers]

    def step_evaluator(self, samples: Sequence[Array], rate: float) -> None:
        """One step on the cross-entropy of each known target."""
        features, targets = samples
        values = self._network.activations(features)
        errors = np.nan_to_num(outcomes(features, values[-1]) - targets)
        self._step(values, errors / len(features), rate)

    def step_opponent_model(self, samples: Sequence[Array], rate: float) -> None:
        """One step on the likelihood of each choice made."""
        features, allowed, kinds, made = samples
        each = np.arange(len(made))
        values = self._network.activations(features.reshape(-1, features.shape[2]))
        outputs = values[-1].reshape(len(made), SUITS, LEARNED_KINDS, CHOICES)
        logits = np.where(allowed, outputs[each, :, kinds], -np.inf).reshape(len(made), -1)
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        chances[each, made] -= 1
        errors = np.zeros_like(outputs)
        errors[each, :, kinds] = chances.reshape(allowed.shape) / len(made)
        self._step(values, errors.reshape(values[-1].shape), rate)

    def _step(self, values: list[Array], errors: Array, rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for depth, layer in reversed(list(enumerate(self._network.layers))):
            gradient = np.vstack([values[depth].T @ errors, errors.sum(axis=0)]) + 1e-5 * layer
            if depth:
                errors = (errors @ layer[:-1].T) * (values[depth] > 0)
            self._means[depth] += 0.1 * (gradient - self._means[depth])
            self._squares[depth] += 0.001 * (gradient**2 + 1e-20 - self._squares[depth])
            layer -= rate * self._means[depth] / (np.sqrt(self._squares[depth]) + 1e-8)
            # A dead unit's weights decay into subnormal numbers, which are very slow.
            layer[np.abs(layer) < 1e-12] = 0
