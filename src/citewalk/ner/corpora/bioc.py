"""BioC XML, with offsets in characters or in UTF-8 bytes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from citewalk.ingest.identifiers import initials_of, paper_ids, preferred_id, pubmed_name, year_in
from citewalk.ingest.markup import Element, elements, raw_text, root_tag, text_of
from citewalk.ingest.records import FormatError
from citewalk.ingest.sources import File, Opened
from citewalk.ner.corpora.papers import paper_named
from citewalk.ner.corpora.spans import UNTYPED, OffsetCheck, Span, confidence_in, fits, identifier_in, in_order
from citewalk.text.document import Document, Mention, Section, SectionKind

_OFFSET = re.compile(r"\s*-?[0-9]{1,12}\s*")
_AUTHOR = re.compile(r"surname:([^;]+)(?:;given-names:([^;]*))?")
_TYPE_WITH_ID = re.compile(r"([A-Za-z][\w ]*)(?::|(?<=CVCL)_)\S")
_IDENTIFIER_KEYS = ("identifier", "Identifier", "NCBI Gene", "MESH", "concept_id")
_LONGEST_GAP = 1 << 16


class _Passage(NamedTuple):
    kind: SectionKind
    offset: int
    text: str


def recognises(head: str) -> bool:
    return root_tag(head) == "collection"


def read(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    # PMC's own collections name a document by its PMC id without the prefix.
    number_is_pmid = re.search(r"<source>\s*PMC\s*<", opened.head) is None
    for number, document in enumerate(elements(opened.stream, ["document"]), 1):
        name = text_of(document.find("id")) or f"{file.stem}:{number}"
        infons = _infons(document.find("passage")) | _infons(document)
        ids = paper_ids(
            infons.get("article-id_pmid") or infons.get("pmid"),
            infons.get("article-id_pmc") or infons.get("pmc_id"),
            infons.get("article-id_doi") or infons.get("doi"),
        )
        paper = infons["paper"] if "paper" in infons else preferred_id(ids) or paper_named(name, number_is_pmid)
        text, sections, mentions = _content(document, "caption" if "figure" in infons else "body", check)
        year = year_in(infons.get("year"))
        yield Document(name, text, sections, mentions, authors=_authors(infons), year=year, paper=paper or None)


def _infons(element: Element | None) -> dict[str, str]:
    if element is None:
        return {}
    return {infon.get("key", ""): (infon.text or "").strip() for infon in element.iterchildren("infon")}


def _authors(infons: dict[str, str]) -> list[str]:
    names: list[str] = []
    while name := infons.get(f"name_{len(names)}"):
        match = _AUTHOR.match(name)
        names.append(pubmed_name(match[1], initials_of(match[2])) if match else name)
    return names


def _kind(passage_type: str, usual: SectionKind) -> SectionKind:
    if "caption" in passage_type:
        return "caption"
    if passage_type.startswith("abstract"):
        return "abstract"
    return usual


def _content(document: Element, usual: SectionKind, check: OffsetCheck) -> tuple[str, list[Section], list[Mention]]:
    """Passages keep their stated offsets where they can, so that mentions keep theirs."""
    pieces: list[str] = []
    sections, end = [], 0
    placed: list[tuple[_Passage, int]] = []
    mentions: list[Mention | None] = []
    for element in document.iterchildren("passage"):
        passage_type = _infons(element).get("type", "").lower()
        if passage_type == "ref" and element.find("annotation") is None:
            continue
        # Further on, PMC calls a heading a title.
        kind = "title" if passage_type in ("title", "front") and not any(pieces) else _kind(passage_type, usual)
        own: list[tuple[_Passage, int]] = []
        for holder in [element] if element.findtext("text") else element.findall("sentence"):
            offset = _offset(holder.findtext("offset", "0"), holder)
            passage = _Passage(kind, offset, "".join(map(raw_text, holder.iterchildren("text"))))
            start = offset if end <= offset <= end + _LONGEST_GAP else end + bool(end)
            pieces += ["\n" * (start - end), passage.text]
            end = start + len(passage.text)
            own.append((passage, start))
            if passage.text.strip():
                sections.append(Section(kind, start, start + len(passage.text.rstrip())))
        mentions += [_mention(annotation, own, check) for annotation in element.iter("annotation")]
        placed += own
    mentions += [_mention(annotation, placed, check) for annotation in document.iterchildren("annotation")]
    return "".join(pieces), sections, in_order(filter(None, mentions))


def _offset(text: str | None, element: Element) -> int:
    if not _OFFSET.fullmatch(text or ""):
        raise FormatError(element.sourceline, f"the offset or length {text!r} is no number; mend it")
    return int(text or "")


def _mention(annotation: Element, placed: list[tuple[_Passage, int]], check: OffsetCheck) -> Mention | None:
    infons, quoted, stated = {}, None, []
    for child in annotation:
        if (tag := child.tag) == "infon":
            infons[child.get("key", "")] = (child.text or "").strip()
        elif tag == "location":
            start = _offset(child.get("offset"), child)
            stated.append((start, start + _offset(child.get("length"), child)))
        elif tag == "text":
            quoted = raw_text(child)
    if not stated or not placed:
        return None  # It is about the document as a whole.
    passage, origin = next((pair for pair in reversed(placed) if pair[0].offset <= stated[0][0]), placed[0])
    pieces = [(start - passage.offset, end - passage.offset) for start, end in stated]
    if not passage.text.isascii() and not fits(passage.text, pieces, quoted):
        in_characters = _from_bytes(passage.text, pieces)
        pieces = in_characters if fits(passage.text, in_characters, quoted) else pieces
    span = check.enclosing(passage.text, pieces, quoted, annotation.sourceline)
    if span is None:
        return None
    label, identifier = _label_and_identifier(infons)
    confidence = confidence_in(infons.get("confidence"))
    return Mention(origin + span[0], origin + span[1], label, confidence, identifier_in(identifier))


def _from_bytes(text: str, pieces: list[Span]) -> list[Span]:
    data = text.encode()
    return [
        (len(data[:start].decode(errors="ignore")), len(data[:end].decode(errors="ignore"))) for start, end in pieces
    ]


def _label_and_identifier(infons: dict[str, str]) -> tuple[str, str | None]:
    label = infons.get("type") or UNTYPED
    for key in _IDENTIFIER_KEYS:
        if key in infons:
            return label, infons[key] or None
    # Bio-ID's type is an identifier, `Uniprot:P08151`, or else a kind and the name again, `protein:Gli1`.
    if match := _TYPE_WITH_ID.match(label):
        return match[1], None if match[1].islower() else label
    return label, None
