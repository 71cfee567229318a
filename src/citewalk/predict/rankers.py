"""The thesis' baselines and walks."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.chain import Chain, Floats, Indices, Matrix
from citewalk.graph.walks.hiding import Edges
from citewalk.graph.walks.ranking import Keys, Wanted, best_genes
from citewalk.graph.walks.threads import Workers
from citewalk.predict.interface import Parts

if TYPE_CHECKING:
    from citewalk.graph.walks.solver import BlockSolver

# Edges times steps that SciPy gets through in about the time it takes to start Numba.
_WORK_WORTH_COMPILED_CODE = 1e9


class FixedRanker:
    """Gives every query the same scores, in proportion to a weight for each gene."""

    def __init__(self, weights: Floats, meaning: str) -> None:
        self._scores, self._meaning = weights / max(weights.sum(), 1), meaning

    def rank(self, queries: Matrix, wanted: Wanted, workers: Workers) -> Keys:
        scores, genes = self._scores[np.newaxis], np.arange(len(self._scores))
        return workers.in_blocks(lambda block: best_genes(scores, genes, wanted[block]), wanted, 64)

    def parts(self, query: Matrix, wanted: Wanted, genes: Indices) -> list[Parts]:
        return [{self._meaning: score} for score in self._scores[genes].tolist()]


class WalkRanker:
    """A random walk with restart (Arnold 2009, section 6.1.3)."""

    def __init__(self, snapshot: Snapshot, chain: Chain) -> None:
        self._snapshot, self.chain = snapshot, chain

    def rank(self, queries: Matrix, wanted: Wanted, workers: Workers) -> Keys:
        chain, count = self.chain, queries.shape[0]
        starts = chain.starts(queries)
        work = count * (chain.flow.nnz + len(chain.nodes)) * chain.step_count
        if chain.options.steps is None and count > 4 and work > _WORK_WORTH_COMPILED_CODE:
            return self._solver.rank(starts, wanted, workers)
        return self._rank_stepwise(starts, (), wanted, workers)

    def rank_without(self, queries: Matrix, hidden: Sequence[Edges], wanted: Wanted, workers: Workers) -> Keys:
        """As `rank`, on a graph that lacks some edges for each query."""
        lacks_edges = np.array([len(edges) > 0 for edges in hidden], np.bool_)
        whole, lacking = np.flatnonzero(~lacks_edges), np.flatnonzero(lacks_edges)
        keys = np.empty((len(wanted), wanted.top), np.int64)
        keys[whole] = self.rank(queries[whole], wanted[whole], workers)
        starts = self.chain.starts(queries[lacking])
        keys[lacking] = self._rank_stepwise(starts, [hidden[row] for row in lacking.tolist()], wanted[lacking], workers)
        return keys

    def _rank_stepwise(self, starts: Matrix, hidden: Sequence[Edges], wanted: Wanted, workers: Workers) -> Keys:
        chain = self.chain

        def rank_block(block: slice) -> Keys:
            scores = chain.walk(starts[block], hidden=hidden[block])
            return best_genes(scores[:, chain.first_gene :], chain.genes, wanted[block])

        return workers.in_blocks(rank_block, wanted, 16)

    @cached_property
    def _solver(self) -> "BlockSolver":
        from citewalk.graph.walks.solver import BlockSolver

        return BlockSolver(self.chain)

    def parts(self, query: Matrix, wanted: Wanted, genes: Indices) -> list[Parts]:
        """What each neighbour passes on in the last step. The rest comes from restarts at the gene itself."""
        chain, starts = self.chain, self.chain.starts(query)
        before = chain.walk(starts, chain.step_count - 1)[0]
        restarting = starts.toarray()[0] * (1 - (chain.flow @ before).sum())
        place_of = dict(zip(chain.genes.tolist(), range(chain.first_gene, len(chain.nodes)), strict=True))
        parts = []
        for place in map(place_of.__getitem__, genes.tolist()):
            incoming = chain.flow[[place]]
            names = self._snapshot.names(chain.nodes[incoming.indices])
            passed = (incoming.data * before[incoming.indices]).tolist()
            parts.append({f"through {name}": amount for name, amount in zip(names, passed, strict=True)})
            parts[-1]["being in the query"] = float(restarting[place])
        return parts
