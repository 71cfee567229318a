"""A sparse matrix times a table, in parts that threads can share. No result depends on the parts."""

from typing import Any

import numpy as np

from citewalk.ner.crf import kernels
from citewalk.ner.crf.design import Sparse
from citewalk.ner.crf.team import even_parts

_ENTRIES_A_PART = 400_000
_BYTES_A_BAND = 1 << 20
_MOST_ENTRIES_A_BAND = 1_000_000


class Product:
    def __init__(self, matrix: Sparse, table: Any) -> None:
        self._indptr, self._table = matrix.indptr.astype(np.uint64), table
        indices = np.pad(matrix.indices.astype(np.uint32), (0, int(kernels.LOOKAHEAD)))
        self._entries = indices, matrix.data.astype(table.dtype, copy=False)
        self.parts = even_parts(matrix.indptr + 4 * np.arange(len(matrix.indptr)), _ENTRIES_A_PART)

    def rows(self, part: slice, out: Any) -> None:
        indptr = self._indptr[part.start : part.stop + 1]
        kernels.product(indptr, *self._entries, self._table, out, kernels.width_of(out))


class TransposedProduct:
    """Each part reads the table from top to bottom, and adds to a band of the result that fits in a core's cache."""

    def __init__(self, matrix: Sparse, table: Any) -> None:
        counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
        column_cost = _MOST_ENTRIES_A_BAND * table.shape[1] * table.itemsize // _BYTES_A_BAND
        self.parts = even_parts(np.append(0, np.cumsum(np.maximum(counts, column_cost))), _MOST_ENTRIES_A_BAND)
        self._table, self._entries, columns = table, {}, matrix.tocsc()
        for part in self.parts:
            band = columns[:, part].tocsr().tocoo()
            self._entries[part.start] = (
                band.col.astype(np.uint32),
                band.row.astype(np.uint32),
                band.data.astype(table.dtype),
            )

    def rows(self, part: slice, out: Any) -> None:
        out[:] = 0
        kernels.add_rows(*self._entries[part.start], self._table, out, kernels.width_of(out))
