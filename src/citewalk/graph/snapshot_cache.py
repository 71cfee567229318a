"""Export a store's snapshot, and keep it on disk for as long as the store's revision stands."""

import shutil
import warnings
from pathlib import Path

import numpy as np
import polars as pl

from citewalk.errors import CitewalkWarning, StoreError
from citewalk.graph import schema
from citewalk.graph.folding import fold_column
from citewalk.graph.snapshot import RELATIONS, UNDATED, Relation, Snapshot
from citewalk.graph.stores.base import Store
from citewalk.graph.stores.files import locked, publish
from citewalk.progress import Progress

_VERSION = 4
_ATTEMPTS = 3
_NODE_COLUMNS = {
    schema.AUTHOR: ("id", "name", "last_name", "initials", "forenames", "spellings", "orcids", "other_ids"),
    schema.PAPER: ("id", "pmid", "pmcid", "doi", "year", "retracted", "retracted_year"),
    schema.GENE: ("id", "symbol", "systematic_name", "aliases", "secondary_ids", "description"),
    schema.TERM: ("id", "name", "alt_ids"),
}
_EDGE_KINDS = {
    "wrote": schema.WROTE,
    "mentions": schema.MENTIONS,
    "cites": schema.CITES,
    "relates-to": schema.RELATES_TO,
    "annotated-with": schema.ANNOTATED_WITH,
}


def current_snapshot(store: Store, progress: Progress) -> tuple[str, Snapshot]:
    """The store's revision and its snapshot."""
    for _ in range(_ATTEMPTS):
        revision = store.revision()
        folder = store.snapshot_folder / f"v{_VERSION}-{revision}"
        try:
            return revision, _read(folder)
        except (OSError, ValueError, EOFError, pl.exceptions.PolarsError):
            pass  # not there yet, or damaged: either way the store has the truth
        if store.is_unfinished():
            raise StoreError(
                f"a load into {store.name} is still running or was interrupted; "
                "wait for it, or run that `citewalk ingest` again"
            )
        progress("Indexing the graph for walks", 0.0)
        snapshot = _export(store)
        if store.revision() == revision:
            _write(snapshot, folder, progress)
            return revision, snapshot
    raise StoreError(f"{store.name} keeps changing while it is read; try again when the loads have ended")


def _export(store: Store) -> Snapshot:
    nodes = {}
    for kind, names in _NODE_COLUMNS.items():
        cypher = f"{kind.match} RETURN {', '.join(f'n.{name}' for name in names)}"
        nodes[kind.name] = store.read_table(cypher, {name: kind.columns[name] for name in names}).sort("id")
    # Nodes that users made with Cypher may lack these.
    nodes["genes"] = nodes["genes"].with_columns(symbol=pl.coalesce("symbol", "systematic_name", "id"))
    authors = nodes["authors"].with_columns(name=pl.coalesce("name", "id"))
    nodes["authors"] = authors.with_columns(folded=fold_column(authors["name"]))
    edges = {name: _dated_edges(store, kind, nodes) for name, kind in _EDGE_KINDS.items()}
    # A consortium that closes a byline heads no lab.
    people = edges["wrote"].filter(~pl.col("src").str.starts_with("GROUP:"))
    edges["wrote-first"] = people.filter(pl.col("position") == pl.col("position").min().over("row_dst"))
    edges["wrote-last"] = people.filter(pl.col("position") == pl.col("position").max().over("row_dst"))
    return Snapshot(nodes, {name: _relation(edges[name], len(nodes[ends[0]])) for name, ends in RELATIONS.items()})


def _dated_edges(store: Store, kind: schema.EdgeKind, nodes: dict[str, pl.DataFrame]) -> pl.DataFrame:
    properties = [name for name in ("year", "position") if name in kind.properties]
    values = ", ".join(["a.id", "b.id", *(f"r.{name}" for name in properties)])
    columns = {name: kind.columns[name] for name in ("src", "dst", *properties)}
    edges = store.read_table(f"{kind.match} AND a <> b RETURN {values}", columns)
    # An edge is dated by itself or by the later of its papers.
    for end, node in kind.ends.items():
        table = nodes[node.name].select(pl.col("^(id|year)$").name.suffix(f"_{end}"))
        edges = edges.join(table.with_row_index(f"row_{end}"), left_on=end, right_on=f"id_{end}")
    return edges.with_columns(
        year=pl.max_horizontal(pl.col("^year.*$").fill_null(UNDATED)).clip(0, UNDATED).cast(pl.Int16)
    )


def _relation(edges: pl.DataFrame, source_count: int) -> Relation:
    edges = edges.group_by("row_src", "row_dst").agg(pl.col("year").min()).sort("row_src", "row_dst")
    indptr = np.searchsorted(edges["row_src"].to_numpy(), np.arange(source_count + 1))
    return Relation(indptr.astype(np.int32), edges["row_dst"].to_numpy().astype(np.int32), edges["year"].to_numpy())


def _read(folder: Path) -> Snapshot:
    relations = {
        name: Relation(*(np.load(folder / f"{name}.{part}.npy", mmap_mode="r") for part in Relation._fields))
        for name in RELATIONS
    }
    nodes = {kind.name: pl.read_ipc((folder / f"{kind.name}.arrow").read_bytes()) for kind in _NODE_COLUMNS}
    return Snapshot(nodes, relations)


def _write(snapshot: Snapshot, folder: Path, progress: Progress) -> None:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with locked(folder.parent / "lock", progress):
            draft = folder.parent / "draft"
            for old in (draft, *folder.parent.glob("v*-*")):
                shutil.rmtree(old, ignore_errors=True)
            draft.mkdir()
            for name, table in snapshot.nodes.items():
                with (draft / f"{name}.arrow").open("wb") as file:
                    table.rechunk().write_ipc(file)
            for name, relation in snapshot.relations.items():
                for part, array in relation._asdict().items():
                    np.save(draft / f"{name}.{part}.npy", array)
            publish(draft, folder)
    except OSError as error:
        message = f"cannot keep the snapshot in {folder.parent} ({error.strerror}), so each run will build it again"
        warnings.warn(message, CitewalkWarning, stacklevel=2)
