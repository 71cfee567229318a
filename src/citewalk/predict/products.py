"""Sparse matrices times blocks of queries, which is most of the trained models' work."""

from collections.abc import Callable

import numpy as np

from citewalk.predict.history import TINY, Dense, History, Sparse

Product = Callable[[Sparse, Dense], Dense]

BLOCK = 32
"""Queries at a time: what the compiled product holds in its registers."""

_EDGES_WORTH_COMPILED_CODE = 4e7  # summed over the queries


def product_for(history: History, queries: int) -> Product:
    worth_it = queries >= BLOCK and queries * history.edges("mentions").nnz > _EDGES_WORTH_COMPILED_CODE
    return _compiled if worth_it else plain


def plain(matrix: Sparse, block: Dense) -> Dense:
    return np.asarray(matrix @ block)


def _compiled(matrix: Sparse, block: Dense) -> Dense:
    from citewalk.graph.walks import kernels, lanes

    width = block.shape[1]
    block = np.ascontiguousarray(block if width == BLOCK else np.pad(block, ((0, 0), (0, BLOCK - width))), np.float32)
    result: Dense = lanes.empty(matrix.shape[0], np.dtype(np.float32))
    arrays = [part.astype(np.int32, copy=False).view(np.uint32) for part in (matrix.indptr, matrix.indices)]
    kernels.product((*arrays, matrix.data), block, result)
    return result[:, :width]


def columns(rows: Sparse) -> Dense:
    """A block with a column for each row."""
    return rows.toarray(order="F").T


def normalised(block: Dense) -> Dense:
    """With each column that has entries summing to one."""
    result: Dense = block / (block.sum(axis=0) + np.float32(TINY))
    return result
