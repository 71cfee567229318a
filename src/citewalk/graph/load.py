"""A load: check all files, store their records, and bring the graph in line with all records."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from citewalk.errors import OptionError, StoreError
from citewalk.graph.changes import Change, apply, compare
from citewalk.graph.derive import Derived, Waiting, derive
from citewalk.graph.ledger import Ledger
from citewalk.graph.schema import KINDS, Kind
from citewalk.graph.stores.base import Manifest, State, Store, Writer
from citewalk.ingest.files import Reading, Skipped, read_files
from citewalk.progress import Progress


@dataclass(frozen=True)
class LoadCounts:
    """What a load did to one kind of node or edge. `skipped` counts records, repeats included."""

    added: int
    changed: int
    removed: int
    skipped: int
    waiting: int
    total: int


@dataclass(frozen=True)
class LoadReport:
    counts: dict[str, LoadCounts]
    skipped: list[Skipped]
    waiting: list[Waiting]
    ignored_files: list[Path]

    @property
    def changed_graph(self) -> bool:
        return any(row.added or row.changed or row.removed for row in self.counts.values())

    @property
    def notes(self) -> list[str]:
        """Why records were skipped and what links wait for, as sentences."""
        ignored = (f"ignored {path}: not in a format that citewalk reads" for path in self.ignored_files)
        return [*map(str, self.skipped), *map(str, self.waiting), *ignored]

    def to_frame(self) -> pl.DataFrame:
        return pl.DataFrame([{"item": item, **vars(counts)} for item, counts in self.counts.items()])


def load(store: Store, paths: Iterable[Path], replace: Collection[str], progress: Progress) -> LoadReport:
    store.check_writable()
    reading = read_files(paths, progress)
    if absent := set(replace) - reading.sources:
        raise OptionError(
            f"cannot replace {', '.join(sorted(absent))}: the files given are from "
            f"{', '.join(sorted(reading.sources))}; name one of these, so that no source is emptied"
        )
    with store.writer(progress) as writer:
        progress("Merging records", 0.0)
        old, old_graph, last_finished = _finished_ledger(writer, progress)
        new, repeated = old.extended(writer, reading.batches, replace)
        new_graph = old_graph if new.manifest == old.manifest else derive(new.tables)
        changes = compare(old_graph.tables, new_graph.tables)
        if new_graph is not old_graph:
            _commit(writer, old.manifest, new.manifest, changes, progress)
    if last_finished is not old_graph:
        changes = compare(last_finished.tables, new_graph.tables)
    return _report(reading, repeated, changes, new_graph)


def restore(store: Store, progress: Progress) -> None:
    """Write again everything that the records imply. What users added with Cypher stays."""
    with store.existing_writer(progress) as writer:
        ledger, graph, _ = _finished_ledger(writer, progress)
        if not ledger.manifest:
            raise StoreError(f"{store.name} has no stored records to restore from; run `citewalk ingest`")
        nothing = Ledger.read(writer, {})
        changes = compare(derive(nothing.tables).tables, graph.tables)
        _commit(writer, nothing.manifest, ledger.manifest, changes, progress)


def _finished_ledger(writer: Writer, progress: Progress) -> tuple[Ledger, Derived, Derived]:
    """Complete a load that was interrupted. Gives the records, their graph, and the graph before that load."""
    state = writer.state()
    ledger = Ledger.read(writer, state.manifest)
    graph = derive(ledger.tables)
    if state.pending is None:
        return ledger, graph, graph
    target = Ledger.read(writer, state.pending)
    target_graph = derive(target.tables)
    _commit(writer, state.manifest, state.pending, compare(graph.tables, target_graph.tables), progress)
    return target, target_graph, graph


def _commit(writer: Writer, old: Manifest, new: Manifest, changes: dict[Kind, Change], progress: Progress) -> None:
    writer.save_state(State(old, pending=new))
    apply(writer, changes, progress)
    writer.save_state(State(new))


def _report(reading: Reading, repeated: dict[str, int], changes: dict[Kind, Change], graph: Derived) -> LoadReport:
    repeats = [Skipped(table, "already loaded, or repeated", count) for table, count in repeated.items() if count]
    skipped = reading.skipped + repeats
    counts = {
        kind.name: LoadCounts(
            added=changes[kind].added,
            changed=len(changes[kind].written) - changes[kind].added,
            removed=len(changes[kind].removed),
            skipped=sum(skip.count for skip in skipped if skip.table == kind.name),
            waiting=sum(links.count for links in graph.waiting if links.kind == kind.name),
            total=len(graph.tables[kind]),
        )
        for kind in KINDS
    }
    return LoadReport(counts, skipped, graph.waiting, reading.ignored_files)
