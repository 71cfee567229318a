"""Documents and their mentions as text, one module a format."""

from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from citewalk.errors import OptionError
from citewalk.ner.writers import bioc, conll, jsonl, page, pubtator, tsv
from citewalk.ner.writers.parts import encodable
from citewalk.text.document import Document

_WRITERS: dict[str, Callable[[Iterable[Document]], Iterator[str]]] = {
    "jsonl": jsonl.pieces,
    "pubtator": pubtator.pieces,
    "bioc": bioc.pieces,
    "conll": conll.pieces,
    "tsv": tsv.pieces,
    "html": page.pieces,
}
FORMATS = tuple(_WRITERS)


def write_documents(documents: Iterable[Document], form: str, stream: TextIO) -> None:
    """Write the documents as they come. The stream should encode as UTF-8, which the XML and HTML declare."""
    if form not in _WRITERS:
        raise OptionError(f"there is no output format {form!r}; choose from {', '.join(FORMATS)}")
    for piece in _WRITERS[form](documents):
        stream.write(encodable(piece))
