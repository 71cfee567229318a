"""GO's terms, the genes' annotations to them, and the gene-gene edges that annotations imply."""

import polars as pl

from citewalk.graph import schema
from citewalk.graph.genes import Genes
from citewalk.graph.links import Part
from citewalk.graph.merging import aliases, extended, one_per_source


def ontology_part(genes: Genes, term_records: pl.DataFrame, annotation_records: pl.DataFrame) -> Part:
    terms = one_per_source(term_records, "released")
    term_ids = aliases(terms, pl.col("id"), pl.col("alt_ids"))
    annotations = annotation_records.rename({"gene": "src", "term": "dst"})
    foreign_ids = _foreign_ids(genes, annotations)
    gene_ids, annotations = extended(genes.ids, foreign_ids), _once_known(annotations, "src", foreign_ids)
    # The with/from column also names keywords and other species' genes, which are not awaited.
    partners = _once_known(_exploded(annotations, "src", "with_from", "year"), "dst", foreign_ids)
    partners = partners.join(gene_ids, left_on="dst", right_on="alias", how="semi")

    part = Part()
    part.add(schema.TERM, terms)
    part.link(schema.RELATES_TO, partners, gene_ids, gene_ids)
    part.link(schema.ANNOTATED_WITH, annotations, gene_ids, _with_replacements(term_ids, terms))
    part.link(schema.IS_A, _exploded(terms, "id", "is_a"), term_ids, term_ids)
    part.link(schema.PART_OF, _exploded(terms, "id", "part_of"), term_ids, term_ids)
    return part


def _exploded(table: pl.DataFrame, owner: str, items: str, *others: str) -> pl.DataFrame:
    return table.select(*others, src=owner, dst=items).explode("dst").drop_nulls("dst")


def _foreign_ids(genes: Genes, annotations: pl.DataFrame) -> pl.DataFrame:
    """Ids such as UniProt's, from the year in which a GAF first gives each beside a gene's name.

    That is its systematic name among the synonyms, or else the row's own symbol, as for human genes.
    """
    foreign = annotations.join(genes.ids, left_on="src", right_on="alias", how="anti")
    found = []
    for column, names, only in (
        ("systematic_name", pl.col("gene_names"), pl.lit(True)),
        ("symbol", pl.col("gene_names").list.head(1), ~pl.col("id").str.starts_with("SGD:")),
    ):
        named = foreign.select("taxon", alias="src", name=names, since="year").explode("name")
        known = genes.table.filter(only).select("taxon", node="id", name=pl.col(column).str.to_uppercase())
        found.append(named.with_columns(pl.col("name").str.to_uppercase()).join(known, on=["taxon", "name"]))
        foreign = foreign.join(found[-1], left_on="src", right_on="alias", how="anti")
    return pl.concat(found).filter(pl.col("since") == pl.min("since").over("alias"))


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
