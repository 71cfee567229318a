"""XML as a stream of records, with entities and the network off."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

from lxml import etree
from lxml.etree import _Element as Element

from citewalk.ingest.records import FormatError

__all__ = ["ABSENT", "Element", "children_of", "elements", "raw_text", "root_tag", "text_of"]

ABSENT = etree.Element("absent")
LONGEST_RECORD_BYTES = 64 << 20
MOST_TAGS = 4_000_000
_BLOCK_BYTES = 1 << 15  # so that a record's tree is still in the processor's cache when it is read
# By libxml2's words. It enforces the first three limits itself.
_CAUSES = {
    "Excessive depth": "elements are nested deeper than the limit of 256 levels; mend or remove the record",
    "(?i)entity (amplification|nesting|reference loop)": (
        "its XML entities expand past the limit of 5 times the file's size; remove their declarations"
    ),
    "(?i)huge |too (long|big)|limit exceeded": "one name or text is over the limit of 10 MB; shorten or remove it",
    "Extra content|declaration allowed only": (
        "something stands before or after the XML document; remove it, or if downloads were joined, give them apart"
    ),
    "Invalid bytes|not proper UTF-8": "this is not UTF-8 text; download the file again, or save it in UTF-8",
}
_LINE_BREAK = re.compile(r"[ \t]*[\r\n][ \t\r\n]*")
_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<![^>]*>|%[\w.-]+;|\]\s*>)*+<(?:[\w.-]+:)?([A-Za-z][\w.-]*)[\s/>]", re.S
)


def root_tag(head: str) -> str | None:
    """The first element's name, if the text begins as XML does."""
    match = _ROOT.match(head)
    return match[1] if match else None


def elements(stream: BinaryIO, tags: Sequence[str], trim: Callable[[bytes], bytes] = bytes) -> Iterator[Element]:
    """Each element with one of the tags. It is freed when the next is asked for, so memory stays flat.

    `trim` may take whole elements out of each block of bytes before it is parsed.
    """
    parser = etree.XMLPullParser(
        tag=tags, resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    size, tags_seen, line = 0, 0, 1  # since the last record
    while True:
        block = stream.read(_BLOCK_BYTES)
        _feed(parser, trim(block), is_last=not block)
        size += len(block)
        # A tree of empty elements takes 30 times their bytes. Counting is left until a record is long.
        tags_seen += block.count(b"<") if size > 2 * _BLOCK_BYTES else 0
        for _, element in parser.read_events():
            size, tags_seen, line = 0, 0, element.sourceline or line
            yield element
            _free(element)
        if not block:
            return
        if size > LONGEST_RECORD_BYTES or tags_seen > MOST_TAGS:
            limit = f"the limit of {LONGEST_RECORD_BYTES >> 20} MB or {MOST_TAGS:,} tags"
            raise FormatError(line, f"the next record, with what precedes it, is over {limit}; shorten or remove it")


def _feed(parser: etree.XMLParser, block: bytes, is_last: bool) -> None:
    try:
        parser.feed(block)
        # At an undefined entity the parser stops without raising.
        for fault in parser.feed_error_log.filter_from_fatals():
            raise _refusal(fault.line, fault.message)
        if is_last:
            parser.close()
    except etree.XMLSyntaxError as error:
        raise _refusal(error.lineno, re.sub(r",? line \d+, column \d+$", "", error.msg)) from None


def _refusal(line: int | None, words: str) -> FormatError:
    known = (cause for pattern, cause in _CAUSES.items() if re.search(pattern, words))
    return FormatError(line, next(known, f"the XML is broken ({words.strip()}); download the file again"))


def _free(record: Element) -> None:
    """With all before it, such as the envelopes of earlier records."""
    record.clear()
    while (parent := record.getparent()) is not None:
        while (earlier := record.getprevious()) is not None:
            parent.remove(earlier)
        record = parent


def children_of(parent: Element | None) -> dict[object, Element]:
    """Children by tag. One pass is much faster than a `find` for each, and never looks deeper."""
    return {} if parent is None else {child.tag: child for child in parent[:]}


def raw_text(element: Element) -> str:
    """All text in reading order, through italics and MathML."""
    return "".join(element.itertext()) if len(element) else element.text or ""


def text_of(element: Element | None) -> str | None:
    """The text on one line, trimmed."""
    if element is None:
        return None
    text = raw_text(element) if len(element) else element.text
    if not text:
        return None
    return (_LINE_BREAK.sub(" ", text) if "\n" in text else text).strip() or None
