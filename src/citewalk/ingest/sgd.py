"""SGD_features.tab and gene_literature.tab, from SGD's exports before and since 2024."""

import re
from functools import lru_cache

from citewalk.ingest.cells import is_date, is_day_number
from citewalk.ingest.gene_headings import IDS, NAMES, headings_of, key_of
from citewalk.ingest.gene_ids import SGD_ID, YEAST_TAXON
from citewalk.ingest.headed import OTHER, Header, find_header
from citewalk.ingest.paper_cells import typed_paper
from citewalk.ingest.records import Gene, Mention, Skip
from citewalk.ingest.rows import Layout, split_bars

_PLACE = re.compile(r"[\d,.\xa0]* [\d,.\xa0]* [WCwc]?")
_LANDMARKS = {"ars", "long terminal repeat", "ltr retrotransposon", "telomere"}


@lru_cache(maxsize=1 << 14)
def _gene_id(cell: str) -> str:
    match = SGD_ID.fullmatch(cell)
    if not match:
        raise ValueError(f"{cell!r} is not an SGD id such as S000002457; mend or remove the row")
    return f"SGD:{match[1].upper()}"


def _feature(cells: list[str], line: int) -> Gene | Skip:
    sgdid, feature_type, _, systematic_name, symbol, aliases, _, secondary_ids, *_, description = cells
    gene_id = _gene_id(sgdid)
    if not _PLACE.fullmatch(" ".join(cells[9:12])):
        raise ValueError(f"columns 10 to 12 should be start, stop and strand, not {cells[9:12]}; is a column missing?")
    # Since 2024 a part repeats its parent's id, so only the missing names tell it apart.
    if not (systematic_name or symbol):
        return Skip("genes", "a part of a feature, such as a CDS or an intron", line)
    for name in (symbol, aliases):
        if is_date(name) or is_day_number(name):
            raise ValueError(f"a spreadsheet has turned a gene name into the date {name!r}; use SGD's own file")
    return Gene(
        id=gene_id,
        revised=None,
        symbol=symbol or systematic_name,
        systematic_name=systematic_name or None,
        aliases=split_bars(aliases),
        description=description or None,
        taxon=YEAST_TAXON,
        feature_type=feature_type,
        is_landmark=not symbol and feature_type.lower().replace("_", " ") in _LANDMARKS,
        secondary_ids=[f"SGD:{item.upper().removeprefix('SGD:')}" for item in split_bars(secondary_ids)],
    )


def _mention(cells: list[str], line: int) -> Mention | Skip:
    name = cells[3] or cells[2]
    gene = name if name and not cells[5] else _gene_id(cells[5])
    if not cells[0]:
        return Skip("mentions", "the paper has no PMID", line)
    paper = typed_paper(cells[0])
    if not paper.startswith("PMID:"):
        raise ValueError(f"{cells[0]!r} is not a PMID such as 5666 or PMID:5666; mend or remove the row")
    return Mention(paper, gene, YEAST_TAXON)


def _header(head: str, least_cells: int) -> Header | None:
    """SGD's tables have none, but one may have been added. A user's own table may have SGD ids in the same column."""
    header = find_header(SGD_ID.split(head, 1)[0].rpartition("\n")[0], key_of)
    return header if header and len(list(filter(None, header.keys))) >= least_cells else None


def _is_other_table_of_genes(head: str) -> bool:
    header = _header(head, 5)
    return bool(header and (header.keys[0] not in (*IDS, OTHER) or header.keys[4] not in (*NAMES, OTHER)))


def _is_other_table_of_links(head: str) -> bool:
    if not (header := _header(head, 3)):
        return False
    is_cited = "citation" in headings_of(head, header)[1].lower()
    return not (header.keys[0] == "pmid" and is_cited and header.keys[2] in NAMES)


FEATURES = Layout(
    "SGD_features.tab",
    "genes",
    columns=16,
    required=15,
    key_column=0,
    key=SGD_ID,
    parse=_feature,
    is_other_table=_is_other_table_of_genes,
)
LITERATURE = Layout(
    "gene_literature.tab",
    "mentions",
    columns=6,
    required=6,
    key_column=5,
    key=SGD_ID,
    parse=_mention,
    is_other_table=_is_other_table_of_links,
)
