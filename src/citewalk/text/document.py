"""A text with what is known about it. Offsets count characters of the untouched text, and ends are exclusive."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

SectionKind = Literal["title", "abstract", "caption", "body"]


class Section(NamedTuple):
    """A title, paragraph or caption. No sentence runs past its ends."""

    kind: SectionKind
    start: int
    end: int


class Mention(NamedTuple):
    """A name in a text, labelled by a corpus or found by a tagger."""

    start: int
    end: int
    label: str
    confidence: float | None = None
    identifier: str | None = None


class Document(NamedTuple):
    id: str
    text: str
    sections: Sequence[Section] = ()
    """In order and not overlapping. Text outside them counts as body."""
    mentions: Sequence[Mention] = ()
    alternatives: Sequence[Mention] = ()
    """Other spans that BC2GM's scoring accepts for a mention that they overlap."""
    authors: Sequence[str] = ()
    """As PubMed prints them: `Botstein D`."""
    year: int | None = None
    paper: str | None = None
    """The paper that the text is from: `PMID:47`, or else `PMC:PMC123` or `DOI:10.1/x`."""

    def text_of(self, span: Mention | Section) -> str:
        return self.text[span.start : span.end]

    def with_mentions(self, mentions: Sequence[Mention]) -> "Document":
        # Three times as fast as `_replace`, which shows when documents are single sentences.
        return tuple.__new__(Document, (*self[:3], mentions, (), *self[5:]))


def batches(documents: Iterable[Document], characters: int = 500_000) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 1
        if size > characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def joined(parts: Iterable[tuple[SectionKind, str | None]], separator: str = "\n") -> tuple[str, list[Section]]:
    """One text from the parts that have any, and where each lies in it."""
    texts, sections, start = [], [], 0
    for kind, text in parts:
        if text:
            texts.append(text)
            sections.append(Section(kind, start, start + len(text)))
            start += len(text) + len(separator)
    return separator.join(texts), sections
