"""What each source said, kept in the database as Parquet parts that are only ever added or dropped."""

import hashlib
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from citewalk.graph.stores.base import Manifest, Writer
from citewalk.ingest.records import TABLES
from citewalk.ingest.tables import to_table

# These keep a part to a few megabytes, which suits one Neo4j property.
_PART_ROWS = 50_000
_PART_BYTES = 16 << 20
_BY_ORGANISM = ("gaf", "ncbi-gene", "gene2pubmed")

Batches = Mapping[str, list[pl.DataFrame]]


class Replacing(NamedTuple):
    """The sources of which a load's files are new releases, and the earlier files that stay all the same."""

    sources: list[str]
    kept_files: list[str]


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

    def merged(self, batches: Batches, replacing: Replacing) -> dict[str, "Merge"]:
        """What these records add to each table, and what they retire."""
        merges, spared_files = {}, []
        for name, held in self.tables.items():
            given = pl.concat([held.clear(), *batches.get(name, [])], rechunk=True)
            replaced = held.filter(pl.col("source").is_in(replacing.sources))
            if "file" in held.columns:
                is_spared = pl.col("file").is_in(replacing.kept_files) | _of_other_organisms(given)
                spared_files.append(replaced.filter(is_spared).select("source", name="file").unique())
                replaced = replaced.remove(is_spared)
            if name == "files":
                replaced = rows_not_in(replaced, pl.concat(spared_files))
            new = rows_not_in(_distinct(given), held)
            unheard = rows_not_in(new, held.drop("file")) if "file" in held.columns else new
            merges[name] = Merge(held, new, rows_not_in(replaced, given), repeated=len(given) - len(unheard))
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


def _of_other_organisms(given: pl.DataFrame) -> pl.Expr:
    """One organism's new release says nothing about another's."""
    if "taxon" not in given.columns:
        return pl.lit(False)
    origin = pl.format("{} {}", "source", "taxon")
    released = given.select("source", "taxon").unique().select(origin).to_series().implode()
    return (pl.col("source").is_in(_BY_ORGANISM) & ~origin.is_in(released)).fill_null(False)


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
