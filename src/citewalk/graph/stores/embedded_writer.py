"""Changes to the embedded store, which end in a wholly new database file.

LadybugDB 0.18.3 returns wrong strings from tables that were updated and deleted from across checkpoints
(its issues 658 and 678). So updates and deletions happen on a scratch copy that is never checkpointed.
That is exported, new rows are appended to the export, and each table of the new file is copied in once.
"""

import json
import re
import warnings
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import ladybug
import polars as pl
import pyarrow as pa
from pyarrow import parquet

from citewalk.errors import CitewalkWarning, QueryError, StoreError
from citewalk.graph import schema
from citewalk.graph.schema import Columns, Kind, NodeKind
from citewalk.graph.stores import ladybug_io
from citewalk.graph.stores.base import Parameters, Rows, State, Writer
from citewalk.graph.stores.files import check_room, publish

_SURVIVES_EXPORT = re.compile(r"(STRING|BOOL|U?INT(8|16|32|64)|SERIAL|FLOAT|DOUBLE|DATE|TIMESTAMP|UUID|BLOB)(\[\])*")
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

    def for_each(self, rows: pl.DataFrame, action: str) -> Rows:
        return self.run(f"LOAD FROM $rows {action}", {"rows": _to_arrow(rows)})

    def find(self, kind: Kind) -> str:
        if isinstance(kind, NodeKind):
            return f"MATCH (x:{kind.label} {{id: id}})"
        same = "".join(f" AND x.{name} = {name}" for name in kind.distinguished_by)
        return f"MATCH (a:{kind.src.label})-[x:{kind.type}]->(b:{kind.dst.label}) WHERE a.id = src AND b.id = dst{same}"

    def create(self, kind: Kind, rows: pl.DataFrame) -> None:
        if isinstance(kind, NodeKind):
            self._created[kind.label].append(rows.select(pl.all().name.prefix("a.")))
        else:
            names = {"src": "a.id", "dst": "b.id", **{name: f"r.{name}" for name in kind.properties}}
            self._created[f"{kind.type}_{kind.src.label}_{kind.dst.label}"].append(rows.rename(names))

    def retire(self, kind: NodeKind, keys: pl.DataFrame) -> None:
        # A node cannot change its table, so it stays where it is.
        message = (
            f"{len(keys):,} withdrawn {kind.label} nodes, such as {keys['id'][0]}, stay because your own "
            "relationships hang on them; remove them with DETACH DELETE when those can go"
        )
        warnings.warn(message, CitewalkWarning, stacklevel=2)

    def build(self) -> Path:
        """A new database file with all changes, users' own tables and properties included."""
        built = self._drafts / "built.lbug"
        try:
            # LadybugDB pastes the path into Cypher and expands it as a pattern, so it gets a plain alias.
            with TemporaryDirectory(prefix="citewalk-") as aliases:
                Path(aliases, "drafts").symlink_to(self._drafts)
                self._export_and_import(Path(aliases, "drafts", "export"), built)
        except (QueryError, OSError, pa.ArrowException) as error:
            raise StoreError(f"the new graph cannot be written, so the old one stands ({error})") from None
        return built

    def _export_and_import(self, export: Path, built: Path) -> None:
        self._check_types()
        self.run(f'EXPORT DATABASE "{export}"')
        self._database.close()
        # LadybugDB may abort the process when the disk fills up in a COPY, so the room is tried first.
        new_bytes = sum(rows.estimated_size() for batches in self._created.values() for rows in batches)
        check_room(built, Path(self._database.database_path).stat().st_size + 3 * int(new_bytes) + _SPARE_BYTES)
        while self._created:
            name, batches = self._created.popitem()
            file = export / f"{name}.parquet"
            # Arrow keeps the types of users' own columns as LadybugDB wrote them.
            held, new = parquet.ParquetFile(file).read(), _to_arrow(pl.concat(batches))
            parquet.write_table(pa.concat_tables([held, new], promote_options="permissive"), file)
        with closing(ladybug_io.open_database(built, read_only=False)) as database:
            ladybug_io.run(database, f'IMPORT DATABASE "{export}"')
            ladybug_io.run(database, "CHECKPOINT")

    def _check_types(self) -> None:
        for (table,) in self.run("CALL show_tables() RETURN name").rows:
            literal = json.dumps(table, ensure_ascii=False)  # CALL takes no parameters
            for name, declared in self.run(f"CALL table_info({literal}) RETURN name, type").rows:
                if not _SURVIVES_EXPORT.fullmatch(declared):
                    raise StoreError(
                        f"the embedded store cannot keep {table}.{name} as {declared} without altering its values; "
                        "use numbers, text, dates or lists of them"
                    )


def _to_arrow(rows: pl.DataFrame) -> pa.Table:
    return rows.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())
