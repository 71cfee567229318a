"""Rows of a table whose columns are known by their headings."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from citewalk.ingest.records import FormatError
from citewalk.ingest.sources import Opened
from citewalk.ingest.text import numbered_lines

LONGEST_HEADER = 4_000
_MISSING = ("NA", "N/A", "#N/A", "NULL", "NaN")
# A TSV that no spreadsheet wrote leaves a title such as `"Foam" genes` as it is.
_OPENS_WITH_QUOTATION = re.compile(r'(?<![^\t])"[^"\t]+"[^"\t\n][^\t\n]*')


class Header(NamedTuple):
    line: int
    separator: str
    keys: list[str]


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def rows_below(opened: Opened, header: Header) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line that it starts on, since a quoted cell may hold line breaks."""
    lines = (line for _, line in islice(numbered_lines(opened.stream), header.line, None))
    if header.separator == "\t":
        lines = (_OPENS_WITH_QUOTATION.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', one) for one in lines)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    number = header.line + 1
    try:
        for row in reader:
            yield number, ["" if cell in _MISSING else cell for cell in map(str.strip, row)]
            number = header.line + reader.line_num + 1
    except csv.Error as error:
        remedy = "close each quoted cell and double the quotes inside it, or use JSON Lines"
        raise FormatError(number, f"this row cannot be read ({error}); {remedy}") from None
