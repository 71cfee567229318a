"""Limits on which genes may be recommended."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from citewalk.errors import CitewalkWarning, OptionError
from citewalk.graph.gene_lists import describe_unknown, genes_meant
from citewalk.graph.lookup import Lookup

AnnotatedGenes = Callable[[str], Iterable[tuple[str, int | None]]]
"""From a GO term as typed to the id of each gene under it, with the year of its first such annotation."""


@dataclass(frozen=True)
class GeneFilter:
    """A gene has to pass every test that is given.

    Attributes:
        terms: It is annotated with one of these GO terms, or with a term below one.
        candidates: It is one of these genes.
        max_papers: It has this many papers or fewer.
    """

    terms: str | Iterable[str] = ()
    candidates: str | Iterable[str] | None = None
    max_papers: int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.candidates, PathLike):
            raise OptionError("candidates are names; read them from a file with graph.read_genes(path)")
        # Tuples, so that an iterator serves more than one query.
        for name in ("terms", "candidates"):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(filter(None, given)))
        if self.max_papers is not None and self.max_papers < 0:
            raise OptionError(f"max-papers is {self.max_papers}; give 0 or more")


def allowed_genes(only: GeneFilter, lookup: Lookup, annotated: AnnotatedGenes) -> NDArray[np.bool_]:
    snapshot = lookup.snapshot
    allowed = np.ones(snapshot.count("genes"), np.bool_)
    if only.max_papers is not None:
        allowed &= snapshot.papers_of_genes <= only.max_papers
    if only.terms:
        cutoff = snapshot.cutoff
        ids = [
            gene
            for term in only.terms
            for gene, year in annotated(term)
            if cutoff is None or (year is not None and year < cutoff)
        ]
        allowed &= snapshot.nodes["genes"]["id"].is_in(ids).to_numpy()
    if only.candidates is not None:
        matches = {typed: genes_meant(lookup, typed) for typed in only.candidates}
        rows = [rows[0] for rows in matches.values() if len(rows) == 1]
        if left_out := {typed: len(rows) for typed, rows in matches.items() if len(rows) != 1}:
            if not rows:
                raise OptionError(f"no candidate is a gene of the graph: {describe_unknown(left_out)}")
            warnings.warn(f"left out of the candidates: {describe_unknown(left_out)}", CitewalkWarning, stacklevel=5)
        allowed &= np.isin(np.arange(len(allowed)), rows)
    return allowed
