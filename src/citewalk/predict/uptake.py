"""Which genes authors took up in a year, and how well a ranking foresaw it. Training and studies share this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.chain import Floats, Indices, Matrix
from citewalk.graph.walks.ranking import Keys, Wanted, unpack
from citewalk.predict.history import Sparse, scaled
from citewalk.predict.seeds import query_for_each

NO_GENE = -1
Rankings = NDArray[np.int64]
"""A row of genes for each query, best first, with NO_GENE in the empty places at the end."""


@dataclass(frozen=True, eq=False)
class Uptake:
    snapshot: Snapshot
    year: int

    @cached_property
    def past(self) -> Snapshot:
        return self.snapshot.before(self.year)

    @cached_property
    def present(self) -> Snapshot:
        return self.snapshot.during(self.year)

    @cached_property
    def known(self) -> Sparse:
        """Authors by genes: the earlier papers of each on each."""
        return _links(self.past)

    @cached_property
    def written(self) -> Sparse:
        """The same for the year itself."""
        return _links(self.present)

    @cached_property
    def new(self) -> Sparse:
        """As `written`, for the genes that are new to the author."""
        return without(self.written, self.known)

    def new_in_papers_of(self, most_genes: int) -> Sparse:
        small = (self.present.degrees("mentions") <= most_genes).astype(np.float32)
        links = scaled(self.present.matrix("wrote"), columns=small) @ self.present.matrix("mentions")
        return without(links, self.known)

    @cached_property
    def active(self) -> Indices:
        """The authors with papers in the year and the one before."""
        year_before = self.snapshot.during(self.year - 1)
        return np.flatnonzero((year_before.degrees("wrote") > 0) & (self.present.degrees("wrote") > 0))

    def with_new_genes(self, authors: Indices) -> Indices:
        return authors[np.diff(self.new.indptr)[authors] > 0]

    def sample(self, most: int) -> Indices:
        """Active authors with new genes, the same ones each time."""
        return np.random.default_rng(0).permutation(self.with_new_genes(self.active))[:most]

    def queries(self, node_type: str, rows: Indices) -> Matrix:
        return query_for_each(self.snapshot, node_type, rows)

    def gene_queries(self, genes: Sparse) -> Matrix:
        """A query for each row of genes."""
        nodes = genes.indices + self.snapshot.span("genes").start
        return csr_array((np.ones(genes.nnz), nodes, genes.indptr), shape=(genes.shape[0], self.snapshot.size))

    def wanted(self, top: int, excluded: Sparse) -> Wanted:
        return Wanted(top, excluded, np.ones(self.snapshot.count("genes"), np.bool_))


def _links(snapshot: Snapshot) -> Sparse:
    return (snapshot.matrix("wrote") @ snapshot.matrix("mentions")).sorted_indices()


def without(links: Sparse, others: Sparse) -> Sparse:
    rest: Sparse = (links - links * (others > 0)).sorted_indices()
    rest.eliminate_zeros()
    return rest


def first_of_each_row(matrix: Sparse, count: int | Indices, priority: NDArray[np.floating]) -> Sparse:
    """The `count` entries of each row with the highest priority; at equal priority, the earlier columns."""
    rows = np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))
    order = np.lexsort((matrix.indices, -priority, rows))
    kept = order[np.arange(matrix.nnz) - matrix.indptr[rows] < np.broadcast_to(count, matrix.shape[0])[rows]]
    return csr_array((matrix.data[kept], (rows[kept], matrix.indices[kept])), shape=matrix.shape)


def rankings_of(keys: Keys) -> Rankings:
    return np.where(keys > 0, unpack(keys)[0], NO_GENE)


def contained(rankings: Rankings, genes: Sparse) -> NDArray[np.bool_]:
    """For each place of each ranking, whether its gene is among those in the query's row of `genes`."""
    found = np.zeros(rankings.shape, np.bool_)
    queries, places = np.nonzero(rankings != NO_GENE)
    if len(queries):
        found[queries, places] = genes[queries, rankings[queries, places]] != 0
    return found


def measures(rankings: Rankings, answers: Sparse) -> dict[str, Floats]:
    """For each query, at k = the rankings' width. Every query must have an answer.

    With h hits and n answers: precision is h / k, recall h / n, and F1 their harmonic mean. Average precision
    sums the precision at each hit, and divides by the smaller of k and n.
    """
    hits, wanted, k = contained(rankings, answers), np.diff(answers.indptr), rankings.shape[1]
    found = hits.sum(axis=1)
    return {
        "precision": found / k,
        "recall": found / wanted,
        "f1": 2 * found / (k + wanted),
        "map": (hits * hits.cumsum(axis=1) / np.arange(1, k + 1)).sum(axis=1) / np.minimum(k, wanted),
    }
