"""The contract that both stores keep. Only schema creation and bulk writing differ between them."""

import json
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from citewalk.errors import StoreError
from citewalk.graph.schema import FORMAT_VERSION, Columns, EdgeKind, Kind, NodeKind
from citewalk.progress import Progress

Parameters = Mapping[str, Any]
Manifest = dict[str, list[str]]
"""The names of the parts that hold each table of records."""

READ_STATE = "MATCH (s:CitewalkState {id: 'state'}) RETURN s.format, s.revision, s.manifest, s.pending"
SAVE_STATE = (
    "MERGE (s:CitewalkState {id: 'state'}) "
    "SET s.format = $format, s.revision = $revision, s.manifest = $manifest, s.pending = $pending"
)


@dataclass(frozen=True)
class Rows:
    """A query's answer. Nodes, relationships and paths are plain dictionaries. Iterates as dictionaries."""

    columns: list[str]
    rows: list[list[Any]]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class State:
    """The records that the graph reflects, and those that an unfinished load is moving it to."""

    manifest: Manifest = field(default_factory=dict)
    pending: Manifest | None = None

    @classmethod
    def parse(cls, answer: Rows) -> "State":
        """From the answer to READ_STATE."""
        if not answer.rows:
            return cls()
        version, _, manifest, pending = answer.rows[0]
        if version > FORMAT_VERSION:
            raise StoreError(
                f"this graph has format {version}, and this citewalk reads up to {FORMAT_VERSION}; upgrade citewalk"
            )
        return cls(json.loads(manifest), json.loads(pending))

    @property
    def parts(self) -> set[str]:
        return {
            name for manifest in (self.manifest, self.pending or {}) for names in manifest.values() for name in names
        }


class Writer(ABC):
    """The right to change a store, which one process holds at a time."""

    batch_rows: int
    """The most rows that one call may be given."""

    def state(self) -> State:
        return State.parse(self.run(READ_STATE))

    def save_state(self, state: State) -> None:
        """Also gives the store a new revision."""
        values = {"manifest": json.dumps(state.manifest), "pending": json.dumps(state.pending)}
        self.run(SAVE_STATE, {"format": FORMAT_VERSION, "revision": uuid.uuid4().hex, **values})

    @abstractmethod
    def run(self, cypher: str, parameters: Parameters | None = None) -> Rows: ...

    @abstractmethod
    def put_part(self, name: str, content: bytes) -> None: ...

    @abstractmethod
    def for_each(self, rows: pl.DataFrame, action: str) -> Rows:
        """Run Cypher once a row, with the row's columns as variables."""

    @abstractmethod
    def find(self, kind: Kind) -> str:
        """Cypher for `for_each` that binds `x` to the node or edge with the row's key."""

    @abstractmethod
    def create(self, kind: Kind, rows: pl.DataFrame) -> None: ...

    @abstractmethod
    def retire(self, kind: NodeKind, keys: pl.DataFrame) -> None:
        """Deal with withdrawn nodes that someone else's relationships keep alive."""

    def edit(self, cypher: str, parameters: Parameters) -> Rows:
        """Run a user's statement, which may change anything."""
        return self.run(cypher, parameters)

    def existing(self, kind: Kind, keys: pl.DataFrame) -> pl.DataFrame:
        """Those of the keys that have a node or edge."""
        found = self.for_each(keys.with_row_index("place"), f"{self.find(kind)} RETURN collect(DISTINCT place)")
        return keys[pl.Series(found.rows[0][0] or [], dtype=pl.UInt32)]

    def update(self, kind: Kind, rows: pl.DataFrame) -> None:
        assignments = ", ".join(f"x.{name} = {name}" for name in kind.columns if name not in kind.key)
        self.for_each(rows, f"{self.find(kind)} SET {assignments}")

    def delete_edges(self, kind: EdgeKind, keys: pl.DataFrame) -> None:
        self.for_each(keys, f"{self.find(kind)} DELETE x")

    def delete_nodes(self, kind: NodeKind, keys: pl.DataFrame) -> None:
        """Our own edges are gone by now, so any that remain are someone else's."""
        self.for_each(keys, f"{self.find(kind)} WHERE NOT EXISTS {{ MATCH (x)--() }} DELETE x")
        if len(kept := self.existing(kind, keys)):
            self.retire(kind, kept)


class Store(ABC):
    name: str
    """How messages refer to the store."""

    @property
    @abstractmethod
    def snapshot_folder(self) -> Path: ...

    @property
    @abstractmethod
    def model_folder(self) -> Path: ...

    @abstractmethod
    def revision(self) -> str:
        """A name that changes whenever citewalk changes the graph. Cheap. Fails if there is no graph."""

    @abstractmethod
    def state(self) -> State:
        """An empty one if there is no graph."""

    @abstractmethod
    def get_part(self, name: str) -> bytes: ...

    @abstractmethod
    def is_unfinished(self) -> bool:
        """Whether readers would see part of a load."""

    @abstractmethod
    def read(self, cypher: str, parameters: Parameters | None = None) -> Rows:
        """Run a query that cannot change the graph."""

    @abstractmethod
    def read_table(self, cypher: str, columns: Columns) -> pl.DataFrame:
        """As `read`, for large answers of known types."""

    @abstractmethod
    def check_writable(self) -> None:
        """Fail now, and not after long work, if the store is out of reach."""

    @abstractmethod
    def writer(self, progress: Progress) -> AbstractContextManager[Writer]:
        """Create the store if need be, and wait for other writers. Changes count once `save_state` is called."""

    @abstractmethod
    def close(self) -> None: ...

    def existing_writer(self, progress: Progress) -> AbstractContextManager[Writer]:
        """As `writer`, but fails where there is no graph: only a load creates one."""
        self.revision()
        return self.writer(progress)

    def missing(self) -> StoreError:
        return StoreError(f"there is no citewalk graph at {self.name}; make one with `citewalk ingest`, or check --db")


def node_value(labels: list[str], properties: Mapping[str, Any]) -> dict[str, Any]:
    return {"_label": ":".join(sorted(labels)), **_present(properties)}


def edge_value(edge_type: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    return {"_type": edge_type, **_present(properties)}


def _present(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in sorted(properties.items()) if value is not None}
