"""Curated files, each of which replaces its last release in the graph, and so must be whole."""

from pathlib import Path
from typing import NamedTuple

from citewalk.api import Graph
from citewalk.errors import FetchError, InputFileError, StoreError
from citewalk.fetch.addresses import Address
from citewalk.fetch.answers import without_remedy
from citewalk.fetch.cache import Cache
from citewalk.fetch.downloads import Downloads
from citewalk.fetch.earlier import Earlier, earlier_files
from citewalk.fetch.web import BadContentError
from citewalk.ingest.files import read_files
from citewalk.ingest.gene_ids import YEAST_TAXON
from citewalk.progress import Progress

LEAST_SHARE = 0.9


class Source(NamedTuple):
    table: str
    replaced: str
    """Matches, at the least, what the graph has from this source about the organism `$taxon`."""


_LINKS = "(:Paper)-[m:MENTIONS]->(g:Gene) WHERE g.taxon = $taxon AND m.source = "
SOURCES = {
    "sgd-features": Source("genes", "(g:Gene) WHERE g.taxon = $taxon AND g.id STARTS WITH 'SGD:'"),
    "sgd-literature": Source("mentions", f"{_LINKS}'SGD'"),
    "go": Source("terms", "(t:Term) WHERE t.id STARTS WITH 'GO:'"),
    "gaf": Source("annotations", "(g:Gene)-[:ANNOTATED_WITH]->(:Term) WHERE g.taxon = $taxon"),
    "ncbi-gene": Source("genes", "(g:Gene) WHERE g.taxon = $taxon AND g.id STARTS WITH 'NCBIGene:'"),
    "gene2pubmed": Source("mentions", f"{_LINKS}'NCBI'"),
}
YEAST_FILES = {
    "sgd-features": "SGD_features.tab",
    "sgd-literature": "gene_literature.tab",
    "go": "go-basic.obo",
    "gaf": "YEAST-mod.gaf.gz",
}
OWN_GENE_INFO = {
    3702: "Plants/Arabidopsis_thaliana",
    6239: "Invertebrates/Caenorhabditis_elegans",
    7165: "Invertebrates/Anopheles_gambiae",
    7227: "Invertebrates/Drosophila_melanogaster",
    7955: "Non-mammalian_vertebrates/Danio_rerio",
    9606: "Mammalia/Homo_sapiens",
    10090: "Mammalia/Mus_musculus",
    10116: "Mammalia/Rattus_norvegicus",
    511145: "Archaea_Bacteria/Escherichia_coli_str._K-12_substr._MG1655",
    YEAST_TAXON: "Fungi/Saccharomyces_cerevisiae",
}


class Release(NamedTuple):
    source: str
    path: Path
    records: int
    pmids: set[int]
    is_new: bool
    earlier: Earlier


class Releases:
    """For `graph`, whether this fetch loads them or the user does later."""

    def __init__(
        self, downloads: Downloads, cache: Cache, graph: Graph | None, allow_shrink: bool, progress: Progress
    ) -> None:
        self._downloads, self._cache, self._graph = downloads, cache, graph
        self._allow_shrink, self._progress = allow_shrink, progress

    def current(self, source: str, address: Address, name: str, taxon: int | None = None) -> Release:
        """`taxon` picks one organism from a file of many. Without it, the file is about yeast."""
        key = f"{name} {taxon}"
        last = self._cache.recall("records", key) or 0

        def read(path: Path) -> tuple[int, set[int]]:
            records, pmids = self._contents(path, source, name, taxon)
            self._refuse_shrunken(address, records, last, "its last download")
            return records, pmids

        (records, pmids), is_new = self._downloads.current(address, self._cache.files / name, read)
        self._cache.remember("records", key, records)
        earlier = earlier_files(self._graph, source, self._cache.files / name)
        # The cache may be new, or older than the graph. Cypher cannot tell which records are from kept files.
        held = self._held(source, taxon or YEAST_TAXON)
        if records + earlier.most_kept_records < LEAST_SHARE * held:
            self._refuse_shrunken(address, records, held, "the graph")
        return Release(source, self._cache.files / name, records, pmids, is_new, earlier)

    def _contents(self, path: Path, source: str, name: str, taxon: int | None) -> tuple[int, set[int]]:
        taxa = [] if taxon is None else [taxon]
        try:
            reading = read_files([path], lambda _, share: self._progress(f"Checking {name}", share), taxa)
        except InputFileError as error:
            place = f"line {error.line}: " if error.line else ""
            raise BadContentError(f"sent a file that cannot be read ({place}{without_remedy(error.cause)})") from None
        if reading.sources != {source}:
            raise BadContentError(f"sent a {', '.join(sorted(reading.sources))} file in place of {source}")
        records = sum(map(len, reading.batches[SOURCES[source].table]))
        if not records and taxon is None:
            raise BadContentError(f"sent a file without {SOURCES[source].table}")
        papers = (paper for batch in reading.batches["mentions"] for paper in batch["paper"].unique())
        return records, {int(paper.removeprefix("PMID:")) for paper in papers if paper.startswith("PMID:")}

    def _held(self, source: str, taxon: int) -> int:
        if self._graph is None:
            return 0
        pattern = SOURCES[source].replaced
        try:
            answer = self._graph.query(f"MATCH {pattern} RETURN count(*)", {"taxon": taxon} if "$" in pattern else {})
        except StoreError:  # there is no graph yet; any other cause stops the load too
            return 0
        return int(answer.rows[0][0])

    def _refuse_shrunken(self, address: Address, records: int, before: int, holder: str) -> None:
        if records < LEAST_SHARE * before and not self._allow_shrink:
            raise FetchError(
                f"{address} has {records:,} records where {holder} has {before:,}, so it may be cut off and nothing "
                "was loaded; try again later, or add --allow-shrink if the release really is that much smaller"
            )
