"""Which records are one paper, and what is known of it."""

from dataclasses import dataclass

import polars as pl

from citewalk.graph.merging import aliases, extended, merged, one_per_source

_RANKS = {"pmc": 0, "medline": 1, "pubmed": 2}
_OTHER_IDS = {"PMC:": "pmcid", "DOI:": "doi"}


@dataclass(frozen=True)
class Papers:
    table: pl.DataFrame
    ids: pl.DataFrame
    """Each id that a source may use, in capitals (`alias`), with its paper's own (`node`)."""
    deleted: pl.Series

    def linked_by(self, column: str) -> pl.DataFrame:
        """The `Ids` in a column of lists, each as its paper (`src`) and the surest id that is in the graph (`dst`)."""
        links = self.table.select(src="id", ids=column).explode("ids").drop_nulls("ids").unnest("ids")
        given = [prefix + pl.col(name).cast(pl.String).str.to_uppercase() for prefix, name in _BY_SURENESS.items()]
        # A paper that has a PMID is not the one that a reference with another PMID means.
        unnumbered = self.ids.filter(~pl.col("node").str.starts_with("PMID:"))["alias"].implode()
        is_known = self.ids["alias"].implode()
        found = [
            pl.when(given[0].is_in(is_known)).then(given[0]),
            *(
                pl.when(one.is_in(unnumbered) | (given[0].is_null() & one.is_in(is_known))).then(one)
                for one in given[1:]
            ),
        ]
        return links.select("src", dst=pl.coalesce(*found, *given)).drop_nulls()

    def sections(self) -> pl.DataFrame:
        place = pl.int_ranges(1, pl.col("sections").list.len() + 1)
        parts = self.table.filter("has_full_text").select("sections", src="id", position=place)
        return (
            parts.explode("sections", "position")
            .unnest("sections")
            .with_columns(id=pl.format("{}#{}", "src", "position"))
            .with_columns(dst="id")
        )


_BY_SURENESS = {"PMID:": "pmid", "DOI:": "doi", "PMC:": "pmcid"}


def current_papers(records: pl.DataFrame, deletions: pl.DataFrame) -> Papers:
    latest = one_per_source(_surviving(records, deletions), "version", "revised")
    table = merged(_joined(latest), _RANKS, ["version", "revised"], pooled=["references", "retracts"])
    table = table.with_columns(has_full_text=pl.col("sections").list.len() > 0)
    ids = aliases(table, pl.col("id").str.to_uppercase())
    for prefix, column in _OTHER_IDS.items():
        ids = extended(ids, table.select(alias=prefix + pl.col(column).str.to_uppercase(), node="id"))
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
    for column, better, lacking in (
        ("pmcid", has_pmid, has_pmcid),
        ("doi", has_pmid, ~has_pmid),
        ("doi", has_pmid | has_pmcid, ~has_pmid & ~has_pmcid),
        ("doi", ~has_pmid & ~has_pmcid, None),
    ):
        shared = pl.col(column).str.to_uppercase()
        if lacking is None:  # one DOI in two letter cases
            return records.with_columns(id=pl.when(better).then(pl.col("id").max().over(shared)).otherwise("id"))
        if not records.select(lacking.any()).item():
            continue
        owners = records.filter(better).select(alias=shared, node="id").drop_nulls().unique()
        owners = owners.filter(pl.col("alias").is_unique())
        owner = shared.replace_strict(owners["alias"], owners["node"], default=None, return_dtype=pl.String)
        records = records.with_columns(id=pl.when(lacking).then(pl.coalesce(owner, "id")).otherwise("id"))
    return records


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
