"""Lines of text, and lists that people type."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from citewalk.ingest.records import FormatError

_UNDECODABLE = re.compile("[\0\udc80-\udcff]")
NOT_UTF8 = "this is not UTF-8 text; save the file as plain text in UTF-8"


def numbered_lines(stream: BinaryIO) -> Iterator[tuple[int, str]]:
    """Each line with its number, from 1, and its line end."""
    # Bad bytes are let through the decoder so that the error can name their line.
    with io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape") as text:
        for number, line in enumerate(text, 1):
            if ("\0" in line or not line.isascii()) and _UNDECODABLE.search(line):
                raise FormatError(number, NOT_UTF8)
            yield number, line


def read_list(stream: BinaryIO) -> list[str]:
    """One entry a line, without blank lines, a spreadsheet's empty rows or `#` comments."""
    lines = (line.strip() for _, line in numbered_lines(stream))
    return [line for line in lines if line.strip(',;"\t ') and not line.startswith("#")]
