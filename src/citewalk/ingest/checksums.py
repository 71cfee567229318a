"""Checksums: the SHA-256 that the graph records of each file, and the MD5 that a provider puts beside it."""

import hashlib
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

from citewalk.errors import InputFileError
from citewalk.ingest.records import SourceFile
from citewalk.ingest.sources import File, Opened, listed
from citewalk.ingest.streams import HEAD_BYTES, faults_named

COMPANION = ".md5"
_MD5 = re.compile(r"(?<![\w.])[0-9a-fA-F]{32}(?![\w.])")


class Hashed:
    """A file that is hashed as it is read, since a compressed tar is slow to read twice."""

    def __init__(self, file: File) -> None:
        self._file = file

    def opened(self) -> AbstractContextManager[Opened]:
        return self._file._replace(open_raw=self._open_raw).opened()

    @property
    def whole(self) -> Path:
        """The file, or the workbook that it is a sheet of."""
        return self._file.path.parent if self._file.is_sheet and not self._file.path.is_file() else self._file.path

    def record(self) -> SourceFile:
        """While it is open. What is left of it is read now."""
        if self._file.is_sheet:
            book = self.whole
            with book.open("rb") as raw:
                return SourceFile(book.name, hashlib.file_digest(raw, "sha256").hexdigest(), book.stat().st_size)
        while self._tap.read(HEAD_BYTES):
            pass
        return SourceFile(self._file.path.name, self._tap.digest.hexdigest(), self._file.size)

    @contextmanager
    def _open_raw(self) -> Iterator[IO[bytes]]:
        with self._file.open_raw() as raw:
            self._tap = _Tap(raw)
            yield cast(IO[bytes], self._tap)


class _Tap(io.BufferedIOBase):
    def __init__(self, raw: IO[bytes]) -> None:
        self._raw, self.digest = raw, hashlib.sha256()

    def tell(self) -> int:
        return self._raw.tell()

    def read(self, size: int | None = -1) -> bytes:
        data = self._raw.read(-1 if size is None else size)
        self.digest.update(data)
        return data


def check_file(file: File) -> None:
    """Raise InputFileError if a `NAME.md5` lies beside the file and does not match it."""
    if companion := file.find(_companion_of(file.path)):
        _check(file.path, file.open_raw, companion)


def check_archives(files: Iterable[File]) -> None:
    """The same for the archives and workbooks that hold these files."""
    folders = {file.path if file.is_sheet else file.path.parent for file in files}
    for archive in sorted(filter(Path.is_file, folders.union(*(folder.parents for folder in folders)))):
        if _companion_of(archive).is_file():
            with listed(_companion_of(archive)) as listing:
                _check(archive, partial(io.FileIO, archive), listing.files[0])


def _companion_of(path: Path) -> Path:
    return path.with_name(path.name + COMPANION)


def _check(path: Path, open_raw: Callable[[], AbstractContextManager[IO[bytes]]], companion: File) -> None:
    with companion.opened() as opened:
        sums = [(match[0].lower(), line) for line in opened.head.splitlines() if (match := _MD5.search(line))]
    # A file may have been renamed along with its companion, so a lone line need not name it.
    stated = [digits for digits, line in sums if len(sums) == 1 or path.name in re.split(r"[\s()*/]+", line)]
    if not stated:
        cause = f"this holds no MD5 checksum of {path.name}; download it again, or remove it"
        raise InputFileError(companion.path, None, cause)
    digest = hashlib.md5(usedforsecurity=False)
    with faults_named(path), open_raw() as raw:
        while block := raw.read(HEAD_BYTES):
            digest.update(block)
    if digest.hexdigest() not in stated:
        cause = f"the file does not match the MD5 checksum in {companion.path.name}; download both again"
        raise InputFileError(path, None, cause)
