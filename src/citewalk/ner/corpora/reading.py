"""Stream the documents of files, folders and archives."""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from citewalk.errors import CitewalkWarning, InputFileError, abridged
from citewalk.ingest.sources import File, Listing, Opened, listed
from citewalk.ner.corpora import bc2gm, conll, layout, plain, table
from citewalk.ner.corpora.formats import UNLABELLED, Reader, UnknownFormatError, reader_for
from citewalk.ner.corpora.spans import OffsetCheck
from citewalk.progress import Progress, no_progress
from citewalk.text.document import Document

PathLike = str | os.PathLike[str]

_PROSE_SUFFIXES = ("", ".txt", ".text", ".md")
_CHARACTERS_A_REPORT = 1 << 18
_UNKNOWN = "in no format that citewalk reads"
_BESIDE_LABELS = "of plain text beside labelled files"
_LIKELY_COPIES = "of CoNLL beside standoff or BC2GM files, as likely copies"


class Found(NamedTuple):
    document: Document
    path: Path
    may_have_labels: bool


def read_documents(paths: PathLike | Iterable[PathLike], progress: Progress = no_progress) -> Iterator[Document]:
    """The documents of files, folders, archives, folders in archives, or `-` for standard input."""
    for found in find_documents(as_paths(paths), progress):
        yield found.document


def as_paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def find_documents(paths: list[Path], progress: Progress) -> Iterator[Found]:
    reading = _Reading(progress)
    for path in paths:
        # A shell's `corpus/*` names these too.
        if len(paths) > 1 and layout.is_side_file(path.name) and path.is_file():
            reading.passed_over["that only go with a corpus"].append(path)
            continue
        with listed(path) as listing:
            yield from reading.documents(path, listing)
    reading.warn()


class _Reading:
    def __init__(self, progress: Progress) -> None:
        self.passed_over: dict[str, list[Path]] = defaultdict(list)
        self._progress = progress
        self._check = OffsetCheck()
        self._paired: set[Path] = set()
        self._stage, self._bytes_done, self._bytes = "", 0, 1

    def documents(self, path: Path, listing: Listing) -> Iterator[Found]:
        entries = layout.entries(listing)
        self._stage = f"Reading {path.name}"
        self._bytes_done, self._bytes = 0, sum(entry.file.size for entry in entries) or 1
        self._progress(self._stage, 0.0)
        if listing.is_folder:
            yield from self._folder(path, listing, entries)
        else:
            for file, reader in filter(self._is_new, entries):
                with file.opened() as opened:
                    yield from self._read(file, opened, reader or reader_for(file, opened.head))
        self._progress(self._stage, 1.0)

    def _is_new(self, entry: layout.Entry) -> bool:
        """A text and its labels may both be named."""
        if entry.reader is None:
            return True
        is_new = entry.file.path not in self._paired
        self._paired.add(entry.file.path)
        return is_new

    def _folder(self, path: Path, listing: Listing, entries: list[layout.Entry]) -> Iterator[Found]:
        has_original = any(entry.reader for entry in entries) or any(file.name == bc2gm.GOLD for file in listing.files)
        has_labels, count, prose = False, 0, []
        for file, reader in entries:
            with file.opened() as opened:
                reader = reader or self._reader_in_folder(file, opened.head, has_original)
                if reader is plain.read or reader is table.read:
                    prose.append((file, reader))
                elif reader:
                    count += 1
                    for found in self._read(file, opened, reader):
                        has_labels = has_labels or bool(found.document.mentions)
                        yield found
        if not count and not prose:
            raise InputFileError(path, None, "this holds no file of documents; give a corpus, XML or `.txt` files")
        if has_labels:
            self.passed_over[_BESIDE_LABELS] += [file.path for file, _ in prose]
            return
        for file, reader in prose:
            with file.opened() as opened:
                yield from self._read(file, opened, reader)

    def _reader_in_folder(self, file: File, head: str, has_original: bool) -> Reader | None:
        try:
            reader = reader_for(file, head)
        except UnknownFormatError:
            reader = None
        if reader is None or (reader is plain.read and file.suffix not in _PROSE_SUFFIXES):
            self.passed_over[_UNKNOWN].append(file.path)
        elif reader is conll.read and has_original:
            self.passed_over[_LIKELY_COPIES].append(file.path)
        else:
            return reader
        return None

    def _read(self, file: File, opened: Opened, reader: Reader) -> Iterator[Found]:
        report = partial(self._progress, self._stage)
        may_have_labels, unreported = reader not in UNLABELLED, 0
        self._check.begin(file.path)
        for document in reader(file, opened, self._check):
            yield Found(document, file.path, may_have_labels)
            unreported += len(document.text)
            if unreported > _CHARACTERS_A_REPORT:
                report((self._bytes_done + opened.share_read() * file.size) / self._bytes)
                unreported = 0
        self._check.judge()
        self._bytes_done += file.size
        report(self._bytes_done / self._bytes)

    def warn(self) -> None:
        messages = [
            f"passed over files {reason}: {abridged([str(path) for path in paths], 2)}"
            + ("" if reason == _UNKNOWN else "; name one alone to read it")
            for reason, paths in self.passed_over.items()
            if paths
        ]
        for message in filter(None, [*messages, self._check.summary()]):
            warnings.warn(message, CitewalkWarning, stacklevel=4)
