"""Models that learn from all the domains' text at once: CAT, Daumé's expansion and the exact hierarchical model.

In each, a domain's weight is a part that all domains share plus a part of its own, and some lack one of the two.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from citewalk.errors import OptionError
from citewalk.ner.crf.kernels import new_table
from citewalk.ner.crf.native import curvature
from citewalk.ner.crf.objective import Likelihood, Problem, Vector, Weights
from citewalk.ner.crf.optimiser import Loss, Prior, minimise
from citewalk.ner.crf.team import Team, team_of
from citewalk.ner.fitting import Effort, Fit
from citewalk.ner.transfer.tree import Hyperparameters, Tree

MOST_PARTS = 100_000_000  # each takes about 100 bytes

Places = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Joint:
    sources: Sequence[Problem]
    shared_variance: float | None
    own_variance: float | None
    tree: Tree | None = None
    """Puts the shared parts, or else the own ones, around their parents' hyperparameters in place of 0."""
    guess: Weights | None = None
    """At the sources' weights, which saves time."""

    def fit(self, target: Problem, effort: Effort) -> Fit:
        domains = [target, *self.sources]
        exists = np.zeros((target.design.feature_count, target.tag_count), np.bool_)
        for domain in domains:
            # If a weight existed only where its label was seen, the mean of its class would give the labels away.
            exists[domain.factors.features if self.tree else domain.features_and_tags] = True
        widened = [domain.widened(exists) for domain in domains]
        parts = _Parts(widened, exists, self.shared_variance, self.own_variance, self.tree)
        start = parts.sharing(self.guess) if self.guess and self.shared_variance else None
        with team_of(effort.threads) as team:
            loss, prior = parts.loss(team), Prior(0.0, parts.variances)
            optimum = minimise(loss, prior, curvature(parts.counts()), team, effort.stop, effort.report, start)
        return Fit(parts.of_target(optimum.weights), optimum)


class _Parts:
    """The layout of one vector: the shared parts and then each domain's own, each with its transitions last."""

    def __init__(
        self,
        domains: Sequence[Problem],
        exists: NDArray[np.bool_],
        shared: float | None,
        own: float | None,
        tree: Tree | None,
    ) -> None:
        self._domains, self._shape, self._has_shared = domains, exists.shape, bool(shared)
        self._places: list[list[Places | slice]] = [[] for _ in domains]
        moves, sizes, variances = np.arange(exists.shape[1] ** 2), [], []
        if shared:
            count, numbers = int(exists.sum()), np.cumsum(exists).reshape(exists.shape) - 1
            for places, domain in zip(self._places, domains, strict=True):
                places.append(np.append(numbers[domain.features_and_tags], count + moves))
            sizes, variances = [count + len(moves)], [shared]
            self._leaves, (features, tags) = np.arange(count), np.nonzero(exists)
        else:
            is_state = [np.arange(domain.size) < domain.size - len(moves) for domain in domains]
            pairs = zip(*(domain.features_and_tags for domain in domains), strict=True)
            self._leaves, (features, tags) = np.flatnonzero(np.concatenate(is_state)), map(np.concatenate, pairs)
        if own:
            for places, domain in zip(self._places, domains, strict=True):
                places.append(slice(sum(sizes), sum(sizes) + domain.size))
                sizes, variances = [*sizes, domain.size], [*variances, own]
        if sum(sizes) > MOST_PARTS:
            raise OptionError(
                f"this prior would have {sum(sizes):,} weights, and {MOST_PARTS:,} is the limit; "
                "keep fewer labels or sources, or use --prior hier"
            )
        self.variances = np.repeat(np.array(variances, np.float32), sizes)
        self._leaf_pairs = features, tags
        self._z = Hyperparameters(tree, features, tags, exists.shape[1]) if tree else None

    def sharing(self, weights: Weights) -> Vector:
        """With these as the shared parts, and no own ones."""
        shared = np.append(weights.states[self._leaf_pairs], weights.transitions)
        return np.pad(shared, (0, len(self.variances) - len(shared)))

    def counts(self) -> Vector:
        counts = np.zeros(len(self.variances))
        for number, domain in enumerate(self._domains):
            self._add(number, domain.counts, counts)
        return counts

    def loss(self, team: Team) -> Loss:
        likelihoods = [(Likelihood(domain, team), np.empty(domain.size, np.float32)) for domain in self._domains]

        def summed(parts: Vector, gradient: Vector) -> float:
            value, gradient[:] = 0.0, 0
            for number, (likelihood, slope) in enumerate(likelihoods):
                value += likelihood(self._weights(number, parts), slope)
                self._add(number, slope, gradient)
            if self._z:
                # At the best z, the Gaussians of equation 3.2 come to the plain prior, less half of each λ times its z.
                leaves = parts[self._leaves]
                pulls = self._z.of_parents(leaves) / self.variances[0]
                gradient[self._leaves] -= pulls
                value -= float((pulls * leaves).sum(dtype=float)) / 2
            return value

        return summed

    def of_target(self, parts: Vector) -> Weights:
        """A feature that the target lacks has its shared part, or else its parent's hyperparameter."""
        others, leaves = new_table(*self._shape), parts[self._leaves]
        if self._z:
            others[:, : self._shape[1]] = self._z.of_features(leaves)
        if self._has_shared:
            others[self._leaf_pairs] = leaves
        return self._domains[0].tabled(self._weights(0, parts), others)

    def _weights(self, domain: int, parts: Vector) -> Vector:
        first, *others = self._places[domain]
        return sum((parts[places] for places in others), parts[first])

    def _add(self, domain: int, values: Vector, totals: Vector) -> None:
        for places in self._places[domain]:
            totals[places] += values
