"""Lines and blocks of text."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from citewalk.ingest.records import FormatError

_UNDECODABLE = re.compile("[\0\udc80-\udcff]")
_BLOCK_ENDS = ("\n\n", "\n", ". ", " ")
LONGEST_LINE = 100_000_000
NOT_UTF8 = "this is not UTF-8 text; save the file as plain text in UTF-8"


def numbered_lines(stream: BinaryIO, longest: int = LONGEST_LINE) -> Iterator[tuple[int, str]]:
    """Each line with its number, from 1, and its line end."""
    with _decoded(stream) as text:
        for number, line in enumerate(iter(partial(text.readline, longest + 1), ""), 1):
            if ("\0" in line or not line.isascii()) and _UNDECODABLE.search(line):
                raise FormatError(number, NOT_UTF8)
            if len(line) > longest and line[-1] != "\n":
                raise FormatError(number, f"this line has over {longest:,} characters; break it into several")
            yield number, line


def text_blocks(stream: BinaryIO, size: int = 1 << 20) -> Iterator[tuple[int, str]]:
    """The text in blocks of under twice the size, each with its first line's number.

    A block ends after a blank line where it can, or else after a line, a sentence or a word.
    """
    number, rest = 1, ""
    with _decoded(stream) as text:
        while block := rest + (fresh := text.read(size)):
            if len(fresh) == size:
                cut = next((at + len(end) for end in _BLOCK_ENDS if (at := block.rfind(end, len(rest))) >= 0), None)
                block, rest = block[:cut], block[cut:] if cut else ""
            else:
                rest = ""
            if ("\0" in block or not block.isascii()) and (fault := _UNDECODABLE.search(block)):
                raise FormatError(number + block.count("\n", 0, fault.start()), NOT_UTF8)
            yield number, block
            number += block.count("\n")


def whole_text(stream: BinaryIO) -> str:
    """With its line ends as they are."""
    data = stream.read()
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FormatError(data.count(b"\n", 0, error.start) + 1, NOT_UTF8) from None


def _decoded(stream: BinaryIO) -> io.TextIOWrapper:
    # Bad bytes are let through the decoder so that the error can name their line.
    return io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")


def read_list(stream: BinaryIO) -> list[str]:
    """One entry a line, without blank lines, a spreadsheet's empty rows or `#` comments."""
    lines = (line.strip() for _, line in numbered_lines(stream))
    return [line for line in lines if line.strip(',;"\t ') and not line.startswith("#")]
