"""The headings and rows of users' own tables of genes, and of their links to papers."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from citewalk.ingest.cells import is_date, is_day_number, turned_to_date, whole_number
from citewalk.ingest.headed import OTHER, SEARCHED_LINES, Header, Row, check_width, find_header, plain, rows_below
from citewalk.ingest.paper_cells import PAPERS, paper_key
from citewalk.ingest.records import FormatError
from citewalk.ingest.rows import COMMENT, is_filler, split_row
from citewalk.ingest.sources import Opened

GENE_IDS = ("gene_id", "ncbi_id", "hgnc_id", "rgd_id", "mgi_id")
IDS = (*GENE_IDS, "id")
NAMES = ("symbol", "gene", "gene_name", "name")
OF_GENES_ONLY = (*GENE_IDS, "systematic_name", "symbol", "gene", "gene_name")  # the surest first
_HEADINGS = {
    "ncbi_id": r"(ncbi|entrez)(gene)?(id)?s?|ncbigeneformerlyentrezgeneid",
    "hgnc_id": r"hgncid",
    "rgd_id": r"rgdid",
    "mgi_id": r"mgi(accession)?id",
    "gene_id": r"gene(stable|primary)?(id|identifier|dbid)s?|(primary)?sgd(id)?|primarydbid"
    r"|(ensembl|flybase|wormbase|pombase|zfin|tair)(gene)?id",
    "id": r"(primary)?(id|identifier|accession)",
    "symbol": r"(approved|official|hgnc|mgi|marker)?(gene)?symbols?|(gene)?standard(gene)?name|commonname",
    "gene": r"genes?",
    "gene_name": r"genenames?",
    "name": r"name",
    "systematic_name": r"(gene)?systematic(name|id)?|orfs?(name|id)?|locus(tag|name|id)?|featurename",
    "aliases": r"(gene)?(alias(es)?|synonyms?)(symbols?|names?)?|prev(ious)?symbols?|othernames",
    "description": r"(gene|brief)?(description|desc)|(gene)?product|(full|approved)name|function",
    "taxon": r"(ncbi)?tax(on|onomy|onomic)?(id)?|(organism|species)(id|name)?",
    # These mark what citewalk itself has written, or corrections of authors.
    **{key: key for key in ("query", "rank", "action", "person")},
}
_PATTERN = re.compile("|".join(f"(?P<{key}>{pattern})" for key, pattern in _HEADINGS.items()))
_SEVERAL = re.compile(r"[;|\n]| and |,(?! ?\d\d?\b(?![-.]))")  # but not the comma of ADE5,7
_NUMBERING = re.compile(r"(?:\d\d?|[ _][A-Za-z])$")
_GENE_TABLE = "a gene table needs a header row with gene_id or symbol"
_LINK_TABLE = "a table of links needs pmid, pmcid or doi, and gene, gene_id or symbol"


def key_of(heading: str) -> str | None:
    # NCBI writes GeneID as one word, while gene_id may be anyone's.
    if heading.lower().strip("# ") == "geneid":
        return "ncbi_id"
    match = _PATTERN.fullmatch(plain(heading.partition("(")[0]))
    return match.lastgroup if match else paper_key(heading)


def _key_of_numbered(heading: str) -> str | None:
    unnumbered = key_of(_NUMBERING.sub("", heading).rstrip("._ "))
    return key_of(heading) or (unnumbered if unnumbered in OF_GENES_ONLY else None)


def header_of(head: str) -> Header | None:
    """None also for markup, recommendations and corrections, which have some of the same headings."""
    if head.lstrip().startswith(("<", "{", "[")):
        return None
    # Only beside a column of papers is `Gene 2` or `ORF2` surely a heading, and not a gene.
    header = find_header(head, _key_of_numbered)
    if header and not header.columns(*PAPERS):
        header = find_header(head, key_of)
    is_other = header and any(pair <= set(header.keys) for pair in ({"query", "rank"}, {"action", "person"}))
    return None if is_other else header


def headings_of(head: str, header: Header) -> list[str]:
    """As they were typed."""
    return split_row(head.split("\n", header.line)[header.line - 1], header.separator)[: len(header.keys)]


def sampled_rows(head: str, header: Header) -> Iterator[Row]:
    """The rows of the head, split roughly: enough to tell what the table is."""
    for number, line in enumerate(head.split("\n")[header.line :], header.line + 1):
        if not (is_filler(line) or COMMENT.match(line)):
            yield Row(number, split_row(line, header.separator))


def is_legend(head: str, header: Header) -> bool:
    """Notes on another table have its headings down their first column, in rows such as `Gene, standard name`."""
    if not set(header.keys) <= {"", *NAMES, "systematic_name"}:
        return False
    lines = head.split("\n", SEARCHED_LINES)[:SEARCHED_LINES]
    rows = (list(filter(None, split_row(line, header.separator))) for line in lines)
    return len({key_of(row[0]) for row in rows if len(row) > 1} - {None, "taxon", "description"}) > 1


def near_miss(head: str) -> str | None:
    """What a table of no known format lacks, if it may be meant as one of genes or links."""
    header = header_of(head)
    if header and header.columns(*OF_GENES_ONLY) and not any(sampled_rows(head, header)):
        return "nothing is listed under this header; add a row for each gene or link"
    if header and header.columns(*PAPERS) and header.keys != ["paper"]:  # prose may have a line `References`
        remedy = f"{_LINK_TABLE}, and `citewalk fetch pmids FILE` gets the records of a list of PMIDs"
        return f"this table has a column of papers but none of genes; {remedy}"
    if header and header.columns(*OF_GENES_ONLY):
        remedy = f"{_GENE_TABLE}, and aliases, description or taxon if it has other columns; {_LINK_TABLE}"
        return f"this table names genes, but neither describes them nor has a column of papers; {remedy}"
    lines = [line for line in head.split("\n", 6)[:6] if line.strip()]
    if lines and any(2 * sum(separator in line for line in lines) > len(lines) for separator in "\t,;"):
        return f"no row has the columns of a known format, or known headings; {_GENE_TABLE}, and {_LINK_TABLE}"
    return None


def data_rows(stream: BinaryIO, header: Header) -> Iterator[Row]:
    """Without blank rows, totals, comments and repeated headers. A name that became a date stops the reading."""
    dates = [_Dates(column, header.keys[column] == "gene") for column in header.columns(*NAMES)]
    known = [place for place, key in enumerate(header.keys) if key not in ("", OTHER)]
    first = (header.columns(*PAPERS) or known)[0]
    for line, cells in rows_below(Opened("", stream, lambda: 0.0), header):
        row = Row(line, ["" if cell in ("-", "n/a") else cell for cell in cells])
        if is_filler("\t".join(row.cells)) or COMMENT.match(cells[0]):
            continue
        if key_of(row.cell(first)) == header.keys[first]:
            continue
        check_width(row, header)
        for column in dates:
            column.check(row)
        yield row
    for column in dates:
        column.check_numbers()


class _Dates:
    """Finds them in one column of names. Under `gene` a number may be an id, unless most cells are words."""

    def __init__(self, column: int, may_hold_ids: bool) -> None:
        self._column, self._may_hold_ids = column, may_hold_ids
        self._words = self._numbers = 0
        self._day_number: FormatError | None = None

    def check(self, row: Row) -> None:
        cell = row.cell(self._column)
        if is_date(cell):
            raise FormatError(row.line, turned_to_date(cell))
        if not cell[:1].isdigit():
            self._words += bool(cell)
        elif is_day_number(cell):
            self._day_number = self._day_number or FormatError(row.line, turned_to_date(cell))
        else:
            self._numbers += 1

    def check_numbers(self) -> None:
        if self._day_number and (self._words > self._numbers or not self._may_hold_ids):
            raise self._day_number


def names_in(cell: str) -> list[str]:
    """Those of a cell that may list several."""
    if (number := whole_number(cell)) is not None:
        return [str(number)]
    parts = re.split(r"[\s,;|]+", cell) if not re.search(r"[^\d\s,;|]", cell) else _SEVERAL.split(cell)
    return [name for part in parts if (name := part.strip().replace(", ", ","))]
