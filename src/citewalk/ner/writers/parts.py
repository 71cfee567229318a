"""What the writers share. Each replacement is one character for one, so offsets hold."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citewalk.text.document import Document, Mention, Section, SectionKind

_SURROGATE = re.compile("[\ud800-\udfff]")
_BREAKS_A_LINE = re.compile("[\0-\x1f\x85\u2028\u2029]")
_NOT_IN_MARKUP = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def encodable(text: str) -> str:
    """JSON and file names can hold half a surrogate pair, and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def on_one_line(text: str) -> str:
    return text if text.isprintable() else _BREAKS_A_LINE.sub(" ", text)


def escaped(text: str) -> str:
    """For XML and HTML, between tags or in double quotes."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    return text if text.isprintable() else _NOT_IN_MARKUP.sub(" ", text).replace("\r", "&#13;")


def confidence_of(mention: Mention, unknown: str) -> str:
    return unknown if mention.confidence is None else f"{mention.confidence:.4f}"


def passages(document: Document) -> Iterator[tuple[Section, list[Mention]]]:
    """All the text, cut where sections begin but never through a mention, with each part's mentions in order."""
    text = document.text
    kinds: dict[int, SectionKind] = {0: "body"}
    for section, following in pairwise([*document.sections, Section("body", len(text), len(text))]):
        kinds[section.start] = section.kind
        if text[section.end : following.start].strip():
            kinds[section.end] = "body"
    waiting = sorted(document.mentions, key=lambda mention: (mention.start, -mention.end), reverse=True)
    start, reach, own = 0, 0, []
    for cut in sorted({*kinds, len(text)} - {0}):
        while waiting and waiting[-1].start < cut:
            own.append(waiting.pop())
            reach = max(reach, own[-1].end)
        if reach <= cut:
            is_parted = reach < cut < len(text) and text[cut - 1] == "\n"
            yield Section(kinds[start], start, cut - is_parted), own
            start, own = cut, []
