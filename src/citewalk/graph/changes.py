"""The difference between two graphs, and how a store takes it on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import polars as pl

from citewalk.graph.ledger import rows_not_in
from citewalk.graph.schema import EDGE_KINDS, KINDS, NODE_KINDS, Kind, NodeKind
from citewalk.graph.stores.base import Writer
from citewalk.progress import Progress

Tables = Mapping[Kind, pl.DataFrame]


@dataclass(frozen=True)
class Change:
    written: pl.DataFrame  # rows that are new or differ
    removed: pl.DataFrame  # keys
    added: int


def compare(old: Tables, new: Tables) -> dict[Kind, Change]:
    changes = {}
    for kind in KINDS:
        if new[kind] is old[kind]:
            changes[kind] = Change(new[kind].clear(), new[kind].select(kind.key).clear(), added=0)
            continue
        written = rows_not_in(new[kind], old[kind]).sort(kind.key)
        removed = rows_not_in(old[kind].select(kind.key), new[kind].select(kind.key))
        changes[kind] = Change(written, removed, added=len(new[kind]) - len(old[kind]) + len(removed))
    return changes


def apply(writer: Writer, changes: Mapping[Kind, Change], progress: Progress) -> None:
    """Write the changes and touch nothing else.

    This asks the store which nodes it has instead of assuming, so it can be run again after an
    interruption, and on a graph that users have edited.
    """
    total = sum(len(change.written) + len(change.removed) for change in changes.values())
    done = 0

    def in_batches(rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
        nonlocal done
        for batch in rows.iter_slices(writer.batch_rows):
            progress("Writing the graph", done / total)
            yield batch
            done += len(batch)

    def existing(kind: Kind, keys: pl.DataFrame) -> pl.DataFrame:
        return pl.concat(
            [keys.clear(), *(writer.existing(kind, batch) for batch in keys.iter_slices(writer.batch_rows))]
        )

    def write(kind: Kind, rows: pl.DataFrame, held: pl.DataFrame) -> None:
        # What is there is updated, not replaced, so that users' own properties on it stay.
        if len(kind.columns) > len(kind.key):
            for batch in in_batches(rows.join(held, on=kind.key, how="semi", maintain_order="left")):
                writer.update(kind, batch)
        for batch in in_batches(rows_not_in(rows, held)):
            writer.create(kind, batch)

    before: dict[NodeKind, pl.Series] = {}
    after: dict[NodeKind, pl.Series] = {}
    for node in NODE_KINDS:
        held = existing(node, _ids_in_use(node, changes).to_frame("id"))
        write(node, changes[node].written, held)
        before[node], after[node] = held["id"], pl.concat([held["id"], changes[node].written["id"]])

    for edge in EDGE_KINDS:
        written = _between(changes[edge].written, after[edge.src], after[edge.dst])
        write(edge, written, existing(edge, _between(written.select(edge.key), before[edge.src], before[edge.dst])))
        for batch in in_batches(changes[edge].removed):
            writer.delete_edges(edge, batch)

    for node in NODE_KINDS:
        for batch in in_batches(changes[node].removed):
            writer.delete_nodes(node, batch)


def _ids_in_use(node: NodeKind, changes: Mapping[Kind, Change]) -> pl.Series:
    ids = [changes[node].written["id"]]
    ids += [changes[edge].written[end] for edge in EDGE_KINDS for end, kind in edge.ends.items() if kind is node]
    return pl.concat(ids).unique()


def _between(edges: pl.DataFrame, sources: pl.Series, targets: pl.Series) -> pl.DataFrame:
    return edges.filter(pl.col("src").is_in(sources.implode()), pl.col("dst").is_in(targets.implode()))
