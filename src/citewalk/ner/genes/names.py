"""Every name of the graph's genes, and where a text has them."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from citewalk.ner.crf.spans import runs
from citewalk.text.phrases import Phrases
from citewalk.text.tokens import Tokens

GeneLists = NDArray[np.int32]
"""A row of genes for each document, as rows of the gene table, best first and padded with NO_GENE."""

NO_GENE = -1
KINDS = ("symbol", "systematic name", "alias")
"""From the surest to the least sure."""

_HAS_PROTEIN_FORM = r"^[A-Za-z]{2}\S*\d(-?[A-Z]){0,2}$"


class GeneNames:
    def __init__(self, genes: pl.DataFrame) -> None:
        self.gene_count = len(genes)
        columns = zip(KINDS, ("symbol", "systematic_name", "aliases"), strict=True)
        lists = [
            genes.select(name=pl.concat_list(column), kind=pl.lit(kind)).with_row_index("gene")
            for kind, column in columns
        ]
        names = pl.concat(lists).explode("name").filter(pl.col("name").str.contains(r"\w"))
        names = names.with_columns(is_protein=False).unique(["gene", "name"], keep="first", maintain_order=True)
        proteins = names.filter(pl.col("name").str.contains(_HAS_PROTEIN_FORM))
        proteins = proteins.with_columns(name=pl.col("name").str.to_titlecase() + "p", is_protein=True)
        self.table = pl.concat([names, proteins])
        """`gene` (its row), `name`, `kind` (one of KINDS), and `is_protein` for a form such as Cdc28p."""

    def token_ranks(self, tokens: Tokens, top_genes: GeneLists) -> NDArray[np.int32]:
        """For each token, the best rank (from 1) among its document's genes that it is part of a name of, or 0.

        Letter case is ignored. A single row of `top_genes` serves all documents.
        """
        matches = self._phrases.find(tokens)
        found, genes = self._genes_of_phrases[matches.phrases].tocoo().coords
        firsts, stops = matches.firsts[found], matches.stops[found]
        lists = tokens.document_ids[firsts] if len(top_genes) > 1 else np.zeros_like(firsts)
        name_ranks = _ranks(top_genes, lists, genes, self.gene_count)
        # Each token of each listed name, the worst names first, so that the best are written last.
        order = np.argsort(-name_ranks, kind="stable")[: np.count_nonzero(name_ranks)]
        places, names = runs(firsts[order], stops[order])
        ranks = np.zeros(len(tokens), np.int32)
        ranks[places] = name_ranks[order[names]]
        return ranks

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self.table["name"].to_list())

    @cached_property
    def _genes_of_phrases(self) -> "csr_array[np.bool_]":
        phrases, genes = self._phrases.ids, self.table["gene"].to_numpy()
        return csr_array((np.ones(len(genes), np.bool_), (phrases, genes)), shape=(len(genes), self.gene_count))


def _ranks(
    top_genes: GeneLists, lists: NDArray[np.integer], genes: NDArray[np.integer], gene_count: int
) -> NDArray[np.int32]:
    """The rank of each gene in its list, or 0."""
    if not len(genes):
        return np.zeros(0, np.int32)
    rows, places = np.nonzero(top_genes != NO_GENE)
    table = csr_array((places + 1, (rows, top_genes[rows, places])), shape=(len(top_genes), gene_count))
    return np.asarray(table[lists, genes], np.int32)
