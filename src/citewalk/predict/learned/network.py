"""A network with one hidden layer that scores each gene of a list, and its training on whole lists.

Tables are lists by features by genes.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citewalk.predict.history import Dense

ABSENT = -1.0
"""The gain of a place that holds no gene."""

_HIDDEN = 64
_LISTS_A_STEP = 32
_EPOCHS, _FEWEST_STEPS = 4, 300
_RATE, _WARM_UP, _DECAY = 3e-3, 30, 0.5
_PATH_POINTS = 128


class Scaling(NamedTuple):
    """Features span many orders of magnitude, so the network sees their standardised logarithms.

    They are capped at what training saw, or a kind of edge that is new since then would swamp the rest.
    """

    floors: Dense
    ceilings: Dense
    means: Dense
    spreads: Dense

    @classmethod
    def fit(cls, table: Dense) -> "Scaling":
        sample = np.moveaxis(table[:: len(table) // 1000 + 1], 1, 0).reshape(table.shape[1], -1)
        floors = np.array([[np.quantile(row[row > 0], 0.1) if row.any() else 1] for row in sample], np.float32)
        logs = np.log(sample + floors, dtype=np.float64)
        means, spreads = logs.mean(axis=1, keepdims=True), np.maximum(logs.std(axis=1, keepdims=True), 0.7)
        return cls(floors, table.max(axis=(0, 2))[:, np.newaxis], means.astype(np.float32), spreads.astype(np.float32))

    def apply(self, table: Dense) -> Dense:
        """In place."""
        np.minimum(table, self.ceilings, out=table)
        table += self.floors
        np.log(table, out=table)
        table -= self.means
        table /= self.spreads
        return table


class Network(NamedTuple):
    inner: Dense  # hidden units by features
    biases: Dense
    outer: Dense

    def hidden(self, table: Dense) -> Dense:
        hidden: Dense = self.inner @ table
        hidden += self.biases
        return np.maximum(hidden, 0, out=hidden)

    def logits(self, table: Dense) -> Dense:
        return self.outer @ self.hidden(table)

    def attributions(self, table: Dense, baseline: Dense) -> Dense:
        """Features by genes, for one list: integrated gradients, which sum to a logit's lead over the baseline's."""
        along = ((np.arange(_PATH_POINTS, dtype=np.float32) + 0.5) / _PATH_POINTS)[:, np.newaxis, np.newaxis]
        active = (self.hidden(baseline + along * (table - baseline)) > 0).mean(axis=0, dtype=np.float32)
        shares: Dense = (self.inner.T @ (self.outer[:, np.newaxis] * active)) * (table - baseline)
        return shares

    @classmethod
    def mean(cls, networks: list["Network"]) -> "Network":
        inner, biases, outer = (np.concatenate(parts) for parts in zip(*networks, strict=True))
        return cls(inner, biases, outer / np.float32(len(networks)))


@dataclass(frozen=True, eq=False)
class Lists:
    table: Dense
    gains: Dense  # lists by genes: what finding each gene is worth, and 0 for the wrong ones


def gradient(network: Network, table: Dense, gains: Dense) -> Network:
    """Of the mean over lists of -sum(gain * log(e / (e + wrong))).

    `e` is the exponential of a right gene's logit, and `wrong` the sum of the wrong genes'. So right genes
    never compete with each other.
    """
    hidden = network.hidden(table)
    logits = network.outer @ hidden
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    wrong = odds * (gains == 0)
    all_wrong = wrong.sum(axis=1, keepdims=True) + 1e-12
    pull = np.maximum(gains, 0) / (odds + all_wrong)
    errors = (wrong * pull.sum(axis=1, keepdims=True) - pull * all_wrong) / len(table)
    outer = (hidden @ errors[:, :, np.newaxis]).sum(axis=(0, 2))
    flowing = np.multiply(hidden > 0, errors[:, np.newaxis], out=hidden)
    scale: NDArray[np.float32] = network.outer[:, np.newaxis]
    inner = scale * (flowing @ table.transpose(0, 2, 1)).sum(axis=0)
    return Network(inner, scale * flowing.sum(axis=0).sum(axis=1, keepdims=True), outer)


def train(lists: Lists, seed: int) -> Network:
    """AdamW (Loshchilov and Hutter 2019) with a rate that falls to nothing."""
    rng = np.random.default_rng(seed)
    count, features, _ = lists.table.shape
    # A feature that hardly varies gets little training, so it has to start with next to no weight.
    variation = np.minimum(lists.table[:: count // 1000 + 1].std(axis=(0, 2)), 1)
    network = Network(
        rng.normal(0, 0.7 * variation / features**0.5, (_HIDDEN, features)).astype(np.float32),
        np.zeros((_HIDDEN, 1), np.float32),
        rng.normal(0, 0.7 / _HIDDEN**0.5, _HIDDEN).astype(np.float32),
    )
    means, squares = ([np.zeros_like(part) for part in network] for _ in range(2))
    steps = max(_EPOCHS * count // _LISTS_A_STEP, _FEWEST_STEPS)
    order = np.concatenate([rng.permutation(count) for _ in range(steps * _LISTS_A_STEP // count + 1)])
    for step, chosen in enumerate(order[: steps * _LISTS_A_STEP].reshape(steps, -1), 1):
        rate = _RATE * min(step / _WARM_UP, 1) * (1 - step / steps)
        slopes = gradient(network, lists.table[chosen], lists.gains[chosen])
        for weights, slope, mean, square in zip(network, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            weights -= rate * (mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + _DECAY * weights)
    return network
