"""Bayesian softmax regression: the likeliest weights under a Gaussian prior, and their doubt."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from shaizhong.bots._hands import Array
from shaizhong.bots._players.observations import Observation

_MOST_HALVINGS: Final = 6


class Gaussian(NamedTuple):
    mean: Array
    precision: Array


def posterior(
    prior: Gaussian, seen: Sequence[Observation], weights: Array, start: Array, steps: int
) -> Gaussian:
    """Laplace's approximation, by Newton steps from ``start``. ``weights`` discount old moves."""
    if not seen:
        return prior
    features = np.stack([each.features for each in seen])
    barred = np.where(np.stack([each.is_legal for each in seen]), np.float32(0), np.float32(-1e9))
    flat, weights = features.reshape(-1, len(start)), weights.astype(np.float32)

    def loss_and_chances(point: Array) -> tuple[float, Array]:
        logits = (flat @ point.astype(np.float32)).reshape(barred.shape) + barred
        highest = logits.max(axis=1, keepdims=True)
        chances = np.exp(np.maximum(logits - highest, -30))
        totals = chances.sum(axis=1, keepdims=True)
        # The move that was made has a logit of 0.
        surprise = float(weights @ (highest + np.log(totals))[:, 0])
        offset = point - prior.mean
        return surprise + offset @ prior.precision @ offset / 2, chances / totals

    point, precision = start, prior.precision
    loss, chances = loss_and_chances(point)
    for _ in range(steps):
        expected = (chances[:, None, :] @ features)[:, 0]
        scaled = flat * np.sqrt(chances * weights[:, None]).reshape(-1, 1)
        precision = prior.precision + scaled.T @ scaled - (expected.T * weights) @ expected
        gradient = weights @ expected + prior.precision @ (point - prior.mean)
        step = np.linalg.solve(precision, gradient)
        for _ in range(_MOST_HALVINGS):
            tried = loss_and_chances(point - step)
            if tried[0] <= loss:
                point, (loss, chances) = point - step, tried
                break
            step /= 2
    return Gaussian(point, precision)
