"""Which features each token has, in factored form.

Tokens that share features, as all the tokens with one word on their left do, share a row that lists them. Each row
is then scored once, however often its word occurs.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from citewalk.ner.crf import kernels
from citewalk.text.codes import ABSENT, Ids

Table = NDArray[np.float32]
Sparse: TypeAlias = "csr_array[np.float32]"


class Entries(NamedTuple):
    rows: Ids
    features: Ids  # ABSENT where the model lacks the feature
    strengths: NDArray[np.float32]


class Block(NamedTuple):
    row_of_token: Ids | None  # None if the rows are the tokens themselves
    row_count: int
    entries: Sequence[Entries]


class Factors(NamedTuple):
    """`own + uses @ shared` is the matrix of tokens by features, with its columns in the order of `features`."""

    own: Sparse
    uses: Sparse
    shared: Sparse
    features: NDArray[np.intp]

    def without_unused(self) -> "Factors":
        """Without the features that no token has, which come last."""
        count = 1 + int(max(self.own.indices.max(initial=-1), self.shared.indices.max(initial=-1)))
        if count == len(self.features):
            return self
        return Factors(self.own[:, :count], self.uses, self.shared[:, :count], self.features[:count])


class Design(NamedTuple):
    token_count: int
    feature_count: int
    blocks: Sequence[Block]

    def scores(self, weights: Table) -> Table:
        """Tokens by tags, from features by tags."""
        scores: Table = kernels.new_table(self.token_count, weights.shape[1])
        width = kernels.width_of(weights)
        tokens, ones = np.arange(self.token_count, dtype=np.int32), np.ones(self.token_count, np.float32)
        for block in self.blocks:
            shared = scores if block.row_of_token is None else kernels.new_table(block.row_count, weights.shape[1])
            for entries in block.entries:
                kernels.add_rows(*entries, weights, shared, width)
            if block.row_of_token is not None:
                kernels.add_rows(tokens, block.row_of_token, ones, shared, scores, width)
        return scores

    def where(self, kept: NDArray[np.bool_]) -> "Design":
        """Of these tokens alone."""
        places = (np.cumsum(kept) - 1).astype(np.int32)

        def own(entries: Entries) -> Entries:
            stays = kept[entries.rows]
            return Entries(places[entries.rows[stays]], entries.features[stays], entries.strengths[stays])

        blocks = [
            block._replace(entries=list(map(own, block.entries)))
            if block.row_of_token is None
            else block._replace(row_of_token=block.row_of_token[kept])
            for block in self.blocks
        ]
        return Design(int(kept.sum()), self.feature_count, blocks)

    def factors(self) -> Factors:
        own: list[Entries] = []
        uses, shared, row_count = [], [], 0
        tokens, ones = np.arange(self.token_count, dtype=np.int32), np.ones(self.token_count, np.float32)
        for block in self.blocks:
            if block.row_of_token is None:
                own += block.entries
            else:
                uses.append(Entries(tokens, block.row_of_token + row_count, ones))
                shared += [entries._replace(rows=entries.rows + row_count) for entries in block.entries]
                row_count += block.row_count
        return _arranged(
            _matrix(own, self.token_count, self.feature_count),
            _matrix(uses, self.token_count, row_count),
            _matrix(shared, row_count, self.feature_count),
        )


def _arranged(own: Sparse, uses: Sparse, shared: Sparse) -> Factors:
    """Products wait on memory, so what is read together should lie together."""
    rows = _column_order(uses)
    rows = rows[((np.diff(shared.indptr) > 0) & (np.bincount(uses.indices, minlength=len(rows)) > 0))[rows]]
    shared = shared[rows]
    features = _column_order(vstack([own, shared], format="csr"))
    # Sorted now, or SciPy would later sort them in place, under whatever shares their arrays.
    return Factors(own[:, features].sorted_indices(), uses[:, rows], shared[:, features].sorted_indices(), features)


def _column_order(matrix: Sparse) -> NDArray[np.intp]:
    """By how often they are used, roughly, and then by where first."""
    firsts, counts = np.zeros(matrix.shape[1], np.intp), np.bincount(matrix.indices, minlength=matrix.shape[1])
    firsts[matrix.indices[::-1]] = np.arange(matrix.nnz)[::-1]
    return np.lexsort((firsts, -np.floor(3 * np.log(counts + 0.5))))


def _matrix(entries: Sequence[Entries], *shape: int) -> Sparse:
    nothing = Entries(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))
    rows, columns, strengths = map(np.concatenate, zip(nothing, *entries, strict=True))
    known = columns != ABSENT
    return csr_array((strengths[known], (rows[known], columns[known])), shape=(shape[0], shape[1]))
