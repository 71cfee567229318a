"""The one place that decides which printed names are one author."""

import polars as pl

from citewalk.graph.folding import fold_column
from citewalk.graph.papers import Papers


def resolve_authors(papers: Papers, corrections: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Author nodes and WROTE edges. A name is a person, except that a byline never lists one twice."""
    name = pl.concat_str("last_name", "initials", "suffix", separator=" ", ignore_nulls=True)
    bylines = (
        papers.table.filter(pl.col("authors").list.len() > 0)
        .select("authors", dst="id", position=pl.int_ranges(1, pl.col("authors").list.len() + 1))
        .explode("authors", "position")
        .unnest("authors")
        .with_columns(name=name)
        .with_columns(initials=pl.col("initials").str.replace_all(r"[.\s]", ""))
    )
    prefix = pl.when("is_group").then(pl.lit("GROUP:")).otherwise(pl.lit("AUTHOR:"))
    namesake = pl.col("position").rank("ordinal").over("dst", "src")
    wrote = bylines.with_columns(
        src=prefix + fold_column(bylines.select(name).to_series()).str.replace_all(" ", "_", literal=True)
    ).with_columns(src=pl.when(namesake > 1).then(pl.format("{}#{}", "src", namesake)).otherwise("src"))

    commonest_spelling = (
        wrote.group_by("src", "name", "last_name", "initials", "is_group")
        .len()
        .sort("len", "name", "last_name", descending=[True, False, False])
        .unique("src", keep="first")
    )
    forenames = wrote.group_by("src").agg(pl.col("forenames").drop_nulls().unique().sort())
    return commonest_spelling.join(forenames, on="src").rename({"src": "id"}), wrote
