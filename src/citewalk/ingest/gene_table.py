"""A user's own table of genes, for any organism, known by its headings."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from citewalk.ingest.cells import ROUNDED, is_date, turned_to_date, whole_number
from citewalk.ingest.gene_headings import (
    GENE_IDS,
    IDS,
    NAMES,
    OF_GENES_ONLY,
    data_rows,
    header_of,
    is_legend,
    names_in,
    sampled_rows,
)
from citewalk.ingest.gene_ids import NCBI_GENE, OWN_PREFIX, SGD_ID, prefixed_id, short_id, typed_taxon
from citewalk.ingest.headed import OTHER, Header, Row
from citewalk.ingest.paper_cells import PAPERS
from citewalk.ingest.records import FormatError, Gene, Selection, Skip
from citewalk.ingest.rows import split_bars

_NUMBERED_BY = {"ncbi_id": NCBI_GENE, "hgnc_id": "HGNC", "rgd_id": "RGD", "mgi_id": "MGI"}
_PREFIXED = re.compile(r"[A-Za-z][\w.]+: ?[^\s:]\S*")
_DESCRIBING = {*IDS, *NAMES, "systematic_name", "aliases", "description", "taxon"}
# These may be tables of links whose papers have another heading, or are missing.
_UNSURE = ({"id", "gene"}, {"ncbi_id", "taxon"}, {"gene", "taxon", OTHER})
_SAMPLED_ROWS = 20


def recognises(head: str) -> bool:
    header = header_of(head)
    if header is None or header.columns(*PAPERS):
        return False
    keys = set(header.keys) - {""}
    if header.columns(*OF_GENES_ONLY):
        is_plain = (len(keys & _DESCRIBING) > 1 or keys <= _DESCRIBING) and keys not in _UNSURE
    else:
        is_plain = {"id", "name"} <= keys and OTHER not in keys
    return is_plain and _holds_names(head, header) and not is_legend(head, header)


def _holds_names(head: str, header: Header) -> bool:
    """Prose may have a line `Genes`, and a table of people the headings `id` and `name`."""
    columns = header.columns(*NAMES, "systematic_name", *IDS)
    rows = list(islice(sampled_rows(head, header), _SAMPLED_ROWS))
    names = list(filter(None, (row.first_of(columns) for row in rows)))
    is_sure = len(set(header.keys) & _DESCRIBING) > 1 and bool(header.columns(*OF_GENES_ONLY))
    return (is_sure and bool(rows)) or 2 * sum(" " not in name for name in names) > len(names)


def read(stream: BinaryIO, head: str, selection: Selection) -> Iterator[Gene | Skip]:
    header = header_of(head)
    assert header
    genes = _Genes(header)
    for row in data_rows(stream, header):
        if not genes.add(row):
            yield Skip("genes", "the row has neither an id nor a name", row.line)
    if not genes.found:
        raise FormatError(header.line, "no gene is listed under this header; add a row for each")
    yield from genes.found.values()


class _Genes:
    """The genes of a table. Exports repeat a gene's row for each of its aliases."""

    def __init__(self, header: Header) -> None:
        self.found: dict[tuple[str, int | None], Gene] = {}
        self._keys = header.keys
        names = header.columns(*NAMES)
        # Beside a symbol, `gene` holds the id and `name` the full name.
        self._symbols = names[:1]
        spare = [column for column in names[1:] if header.keys[column] == "gene"]
        self._ids = sorted(header.columns(*GENE_IDS)) or header.columns("id") or spare
        self._descriptions = header.columns("description") + [
            column for column in header.columns("gene_name", "name") if column != names[0]
        ]
        self._systematic, self._aliases, self._taxa = map(header.columns, ("systematic_name", "aliases", "taxon"))

    def add(self, row: Row) -> Gene | None:
        try:
            if gene := self._gene(row):
                key = gene.id, None if row.first_of(self._ids) else gene.taxon  # organisms share symbols
                self.found[key] = _joined(self.found[key], gene) if key in self.found else gene
        except ValueError as error:
            raise FormatError(row.line, str(error)) from None
        return gene

    def _gene(self, row: Row) -> Gene | None:
        ids = [table_id(row.cell(column), self._keys[column]) for column in self._ids if row.cell(column)]
        systematic_name = row.first_of(self._systematic)
        symbol = row.first_of(self._symbols) or systematic_name or row.first_of(self._ids)
        if not symbol:
            return None
        aliases = [alias for column in self._aliases for alias in _aliases_in(row.cell(column)) if alias != symbol]
        return Gene(
            id=ids[0] if ids else table_id(symbol, "symbol"),
            revised=None,
            symbol=symbol,
            systematic_name=systematic_name or None,
            aliases=list(dict.fromkeys(aliases)),
            description=" ".join(row.first_of(self._descriptions).split()) or None,
            taxon=typed_taxon(row.first_of(self._taxa)),
            feature_type=None,
            is_landmark=False,
            secondary_ids=ids[1:],
        )


def table_id(cell: str, key: str) -> str:
    """With the prefix that the cell or its heading shows, or else `GENE:`."""
    if sgd := SGD_ID.fullmatch(cell):
        return prefixed_id(f"SGD:{sgd[1]}")
    if key != "symbol" and _PREFIXED.fullmatch(cell):
        return prefixed_id(cell)
    if key != "symbol" and ROUNDED.fullmatch(cell):
        raise ValueError(f"a spreadsheet has rounded the id {cell!r}; type it again in a column formatted as text")
    if (number := whole_number(cell)) is not None:
        return f"{_NUMBERED_BY.get(key, OWN_PREFIX)}:{number}"
    return f"{OWN_PREFIX}:{short_id(cell if key == 'symbol' else cell.upper())}"  # the fly's dl and Dl are two genes


def _aliases_in(cell: str) -> list[str]:
    if is_date(cell):
        raise ValueError(turned_to_date(cell))
    # Where bars part the aliases, a comma belongs to one of them.
    return split_bars(cell) if "|" in cell else names_in(cell)


def _joined(first: Gene, second: Gene) -> Gene:
    for field in ("symbol", "systematic_name", "taxon"):
        one, other = getattr(first, field), getattr(second, field)
        if one and other and one != other:
            cause = f"{first.id} has the {field.replace('_', ' ')} {other!r} here and {one!r} above"
            raise ValueError(f"{cause}; give each gene an id of its own in a column gene_id")
    return first._replace(
        systematic_name=first.systematic_name or second.systematic_name,
        aliases=list(dict.fromkeys(first.aliases + second.aliases)),
        description=first.description or second.description,
        taxon=first.taxon or second.taxon,
        secondary_ids=list(dict.fromkeys(first.secondary_ids + second.secondary_ids)),
    )
