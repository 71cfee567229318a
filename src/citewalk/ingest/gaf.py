"""GO annotations in GAF 2.0, 2.1 and 2.2."""

import re
from functools import lru_cache

from citewalk.ingest.gene_ids import prefixed_id, usual_taxon
from citewalk.ingest.records import Annotation, Skip
from citewalk.ingest.rows import Layout, split_bars

_GO_ID = re.compile(r"GO:\d{7}", re.IGNORECASE)
# Only the year is used, so the order of day and month does not matter.
_YEAR = re.compile(r"((?:19|20)\d\d)(?:0[1-9]|1[0-2])[0-3]\d(?:\.0)?|(?:.*\D)?((?:19|20)\d\d)(?:\D.*)?")
_TAXON = re.compile(r"\d{1,9}")


@lru_cache(maxsize=1 << 13)
def _year(date: str) -> int:
    if not (year := _YEAR.fullmatch(date)):
        raise ValueError(f"{date!r} in column 14 is not a date with a full year; write it as YYYYMMDD")
    return int(year[1] or year[2])


@lru_cache
def _taxon(cell: str) -> int | None:
    return usual_taxon(int(found[0])) if (found := _TAXON.search(cell)) else None


def _annotation(cells: list[str], line: int) -> Annotation | Skip:
    database, local_id, symbol, qualifier, term, references, evidence, with_from = cells[:8]
    synonyms, _, taxa, date = cells[10:14]
    if not (database and local_id):
        raise ValueError("columns 1 and 2 should name a database and a gene in it; mend or remove the row")
    if not _GO_ID.fullmatch(term):
        raise ValueError(f"{term!r} in column 5 is not a GO id such as GO:0005634; mend or remove the row")
    year = _year(date)
    relations = qualifier.lower().replace("|", " ").split()
    if "not" in relations:
        return Skip("annotations", "a NOT row, which denies the annotation", line)
    cited = split_bars(references.upper())
    return Annotation(
        gene=prefixed_id(f"{database}:{local_id}"),
        gene_names=[symbol, *split_bars(synonyms)],
        taxon=_taxon(taxa),
        term=term.upper(),
        relation="_".join(relations),
        reference=next((item for item in cited if item.startswith("PMID:")), cited[0] if cited else ""),
        evidence=evidence.upper(),
        with_from=[prefixed_id(item) for item in split_bars(with_from.replace(",", "|"))],
        year=year,
    )


GAF = Layout("a GAF", "annotations", 17, required=15, key_column=4, key=_GO_ID, parse=_annotation)
