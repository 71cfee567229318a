"""The default store: LadybugDB in a folder.

A kill during an in-place commit destroys a LadybugDB file, so the live file is only ever read. A writer
works on a copy and renames it over the live file.
"""

import resource
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import polars as pl

from citewalk.errors import QueryError, StoreError
from citewalk.graph import schema
from citewalk.graph.schema import Columns, EdgeKind, NodeKind
from citewalk.graph.stores.base import (
    READ_STATE,
    Parameters,
    Rows,
    State,
    Store,
    Writer,
    edge_value,
    node_value,
)
from citewalk.graph.stores.files import locked, publish
from citewalk.progress import Progress

if TYPE_CHECKING:
    import ladybug

_TYPES = {schema.TEXT: "STRING", schema.INTEGER: "INT64", schema.FLAG: "BOOLEAN", schema.TEXTS: "STRING[]"}


class EmbeddedStore(Store):
    def __init__(self, folder: Path) -> None:
        self.name = str(folder)
        self._folder = folder.absolute()
        self._live = self._folder / "citewalk.lbug"
        self._reader: tuple[str, ladybug.Database] | None = None

    @property
    def snapshot_folder(self) -> Path:
        return self._folder / "citewalk.snapshots"

    def revision(self) -> str:
        # Every write makes a new file, so its identity serves, and the database need not be opened.
        try:
            status = self._live.stat()
        except (FileNotFoundError, NotADirectoryError):
            raise self.missing() from None
        except OSError as error:
            raise StoreError(f"cannot read {self.name} ({error.strerror}); check its permissions") from None
        return f"{status.st_ino:x}-{status.st_mtime_ns:x}-{status.st_size:x}"

    def is_unfinished(self) -> bool:
        return False

    def read(self, cypher: str, parameters: Parameters | None = None) -> Rows:
        with _answer(self._database(), cypher, parameters) as answer:
            return _rows(answer)

    def read_table(self, cypher: str, columns: Columns) -> pl.DataFrame:
        with _answer(self._database(), cypher) as answer:
            return _table(answer, columns)

    def _database(self) -> "ladybug.Database":
        revision, reader = self.revision(), self._reader
        if reader is None or reader[0] != revision:
            # The old handle closes itself once no running query refers to it.
            reader = revision, _open(self._live, read_only=True)
            try:
                with _answer(reader[1], READ_STATE) as answer:
                    State.parse(_rows(answer))
            except QueryError:
                raise self.missing() from None
            self._reader = reader
        return reader[1]

    def check_writable(self) -> None:
        if self._folder.exists() and not self._folder.is_dir():
            raise StoreError(f"{self.name} is a file, but a graph is a folder; give another --db")

    @contextmanager
    def writer(self, progress: Progress) -> Iterator[Writer]:
        drafts, parts = self._folder / "citewalk.draft", self._folder / "citewalk.records"
        try:
            parts.mkdir(parents=True, exist_ok=True)
            with locked(self._folder / "citewalk.lock", progress), _emptied(drafts):
                draft = drafts / self._live.name
                is_new = not self._live.exists()
                if not is_new:
                    shutil.copy(self._live, draft)
                with closing(_open(draft, read_only=False)) as database:
                    writer = _EmbeddedWriter(database, drafts, parts)
                    if is_new:
                        writer.create_schema()
                    yield writer
                    writer.run("CHECKPOINT")
                if writer.saved is not None:
                    publish(draft, self._live)
                    for part in parts.glob("*.parquet"):
                        if part.stem not in writer.saved.parts:
                            part.unlink()
        except OSError as error:
            raise StoreError(
                f"cannot write to {self.name} ({error.strerror}); check its permissions and free space"
            ) from None

    def close(self) -> None:
        if self._reader is not None:
            self._reader[1].close()
            self._reader = None


