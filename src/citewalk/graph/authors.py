"""The one place that decides which printed names are one author. docs/authors.md has the rules."""

from pathlib import Path

import polars as pl

from citewalk.graph.identity.bylines import ANCHORED_ID, NAME_ID, author_ids, bylines_of
from citewalk.graph.identity.corrections import corrected
from citewalk.graph.identity.evidence import with_orcid
from citewalk.graph.identity.remembered import remembered_first_rows
from citewalk.graph.papers import Papers


def resolve_authors(
    papers: Papers, corrections: pl.DataFrame, cache: Path | None = None
) -> tuple[pl.DataFrame, pl.DataFrame, list[str]]:
    """Author nodes, WROTE edges, and notes on the corrections that could not be applied."""
    rows = bylines_of(papers.table)
    firsts, notes = corrected(rows, remembered_first_rows(rows, cache), corrections, papers.ids)
    wrote = rows.with_columns(first=firsts, src=author_ids(rows, firsts))
    return _authors(wrote), wrote, notes


def _authors(wrote: pl.DataFrame) -> pl.DataFrame:
    authors = wrote.filter(pl.col("row") == pl.col("first")).select(
        "first", "name", "last_name", "initials", "is_group", id="src"
    )
    # Most authors are printed one way only, and need no counting.
    differs = pl.any_horizontal(pl.col(part) != pl.col(part).gather("first") for part in ("name", "last_name"))
    varied = wrote.filter(pl.col("first").is_in(wrote.filter(differs)["first"].implode()))
    commonest = (
        varied.group_by("first", "name", "last_name", "initials", "is_group", id="src")
        .len()
        .sort("is_group", "len", "name", "last_name", descending=[False, True, False, False])
        .unique("first", keep="first")
    )
    authors = pl.concat([authors.join(commonest, on="first", how="anti"), commonest.select(authors.columns)])
    orcids = with_orcid(wrote).filter(pl.col("is_trusted") | ~pl.col("is_trusted").any().over("orcid"))
    # A lookup finds any other anchored id through its paper, but cannot tell twins apart that way.
    other_ids = pl.concat(
        [
            wrote.filter(pl.col("row") == pl.col("holder"), pl.col("row") != pl.col("first")).select(
                "first", id=NAME_ID
            ),
            wrote.filter(pl.col("twin") > 0)
            .select("first", "src", id=ANCHORED_ID)
            .filter(pl.col("id") != pl.col("src"))
            .drop("src"),
        ]
    )
    nothing = pl.lit([], pl.List(pl.String))
    for name, rows, column, default in (
        ("forenames", wrote, "forenames", nothing),
        ("spellings", varied, "name", pl.concat_list("name")),
        ("orcids", orcids, "orcid", nothing),
        ("other_ids", other_ids, "id", nothing),
    ):
        values = rows.select("first", pl.col(column).alias(name)).drop_nulls().unique().sort(name)
        lists = values.group_by("first").agg(name)
        # A left join would copy a whole list for each author who has none.
        without = authors.join(lists, on="first", how="anti").with_columns(default.alias(name))
        authors = pl.concat([authors.join(lists, on="first"), without])
    return authors.rechunk()
