"""Two small neural networks, and the file that holds their weights."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Final

import numpy as np

from shaizhong.bots._hands import Array

WEIGHTS_FILE: Final = "weights.npz"
#: In that file, the keys of the opponent model's layers and of the evaluator's.
_KEY_PREFIXES: Final = ("habits", "judgement")


@dataclass(frozen=True)
class Network:
    """Dense layers with ReLU between them. A layer's last row is its bias."""

    layers: list[Array]

    def __call__(self, inputs: Array) -> Array:
        return self.activations(inputs)[-1]

    def activations(self, inputs: Array) -> list[Array]:
        """The inputs, as [row, feature], and then each layer's output."""
        values = [inputs]
        for layer in self.layers:
            # Stored column by column, since NumPy is slow along a short axis.
            output = (layer[:-1].T @ values[-1].T).T
            output += layer[-1]
            values.append(output if layer is self.layers[-1] else np.maximum(output, 0, out=output))
        return values


@dataclass(frozen=True)
class Networks:
    """All that master has learned."""

    #: How each kind of player calls with each hand.
    opponent_model: Network
    #: Whether a call is true, is opened if false, and leads to a later loss.
    evaluator: Network

    def save(self, path: Path) -> None:
        arrays = {
            f"{name}{depth}": layer.astype(np.float16)
            for name, network in zip(_KEY_PREFIXES, vars(self).values(), strict=True)
            for depth, layer in enumerate(network.layers)
        }
        with path.open("wb") as file:
            np.savez_compressed(file, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Networks":
        with path.open("rb") as file, np.load(file) as arrays:
            layers = {name: arrays[name].astype(np.float32) for name in sorted(arrays)}

        def network(prefix: str) -> Network:
            return Network([layer for name, layer in layers.items() if name.startswith(prefix)])

        return cls(*map(network, _KEY_PREFIXES))


@cache
def shipped_networks() -> Networks:
    return Networks.load(Path(__file__).with_name(WEIGHTS_FILE))


def stack(columns: list[Array | float], shape: tuple[int, ...]) -> Array:
    """A network's inputs, as [row, feature], from features that broadcast to ``shape``."""
    inputs = np.empty((len(columns), *shape), np.float32)
    for index, column in enumerate(columns):
        inputs[index] = column
    return inputs.reshape(len(columns), -1).T


def sigmoid(logits: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances


def logit(chances: Array) -> Array:
    within = np.minimum(np.maximum(chances, 1e-4), 1 - 1e-4)
    logits: Array = np.log(within / (1 - within))
    return logits


def clamp(values: Array, limit: float) -> Array:
    clamped: Array = np.minimum(np.maximum(values, -limit), limit)
    return clamped
