"""Priors around a source's weights: CHELBA-ACERO and HIER. The source's text is not needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import LinearConstraint, minimize

from citewalk.ner.crf import native
from citewalk.ner.crf.kernels import new_table
from citewalk.ner.crf.objective import Likelihood, Problem, Weights
from citewalk.ner.crf.optimiser import Prior
from citewalk.ner.crf.team import team_of
from citewalk.ner.fitting import Effort, Fit
from citewalk.ner.transfer.tree import Floats, Tree

_LEAST_SHARE = 0.01  # of the variance, or a class whose weights were equal by chance could never move
_UNSEEN_SHARE = 0.25  # what a large source has never seen is rare, and a small target would overfit it


def chelba(source: Weights, trust: float, variance: float, problem: Problem, effort: Effort) -> Fit:
    """Each weight is around `trust` times the source's, or around 0 if the source lacks it."""
    problem = problem.widened(source.states)
    optimum = native.solve(problem, Prior(trust * problem.packed(source), variance), *effort)
    return Fit(problem.tabled(optimum.weights, trust * source.states), optimum)


@dataclass(frozen=True, eq=False)
class Hier:
    source: Weights
    tree: Tree
    min_leaves: int
    keep_leaves: bool
    """Whether a feature that the source has is around its own weight. Otherwise every feature backs off."""

    @cached_property
    def _classes(self) -> tuple[Floats, Floats]:
        """Means, and variances as shares of the root's."""
        means, variances = self.tree.backed_off(self.source.states, len(self.source.transitions), self.min_leaves)
        shares = np.divide(variances, variances[0], out=np.ones_like(variances), where=variances[0] > 0)
        return means, shares.clip(_LEAST_SHARE)

    def prior(self, trust: float, variance: float, problem: Problem) -> Prior:
        """A kept leaf has no sample variance, and takes `variance` as it is. So do the transitions."""
        features, tags = problem.features_and_tags
        backing_off = np.flatnonzero(~self.source.states[features].any(axis=1) | (not self.keep_leaves))
        places = self.tree.places(features[backing_off], tags[backing_off], problem.tag_count)
        means, shares = problem.packed(self.source), np.ones(problem.size)
        means[backing_off], shares[backing_off] = (of_classes.take(places) for of_classes in self._classes)
        if self.keep_leaves:
            shares[backing_off] *= _UNSEEN_SHARE
        return Prior(trust * means, variance * shares)

    def fit(self, trust: float, variance: float, problem: Problem, effort: Effort) -> Fit:
        problem = problem.widened(self.source.states) if self.keep_leaves else problem
        optimum = native.solve(problem, self.prior(trust, variance, problem), *effort)
        return Fit(problem.tabled(optimum.weights, trust * self.source.states if self.keep_leaves else None), optimum)


def completed(sources: Sequence[Weights], has_tag: NDArray[np.bool_]) -> list[Weights]:
    """A source takes a tag that it lacks from the others, as their mean lead over tag 0. `has_tag` is sources by tags.

    Otherwise a blend would have to weigh one label's source against another's.
    """
    has_move, whole = has_tag[:, :, None] & has_tag[:, None, :], []
    leads = np.stack([source.transitions - source.transitions[0, 0] for source in sources])
    mean_leads = (leads * has_move).sum(axis=0) / has_move.sum(axis=0).clip(1)
    for (states, transitions), own, own_moves in zip(sources, has_tag, has_move, strict=True):
        lacking = np.flatnonzero(~own & has_tag.any(axis=0))
        states = states.copy() if len(lacking) else states
        for tag in lacking:
            others = [other.states[:, tag] - other.states[:, 0] for other in compress(sources, has_tag[:, tag])]
            states[:, tag] = states[:, 0] + np.mean(others, axis=0)
        is_taken = ~own_moves & has_move.any(axis=0)
        whole.append(
            Weights(states, np.where(is_taken, transitions[0, 0] + mean_leads, transitions).astype(np.float32))
        )
    return whole


def blended(sources: Sequence[Weights], problem: Problem, threads: int) -> tuple[Weights, list[float]]:
    """The weighted mean of the sources under which the target's labels are likeliest, and each one's share in it."""
    if len(sources) == 1:
        return sources[0], [1.0]
    for source in sources:
        problem = problem.widened(source.states)
    packed, gradient = np.stack([problem.packed(source) for source in sources]), np.zeros(problem.size, np.float32)
    with team_of(threads) as team:
        likelihood = Likelihood(problem, team)

        def loss(shares: Floats) -> tuple[float, Floats]:
            value = likelihood(shares.astype(np.float32) @ packed, gradient)
            return value / len(problem.tags), (packed @ gradient).astype(float) / len(problem.tags)

        count, whole = len(sources), LinearConstraint(np.ones(len(sources)), 1, 1)
        found = minimize(loss, np.full(count, 1 / count), jac=True, bounds=[(0, 1)] * count, constraints=whole)
    shares = found.x.round(2).tolist()
    states = new_table(problem.design.feature_count, problem.tag_count)
    for share, source in zip(shares, sources, strict=True):
        states += share * source.states
    return Weights(states, np.average([source.transitions for source in sources], 0, shares).astype(np.float32)), shares
