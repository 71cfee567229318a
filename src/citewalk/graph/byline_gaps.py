"""A paper's byline is its best source's. The other sources fill in what that one leaves out of each author."""

import polars as pl

from citewalk.graph.folding import fold_column
from citewalk.graph.identity.forenames import forenames_of


def with_filled_bylines(papers: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    """`papers` with the ORCIDs, affiliations and fuller forenames that only their other `records` have."""
    records = records.select("id", "authors").filter(pl.col("authors").list.len() > 0)
    records = records.filter(pl.col("id").is_duplicated())
    if records.is_empty():
        return papers
    has_several = pl.col("id").is_in(records["id"].implode())
    own = _authors(papers.filter(has_several))
    filled = own.join(_offers(own, _authors(records)), on="author", how="left", maintain_order="left").with_columns(
        orcid=pl.coalesce("orcid", "orcid_other"),
        affiliations=pl.when(pl.col("affiliations").list.len() == 0)
        .then(pl.coalesce("affiliations_other", "affiliations"))
        .otherwise("affiliations"),
        forenames=pl.coalesce("forenames_other", "forenames"),
    )
    fields = papers["authors"].explode().struct.fields
    bylines = filled.group_by("byline", maintain_order=True).agg(authors=pl.struct(fields))
    return pl.concat([papers.filter(~has_several), papers.filter(has_several).with_columns(bylines["authors"])])


def _authors(papers: pl.DataFrame) -> pl.DataFrame:
    rows = papers.select("id", "authors").with_row_index("byline").explode("authors").unnest("authors")
    return rows.with_row_index("author").with_columns(
        fold_column(rows[printed]).str.replace_all("[^a-z0-9]", "").fill_null("").alias(folded)
        for printed, folded in (("last_name", "surname"), ("initials", "letters"))
    )


def _offers(own: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """For each author, the best that the records have. Their order decides nothing."""
    orcid, places, forenames = pl.col("orcid_other"), pl.col("affiliations_other"), pl.col("forenames_other")
    is_fuller = _length(forenames) > pl.max_horizontal(_length(pl.col("forenames")), _length(pl.col("letters_other")))
    # The best source may print this ORCID on a coauthor.
    taken = own.select("id", orcid_other="orcid", is_taken=True).drop_nulls().unique()
    pairs = _same_authors(own, others).join(taken, on=["id", "orcid_other"], how="left")
    orcids = orcid.filter(pl.col("is_taken").is_null()).drop_nulls()
    return (
        pairs.sort(places.list.len(), places.list.join("\n"), _length(forenames), forenames)
        .group_by("author")
        .agg(
            pl.when(orcids.n_unique() == 1).then(orcids.first()),
            places.last(),
            forenames.filter(is_fuller).sort_by(_length(forenames).filter(is_fuller), maintain_order=True).last(),
        )
    )


def _same_authors(own: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The pairs whose names fit each other, and nobody else on either byline."""
    letters, other = pl.col("letters"), pl.col("letters_other")
    pairs = own.join(others, on=["id", "surname", "is_group"], suffix="_other").filter(
        letters.str.starts_with(other) | other.str.starts_with(letters), letters.str.head(1) == other.str.head(1)
    )
    printed = ["forenames", "initials", "forenames_other", "initials_other"]
    unequal = pairs.filter(pl.col("forenames") != pl.col("forenames_other")).select(printed).unique()
    differ = [not forenames_of(*names[:2]).agree(forenames_of(*names[2:])) for names in unequal.iter_rows()]
    pairs = pairs.join(unequal.filter(pl.Series(differ, dtype=pl.Boolean)), on=printed, how="anti", nulls_equal=True)
    return pairs.filter(pl.struct("author", "byline_other").is_unique(), pl.col("author_other").is_unique())


def _length(name: pl.Expr) -> pl.Expr:
    return name.str.count_matches(r"\p{L}").fill_null(0)
