"""XML answers, checked before anything in them is believed."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from citewalk.fetch.web import BadContentError, ServiceError
from citewalk.ingest.markup import Element, elements, root_tag
from citewalk.ingest.records import FormatError
from citewalk.ingest.streams import HEAD_BYTES


def head_of(body: bytes) -> str:
    return body[:HEAD_BYTES].decode("utf-8-sig", errors="replace")


def require_root(body: bytes, *roots: str) -> None:
    """Tells a page of maintenance or of a proxy from an answer."""
    root = root_tag(head_of(body))
    if root is None:
        raise BadContentError("sent an answer that is no XML" if body else "sent an empty answer")
    if root not in roots:
        kind = "a web page" if root.lower() == "html" else f"<{root[:40]}>"
        raise ServiceError(f"sent {kind} in place of <{roots[0]}>")


@contextmanager
def parsing() -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise BadContentError(f"sent an answer that cannot be read: {without_remedy(error.cause)}") from None


def without_remedy(cause: str) -> str:
    """A reader's advice is for files on disk."""
    return cause.rpartition("; ")[0] or cause


def parts_of(body: bytes, *tags: str) -> Iterator[Element]:
    with parsing():
        yield from elements(io.BytesIO(body), tags)
