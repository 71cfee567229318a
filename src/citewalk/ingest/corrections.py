"""A user's table of merges and splits of authors, known by its headings."""

from collections.abc import Iterator
from typing import BinaryIO

from citewalk.ingest.headed import Header, check_width, find_header, plain, rows_below
from citewalk.ingest.paper_cells import paper_key, typed_paper, why_no_paper
from citewalk.ingest.records import Correction, FormatError, Selection, Skip
from citewalk.ingest.rows import COMMENT
from citewalk.ingest.sources import Opened

_ACTIONS = ("merge", "split")


def recognises(head: str) -> bool:
    return _header(head) is not None


def read(stream: BinaryIO, head: str, selection: Selection) -> Iterator[Correction | Skip]:
    header = _header(head)
    assert header
    if missing := [key for key in Correction._fields if len(header.columns(key)) != 1]:
        cause = f"a table of corrections needs exactly one column named {missing[0]}"
        raise FormatError(header.line, f"{cause}; its headings are action, paper, name and person")
    columns = header.columns(*Correction._fields)
    for row in rows_below(Opened(head, stream, lambda: 0.0), header):
        cells = [" ".join(row.cell(column).split()) for column in columns]
        if not any(cells) or COMMENT.match(row.cells[0]) or tuple(map(_key_of, cells)) == Correction._fields:
            continue
        check_width(row, header)
        yield _correction(row.line, *cells) if cells[0] else Skip("corrections", "the row has no action", row.line)


def _key_of(heading: str) -> str | None:
    name = plain(heading)
    if name in Correction._fields:
        return name
    return "paper" if paper_key(heading) in ("pmid", "paper") else None


def _header(head: str) -> Header | None:
    header = find_header(head, _key_of)
    keys = set(header.keys) & set(Correction._fields) if header else set()
    return header if "action" in keys and len(keys) > 2 else None


def _correction(line: int, action: str, paper: str, name: str, person: str) -> Correction:
    if action.lower() not in _ACTIONS:
        raise FormatError(line, f"{action[:60]!r} is no action; write merge or split")
    if not (paper and name and person):
        raise FormatError(line, "this row lacks its paper, name or person; fill in all three, or clear its action")
    if not (paper_id := typed_paper(paper)):
        raise FormatError(line, f"{paper[:60]!r} is {why_no_paper(paper)}; mend or remove the row")
    return Correction(action.lower(), paper_id, name, person)
