"""CSV or TSV with a header: a document on each row."""

from collections.abc import Iterator

from citewalk.ingest.headed import LONGEST_HEADER, Header, plain, rows_below
from citewalk.ingest.records import FormatError
from citewalk.ingest.rows import split_row
from citewalk.ingest.sources import File, Opened
from citewalk.ner.corpora.jsonl import document_of
from citewalk.ner.corpora.spans import OffsetCheck
from citewalk.text.document import Document

SUFFIXES = (".csv", ".tsv")

_TEXTS = {"title", "abstract", "text"}
_KEYS = _TEXTS | {"id", "pmid", "pmcid", "doi", "authors", "year"}
_ALIASES = {"pubmedid": "pmid", "articletitle": "title", "abstracttext": "abstract", "publicationyear": "year"}
_SEARCHED_LINES = 10


def recognises(file: File, head: str) -> bool:
    return _header(file, head) is not None


def _header(file: File, head: str) -> Header | None:
    for number, line in enumerate(head.split("\n", _SEARCHED_LINES)[:_SEARCHED_LINES], 1):
        for separator in "\t,;":
            keys = list(map(_key, split_row(line[:LONGEST_HEADER], separator)))
            known = _KEYS.intersection(keys)
            # Prose may list `title, abstract, and keywords` too, and a table with a `start` holds mentions.
            is_sure = len(known) > 1 and (separator == "\t" or "pmid" in known or separator + " " not in line)
            is_alone = file.suffix in SUFFIXES and keys.count("") == len(keys) - 1
            is_named = file.suffix in SUFFIXES and len(keys) > 1
            if known & _TEXTS and "start" not in keys and (is_sure or is_named or is_alone):
                return Header(number, separator, keys)
    return None


def _key(heading: str) -> str:
    name = plain(heading)
    return _ALIASES.get(name, name)


def read(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    header = _header(file, opened.head)
    assert header
    for number, cells in rows_below(opened, header):
        repeats_header = all(_key(cell) == key for cell, key in zip(cells, header.keys, strict=False))
        if repeats_header or not any(cells):
            continue
        if any(cells[len(header.keys) :]):
            cause = f"this row has {len(cells)} cells, but the header has {len(header.keys)}"
            raise FormatError(number, f"{cause}; put quotes around a cell that holds {header.separator!r}")
        record = {key: cell for key, cell in zip(header.keys, cells, strict=False) if key in _KEYS and cell}
        # pandas writes whole numbers so in a column with gaps.
        record["pmid"] = record.get("pmid", "").removesuffix(".0")
        record["authors"] = record.get("authors", "").removesuffix(".")
        yield document_of({"title": ""} | record, f"{file.stem}:{number}", number, check)
