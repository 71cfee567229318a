"""A user's own table of papers and their genes, known by its headings."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from citewalk.ingest.gene_headings import (
    GENE_IDS,
    OF_GENES_ONLY,
    data_rows,
    header_of,
    headings_of,
    names_in,
    sampled_rows,
)
from citewalk.ingest.gene_ids import OWN_PREFIX, typed_taxon
from citewalk.ingest.gene_table import table_id
from citewalk.ingest.headed import OTHER, Header, Row
from citewalk.ingest.paper_cells import PAPERS, entries_in, typed_paper, why_no_paper
from citewalk.ingest.records import FormatError, Mention, Selection, Skip

_MAY_LIST_GENES = re.compile(r"^genes\b|[ _]genes?$", re.IGNORECASE)
_SPACED_SYMBOLS = re.compile(r"[^\s\d]*\d\S*(?: +[A-Za-z][^\s\d]*\d\S*)+")
_PREDICTIONS = (
    "these are predictions of `citewalk ner link`, which must not pass for curated links; "
    "to load those that you have checked, keep only the columns document and gene_id"
)


def recognises(head: str) -> bool:
    header = header_of(head)
    return bool(
        header and header.columns(*PAPERS) and header.columns(*OF_GENES_ONLY) and any(sampled_rows(head, header))
    )


def read(stream: BinaryIO, head: str, selection: Selection) -> Iterator[Mention | Skip]:
    header = header_of(head)
    assert header
    headings = headings_of(head, header)
    if {"document", "confidence"} <= set(map(str.lower, headings)):
        raise FormatError(header.line, _PREDICTIONS)
    for heading in (headings[column] for column in header.columns(OTHER)):
        if _MAY_LIST_GENES.search(heading):
            yield Skip("mentions", f"the column {heading[:60]!r}, which is read only if headed gene", header.line)
    papers, taxa = header.columns(*PAPERS), header.columns("taxon")
    genes = {key: columns for key in OF_GENES_ONLY if (columns := header.columns(key))}
    for row in data_rows(stream, header):
        try:
            cited, named, taxon = _papers(row, papers, header), _genes(row, genes), typed_taxon(row.first_of(taxa))
        except ValueError as error:
            raise FormatError(row.line, str(error)) from None
        if not (cited and named):
            yield Skip("mentions", f"the row names no {'gene' if cited else 'paper'}", row.line)
        yield from (Mention(paper, name, taxon) for paper in cited for name in named)


def _papers(row: Row, columns: list[int], header: Header) -> list[str]:
    # Beside a column of ids, `reference` or `paper` holds a citation in words.
    given = [column for column in columns if header.keys[column] != "paper"] or columns
    column = next((column for column in given if row.cell(column)), given[0])
    papers = []
    for entry in entries_in(row.cell(column)):
        if not (paper := typed_paper(entry, header.keys[column])):
            raise ValueError(f"{row.cell(column)[:60]!r} is {why_no_paper(entry)}; mend or remove the row")
        papers.append(paper)
    return papers


def _genes(row: Row, columns_by_key: dict[str, list[int]]) -> list[str]:
    """Columns of different kinds name the same genes, so a less sure kind counts only where it lists more."""
    genes: list[str] = []
    most = 0
    for key, columns in columns_by_key.items():
        names = [name for column in columns for name in _names(row.cell(column), key)]
        is_in_words = any(" " in name for name in names)  # as a full name is, whose commas part no genes
        if not genes or (len(names) > most and not is_in_words):
            genes, most = genes + names, len(names)
    return list(dict.fromkeys(genes))


def _names(cell: str, key: str) -> list[str]:
    names = [name for part in names_in(cell) for name in (part.split() if _SPACED_SYMBOLS.fullmatch(part) else [part])]
    if key not in GENE_IDS:
        return names
    # The heading may tell whose number it is.
    ids = [table_id(name, key) for name in names]
    return [name if known.startswith(f"{OWN_PREFIX}:") else known for name, known in zip(names, ids, strict=True)]
