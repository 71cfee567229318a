"""Papers' ids in the cells of a list or table, and the headings above them."""

import re

from citewalk.ingest.cells import ROUNDED, is_date, whole_number
from citewalk.ingest.headed import plain
from citewalk.ingest.identifiers import LARGEST_PMID, typed_paper_id

PAPERS = ("pmid", "pmcid", "doi", "paper")  # the preferred first
_HEADINGS = {
    "pmid": r"(paper)?(pmid|pubmed(id|identifier|number)?)s?",
    "pmcid": r"(pmc|pubmedcentral)(id)?s?",
    "doi": r"dois?",
    "paper": r"(paper|article|publication|reference|ref|document)(id)?s?",
}
_ISBN = re.compile(r"(?i:ISBN\b.*)|97[89](?:[- ]?\d){10}|(?=.{13}$)\d+([- ])\d+\1\d+\1[\dX]|\d{9}[\dX]")
_NEXT_ID = re.compile(r"[,;|]\s*(?:10\.\d|https?:|doi|pmid|pmc|\d{5})", re.IGNORECASE)
_LABEL = re.compile(r"(?i)\b(PMID|PMCID|DOI)s?\s*[-:]?\s+")


def paper_key(heading: str) -> str | None:
    name = plain(heading)
    return next((key for key, pattern in _HEADINGS.items() if re.fullmatch(pattern, name)), None)


def typed_paper(cell: str, key: str = "pmid") -> str:
    """As a Paper's id is written, or empty. The key of its heading tells what a bare number is."""
    if 0 < (number := whole_number(cell) or 0) <= LARGEST_PMID and (cell[0] != "0" or len(cell) < 10):
        return f"PMC:PMC{number}" if key == "pmcid" else f"PMID:{number}"
    return typed_paper_id(cell) or ""


def entries_in(cell: str) -> list[str]:
    """The parts of a cell that may hold several ids."""
    if _ISBN.fullmatch(cell) or is_date(cell) or ROUNDED.fullmatch(cell):
        return [cell]
    if not _NEXT_ID.search(cell) and typed_paper(cell):
        return [cell]
    return [part for part in re.split(r"[\s,;|]+", _LABEL.sub(r"\1:", cell)) if any(map(str.isalnum, part))]


def why_no_paper(entry: str) -> str:
    """What follows `is`."""
    if ROUNDED.fullmatch(entry):
        return "a number that a spreadsheet has rounded"
    if is_date(entry):
        return "a date"
    return "an ISBN or too long a number" if _ISBN.fullmatch(entry) else "no PMID, PMC id or DOI"
