"""Abstracts whose mentions are XML elements: GENIA's event and term corpora, and Yapex."""

import re
from collections.abc import Iterator

from citewalk.ingest.markup import Element, elements, root_tag, text_of
from citewalk.ingest.sources import File, Opened
from citewalk.ner.corpora.papers import paper_named
from citewalk.ner.corpora.spans import UNTYPED, OffsetCheck, in_order
from citewalk.text.document import Document, Mention, Section, SectionKind

_SIGN = re.compile(r"<(Protname>|MedlineID>\d+</MedlineID>\s*<PMID>|(term|cons)\s[^>]*\bsem=|sentence[\s>])")
_KINDS: dict[object, SectionKind] = {
    "ArticleTitle": "title",
    "title": "title",
    "AbstractText": "abstract",
    "abstract": "abstract",
}


def recognises(head: str) -> bool:
    is_record = root_tag(head) is not None and re.search(r"<(PubmedArticle|articleinfo)>", head) is not None
    return is_record and _SIGN.search(head) is not None


def read(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    for number, record in enumerate(elements(opened.stream, ["PubmedArticle", "article"]), 1):
        text = ""
        sections: list[Section] = []
        mentions: list[Mention] = []
        for part in record.iter(*map(str, _KINDS)):
            # GENIA's events lie between the sentences, and repeat their text.
            for passage in part.findall("sentence") or [part]:
                start = len(text) + bool(text)
                if found := _flattened(passage, start, mentions):
                    text += "\n" + found if text else found
                    sections.append(Section(_KINDS[part.tag], start, len(text)))
        pmid = text_of(record.find(".//PMID")) or ""
        name = pmid or text_of(record.find(".//bibliomisc")) or f"{file.stem}:{number}"
        yield Document(name, text, sections, in_order(mentions), paper=paper_named(pmid, number_is_pmid=True))


def _flattened(element: Element, start: int, mentions: list[Mention]) -> str:
    """The element's text, which begins at `start`. The mentions in it are added to the list."""
    text = element.text or ""
    for child in element:
        text += _flattened(child, start + len(text), mentions) + (child.tail or "")
    if (label := _label(element)) and text.strip():
        mentions.append(Mention(start + len(text) - len(text.lstrip()), start + len(text.rstrip()), label))
    return text


def _label(element: Element) -> str | None:
    if element.tag == "Protname":
        return "Protname"
    if element.tag == "term":
        return element.get("sem", UNTYPED)
    # A `cons` with no class of its own is a coordination, or a fragment of one.
    meaning = element.get("sem", "") if element.tag == "cons" else ""
    return meaning.removeprefix("G#") if meaning.startswith("G#") else None
