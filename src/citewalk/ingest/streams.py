"""Streams of bytes: compression, a look at their start, and faults that name their file."""

import io
import lzma
import math
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from isal import igzip, isal_zlib

from citewalk.errors import InputFileError
from citewalk.ingest.records import FormatError

HEAD_BYTES = 1 << 16
GZIP_MARK = b"\x1f\x8b"
DAMAGE: tuple[type[Exception], ...] = (
    EOFError,
    cast(type[Exception], isal_zlib.error),
    igzip.BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)
MOST_EXPANSION = 200
ALWAYS_ALLOWED_BYTES = 1 << 30


@contextmanager
def faults_named(path: Path, damaged_line: Callable[[], int | None] = lambda: None) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise InputFileError(path, error.line, error.cause) from None
    except DAMAGE as error:
        said = str(error).partition("\n")[0] or "it ends too soon"
        cause = f"the compressed data is cut off or damaged ({said}); download the file again"
        raise InputFileError(path, damaged_line(), cause) from None
    except OSError as error:
        raise InputFileError(path, None, f"cannot be read ({error.strerror or error}); check the path") from None


def gunzipped(stream: BinaryIO) -> BinaryIO:
    return cast(BinaryIO, igzip.open(stream))  # type: ignore[no-untyped-call]


class Allowance:
    """How much a compressed file may still unpack to. A pipe has no size, and no limit."""

    def __init__(self, packed_bytes: int) -> None:
        self._left = max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * packed_bytes) if packed_bytes else math.inf

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            cause = f"this unpacks to over {MOST_EXPANSION} times its size; if you trust it, unpack it yourself"
            raise FormatError(None, cause)


def with_head(stream: BinaryIO, allowance: Allowance) -> tuple[bytes, BinaryIO]:
    """The first bytes of a plain or gzipped stream, and all of it from the start. It never seeks, so pipes work."""
    head = stream.read(HEAD_BYTES)
    if head.startswith(GZIP_MARK):
        stream = gunzipped(io.BufferedReader(_Replayed(head, stream, Allowance(0))))
        head = stream.read(HEAD_BYTES)
    else:
        allowance = Allowance(0)
    if len(head) < HEAD_BYTES:
        return head, io.BytesIO(head)
    return head, io.BufferedReader(_Replayed(head, stream, allowance), HEAD_BYTES)


class _Replayed(io.RawIOBase):
    def __init__(self, head: bytes, rest: BinaryIO, allowance: Allowance) -> None:
        self._head, self._rest, self._allowance = io.BytesIO(head), rest, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)