class _EmbeddedWriter(Writer):
    batch_rows = 500_000

    def __init__(self, database: "ladybug.Database", drafts: Path, parts: Path) -> None:
        self._database, self._drafts, self._parts = database, drafts, parts
        self.saved: State | None = None

    def create_schema(self) -> None:
        def listed(columns: Columns) -> str:
            return "".join(f", {name} {_TYPES[dtype]}" for name, dtype in columns.items())

        for node in schema.NODE_KINDS:
            self.run(f"CREATE NODE TABLE {node.label}(id STRING PRIMARY KEY{listed(node.properties)})")
        for edge in schema.EDGE_KINDS:
            ends = f"FROM {edge.src.label} TO {edge.dst.label}"
            self.run(f"CREATE REL TABLE {edge.type}({ends}{listed(edge.properties)})")
        self.run(
            "CREATE NODE TABLE CitewalkState"
            "(id STRING PRIMARY KEY, format INT64, revision STRING, manifest STRING, pending STRING)"
        )
        self.save_state(State())

    def save_state(self, state: State) -> None:
        super().save_state(state)
        self.saved = state

    def run(self, cypher: str, parameters: Parameters | None = None) -> Rows:
        with _answer(self._database, cypher, parameters) as answer:
            return _rows(answer)

    def get_part(self, name: str) -> bytes:
        path = self._parts / f"{name}.parquet"
        if not path.exists():
            raise StoreError(f"{path} is missing; a graph must be copied with its whole folder")
        return path.read_bytes()

    def put_part(self, name: str, content: bytes) -> None:
        draft = self._drafts / f"{name}.parquet"
        draft.write_bytes(content)
        publish(draft, self._parts / draft.name)

    def existing(self, kind: NodeKind, ids: pl.Series) -> pl.Series:
        with _answer(self._database, f"MATCH (n:{kind.label}) RETURN n.id") as answer:
            return ids.filter(ids.is_in(_table(answer, {"id": schema.TEXT})["id"].implode()))

    def create_nodes(self, kind: NodeKind, rows: pl.DataFrame) -> None:
        self._bulk(f"COPY {kind.label}({', '.join(kind.columns)}) FROM $rows", rows)

    def update_nodes(self, kind: NodeKind, rows: pl.DataFrame) -> None:
        assignments = ", ".join(f"n.{name} = {name}" for name in kind.properties)
        self._bulk(f"LOAD FROM $rows MATCH (n:{kind.label} {{id: id}}) SET {assignments}", rows)

    def delete_nodes(self, kind: NodeKind, keys: pl.DataFrame) -> None:
        self._bulk(f"LOAD FROM $rows MATCH (n:{kind.label} {{id: id}}) DETACH DELETE n", keys)

    def create_edges(self, kind: EdgeKind, rows: pl.DataFrame) -> None:
        self._bulk(f"COPY {kind.type}({', '.join(kind.properties)}) FROM $rows", rows)

    def delete_edges(self, kind: EdgeKind, keys: pl.DataFrame) -> None:
        pattern = f"(a:{kind.src.label})-[r:{kind.type}]->(b:{kind.dst.label})"
        same = "".join(f" AND r.{name} = {name}" for name in kind.distinguished_by)
        self._bulk(f"LOAD FROM $rows MATCH {pattern} WHERE a.id = src AND b.id = dst{same} DELETE r", keys)

    def _bulk(self, cypher: str, rows: pl.DataFrame) -> None:
        try:
            self.run(cypher, {"rows": rows.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())})
        except QueryError as error:
            raise StoreError(f"the load failed and the graph is as it was: {error}") from None


@contextmanager
def _emptied(folder: Path) -> Iterator[None]:
    shutil.rmtree(folder, ignore_errors=True)  # what a killed writer left
    folder.mkdir()
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _open(path: Path, read_only: bool) -> "ladybug.Database":
    import ladybug  # a recommendation from a cached snapshot never needs it

    # LadybugDB reserves address space for its largest size up front, by default 8 TB.
    is_capped = resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY
    size, pool = (2**30, 2**29) if is_capped else (2**37, 0)
    try:
        return ladybug.Database(path, read_only=read_only, max_db_size=size, buffer_pool_size=pool)
    except RuntimeError as error:
        raise StoreError(f"cannot open {path} ({error}); restore it from a copy, or ingest into a new --db") from None


@contextmanager
def _answer(
    database: "ladybug.Database", cypher: str, parameters: Parameters | None = None
) -> Iterator["ladybug.QueryResult"]:
    import ladybug

    try:
        with ladybug.Connection(database) as connection:
            yield cast("ladybug.QueryResult", connection.execute(cypher, dict(parameters or {})))
    except (RuntimeError, IndexError) as error:
        raise QueryError(f"LadybugDB says: {error}") from None


def _table(answer: "ladybug.QueryResult", columns: Columns) -> pl.DataFrame:
    table = answer.get_as_pl()
    return table.rename(dict(zip(table.columns, columns, strict=True))).cast(pl.Schema(columns))


def _rows(answer: "ladybug.QueryResult") -> Rows:
    return Rows(answer.get_column_names(), [[_plain(value) for value in row] for row in answer.get_all()])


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
