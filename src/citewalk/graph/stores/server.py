"""The store for teams: Neo4j 5, through its own driver.

Writes name every node by id and never sweep a label, so other data in the database is left alone.
"""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import neo4j
import neo4j.exceptions
import neo4j.graph
import platformdirs
import polars as pl

from citewalk.errors import QueryError, StoreError
from citewalk.graph import schema
from citewalk.graph.schema import Columns, EdgeKind, Kind, NodeKind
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
from citewalk.progress import Progress

_OWN_LABELS = ("CitewalkState", "CitewalkLock", "CitewalkRecords")

# Without a handler, Python prints the driver's own account of a lost connection above ours.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Neo4jStore(Store):
    def __init__(self, address: str) -> None:
        if "@" in address:
            raise StoreError("keep the login out of the address; set NEO4J_USERNAME and NEO4J_PASSWORD instead")
        self.name = address
        self._database = os.environ.get("NEO4J_DATABASE") or None
        password = os.environ.get("NEO4J_PASSWORD")
        login = (os.environ.get("NEO4J_USERNAME") or "neo4j", password) if password else None
        try:
            if not urlsplit(address).hostname:
                raise ValueError("it names no host")
            self._connect = partial(
                neo4j.GraphDatabase.driver,
                address,
                auth=login,
                connection_timeout=10,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            self._driver = self._connect()
        except (ValueError, neo4j.exceptions.ConfigurationError) as error:
            raise StoreError(f"cannot use {address} ({error}); write it as bolt://HOST:7687") from None

    @property
    def snapshot_folder(self) -> Path:
        digest = hashlib.sha256(f"{self.name} {self._database}".encode()).hexdigest()
        return platformdirs.user_cache_path("citewalk") / digest[:16]

    @property
    def model_folder(self) -> Path:
        return self.snapshot_folder / "models"

    def revision(self) -> str:
        # Hashed because it names a local folder, and anyone who can write to the server sets it.
        return hashlib.sha256(str(self._state().rows[0][1]).encode()).hexdigest()[:32]

    def state(self) -> State:
        return State.parse(self.read(READ_STATE))

    def get_part(self, name: str) -> bytes:
        found = self.read("MATCH (p:CitewalkRecords {id: $name}) RETURN p.parquet", {"name": name}).rows
        if not found:
            raise StoreError(f"the :CitewalkRecords node {name} was deleted; restore the database from a backup")
        return bytes(found[0][0])

    def is_unfinished(self) -> bool:
        return State.parse(self._state()).pending is not None

    def _state(self) -> Rows:
        answer = self.read(READ_STATE)
        if not answer.rows:
            raise self.missing()
        State.parse(answer)
        return answer

    def read(self, cypher: str, parameters: Parameters | None = None) -> Rows:
        with self._session(neo4j.READ_ACCESS) as session:
            return _run(session, cypher, parameters)

    def read_table(self, cypher: str, columns: Columns) -> pl.DataFrame:
        # The driver spends its time per record, so each record carries many rows.
        match, _, values = cypher.rpartition(" RETURN ")
        bundled = (
            f"{match} WITH collect([{values}]) AS rows "
            "UNWIND range(0, size(rows) - 1, 5000) AS first RETURN rows[first..first + 5000]"
        )
        with self._session(neo4j.READ_ACCESS) as session:
            bundles = [
                pl.DataFrame(rows, schema=columns, orient="row", strict=False) for (rows,) in session.run(bundled)
            ]
        return pl.concat([pl.DataFrame(schema=columns), *bundles])

    def check_writable(self) -> None:
        self.state()

    @contextmanager
    def writer(self, progress: Progress) -> Iterator[Writer]:
        self.check_writable()
        with self._session(neo4j.WRITE_ACCESS) as session, self._session(neo4j.WRITE_ACCESS) as lock_session:
            writer = _Neo4jWriter(session)
            writer.create_constraints()
            # An open transaction holds the lock, so the server releases it when its client dies.
            progress("Waiting for the right to write", 0.0)
            with lock_session.begin_transaction(timeout=0) as lock:
                lock.run("MERGE (l:CitewalkLock {id: 'lock'}) SET l.held = true").consume()
                writer.lock = lock
                if not writer.run(READ_STATE).rows:
                    writer.save_state(State())
                yield writer
                writer.drop_unused_parts()
                lock.rollback()

    @contextmanager
    def _session(self, access: str) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(
                database=self._database,
                default_access_mode=access,
                bookmark_manager=self._driver.execute_query_bookmark_manager,
            ) as session:
                try:
                    yield session
                except KeyboardInterrupt:
                    # Closing a session waits for its query. Dropping the connection ends it.
                    self._driver.close()
                    self._driver = self._connect()
                    raise
        except neo4j.exceptions.AuthError:
            raise StoreError(f"{self.name} refused the login; set NEO4J_PASSWORD and NEO4J_USERNAME") from None
        except neo4j.exceptions.Neo4jError as error:
            raise QueryError(f"Neo4j says: {error.message}") from None
        except (neo4j.exceptions.DriverError, OSError):
            raise StoreError(f"cannot reach Neo4j at {self.name}; start it, or check the address") from None

    def close(self) -> None:
        self._driver.close()


class _Neo4jWriter(Writer):
    batch_rows = 10_000

    def __init__(self, session: neo4j.Session) -> None:
        self._session = session
        self.lock: neo4j.Transaction | None = None

    def create_constraints(self) -> None:
        for label in (*(kind.label for kind in schema.NODE_KINDS), *_OWN_LABELS):
            try:
                self.run(
                    f"CREATE CONSTRAINT citewalk_{label.lower()}_id IF NOT EXISTS "
                    f"FOR (n:{label}) REQUIRE n.id IS UNIQUE"
                )
            except neo4j.exceptions.Neo4jError as error:
                raise StoreError(
                    f"cannot require unique ids of :{label} nodes, so nothing was loaded ({error.message}); "
                    "mend that, or name another database in NEO4J_DATABASE"
                ) from None

    def run(self, cypher: str, parameters: Parameters | None = None) -> Rows:
        try:
            # After a restart of the server, this session would reconnect and write on without the lock.
            if self.lock:
                self.lock.run("RETURN 1").consume()
            return _run(self._session, cypher, parameters)
        except (neo4j.exceptions.DriverError, neo4j.exceptions.DatabaseUnavailable, OSError):
            raise StoreError(
                "lost the connection to Neo4j while writing; start it, and run the command again"
            ) from None

    def put_part(self, name: str, content: bytes) -> None:
        # The relationship keeps another client's clean-up of orphans from taking these nodes.
        self.run(
            "MATCH (s:CitewalkState) MERGE (p:CitewalkRecords {id: $name}) MERGE (s)-[:CITEWALK_KEEPS]->(p) "
            "SET p.parquet = $content",
            {"name": name, "content": content},
        )

    def drop_unused_parts(self) -> None:
        self.run(
            "MATCH (p:CitewalkRecords) WHERE NOT p.id IN $used CALL (p) { DETACH DELETE p } IN TRANSACTIONS OF 10 ROWS",
            {"used": list(self.state().parts)},
        )

    def for_each(self, rows: pl.DataFrame, action: str) -> Rows:
        variables = ", ".join(f"${name}[i] AS {name}" for name in rows.columns)
        cypher = f"UNWIND range(0, $count - 1) AS i WITH {variables} {action}"
        return self.run(cypher, {"count": len(rows), **rows.to_dict(as_series=False)})

    def find(self, kind: Kind) -> str:
        if isinstance(kind, NodeKind):
            return f"MATCH (x:{kind.label} {{id: id}})"
        return f"{_ends(kind)} MATCH (a)-[x:{kind.type} {_map(kind.distinguished_by)}]->(b)"

    def create(self, kind: Kind, rows: pl.DataFrame) -> None:
        if isinstance(kind, NodeKind):
            self.for_each(rows, f"CREATE (:{kind.label} {_map(kind.columns)})")
        else:
            self.for_each(rows, f"{_ends(kind)} CREATE (a)-[:{kind.type} {_map(kind.properties)}]->(b)")

    def retire(self, kind: NodeKind, keys: pl.DataFrame) -> None:
        self.for_each(keys, f"{self.find(kind)} REMOVE x:{kind.label} SET x:Removed{kind.label}")


def _map(names: Iterable[str]) -> str:
    return "{" + ", ".join(f"{name}: {name}" for name in names) + "}"


def _ends(kind: EdgeKind) -> str:
    return f"MATCH (a:{kind.src.label} {{id: src}}) MATCH (b:{kind.dst.label} {{id: dst}})"


def _run(session: neo4j.Session, cypher: str, parameters: Parameters | None) -> Rows:
    try:
        result = session.run(cypher, dict(parameters or {}))
    except (OverflowError, TypeError, ValueError) as error:
        raise QueryError(f"Neo4j cannot take a parameter ({error}); give it as text") from None
    return Rows(list(result.keys()), [[_plain(value) for value in record] for record in result])


def _plain(value: Any) -> Any:
    if isinstance(value, neo4j.graph.Node):
        return node_value(list(value.labels), _plain(dict(value)))
    if isinstance(value, neo4j.graph.Relationship):
        return edge_value(value.type, _plain(dict(value)))
    if isinstance(value, neo4j.graph.Path):
        return {"nodes": _plain(list(value.nodes)), "relationships": _plain(list(value.relationships))}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return value.to_native() if hasattr(value, "to_native") else value
