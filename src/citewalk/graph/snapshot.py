"""The graph as dated sparse matrices. Nodes of each kind are numbered in the order of their ids."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

UNDATED = int(np.iinfo(np.int16).max)
"""Later than any year, so that `before` leaves undated edges out."""

NODE_TYPES = ("authors", "papers", "genes")
NAME_COLUMNS = {"authors": "name", "papers": "id", "genes": "symbol", "terms": "name"}
WALKED = {
    "wrote": ("authors", "papers"),
    "mentions": ("papers", "genes"),
    "cites": ("papers", "papers"),
    "relates-to": ("genes", "genes"),
}
RELATIONS = {
    **WALKED,
    "wrote-first": ("authors", "papers"),
    "wrote-last": ("authors", "papers"),
    "annotated-with": ("genes", "terms"),
}


class Relation(NamedTuple):
    """A CSR matrix whose entries are the years of its edges."""

    indptr: NDArray[np.int32]
    indices: NDArray[np.int32]
    years: NDArray[np.int16]

    def before(self, year: int) -> "Relation":
        return self.where(self.years < min(year, UNDATED))

    def where(self, kept: NDArray[np.bool_]) -> "Relation":
        kept_so_far = np.concatenate([[0], np.cumsum(kept)]).astype(np.int32)
        return Relation(kept_so_far[self.indptr], self.indices[kept], self.years[kept])

    def targets_of(self, source: int) -> NDArray[np.int32]:
        return np.asarray(self.indices[self.indptr[source] : self.indptr[source + 1]])

    @property
    def sources(self) -> NDArray[np.int32]:
        return np.repeat(np.arange(len(self.indptr) - 1, dtype=np.int32), np.diff(self.indptr))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Walks number all nodes in one run: authors, then papers, then genes."""

    nodes: dict[str, pl.DataFrame]  # NODE_TYPES and "terms"
    relations: dict[str, Relation]
    cutoff: int | None = None

    def before(self, year: int) -> "Snapshot":
        """The edges dated earlier than `year`, but for papers retracted by then. Nodes keep their numbers."""
        relations = {name: relation.before(year) for name, relation in self.relations.items()}
        return replace(self, relations=relations, cutoff=year).without_retracted()

    @cached_property
    def retracted(self) -> NDArray[np.bool_]:
        """For each paper, whether it is known to be retracted at the cutoff."""
        known = pl.lit(True) if self.cutoff is None else pl.col("retracted_year") < self.cutoff
        return self.nodes["papers"].select((pl.col("retracted") & known).fill_null(False)).to_series().to_numpy()

    def without_retracted(self) -> "Snapshot":
        if not self.retracted.any():
            return self
        relations = {}
        for name, edges in self.relations.items():
            kept = np.ones(len(edges.indices), np.bool_)
            for node_type, ends in zip(RELATIONS[name], (edges.sources, edges.indices), strict=True):
                if node_type == "papers":
                    kept &= ~self.retracted[ends]
            relations[name] = edges.where(kept)
        return replace(self, relations=relations)

    def ignoring_retractions(self) -> "Snapshot":
        if not self.retracted.any():
            return self
        return replace(self, nodes=self.nodes | {"papers": self.nodes["papers"].with_columns(retracted=False)})

    def during(self, year: int) -> "Snapshot":
        """The edges of one year."""
        return replace(
            self, relations={name: edges.where(edges.years == year) for name, edges in self.relations.items()}
        )

    def count(self, node_type: str) -> int:
        return len(self.nodes[node_type])

    def span(self, node_type: str) -> slice:
        """Where the nodes of a type lie among all nodes."""
        start = sum(map(self.count, NODE_TYPES[: NODE_TYPES.index(node_type)]))
        return slice(start, start + self.count(node_type))

    @property
    def size(self) -> int:
        return sum(map(self.count, NODE_TYPES))

    def names(self, nodes: NDArray[np.integer]) -> list[str]:
        """What users call these nodes."""
        return self._names.gather(nodes).to_list()

    @cached_property
    def _names(self) -> pl.Series:
        return pl.concat([self.nodes[kind][NAME_COLUMNS[kind]] for kind in NODE_TYPES])

    def matrix(self, name: str) -> "csr_array[np.float32]":
        """A relation with a one for each edge."""
        from scipy.sparse import csr_array  # it would slow the start of a load or a query

        indptr, indices, _ = self.relations[name]
        rows, columns = map(self.count, RELATIONS[name])
        return csr_array((np.ones(len(indices), np.float32), indices, indptr), shape=(rows, columns))

    def degrees(self, name: str) -> NDArray[np.int32]:
        """How many edges of a relation leave each node."""
        return np.diff(self.relations[name].indptr)

    @cached_property
    def papers_of_genes(self) -> NDArray[np.intp]:
        """How many papers mention each gene."""
        return np.bincount(self.relations["mentions"].indices, minlength=self.count("genes"))

    @cached_property
    def linked(self) -> NDArray[np.bool_]:
        """For each node, whether it has an edge. A node exists from its first dated edge."""
        linked = np.zeros(self.size, np.bool_)
        for name, (source, target) in WALKED.items():
            linked[self.span(source)] |= self.degrees(name) > 0
            linked[self.span(target)][self.relations[name].indices] = True
        return linked
