"""XML as a stream of records, with entities and the network off."""

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from lxml import etree
from lxml.etree import _Element as Element

from citewalk.ingest.records import FormatError

__all__ = ["ABSENT", "Element", "children_of", "elements", "raw_text", "root_tag", "text_of"]

ABSENT = etree.Element("absent")
_LINE_BREAK = re.compile(r"[ \t]*[\r\n][ \t\r\n]*")
_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<![^>]*>|%[\w.-]+;|\]\s*>)*+<(?:[\w.-]+:)?([A-Za-z][\w.-]*)[\s/>]", re.S
)


def root_tag(head: str) -> str | None:
    """The first element's name, if the text begins as XML does."""
    match = _ROOT.match(head)
    return match[1] if match else None


def elements(stream: BinaryIO, tags: Sequence[str]) -> Iterator[Element]:
    """Each element with one of the tags. It is freed when the next is asked for, so memory stays flat."""
    events = etree.iterparse(
        stream, tag=tags, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        for _, element in events:
            yield element
            element.clear()
            while (earlier := element.getprevious()) is not None and (root := element.getparent()) is not None:
                root.remove(earlier)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
        raise FormatError(error.lineno, f"the XML is broken ({cause}); download the file again") from None


def children_of(parent: Element | None) -> dict[object, Element]:
    """Children by tag. One pass is much faster than a `find` for each, and never looks deeper."""
    return {} if parent is None else {child.tag: child for child in parent}


def raw_text(element: Element) -> str:
    """All text in reading order, through italics and MathML."""
    return "".join(element.itertext()) if len(element) else element.text or ""


def text_of(element: Element | None) -> str | None:
    """The text on one line, trimmed."""
    if element is None:
        return None
    text = raw_text(element)
    return (_LINE_BREAK.sub(" ", text) if "\n" in text else text).strip() or None
