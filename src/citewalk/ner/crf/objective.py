"""The negative log-likelihood of tagged sentences, and its gradient."""

import math
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import hstack, vstack

from citewalk.ner.crf import kernels
from citewalk.ner.crf.design import Design, Factors, Table
from citewalk.ner.crf.products import Product, TransposedProduct
from citewalk.ner.crf.team import Team, even_parts
from citewalk.text.codes import Ids
from citewalk.text.tokens import Offsets

Vector = NDArray[np.floating]

LOWEST_SCORE = -40.0
"""Beside the best tag's. Smaller odds would soon be subnormal numbers, which are slow."""

_WIDEST_TRANSITIONS = 50.0
_TOKENS_A_PART = 16_000


class Weights(NamedTuple):
    states: Table  # features by tags
    transitions: Vector


@dataclass(frozen=True, eq=False)
class Problem:
    """A model's weights are one vector: those of `pairs`, and then the transitions, row by row."""

    design: Design
    bounds: Offsets  # of the sentences
    tags: Ids
    tag_count: int

    @cached_property
    def factors(self) -> Factors:
        return self.design.factors().without_unused()

    @cached_property
    def tag_counts(self) -> NDArray[np.float32]:
        """The factors' columns by tags: the sum of the squared strengths with which they occur together."""
        own, uses, shared, _ = self.factors
        truth = np.eye(self.tag_count, dtype=np.float32)[self.tags]
        return np.asarray(own.power(2).T @ truth + shared.power(2).T @ (uses.T @ truth))

    @cached_property
    def pairs(self) -> tuple[NDArray[np.intp], ...]:
        """The column and the tag of each weight: tag 0, and all four of each label that the feature occurs with."""
        seen = self.tag_counts > 0
        labels = seen[:, 1:].reshape(len(seen), self.tag_count // 4, 4).any(axis=2)
        seen[:, 0], seen[:, 1:] = True, labels.repeat(4, axis=1)
        return np.nonzero(seen)

    @property
    def features_and_tags(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return self.factors.features[self.pairs[0]], self.pairs[1]

    def widened(self, table: NDArray[Any]) -> "Problem":
        """With a weight also wherever this table of features by tags is not 0. The factors are not made again."""
        exists = table[self.factors.features, : self.tag_count] != 0
        exists[self.pairs] = True
        wider = copy(self)
        vars(wider)["pairs"] = np.nonzero(exists)
        return wider

    @cached_property
    def transition_counts(self) -> NDArray[np.intp]:
        moves = np.delete(self.tags[:-1] * self.tag_count + self.tags[1:], self.bounds[1:-1] - 1)
        return np.bincount(moves, minlength=self.tag_count**2)

    @property
    def counts(self) -> Vector:
        """How much the true tags use each weight."""
        return np.append(self.tag_counts[self.pairs], self.transition_counts)

    def packed(self, weights: Weights) -> Vector:
        return np.append(weights.states[self.features_and_tags], weights.transitions).astype(np.float32)

    def tabled(self, weights: Vector, others: Table | None = None) -> Weights:
        """`others` has the weights that are not this problem's."""
        states, count = kernels.new_table(self.design.feature_count, self.tag_count), self.tag_count
        if others is not None:
            states[:] = others
        states[self.features_and_tags] = weights[: -(count**2)]
        return Weights(states, weights[-(count**2) :].reshape(count, count))

    def where(self, kept: NDArray[np.bool_]) -> "Problem":
        """Of these tokens alone, which make whole sentences."""
        bounds = np.cumsum(np.append(0, np.diff(self.bounds)[kept[self.bounds[:-1]]]))
        return Problem(self.design.where(kept), bounds, self.tags[kept], self.tag_count)

    @property
    def size(self) -> int:
        return len(self.pairs[0]) + self.tag_count**2


class Likelihood:
    def __init__(self, problem: Problem, team: Team, dtype: Any = np.float32) -> None:
        self._problem, self._team, self._dtype = problem, team, dtype
        own, uses, shared, _ = problem.factors
        (tokens, features), rows = own.shape, shared.shape[0]
        # Each product reads one table: the features' rows above the shared ones, or the tokens' above those.
        self._weights = kernels.new_table(features + rows, problem.tag_count, dtype)
        self._residuals = kernels.new_table(tokens + rows, problem.tag_count, dtype)
        self._to_shared = Product(shared, self._weights)
        self._to_tokens = Product(hstack([own, uses], format="csr"), self._weights)
        self._from_tokens = TransposedProduct(uses, self._residuals)
        self._to_features = TransposedProduct(vstack([own, shared], format="csr"), self._residuals)
        self._places = problem.pairs[0] * self._weights.shape[1] + problem.pairs[1]
        self._first_pair = np.searchsorted(problem.pairs[0], np.arange(features + 1))
        self._sentences = even_parts(problem.bounds, _TOKENS_A_PART)

    def __call__(self, weights: Vector, gradient: Vector) -> float:
        """Fills `gradient`."""
        problem, team, count = self._problem, self._team, self._problem.tag_count
        table, residuals, transitions = self._weights, self._residuals, weights[-(count**2) :]
        if np.ptp(transitions) > _WIDEST_TRANSITIONS:
            return math.inf  # only a step that overshoots comes here, and the odds would overflow
        moves = Moves(transitions.reshape(count, count), self._dtype)

        def pairs_of(features: slice) -> slice:
            return slice(self._first_pair[features.start], self._first_pair[features.stop])

        def spread(features: slice) -> None:
            pairs = pairs_of(features)
            table.reshape(-1)[self._places[pairs]] = weights[pairs]

        def gather(features: slice) -> None:
            pairs, sums = pairs_of(features), np.empty_like(table[features])
            self._to_features.rows(features, sums)
            sums.take(self._places[pairs] - features.start * table.shape[1], out=gradient[pairs], mode="clip")

        team(spread, self._to_features.parts)
        team(
            lambda part: self._to_shared.rows(part, table[len(problem.factors.features) :][part]), self._to_shared.parts
        )
        losses, flows = zip(*team(lambda part: self._sentence_losses(part, moves), self._sentences), strict=True)
        team(lambda part: self._from_tokens.rows(part, residuals[len(problem.tags) :][part]), self._from_tokens.parts)
        team(gather, self._to_features.parts)
        gradient[-(count**2) :] = (sum(flows) * moves.onward)[:, :count].ravel() - problem.transition_counts
        return float(sum(losses) - problem.transition_counts @ np.log(moves.onward[:, :count].ravel(), dtype=float))

    def _sentence_losses(self, sentences: slice, moves: "Moves") -> tuple[float, Vector]:
        bounds = self._problem.bounds[sentences.start : sentences.stop + 1]
        tokens, bounds = slice(bounds[0], bounds[-1]), bounds - bounds[0]
        tags, scores = self._problem.tags[tokens], self._residuals[tokens]
        self._to_tokens.rows(tokens, scores)
        odds, ahead, behind, log_sum = moves.marginals(bounds, scores)
        flows = np.zeros(moves.onward.shape)
        true_sum = kernels.residuals(bounds, tags, odds, ahead, behind, scores, flows, kernels.width_of(scores))
        return log_sum - true_sum, flows


class Moves:
    """Transition weights as odds against staying outside names, which is what most tokens do."""

    def __init__(self, transitions: Vector, dtype: Any = np.float32) -> None:
        self.count = count = len(transitions)
        self.onward, self._back = (kernels.new_table(count, count, dtype) for _ in range(2))
        self.onward[:, :count] = np.exp(transitions - transitions[0, 0])
        self._back[:, :count] = self.onward[:, :count].T

    def marginals(self, bounds: Offsets, scores: Any) -> tuple[Any, Any, Any, float]:
        """The tables of `kernels.forward_backward`, and its sum."""
        odds, ahead, behind = np.empty((3, *scores.shape), scores.dtype)
        width = kernels.width_of(scores)
        log_sum = kernels.lowered(scores, self.count, scores.dtype.type(LOWEST_SCORE), odds, width)
        np.exp(odds, out=odds)
        log_sum += kernels.forward_backward(bounds, odds, self.onward, self._back, ahead, behind, width)
        return odds, ahead, behind, log_sum
