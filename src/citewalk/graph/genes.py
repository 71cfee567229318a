"""Which records are one gene, and which gene a source means by an id or a name."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from citewalk.graph.merging import aliases, merged, node_of, one_per_source, unambiguous
from citewalk.ingest.gene_ids import OWN_PREFIX

_RANKS = {"gene-table": 0, "ncbi-gene": 1, "sgd-features": 2}
_ID, _SECONDARY_IDS = pl.col("id"), pl.col("secondary_ids")
_PREFIX = "^[^:]*:"
_OWN = f"{OWN_PREFIX}:"

Reading = tuple[pl.Expr, bool]
"""Names that a gene has, and whether their case is ignored."""


def _upper(column: pl.Expr) -> pl.Expr:
    return pl.concat_list(column).list.eval(pl.element().str.to_uppercase())


_BY_ID = ((_upper(_ID), True), (_upper(_SECONDARY_IDS), True))
# Exact case comes first, because the fly's dl and Dl are two genes.
_BY_SYMBOL = ((pl.concat_list("symbol"), False), (_upper(pl.col("symbol")), True))
_BY_LOCUS = ((_upper(pl.col("systematic_name")), True),)
_BY_BARE_ID = (
    (_upper(_ID.str.replace(_PREFIX, "")), True),
    (_upper(_SECONDARY_IDS.list.eval(pl.element().str.replace(_PREFIX, ""))), True),
)
_BY_ANY_NAME = (*_BY_ID, *_BY_SYMBOL, *_BY_LOCUS, *_BY_BARE_ID, (_upper(pl.col("aliases")), True))


@dataclass(frozen=True)
class Genes:
    table: pl.DataFrame
    ids: pl.DataFrame
    """Each id that a source may use, in capitals (`alias`), with its gene's own (`node`)."""


def current_genes(records: pl.DataFrame) -> Genes:
    latest = one_per_source(_apart_by_organism(records), "revised")
    table = latest.filter(source="sgd-features")
    if len(ncbi := latest.filter(source="ncbi-gene")):
        table = _with_unmapped_placed(_merged(pl.concat([table, _as_in_sgd(ncbi, table)])))
    if len(own := latest.filter(source="gene-table")):
        table = _merged(pl.concat([table, _as_named(own, table)]))
    return Genes(table, _ids(table))


def genes_named(genes: pl.DataFrame, names: pl.DataFrame, readings: Sequence[Reading] = _BY_ANY_NAME) -> pl.DataFrame:
    """For each `name` and `taxon`, the `nodes` of the surest reading that has any."""
    left, found = names.select("name", "taxon").unique(), []
    for known, ignores_case in readings:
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


def _apart_by_organism(records: pl.DataFrame) -> pl.DataFrame:
    """Users' tables of two organisms may use one symbol or id, so each then gets its taxon: GENE:4896:cdc42."""
    is_shared = _ID.str.starts_with(_OWN) & (pl.col("taxon").drop_nulls().n_unique().over("id") > 1)
    shared = records.filter(is_shared)
    with_taxon = pl.concat_str(pl.lit(OWN_PREFIX), "taxon", _ID.str.strip_prefix(_OWN), separator=":")
    return pl.concat([records.remove(is_shared), _renamed(shared, with_taxon)]) if len(shared) else records


def _as_in_sgd(records: pl.DataFrame, genes: pl.DataFrame) -> pl.DataFrame:
    """A yeast gene has SGD's id whether or not SGD's table is loaded, so loading it later renames nothing.

    NCBI gives none for a few pseudogenes, which only their systematic names lead to.
    """
    sgd_id = _SECONDARY_IDS.list.filter(pl.element().str.starts_with("SGD:")).list.first()
    locus = pl.format("{} {}", "taxon", pl.col("systematic_name").str.to_uppercase())
    by_id = node_of(sgd_id, _ids(genes))
    return _renamed(
        records, pl.coalesce(by_id, node_of(locus, unambiguous(genes.select(alias=locus, node="id"))), sgd_id)
    )


def _with_unmapped_placed(genes: pl.DataFrame) -> pl.DataFrame:
    """SGD lists a name whose ORF is unknown as a feature of its own. A later gene_info may give it to an ORF."""
    is_unmapped = pl.col("feature_type").str.replace_all("_", " ").eq_missing("not physically mapped")
    name, mapped = pl.format("{} {}", "taxon", "symbol"), genes.remove(is_unmapped)
    orf = node_of(name, unambiguous(mapped.select(alias=name, node="id")))
    unmapped = _renamed(genes.filter(is_unmapped), orf).with_columns(source=pl.lit("unmapped"))  # it ranks last
    return _merged(pl.concat([mapped, unmapped]))


def _as_named(records: pl.DataFrame, genes: pl.DataFrame) -> pl.DataFrame:
    """A plain table's gene is the known one that its surest id or name leads to."""
    ids = pl.concat_list(_ID, _SECONDARY_IDS).list.eval(pl.element().str.strip_prefix(_OWN))
    # A serial number in someone's own table is no gene id of NCBI's.
    ids = ids.list.filter(pl.element().str.contains(r"\D"))
    # Organisms share symbols. A row without an id has its symbol for one, and so is matched last in any case.
    symbol = pl.concat_list(pl.when(pl.col("taxon").is_not_null()).then("symbol"))
    by_name = (
        (pl.concat_list("systematic_name", ids), _BY_LOCUS),
        (symbol, (*_BY_SYMBOL, *_BY_LOCUS)),
        (ids, _BY_ANY_NAME),
    )
    has_id = pl.lit(_OWN) + pl.col("symbol") != _ID
    found = [_matches(records, genes, pl.when(has_id).then(ids), (*_BY_ID, *_BY_BARE_ID))]
    found += [_without_other_ids(_matches(records, genes, *way), records, genes) for way in by_name]
    surest = pl.concat(found).unique("id", keep="first")
    return _renamed(records, node_of(_ID, surest.rename({"id": "alias"})))


def _matches(records: pl.DataFrame, genes: pl.DataFrame, names: pl.Expr, readings: Sequence[Reading]) -> pl.DataFrame:
    """Each record's `id`, with the `node` of each of its names that fits just one, in the names' order."""
    named = records.select("id", "taxon", name=names).explode("name").drop_nulls("name")
    found = genes_named(genes, named, readings).filter(pl.col("nodes").list.len() == 1)
    joined = named.join(found, on=["name", "taxon"], nulls_equal=True, maintain_order="left")
    return joined.select("id", node=pl.col("nodes").list.first())


def _without_other_ids(matches: pl.DataFrame, records: pl.DataFrame, genes: pl.DataFrame) -> pl.DataFrame:
    """Two genes that one database numbers differently stay two, whatever their names."""
    databases = pl.concat_list(_ID, _SECONDARY_IDS).list.eval(pl.element().str.extract(_PREFIX, 0))
    both = matches.join(records.select("id", given=databases), on="id", maintain_order="left")
    both = both.join(genes.select(node="id", known=databases), on="node", maintain_order="left")
    return both.filter(pl.col("given").list.set_intersection("known").list.len() == 0).select("id", "node")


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
