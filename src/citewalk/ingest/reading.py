"""The wanted records of many files, gathered into tables, and an account of the rest."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from citewalk.errors import abridged
from citewalk.ingest.records import (
    RELEASED,
    TABLES,
    Annotation,
    Batch,
    Citation,
    Gene,
    Mention,
    Paper,
    Record,
    Selection,
    Skip,
)
from citewalk.ingest.selection import NOT_LINKED, OTHER_ORGANISM
from citewalk.ingest.tables import batch_to_table, to_table

_BATCH = 2_000
_NAMED_FILES = 3


@dataclass
class Skipped:
    """How many records of a table were passed over for one reason, and where the first was."""

    table: str
    reason: str
    count: int = 0
    path: Path | None = None
    line: int | None = None

    def __str__(self) -> str:
        line = f", line {self.line}" if self.line else ""
        place = f" (first in {self.path}{line})" if self.path else ""
        return f"{self.table}: skipped {self.count:,}: {self.reason}{place}"


@dataclass
class Reading:
    """All that some files hold."""

    batches: dict[str, list[pl.DataFrame]] = field(default_factory=lambda: defaultdict(list))
    skipped: list[Skipped] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)
    ignored_files: list[Path] = field(default_factory=list)


def ignored_notes(paths: Sequence[Path]) -> list[str]:
    """A sentence for each file that was passed over, or one for all if they are many."""
    if len(paths) <= _NAMED_FILES:
        return [f"ignored {path}: not data that citewalk reads" for path in paths]
    kinds = Counter(path.suffix.lower() or "without a suffix" for path in paths)
    counts = abridged([f"{count:,} {kind}" for kind, count in kinds.most_common()])
    return [f"ignored {len(paths):,} files that are not data that citewalk reads ({counts}), such as {paths[0]}"]


class Gathering:
    """Builds a Reading. Small files share their batches."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.reading = Reading()
        self._pending: dict[tuple[type[Record], str, str], list[Record]] = defaultdict(list)
        self._skipped: dict[tuple[str, str], Skipped] = {}

    def add(self, item: Record | Batch | Skip, source: str, path: Path, name: str) -> None:
        if isinstance(item, Skip):
            self._count(Skipped(item.table, item.reason, item.times, path, item.line))
        elif isinstance(item, Batch):
            self._keep(item.kind, batch_to_table(item, source, name))
        else:
            origin = type(item), source, name if isinstance(item, RELEASED) else ""
            batch = self._pending[origin]
            batch.append(item)
            if len(batch) == _BATCH:
                self._flush(*origin)

    def absorb(self, other: Reading) -> None:
        """Take in what was gathered elsewhere under the same selection."""
        for table, batches in other.batches.items():
            self.reading.batches[table] += batches
        for skipped in other.skipped:
            self._count(skipped)
        self.reading.sources |= other.sources

    def flushed(self) -> Reading:
        for origin in list(self._pending):
            self._flush(*origin)
        return self.reading

    def _flush(self, kind: type[Record], source: str, name: str) -> None:
        self._keep(kind, to_table(kind, self._pending.pop((kind, source, name)), source, name))

    def _keep(self, kind: type[Record], rows: pl.DataFrame) -> None:
        if rule := _rule(kind, self.selection):
            is_wanted, reason = rule
            given, rows = len(rows), rows.filter(is_wanted)
            self._count(Skipped(TABLES[kind], reason, given - len(rows)))
            if len(rows) < given:  # Polars' filter holds on to the text of the rows that it drops
                rows = pl.DataFrame(rows.to_arrow())
        if len(rows):
            self.reading.batches[TABLES[kind]].append(rows)

    def _count(self, skipped: Skipped) -> None:
        if earlier := self._skipped.get((skipped.table, skipped.reason)):
            earlier.count += skipped.count
        elif skipped.count:
            self._skipped[skipped.table, skipped.reason] = skipped
            self.reading.skipped.append(skipped)


def _rule(kind: type[Record], selection: Selection) -> tuple[pl.Expr, str] | None:
    """Which rows are wanted, and why the others are not."""
    if selection.taxa and kind in (Gene, Mention, Annotation):
        return pl.col("taxon").is_in(selection.taxa).fill_null(True), OTHER_ORGANISM
    if selection.pmids is None or kind not in (Paper, Citation):
        return None
    pmids = pl.Series(list(selection.pmids), dtype=pl.Int64).implode()
    if kind is Citation:
        return pl.all_horizontal(pl.col("citing", "cited").is_in(pmids)), NOT_LINKED
    others = (prefix + pl.col(name).str.to_uppercase() for prefix, name in (("PMC:", "pmcid"), ("DOI:", "doi")))
    reasons_to_keep = (
        pl.col("pmid").is_in(pmids).fill_null(True),  # a record without one may yet join a wanted paper
        pl.col("retracts").list.eval(pl.element().struct.field("pmid").is_in(pmids)).list.any(),
        *(other.is_in(selection.other_ids) for other in others if selection.other_ids),
    )
    return pl.any_horizontal(reasons_to_keep).fill_null(False), NOT_LINKED
