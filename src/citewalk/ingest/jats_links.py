"""The ids in a JATS article: its own, its references', and those of what it retracts."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from citewalk.ingest.identifiers import as_ids, paper_ids, typed_ids
from citewalk.ingest.jats_text import line_of
from citewalk.ingest.markup import Element, raw_text
from citewalk.ingest.records import Ids

_HREF = "{http://www.w3.org/1999/xlink}href"

# `pmcaid` and `pmcaiid` are PMC's inner numbers, which need not be the article's.
_KINDS = {"pmid": "pmid", "pubmed": "pmid", "pmc": "pmcid", "pmcid": "pmcid", "pmcid-ver": "pmcid", "doi": "doi"}
_ID_HOLDERS = ("pub-id", "object-id", "ext-link", "uri")
_CITATIONS = ("element-citation", "mixed-citation", "nlm-citation", "citation")
_IN_PROSE = {
    "PMID": re.compile(r"(?:PMID|PubMed ID)[:\s]*([0-9]+)"),
    "PMC": re.compile(r"(PMC[0-9]{4,})"),
    # Within a publisher's address, more of the path may follow the DOI.
    "DOI": re.compile(r"(10\.(?:(?<![\w/=.]...)|(?<=doi\.org/...)|(?<=(?i:doi)...))[0-9]{4,}/\S+)"),
}
_NOTICES = ("retraction", "retraction-notice")
_NO_RETRACTIONS = ("partial-retraction", "expression-of-concern", "correction")
_TO_NOTICE = ("retraction-forward", "retraction")
_RETRACTED_TITLE = re.compile(r"\[?RETRACTED( ARTICLE)?[:\]]", re.IGNORECASE)


class Retraction(NamedTuple):
    retracted: bool
    retracts: list[Ids]


def own_ids(meta: Element) -> dict[str, str]:
    # A DOI's `specific-use` marks it as that of one version, or of a preprint.
    holders = sorted(meta.iterchildren("article-id"), key=lambda holder: "specific-use" in holder.attrib)
    ids = _ids(holder for holder in holders if _kind(holder))
    return {kind: ids[kind] for kind in ("PMID", "PMC", "DOI") if kind in ids}


def pmc_version(meta: Element) -> int:
    texts = meta.xpath("article-id[@pub-id-type='pmcid-ver']/text()")
    texts += meta.xpath(".//article-version[@article-version-type='pmc-version']/text()")
    return next((int(match[1]) for text in texts if (match := re.search(r"\b([0-9]{1,3})$", text.strip()))), 1)


def references(article: Element) -> tuple[list[Ids], int]:
    """The works cited, and how many more are cited without an id."""
    cited = [
        _cited_ids(work)
        for part in article.iterchildren("body", "back")
        for reference in part.iter("ref")
        for work in _works(reference)
    ]
    return list(dict.fromkeys(as_ids(ids) for ids in cited if ids)), cited.count({})


def retraction(article: Element, meta: Element, title: str | None) -> Retraction:
    kind = article.get("article-type", "").lower()
    is_notice = kind in _NOTICES
    links = [
        (link.get("related-article-type", "").lower(), link)
        for part in article.iterchildren("front", "body")
        for link in part.iter("related-article")
    ]
    wanted = ("retracted-article", *_TO_NOTICE) if is_notice else ("retracted-article",)
    targets = (_ids([link, *link.iter(*_ID_HOLDERS)]) for relation, link in links if relation in wanted)
    retracts = [] if kind in _NO_RETRACTIONS else list(dict.fromkeys(as_ids(ids) for ids in targets if ids))
    # Some notices repeat the paper's title, with its stamp.
    retracted = not (is_notice or retracts) and (
        any(relation in _TO_NOTICE for relation, _ in links)
        or bool(_RETRACTED_TITLE.match(title or ""))
        or bool(meta.xpath("custom-meta-group/custom-meta[meta-name='is-retracted'][meta-value='yes']"))
    )
    return Retraction(retracted, retracts)


def _works(reference: Element) -> list[Element]:
    """Citations of one sort are several works under one number. Those of two sorts are one work, written twice."""
    citations = list(reference.iterchildren(*_CITATIONS))
    return citations if len(citations) > 1 and len({one.tag for one in citations}) == 1 else [reference]


def _cited_ids(work: Element) -> dict[str, str]:
    ids = _ids(work.iter(*_ID_HOLDERS))
    prose = " ".join(work.itertext())
    for kind, pattern in _IN_PROSE.items():
        if kind not in ids and (match := pattern.search(prose)):
            ids |= typed_ids(match[1])
    return ids


def _kind(holder: Element) -> str | None:
    return _KINDS.get((holder.get("pub-id-type") or holder.get("ext-link-type") or "").lower())


def _ids(holders: Iterable[Element]) -> dict[str, str]:
    """The first of each kind. An id that is marked as one goes before an address."""
    marked: dict[str, str] = {}
    linked: dict[str, str] = {}
    for holder in holders:
        kind, target = _kind(holder), holder.get(_HREF, "").strip()
        if kind and (ids := paper_ids(**{kind: target}) or paper_ids(**{kind: line_of(holder)})):
            marked = ids | marked
        elif "/" in (address := target or raw_text(holder)):
            linked = typed_ids(address) | linked
    return linked | marked
