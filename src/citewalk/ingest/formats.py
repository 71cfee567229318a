"""The formats that `ingest` reads. The first that recognises a file's head reads it."""

from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

from citewalk.ingest import (
    corrections,
    gaf,
    gene2pubmed,
    gene_info,
    gene_table,
    icite,
    jats_records,
    link_table,
    medline,
    obo,
    pubmed,
    sgd,
)
from citewalk.ingest.records import Batch, Record, Selection, Skip


class Format(NamedTuple):
    source: str
    recognises: Callable[[str], bool]
    read: Callable[[BinaryIO, str, Selection], Iterator[Record | Batch | Skip]]
    is_literature: bool = False
    """Whether a selection of papers applies."""


FORMATS = (
    Format("pubmed", pubmed.recognises, pubmed.read, is_literature=True),
    Format("pmc", jats_records.recognises, jats_records.read, is_literature=True),
    Format("medline", medline.recognises, medline.read, is_literature=True),
    Format("go", obo.recognises, obo.read),
    Format("gaf", gaf.GAF.recognises, gaf.GAF.read),
    Format("sgd-features", sgd.FEATURES.recognises, sgd.FEATURES.read),
    Format("sgd-literature", sgd.LITERATURE.recognises, sgd.LITERATURE.read),
    Format("icite", icite.recognises, icite.read, is_literature=True),
    Format("ncbi-gene", gene_info.recognises, gene_info.read),
    Format("gene2pubmed", gene2pubmed.recognises, gene2pubmed.read),
    Format("corrections", corrections.recognises, corrections.read),
    Format("link-table", link_table.recognises, link_table.read),
    Format("gene-table", gene_table.recognises, gene_table.read),
)
