"""The best genes of many queries, with one rule for ties.

A score and its gene are packed into one integer key that is larger for a higher score and, at equal
scores, for the gene with the lower id. Rounding scores to float32 on the way also makes scores equal
that differ only by the order of their sums.
"""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Keys = NDArray[np.int64]
"""A row of keys for each query. 0 is an empty place."""

Exclusions: TypeAlias = "csr_array[np.float32]"
"""Queries by genes, with sorted entries for the genes to leave out."""

_LAST_GENE = 2**32 - 1
_GROUP = 8


@dataclass(frozen=True, eq=False)
class Wanted:
    """What the rankings of some queries may hold."""

    top: int
    excluded: Exclusions
    allowed: NDArray[np.bool_]  # for each gene, the same for all queries

    def __len__(self) -> int:
        return self.excluded.shape[0]

    def __getitem__(self, queries: slice | NDArray[np.intp]) -> "Wanted":
        return replace(self, excluded=self.excluded[queries])


def pack(score_bits: Any, gene: Any) -> Any:
    """For arrays and, compiled, for single values. The bits of positive floats sort as the floats do."""
    return (score_bits << 32) | (_LAST_GENE - gene)


def unpack(keys: Keys) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Genes and scores."""
    return _LAST_GENE - (keys & _LAST_GENE), (keys >> 32).astype(np.int32).view(np.float32)


def keys_of(scores: NDArray[np.floating], genes: NDArray[np.integer]) -> Keys:
    keys: Keys = pack(scores.astype(np.float32, order="C").view(np.int32).astype(np.int64), genes)
    return keys


def best_genes(scores: NDArray[np.floating], genes: NDArray[np.intp], wanted: Wanted) -> Keys:
    """`scores` has a column for each of `genes`. A gene without a positive score is never ranked."""
    excluded, top = wanted.excluded, wanted.top
    queries, gene_count = excluded.shape
    if not (allowed := wanted.allowed[genes]).all():
        scores, genes = scores[:, allowed], genes[allowed]
    # Columns past the scored ones stay empty: they stand for the other genes, of which `top` may need some.
    column_of = np.full(gene_count, len(genes))
    column_of[genes] = np.arange(len(genes))
    table = np.zeros((queries, max(len(genes) + 1, top)), np.float32)
    table[:, : len(genes)] = scores
    table[np.arange(queries).repeat(np.diff(excluded.indptr)), column_of[excluded.indices]] = 0
    genes = np.pad(genes, (0, table.shape[1] - len(genes)))
    is_short = 2 * _GROUP * top <= len(genes)
    best = largest(_contenders(table, genes, top) if is_short else keys_of(table, genes), top)
    return np.where(best > _LAST_GENE, best, 0)


def _contenders(scores: NDArray[np.float32], genes: NDArray[np.intp], top: int) -> Keys:
    """A few keys for each row that include its `top` best, which are at least the `top` best peaks of groups."""
    groups = len(genes) // _GROUP
    peaks = scores[:, : groups * _GROUP].reshape(len(scores), _GROUP, groups).max(axis=1)
    floors = np.partition(peaks, -top, axis=1)[:, [-top]].clip(np.finfo(np.float32).smallest_subnormal)
    rows, columns = np.divmod(np.flatnonzero(scores >= floors), len(genes))
    places = np.arange(len(rows)) - np.searchsorted(rows, rows)
    keys = np.zeros((len(scores), places.max(initial=top) + 1), np.int64)
    keys[rows, places] = keys_of(scores[rows, columns], genes[columns])
    return keys


def largest(keys: Keys, top: int) -> Keys:
    """The `top` largest keys of each row, best first. Reorders `keys`."""
    keys.partition(keys.shape[1] - top, axis=1)
    return np.sort(keys[:, keys.shape[1] - top :], axis=1)[:, ::-1]
