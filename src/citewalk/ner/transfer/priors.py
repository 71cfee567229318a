"""Priors around a source's weights: CHELBA-ACERO and HIER. The source's text is not needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import LinearConstraint, minimize

from citewalk.ner.crf import native
from citewalk.ner.crf.kernels import new_table
from citewalk.ner.crf.objective import Likelihood, Problem, Weights
from citewalk.ner.crf.optimiser import Prior
from citewalk.ner.crf.team import team_of
from citewalk.ner.fitting import Effort, Fit
from citewalk.ner.transfer.tree import Floats, Tree

_LEAST_SHARE = 0.01  # of the variance, or a class whose weights were equal by chance could never move
POWER = 1.0


def chelba(source: Weights, variance: float, problem: Problem, effort: Effort) -> Fit:
    """A feature that only the source has keeps its weight, and one that only the target has is around 0."""
    problem = problem.widened(source.states)
    optimum = native.solve(problem, Prior(problem.packed(source), variance), *effort)
    return Fit(problem.tabled(optimum.weights, source.states), optimum)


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
        return means, shares.clip(_LEAST_SHARE) ** POWER

    def prior(self, variance: float, problem: Problem) -> Prior:
        """Transitions are not in the tree, and stay around the source's."""
        features, tags = problem.features_and_tags
        places, (means, shares) = self.tree.places(features, tags, problem.tag_count), self._classes
        backs_off = ~self.source.states[features].any(axis=1) | (not self.keep_leaves)
        mean = problem.packed(self.source)
        mean[: len(tags)][backs_off] = means.take(places[backs_off])
        return Prior(mean, variance * np.append(shares.take(places), np.ones(problem.tag_count**2)))

    def fit(self, variance: float, problem: Problem, effort: Effort) -> Fit:
        if self.keep_leaves:
            problem = problem.widened(self.source.states)
        optimum = native.solve(problem, self.prior(variance, problem), *effort)
        return Fit(problem.tabled(optimum.weights, self.source.states if self.keep_leaves else None), optimum)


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
