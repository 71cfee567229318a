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

    def in_batches(rows: pl.DataFrame, counted: bool = True) -> Iterator[pl.DataFrame]:
        nonlocal done
        for batch in rows.iter_slices(writer.batch_rows):
            progress("Writing the graph", done / total)
            yield batch
            done += len(batch) * counted

    before: dict[NodeKind, pl.Expr] = {}
    after: dict[NodeKind, pl.Expr] = {}
    for node in NODE_KINDS:
        written = changes[node].written
        before[node] = pl.lit(writer.existing(node, _ids_in_use(node, changes)).implode())
        after[node] = before[node].list.concat(pl.lit(written["id"].implode()))
        for batch in in_batches(written.filter(pl.col("id").is_in(before[node]))):
            writer.update_nodes(node, batch)
        for batch in in_batches(written.filter(~pl.col("id").is_in(before[node]))):
            writer.create_nodes(node, batch)

    for edge in EDGE_KINDS:
        change = changes[edge]
        # An edge between two nodes that were there may be there too, and must not be doubled.
        stale = pl.concat([change.removed, change.written.select(edge.key)])
        for batch in in_batches(_between(stale, before[edge.src], before[edge.dst]), counted=False):
            writer.delete_edges(edge, batch)
        done += len(change.removed)
        for batch in in_batches(_between(change.written, after[edge.src], after[edge.dst])):
            writer.create_edges(edge, batch)

    for node in NODE_KINDS:
        for batch in in_batches(changes[node].removed):
            writer.delete_nodes(node, batch)


def _ids_in_use(node: NodeKind, changes: Mapping[Kind, Change]) -> pl.Series:
    ids = [changes[node].written["id"]]
    for edge in EDGE_KINDS:
        ends = [end for end, kind in (("src", edge.src), ("dst", edge.dst)) if kind is node]
        ids += [rows[end] for end in ends for rows in (changes[edge].written, changes[edge].removed)]
    return pl.concat(ids).unique()


def _between(edges: pl.DataFrame, sources: pl.Expr, targets: pl.Expr) -> pl.DataFrame:
    return edges.filter(pl.col("src").is_in(sources), pl.col("dst").is_in(targets))
