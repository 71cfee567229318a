"""Rankings in TREC's run format: query, Q0, item, rank, score and tag on each line."""

import csv
import math
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from citewalk.ingest.records import FormatError
from citewalk.ingest.text import numbered_lines

_AUTHOR_ID = re.compile("AUTHOR:(?! )", re.IGNORECASE)
_LAYOUT = "write `QUERY Q0 GENE RANK SCORE TAG` on each line"


class RunEntry(NamedTuple):
    query: str
    score: float
    rank: float
    item: str
    line: int


def read_run(stream: BinaryIO) -> Iterator[RunEntry]:
    in_data = False
    for number, line in numbered_lines(stream):
        if not line.strip(',;"\t\r\n ') or line.startswith("#"):
            continue
        entry = next(filter(None, (_entry(cells, number) for cells in _splits(line))), None)
        if entry:
            in_data = True
            yield entry
        elif in_data or _AUTHOR_ID.search(line):  # what comes before the data is a title or a header
            raise FormatError(number, f"this is no line of a TREC run; {_LAYOUT}")
    if not in_data:
        raise FormatError(None, f"this is no TREC run; {_LAYOUT}")


def _splits(line: str) -> Iterator[list[str]]:
    yield [cell.strip('"') for cell in line.split()]
    for separator in ",;":
        yield [cell.strip() for cell in next(csv.reader([line[:10_000]], delimiter=separator))]


def _entry(cells: list[str], line: int) -> RunEntry | None:
    try:
        query, _, item, rank, score, _ = filter(None, cells)
        entry = RunEntry(query, float(score.replace(",", ".")), float(rank), item, line)
    except ValueError:
        return None
    return None if math.isnan(entry.score) or query[-1] in ",;" else entry
