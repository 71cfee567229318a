"""One node from the records that name it, and the ids that lead to it. Arrival decides nothing."""

from collections.abc import Mapping, Sequence

import polars as pl

_CONTENT = pl.struct(pl.all()).struct.json_encode()


def one_per_source(records: pl.DataFrame, *precedence: str) -> pl.DataFrame:
    """For each id, the record that is highest in `precedence`, then the fullest, then the last in text order."""
    records = records.drop("file", strict=False)
    if not records["id"].is_duplicated().any():
        return records
    contested = pl.struct("id", "source").is_duplicated()
    winners = records.filter(contested).sort(*precedence, _CONTENT.str.len_bytes(), _CONTENT)
    return pl.concat([records.filter(~contested), winners.unique(["id", "source"], keep="last")])


def merged(
    records: pl.DataFrame, ranks: Mapping[str, int], precedence: Sequence[str], pooled: Sequence[str]
) -> pl.DataFrame:
    """One row an id. Each field comes from the best record that has it, and `pooled` lists from all of them."""

    def value(name: str, dtype: pl.DataType) -> pl.Expr:
        column = pl.col(name)
        if name in pooled:
            return column.explode().drop_nulls().unique(maintain_order=True)
        if dtype == pl.Boolean:
            return column.any()
        return column.filter(column.list.len() > 0 if isinstance(dtype, pl.List) else column.is_not_null()).first()

    contested = pl.col("id").is_duplicated()
    if not records.select(contested.any()).item():
        return records
    rank = pl.col("source").replace_strict(ranks, default=-1, return_dtype=pl.Int64)
    best_first = records.filter(contested).sort(*precedence, rank, _CONTENT, descending=True, nulls_last=True)
    fields = {name: dtype for name, dtype in records.schema.items() if name != "id"}
    joined = best_first.group_by("id").agg(value(*field) for field in fields.items())
    lists = (pl.col(name).fill_null([]) for name, dtype in fields.items() if isinstance(dtype, pl.List))
    return pl.concat([records.filter(~contested), joined.with_columns(lists).select(records.columns)])


def aliases(nodes: pl.DataFrame, own: pl.Expr, *others: pl.Expr) -> pl.DataFrame:
    """A table from each id that sources may use (`alias`) to the id of its node (`node`). Earlier columns win."""
    table = nodes.select(alias=own, node="id")
    for other in others:
        more = nodes.select(alias=other, node="id")
        table = extended(table, more.explode("alias") if isinstance(more.schema["alias"], pl.List) else more)
    return table


def extended(known: pl.DataFrame, more: pl.DataFrame) -> pl.DataFrame:
    """Add the new aliases that lead to exactly one node."""
    return pl.concat([known, unambiguous(more).join(known, on="alias", how="anti")])


def unambiguous(given: pl.DataFrame) -> pl.DataFrame:
    return given.select("alias", "node").drop_nulls().unique().filter(pl.col("alias").is_unique())


def node_of(alias: pl.Expr, known: pl.DataFrame) -> pl.Expr:
    """By a table of aliases. Null for one that it lacks."""
    return alias.replace_strict(known["alias"], known["node"], default=None, return_dtype=pl.String)
