"""Opening LadybugDB files, and its answers as plain values."""

import re
import resource
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any, cast

import ladybug
import polars as pl

from citewalk.errors import QueryError, StoreError
from citewalk.graph.schema import Columns
from citewalk.graph.stores.base import Parameters, Rows, edge_value, node_value
from citewalk.graph.stores.cypher_text import code_of, projections

_AGGREGATE = re.compile(r"\b(?:count|sum|avg|min|max|collect|percentile\w+)\s*\(\s*(DISTINCT\b)?", re.IGNORECASE)
_NAMED = re.compile(r"\bAS\s+[\w~]+\s*$|^\s*(\w+\.)?\*\s*$", re.IGNORECASE)


def open_database(path: Path, read_only: bool) -> ladybug.Database:
    # LadybugDB reserves address space for its largest size up front, by default 8 TB.
    is_capped = resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY
    size, pool = (2**30, 2**29) if is_capped else (2**37, 0)
    try:
        database = ladybug.Database(
            path, read_only=read_only, max_db_size=size, buffer_pool_size=pool, auto_checkpoint=False
        )
    except RuntimeError as error:
        raise StoreError(f"cannot open {path} ({error}); restore it from a copy, or ingest into a new --db") from None
    if not read_only:
        # Writers checkpoint when they mean to. One that fails while closing would abort the process.
        run(database, "CALL force_checkpoint_on_close=false")
    return database


def run(database: ladybug.Database, cypher: str, parameters: Parameters | None = None) -> Rows:
    code, item_lists = code_of(cypher), projections(cypher)
    for items in item_lists:
        _check_aggregates([code[item] for item in items])
    with _answer(database, cypher, parameters) as answer:
        columns, rows = answer.get_column_names(), answer.get_all()
    # LadybugDB would call `count(*)` COUNT_STAR(). Neo4j names a column as the query spells it.
    returned = item_lists[-1] if item_lists and not re.match(r"\s*(EXPLAIN|PROFILE)", code, re.IGNORECASE) else []
    if len(returned) == len(columns):
        columns = [_as_written(cypher[item], code[item]) or name for name, item in zip(columns, returned, strict=True)]
    if len(set(columns)) < len(columns):
        raise QueryError("two columns have the same name; rename one with AS")
    return Rows(columns, [[_plain(value) for value in row] for row in rows])


def _as_written(text: str, code: str) -> str:
    """An item without the comments around it, or nothing if LadybugDB's name for it is right."""
    if _NAMED.search(code) or text.lstrip().startswith("`"):
        return ""
    return text[len(code) - len(code.lstrip()) : len(code.rstrip())]


def _check_aggregates(items: list[str]) -> None:
    """In a grouped answer, LadybugDB 0.18.3 gives null or 0 for an aggregate that follows a DISTINCT one."""
    by_item = [[bool(distinct) for distinct in _AGGREGATE.findall(item)] for item in items]
    in_order = [distinct for aggregates in by_item for distinct in aggregates]
    if not all(by_item) and in_order != sorted(in_order):
        raise QueryError(
            "LadybugDB miscounts an aggregate that follows a DISTINCT one; "
            "put those with DISTINCT last, as in RETURN g.symbol, count(*), count(DISTINCT p.year)"
        )


def run_for_table(database: ladybug.Database, cypher: str, columns: Columns) -> pl.DataFrame:
    with _answer(database, cypher, None) as answer:
        table = answer.get_as_pl()
    return table.rename(dict(zip(table.columns, columns, strict=True))).cast(pl.Schema(columns))


def run_together(database: ladybug.Database, statements: Iterable[tuple[str, Parameters]]) -> None:
    """In one transaction. Each COPY on its own would end in a checkpoint."""
    with _answer(database, "COMMIT", None, chain([("BEGIN TRANSACTION", {})], statements)):
        pass


@contextmanager
def _answer(
    database: ladybug.Database,
    cypher: str,
    parameters: Parameters | None,
    earlier: Iterable[tuple[str, Parameters]] = (),
) -> Iterator[ladybug.QueryResult]:
    try:
        # The query runs in a thread, because Python sees Ctrl-C only while it is not inside LadybugDB.
        with ladybug.Connection(database) as connection, ThreadPoolExecutor(1) as thread:
            try:
                for statement, values in chain(earlier, [(cypher, parameters or {})]):
                    answer = thread.submit(connection.execute, statement, dict(values)).result()
            except KeyboardInterrupt:
                connection.interrupt()
                raise
            yield cast(ladybug.QueryResult, answer)
    except (RuntimeError, IndexError, ValueError, OverflowError) as error:
        raise QueryError(f"LadybugDB says: {error}") from None


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "_RELS" in value:
        return {"nodes": _plain(value["_NODES"]), "relationships": _plain(value["_RELS"])}
    properties = {name: _plain(item) for name, item in value.items() if name not in ("_ID", "_LABEL", "_SRC", "_DST")}
    if "_SRC" in value:
        return edge_value(value["_LABEL"], properties)
    return node_value([value["_LABEL"]], properties) if "_LABEL" in value else properties
