"""JATS, the XML of PubMed Central and of many publishers: single articles, article sets and OAI-PMH answers."""

import html
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from lxml import etree

from citewalk.ingest import jats_links
from citewalk.ingest.identifiers import as_ids, preferred_id, year_in
from citewalk.ingest.jats_byline import byline
from citewalk.ingest.jats_text import Passage as Passage
from citewalk.ingest.jats_text import (
    abstract_text,
    keep_only_prose,
    line_of,
    prose_of,
    squeezed,
    summary_passages,
    text_without,
)
from citewalk.ingest.markup import ABSENT, Element, children_of, elements, root_tag
from citewalk.ingest.records import FormatError, Paper, Skip

_ENVELOPES = ("pmc-articleset", "OAI-PMH", "articles")  # the last is Europe PMC's
_ENTRIES = ("{*}article", "{*}error", "ERROR", "Reply", "{*}header")
_PUBLISHED = ("ppub", "collection", "epub-ppub", "epub", "pub")
_NOTES = frozenset(("xref", "fn"))
_LONGEST_ERROR = 200
# PMC numbers an article's versions apart from PubMed. Counted from here, they keep their order among themselves,
# but outrank no record of PubMed's and escape none of its deletions.
_VERSION_ZERO = -1000


class Article(NamedTuple):
    paper: Paper
    """Its id is empty if the article has no PMID, PMC id or DOI."""
    passages: list[Passage]
    """The title, the abstracts, and then headings, paragraphs and captions in reading order."""
    has_body: bool
    line: int | None


def recognises(head: str) -> bool:
    root = root_tag(head)
    return root in _ENVELOPES or (root == "article" and re.search(r"<(\w+:)?(front|body)[\s/>]", head) is not None)


def read(stream: BinaryIO) -> Iterator[Article]:
    return (entry for entry in entries(stream) if isinstance(entry, Article))


def entries(stream: BinaryIO) -> Iterator[Article | Skip]:
    """Each article, or what the service sent in its place. An answer with nothing but errors is refused."""
    has_records = False
    first_error = None
    for element in elements(stream, _ENTRIES):
        tag = etree.QName(element).localname
        if tag == "article":
            has_records = True
            yield _article(element)
        elif tag != "header":
            first_error = first_error or _refusal(element)
            yield Skip("papers", "PMC sent an error in place of the article", element.sourceline)
        elif element.get("status") == "deleted":
            has_records = True
            yield Skip("papers", "PMC has withdrawn the article", element.sourceline)
    if not has_records:
        raise first_error or FormatError(None, "this answer holds no JATS article; use `citewalk fetch pmc`")


def _refusal(error: Element) -> FormatError:
    said = (line_of(error) or error.get("error") or error.get("code") or "no cause given")[:_LONGEST_ERROR]
    remedy = "check that the ids asked for are PMC ids, not PMIDs, and download them again"
    return FormatError(error.sourceline, f"this is an error from PMC ({said}) with no article; {remedy}")


def _simplify(article: Element) -> None:
    if namespace := str(article.tag).removesuffix("article"):
        for element in article.iter(namespace + "*"):
            element.tag = str(element.tag).removeprefix(namespace)
    # The DTD is never loaded, and it names characters as HTML does.
    for entity in article.iter(etree.Entity):
        entity.tail = html.unescape(entity.text or "") + (entity.tail or "")
    for line_break in article.iter("break"):
        line_break.text = " "
    etree.strip_elements(article, etree.Entity, with_tail=False)


def _article(article: Element) -> Article:
    _simplify(article)
    # First, since some of their ids stand in elements that are no prose.
    references, references_without_id = jats_links.references(article)
    keep_only_prose(article)
    meta = children_of(article.find("front")).get("article-meta", ABSENT)
    ids = jats_links.own_ids(meta)
    pmid, pmcid, doi = as_ids(ids)
    year, title, prose = _year(meta), _title(meta), prose_of(article)
    retracted, retracts = jats_links.retraction(article, meta, title)
    # Summaries for lay readers and the like have a type, and the abstract itself seldom does.
    abstracts = sorted(meta.iterchildren("abstract"), key=lambda abstract: "abstract-type" in abstract.attrib)
    paper = Paper(
        id=preferred_id(ids) or "",
        pmid=pmid,
        version=_VERSION_ZERO + jats_links.pmc_version(meta),
        revised=None,
        pmcid=pmcid,
        doi=doi,
        year=year,
        title=title,
        abstract=abstract_text(abstracts[0]) if abstracts else None,
        journal=_journal(article),
        authors=byline(meta, year),
        references=references,
        references_without_id=references_without_id,
        retracted=retracted,
        retracted_year=None,
        retracts=retracts,
        sections=prose.sections,
    )
    heading = line_of(meta.find("title-group/article-title"))
    passages: list[Passage] = [("title", heading)] if heading else []
    passages += [passage for abstract in abstracts for passage in summary_passages(abstract)]
    return Article(paper, passages + prose.passages, prose.has_body, article.sourceline)


def _title(meta: Element) -> str | None:
    """With its subtitle and without footnotes, as in PubMed."""
    parts = (
        squeezed(text_without(part, _NOTES))
        for part in meta.xpath("title-group/*[self::article-title or self::subtitle]")
    )
    title = ""
    for part in filter(None, parts):
        title += (" " if title[-1:] in ".:?!" else ": ") + part
    return title.strip() or None


def _journal(article: Element) -> str | None:
    paths = ("front/journal-meta//journal-title", "front/journal-meta/journal-id[@journal-id-type='nlm-ta']")
    return next(filter(None, (line_of(article.find(path)) for path in paths)), None)


def _year(meta: Element) -> int | None:
    """The issue's year where there is one, as in PubMed."""
    years: dict[str | None, int] = {}
    for date in meta.iterchildren("pub-date"):
        if year := year_in(
            line_of(date.find("year")) or line_of(date.find("string-date")) or date.get("iso-8601-date")
        ):
            kind = date.get("pub-type") or date.get("date-type") or "pub"
            is_print = kind in _PUBLISHED and date.get("publication-format") == "print"
            years.setdefault("ppub" if is_print else kind, year)
    return next((years[kind] for kind in _PUBLISHED if kind in years), min(years.values(), default=None))
