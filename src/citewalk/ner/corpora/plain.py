"""Plain text. A file is one document, unless it is too long to hold at once."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citewalk.ingest.sources import File, Opened
from citewalk.ingest.text import text_blocks
from citewalk.ner.corpora.papers import paper_named
from citewalk.ner.corpora.spans import OffsetCheck, Span
from citewalk.text.document import Document, Section

_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_LINE = re.compile(r"\S.*")
_WIDEST_WRAP = 160
_FULL_LINE = 0.8


def read(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    for number, (_, text) in enumerate(text_blocks(opened.stream), 1):
        sections = paragraphs(text)
        if number == 1 and len(sections) > 1 and _is_title(text[sections[0].start : sections[0].end]):
            sections[0] = sections[0]._replace(kind="title")
        yield Document(file.stem + (f"#{number}" if number > 1 else ""), text, sections, paper=paper_named(file.stem))


def paragraphs(text: str) -> list[Section]:
    return [Section("body", *span) for paragraph in _PARAGRAPH.finditer(text) for span in _parts(paragraph)]


def line_spans(text: str) -> list[Span]:
    return [_trimmed(line) for line in _LINE.finditer(text)]


def _trimmed(match: re.Match[str]) -> Span:
    return match.start(), match.start() + len(match[0].rstrip())


def _parts(paragraph: re.Match[str]) -> Iterator[Span]:
    """Cut at the line breaks that wrapping would not have made."""
    if "\n" not in paragraph[0]:
        yield _trimmed(paragraph)
        return
    lines = list(_LINE.finditer(paragraph.string, *paragraph.span()))
    width, start = max(len(line[0]) for line in lines), paragraph.start()
    for line, following in pairwise(lines):
        word = following[0].split(None, 1)[0]
        goes_on = word.islower() and not any(map(str.isdigit, word))
        if width > _WIDEST_WRAP or (len(line[0]) + len(word) < _FULL_LINE * width and not goes_on):
            yield start, _trimmed(line)[1]
            start = following.start()
    yield start, _trimmed(paragraph)[1]


def _is_title(text: str) -> bool:
    return len(text) <= 2 * _WIDEST_WRAP and not text.endswith(".")
