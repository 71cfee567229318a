"""The NIH Open Citation Collection: a CSV of PMID pairs, with hundreds of millions of rows."""

import csv
import re
from collections.abc import Iterator
from typing import BinaryIO

import polars as pl

from citewalk.ingest.headed import Header, Row, find_header, plain
from citewalk.ingest.identifiers import LARGEST_PMID, typed_ids
from citewalk.ingest.records import EVERYTHING, Batch, Citation, FormatError, Selection, Skip
from citewalk.ingest.rows import split_row
from citewalk.ingest.selection import NOT_LINKED
from citewalk.ingest.text import text_blocks

MOST_ROWS = 20_000_000
BLOCK_CHARACTERS = 1 << 22

_HEADINGS = {"citing": "citing", "referenced": "cited", "cited": "cited"}
_COMMENT = re.compile(r'"?#(?![A-Z#])')  # but not a spreadsheet's #REF!
_SCHEMA = dict.fromkeys(Citation._fields, pl.Int64)


def recognises(head: str) -> bool:
    return _header(head) is not None


def read(stream: BinaryIO, head: str, selection: Selection = EVERYTHING) -> Iterator[Batch | Skip]:
    header = _header(head)
    if header is None:
        raise FormatError(1, "this table has no header `citing,referenced`; add it")
    wanted = None if selection.pmids is None else pl.Series(list(selection.pmids), dtype=pl.Int64).implode()
    count = 0
    for line, block in text_blocks(stream, BLOCK_CHARACTERS):
        if (heading_lines := header.line - line + 1) > 0:
            line, block = header.line + 1, "".join(block.split("\n", heading_lines)[heading_lines:])
        rows = _clean_rows(block, header)
        if rows is None:
            rows = pl.DataFrame(list(_checked_rows(block, line, header)), _SCHEMA, orient="row")
        count += (height := rows.height)
        if wanted is not None:
            rows = rows.filter(pl.col("citing").is_in(wanted)).filter(pl.col("cited").is_in(wanted))
        elif count > MOST_ROWS:
            remedy = "add --linked-only, which keeps those between the papers that are linked to your genes"
            raise FormatError(None, f"this file has over {MOST_ROWS:,} citations; {remedy}")
        if rows.height < height:
            yield Skip("citations", NOT_LINKED, line, height - rows.height)
        if rows.height:
            yield Batch(Citation, rows)


def _header(head: str) -> Header | None:
    header = find_header(re.sub(r"\r\n?", "\n", head), _key)
    return header if header and sorted(filter(_SCHEMA.__contains__, header.keys)) == sorted(_SCHEMA) else None


def _key(heading: str) -> str | None:
    return _HEADINGS.get(plain(heading).removesuffix("pmid"))


def _clean_rows(block: str, header: Header) -> pl.DataFrame | None:
    """The block's citations, if each of its lines is plainly one."""
    schema = {key if key in _SCHEMA else str(at): _SCHEMA.get(key, pl.String) for at, key in enumerate(header.keys)}
    try:
        # With quoting on, a lone quote makes Polars panic.
        table = pl.read_csv(
            block.encode(), has_header=False, separator=header.separator, schema=schema, quote_char=None
        )
    except pl.exceptions.PolarsError:
        return None
    rows = table.select(Citation._fields)
    pairs = rows.filter(pl.all_horizontal(pl.all().is_between(1, LARGEST_PMID)))
    return pairs if pairs.height == block.count("\n") + (not block.endswith("\n")) else None


def _checked_rows(block: str, first_line: int, header: Header) -> Iterator[list[int]]:
    """A slower reading, which takes what a spreadsheet makes of the rows, and names the line of a bad one."""
    places = header.columns(*Citation._fields)
    for number, line in enumerate(block.split("\n"), first_line):
        try:
            cells = split_row(line, header.separator)
        except csv.Error:
            cells = [line]
        pair = list(map(Row(number, cells).cell, places))
        # Joined files repeat their header.
        if not any(cells) or _COMMENT.match(line) or all(map(_key, pair)):
            continue
        pmids = [typed_ids(cell).get("PMID") for cell in pair]
        if not all(pmids) or any(cells[len(header.keys) :]):
            remedy = "write them as plain whole numbers, or download the file again if it was cut off"
            raise FormatError(number, f"the row {line[:60]!r} is not a pair of PMIDs; {remedy}")
        yield [int(pmid) for pmid in pmids if pmid]
