"""The one interface of all models, and the thesis' baselines and walks behind it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np

from citewalk.errors import OptionError
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.chain import Chain, Floats, Indices, Matrix
from citewalk.graph.walks.options import SUBGRAPHS, WalkOptions
from citewalk.graph.walks.ranking import Exclusions, Keys, best_genes
from citewalk.graph.walks.threads import Workers

if TYPE_CHECKING:
    from citewalk.graph.walks.solver import BlockSolver

BASELINES = ("uniform", "all-papers")
MODELS = (*BASELINES, *SUBGRAPHS)
DEFAULT_MODEL = "full"

# Edges times steps that SciPy gets through in about the time it takes to start Numba.
_WORK_WORTH_COMPILED_CODE = 1e9


class Ranker(Protocol):
    def rank(self, queries: Matrix, excluded: Exclusions, top: int, workers: Workers) -> Keys:
        """The `top` best genes for each row of weights over the snapshot's nodes."""


def make_ranker(snapshot: Snapshot, model: str, options: WalkOptions) -> Ranker:
    if model in SUBGRAPHS:
        return WalkRanker(Chain.build(snapshot, SUBGRAPHS[model], options))
    if model not in BASELINES:
        raise OptionError(f"there is no model {model!r}; choose from {', '.join(MODELS)}")
    if options != WalkOptions():
        raise OptionError(f"{model} takes no walk, so its options do nothing; drop them or choose another model")
    if model == "uniform":
        return FixedRanker(snapshot.linked[snapshot.span("genes")].astype(np.float64))
    return FixedRanker(snapshot.matrix("mentions").sum(axis=0).astype(np.float64))


class FixedRanker:
    """Gives every query the same scores, in proportion to a weight for each gene."""

    def __init__(self, weights: Floats) -> None:
        self._scores = weights / max(weights.sum(), 1)

    def rank(self, queries: Matrix, excluded: Exclusions, top: int, workers: Workers) -> Keys:
        scores = self._scores[np.newaxis]
        return _in_blocks(lambda _: scores, np.arange(scores.size), excluded, top, 64, workers)


class WalkRanker:
    """A random walk with restart (Arnold 2009, section 6.1.3)."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain

    def rank(self, queries: Matrix, excluded: Exclusions, top: int, workers: Workers) -> Keys:
        chain, count = self._chain, queries.shape[0]
        starts = chain.starts(queries)
        work = count * (chain.flow.nnz + len(chain.nodes)) * chain.step_count
        if chain.options.steps is None and count > 4 and work > _WORK_WORTH_COMPILED_CODE:
            return self._solver.rank(starts, excluded, top, workers)
        return _in_blocks(lambda block: chain.walk(starts[block]), chain.genes, excluded, top, 16, workers)

    @cached_property
    def _solver(self) -> "BlockSolver":
        from citewalk.graph.walks.solver import BlockSolver

        return BlockSolver(self._chain)


def _in_blocks(
    score: Callable[[slice], Floats],
    genes: Indices,
    excluded: Exclusions,
    top: int,
    size: int,
    workers: Workers,
) -> Keys:
    best = np.empty((excluded.shape[0], top), np.int64)

    def work(firsts: Iterator[int]) -> None:
        for first in firsts:
            block = slice(first, first + size)
            best[block] = best_genes(score(block), genes, excluded[block], top)

    workers.share(work, range(0, len(best), size))
    return best
