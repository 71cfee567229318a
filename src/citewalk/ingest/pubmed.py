"""PubMed XML: baseline and update files, and answers of efetch."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from citewalk.ingest.identifiers import NUMBER, initials_of, orcid_in, paper_ids, typed_paper_id, year_in
from citewalk.ingest.markup import ABSENT, Element, children_of, elements, text_of
from citewalk.ingest.pubmed_links import NO_IDS, identified, links_of, own_ids
from citewalk.ingest.records import EVERYTHING, Byline, Deletion, FormatError, Paper, Selection, Skip
from citewalk.ingest.selection import NOT_LINKED

_RECORDS = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation")
_UNREAD = re.compile(rb"<(MeshHeadingList|ChemicalList|History|GrantList|KeywordList)[ >]")
_OTHER_IDS = etree.XPath(
    "*/ArticleIdList/ArticleId[@IdType='doi' or @IdType='pmc']/text() | */Article/ELocationID[@EIdType='doi']/text()",
    smart_strings=False,
)
_Children = dict[object, Element]


def recognises(head: str) -> bool:
    return re.search(r"<Pubmed(Book)?Article(Set)?[\s>/]", head) is not None


def read(stream: BinaryIO, head: str, selection: Selection = EVERYTHING) -> Iterator[Paper | Deletion | Skip]:
    newest = 0
    deleted: list[tuple[int, int]] = []
    for record in elements(stream, _RECORDS, _without_unread):
        if record.tag == "DeleteCitation":
            deleted += [_pmid_and_version(pmid) for pmid in record.iterchildren("PMID")]
        else:
            item, revised = _record(record, selection)
            newest = max(newest, revised or 0)
            yield item
    # Deletions carry no date, but an update file is as recent as its newest record.
    for pmid, version in deleted:
        yield Deletion(f"PMID:{pmid}", version, newest or None)


def _without_unread(block: bytes) -> bytes:
    """These lists are half of an indexed record's elements. Their line ends stay, for the sake of messages."""
    kept: list[bytes] = []
    start = 0
    for opening in _UNREAD.finditer(block):
        closing = b"</%s>" % opening[1]
        end = block.find(closing, opening.end())
        # A list that is empty or damaged must not take the next record with it.
        if opening.start() >= start and end >= 0 and block.find(b"<PMID", opening.end(), end) < 0:
            kept += block[start : opening.start()], b"\n" * block.count(b"\n", opening.start(), end)
            start = end + len(closing)
    return b"".join([*kept, block[start:]])


def _number(text: str | None, what: str, element: Element) -> int:
    if not NUMBER.fullmatch(text or ""):
        raise FormatError(element.sourceline, f"the {what} {text!r} is not a number; mend or remove the record")
    return int(text or "")


def _pmid_and_version(element: Element) -> tuple[int, int]:
    return _number(text_of(element), "PMID", element), _number(element.get("Version", "1"), "version", element)


def _record(record: Element, selection: Selection) -> tuple[Paper | Skip, int | None]:
    """With its revision date. No part of the record is held afterwards, since lxml is slow to free one that is."""
    parts = children_of(record)
    citation = children_of(parts.get("MedlineCitation", parts.get("BookDocument")))
    if text_of(citation.get("PMID")) is None:
        return Skip("papers", "the record has no PMID", record.sourceline), None
    pmid, version = _pmid_and_version(citation["PMID"])
    revised = _date(citation.get("DateRevised"))
    if selection.pmids is None or pmid in selection.pmids or _may_be_wanted(record, citation, selection):
        return _paper(pmid, version, revised, parts, citation), revised
    return Skip("papers", NOT_LINKED, record.sourceline), revised


def _may_be_wanted(record: Element, citation: _Children, selection: Selection) -> bool:
    """As a notice, or by another id. This only saves time: the selection is applied again to the records."""
    if any(link.get("RefType") == "RetractionOf" for link in citation.get("CommentsCorrectionsList", ABSENT)):
        return True
    ids = (typed_paper_id(text) for text in _OTHER_IDS(record)) if selection.other_ids else ()
    return any(paper and paper.upper() in selection.other_ids for paper in ids)


