"""Open files, tell their format from their content, and stream their records into tables."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import polars as pl
from isal import igzip

from citewalk.errors import InputFileError
from citewalk.ingest.formats import FORMATS
from citewalk.ingest.records import TABLES, Batch, FormatError, Record, Selection, Skip
from citewalk.ingest.streams import DAMAGE, GZIP_MARK, HEAD_BYTES, faults_named, gunzipped
from citewalk.ingest.tables import to_table
from citewalk.ingest.text import NOT_UTF8
from citewalk.progress import Progress, no_progress

_BATCH = 2_000


@dataclass
class Skipped:
    """How many records of a table were passed over for one reason, and where the first was."""

    table: str
    reason: str
    count: int = 0
    path: Path | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = f" (first in {self.path}, line {self.line})" if self.path else ""
        return f"{self.table}: skipped {self.count:,}: {self.reason}{place}"


@dataclass
class Reading:
    """All that some files hold."""

    batches: dict[str, list[pl.DataFrame]] = field(default_factory=lambda: defaultdict(list))
    skipped: list[Skipped] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)
    ignored_files: list[Path] = field(default_factory=list)


class _UnknownFormatError(InputFileError):
    pass


def read_files(
    paths: Iterable[Path],
    progress: Progress = no_progress,
    taxa: Iterable[int] = (),
    wanted_pmids: Callable[[Reading], frozenset[int]] | None = None,
) -> Reading:
    """Read files and folders whole, or raise InputFileError. A folder may hold other files too.

    `wanted_pmids` is given what all other files hold, before any literature is read.
    """
    reading = Reading()
    for path in paths:
        if not path.is_dir():
            _read_file(path, reading, progress)
            continue
        inside = [file for file in sorted(path.rglob("[!.]*")) if file.is_file()]
        ignored = []
        for file in inside:
            try:
                _read_file(file, reading, progress)
            except _UnknownFormatError:
                ignored.append(file)
        if ignored == inside:
            raise InputFileError(path, None, "this folder holds no PubMed XML, SGD, OBO or GAF file")
        reading.ignored_files += ignored
    return reading


@contextmanager
def opened(path: Path) -> Iterator[tuple[BinaryIO, Callable[[], float]]]:
    """A plain or gzipped file as a stream, and the share read so far. Faults get the file's name."""
    with faults_named(path, lambda: _readable_lines(path) + 1), path.open("rb") as raw:
        size = path.stat().st_size
        stream = gunzipped(raw) if raw.peek(2).startswith(GZIP_MARK) else raw
        yield stream, lambda: raw.tell() / size if size and raw.seekable() else 0.0


def _readable_lines(path: Path) -> int:
    lines = 0
    try:
        with igzip.open(path) as stream:  # type: ignore[no-untyped-call]
            while block := stream.read1(256):
                lines += block.count(b"\n")
    except DAMAGE:
        pass
    return lines


def _read_file(path: Path, reading: Reading, progress: Progress) -> None:
    with opened(path) as (stream, share_read):
        if not path.is_file():
            raise FormatError(None, "this is a pipe or a device; save the data as a file and give its path")
        head = stream.read(HEAD_BYTES).decode("utf-8-sig", errors="replace")
        stream.seek(0)
        form = next((form for form in FORMATS if form.recognises(head)), None)
        if form is None:
            raise _UnknownFormatError(path, 1, _describe_unknown(head))
        reading.sources.add(form.source)
        stage = f"Reading {path.name}"
        progress(stage, 0.0)

        pending: dict[type[Record], list[Record]] = defaultdict(list)
        skipped: dict[str, Skipped] = {}

        def flush(kind: type[Record]) -> None:
            reading.batches[TABLES[kind]].append(to_table(kind, pending.pop(kind), form.source))

        for record in form.read(stream, head, Selection()):
            if isinstance(record, Skip):
                if record.reason not in skipped:
                    skipped[record.reason] = Skipped(record.table, record.reason, 0, path, record.line)
                skipped[record.reason].count += record.times
                continue
            if isinstance(record, Batch):
                reading.batches[TABLES[record.kind]].append(record.rows.with_columns(source=pl.lit(form.source)))
                continue
            batch = pending[type(record)]
            batch.append(record)
            if len(batch) == _BATCH:
                flush(type(record))
                progress(stage, share_read())
        for kind in list(pending):
            flush(kind)
        reading.skipped += skipped.values()


def _describe_unknown(head: str) -> str:
    known = "citewalk reads PubMed XML, SGD_features.tab, gene_literature.tab, OBO and GAF 2, plain or gzipped"
    if not head.strip():
        return "the file is empty; download it again"
    if head.startswith("PK\x03\x04"):
        return "this is a zip archive or a workbook; unpack it, or save the sheet as tab-separated text"
    if "\0" in head:
        return NOT_UTF8
    if head.lstrip().startswith("<") and (root := re.search(r"<([A-Za-z][\w:.-]*)", head)):
        kinds = {"html": "an HTML page", "article": "PMC's JATS XML", "pmc-articleset": "PMC's JATS XML"}
        return f"this is {kinds.get(root[1].lower(), f'XML with the root <{root[1]}>')}; {known}"
    return f"no row has the columns, in the order, of a known format; {known}"
