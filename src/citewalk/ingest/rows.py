"""Rows of a positional table, as its makers export it or as a spreadsheet saves it again."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from citewalk.ingest.records import EVERYTHING, FormatError, Record, Selection, Skip
from citewalk.ingest.text import numbered_lines

SEPARATORS = "\t,;|"
COMMENT = re.compile(r'["\ufeff]*(!|#(?![A-Z/0]+[!?]|N/A))')  # but not a spreadsheet's #REF!
_FILLER = re.compile(r"\W*+(?:(?:grand )?totals?[\W\d]*)?", re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


@dataclass(frozen=True)
class Layout:
    """A headerless table. `parse` gets `columns` trimmed cells and their line, and may raise ValueError."""

    name: str
    table: str
    columns: int
    required: int  # the columns after these are often cut off when empty
    key_column: int
    key: re.Pattern[str]  # an identifier that every data row holds
    parse: Callable[[list[str], int], Record | Skip]
    is_other_table: Callable[[str], bool] = lambda head: False  # though it has such an id in the same column

    def recognises(self, head: str) -> bool:
        return self._separator(head.splitlines()) is not None and not self.is_other_table(head)

    def read(self, stream: BinaryIO, head: str, selection: Selection = EVERYTHING) -> Iterator[Record | Skip]:
        separator = self._separator(head.splitlines()) or "\t"
        headings: list[list[str]] = []
        in_data = False
        for number, line in numbered_lines(stream):
            if COMMENT.match(line):
                continue
            try:
                cells = split_row(line, separator)
                if not any(cells):
                    continue
                in_data = in_data or self._is_data(line, cells)
                if not in_data:
                    headings.append(cells)
                if not in_data or cells in headings:
                    yield Skip(self.table, "a title or header row", number)
                else:
                    yield self.parse(padded(cells, self.name, self.required, self.columns), number)
            except (ValueError, csv.Error) as error:
                raise FormatError(number, str(error)) from None

    def _is_data(self, line: str, cells: list[str]) -> bool:
        """A first row with a broken id must not pass for a header."""
        return bool(self.key.search(line)) or (len(cells) >= self.required and any(map(str.isdigit, cells)))

    def _separator(self, lines: list[str]) -> str | None:
        for line in filter(self.key.search, lines):
            for separator in SEPARATORS:
                cells = split_row(line, separator)
                fits = len(cells) >= self.required and not any(cells[self.columns :])
                if fits and self.key.fullmatch(cells[self.key_column]):
                    return separator
        return None


def padded(cells: list[str], name: str, required: int, columns: int) -> list[str]:
    if len(cells) == columns:
        return cells
    if len(cells) < required or any(cells[columns:]):
        raise ValueError(
            f"this row has {len(cells)} columns, but {name} has {columns}; "
            "mend the row, or download the file again if it was cut off"
        )
    return cells[:columns] + [""] * (columns - len(cells))


def split_row(line: str, separator: str) -> list[str]:
    if separator != "\t":
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    # Exports hold stray quotes, so only a wholly quoted cell is taken for a spreadsheet's doing.
    cells = list(map(str.strip, line.lstrip("\ufeff").split("\t")))
    if '"' in line:
        return [q[1].replace('""', '"') if (q := _QUOTED.fullmatch(cell)) else cell for cell in cells]
    return cells


def is_filler(line: str) -> bool:
    """Whether it is blank, a rule such as `----`, or a spreadsheet's row of totals."""
    return _FILLER.fullmatch(line) is not None


def split_bars(cell: str) -> list[str]:
    return list(filter(None, map(str.strip, cell.split("|")))) if cell else []
