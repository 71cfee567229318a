"""The formats that `ingest` reads. The first that recognises a file's head reads it."""

from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

from citewalk.ingest import gaf, obo, pubmed, sgd
from citewalk.ingest.records import Batch, Record, Selection, Skip


class Format(NamedTuple):
    source: str
    recognises: Callable[[str], bool]
    read: Callable[[BinaryIO, str, Selection], Iterator[Record | Batch | Skip]]
    is_literature: bool = False
    """Whether a selection of papers applies."""


FORMATS = (
    Format("pubmed", pubmed.recognises, pubmed.read, is_literature=True),
    Format("go", obo.recognises, obo.read),
    Format("gaf", gaf.GAF.recognises, gaf.GAF.read),
    Format("sgd-features", sgd.FEATURES.recognises, sgd.FEATURES.read),
    Format("sgd-literature", sgd.LITERATURE.recognises, sgd.LITERATURE.read),
)
