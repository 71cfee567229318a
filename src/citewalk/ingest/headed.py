"""Rows of a table whose columns are known by their headings."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from citewalk.ingest.records import FormatError
from citewalk.ingest.rows import SEPARATORS, split_row
from citewalk.ingest.sources import Opened
from citewalk.ingest.text import numbered_lines

LONGEST_HEADER = 4_000
SEARCHED_LINES = 30
OTHER = "?"
_MISSING = ("NA", "N/A", "#N/A", "NULL", "NaN")
# A TSV that no spreadsheet wrote leaves a title such as `"Foam" genes` as it is.
_OPENS_WITH_QUOTATION = re.compile(r'(?<![^\t])"[^"\t]+"[^"\t\n][^\t\n]*')


class Header(NamedTuple):
    line: int
    separator: str
    keys: list[str]

    def columns(self, *keys: str) -> list[int]:
        """The places of these headings, in the order given."""
        return [place for key in keys for place, found in enumerate(self.keys) if found == key]


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def first_of(self, columns: Iterable[int]) -> str:
        """The first of these cells that is filled."""
        return next(filter(None, map(self.cell, columns)), "")


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def find_header(head: str, key_of: Callable[[str], str | None]) -> Header | None:
    """Of the first lines, the one with most known headings, since a title may hold one too. Other keys are `?`."""
    best, most = None, 0
    for number, line in enumerate(head.split("\n", SEARCHED_LINES)[:SEARCHED_LINES], 1):
        for separator in separators_in(line[:LONGEST_HEADER]):
            keys = [(key_of(cell) or OTHER) if cell else "" for cell in split_row(line[:LONGEST_HEADER], separator)]
            if (known := len(set(keys) - {"", OTHER})) > most:
                best, most = Header(number, separator, keys), known
    return best


def separators_in(text: str) -> list[str]:
    """Those worth trying. Tabs come first, and stand for no splitting where there are none."""
    return [separator for separator in SEPARATORS if separator == "\t" or separator in text]


def rows_below(opened: Opened, header: Header) -> Iterator[Row]:
    return split_lines(islice(numbered_lines(opened.stream), header.line, None), header.separator)


def split_lines(lines: Iterable[tuple[int, str]], separator: str, strict: bool = True) -> Iterator[Row]:
    """Each row with the line that it starts on, since a quoted cell may hold line breaks."""
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
            has_quotes = separator == "\t" and '"' in line
            yield _OPENS_WITH_QUOTATION.sub(_quoted, line) if has_quotes else line

    try:
        for row in csv.reader(texts(), delimiter=separator, skipinitialspace=True, strict=strict):
            yield Row(numbers[0], ["" if cell in _MISSING else cell for cell in map(str.strip, row)])
            numbers.clear()
    except csv.Error as error:
        remedy = "close each quoted cell and double the quotes inside it"
        raise FormatError(numbers[0], f"this row cannot be read ({error}); {remedy}") from None


def _quoted(cell: re.Match[str]) -> str:
    return '"' + cell[0].replace('"', '""') + '"'


def check_width(row: Row, header: Header) -> None:
    """A separator in an unquoted cell shifts the cells after it."""
    if any(row.cells[len(header.keys) :]):
        cause = f"this row has {len(row.cells)} cells, but the header has {len(header.keys)}"
        raise FormatError(row.line, f"{cause}; put quotes around a cell that holds {header.separator!r}")
