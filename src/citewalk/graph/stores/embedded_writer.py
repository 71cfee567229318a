"""Changes to the embedded store, which are made on a scratch copy and end in a new database file.

LadybugDB 0.18.3 returns wrong strings from tables that were deleted from before a checkpoint (its issues 658
and 678). So only a copy that gained rows or had nodes updated is checkpointed. Any other is exported, new rows
are appended to the export, and each table of a fresh file is copied in once.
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
from citewalk.graph.schema import Columns, EdgeKind, Kind, NodeKind
from citewalk.graph.stores import ladybug_io
from citewalk.graph.stores.base import Parameters, Rows, State, Writer
from citewalk.graph.stores.files import check_room, publish

_SURVIVES_EXPORT = re.compile(r"(STRING|BOOL|U?INT(8|16|32|64)|SERIAL|FLOAT|DOUBLE|DATE|TIMESTAMP|UUID|BLOB)(\[\])*")
_SPARE_BYTES = 2**24
# Appending leaves a file up to five times as large, and then a little larger each time, until it is built afresh.
_MOST_APPENDS = 20
_GROWTH = 4
_TYPES = {schema.TEXT: "STRING", schema.INTEGER: "INT64", schema.FLAG: "BOOLEAN", schema.TEXTS: "STRING[]"}


class EmbeddedWriter(Writer):
    batch_rows = 500_000

    def __init__(self, database: ladybug.Database, drafts: Path, parts: Path) -> None:
        self._database, self._drafts, self._parts = database, drafts, parts
        self._created: dict[Kind, list[pl.DataFrame]] = defaultdict(list)
        self._is_new, self._may_append = False, True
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
            "(id STRING PRIMARY KEY, format INT64, revision STRING, manifest STRING, pending STRING, appends INT64)"
        )
        self._is_new = True
        self.save_state(State())

    def save_state(self, state: State) -> None:
        super().save_state(state)
        self.saved = state

    def run(self, cypher: str, parameters: Parameters | None = None) -> Rows:
        return ladybug_io.run(self._database, cypher, parameters)

    def put_part(self, name: str, content: bytes) -> None:
        draft = self._drafts / f"{name}.parquet"
        draft.write_bytes(content)
        publish(draft, self._parts / draft.name)

    def for_each(self, rows: pl.DataFrame, action: str) -> Rows:
        return self.run(f"LOAD FROM $rows {action}", {"rows": _to_arrow(rows)})

    def edit(self, cypher: str, parameters: Parameters) -> Rows:
        self._may_append = False
        return self.run(cypher, parameters)

    def update(self, kind: Kind, rows: pl.DataFrame) -> None:
        self._may_append &= isinstance(kind, NodeKind)
        super().update(kind, rows)

    def delete_edges(self, kind: EdgeKind, keys: pl.DataFrame) -> None:
        self._may_append = False
        super().delete_edges(kind, keys)

    def delete_nodes(self, kind: NodeKind, keys: pl.DataFrame) -> None:
        self._may_append = False
        super().delete_nodes(kind, keys)

    def find(self, kind: Kind) -> str:
        if isinstance(kind, NodeKind):
            return f"MATCH (x:{kind.label} {{id: id}})"
        same = "".join(f" AND x.{name} = {name}" for name in kind.distinguished_by)
        return f"MATCH (a:{kind.src.label})-[x:{kind.type}]->(b:{kind.dst.label}) WHERE a.id = src AND b.id = dst{same}"

    def create(self, kind: Kind, rows: pl.DataFrame) -> None:
        self._created[kind].append(rows)

    def retire(self, kind: NodeKind, keys: pl.DataFrame) -> None:
        # A node cannot change its table, so it stays where it is.
        message = (
            f"{len(keys):,} withdrawn {kind.label} nodes, such as {keys['id'][0]}, stay because your own "
            "relationships hang on them; remove them with DETACH DELETE when those can go"
        )
        warnings.warn(message, CitewalkWarning, stacklevel=2)

    def build(self) -> Path:
        """A new database file with all changes, users' own tables and properties included."""
        scratch, built = Path(self._database.database_path), self._drafts / "built.lbug"
        ((appends,),) = self.run("MATCH (s:CitewalkState) RETURN coalesce(s.appends, 0)").rows
        new_bytes = int(sum(rows.estimated_size() for batches in self._created.values() for rows in batches))
        size = scratch.stat().st_size
        is_small = 4 * new_bytes < size and appends < _MOST_APPENDS
        appending = self._may_append and (self._is_new or is_small)
        self.run(
            "MATCH (s:CitewalkState) SET s.appends = $count",
            {"count": appends + 1 if appending and not self._is_new else 0},
        )
        try:
            # LadybugDB may abort the process when the disk fills up in a COPY, so the room is tried first.
            check_room(built, (_GROWTH if appending and not appends else 1) * size + 3 * new_bytes + _SPARE_BYTES)
            if appending:
                self._append()
                return scratch
            # LadybugDB pastes the path into Cypher and expands it as a pattern, so it gets a plain alias.
            with TemporaryDirectory(prefix="citewalk-") as aliases:
                Path(aliases, "drafts").symlink_to(self._drafts)
                self._export_and_import(Path(aliases, "drafts", "export"), built)
        except (QueryError, OSError, pa.ArrowException) as error:
            raise StoreError(f"the new graph cannot be written, so the old one stands ({error})") from None
        return built

    def _append(self) -> None:
        def copy(kind: Kind) -> tuple[str, Parameters]:
            # The columns are named, because users may have added their own.
            table, names = (kind.label, kind.columns) if isinstance(kind, NodeKind) else (kind.type, kind.properties)
            return f"COPY {table}({', '.join(names)}) FROM $rows", {"rows": _to_arrow(pl.concat(self._created[kind]))}

        ladybug_io.run_together(self._database, (copy(kind) for kind in schema.KINDS if kind in self._created))
        self.run("CHECKPOINT")
        self._database.close()

    def _export_and_import(self, export: Path, built: Path) -> None:
        self._check_types()
        self.run(f'EXPORT DATABASE "{export}"')
        self._database.close()
        while self._created:
            kind, batches = self._created.popitem()
            if isinstance(kind, NodeKind):
                name, names = kind.label, {column: f"a.{column}" for column in kind.columns}
            else:
                name = f"{kind.type}_{kind.src.label}_{kind.dst.label}"
                names = {"src": "a.id", "dst": "b.id", **{column: f"r.{column}" for column in kind.properties}}
            file = export / f"{name}.parquet"
            # Arrow keeps the types of users' own columns as LadybugDB wrote them.
            held, new = parquet.ParquetFile(file).read(), _to_arrow(pl.concat(batches).rename(names))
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
