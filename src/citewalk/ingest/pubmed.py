"""PubMed XML: baseline and update files, and answers of efetch."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree
from lxml.etree import _Element as Element

from citewalk.ingest.records import Byline, Deletion, FormatError, Paper, Skip

_RECORDS = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation")
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_NUMBER = re.compile(r"[0-9]{1,12}")
_ORCID = re.compile(r"(?<!\d)(\d{4})-?(\d{4})-?(\d{4})-?(\d{3}[\dX])(?!\d)")
_LINE_BREAK = re.compile(r"[ \t]*[\r\n][ \t\r\n]*")
_ABSENT = etree.Element("absent")


def recognises(head: str) -> bool:
    return re.search(r"<Pubmed(Book)?Article(Set)?[\s>/]", head) is not None


def read(stream: BinaryIO, head: str) -> Iterator[Paper | Deletion | Skip]:
    newest = 0
    deleted: list[tuple[int, int]] = []
    events = etree.iterparse(
        stream, tag=_RECORDS, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        for _, element in events:
            if element.tag == "DeleteCitation":
                deleted += [_pmid_and_version(pmid) for pmid in element.iterchildren("PMID")]
            elif paper := _paper(element):
                newest = max(newest, paper.revised or 0)
                yield paper
            else:
                yield Skip("papers", "the record has no PMID", element.sourceline)
            element.clear()
            while (earlier := element.getprevious()) is not None and (root := element.getparent()) is not None:
                root.remove(earlier)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
        raise FormatError(error.lineno, f"the XML is broken ({cause}); download the file again") from None
    # Deletions carry no date, but an update file is as recent as its newest record.
    for pmid, version in deleted:
        yield Deletion(f"PMID:{pmid}", version, newest or None)


def _children(parent: Element | None) -> dict[object, Element]:
    """Children by tag. One pass is much faster than a `find` for each, and never looks deeper."""
    return {} if parent is None else {child.tag: child for child in parent}


def _text(element: Element | None) -> str | None:
    """All text in reading order, through italics and MathML."""
    if element is None:
        return None
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return (_LINE_BREAK.sub(" ", text) if "\n" in text else text).strip() or None


def _number(text: str | None, what: str, element: Element) -> int:
    if not _NUMBER.fullmatch(text or ""):
        raise FormatError(element.sourceline, f"the {what} {text!r} is not a number; mend or remove the record")
    return int(text or "")


def _pmid_and_version(element: Element) -> tuple[int, int]:
    return _number(_text(element), "PMID", element), _number(element.get("Version", "1"), "version", element)


def _paper(record: Element) -> Paper | None:
    is_book = record.tag == "PubmedBookArticle"
    parts = _children(record)
    document = parts.get("BookDocument" if is_book else "MedlineCitation", _ABSENT)
    data = parts.get("PubmedBookData" if is_book else "PubmedData", _ABSENT)
    citation = _children(document)
    if _text(citation.get("PMID")) is None:
        return None
    pmid, version = _pmid_and_version(citation["PMID"])

    body = document if is_book else citation.get("Article", _ABSENT)
    article = _children(body)
    venue = _children(article.get("Book" if is_book else "Journal"))
    published = (venue if is_book else _children(venue.get("JournalIssue"))).get("PubDate")
    ids = _article_ids(_children(data).get("ArticleIdList"))
    title = _text(article.get("ArticleTitle")) or _text(venue.get("BookTitle"))
    if title in (None, "[Not Available]."):
        title = _text(article.get("VernacularTitle")) or title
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
        journal=_text(venue.get("Title")),
        authors=_byline(body) or _byline(article.get("Book", _ABSENT)),
        references=_references(document, document if is_book else data),
    )


def _year(date: Element | None) -> int | None:
    parts = _children(date)
    match = _YEAR.search(_text(parts.get("Year")) or _text(parts.get("MedlineDate")) or "")
    return int(match[0]) if match else None


def _date(date: Element | None) -> int | None:
    if date is None:
        return None
    parts = _children(date)
    digits = "".join((_text(parts.get(tag)) or "").zfill(2) for tag in ("Year", "Month", "Day"))
    return _number(digits, "revision date", date)


def _abstract(abstract: Element | None) -> str | None:
    if abstract is None:
        return None
    sections = ((part.get("Label"), _text(part)) for part in abstract.iterchildren("AbstractText"))
    return (
        "\n".join(f"{label}: {text}" if label and label != "UNLABELLED" else text for label, text in sections if text)
        or None
    )


def _article_ids(id_list: Element | None) -> dict[str, str]:
    ids = {}
    for element in () if id_list is None else id_list:
        kind, value = element.get("IdType", "pubmed"), (element.text or "").strip()
        if kind == "pubmed" and _NUMBER.fullmatch(value):
            ids["PMID"] = str(int(value))
        elif kind in ("pmc", "pmcid") and value:
            ids["PMC"] = "PMC" + value.upper().removeprefix("PMC")
        elif kind == "doi" and value:
            ids["DOI"] = value
    return ids


def _located_doi(article: Element) -> str | None:
    for location in article.iterchildren("ELocationID"):
        if location.get("EIdType") == "doi" and location.get("ValidYN") != "N":
            return _text(location)
    return None


def _references(document: Element, holder: Element) -> list[str]:
    cited = []
    for reference_list in holder.iterchildren("ReferenceList"):
        for id_list in reference_list.iter("ArticleIdList"):
            ids = _article_ids(id_list)
            cited += [f"{kind}:{ids[kind]}" for kind in ("PMID", "PMC", "DOI") if kind in ids][:1]
    # Until 2018, citations stood among the comments and corrections.
    for link_list in document.iterchildren("CommentsCorrectionsList"):
        for link in link_list:
            if link.get("RefType") == "Cites" and (pmid := _text(link.find("PMID"))):
                cited.append(f"PMID:{pmid}")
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
            affiliations += [text for part in child.iterchildren("Affiliation") if (text := _text(part))]
        elif tag != "Identifier":
            fields[tag] = _text(child)
        elif child.get("Source") == "ORCID" and (match := _ORCID.search((child.text or "").upper())):
            orcid = "-".join(match.groups())
    last_name = fields.get("LastName") or fields.get("CollectiveName")
    if not last_name:
        return None
    forenames = fields.get("ForeName")
    initials = fields.get("Initials")
    if forenames and not initials:
        initials = "".join(word[0] for word in re.findall(r"\w+", forenames)[:2]).upper() or None
    is_group = not fields.get("LastName")
    return Byline(last_name, initials, fields.get("Suffix"), forenames, orcid, affiliations, is_group)
