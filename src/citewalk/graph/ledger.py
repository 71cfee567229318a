"""What each source said, kept in the database as Parquet parts that are only ever added or dropped."""

import hashlib
import io
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import polars as pl

from citewalk.graph.stores.base import Manifest, Writer
from citewalk.ingest.records import TABLES
from citewalk.ingest.tables import to_table

# These keep a part to a few megabytes, which suits one Neo4j property.
_PART_ROWS = 50_000
_PART_BYTES = 16 << 20

Batches = Mapping[str, list[pl.DataFrame]]


@dataclass(frozen=True)
class Ledger:
    manifest: Manifest
    tables: dict[str, pl.DataFrame]

    @classmethod
    def read(cls, get_part: Callable[[str], bytes], manifest: Manifest) -> "Ledger":
        tables = {}
        for kind, table in TABLES.items():
            parts = [pl.read_parquet(get_part(name)) for name in manifest.get(table, [])]
            tables[table] = pl.concat([to_table(kind, [], ""), *parts], rechunk=True)
        return cls(manifest, tables)

    def merged(self, batches: Batches, replace: Collection[str]) -> dict[str, "Merge"]:
        """What these records add to each table, and what they retire of the sources in `replace`."""
        merges, spared = {}, set[str]()
        for name, held in self.tables.items():
            given = pl.concat([held.clear(), *batches.get(name, [])], rechunk=True)
            replaced = held.filter(pl.col("source").is_in(list(set(replace) - (spared if name == "files" else set()))))
            if "taxon" in held.columns:
                # One organism's new release says nothing about another's.
                others = rows_not_in(replaced.drop_nulls("taxon"), given.select("source", "taxon").unique())
                replaced = rows_not_in(replaced, others.select("source", "taxon").unique())
                spared |= set(others["source"].unique())
            new = rows_not_in(_distinct(given), held)
            merges[name] = Merge(held, new, rows_not_in(replaced, given), repeated=len(given) - len(new))
        return merges

    def stored(self, writer: Writer, merges: Mapping[str, "Merge"]) -> "Ledger":
        manifest, tables = dict(self.manifest), {name: merge.table for name, merge in merges.items()}
        for name, merge in merges.items():
            if len(merge.retired):
                manifest[name] = _store(writer, tables[name])
            elif len(merge.new):
                manifest[name] = manifest.get(name, []) + _store(writer, merge.new)
        return Ledger(manifest, tables)


@dataclass(frozen=True)
class Merge:
    held: pl.DataFrame
    new: pl.DataFrame
    retired: pl.DataFrame
    repeated: int

    @property
    def table(self) -> pl.DataFrame:
        """If nothing changes, the very table that was held, which tells `Derivation` so."""
        kept = rows_not_in(self.held, self.retired)
        return pl.concat([kept, self.new], rechunk=True) if len(self.new) else kept


def rows_not_in(rows: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    if rows.is_empty() or others.is_empty():
        return rows
    return rows.join(others, on=others.columns, how="anti", nulls_equal=True, maintain_order="left")


def _distinct(records: pl.DataFrame) -> pl.DataFrame:
    """Comparing whole papers is slow, and only those that share an id can be equal."""
    if "id" not in records.columns:
        return records.unique(maintain_order=True)
    contested = pl.col("id").is_duplicated()
    return pl.concat([records.filter(~contested), records.filter(contested).unique(maintain_order=True)])


def _store(writer: Writer, table: pl.DataFrame) -> list[str]:
    names, size = [], min(_PART_ROWS, 1 + _PART_BYTES * len(table) // (1 + int(table.estimated_size())))
    for rows in table.iter_slices(size):
        buffer = io.BytesIO()
        rows.write_parquet(buffer)
        names.append(hashlib.sha256(buffer.getvalue()).hexdigest()[:32])
        writer.put_part(names[-1], buffer.getvalue())
    return names
