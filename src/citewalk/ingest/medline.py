"""MEDLINE text: PubMed's and PMC's .nbib exports, and efetch's `rettype=medline`."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from citewalk.ingest.identifiers import as_ids, initials_of, orcid_in, paper_ids, preferred_id, year_in
from citewalk.ingest.medline_lines import Entry, entries
from citewalk.ingest.names import last_name_first
from citewalk.ingest.pubmed_links import CITED_DOI, cited_year, identified
from citewalk.ingest.records import EVERYTHING, Byline, FormatError, Ids, Paper, Selection, Skip

# A mail's header or a note may come first.
_OPENING = re.compile(
    r"\s*+(?:[^\r\n]{1,200}+[\r\n]\s*+){0,10}?"
    r"(?:PMID *- *[0-9]+|PMC *- *PMC[0-9]+)[ \t]*[\r\n]\s*+(?!PMID)[A-Z]{2,4} *- "
)
_LABEL = r"(?!URL:)[A-Z]{3}[A-Z0-9 ,/&()'-]*: "
# Old records run a particle or a second letter into the initials.
_ODD_INITIALS = re.compile(r"(.+?) ([A-Z]{1,2}(?:de|da|do|dos|del|van|von) [A-Z]|[A-Z][a-z])")
_CITED_PMID = re.compile(r"PMID: ?([0-9]+)")
_OTHER_PEOPLE = ("FED", "ED", "FIR", "IR", "FPS", "PS")


def recognises(head: str) -> bool:
    return not head.lstrip().startswith("<") and _OPENING.match(head) is not None


def read(stream: BinaryIO, head: str, selection: Selection = EVERYTHING) -> Iterator[Paper | Skip]:
    for entry in entries(stream):
        yield entry if isinstance(entry, Skip) else _paper(entry)


def _paper(entry: Entry) -> Paper | Skip:
    values: dict[str, list[str]] = {}
    for tag, value in entry.fields:
        if value:
            values.setdefault(tag, []).append(value)

    def first(*tags: str) -> str | None:
        return next((values[tag][0] for tag in tags if tag in values), None)

    dois = (one.removesuffix("[doi]") for tag in ("AID", "LID") for one in values.get(tag, ()) if one.endswith("[doi]"))
    ids = paper_ids(first("PMID"), first("PMC"), next(dois, None))
    if first("PMID") and "PMID" not in ids:
        raise FormatError(entry.line, f"the PMID {first('PMID')!r} is not a number; mend or remove the record")
    if not (name := preferred_id(ids)):
        return Skip("papers", "the record has no PMID, PMC id or DOI", entry.line)
    pmid, pmcid, doi = as_ids(ids)
    year = year_in(first("DP")) or year_in((first("DEP") or "")[:4])
    title = first("TI", "BTI")
    notices = values.get("RIN", [])
    return Paper(
        id=name,
        pmid=pmid,
        version=1,
        revised=_date(first("LR", "DRDT")),
        pmcid=pmcid,
        doi=doi,
        year=year,
        title=(first("TT") or title) if title in (None, "[Not Available].") else title,
        abstract=_abstract(values.get("AB", [])),
        journal=first("JT", "TA"),
        authors=_byline(entry.fields, year),
        references=[],
        references_without_id=0,
        retracted=bool(notices) or "Retracted Publication" in values.get("PT", ()),
        retracted_year=min(filter(None, map(cited_year, notices)), default=None),
        retracts=identified([_cited(paper) for paper in values.get("ROF", ())]),
        sections=[],
    )


def _date(text: str | None) -> int | None:
    digits = re.sub(r"[-/]", "", text or "")
    return int(digits) if re.fullmatch(r"[0-9]{8}", digits) else None


def _abstract(parts: list[str]) -> str | None:
    """A line for each labelled part, as from PubMed's XML."""
    text = "\n".join(parts)
    return (re.sub(rf"(?<=[.?!]) (?={_LABEL})", "\n", text) if re.match(_LABEL, text) else text) or None


def _cited(citation: str) -> Ids:
    pmid, doi = _CITED_PMID.search(citation), CITED_DOI.search(citation)
    return as_ids(paper_ids(pmid[1] if pmid else None, None, doi[1] if doi else None))


def _byline(fields: list[tuple[str, str]], year: int | None) -> list[Byline]:
    people: list[dict[str, list[str]]] = []
    person: dict[str, list[str]] = {}
    leading = person
    for tag, value in fields:
        if tag in _OTHER_PEOPLE:
            person = {}
        elif value and tag in ("FAU", "AU", "CN"):
            if not _is_other_spelling(person, tag, value):
                people.append(person := {})
            person[tag] = [value]
        elif value and tag in ("AD", "AUID"):
            person.setdefault(tag, []).append(value)
    # Until 2013 a record had the first author's address alone, and it stood before the names.
    if people and "AD" in leading:
        people[0].setdefault("AD", leading["AD"])
    return [_author(person, year) for person in people if person.get("AU") != ["et al."]]


def _is_other_spelling(person: dict[str, list[str]], tag: str, name: str) -> bool:
    """Whether this is the AU line of an FAU line, or the reverse."""
    other = {"AU": "FAU", "FAU": "AU"}.get(tag, "")
    if tag in person or other not in person:
        return False
    # A record may mix authors who have a full name with some who have none.
    return tag == "AU" or person["AU"][0].startswith(name.partition(",")[0])


def _author(person: dict[str, list[str]], year: int | None) -> Byline:
    places = person.get("AD", [])
    if "CN" in person:
        return Byline(person["CN"][0], None, None, None, None, places, True)
    short, full = (person.get(tag, [""])[0] for tag in ("AU", "FAU"))
    last, initials, suffix = last_name_first(short)
    if not suffix and (odd := _ODD_INITIALS.fullmatch(short)):
        last, initials = odd.groups()
    forenames = None
    if "," in full or not short:
        last, forenames, full_suffix = last_name_first(full)
        suffix = suffix if short else full_suffix
        if short.startswith(last + " "):
            initials = " ".join(short.removeprefix(last).split()[: -1 if suffix else None])
        initials = initials or initials_of(forenames, year)
    orcids = (orcid_in(one) for one in person.get("AUID", ()) if "orcid" in one.lower())
    return Byline(last, initials, suffix, forenames, next(filter(None, orcids), None), places, False)
