"""PubMed XML: baseline and update files, and answers of efetch."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from citewalk.ingest.identifiers import NUMBER, as_ids, initials_of, orcid_in, paper_ids, year_in
from citewalk.ingest.markup import ABSENT, Element, children_of, elements, text_of
from citewalk.ingest.records import EVERYTHING, Byline, Deletion, FormatError, Ids, Paper, Selection, Skip

_RECORDS = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation")


def recognises(head: str) -> bool:
    return re.search(r"<Pubmed(Book)?Article(Set)?[\s>/]", head) is not None


def read(stream: BinaryIO, head: str, selection: Selection = EVERYTHING) -> Iterator[Paper | Deletion | Skip]:
    newest = 0
    deleted: list[tuple[int, int]] = []
    for element in elements(stream, _RECORDS):
        if element.tag == "DeleteCitation":
            deleted += [_pmid_and_version(pmid) for pmid in element.iterchildren("PMID")]
        elif paper := _paper(element):
            newest = max(newest, paper.revised or 0)
            yield paper
        else:
            yield Skip("papers", "the record has no PMID", element.sourceline)
    # Deletions carry no date, but an update file is as recent as its newest record.
    for pmid, version in deleted:
        yield Deletion(f"PMID:{pmid}", version, newest or None)


def _number(text: str | None, what: str, element: Element) -> int:
    if not NUMBER.fullmatch(text or ""):
        raise FormatError(element.sourceline, f"the {what} {text!r} is not a number; mend or remove the record")
    return int(text or "")


def _pmid_and_version(element: Element) -> tuple[int, int]:
    return _number(text_of(element), "PMID", element), _number(element.get("Version", "1"), "version", element)


def _paper(record: Element) -> Paper | None:
    is_book = record.tag == "PubmedBookArticle"
    parts = children_of(record)
    document = parts.get("BookDocument" if is_book else "MedlineCitation", ABSENT)
    data = parts.get("PubmedBookData" if is_book else "PubmedData", ABSENT)
    citation = children_of(document)
    if text_of(citation.get("PMID")) is None:
        return None
    pmid, version = _pmid_and_version(citation["PMID"])

    body = document if is_book else citation.get("Article", ABSENT)
    article = children_of(body)
    venue = children_of(article.get("Book" if is_book else "Journal"))
    published = (venue if is_book else children_of(venue.get("JournalIssue"))).get("PubDate")
    ids = _article_ids(children_of(data).get("ArticleIdList"))
    title = text_of(article.get("ArticleTitle")) or text_of(venue.get("BookTitle"))
    if title in (None, "[Not Available]."):
        title = text_of(article.get("VernacularTitle")) or title
    return Paper(
        id=f"PMID:{pmid}",
        pmid=pmid,
        version=version,
        revised=_date(citation.get("DateRevised")),
        pmcid=ids.get("PMC"),
        doi=ids.get("DOI") or _located_doi(body) or _article_ids(citation.get("ArticleIdList")).get("DOI"),
        year=_year(published) or _year(article.get("ArticleDate")),
        title=title,
        abstract=_abstract(article.get("Abstract")),
        journal=text_of(venue.get("Title")),
        authors=_byline(body) or _byline(article.get("Book", ABSENT)),
        references=_references(document, document if is_book else data),
        references_without_id=0,
        retracted=False,
        retracted_year=None,
        retracts=[],
        sections=[],
    )


def _year(date: Element | None) -> int | None:
    parts = children_of(date)
    return year_in(text_of(parts.get("Year")) or text_of(parts.get("MedlineDate")))


def _date(date: Element | None) -> int | None:
    if date is None:
        return None
    parts = children_of(date)
    digits = "".join((text_of(parts.get(tag)) or "").zfill(2) for tag in ("Year", "Month", "Day"))
    return _number(digits, "revision date", date)


def _abstract(abstract: Element | None) -> str | None:
    if abstract is None:
        return None
    sections = ((part.get("Label"), text_of(part)) for part in abstract.iterchildren("AbstractText"))
    return (
        "\n".join(f"{label}: {text}" if label and label != "UNLABELLED" else text for label, text in sections if text)
        or None
    )


def _article_ids(id_list: Element | None) -> dict[str, str]:
    pmid = pmcid = doi = None
    for element in () if id_list is None else id_list:
        kind, value = element.get("IdType", "pubmed"), (element.text or "").strip()
        if kind == "pubmed" and NUMBER.fullmatch(value):
            pmid = value
        elif kind in ("pmc", "pmcid") and value:
            pmcid = value
        elif kind == "doi" and value:
            doi = value
    return paper_ids(pmid, pmcid, doi)


def _located_doi(article: Element) -> str | None:
    for location in article.iterchildren("ELocationID"):
        if location.get("EIdType") == "doi" and location.get("ValidYN") != "N":
            return text_of(location)
    return None


def _references(document: Element, holder: Element) -> list[Ids]:
    cited = []
    for reference_list in holder.iterchildren("ReferenceList"):
        for id_list in reference_list.iter("ArticleIdList"):
            if ids := _article_ids(id_list):
                cited.append(as_ids(ids))
    # Until 2018, citations stood among the comments and corrections.
    for link_list in document.iterchildren("CommentsCorrectionsList"):
        for link in link_list:
            if link.get("RefType") == "Cites" and (pmid := text_of(link.find("PMID"))):
                cited.append(as_ids(paper_ids(pmid)))
    return list(dict.fromkeys(cited))


def _byline(article: Element) -> list[Byline]:
    return [
        byline
        for author_list in article.iterchildren("AuthorList")
        if author_list.get("Type") != "editors"
        for author in author_list
        # ValidYN="N" marks a misprint whose correction is listed too.
        if author.get("ValidYN") != "N" and (byline := _author(author))
    ]


def _author(author: Element) -> Byline | None:
    fields: dict[object, str | None] = {}
    affiliations = []
    orcid = None
    for child in author:
        tag = child.tag
        if tag == "AffiliationInfo":
            affiliations += [text for part in child.iterchildren("Affiliation") if (text := text_of(part))]
        elif tag != "Identifier":
            fields[tag] = text_of(child)
        elif child.get("Source") == "ORCID":
            orcid = orcid_in(child.text) or orcid
    last_name = fields.get("LastName") or fields.get("CollectiveName")
    if not last_name:
        return None
    forenames = fields.get("ForeName")
    initials = fields.get("Initials") or initials_of(forenames)
    is_group = not fields.get("LastName")
    return Byline(last_name, initials, fields.get("Suffix"), forenames, orcid, affiliations, is_group)
