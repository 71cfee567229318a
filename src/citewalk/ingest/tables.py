"""Records to columnar tables, whose schemas follow from the records' type annotations."""

from collections.abc import Sequence
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import polars as pl
import pyarrow as pa

from citewalk.ingest.records import RELEASED, Batch, Record


def to_table(kind: type[Record], records: Sequence[Record], source: str, file: str = "") -> pl.DataFrame:
    """One row a record, with the name of its source, and perhaps of its file."""
    rows = pl.Series(pa.array(records, type=_arrow_type(kind)))
    return _with_origin(rows.struct.unnest(), kind, source, file)


def batch_to_table(batch: Batch, source: str, file: str) -> pl.DataFrame:
    """The same table as its rows would give as records."""
    schema = to_table(batch.kind, [], source).schema
    return _with_origin(batch.rows, batch.kind, source, file).select(schema.names()).cast(schema)


def _with_origin(rows: pl.DataFrame, kind: type[Record], source: str, file: str) -> pl.DataFrame:
    return rows.with_columns(source=pl.lit(source), **{"file": pl.lit(file)} if kind in RELEASED else {})


def _arrow_type(hint: Any) -> pa.DataType:
    scalars: dict[type, pa.DataType] = {str: pa.large_string(), int: pa.int64(), bool: pa.bool_()}
    if hint in scalars:
        return scalars[hint]
    if get_origin(hint) is UnionType:
        return _arrow_type(get_args(hint)[0])
    if get_origin(hint) is list:
        return pa.large_list(_arrow_type(get_args(hint)[0]))
    return pa.struct([(name, _arrow_type(field)) for name, field in get_type_hints(hint).items()])
