"""NCBI Gene's gene_info, with 14 to 16 columns."""

import re

from citewalk.ingest.cells import is_date, turned_to_date, whole_number
from citewalk.ingest.gene_ids import prefixed_id
from citewalk.ingest.headed import plain
from citewalk.ingest.ncbi_tables import NcbiTable, first_rows
from citewalk.ingest.records import Gene, Skip
from citewalk.ingest.rows import split_bars

_REQUIRED = 14
_HEADINGS = "taxidgeneidsymbollocustagsynonymsdbxrefschromosomemaplocationdescription"
_TYPE = re.compile(r"protein-coding|pseudo|[a-z]+RNA|other|unknown|biological-region|transposon", re.IGNORECASE)
# NCBI puts these before the names that FlyBase, WormBase and PomBase use.
_LOCUS_PREFIX = re.compile(r"^(Dmel|CELE|SPOM)_")
_GENE_DATABASES = frozenset(
    "SGD MGI FB WB POMBASE ZFIN RGD TAIR HGNC VGNC CGNC ENSEMBL XENBASE DICTYBASE CGD ECOCYC ECOGENE".split()  # noqa: SIM905
)
# These organisms' GAFs know a gene by its locus, which dbXrefs may leave out.
_LOCUS_DATABASES = {3702: "AGI_LOCUSCODE", 4896: "POMBASE"}


def recognises(head: str) -> bool:
    _, above, rows = first_rows(head)
    headings = [
        plain(line).removeprefix("format") for line in above if "taxid" in plain(line) and "symbol" in plain(line)
    ]
    # With its columns in another order, it is read as a plain table, by its headings.
    in_order = all(_HEADINGS.startswith(found[: len(_HEADINGS)]) for found in headings)
    return in_order and any(len(row) >= _REQUIRED and _TYPE.fullmatch(row[9]) for row in rows)


def _gene(taxon: int, gene_id: str, cells: list[str], line: int) -> Gene | Skip:
    symbol, locus, synonyms, references, _, _, description, kind, official, _, _, _, modified, _ = (
        "" if cell == "-" else cell for cell in cells[2:]
    )
    if symbol.upper() == "NEWENTRY":
        return Skip("genes", "a NEWENTRY placeholder, which is no gene", line)
    if date := next(filter(is_date, (symbol, official)), None):
        raise ValueError(turned_to_date(date))
    systematic_name = _LOCUS_PREFIX.sub("", locus)
    # GAFs and papers use the official symbol, such as MT-CO1 for NCBI's COX1.
    symbol = _LOCUS_PREFIX.sub("", symbol)
    shown = official or symbol or systematic_name or gene_id
    other_ids = [prefixed_id(item.removeprefix("AllianceGenome:")) for item in split_bars(references)]
    other_ids = [other for other in other_ids if other.partition(":")[0] in _GENE_DATABASES]
    if systematic_name and taxon in _LOCUS_DATABASES:
        other_ids.append(prefixed_id(f"{_LOCUS_DATABASES[taxon]}:{systematic_name}"))
    aliases = dict.fromkeys([*split_bars(synonyms), symbol, locus])
    return Gene(
        id=gene_id,
        revised=_revised(modified),
        symbol=shown,
        systematic_name=systematic_name or None,
        aliases=[alias for alias in aliases if alias not in ("", shown, systematic_name)],
        description=description or None,
        taxon=taxon,
        feature_type=kind or None,
        is_landmark=kind == "biological-region",
        secondary_ids=list(dict.fromkeys(other_ids)),
    )


def _revised(cell: str) -> int | None:
    date = whole_number(cell.replace("-", ""))
    if cell and not 19_000_000 < (date or 0) < 30_000_000:
        raise ValueError(f"{cell[:60]!r} in column 15 is not a Modification_date; write it as YYYYMMDD")
    return date


read = NcbiTable("gene_info", "genes", 16, _REQUIRED, _gene).read
