"""JATS, the XML of PubMed Central and of many publishers: single articles, article sets and OAI-PMH answers."""

import html
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from lxml import etree

from citewalk.ingest.identifiers import as_ids, initials_of, orcid_in, paper_ids, preferred_id, year_in
from citewalk.ingest.markup import ABSENT, Element, children_of, elements, raw_text, root_tag
from citewalk.ingest.records import Byline, Ids, Paper
from citewalk.text.document import SectionKind

Passage = tuple[SectionKind, str]

_ENVELOPES = ("pmc-articleset", "OAI-PMH")
_FLOATS = ("fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "media")
_PASSAGES = ("p", "title", "term")
_BLOCKS = frozenset((*_FLOATS, *_PASSAGES, "list", "def-list", "boxed-text", "disp-quote", "fn", "statement", "sec"))
_NOT_PROSE = ("tex-math", "{*}annotation", "object-id", "table", "array", "alt-text", "long-desc", "permissions")
_OWN_DOI = re.compile(r"DOI: ?(https?://(dx\.)?doi\.org/)?10\.\S+")
_PUBLISHED = ("ppub", "collection", "epub-ppub", "epub", "pub")


class Article(NamedTuple):
    paper: Paper
    """Its id is empty if the article has no PMID, PMC id or DOI."""
    passages: list[Passage]
    """The title, the abstracts, and then headings, paragraphs and captions in reading order."""
    has_body: bool


def recognises(head: str) -> bool:
    root = root_tag(head)
    return root in _ENVELOPES or (root == "article" and re.search(r"<(\w+:)?(front|body)[\s/>]", head) is not None)


def read(stream: BinaryIO) -> Iterator[Article]:
    for article in elements(stream, ["{*}article"]):
        _simplify(article)
        yield _article(article)


def _simplify(article: Element) -> None:
    if namespace := str(article.tag).removesuffix("article"):
        for element in article.iter(namespace + "*"):
            element.tag = str(element.tag).removeprefix(namespace)
    # The DTD is never loaded, and it names characters as HTML does.
    for entity in article.iter(etree.Entity):
        entity.tail = html.unescape(entity.text or "") + (entity.tail or "")
    for line_break in article.iter("break"):
        line_break.text = " "
    etree.strip_elements(article, etree.Entity, *_NOT_PROSE, with_tail=False)


def _article(article: Element) -> Article:
    parts = children_of(article)
    meta = children_of(parts.get("front")).get("article-meta", ABSENT)
    ids = _ids(meta.iterchildren("article-id"))
    title = _text(meta.find("title-group/article-title"))
    # Summaries for lay readers and the like have a type, and the abstract itself seldom does.
    abstracts = sorted(meta.iterchildren("abstract"), key=lambda abstract: "abstract-type" in abstract.attrib)
    summaries = [list(_passages(abstract, "abstract")) for abstract in abstracts]
    paper = Paper(
        id=preferred_id(ids) or "",
        pmid=int(ids["PMID"]) if "PMID" in ids else None,
        version=1,
        revised=None,
        pmcid=ids.get("PMC"),
        doi=ids.get("DOI"),
        year=_year(meta),
        title=title,
        abstract=_abstract(abstracts[0]) if abstracts else None,
        journal=_text(article.find("front/journal-meta//journal-title")),
        authors=_byline(meta),
        references=_references(article),
        references_without_id=0,
        retracted=False,
        retracted_year=None,
        retracts=[],
        sections=[],
    )
    passages: list[Passage] = [("title", title)] if title else []
    passages += [passage for summary in summaries for passage in summary]
    for part in article.xpath("body | back/app-group | back/sec/fig | floats-group | floats-wrap"):
        passages += _passages(part, "body")
    return Article(paper, passages, "body" in parts)


def _squeezed(text: str) -> str:
    text = text.strip()
    return re.sub(r"[ \t\r\n]+", " ", text) if "\n" in text or "  " in text or "\t" in text else text


def _text(element: Element | None) -> str | None:
    return None if element is None else _squeezed(raw_text(element)) or None


def _is_passage(element: Element) -> bool:
    """Some converters leave out the paragraph around a text."""
    return element.tag in _PASSAGES or (element.tag in ("abstract", "body") and bool((element.text or "").strip()))


def _passages(element: Element, kind: SectionKind) -> Iterator[Passage]:
    if element.tag in _FLOATS:
        kind = "caption"
    if not _is_passage(element):
        inner = [child for child in element if child.tag != "ref-list"]
    else:
        # A figure or list inside a paragraph follows it, so that no sentence is cut in two.
        inner = []
        has_blocks = next(element.iterdescendants(*_BLOCKS), None) is not None
        text = _squeezed(_text_around_blocks(element, inner) if has_blocks else raw_text(element))
        if text and not _OWN_DOI.fullmatch(text):
            yield kind, text
    for child in inner:
        yield from _passages(child, kind)


def _text_around_blocks(element: Element, blocks: list[Element]) -> str:
    pieces = [element.text or ""]
    for child in element:
        if child.tag in _BLOCKS:
            blocks.append(child)
        pieces += [" " if child.tag in _BLOCKS else _text_around_blocks(child, blocks), child.tail or ""]
    return "".join(pieces)


def _abstract(abstract: Element) -> str | None:
    """As PubMed's reader gives it: a line for each part, after its label."""
    lines = []
    for part in [abstract] if _is_passage(abstract) else abstract.iterchildren("p", "sec", "list"):
        texts = [text for kind, text in _passages(part, "abstract") if kind == "abstract"]
        if len(texts) > 1 and _text(part.find("title")):
            texts[0] = texts[0].rstrip(":.") + ":"
        lines.append(" ".join(texts))
    return "\n".join(filter(None, lines)) or None


def _ids(holders: Iterator[Element]) -> dict[str, str]:
    given: dict[str | None, str | None] = {}
    for holder in holders:
        given.setdefault(holder.get("pub-id-type") or holder.get("ext-link-type"), _text(holder))
    return paper_ids(given.get("pmid"), given.get("pmc") or given.get("pmcid"), given.get("doi"))


def _year(meta: Element) -> int | None:
    """The issue's year where there is one, as in PubMed."""
    years: dict[str | None, int] = {}
    for date in meta.iterchildren("pub-date"):
        if year := year_in(_text(date.find("year")) or _text(date.find("string-date"))):
            kind = "ppub" if date.get("publication-format") == "print" else date.get("pub-type", date.get("date-type"))
            years.setdefault(kind, year)
    return next((years[kind] for kind in _PUBLISHED if kind in years), min(years.values(), default=None))


def _references(article: Element) -> list[Ids]:
    references = article.xpath("(body | back)//ref")
    cited = (_ids(reference.iter("pub-id", "ext-link")) for reference in references)
    return list(dict.fromkeys(map(as_ids, filter(None, cited))))


def _byline(meta: Element) -> list[Byline]:
    affiliations = {place.get("id"): _affiliation(place) for place in meta.iter("aff")}
    return [
        byline
        for group in meta.iterchildren("contrib-group")
        for contributor in group.iterchildren("contrib")
        if contributor.get("contrib-type", group.get("content-type", "author")).lower() in ("author", "authors")
        and (byline := _author(contributor, affiliations))
    ]


def _affiliation(place: Element) -> str:
    etree.strip_elements(place, "label", "sup", "institution-id", with_tail=False)
    return _squeezed(" ".join(place.itertext())).replace(" ,", ",")


def _author(contributor: Element, affiliations: dict[str | None, str]) -> Byline | None:
    links = contributor.iterfind("xref[@ref-type='aff']")
    places = [affiliations.get(key) for link in links for key in link.get("rid", "").split()]
    places += [_affiliation(place) for place in contributor.iterchildren("aff")]
    known_places = list(dict.fromkeys(filter(None, places)))
    names = contributor.xpath("name | string-name | name-alternatives/name")
    if not names:
        group = contributor.find("collab")
        name = "" if group is None else _squeezed("".join(group.xpath("text() | *[not(self::contrib-group)]/text()")))
        return Byline(name, None, None, None, None, known_places, True) if name else None
    parts = children_of(names[0])
    last_name, forenames = _text(parts.get("surname", names[0])), _text(parts.get("given-names"))
    orcid = orcid_in(" ".join(map(raw_text, contributor.iterchildren("contrib-id", "uri", "ext-link"))))
    suffix = (_text(parts.get("suffix")) or "").strip(".") or None
    return (
        Byline(last_name, initials_of(forenames), suffix, forenames, orcid, known_places, False) if last_name else None
    )
