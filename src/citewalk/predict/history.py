"""The past as the trained models see it: small matrices, and an age for each paper."""

import datetime
import hashlib
from functools import cached_property
from typing import NamedTuple, TypeAlias, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from citewalk.graph.snapshot import NODE_TYPES, RELATIONS, UNDATED, Snapshot
from citewalk.graph.walks.chain import Indices, Matrix

Sparse: TypeAlias = "csr_array[np.float32]"
Dense = NDArray[np.float32]

FEWEST_PAPERS_A_YEAR = 20
TINY = 1e-20


def complete_years(snapshot: Snapshot) -> list[int]:
    """Those that are over and that the graph covers. Stray papers, or one lab's own, do not make a year."""
    papers = np.bincount(_years_of_papers_with_genes(snapshot), minlength=UNDATED)[: datetime.date.today().year]
    enough = papers >= FEWEST_PAPERS_A_YEAR
    years: list[int] = []
    for year in (np.flatnonzero(enough[1:] & enough[:-1] & (2 * papers[1:] >= papers[:-1])) + 1).tolist():
        if not years or 10 * papers[year] >= papers[years[-1]]:
            years.append(year)
    return years


def last_complete_year(snapshot: Snapshot) -> int | None:
    return max(complete_years(snapshot), default=None)


def _years_of_papers_with_genes(snapshot: Snapshot) -> NDArray[np.int16]:
    mentions = snapshot.relations["mentions"]
    return mentions.years[mentions.indptr[:-1][snapshot.degrees("mentions") > 0]]


class Seeds(NamedTuple):
    """A row of weights for each query. The three together sum to one, or to nothing."""

    authors: Sparse
    papers: Sparse
    genes: Sparse


class History:
    """Holds only nodes that have edges, so that nothing dated later can change even the order of a sum."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        present = {kind: snapshot.linked[snapshot.span(kind)].copy() for kind in NODE_TYPES}
        present["genes"] |= snapshot.degrees("annotated-with") > 0
        present["terms"] = np.zeros(snapshot.count("terms"), np.bool_)
        present["terms"][snapshot.relations["annotated-with"].indices] = True
        self.rows: dict[str, Indices] = {kind: np.flatnonzero(mask) for kind, mask in present.items()}
        """For each of our nodes, its row in the snapshot."""
        self._present = present
        self._places = {kind: np.cumsum(mask, dtype=np.int32) - 1 for kind, mask in present.items()}
        self._edges: dict[tuple[str, bool], Sparse] = {}

    @property
    def genes(self) -> Indices:
        return self.rows["genes"]

    def edges(self, name: str, backwards: bool = False) -> Sparse:
        """A relation among our nodes, with a one for each edge."""
        if (name, backwards) not in self._edges:
            self._edges[name, backwards] = self.edges(name).T.tocsr() if backwards else self._compact(name)
        return self._edges[name, backwards]

    def _compact(self, name: str) -> Sparse:
        (source, target), (indptr, indices, _) = RELATIONS[name], self.snapshot.relations[name]
        arrays = (
            np.ones(len(indices), np.float32),
            self._places[target][indices],
            np.append(indptr[self.rows[source]], indptr[-1]),
        )
        return csr_array(arrays, shape=(len(self.rows[source]), len(self.rows[target])))

    def digest(self) -> str:
        """Of all that a model can read."""
        digest = hashlib.sha256(self.ages.tobytes())
        for name, relation in self.snapshot.relations.items():
            for array in (self.edges(name).indptr, self.edges(name).indices, relation.years):
                digest.update(array.tobytes())
        digest.update("\n".join(self.snapshot.nodes["genes"]["id"][self.genes].to_list()).encode())
        return digest.hexdigest()

    def seeds(self, queries: Matrix) -> Seeds:
        parts = [self._among_ours(queries[:, self.snapshot.span(kind)], kind) for kind in NODE_TYPES]
        totals = np.sum([part.sum(axis=1) for part in parts], axis=0)
        return Seeds(*(scaled(part, rows=1 / (totals + TINY)) for part in parts))

    def _among_ours(self, weights: Matrix, kind: str) -> Sparse:
        entries = weights.tocoo()
        ours = self._present[kind][entries.col]
        places = entries.row[ours], self._places[kind][entries.col[ours]]
        return csr_array((entries.data[ours].astype(np.float32), places), (weights.shape[0], len(self.rows[kind])))

    @cached_property
    def sizes(self) -> Dense:
        """The genes of each paper, or 1 if it has none."""
        return np.maximum(np.diff(self.edges("mentions").indptr), 1).astype(np.float32)

    @cached_property
    def bylines(self) -> Dense:
        """The authors of each paper, or 1 if it has none."""
        return np.maximum(np.diff(self.edges("wrote", backwards=True).indptr), 1).astype(np.float32)

    @cached_property
    def ages(self) -> Dense:
        """Years since each paper. Within a year, PMIDs give the order. An undated paper is as old as the oldest."""
        papers = self.snapshot.nodes["papers"].select("year", "pmid")[self.rows["papers"]]
        year = pl.col("year").fill_null(pl.col("year").min()).fill_null(0)
        complete = last_complete_year(self.snapshot) or papers.select(year.max()).item() or 0
        # Whatever is later counts as part of one more year, so that a stray paper cannot age all the others.
        years = papers.select(year.clip(0, complete + 1)).to_series().to_numpy()
        order = np.lexsort((papers["pmid"].fill_null(0).to_numpy(), years))
        counts = np.bincount(years, minlength=complete + 2)
        within = np.empty(len(years))
        within[order] = np.arange(len(years)) - (np.cumsum(counts) - counts)[years[order]] + 0.5
        lengths = counts.copy()
        lengths[-1] = max(*counts[-2:], 1)
        ages: Dense = (complete + 1 + counts[-1] / lengths[-1] - years - within / lengths[years]).astype(np.float32)
        return ages

    def halving(self, half_life: float) -> Dense:
        """A weight for each paper that halves with each such span of age."""
        weights: Dense = np.exp2(-np.minimum(self.ages / np.float32(half_life), 24))
        return weights

    def fading(self, power: float) -> Dense:
        """A weight for each paper that falls fast at first and then slowly."""
        weights: Dense = (1 + self.ages) ** np.float32(-power)
        return weights


def scaled(
    matrix: Sparse, rows: NDArray[np.floating] | None = None, columns: NDArray[np.floating] | None = None
) -> Sparse:
    """With each row and each column multiplied by a factor. It shares the indices, so sort neither in place."""
    data = matrix.data if columns is None else matrix.data * columns[matrix.indices]
    data = data if rows is None else data * np.repeat(rows, np.diff(matrix.indptr))
    return csr_array((data.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape)


def empty(rows: int, columns: int) -> Sparse:
    return cast(Sparse, csr_array((rows, columns), dtype=np.float32))


def row_sums(matrix: Sparse) -> Dense:
    return np.asarray(matrix @ np.ones(matrix.shape[1], np.float32))


def stochastic(matrix: Sparse) -> Sparse:
    """With each row that has entries summing to one."""
    return scaled(matrix, rows=1 / (row_sums(matrix) + TINY))


def powered(matrix: Sparse, exponent: float) -> Sparse:
    """With each entry raised to a power. Unlike SciPy's, it never sorts the matrix, which threads may share."""
    return csr_array((matrix.data ** np.float32(exponent), matrix.indices, matrix.indptr), shape=matrix.shape)
