"""Changes to the embedded store, which end in a wholly new database file.

LadybugDB 0.18.3 returns wrong strings from tables that were updated and deleted from across checkpoints
(its issues 658 and 678). So updates and deletions happen on a scratch copy that is never checkpointed.
That is exported, new rows are appended to the export, and each table of the new file is copied in once.
"""

from collections import defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import ladybug
import polars as pl

from citewalk.errors import QueryError, StoreError
from citewalk.graph import schema
from citewalk.graph.schema import Columns, EdgeKind, NodeKind
from citewalk.graph.stores import ladybug_io
from citewalk.graph.stores.base import Parameters, Rows, State, Writer
from citewalk.graph.stores.files import check_room, publish

_SPARE_BYTES = 2**24
_TYPES = {schema.TEXT: "STRING", schema.INTEGER: "INT64", schema.FLAG: "BOOLEAN", schema.TEXTS: "STRING[]"}


class EmbeddedWriter(Writer):
    batch_rows = 500_000

    def __init__(self, database: ladybug.Database, drafts: Path, parts: Path) -> None:
        self._database, self._drafts, self._parts = database, drafts, parts
        self._created: dict[str, list[pl.DataFrame]] = defaultdict(list)  # by the name of their exported file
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
        return ladybug_io.run(self._database, cypher, parameters)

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
        held = ladybug_io.run_for_table(self._database, f"MATCH (n:{kind.label}) RETURN n.id", {"id": schema.TEXT})
        return ids.filter(ids.is_in(held["id"].implode()))

    def create_nodes(self, kind: NodeKind, rows: pl.DataFrame) -> None:
        self._created[kind.label].append(rows.select(pl.all().name.prefix("a.")))

    def create_edges(self, kind: EdgeKind, rows: pl.DataFrame) -> None:
        names = {"src": "a.id", "dst": "b.id", **{name: f"r.{name}" for name in kind.properties}}
        self._created[f"{kind.type}_{kind.src.label}_{kind.dst.label}"].append(rows.rename(names))

    def update_nodes(self, kind: NodeKind, rows: pl.DataFrame) -> None:
        assignments = ", ".join(f"n.{name} = {name}" for name in kind.properties)
        self._for_each(rows, f"MATCH (n:{kind.label} {{id: id}}) SET {assignments}")

    def delete_nodes(self, kind: NodeKind, keys: pl.DataFrame) -> None:
        self._for_each(keys, f"MATCH (n:{kind.label} {{id: id}}) DETACH DELETE n")

    def delete_edges(self, kind: EdgeKind, keys: pl.DataFrame) -> None:
        pattern = f"(a:{kind.src.label})-[r:{kind.type}]->(b:{kind.dst.label})"
        same = "".join(f" AND r.{name} = {name}" for name in kind.distinguished_by)
        self._for_each(keys, f"MATCH {pattern} WHERE a.id = src AND b.id = dst{same} DELETE r")

    def _for_each(self, rows: pl.DataFrame, action: str) -> None:
        self.run(f"LOAD FROM $rows {action}", {"rows": rows.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())})

    def build(self) -> Path:
        """A new database file with all changes, users' own tables and properties included."""
        built = self._drafts / "built.lbug"
        try:
            # LadybugDB pastes the path into Cypher and expands it as a pattern, so it gets a plain alias.
            with TemporaryDirectory(prefix="citewalk-") as aliases:
                Path(aliases, "drafts").symlink_to(self._drafts)
                self._export_and_import(Path(aliases, "drafts", "export"), built)
        except (QueryError, OSError, pl.exceptions.PolarsError) as error:
            raise StoreError(f"the new graph cannot be written, so the old one stands ({error})") from None
        return built

    def _export_and_import(self, export: Path, built: Path) -> None:
        self.run(f'EXPORT DATABASE "{export}"')
        self._database.close()
        # LadybugDB may abort the process when the disk fills up in a COPY, so the room is tried first.
        new_bytes = sum(rows.estimated_size() for batches in self._created.values() for rows in batches)
        check_room(built, Path(self._database.database_path).stat().st_size + 3 * int(new_bytes) + _SPARE_BYTES)
        while self._created:
            name, batches = self._created.popitem()
            file = export / f"{name}.parquet"
            pl.concat([pl.read_parquet(file), *batches], how="diagonal").write_parquet(file)
        with closing(ladybug_io.open_database(built, read_only=False)) as database:
            ladybug_io.run(database, f'IMPORT DATABASE "{export}"')
            ladybug_io.run(database, "CHECKPOINT")
