"""What a learner is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from citewalk.graph.walks.chain import Floats

Matrix: TypeAlias = "csr_array[np.float64]"
"""Tokens by binary features. One feature is always on, and serves as the intercept."""
Mask = NDArray[np.bool_]


class Labelled(NamedTuple):
    features: Matrix
    is_name: Mask

    @property
    def share(self) -> float:
        return float(self.is_name.mean())

    def take(self, rows: NDArray[np.intp]) -> "Labelled":
        return Labelled(self.features[rows], self.is_name[rows])

    def plus(self, other: "Labelled") -> "Labelled":
        return Labelled(vstack([self.features, other.features], format="csr"), np.append(self.is_name, other.is_name))


@dataclass(frozen=True, eq=False)
class Task:
    """A setting may leave the source or the target without tokens."""

    source: Labelled
    target: Labelled
    test: Matrix
    share: float | None = None
    """Of the test tokens that are part of a name, if the setting tells it."""

    @cached_property
    def labelled(self) -> Labelled:
        return self.source.plus(self.target)

    def scores(self, weights: Floats) -> Floats:
        """Of the test tokens, under a linear model."""
        return np.asarray(self.test @ weights)


Learner = Callable[[Task], Mask]
"""Says of each test token whether it is part of a name."""


def names_among(scores: Floats, share: float | None = None) -> Mask:
    """The positive scores, or else this share of the highest."""
    if share is None:
        return scores > 0
    is_name = np.zeros(len(scores), np.bool_)
    is_name[np.argsort(-scores, kind="stable")[: round(share * len(scores))]] = True
    return is_name