def _paper(pmid: int, version: int, revised: int | None, parts: _Children, citation: _Children) -> Paper:
    is_book = "BookDocument" in parts
    data = parts.get("PubmedBookData" if is_book else "PubmedData", ABSENT)
    body = parts["BookDocument"] if is_book else citation.get("Article", ABSENT)
    article = children_of(body)
    venue = children_of(article.get("Book" if is_book else "Journal"))
    published = (venue if is_book else children_of(venue.get("JournalIssue"))).get("PubDate")
    ids = own_ids(children_of(data).get("ArticleIdList"))
    year = _year(published) or _year(article.get("ArticleDate"))
    title = text_of(article.get("ArticleTitle")) or text_of(venue.get("BookTitle"))
    if title in (None, "[Not Available]."):
        title = text_of(article.get("VernacularTitle")) or title
    cites, retracts, notice_years = links_of(body if is_book else data, citation.get("CommentsCorrectionsList"))
    kinds = body if is_book else article.get("PublicationTypeList", ABSENT)
    return Paper(
        id=f"PMID:{pmid}",
        pmid=pmid,
        version=version,
        revised=revised,
        pmcid=ids.pmcid,
        doi=ids.doi or _located_doi(body) or own_ids(citation.get("ArticleIdList")).doi,
        year=year,
        title=title,
        abstract=_abstract(article.get("Abstract")),
        journal=text_of(venue.get("Title")),
        authors=_byline(body, year) or _byline(article.get("Book", ABSENT), year),
        references=identified(cites),
        references_without_id=cites.count(NO_IDS),
        retracted=bool(notice_years) or "Retracted Publication" in [kind.text for kind in kinds[:]],
        retracted_year=min(filter(None, notice_years), default=None),
        retracts=identified(retracts),
        sections=[],
    )


def _year(date: Element | None) -> int | None:
    parts = children_of(date)
    return year_in(text_of(parts.get("Year")) or text_of(parts.get("MedlineDate")))


def _date(date: Element | None) -> int | None:
    if date is None:
        return None
    parts = children_of(date)
    digits = "".join([(text_of(parts.get(tag)) or "").zfill(2) for tag in ("Year", "Month", "Day")])
    return _number(digits, "revision date", date)


def _abstract(abstract: Element | None) -> str | None:
    if abstract is None:
        return None
    sections = ((part.get("Label"), text_of(part)) for part in abstract.iterchildren("AbstractText"))
    return (
        "\n".join(f"{label}: {text}" if label and label != "UNLABELLED" else text for label, text in sections if text)
        or None
    )


def _located_doi(article: Element) -> str | None:
    for location in article.iterchildren("ELocationID"):
        if location.get("EIdType") == "doi" and location.get("ValidYN") != "N":
            return paper_ids(doi=text_of(location)).get("DOI")
    return None


def _byline(article: Element, year: int | None) -> list[Byline]:
    return [
        byline
        for author_list in article.iterchildren("AuthorList")
        if author_list.get("Type") != "editors"
        for author in author_list[:]
        # ValidYN="N" marks a misprint whose correction is listed too.
        if author.get("ValidYN") != "N" and (byline := _author(author, year))
    ]


def _author(author: Element, year: int | None) -> Byline | None:
    fields: dict[object, str | None] = {}
    affiliations = []
    orcid = None
    # This runs for every author of every paper, and a slice is the quickest way to an element's children.
    for child in author[:]:
        tag = child.tag
        if tag == "AffiliationInfo":
            for part in child[:]:
                if part.tag == "Affiliation" and (text := text_of(part)):
                    affiliations.append(text)
        elif tag != "Identifier":
            fields[tag] = text_of(child)
        elif child.get("Source") == "ORCID":
            orcid = orcid_in(child.text) or orcid
    last_name = fields.get("LastName")
    if not (name := last_name or fields.get("CollectiveName")):
        return None
    forenames = fields.get("ForeName")
    initials = fields.get("Initials") or initials_of(forenames, year)
    return Byline(name, initials, fields.get("Suffix"), forenames, orcid, affiliations, not last_name)
