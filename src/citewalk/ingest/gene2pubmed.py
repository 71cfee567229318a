"""NCBI Gene's gene2pubmed: taxon, GeneID and PMID."""

import re

from citewalk.ingest.headed import plain
from citewalk.ingest.ncbi_tables import NcbiTable, first_rows, number_in
from citewalk.ingest.records import Mention

_HEADINGS = "taxidgeneidpubmedid"
_BARE_ROW = re.compile(r"[1-9]\d{0,6} [1-9]\d{0,9} [1-9]\d{0,8}")


def recognises(head: str) -> bool:
    separator, above, rows = first_rows(head)
    if any(plain(line.partition("(")[0]).removeprefix("format") == _HEADINGS for line in above):
        return True
    if any(line.strip('\t,;" ') and not line.startswith("#") for line in above):
        return False
    bare = [row for row in rows if len(row) > 2 and _BARE_ROW.fullmatch(" ".join(row).rstrip())]
    if 5 * len(bare) < 4 * len(rows):
        return False
    taxa, genes, papers = (len({row[column] for row in bare}) for column in range(3))
    # Three columns of numbers could be anything, but taxa repeat, and more than genes and papers do.
    return 0 < taxa <= min(genes, papers) and (2 * taxa <= len(rows) or (separator == "\t" and len(rows) < 3))


def _mention(taxon: int, gene_id: str, cells: list[str], line: int) -> Mention:
    return Mention(f"PMID:{number_in(cells[2], 'a PMID')}", gene_id, taxon)


read = NcbiTable("gene2pubmed", "mentions", 3, 3, _mention).read
