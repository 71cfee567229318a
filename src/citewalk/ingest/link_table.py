"""A user's own table of papers and their genes, known by its headings."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from citewalk.ingest.gene_headings import GENE_IDS, data_rows, first_of, header_of, names_in
from citewalk.ingest.gene_ids import typed_taxon
from citewalk.ingest.gene_table import OWN_PREFIX, Genes, table_id
from citewalk.ingest.headed import Header, Row
from citewalk.ingest.paper_cells import PAPERS, entries_in, typed_paper, why_no_paper
from citewalk.ingest.records import FormatError, Gene, Mention, Selection, Skip

_GENES = (*GENE_IDS, "systematic_name", "symbol", "gene", "gene_name")  # the surest first
_SPACED_SYMBOLS = re.compile(r"[^\s\d]*\d\S*(?: +[A-Za-z][^\s\d]*\d\S*)+")
_PREDICTIONS = (
    "these are predictions of `citewalk ner link`, which must not pass for curated links; "
    "to load those that you have checked, keep only the columns document and gene_id"
)


def recognises(head: str) -> bool:
    header = header_of(head)
    return bool(header and header.columns(*PAPERS) and header.columns(*_GENES))


def read(stream: BinaryIO, head: str, selection: Selection) -> Iterator[Mention | Gene | Skip]:
    header = header_of(head)
    assert header
    if header.columns("confidence") and header.columns("status", "paper"):
        raise FormatError(header.line, _PREDICTIONS)
    papers, genes, taxa = header.columns(*PAPERS), header.columns(*_GENES), header.columns("taxon")
    # With aliases, it is a table of genes that lists their papers too.
    described = Genes(header) if header.columns("aliases") else None
    row = None
    for row in data_rows(stream, header):
        gene = described.add(row) if described else None
        try:
            cited, named = _papers(row, papers, header), [gene.id] if gene else _genes(row, genes, header)
            taxon = typed_taxon(first_of(row, taxa))
        except ValueError as error:
            raise FormatError(row.line, str(error)) from None
        if not (cited and named):
            yield Skip("mentions", f"the row names no {'gene' if cited else 'paper'}", row.line)
        yield from (Mention(paper, name, taxon) for paper in cited for name in named)
    if row is None:
        raise FormatError(header.line, "no link is listed under this header; add a row for each")
    if described:
        yield from described.by_id.values()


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


def _genes(row: Row, columns: list[int], header: Header) -> list[str]:
    column = next((column for column in columns if row.cell(column)), columns[0])
    parts = names_in(row.cell(column))
    names = [name for part in parts for name in (part.split() if _SPACED_SYMBOLS.fullmatch(part) else [part])]
    if header.keys[column] not in GENE_IDS:
        return names
    # The heading may tell whose number it is.
    ids = [table_id(name, header.keys[column]) for name in names]
    return [name if known.startswith(f"{OWN_PREFIX}:") else known for name, known in zip(names, ids, strict=True)]
