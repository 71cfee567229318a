"""JSON Lines: everything about a document, on one line."""

import json
from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring as quoted

from citewalk.ner.writers.parts import confidence_of
from citewalk.text.document import Document, Mention


def pieces(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        sections = ", ".join([f'{{"kind": "{kind}", "start": {a}, "end": {b}}}' for kind, a, b in document.sections])
        alternatives = f', "alternatives": [{_mentions(document, document.alternatives)}]'
        line = (
            f'{{"id": {quoted(document.id)}, "paper": {_optional(document.paper)}, "year": {document.year or "null"}, '
            f'"authors": [{", ".join(map(quoted, document.authors))}], "text": {quoted(document.text)}, '
            f'"sections": [{sections}], "mentions": [{_mentions(document, document.mentions)}]'
            f"{alternatives if document.alternatives else ''}}}\n"
        )
        # JSON allows these in a string, but many programs take them for line breaks.
        for character in "" if line.isascii() else "\x85\u2028\u2029":
            line = line.replace(character, json.dumps(character)[1:-1]) if character in line else line
        yield line


def _optional(text: str | None) -> str:
    return "null" if text is None else quoted(text)


def _mentions(document: Document, mentions: Iterable[Mention]) -> str:
    return ", ".join(
        f'{{"start": {mention.start}, "end": {mention.end}, "text": {quoted(document.text_of(mention))}, '
        f'"label": {quoted(mention.label)}, "confidence": {confidence_of(mention, "null")}, '
        f'"identifier": {_optional(mention.identifier)}}}'
        for mention in mentions
    )
