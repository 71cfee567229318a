"""L-BFGS for a loss plus a Gaussian prior.

SciPy's spends as long on a step as the CRF does on its gradient. This one works in single precision on all cores,
and reads its history twice a step: the two-loop recursion runs on the vectors' dot products (Chen, Wang and Zhou,
"Large-scale L-BFGS using MapReduce", 2014).
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from citewalk.ner.crf.objective import Vector
from citewalk.ner.crf.team import Team

Loss = Callable[[Vector, Vector], float]
"""Of the weights. It fills its second argument with the gradient."""

_MEMORY = 6
_PART = 1 << 16
_PERIOD = 10
_SUFFICIENT_DECREASE = 1e-4
_MOST_BACKTRACKS = 20


class Prior(NamedTuple):
    """A Gaussian for each weight. A number stands for all of them."""

    mean: Vector | float = 0.0
    variance: Vector | float = 1.0


class Stop(NamedTuple):
    """When ten iterations gain less than `tolerance` of the objective, as in CRFsuite."""

    tolerance: float
    most_iterations: int

    def share_done(self, objectives: Sequence[float]) -> float:
        """A guess, since the gain falls about geometrically. It is 1 only at convergence."""
        if len(objectives) <= _PERIOD:
            return 0.0
        gain = (objectives[-1 - _PERIOD] - objectives[-1]) / max(objectives[-1], 1)
        return max(math.log(max(gain, self.tolerance)) / math.log(self.tolerance), 0)


class Optimum(NamedTuple):
    weights: Vector
    objective: float
    iterations: int
    converged: bool


class _Search:
    """In units of `scale` from the prior's mean, in which the objective curves about equally each way."""

    def __init__(self, loss: Loss, prior: Prior, curvature: Vector, team: Team, start: Vector | None) -> None:
        self._loss, self._team, size, dtype = loss, team, len(curvature), curvature.dtype
        self._mean = np.broadcast_to(prior.mean, size).astype(dtype)
        self._scale = ((1 / np.asarray(prior.variance) + curvature) ** -0.5).astype(dtype)
        self._stiffness = (self._scale**2 / prior.variance).astype(dtype)
        self._parts = [slice(first, first + _PART) for first in range(0, size, _PART)]
        self.weights, self._loss_gradient, self._point = np.zeros((3, size), dtype)
        if start is not None:
            self._point[:] = (start - self._mean) / self._scale
        # The last steps, the changes of the gradient along them, and the gradient.
        self._history = np.zeros((2 * _MEMORY + 1, size), dtype)
        self._dots = np.zeros((len(self._history), len(self._history)))
        self._slots: list[int] = []
        self._slot = 0

    def direction(self) -> Vector:
        """As a mix of the history."""
        dots, firsts = self._dots, {}
        mix: Vector = -np.eye(len(dots))[-1]
        for slot in reversed(self._slots):
            firsts[slot] = dots[slot] @ mix / dots[slot, _MEMORY + slot]
            mix[_MEMORY + slot] -= firsts[slot]
        if self._slots:
            newest = self._slots[-1]
            mix *= dots[newest, _MEMORY + newest] / dots[_MEMORY + newest, _MEMORY + newest]
        else:
            mix /= max(math.sqrt(dots[-1, -1]), 1)
        for slot in self._slots:
            mix[slot] += firsts[slot] - dots[_MEMORY + slot] @ mix / dots[slot, _MEMORY + slot]
        return mix

    def slope(self, mix: Vector) -> float:
        return float(self._dots[-1] @ mix)

    def attempt(self, mix: Vector) -> float:
        """The objective after this step, which takes the place of the oldest."""
        history, slot, mix32 = self._history, self._slot, mix.astype(self._history.dtype)

        def move(part: slice) -> float:
            history[slot, part] = mix32 @ history[:, part]
            point = self._point[part] + history[slot, part]
            self.weights[part] = self._mean[part] + self._scale[part] * point
            return float((point * self._stiffness[part]) @ point) / 2

        return sum(self._team(move, self._parts)) + self._loss(self.weights, self._loss_gradient)

    def shortened(self, share: float) -> Vector:
        """The step just attempted, as a mix."""
        return np.where(np.arange(len(self._dots)) == self._slot, share, 0.0)

    def accept(self) -> None:
        history, slot, dots = self._history, self._slot, self._dots

        def settle(part: slice) -> Vector:
            self._point[part] += history[slot, part]
            gradient = self._scale[part] * self._loss_gradient[part] + self._stiffness[part] * self._point[part]
            change = np.subtract(gradient, history[-1, part], out=history[_MEMORY + slot, part])
            history[-1, part] = gradient
            return np.stack([history[:, part] @ change, history[:, part] @ gradient]).astype(float)

        for row, products in zip((_MEMORY + slot, -1), np.sum(self._team(settle, self._parts), axis=0), strict=True):
            dots[row] = dots[:, row] = products
        self._slots = [other for other in self._slots if other != slot]
        if dots[slot, _MEMORY + slot] > 0:  # always, but for rounding: the objective is convex
            self._slots.append(slot)
            self._slot = (slot + 1) % _MEMORY


def minimise(
    loss: Loss,
    prior: Prior,
    curvature: Vector,
    team: Team,
    stop: Stop,
    report: Callable[[float], None],
    start: Vector | None = None,
) -> Optimum:
    """`curvature` is a guess at the loss' second derivative by each weight, and sets the precision.

    The search starts at the prior's mean, unless there is a better guess.
    """
    search = _Search(loss, prior, curvature, team, start)
    values = [search.attempt(search.shortened(0))]
    search.accept()
    for iteration in range(1, stop.most_iterations + 1):
        mix = search.direction()
        slope, value = search.slope(mix), search.attempt(mix)
        for _ in range(_MOST_BACKTRACKS):
            if value <= values[-1] + _SUFFICIENT_DECREASE * slope:
                break
            share = max(slope / (2 * (slope + values[-1] - value)), 0.1) if math.isfinite(value) else 0.1
            slope, value = slope * share, search.attempt(search.shortened(share))
        else:  # rounding hides any further gain
            return Optimum(search.weights, search.attempt(search.shortened(0)), iteration, math.isfinite(value))
        search.accept()
        values.append(value)
        if (share := stop.share_done(values)) == 1:
            return Optimum(search.weights, value, iteration, True)
        report(share)
    return Optimum(search.weights, values[-1], stop.most_iterations, False)
