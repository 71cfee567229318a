"""JSON Lines: an object on each line, with a `text`, or with a `title` and an `abstract`."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar, get_args

from citewalk.ingest.identifiers import paper_ids, preferred_id, year_in
from citewalk.ingest.records import FormatError
from citewalk.ingest.sources import File, Opened
from citewalk.ingest.text import numbered_lines
from citewalk.ner.corpora.papers import paper_named
from citewalk.ner.corpora.plain import paragraphs
from citewalk.ner.corpora.spans import UNTYPED, OffsetCheck, in_order
from citewalk.text.document import Document, Mention, Section, SectionKind, joined

_T = TypeVar("_T")
_Object = dict[str, Any]
_KINDS = get_args(SectionKind)
_MENTION_KEYS = ("mentions", "entities", "spans", "label", "labels")
_NOUNS: dict[type, str] = {str: "a string", list: "a list", int: "a whole number"}


def recognises(head: str) -> bool:
    return re.match(r"""\s*(\[\s*)?\{\s*["'}]""", head) is not None


def read(file: File, opened: Opened, check: OffsetCheck) -> Iterator[Document]:
    stem = file.stem
    for number, line in numbered_lines(opened.stream):
        if line.isspace():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise FormatError(number, "this is not one whole JSON object; write each document on a line of its own")
        yield document_of(record, f"{stem}:{number}", number, check)


def _field(record: _Object, key: str, kind: type[_T], line: int) -> _T | None:
    value = record.get(key)
    if value is not None and type(value) is not kind:
        raise FormatError(line, f'"{key}" is {json.dumps(value)[:40]}; make it {_NOUNS[kind]}')
    return value


def _name(record: _Object, key: str) -> str:
    value = record.get(key)
    return "" if value is None else str(value).strip()


def document_of(record: _Object, place: str, line: int, check: OffsetCheck) -> Document:
    text = _field(record, "text", str, line)
    if text is not None:
        sections = _sections(record, len(text), line) if "sections" in record else paragraphs(text)
    elif "title" in record or "abstract" in record:
        title, abstract = (_field(record, key, str, line) for key in ("title", "abstract"))
        text, sections = joined([("title", title), ("abstract", abstract)])
    else:
        raise FormatError(line, 'this object has no text; give it a "text", or a "title" and an "abstract"')
    name = _name(record, "id")
    ids = paper_ids(_name(record, "pmid").removeprefix("PMID:"), _name(record, "pmcid"), _name(record, "doi"))
    paper = _field(record, "paper", str, line) or preferred_id(ids) or paper_named(name)
    key = next((key for key in _MENTION_KEYS if _holds_mentions(record, key)), "mentions")
    mentions, alternatives = (_mentions(record, key, text, line, check) for key in (key, "alternatives"))
    year = year_in(_name(record, "year"))
    return Document(name or paper or place, text, sections, mentions, alternatives, _authors(record, line), year, paper)


def _holds_mentions(record: _Object, key: str) -> bool:
    """Doccano's `label` holds either mentions or the classes of the whole text."""
    value = record.get(key)
    if key.startswith("label"):
        return isinstance(value, list) and any(isinstance(item, list | dict) for item in value)
    return bool(value)


def _authors(record: _Object, line: int) -> list[str]:
    authors = record.get("authors") or []
    if isinstance(authors, str):
        authors = authors.split(";" if ";" in authors else ",")
    if not isinstance(authors, list) or not all(isinstance(author, str) for author in authors):
        raise FormatError(line, '"authors" is no list of names; write it as ["Botstein D", "Fink GR"]')
    return [author.strip() for author in authors if author.strip()]


def _spans(record: _Object, key: str, line: int) -> list[_Object]:
    stated = _field(record, key, list, line) or []
    # Doccano and spaCy write a mention as [start, end, label].
    spans: list[_Object] = [
        dict(zip(("start", "end", "label"), span, strict=True)) if type(span) is list and len(span) == 3 else span
        for span in stated
    ]
    for span in spans:
        if type(span) is not dict or type(span.get("start")) is not int or type(span.get("end")) is not int:
            raise FormatError(line, f'"{key}" holds {json.dumps(span)[:40]}; give each a whole "start" and "end"')
    return spans


def _sections(record: _Object, length: int, line: int) -> list[Section]:
    sections, end = [], 0
    for span in _spans(record, "sections", line):
        if span.get("kind") not in _KINDS or not end <= span["start"] <= span["end"] <= length:
            remedy = f"list them in order and within the text, each of the kind {', '.join(_KINDS)}"
            raise FormatError(line, f"the section {json.dumps(span)[:60]} does not fit; {remedy}")
        sections.append(Section(span["kind"], span["start"], end := span["end"]))
    return sections


def _mentions(record: _Object, key: str, text: str, line: int, check: OffsetCheck) -> list[Mention]:
    if key not in record:
        return []
    mentions = []
    for stated in _spans(record, key, line):
        if span := check.span(text, stated["start"], stated["end"], _field(stated, "text", str, line), line):
            label = _name(stated, "label") or _name(stated, "type") or UNTYPED
            confidence = stated.get("confidence")
            known = float(confidence) if isinstance(confidence, int | float) and 0 <= confidence <= 1 else None
            mentions.append(Mention(*span, label, known, _name(stated, "identifier") or None))
    return in_order(mentions)
