"""A step of a walk in which each query lacks some edges."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

if TYPE_CHECKING:
    from citewalk.graph.walks.chain import Chain

Edges = NDArray[np.intp]
"""A row for each edge, with the snapshot's numbers of its two ends. It stands for both directions."""


class HidingStep:
    """Multiplies as a chain's `flow` does, but each column by the flow of a graph without that query's edges.

    The ends of hidden edges sit out the shared product, and pass on what they hold along their other edges.
    Nothing is subtracted, so a node that only hidden edges lead to stays at exactly zero.
    """

    def __init__(self, chain: "Chain", hidden: Sequence[Edges]) -> None:
        self._flow, size, width = chain.flow, len(chain.nodes), len(hidden)
        queries = np.arange(width).repeat([len(edges) for edges in hidden])
        ends = chain.places[np.concatenate(hidden)]
        is_walked = (ends >= 0).all(axis=1)
        # A cell is a node and a query, numbered as in the flattened positions.
        cells = ends[is_walked] * width + queries[is_walked, np.newaxis]
        self._sources, columns = np.unique(cells.ravel(), return_inverse=True)
        hidden_steps = columns * size + ends[is_walked, ::-1].ravel()

        leaving = csc_array(chain.flow_by_source[:, self._sources // width]).tocoo()
        targets, sources = (axis.astype(np.intp) for axis in leaving.coords)
        kept = ~np.isin(sources * size + targets, hidden_steps)
        targets, sources, weights = targets[kept], sources[kept], leaving.data[kept]
        weights = weights * (1 - chain.options.restart) / np.bincount(sources, weights)[sources]
        self._targets, rows = np.unique(targets * width + self._sources[sources] % width, return_inverse=True)
        self._detours = csr_array((weights, (rows, sources)), shape=(len(self._targets), len(self._sources)))

    def __matmul__(self, position: NDArray[np.float64]) -> NDArray[np.float64]:
        held = position.flat[self._sources]
        position.flat[self._sources] = 0
        moved = np.asarray(self._flow @ position)
        position.flat[self._sources] = held
        moved.flat[self._targets] += self._detours @ held
        return moved
