"""Which of a graph's files are earlier releases of a source, and which are a user's own in the same format."""

import re
from pathlib import Path
from typing import NamedTuple

from citewalk.api import Graph
from citewalk.errors import StoreError

_PROVIDERS_NAMES = {
    "sgd-features": r"SGD_features",
    "sgd-literature": r"gene_literature",
    "go": r"go|go-basic|gene_ontology(_ext)?",
    "gaf": r"YEAST-(mod|uniprot)|sgd|goa_yeast|gene_association\.sgd",
    "ncbi-gene": r"((?-i:[A-Z][a-z]+_[A-Za-z]+)(_str\.\S+)?\.)?gene_info",
    "gene2pubmed": r"gene2pubmed",
}
_DATE_AND_ENDINGS = r"([-_. ()0-9]|\.(tab|obo|gaf|txt|tsv|gz))*"
_GZIP_RATIO = 10
_LEAST_SHARE_OF_A_RELEASE = 0.1
_LEAST_BYTES_A_RECORD = 8


class Earlier(NamedTuple):
    kept: list[str]
    replaced: list[str]
    """Those that are not named as the new release is."""
    most_kept_records: int


def earlier_files(graph: Graph | None, source: str, release: Path) -> Earlier:
    try:
        rows = graph.sources().rows if graph else []
    except StoreError:  # there is no graph yet; any other cause stops the load too
        rows = []
    own_name = release.name.removesuffix(".gz")
    others = [
        (name, _unpacked(name, size))
        for its_source, name, size, _ in rows
        if its_source == source and name.removesuffix(".gz") != own_name
    ]
    known = re.compile(f"({_PROVIDERS_NAMES[source]}){_DATE_AND_ENDINGS}", re.IGNORECASE)
    least = _LEAST_SHARE_OF_A_RELEASE * _unpacked(release.name, release.stat().st_size)
    releases = {name for name, size in others if known.fullmatch(name) or size > least}
    kept = [(name, size) for name, size in others if name not in releases]
    most_records = sum(size for _, size in kept) // _LEAST_BYTES_A_RECORD
    return Earlier(sorted({name for name, _ in kept}), sorted(releases), most_records)


def _unpacked(name: str, size: int) -> int:
    return size * _GZIP_RATIO if name.lower().endswith(".gz") else size
