"""A text with what is known about it. Offsets count characters of the untouched text, and ends are exclusive."""

from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

SectionKind = Literal["title", "abstract", "caption", "body"]

_LONGEST_PAPER = 5_000_000  # characters; a stream that gives every document one paper must still be cut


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


def paper_runs(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """The documents of one paper that follow each other. A document of no known paper stands alone."""
    run: list[Document] = []
    size = 0
    for document in documents:
        if run and document.paper != run[0].paper:
            yield run
            run, size = [], 0
        run.append(document)
        size += len(document.text) + 1
        if document.paper is None or size > _LONGEST_PAPER:  # with no wait for the next of a stream
            yield run
            run, size = [], 0
    if run:
        yield run


def gathered(documents: Iterable[Document]) -> list[Document]:
    """With each paper's documents moved up to its first."""
    papers: dict[str | int, list[Document]] = {}
    for number, document in enumerate(documents):
        papers.setdefault(document.paper or number, []).append(document)
    return [document for paper in papers.values() for document in paper]


def batches(documents: Iterable[Document], characters: int = 500_000) -> Iterator[list[Document]]:
    """No batch ends inside a run of one paper, whose words are counted together."""
    batch, size = [], 0
    for run in paper_runs(documents):
        for document in run:
            batch.append(document)
            size += len(document.text) + 1
        if size > characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def excerpt(document: Document, kinds: Container[SectionKind]) -> Document:
    """Only the sections of these kinds, with the mentions that lie inside one."""
    kept = [section for section in document.sections if section.kind in kinds and document.text_of(section)]
    text, sections = joined((section.kind, document.text_of(section)) for section in kept)
    starts, mentions = [section.start for section in kept], []
    for mention in document.mentions:
        place = bisect_right(starts, mention.start) - 1
        if place >= 0 and mention.end <= kept[place].end:
            shift = sections[place].start - starts[place]
            mentions.append(Mention(mention.start + shift, mention.end + shift, *mention[2:]))
    return document._replace(text=text, sections=sections, mentions=mentions, alternatives=())


def joined(parts: Iterable[tuple[SectionKind, str | None]], separator: str = "\n") -> tuple[str, list[Section]]:
    """One text from the parts that have any, and where each lies in it."""
    texts, sections, start = [], [], 0
    for kind, text in parts:
        if text:
            texts.append(text)
            sections.append(Section(kind, start, start + len(text)))
            start += len(text) + len(separator)
    return separator.join(texts), sections
