"""The graph as a pure function of the records, so that the order of their arrival cannot matter."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar, cast

import polars as pl

from citewalk.graph import schema
from citewalk.graph.authors import resolve_authors
from citewalk.graph.genes import Genes, current_genes, genes_named
from citewalk.graph.links import Part
from citewalk.graph.ontology import ontology_part
from citewalk.graph.papers import Papers, current_papers

Records = Mapping[str, pl.DataFrame]
Result = TypeVar("Result")

_CURATORS = {"sgd-literature": "SGD", "gene2pubmed": "NCBI", "link-table": "table"}
_DELETED = "name papers that PubMed has deleted"


class Derivation:
    """Derives graphs. A step whose inputs are the very ones that it had last time is not taken again."""

    def __init__(self, cache: Path | None = None) -> None:
        self._cache = cache
        self._taken: dict[object, tuple[tuple[object, ...], object]] = {}

    def __call__(self, records: Records) -> Part:
        papers = self._step(current_papers, records["papers"], records["deletions"])
        genes = self._step(current_genes, records["genes"])
        graph = Part()
        with ThreadPoolExecutor(1) as thread:
            others = [
                thread.submit(self._step, _papers_part, papers, records["citations"]),
                thread.submit(self._step, _mentions_part, papers, genes, records["mentions"]),
                thread.submit(self._step, ontology_part, genes, records["terms"], records["annotations"]),
            ]
            authors = self._step(_authors_part, papers, records["corrections"], self._cache)
        for part in (authors, *(other.result() for other in others)):
            graph.tables |= part.tables
            graph.waiting += part.waiting
            graph.notes += part.notes
        edges = [kind for kind in schema.EDGE_KINDS if schema.GENE in kind.ends.values()]
        linked = pl.concat(
            graph.tables[kind][end] for kind in edges for end in kind.ends if kind.ends[end] is schema.GENE
        )
        graph.add(schema.GENE, genes.table.filter(~pl.col("is_landmark") | pl.col("id").is_in(linked.implode())))
        return graph

    def _step(self, step: Callable[..., Result], *inputs: Any) -> Result:
        if step not in self._taken or any(a is not b for a, b in zip(inputs, self._taken[step][0], strict=True)):
            self._taken[step] = inputs, step(*inputs)
        return cast(Result, self._taken[step][1])


def linked_papers(records: Records) -> frozenset[int | str]:
    """Those that are loaded already, and those that a source links to a known gene. A PMID is a number."""
    mentions = _with_genes(records["mentions"], current_genes(records["genes"])).drop_nulls("nodes")
    ids = pl.concat([mentions["paper"], records["papers"]["id"]]).unique().str.to_uppercase()
    return frozenset(int(paper[5:]) if paper.startswith("PMID:") else paper for paper in ids)


def _papers_part(papers: Papers, citations: pl.DataFrame) -> Part:
    part, sections = Part(), papers.sections()
    part.add(schema.PAPER, papers.table)
    part.add(schema.SECTION, sections)
    part.add(schema.HAS_SECTION, sections)
    listed = citations.select(src=pl.format("PMID:{}", "citing"), dst=pl.format("PMID:{}", "cited"))
    own = papers.linked_by("references").with_columns(pl.col("src").str.to_uppercase())
    links = pl.concat([own, listed]).unique()
    links = part.set_aside(schema.CITES, links, "dst", pl.col("dst").is_in(papers.deleted.implode()), _DELETED)
    part.link(schema.CITES, links, papers.ids, papers.ids)
    return part


def _authors_part(papers: Papers, corrections: pl.DataFrame, cache: Path | None) -> Part:
    authors, wrote, notes = resolve_authors(papers, corrections, cache)
    part = Part(notes=notes)
    part.add(schema.AUTHOR, authors)
    part.add(schema.WROTE, wrote)
    return part


def _with_genes(mentions: pl.DataFrame, genes: Genes) -> pl.DataFrame:
    named = mentions.rename({"gene": "name"})
    return named.join(genes_named(genes.table, named), on=["name", "taxon"], how="left", nulls_equal=True)


def _mentions_part(papers: Papers, genes: Genes, mentions: pl.DataFrame) -> Part:
    part, links = Part(), _with_genes(mentions, genes)
    for end, where, cause in (
        ("paper", pl.col("paper").is_in(papers.deleted.implode()), _DELETED),
        ("name", pl.col("nodes").list.len() > 1, "name several genes, so their table needs ids or a taxon column"),
    ):
        links = part.set_aside(schema.MENTIONS, links, end, where, cause)
    links = links.select(
        src=pl.col("paper").str.to_uppercase(),
        dst=pl.coalesce(pl.col("nodes").list.first(), "name"),
        source=pl.col("source").replace(_CURATORS),
    )
    part.link(schema.MENTIONS, links, papers.ids, genes.table.select(alias="id", node="id"))
    return part
