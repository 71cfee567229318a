"""The lines and rows of a list as someone has saved it, whatever it lists."""

import re
from collections.abc import Callable, Iterable
from typing import BinaryIO

from citewalk.ingest.headed import SEARCHED_LINES, Header, Row, find_header, separators_in, split_lines
from citewalk.ingest.records import FormatError
from citewalk.ingest.rows import COMMENT, is_filler
from citewalk.ingest.text import numbered_lines

LONGEST_LINE = 1_000_000
MOST_LINES = 1_000_000
_DECLARED = re.compile(r'"?sep=.?["\t,;]*', re.IGNORECASE)  # a first line for Excel
_BULLET = re.compile(r"^(?:[-*\u2022\u2013]|\(?\d{1,4}[.)]) +(?![A-Z][a-zä]{2}\.?$)")  # but not the date `1. Okt`
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")

Lines = list[tuple[int, str]]


def list_lines(stream: BinaryIO, most_lines: int = MOST_LINES) -> Lines:
    """With their numbers, and without blank rows, totals, `#` comments, bullets or invisible marks."""
    lines: Lines = []
    for number, line in numbered_lines(stream, LONGEST_LINE):
        if number > most_lines:
            raise FormatError(None, f"this list has over {most_lines:,} lines; split it into several")
        line = _BULLET.sub("", _INVISIBLE.sub("", line).replace("\xa0", " ").strip(" \n"))
        # A lone quote closes a cell that ends in a line break.
        if (not is_filler(line) or line.count('"') % 2) and not _is_remark(line, is_first=not lines):
            lines.append((number, line + "\n"))
    return lines


def _is_remark(line: str, is_first: bool) -> bool:
    is_header = is_first and bool(re.match(r"#(\w*\t|\w*[,;]\w)", line))  # as in `#,PMID` and `#pmid<tab>year`
    return bool(COMMENT.match(line) and not is_header) or bool(_DECLARED.fullmatch(line.strip()))


def splittings(lines: Lines) -> list[list[Row]]:
    """The rows by each separator that occurs. They end with an empty row, unless a quote was left open."""
    separators = separators_in("".join(line for _, line in lines))
    tables, faults = [], []
    for separator in separators:
        try:
            tables.append(list(split_lines([*lines, (0, "")], separator, strict=False)))
        except FormatError as fault:  # a long list on one line is one huge cell by any other separator
            faults.append(fault)
    if not tables:
        raise FormatError(faults[0].line, "this line is too long for one entry; give one entry a line")
    return tables


def best_of(tables: Iterable[list[Row]], score: Callable[[Row], int]) -> list[Row]:
    """Of `splittings`, the one that finds most. A tie goes to the first, which keeps a name such as ARG5,6 whole."""
    *rows, last = max(tables, key=lambda rows: sum(map(score, rows)))
    if any(last.cells):
        raise FormatError(last.line, "a quotation mark is never closed; remove it")
    return rows


def under_header(lines: Lines, key_of: Callable[[str], str | None]) -> tuple[Header | None, Lines]:
    """The row that has known headings, if any, and the lines below it."""
    header = find_header("".join(line for _, line in lines[:SEARCHED_LINES]), key_of)
    if header is None:
        return None, lines
    return header._replace(line=lines[header.line - 1][0]), lines[header.line :]
