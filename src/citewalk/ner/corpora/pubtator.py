"""PubTator: `ID|t|title`, `ID|a|abstract`, and then a line for each mention."""

import re
from collections.abc import Iterator

from citewalk.ingest.records import FormatError
from citewalk.ingest.sources import File, Opened
from citewalk.ingest.text import numbered_lines
from citewalk.ner.corpora.papers import paper_named
from citewalk.ner.corpora.spans import OffsetCheck, confidence_in, identifier_in, in_order
from citewalk.text.document import Document, Mention, Section

_TEXT = re.compile(r"([^|\t\n]+)\|([ta])\|")
_MENTION = re.compile(r"([^\t]+)\t(-?\d{1,12})\t(-?\d{1,12})\t([^\t]*)\t([^\t]+)(?:\t([^\t]*))?(?:\t([^\t]*))?")
_RELATION = re.compile(r"[^\t]+\t[A-Za-z][^\t]*\t[^\t]+\t[^\t]+(\t[^\t]*)?")
_SIGN = re.compile(r"\n(?:[^|\t\n]+\|[ta]\||\S+\t\d+\t\d+\t[^\t\n]+\t)")


def recognises(head: str) -> bool:
    return _SIGN.search("\n" + head) is not None


def has_text(head: str) -> bool:
    return _TEXT.match(head.lstrip()) is not None


def read(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    name, title, text = None, "", ""
    mentions: list[Mention] = []
    for number, line in numbered_lines(opened.stream):
        line = line.removesuffix("\n")
        if match := _TEXT.match(line):
            if match[2] == "t":
                if name is not None:
                    yield _document(name, title, text, mentions)
                name, mentions = match[1], []
                title = text = line[match.end() :]
            elif match[1] != name or text != title:
                raise FormatError(number, f"this abstract follows no title; put a line `{match[1]}|t|TITLE` before it")
            elif abstract := line[match.end() :]:
                text = f"{title}\n{abstract}"
        elif match := _MENTION.match(line):
            owner, start, end, quoted, label, identifier, confidence = match.groups("")
            if owner != name:
                raise FormatError(number, f"this mention does not follow its text; put it after `{owner}|t|TITLE`")
            if span := check.span(text, int(start), int(end), quoted, number):
                mentions.append(Mention(*span, label.strip(), confidence_in(confidence), identifier_in(identifier)))
        elif line.strip() and not line.startswith("#") and not _RELATION.fullmatch(line):
            remedy = "write a mention as id, start, end, text and type, parted by tabs"
            raise FormatError(number, f"this is no PubTator title, abstract or mention; {remedy}")
    if name is not None:
        yield _document(name, title, text, mentions)


def _document(name: str, title: str, text: str, mentions: list[Mention]) -> Document:
    sections = [Section("title", 0, len(title)), Section("abstract", len(title) + 1, len(text))]
    filled = [section for section in sections if section.start < section.end]
    return Document(name, text, filled, in_order(mentions), paper=paper_named(name, number_is_pmid=True))
