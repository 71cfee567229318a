"""The prose of a JATS article: one walk gives the tagger's passages and the graph's sections."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml import etree

from citewalk.ingest.markup import Element, raw_text
from citewalk.ingest.records import Section
from citewalk.text.document import SectionKind

Passage = tuple[SectionKind, str]

_FLOATS = ("fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "media")
_DIVISIONS = ("sec", "app", "boxed-text")
_PASSAGES = ("p", "title", "term")
_BLOCKS = frozenset((*_FLOATS, *_PASSAGES, "list", "def-list", "boxed-text", "disp-quote", "fn", "statement", "sec"))
_NOT_PROSE = ("tex-math", "{*}annotation", "object-id", "table", "array", "alt-text", "long-desc", "permissions")
_OWN_DOI = re.compile(r"DOI: ?(https?://(dx\.)?doi\.org/)?10\.\S+")
_SPACING = re.compile(r"[ \t\r\n]+")


class _Line(NamedTuple):
    kind: SectionKind
    text: str
    holder: Element
    """The section or figure that it belongs to."""
    role: str
    """`title` or `label` if it names its holder, and otherwise `text`."""


class Prose(NamedTuple):
    passages: list[Passage]
    sections: list[Section]
    has_body: bool


def squeezed(text: str) -> str:
    text = text.strip()
    return _SPACING.sub(" ", text) if "\n" in text or "  " in text or "\t" in text else text


def line_of(element: Element | None) -> str | None:
    return None if element is None else squeezed(raw_text(element)) or None


def text_without(element: Element, tags: frozenset[str], left_out: list[Element] | None = None) -> str:
    """A space stands for each descendant with one of the tags, and `left_out` collects those."""
    pieces = [element.text or ""]
    for child in element:
        if child.tag in tags and left_out is not None:
            left_out.append(child)
        pieces += [" " if child.tag in tags else text_without(child, tags, left_out), child.tail or ""]
    return "".join(pieces)


def keep_only_prose(article: Element) -> None:
    etree.strip_elements(article, *_NOT_PROSE, with_tail=False)


def summary_passages(abstract: Element) -> list[Passage]:
    return _passages(_lines(abstract, "abstract", abstract))


def abstract_text(abstract: Element) -> str | None:
    """As PubMed's reader gives it: a line for each part, after its label."""
    lines = []
    for part in [abstract] if _is_passage(abstract) else abstract.iterchildren("p", "sec", "list"):
        texts = [text for kind, text in summary_passages(part) if kind == "abstract"]
        if len(texts) > 1 and line_of(part.find("title")):
            texts[0] = texts[0].rstrip(":.") + ":"
        lines.append(" ".join(texts))
    return "\n".join(filter(None, lines)) or None


def prose_of(article: Element) -> Prose:
    """The body, the appendices and all captions. The tagger's passages leave out the back matter's tables and files."""
    lines: list[_Line] = []
    passages: list[Passage] = []
    has_body = False
    for part, is_tagged in _parts(article):
        found = list(_lines(part, "body", part))
        lines += found
        told = _passages(found) if is_tagged else []
        passages += told
        has_body = has_body or (part.tag == "body" and bool(told))
    return Prose(passages, _sections(lines) if has_body else [], has_body)


def _parts(article: Element) -> Iterator[tuple[Element, bool]]:
    for part in article.iterchildren("body", "back", "floats-group", "floats-wrap"):
        if part.tag != "back":
            yield part, True
            continue
        for matter in part:
            if matter.tag == "app-group":
                yield matter, True
                continue
            for figure in matter.iter(*_FLOATS):
                if next(figure.iterancestors(*_FLOATS), None) is None:
                    yield figure, figure.tag == "fig" and matter.tag == "sec" and figure.getparent() is matter


def _passages(lines: Iterable[_Line]) -> list[Passage]:
    return [(line.kind, line.text) for line in lines if line.role != "label"]


def _sections(lines: list[_Line]) -> list[Section]:
    """In the order in which they open, so a figure follows the section that it interrupts."""
    by_holder: dict[Element, list[_Line]] = {}
    for line in lines:
        by_holder.setdefault(line.holder, []).append(line)
    sections = []
    for held in by_holder.values():
        heading: dict[str, str] = {}
        paragraphs = []
        for line in held:
            if line.role != "text" and line.role not in heading:
                heading[line.role] = line.text
            elif line.text not in heading.values():
                paragraphs.append(line.text)
        title = " ".join(heading[role] for role in ("label", "title") if role in heading)
        sections.append(Section(held[0].kind, title or None, "\n".join(paragraphs)))
    return sections


def _is_passage(element: Element) -> bool:
    tag = element.tag
    if tag == "preformat":  # all that PMC has of a scanned article
        return element.get("preformat-type", "").startswith("pmc-")
    # Some converters leave out the paragraph around a text.
    if tag == "caption" and next(element.iterdescendants(*_PASSAGES), None) is None:
        return True
    return tag in _PASSAGES or (tag in ("abstract", "body", "caption") and bool((element.text or "").strip()))


def _lines(element: Element, kind: SectionKind, holder: Element, role: str = "text") -> Iterator[_Line]:
    tag = element.tag
    if tag in _FLOATS:
        # A supplement and its file are one thing.
        holder = holder if tag == "media" and holder.tag == "supplementary-material" else element
        kind, role = "caption", "title"
        if label := line_of(element.find("label")):
            yield _Line(kind, label, holder, "label")
    elif tag in _DIVISIONS and kind == "body":
        holder, role = element, "title"
    elif tag not in ("caption", "title"):
        role = "text"

    if _is_passage(element):
        # A figure or list inside a paragraph follows it, so that no sentence is cut in two.
        inner: list[Element] = []
        has_blocks = len(element) and next(element.iterdescendants(*_BLOCKS), None) is not None
        text = squeezed(text_without(element, _BLOCKS, inner) if has_blocks else raw_text(element))
        if text and not _OWN_DOI.fullmatch(text):
            yield _Line(kind, text, holder, role if tag == "title" else "text")
    else:
        inner = [child for child in element if child.tag != "ref-list"]
    for child in inner:
        yield from _lines(child, kind, holder, role)
