"""The graph as a pure function of the records, so that the order of their arrival cannot matter."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from citewalk.graph import schema
from citewalk.graph.authors import resolve_authors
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
    papers = _current_papers(records["papers"], records["deletions"])
    features = _one_per_id(records["genes"])
    terms = _one_per_id(records["terms"], "released")
    authors, wrote = resolve_authors(papers)
    annotations = records["annotations"].rename({"gene": "src", "term": "dst"})

    paper_ids, term_ids = _aliases(papers), _aliases(terms, "alt_ids")
    gene_ids = _aliases(features, "secondary_ids")
    foreign_ids = _foreign_ids(gene_ids, annotations, features)
    annotated_ids, annotations = _extended(gene_ids, foreign_ids), _once_known(annotations, "src", foreign_ids)
    waiting: list[Waiting] = []

    def link(kind: EdgeKind, links: pl.DataFrame, sources: pl.DataFrame, targets: pl.DataFrame) -> pl.DataFrame:
        """Swap each end for its node's id, and set aside the links that have no such node."""
        for end, node, aliases in (("src", kind.src, sources), ("dst", kind.dst, targets)):
            links = links.join(aliases, left_on=end, right_on="alias", how="left")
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
            (schema.CITES, _references(papers), paper_ids, _with_other_paper_ids(paper_ids, papers)),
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
    }
    tables: list[tuple[Kind, pl.DataFrame]] = [*nodes.items(), (schema.WROTE, wrote), *edges.items()]
    return Derived({kind: table.select(*kind.columns).cast(pl.Schema(kind.columns)) for kind, table in tables}, waiting)


def _source_name() -> pl.Expr:
    return pl.col("source").replace({"sgd-literature": "SGD"})


def _one_per_id(records: pl.DataFrame, *precedence: str) -> pl.DataFrame:
    """The record that is highest in `precedence`, then the fullest, then the last in text order."""
    contested = pl.col("id").is_duplicated()
    content = pl.struct(pl.all()).struct.json_encode()
    winners = records.filter(contested).sort(*precedence, content.str.len_bytes(), content)
    return pl.concat([records.filter(~contested), winners.unique("id", keep="last")])


def _current_papers(papers: pl.DataFrame, deletions: pl.DataFrame) -> pl.DataFrame:
    numbered = papers.with_row_index()
    reinstated = (pl.col("revised") > pl.col("issued")).fill_null(False)
    deleted = (
        numbered.select("index", "id", "version", "revised")
        .join(deletions, on="id", suffix="_deleted")
        .filter(pl.col("version") <= pl.col("version_deleted"), ~reinstated)
    )
    return _one_per_id(numbered.join(deleted, on="index", how="anti").drop("index"), "version", "revised")


def _exploded(table: pl.DataFrame, owner: str, items: str, *others: str) -> pl.DataFrame:
    return table.select(*others, src=owner, dst=items).explode("dst").drop_nulls("dst")


def _references(papers: pl.DataFrame) -> pl.DataFrame:
    return _exploded(papers, "id", "references").with_columns(pl.col("dst").str.to_uppercase())


def _extended(aliases: pl.DataFrame, more: pl.DataFrame) -> pl.DataFrame:
    """Add the new aliases that lead to exactly one node."""
    unambiguous = more.select("alias", "node").drop_nulls().unique().filter(pl.col("alias").is_unique())
    return pl.concat([aliases, unambiguous.join(aliases, on="alias", how="anti")])


def _aliases(nodes: pl.DataFrame, other_ids: str | None = None) -> pl.DataFrame:
    """A table from each id that sources may use (`alias`) to the id of its node (`node`)."""
    own = nodes.select(alias="id", node="id")
    return _extended(own, nodes.select(alias=other_ids, node="id").explode("alias")) if other_ids else own


def _with_other_paper_ids(paper_ids: pl.DataFrame, papers: pl.DataFrame) -> pl.DataFrame:
    for prefix, column in (("PMC:", "pmcid"), ("DOI:", "doi")):
        paper_ids = _extended(paper_ids, papers.select(alias=prefix + pl.col(column).str.to_uppercase(), node="id"))
    return paper_ids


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
