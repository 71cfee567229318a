"""Who is asked about in a test year, and what counts as right (Arnold 2009, section 6.1.4)."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from citewalk.errors import OptionError
from citewalk.graph.walks.chain import Indices
from citewalk.predict.history import Sparse
from citewalk.predict.uptake import NO_GENE, Rankings, Uptake, first_of_each_row, measures

LARGE_PAPER = 50
"""A paper with more genes than this is a screen or a survey."""

NEW_GENES, SMALL_PAPERS, ONE_GIVEN, THREE_GIVEN = "new-genes", "small-papers", "one-gene-given", "three-genes-given"
GROUPS = {"all": pl.lit(True), "first": pl.col("is_first"), "last": pl.col("is_last")}
MEASURES = ("precision", "recall", "f1", "map")


def with_genes(model: str, count: int) -> str:
    """The name of a model that is given some of the author's new genes."""
    return f"{model}+{count}-gene{'s' * (count > 1)}" if count else model


def query_authors(uptake: Uptake) -> Indices:
    """Those with papers in the year and the one before, and with a gene that is new to them."""
    authors = uptake.with_new_genes(uptake.active)
    if not len(authors):
        years = uptake.snapshot.nodes["papers"]["year"]
        span = f" (its papers are from {years.min()!s} to {years.max()!s})" if years.count() else ""
        raise OptionError(
            f"no author has papers in {uptake.year - 1} and {uptake.year} and a new gene in {uptake.year}; "
            f"choose a year that the graph covers{span}"
        )
    return authors


def most_written_about(new: Sparse, count: int) -> Sparse:
    """Each author's new genes with the most papers by them in the year; at a tie, those with the lowest ids."""
    return first_of_each_row(new, count, new.data)


@dataclass(frozen=True, eq=False)
class Trial:
    """Some authors of one year, their right answers, and each model's rankings for them."""

    test: str
    uptake: Uptake
    authors: Indices
    answers: Sparse
    rankings: dict[str, Rankings] = field(default_factory=dict)
    given_gene: Indices | None = None

    def scores(self) -> pl.DataFrame:
        """A row for each model and author."""
        people = self._people()
        return pl.concat(
            people.with_columns(
                model=pl.lit(model), listed=(rankings != NO_GENE).sum(axis=1), **measures(rankings, self.answers)
            )
            for model, rankings in self.rankings.items()
        )

    def _people(self) -> pl.DataFrame:
        past, present, authors = self.uptake.past, self.uptake.present, self.authors
        table = past.nodes["authors"]
        # An author's lab is the last author of most of their papers in the year.
        heads = present.matrix("wrote")[authors] @ present.matrix("wrote-last").T
        heads = first_of_each_row(heads, 1, heads.data)
        labs = authors.copy()
        labs[np.diff(heads.indptr) > 0] = heads.indices
        given = None if self.given_gene is None else past.papers_of_genes[self.given_gene]
        return table[authors].select(
            test=pl.lit(self.test),
            year=pl.lit(self.uptake.year),
            author_id="id",
            name="name",
            lab=table["id"][labs],
            is_first=present.degrees("wrote-first")[authors] > 0,
            is_last=present.degrees("wrote-last")[authors] > 0,
            earlier_papers=past.degrees("wrote")[authors],
            given_gene_papers=pl.lit(given, pl.Int64),
            answers=np.diff(self.answers.indptr).astype(np.int64),
        )
