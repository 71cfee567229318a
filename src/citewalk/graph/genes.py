"""Which records are one gene, and which gene a source means by an id or a name."""

from dataclasses import dataclass

import polars as pl

from citewalk.graph.merging import aliases, merged, one_per_source

_RANKS = {"gene-table": 0, "ncbi-gene": 1, "sgd-features": 2}
_ID, _SECONDARY_IDS = pl.col("id"), pl.col("secondary_ids")
_PREFIX = "^[^:]*:"


def _upper(column: pl.Expr) -> pl.Expr:
    return pl.concat_list(column).list.eval(pl.element().str.to_uppercase())


# Exact case comes first among symbols, because the fly's dl and Dl are two genes.
_NAMES_BY_SURENESS = (
    (_upper(_ID), True),
    (_upper(_SECONDARY_IDS), True),
    (pl.concat_list("symbol"), False),
    (_upper(pl.col("symbol")), True),
    (_upper(pl.col("systematic_name")), True),
    (_upper(_ID.str.replace(_PREFIX, "")), True),
    (_upper(_SECONDARY_IDS.list.eval(pl.element().str.replace(_PREFIX, ""))), True),
    (_upper(pl.col("aliases")), True),
)


@dataclass(frozen=True)
class Genes:
    table: pl.DataFrame
    ids: pl.DataFrame
    """Each id that a source may use, in capitals (`alias`), with its gene's own (`node`)."""


def current_genes(records: pl.DataFrame) -> Genes:
    latest = one_per_source(records, "revised")
    table = latest.filter(source="sgd-features")
    for source, better_id in (("ncbi-gene", _as_in_sgd), ("gene-table", _as_named)):
        if len(more := latest.filter(source=source)):
            table = _merged(pl.concat([table, better_id(more, table)]))
    return Genes(table, _ids(table))


def genes_named(genes: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """For each `name` and `taxon`, the `nodes` of the surest reading that has any."""
    left, found = names.select("name", "taxon").unique(), []
    for known, ignores_case in _NAMES_BY_SURENESS:
        typed = pl.col("name").str.to_uppercase() if ignores_case else pl.col("name")
        matches = (
            left.join(genes.select(key=known, node="id", own="taxon").explode("key"), left_on=typed, right_on="key")
            .filter((pl.col("taxon") == pl.col("own")).fill_null(True))
            .group_by("name", "taxon")
            .agg(nodes=pl.col("node").unique())
        )
        found.append(matches)
        left = left.join(matches, on=["name", "taxon"], how="anti", nulls_equal=True)
        if left.is_empty():
            break
    return pl.concat(found)


def _ids(genes: pl.DataFrame) -> pl.DataFrame:
    return aliases(genes, _ID.str.to_uppercase(), _upper(_SECONDARY_IDS))


def _as_in_sgd(records: pl.DataFrame, genes: pl.DataFrame) -> pl.DataFrame:
    """A yeast gene has SGD's id whether or not SGD's table is loaded, so loading it later renames nothing."""
    sgd_id = _SECONDARY_IDS.list.filter(pl.element().str.starts_with("SGD:")).list.first()
    ids = _ids(genes)
    return _renamed(records, sgd_id.replace(ids["alias"], ids["node"]))


def _as_named(records: pl.DataFrame, genes: pl.DataFrame) -> pl.DataFrame:
    """A plain table's gene is the one that has its id. An id of no known database may be any name of it."""
    named = records.with_columns(name=_ID.str.strip_prefix("GENE:"))
    # A serial number in someone's own table is no gene id of NCBI's.
    found = genes_named(genes, named.filter(pl.col("name").str.contains(r"\D")))
    only = pl.when(pl.col("nodes").list.len() == 1).then(pl.col("nodes").list.first())
    joined = named.join(found, on=["name", "taxon"], how="left", nulls_equal=True)
    return _renamed(joined, only).select(records.columns)


def _renamed(records: pl.DataFrame, better_id: pl.Expr) -> pl.DataFrame:
    return records.with_columns(id=pl.coalesce(better_id, _ID), secondary_ids=pl.concat_list(_ID, _SECONDARY_IDS))


def _merged(records: pl.DataFrame) -> pl.DataFrame:
    """A gene that one source has not named yet takes another's symbol, and symbols that lose become aliases."""
    symbol, systematic_name = pl.col("symbol"), pl.col("systematic_name")
    named = records.with_columns(
        symbol=pl.when(symbol.ne_missing(systematic_name)).then(symbol), aliases=pl.concat_list("aliases", symbol)
    )
    table = merged(named, _RANKS, [], pooled=["aliases", "secondary_ids"])
    table = table.with_columns(symbol=pl.coalesce(symbol, systematic_name))
    return table.with_columns(
        aliases=_without(table, "aliases", "symbol", "systematic_name"),
        secondary_ids=_without(table, "secondary_ids", "id"),
    )


def _without(table: pl.DataFrame, items: str, *own: str) -> pl.Series:
    """The lists in their order, without repeats or the row's own values."""
    rows = table.select(items, pl.concat_list(own).alias("own")).iter_rows()
    kept = [[item for item in dict.fromkeys(listed) if item not in values] for listed, values in rows]
    return pl.Series(kept, dtype=pl.List(pl.String))
