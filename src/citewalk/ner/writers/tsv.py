"""A table with a row for each mention."""

from collections.abc import Iterable, Iterator

import polars as pl

from citewalk.ner.writers.parts import confidence_of, encodable, on_one_line
from citewalk.spreadsheets import delimited
from citewalk.text.document import Document, batches

_COLUMNS = ("document", "start", "end", "text", "label", "confidence", "identifier")


def pieces(documents: Iterable[Document]) -> Iterator[str]:
    yield "\t".join(_COLUMNS) + "\n"
    for batch in batches(documents):
        rows = [
            (
                _cell(document.id),
                str(mention.start),
                str(mention.end),
                _cell(document.text_of(mention)),
                _cell(mention.label),
                confidence_of(mention, ""),
                _cell(mention.identifier or ""),
            )
            for document in batch
            for mention in document.mentions
        ]
        yield delimited(pl.DataFrame(rows, dict.fromkeys(_COLUMNS, pl.String), orient="row"), "\t", header=False)


def _cell(text: str) -> str:
    return encodable(on_one_line(text))
