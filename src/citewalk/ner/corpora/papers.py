"""PubMed XML, MEDLINE text and JATS as documents, and the paper that a document's name stands for."""

import re
from collections.abc import Iterable, Iterator

from citewalk.ingest import jats, medline, pubmed
from citewalk.ingest.identifiers import paper_ids, preferred_id, pubmed_name
from citewalk.ingest.records import Paper
from citewalk.ingest.sources import File, Opened
from citewalk.ner.corpora.spans import OffsetCheck
from citewalk.text.document import Document, SectionKind, joined

_NAMED = re.compile(r"PMID[-:_ ]?([0-9]+)|(?:PMC:)?PMC-?([0-9]+)|DOI:(10\..+)", re.IGNORECASE)


def paper_named(name: str, number_is_pmid: bool = False) -> str | None:
    """The paper of a name such as `PMID-47` or `PMC-123-01-Results`."""
    if match := _NAMED.match(name):
        return preferred_id(paper_ids(*match.groups()))
    return preferred_id(paper_ids(name)) if number_is_pmid else None


def author_names(paper: Paper) -> list[str]:
    return [pubmed_name(author.last_name, author.initials, author.suffix) for author in paper.authors]


def read_pubmed(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    return _abstracts(pubmed.read(opened.stream, opened.head))


def read_medline(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    return _abstracts(medline.read(opened.stream, opened.head))


def _abstracts(records: Iterable[object]) -> Iterator[Document]:
    for paper in records:
        if isinstance(paper, Paper):
            parts: list[tuple[SectionKind, str | None]] = [("title", paper.title)]
            parts += [("abstract", part) for part in (paper.abstract or "").split("\n")]
            yield _document(paper.id, paper, parts)


def read_jats(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    for number, article in enumerate(jats.read(opened.stream), 1):
        yield _document(article.paper.id or f"{file.stem}:{number}", article.paper, article.passages)


def _document(name: str, paper: Paper, parts: Iterable[tuple[SectionKind, str | None]]) -> Document:
    return Document(name, *joined(parts), authors=author_names(paper), year=paper.year, paper=paper.id or None)
