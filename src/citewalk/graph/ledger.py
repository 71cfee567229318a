"""What each source said, kept in the database as Parquet parts that are only ever added or dropped."""

import hashlib
import io
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import polars as pl

from citewalk.graph.stores.base import Manifest, Writer
from citewalk.ingest.records import TABLES
from citewalk.ingest.tables import to_table

_PART_ROWS = 10_000  # keeps a part to a few megabytes, which suits one Neo4j property


@dataclass(frozen=True)
class Ledger:
    manifest: Manifest
    tables: dict[str, pl.DataFrame]

    @classmethod
    def read(cls, writer: Writer, manifest: Manifest) -> "Ledger":
        tables = {}
        for kind, table in TABLES.items():
            parts = [pl.read_parquet(writer.get_part(name)) for name in manifest.get(table, [])]
            tables[table] = pl.concat([to_table(kind, [], ""), *parts])
        return cls(manifest, tables)

    def extended(
        self, writer: Writer, batches: Mapping[str, list[pl.DataFrame]], replace: Collection[str]
    ) -> tuple["Ledger", dict[str, int]]:
        """The ledger with new records stored, and how many records of each table it held already.

        Of the sources in `replace`, only the records in `batches` remain.
        """
        manifest, tables, repeated = dict(self.manifest), {}, {}
        for name, held in self.tables.items():
            given = pl.concat([held.clear(), *batches.get(name, [])], rechunk=True)
            new = rows_not_in(given.unique(maintain_order=True), held)
            retired = rows_not_in(held.filter(pl.col("source").is_in(list(replace))), given)
            tables[name] = pl.concat([rows_not_in(held, retired), new])
            repeated[name] = len(given) - len(new)
            if len(retired):
                manifest[name] = _store(writer, tables[name])
            elif len(new):
                manifest[name] = manifest.get(name, []) + _store(writer, new)
        return Ledger(manifest, tables), repeated


def rows_not_in(rows: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    if rows.is_empty() or others.is_empty():
        return rows
    return rows.join(others, on=others.columns, how="anti", nulls_equal=True, maintain_order="left")


def _store(writer: Writer, table: pl.DataFrame) -> list[str]:
    names = []
    for rows in table.iter_slices(_PART_ROWS):
        buffer = io.BytesIO()
        rows.write_parquet(buffer)
        names.append(hashlib.sha256(buffer.getvalue()).hexdigest()[:32])
        writer.put_part(names[-1], buffer.getvalue())
    return names
