"""JATS articles as records of the graph."""

from collections.abc import Iterator
from typing import BinaryIO

from citewalk.ingest import jats
from citewalk.ingest.records import EVERYTHING, Paper, Selection, Skip

recognises = jats.recognises


def read(stream: BinaryIO, head: str, selection: Selection = EVERYTHING) -> Iterator[Paper | Skip]:
    for entry in jats.entries(stream):
        if isinstance(entry, Skip):
            yield entry
        elif not entry.paper.id:
            yield Skip("papers", "the article has no PMID, PMC id or DOI", entry.line)
        else:
            yield entry.paper
            if not entry.has_body:
                yield Skip("sections", "no full text came with the article; its metadata is kept", entry.line)
