"""Which records are one paper, and what is known of it."""

from dataclasses import dataclass

import polars as pl

from citewalk.graph.byline_gaps import with_filled_bylines
from citewalk.graph.merging import aliases, merged, node_of, one_per_source, unambiguous

_RANKS = {"pmc": 0, "medline": 1, "pubmed": 2}
_BY_SURENESS = {"PMID:": "pmid", "DOI:": "doi", "PMC:": "pmcid"}
_IDS = [prefix + pl.col(name).cast(pl.String).str.to_uppercase() for prefix, name in _BY_SURENESS.items()]


@dataclass(frozen=True)
class Papers:
    table: pl.DataFrame
    ids: pl.DataFrame
    """Each id that a source may use, in capitals (`alias`), with its paper's own (`node`)."""
    deleted: pl.Series

    def linked_by(self, column: str) -> pl.DataFrame:
        """The `Ids` in a column of lists, each as its paper (`src`) and the surest id that is in the graph (`dst`)."""
        links = self.table.select(src="id", ids=column).explode("ids").drop_nulls("ids").unnest("ids")
        links = links.select("src", *(one.alias(name) for one, name in zip(_IDS, _BY_SURENESS.values(), strict=True)))
        # A paper that has a PMID is not the one that a reference with another PMID means.
        unnumbered = self.ids.filter(~pl.col("node").str.starts_with("PMID:"))["alias"].implode()
        known, pmid = self.ids["alias"].implode(), pl.col("pmid")
        others = (
            pl.when(other.is_in(unnumbered) | (pmid.is_null() & other.is_in(known))).then(other)
            for other in (pl.col("doi"), pl.col("pmcid"))
        )
        found = pl.coalesce(pl.when(pmid.is_in(known)).then(pmid), *others, *_BY_SURENESS.values())
        return links.select("src", dst=found).drop_nulls()

    def sections(self) -> pl.DataFrame:
        place = pl.int_ranges(1, pl.col("sections").list.len() + 1)
        parts = self.table.filter("has_full_text").select("sections", src="id", position=place)
        return (
            parts.explode("sections", "position")
            .unnest("sections")
            .with_columns(id=pl.format("{}#{}", "src", "position"))
            .with_columns(dst="id")
        )


def current_papers(records: pl.DataFrame, deletions: pl.DataFrame) -> Papers:
    latest = one_per_source(_surviving(records, deletions), "version", "revised")
    # Sources give a reference by different ids, so a pooled list would count it twice.
    listed = pl.col("references").list.len() + pl.col("references_without_id")
    latest = latest.with_columns(reference_count=pl.when(listed > 0).then(listed))
    latest = _joined(latest)
    table = merged(latest, _RANKS, ["version", "revised"], pooled=["references", "retracts"])
    table = with_filled_bylines(table, latest)
    table = table.with_columns(pl.col("reference_count").fill_null(0), has_full_text=pl.col("sections").list.len() > 0)
    ids = aliases(table, pl.col("id").str.to_uppercase(), *_IDS[1:])
    deleted = deletions.join(table, on="id", how="anti")["id"].unique()
    return Papers(_with_retractions(Papers(table, ids, deleted)), ids, deleted)


def _surviving(papers: pl.DataFrame, deletions: pl.DataFrame) -> pl.DataFrame:
    numbered = papers.with_row_index()
    reinstated = (pl.col("revised") > pl.col("issued")).fill_null(False)
    deleted = (
        numbered.select("index", "id", "version", "revised")
        .join(deletions, on="id", suffix="_deleted")
        .filter(pl.col("version") <= pl.col("version_deleted"), ~reinstated)
    )
    return numbered.join(deleted, on="index", how="anti").drop("index")


def _joined(records: pl.DataFrame) -> pl.DataFrame:
    """A record without a PMID takes the id of the one paper that has a better id, and shares its PMC id or DOI."""
    has_pmid, has_pmcid = pl.col("id").str.starts_with("PMID:"), pl.col("id").str.starts_with("PMC:")
    if records.select(has_pmid.all()).item():
        return records
    for column, better, lacking in (
        ("pmcid", has_pmid, has_pmcid),
        ("doi", has_pmid, ~has_pmid),
        ("doi", has_pmid | has_pmcid, ~has_pmid & ~has_pmcid),
    ):
        shared = pl.col(column).str.to_uppercase()
        owner = node_of(shared, unambiguous(records.filter(better).select(alias=shared, node="id")))
        records = records.with_columns(id=pl.when(lacking).then(pl.coalesce(owner, "id")).otherwise("id"))
    # DOIs know no letter case.
    return records.with_columns(pl.col("id").max().over(pl.col("id").str.to_uppercase()))


def _with_retractions(papers: Papers) -> pl.DataFrame:
    """Either the paper or its notice may tell of a retraction. The notice knows its own year best."""
    notices = (
        papers.linked_by("retracts")
        .join(papers.ids, left_on="dst", right_on="alias")
        .filter(pl.col("src") != pl.col("node"))
        .join(papers.table.select("year", src="id"), on="src")
        .group_by(id="node")
        .agg(notice_year=pl.col("year").min(), has_notice=True)
    )
    return papers.table.join(notices, on="id", how="left").with_columns(
        retracted=pl.col("retracted") | pl.col("has_notice").is_not_null(),
        retracted_year=pl.coalesce("notice_year", "retracted_year"),
    )
