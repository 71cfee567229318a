"""Every authorship as a row, oldest first, and the ids that follow from that order."""

import re
from typing import NamedTuple

import polars as pl

from citewalk.graph.folding import fold, fold_column
from citewalk.graph.snapshot import UNDATED

_ID = re.compile(r"(?P<kind>AUTHOR|GROUP):(?P<name>[^\s#@]+)(?P<twin>#\d+)?(?:@(?P<paper>\S+))?", re.IGNORECASE)
_LONGEST_KEY = 500
_NOT_IN_KEYS = "[ #@]"

NAME_ID = pl.when(pl.col("twin") > 1).then(pl.format("{}#{}", "key", "twin")).otherwise("key")
"""The id of whoever first printed this name, or first printed it second on a byline."""
ANCHORED_ID = pl.concat_str(NAME_ID, pl.col("dst").str.strip_prefix("PMID:"), separator="@")
"""The id of someone whose first paper this is, when the name's own id is taken."""


class Address(NamedTuple):
    """What an author's id says: a printed name, and perhaps the paper that bears it."""

    key: str
    twin: str
    paper: str | None

    @classmethod
    def of(cls, typed: str) -> "Address | None":
        match = _ID.fullmatch(typed)
        if not match:
            return None
        return cls(f"{match['kind'].upper()}:{fold(match['name'])}", match["twin"] or "", match["paper"])

    @classmethod
    def of_printed(cls, name: str, twin: int, is_group: bool) -> "Address":
        key = ("GROUP:" if is_group else "AUTHOR:") + re.sub(_NOT_IN_KEYS, "_", fold(name))[:_LONGEST_KEY]
        return cls(key, f"#{twin}" if twin > 1 else "", None)

    @property
    def name(self) -> str:
        return self.key.partition(":")[2].replace("_", " ")

    def anchored_on(self, paper: str) -> str:
        return f"{self.key}{self.twin}@{paper.removeprefix('PMID:')}"


def bylines_of(papers: pl.DataFrame) -> pl.DataFrame:
    """A `Byline`'s fields with its paper (`dst`), `year`, `position` and printed `name`, numbered by `row`.

    `key` is the name in one spelling. `twin` counts a key along its byline, and is 0 where it is there only once.
    `holder` is the first row with the same key and count, and so tells who is who by names alone.
    """
    name = pl.concat_str("last_name", "initials", "suffix", separator=" ", ignore_nulls=True)
    rows = (
        papers.select("authors", "pmid", dst="id", year=pl.col("year").fill_null(UNDATED))
        .filter(pl.col("authors").list.len() > 0)
        .sort("year", "pmid", "dst", nulls_last=True)
        .with_row_index("paper")
        .with_columns(position=pl.int_ranges(1, pl.col("authors").list.len() + 1))
        .explode("authors", "position")
        .unnest("authors")
        .with_columns(name=name, initials=pl.col("initials").str.replace_all(r"[.\s]", ""))
        .with_row_index("row")
    )
    prefix = pl.when("is_group").then(pl.lit("GROUP:")).otherwise(pl.lit("AUTHOR:"))
    # `#` and `@` have a meaning in ids, and Neo4j cannot index a very long one.
    spelled = fold_column(rows.select(name).to_series()).str.replace_all(_NOT_IN_KEYS, "_").str.head(_LONGEST_KEY)
    rows = rows.with_columns(key=prefix + spelled).with_columns(holder=pl.col("row").first().over("key"))
    twins = (
        rows.select("row", "paper", "holder")
        .filter((pl.col("paper").cast(pl.UInt64) * len(rows) + pl.col("holder")).is_duplicated())
        .with_columns(twin=pl.col("row").cum_count().over("paper", "holder"))
        .with_columns(holder=pl.when(pl.col("twin") > 1).then(pl.min("row").over("holder", "twin")).otherwise("holder"))
    )
    return rows.with_columns(
        twin=pl.zeros(len(rows), pl.UInt32, eager=True).scatter(twins["row"], twins["twin"]),
        holder=rows["holder"].clone().scatter(twins["row"], twins["holder"]),
    )


def author_ids(rows: pl.DataFrame, firsts: pl.Series) -> pl.Series:
    """For each row, the id of the author whose first authorship is the row in `firsts`."""
    own = rows.select("key", "twin", "dst", "row", "holder").filter(pl.col("row") == firsts)
    ids = own.select(pl.when(pl.col("row") == pl.col("holder")).then(NAME_ID).otherwise(ANCHORED_ID)).to_series()
    return ids.gather((rows["row"] == firsts).cum_sum().gather(firsts) - 1)
