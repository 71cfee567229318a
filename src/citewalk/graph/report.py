"""What a load did."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from citewalk.errors import abridged
from citewalk.graph.changes import Change
from citewalk.graph.ledger import Merge, rows_not_in
from citewalk.graph.links import Part, Waiting
from citewalk.graph.schema import KINDS, PAPER, Kind
from citewalk.ingest.files import Reading, Skipped, ignored_notes

REPEATED = "already loaded, or repeated"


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
    retracted: list[str]
    """The papers that this load added as retracted, or showed to be."""
    notes: list[str]
    """All that the counts do not say, as sentences."""

    @property
    def changed_graph(self) -> bool:
        return any(row.added or row.changed or row.removed for row in self.counts.values())

    def to_frame(self) -> pl.DataFrame:
        return pl.DataFrame([{"item": item, **vars(counts)} for item, counts in self.counts.items()])


def load_report(
    reading: Reading, merges: Mapping[str, Merge], changes: Mapping[Kind, Change], old: Part, new: Part
) -> LoadReport:
    unidentified = int(merges["papers"].new["references_without_id"].sum())
    more = [Skipped("citations", "the reference has no PMID, DOI or PMC id", unidentified)]
    more += [Skipped(table, REPEATED, merges[table].repeated) for table in merges if table != "files"]
    skipped = reading.skipped + [skip for skip in more if skip.count]
    counts = {
        kind.name: LoadCounts(
            added=changes[kind].added,
            changed=len(changes[kind].written) - changes[kind].added,
            removed=len(changes[kind].removed),
            skipped=sum(skip.count for skip in skipped if skip.table == kind.name),
            waiting=sum(links.count for links in new.waiting if links.kind == kind.name),
            total=len(new.tables[kind]),
        )
        for kind in KINDS
    }
    retracted = sorted(_retracted(new) - _retracted(old))
    notes = [*map(str, skipped), *map(str, new.waiting), *new.notes]
    if retracted:
        notes.append(f"papers: {len(retracted):,} retracted, so left out of recommendations: {abridged(retracted)}")
    given = pl.concat([old.tables[PAPER].select("id"), merges["papers"].new.select("id")]).unique()
    gone = rows_not_in(given, new.tables[PAPER].select("id"))["id"]
    if deleted := gone.filter(gone.is_in(merges["deletions"].table["id"].implode())).sort().to_list():
        notes.append(f"papers: {len(deleted):,} deleted by PubMed: {abridged(deleted)}")
    notes += _rival_rows(merges["genes"])
    notes += ignored_notes(reading.ignored_files)
    return LoadReport(counts, skipped, new.waiting, retracted, notes)


def _rival_rows(genes: Merge) -> list[str]:
    """Without dates, a corrected row does not outrank the one that it corrects."""
    earlier = rows_not_in(genes.held, genes.retired).filter(pl.col("revised").is_null())
    rivals = rows_not_in(genes.new, earlier.drop("file")).join(earlier, on=["id", "source"], how="semi")
    return [
        f"genes: {count:,} differ from earlier rows, and the fuller row wins; for the new ones, add --replace {source}"
        for source, count in rivals["source"].value_counts().sort("source").rows()
    ]


def _retracted(graph: Part) -> set[str]:
    return set(graph.tables[PAPER].filter("retracted")["id"])
