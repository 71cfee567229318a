"""Converged walks for many queries at once.

The expected visits `x` before a restart solve `x = flow @ x + start`, and the scores are `x` scaled to sum
to one. The solver shrinks that system, then over-relaxes it for a block of right-hand sides at a time.
With more queries than genes it solves the transposed system once per gene instead.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import diags_array

from citewalk.graph.walks import kernels, lanes
from citewalk.graph.walks.chain import Chain, Floats, Matrix
from citewalk.graph.walks.ranking import Exclusions, Keys, Wanted, best_genes, largest
from citewalk.graph.walks.threads import Workers

_MOST_PAPERS_TO_ELIMINATE = 3  # an author with more would leave more edges behind than they had
_FLOAT32_FLOOR = 2.5e-7  # float32 cannot show a smaller residual


class BlockSolver:
    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        options, flow = chain.options, chain.flow
        self._dtype = np.dtype(np.float32 if options.tolerance * options.restart >= _FLOAT32_FLOOR else np.float64)
        self._width = lanes.ROW_BYTES // self._dtype.itemsize

        # Authors touch only papers, so paths through them fold into edges between papers. Those with few
        # papers are most of the graph's nodes, and come first in the chain's order.
        self._cut = cut = int(np.sum(np.diff(flow.indptr[: chain.author_count + 1]) <= _MOST_PAPERS_TO_ELIMINATE))
        self._from_eliminated = flow[cut:, :cut]
        folded = flow[cut:, cut:] + self._from_eliminated @ flow[:cut, cut:]
        # A path back to the same paper only multiplies what leaves it. Genes have none, so keep their scores.
        loops = folded.diagonal()
        system = (folded - diags_array(loops)).tocsr()
        system.data = system.data / (1 - loops)[system.indices]
        self._system = system
        self._first_gene = chain.first_gene - cut

        # Young's optimum for a reversible walk, kept within the range where any walk converges.
        onward = 1 - options.restart
        self._relaxation = min(2 / (1 + math.sqrt(1 - onward**2)), 0.5 + 1 / (1 + onward))
        contraction = self._relaxation - 1 + self._relaxation * onward
        self._limit = options.tolerance * options.restart / contraction
        self._sweeps = options.steps_to_converge(contraction)

    def rank(self, starts: Matrix, wanted: Wanted, workers: Workers) -> Keys:
        constants = self._constants(starts)
        seeds_a_gene = (constants.indices >= self._first_gene).any()
        if starts.shape[0] > len(self._chain.genes) and not seeds_a_gene:
            return self._rank_from_genes(constants, wanted, workers)
        return self._rank_from_queries(constants, wanted, workers)

    def _constants(self, starts: Matrix) -> Matrix:
        """Right-hand sides of the shrunken system, scaled so that their solutions are the scores."""
        constants = (starts[:, self._cut :] + starts[:, : self._cut] @ self._from_eliminated.T).tocsr()
        constants.data = constants.data / np.repeat(np.asarray(starts @ self._visits), np.diff(constants.indptr))
        return constants

    @cached_property
    def _visits(self) -> Floats:
        """From each node, how many visits a walk makes before it restarts. Dead ends shorten it."""
        backwards = self._chain.flow.T
        visits = np.full(backwards.shape[0], 1 / self._chain.options.restart)
        for _ in range(2 * self._chain.step_count):
            previous, visits = visits, 1 + backwards @ visits
            if np.abs(visits - previous).max() < self._limit / 100:
                break
        return visits

    def _rank_from_queries(self, constants: Matrix, wanted: Wanted, workers: Workers) -> Keys:
        best = np.empty((constants.shape[0], wanted.top), np.int64)
        # Made here and not in the threads, because it sorts the shared matrix in place.
        forwards, right_sides = self._forwards, self._arrays(constants)

        def work(firsts: Iterator[int]) -> None:
            for first, x in self._solutions(forwards, right_sides, firsts, by_sum=True):
                block = slice(first, min(first + self._width, len(best)))
                scores = x[self._first_gene :, : block.stop - first].T
                best[block] = best_genes(scores, self._chain.genes, wanted[block])

        workers.share(work, range(0, len(best), self._width))
        return best

    def _rank_from_genes(self, constants: Matrix, wanted: Wanted, workers: Workers) -> Keys:
        # A gene's right-hand side is its incoming edges, not itself, so that genes with the same edges get
        # the very same scores. The best-linked genes go first, since they fill the heaps for good.
        places = np.flatnonzero(wanted.allowed[self._chain.genes])[::-1]
        genes = self._chain.genes[places]
        right_sides = self._arrays(self._system[self._first_gene + places])
        backwards = self._arrays(self._system.T.tocsr())
        starts, left_out = self._arrays(constants), self._arrays(wanted.excluded)

        def work(firsts: Iterator[int]) -> Keys:
            best = np.zeros((constants.shape[0], wanted.top), np.int64)
            floors = np.full(len(best), np.finfo(np.float32).smallest_subnormal)
            for first, x in self._solutions(backwards, right_sides, firsts, by_sum=False):
                kernels.offer(starts, x, genes[first : first + self._width], left_out, best, floors)
            return best

        return largest(np.hstack(workers.share(work, range(0, len(genes), self._width))), wanted.top)

    def _solutions(
        self, system: Any, right_sides: Any, firsts: Iterator[int], by_sum: bool
    ) -> Iterator[tuple[int, NDArray[np.floating]]]:
        x = lanes.empty(self._system.shape[0], self._dtype)
        for first in firsts:
            kernels.solve(system, right_sides, first, x, self._relaxation, self._sweeps, self._limit, by_sum)
            yield first, x

    @cached_property
    def _forwards(self) -> tuple[Any, Any, Any]:
        return self._arrays(self._system)

    def _arrays(self, matrix: "Matrix | Exclusions") -> tuple[Any, Any, Any]:
        matrix.sort_indices()
        return (
            matrix.indptr.astype(np.uint32),
            matrix.indices.astype(np.uint32),
            matrix.data.astype(self._dtype),
        )
