"""The graph as a pure function of the records, so that the order of their arrival cannot matter."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from citewalk.graph import schema
from citewalk.graph.authors import resolve_authors
from citewalk.graph.merging import aliases, extended, one_per_source
from citewalk.graph.papers import current_papers
from citewalk.graph.schema import EdgeKind, Kind

Records = Mapping[str, pl.DataFrame]


@dataclass(frozen=True)
class Waiting:
    """Links that the records state but that lack an end. They appear when it is loaded."""

    kind: str
    count: int
    missing: str  # the kind of node that is not there
    example: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.count:,} wait for {self.missing} not in the graph, such as {self.example}"


@dataclass(frozen=True)
class Derived:
    tables: dict[Kind, pl.DataFrame]
    waiting: list[Waiting]


def derive(records: Records) -> Derived:
    current = current_papers(records["papers"], records["deletions"])
    papers, sections = current.table, current.sections()
    features = one_per_source(records["genes"])
    terms = one_per_source(records["terms"], "released")
    authors, wrote = resolve_authors(current, records["corrections"])
    annotations = records["annotations"].rename({"gene": "src", "term": "dst"})

    paper_ids, term_ids = current.ids, aliases(terms, pl.col("id"), pl.col("alt_ids"))
    gene_ids = aliases(features, pl.col("id"), pl.col("secondary_ids"))
    foreign_ids = _foreign_ids(gene_ids, annotations, features)
    annotated_ids, annotations = extended(gene_ids, foreign_ids), _once_known(annotations, "src", foreign_ids)
    waiting: list[Waiting] = []

    def link(kind: EdgeKind, links: pl.DataFrame, sources: pl.DataFrame, targets: pl.DataFrame) -> pl.DataFrame:
        """Swap each end for its node's id, and set aside the links that have no such node."""
        for end, node, ids in (("src", kind.src, sources), ("dst", kind.dst, targets)):
            links = links.join(ids, left_on=end, right_on="alias", how="left")
            lost = links.filter(pl.col("node").is_null())[end]
            if len(lost):
                waiting.append(Waiting(kind.name, len(lost), node.name, str(lost.min())))
            links = links.drop_nulls("node").drop(end).rename({"node": end})
        links = links.filter(pl.col("src") != pl.col("dst"))
        if "year" in kind.properties:
            return links.group_by(kind.key).agg(pl.col("year").min())
        return links.unique(kind.key)

    mentions = records["mentions"].select(src="paper", dst="gene", source=_source_name())
    # The with/from column also names keywords and other species' genes, which are not awaited.
    partners = _once_known(_exploded(annotations, "src", "with_from", "year"), "dst", foreign_ids).join(
        annotated_ids, left_on="dst", right_on="alias", how="semi"
    )
    edges = {
        kind: link(kind, links, sources, targets)
        for kind, links, sources, targets in (
            (schema.MENTIONS, mentions, paper_ids, gene_ids),
            (schema.CITES, current.linked_by("references"), paper_ids, paper_ids),
            (schema.RELATES_TO, partners, annotated_ids, annotated_ids),
            (schema.ANNOTATED_WITH, annotations, annotated_ids, _with_replacements(term_ids, terms)),
            (schema.IS_A, _exploded(terms, "id", "is_a"), term_ids, term_ids),
            (schema.PART_OF, _exploded(terms, "id", "part_of"), term_ids, term_ids),
        )
    }
    linked = pl.concat(edges[kind][end] for kind in edges for end, node in kind.ends.items() if node is schema.GENE)
    nodes = {
        schema.PAPER: papers.with_columns(reference_count=pl.col("references").list.len()),
        schema.AUTHOR: authors,
        schema.GENE: features.filter(~pl.col("is_landmark") | pl.col("id").is_in(linked.implode())),
        schema.TERM: terms,
        schema.SECTION: sections,
    }
    tables: list[tuple[Kind, pl.DataFrame]] = [
        *nodes.items(),
        (schema.WROTE, wrote),
        (schema.HAS_SECTION, sections),
        *edges.items(),
    ]
    return Derived({kind: table.select(*kind.columns).cast(pl.Schema(kind.columns)) for kind, table in tables}, waiting)


def _source_name() -> pl.Expr:
    return pl.col("source").replace({"sgd-literature": "SGD"})


def _exploded(table: pl.DataFrame, owner: str, items: str, *others: str) -> pl.DataFrame:
    return table.select(*others, src=owner, dst=items).explode("dst").drop_nulls("dst")


def _foreign_ids(gene_ids: pl.DataFrame, annotations: pl.DataFrame, genes: pl.DataFrame) -> pl.DataFrame:
    """Ids such as UniProt's, from the year in which a GAF first gives each beside a gene's systematic name."""
    foreign = annotations.join(gene_ids, left_on="src", right_on="alias", how="anti")
    named = _exploded(foreign, "src", "gene_names", "taxon", "year").select(
        "taxon", alias="src", name=pl.col("dst").str.to_uppercase(), since="year"
    )
    known = genes.select("taxon", node="id", name=pl.col("systematic_name").str.to_uppercase())
    return named.join(known, on=["taxon", "name"]).filter(pl.col("since") == pl.min("since").over("alias"))


def _once_known(links: pl.DataFrame, end: str, foreign_ids: pl.DataFrame) -> pl.DataFrame:
    """Date no link earlier than the id that it rests on, or a later annotation would change the past."""
    dated = links.join(foreign_ids.select("alias", "since").unique(), left_on=end, right_on="alias", how="left")
    return dated.with_columns(year=pl.max_horizontal("year", "since")).drop("since")


def _with_replacements(term_ids: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """Send an obsolete term's annotations to the terms that replace it."""
    successors = _exploded(terms.filter("obsolete"), "id", "replaced_by").join(
        term_ids, left_on="dst", right_on="alias"
    )
    successors = successors.select(node="src", successor="node")
    for _ in range(4):  # a replacement may be obsolete in turn; the bound ends cycles
        term_ids = term_ids.join(successors, on="node", how="left").select(
            "alias", node=pl.coalesce("successor", "node")
        )
    return term_ids.unique()
