"""What a PubMed record says of other papers: its references, and retractions either way."""

import re
from typing import NamedTuple

from citewalk.ingest.identifiers import as_ids, paper_ids
from citewalk.ingest.markup import Element, children_of, text_of
from citewalk.ingest.records import Ids

# As in "J Appl Physiol (1985). 2013 Jan;114(1):1999" or "Nature 1980;283:111".
_CITED_YEAR = re.compile(r"(?:(?<=^)|(?<=\. ))(?:19|20)\d\d\b|\b(?:19|20)\d\d(?=(?: [A-Za-z][^;:.]*)?;)")
CITED_DOI = re.compile(r"doi: ?(\S+)")
NO_IDS = Ids(None, None, None)


class Links(NamedTuple):
    cites: list[Ids]
    """In order, with repeats and with those that have no id."""
    retracts: list[Ids]
    notice_years: list[int | None]


def own_ids(id_list: Element | None) -> Ids:
    return NO_IDS if id_list is None else _ids_by_reference(id_list)[0]


def links_of(holder: Element, comments: Element | None) -> Links:
    """From the ReferenceLists of an element, nested ones too, and from a CommentsCorrectionsList."""
    links = Links([], [], [])
    for reference_list in holder.iterchildren("ReferenceList"):
        links.cites.extend(_ids_by_reference(reference_list)[1:])
    for link in () if comments is None else comments:
        kind = link.get("RefType")
        if kind not in ("Cites", "RetractionOf", "RetractionIn"):
            continue
        parts = children_of(link)
        source = text_of(parts.get("RefSource")) or ""
        if kind == "RetractionIn":
            links.notice_years.append(cited_year(source))
            continue
        doi = CITED_DOI.search(source)
        ids = as_ids(paper_ids(text_of(parts.get("PMID")), doi=doi and doi[1]))
        # Until 2018, citations stood among the comments and corrections.
        (links.cites if kind == "Cites" else links.retracts).append(ids)
    return links


def identified(papers: list[Ids]) -> list[Ids]:
    return list(dict.fromkeys(filter(any, papers)))


def cited_year(source: str) -> int | None:
    match = _CITED_YEAR.search(source)
    return int(match[0]) if match else None


def _ids_by_reference(parent: Element) -> list[Ids]:
    """The ids before the first Reference, and then those of each."""
    found = []
    pmid = pmcid = doi = None
    for element in parent.iter("Reference", "ArticleId"):
        if element.tag == "Reference":
            found.append(_ids(pmid, pmcid, doi) if pmid or doi or pmcid else NO_IDS)
            pmid = pmcid = doi = None
        elif (kind := element.get("IdType", "pubmed")) == "pubmed":
            pmid = element.text or pmid
        elif kind == "doi":
            doi = element.text or doi
        elif kind in ("pmc", "pmcid"):
            pmcid = element.text or pmcid
    return [*found, _ids(pmid, pmcid, doi)]


def _ids(pmid: str | None, pmcid: str | None, doi: str | None) -> Ids:
    return as_ids(paper_ids(pmid and pmid.strip(), pmcid, doi))
