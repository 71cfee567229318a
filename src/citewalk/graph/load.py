"""A load: check all files, store their records, and bring the graph in line with all records."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import polars as pl

from citewalk.errors import OptionError, StoreError
from citewalk.graph.changes import Change, apply, compare
from citewalk.graph.derive import Derivation, linked_papers
from citewalk.graph.ledger import Ledger, Replacing
from citewalk.graph.links import Part
from citewalk.graph.report import LoadReport, load_report
from citewalk.graph.schema import Kind
from citewalk.graph.stores.base import Manifest, State, Store, Writer
from citewalk.ingest.files import Reading, read_files
from citewalk.progress import Progress


def load(
    store: Store,
    paths: Iterable[Path],
    replacing: Replacing,
    taxa: Iterable[int],
    linked_only: bool,
    progress: Progress,
) -> LoadReport:
    store.check_writable()
    derive = Derivation(store.snapshot_folder)
    with ThreadPoolExecutor(1) as thread:
        held = thread.submit(_prepared, store, derive)
        reading = read_files(paths, progress, taxa, partial(_wanted_papers, held, replacing) if linked_only else None)
    _check_replacements(reading, replacing)
    with store.writer(progress) as writer:
        progress("Merging records", 0.0)
        old, old_graph, last_finished = _finished_ledger(store, writer, held.result(), derive, progress)
        if unknown := set(replacing.kept_files).difference(old.tables["files"]["name"]):
            raise OptionError(f"cannot keep {', '.join(sorted(unknown))}; give a name that `citewalk sources` lists")
        merges = old.merged(reading.batches, replacing)
        reading.batches.clear()
        new = old.stored(writer, merges)
        new_graph = derive(new.tables)
        changes = compare(old_graph.tables, new_graph.tables)
        if new.manifest != old.manifest:
            _commit(writer, old.manifest, new.manifest, changes, progress)
    if last_finished is not old_graph:
        changes = compare(last_finished.tables, new_graph.tables)
    return load_report(reading, merges, changes, last_finished, new_graph)


def restore(store: Store, progress: Progress) -> None:
    """Write again everything that the records imply. What users added with Cypher stays."""
    with store.existing_writer(progress) as writer:
        nothing = Ledger.read(store.get_part, {})
        ledger, graph, _ = _finished_ledger(store, writer, nothing, Derivation(store.snapshot_folder), progress)
        if not ledger.manifest:
            raise StoreError(f"{store.name} has no stored records to restore from; run `citewalk ingest`")
        changes = compare(Derivation()(nothing.tables).tables, graph.tables)
        _commit(writer, nothing.manifest, ledger.manifest, changes, progress)


def source_files(store: Store) -> pl.DataFrame:
    """The files whose records the graph reflects."""
    store.revision()
    files = Ledger.read(store.get_part, {"files": store.state().manifest.get("files", [])}).tables["files"]
    return files.select("source", "name", "size", "sha256").sort(pl.all())


def _check_replacements(reading: Reading, replacing: Replacing) -> None:
    # An empty file of corrections is the way to withdraw them all.
    tables = (batches for table, batches in reading.batches.items() if table != "files")
    filled = {batch["source"][0] for batches in tables for batch in batches} | (reading.sources & {"corrections"})
    if absent := set(replacing.sources) - filled:
        raise OptionError(
            f"cannot replace {', '.join(sorted(absent))}, as that would empty it: "
            f"the files given hold records of {', '.join(sorted(filled)) or 'no source'}"
        )


def _prepared(store: Store, derive: Derivation) -> Ledger:
    """The stored records, with their graph ready in `derive`. It takes no lock, so they may be outdated when used."""
    manifest = store.state().manifest
    try:
        ledger = Ledger.read(store.get_part, manifest)
    except StoreError:
        if store.state().manifest == manifest:
            raise
        return _prepared(store, derive)
    derive(ledger.tables)
    return ledger


def _wanted_papers(held: Future[Ledger], replacing: Replacing, others: Reading) -> frozenset[int | str]:
    merges = held.result().merged(
        others.batches, replacing._replace(sources=list(others.sources & set(replacing.sources)))
    )
    wanted = linked_papers({name: merge.table for name, merge in merges.items()})
    if not wanted:
        raise OptionError(
            "--linked-only would keep no paper, as none is linked to a gene; "
            "load genes and their links, such as SGD_features.tab and gene_literature.tab, first or in this run"
        )
    return wanted


def _finished_ledger(
    store: Store, writer: Writer, held: Ledger, derive: Derivation, progress: Progress
) -> tuple[Ledger, Part, Part]:
    """Complete a load that was interrupted. Gives the records, their graph, and the graph before that load."""
    state = writer.state()
    ledger = held if held.manifest == state.manifest else Ledger.read(store.get_part, state.manifest)
    graph = derive(ledger.tables)
    if state.pending is None:
        return ledger, graph, graph
    target = Ledger.read(store.get_part, state.pending)
    target_graph = derive(target.tables)
    _commit(writer, state.manifest, state.pending, compare(graph.tables, target_graph.tables), progress)
    return target, target_graph, graph


def _commit(writer: Writer, old: Manifest, new: Manifest, changes: dict[Kind, Change], progress: Progress) -> None:
    writer.save_state(State(old, pending=new))
    apply(writer, changes, progress)
    writer.save_state(State(new))
