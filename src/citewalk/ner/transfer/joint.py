"""Models that learn from all the domains' text at once: CAT, Daumé's expansion and the exact hierarchical model.

In each, a domain's weight is a part that all domains share plus a part of its own, and some lack one of the two.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from citewalk.ner.crf.kernels import table_of
from citewalk.ner.crf.native import curvature
from citewalk.ner.crf.objective import Likelihood, Problem, Vector, Weights
from citewalk.ner.crf.optimiser import Prior, minimise
from citewalk.ner.crf.team import team_of
from citewalk.ner.fitting import Effort, Fit
from citewalk.ner.transfer.tree import Hyperparameters, Tree

Places = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Joint:
    sources: Sequence[Problem]
    shared_variance: float | None
    own_variance: float | None
    tree: Tree | None = None
    """Puts the shared parts, or else the own ones, around their parents' hyperparameters in place of 0."""
    start: Weights | None = None
    """A guess at the shared parts, which saves time."""

    def fit(self, target: Problem, effort: Effort) -> Fit:
        tag_count, domains = target.tag_count, [target, *self.sources]
        exists = np.zeros((target.design.feature_count, tag_count), np.bool_)
        for domain in domains:
            # If a weight existed only where its label was seen, the mean of its class would give the labels away.
            exists[domain.factors.features if self.tree else domain.features_and_tags] = True
        domains = [domain.widened(exists) for domain in domains]
        layout = _Layout(domains, exists, self.shared_variance, self.own_variance)
        leaves, (features, tags) = layout.leaves()
        hyperparameters = self.tree and Hyperparameters(
            self.tree, self.tree.places(features, tags, tag_count), tag_count
        )
        stiffness = 1 / float(layout.variances[leaves[0]])
        start = np.zeros(len(layout.variances), np.float32)
        if self.start and self.shared_variance:
            start[layout.shared] = np.append(self.start.states[features, tags], self.start.transitions)

        with team_of(effort.threads) as team:
            likelihoods = [Likelihood(domain, team) for domain in domains]
            slopes = [np.empty(domain.size, np.float32) for domain in domains]

            def loss(parts: Vector, gradient: Vector) -> float:
                value, gradient[:] = 0.0, 0
                for number, (likelihood, slope) in enumerate(zip(likelihoods, slopes, strict=True)):
                    value += likelihood(layout.weights(number, parts), slope)
                    layout.add(number, slope, gradient)
                if hyperparameters:
                    # With the best z, the terms of equation 3.2 come to the plain prior's less half of z times λ.
                    parents = hyperparameters.of_parents(parts[leaves])
                    value -= stiffness * float((parents * parts[leaves]).sum(dtype=float)) / 2
                    gradient[leaves] -= stiffness * parents
                return value

            counts = np.zeros(len(start))
            for number, domain in enumerate(domains):
                layout.add(number, domain.counts, counts)
            optimum = minimise(
                loss, Prior(0.0, layout.variances), curvature(counts), team, effort.stop, effort.report, start
            )

        rest = None
        if self.shared_variance:
            rest = table_of(len(exists), tag_count, features, tags, optimum.weights[leaves])
        return Fit(domains[0].tabled(layout.weights(0, optimum.weights), rest), optimum)


class _Layout:
    """One vector: the shared parts and then each domain's own, each with its transitions last."""

    def __init__(
        self, domains: Sequence[Problem], exists: NDArray[np.bool_], shared: float | None, own: float | None
    ) -> None:
        self._domains, self._moves = domains, domains[0].tag_count ** 2
        self._shared_pairs = np.nonzero(exists)
        count = len(self._shared_pairs[0])
        self.shared = slice(0, count + self._moves if shared else 0)
        self._places: list[list[Places | slice]] = [[] for _ in domains]
        variances = [np.full(self.shared.stop, shared, np.float32)]
        numbers = np.cumsum(exists).reshape(exists.shape) - 1
        for places, domain in zip(self._places, domains, strict=True):
            if shared:
                places.append(np.append(numbers[domain.features_and_tags], count + np.arange(self._moves)))
            if own:
                first = sum(map(len, variances))
                places.append(slice(first, first + domain.size))
                variances.append(np.full(domain.size, own, np.float32))
        self.variances = np.concatenate(variances)

    def leaves(self) -> tuple[Places, tuple[Places, ...]]:
        """Where the state weights of the shared parts are, or else of the own ones, and their features and tags."""
        if self.shared.stop:
            return np.arange(self.shared.stop - self._moves), self._shared_pairs
        is_state = np.concatenate([np.arange(domain.size) < domain.size - self._moves for domain in self._domains])
        pairs = zip(*(domain.features_and_tags for domain in self._domains), strict=True)
        return np.flatnonzero(is_state), tuple(map(np.concatenate, pairs))

    def weights(self, domain: int, parts: Vector) -> Vector:
        first, *others = self._places[domain]
        return sum((parts[places] for places in others), parts[first])

    def add(self, domain: int, values: Vector, totals: Vector) -> None:
        for places in self._places[domain]:
            totals[places] += values
