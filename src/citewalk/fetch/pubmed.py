"""PubMed records: fetched in batches, cached one by one, and written out as files to load."""

import gzip
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from lxml import etree

from citewalk.fetch.answers import head_of, parsing, parts_of, require_root
from citewalk.fetch.cache import Cache, new_folder
from citewalk.fetch.eutils import EUtilities
from citewalk.fetch.web import TRIES, BadContentError, Clock, GaveUpError
from citewalk.ingest import pubmed
from citewalk.ingest.markup import text_of
from citewalk.ingest.records import Paper
from citewalk.progress import Progress

BATCH = 200
_RECORDS_A_FILE = 10_000
# Halving a batch down to one bad record fails nine times in a row at most.
_MOST_FAILURES_IN_A_ROW = 16
_TRIES_OF_A_HALF = 2
_NO_SUCH_IDS = re.compile(r"(?i)id list is empty|empty id list|no correct ids|cannot get document")
_OPENING = b'<?xml version="1.0" encoding="UTF-8"?>\n<PubmedArticleSet>\n'
_CLOSING = b"</PubmedArticleSet>\n"
_packed = partial(gzip.compress, compresslevel=6, mtime=0)


@dataclass
class Harvest:
    """What became of each PMID that was asked for."""

    cached: list[int] = field(default_factory=list)
    downloaded: list[int] = field(default_factory=list)
    not_returned: list[int] = field(default_factory=list)
    unreadable: dict[int, str] = field(default_factory=dict)
    """Each with its cause."""
    unasked: set[str] = field(default_factory=set)

    @property
    def at_hand(self) -> list[int]:
        return sorted(self.cached + self.downloaded)


class PubMed:
    def __init__(self, eutils: EUtilities, cache: Cache, clock: Clock, progress: Progress) -> None:
        self._eutils, self._cache, self._clock, self._progress = eutils, cache, clock, progress
        self._failures_in_a_row = 0

    def fetch(self, pmids: Iterable[int], fresh_since: float) -> Harvest:
        fresh = self._cache.keys("pubmed", fresh_since)
        asked = sorted(set(pmids))
        harvest = Harvest(cached=[pmid for pmid in asked if str(pmid) in fresh])
        needed = [pmid for pmid in asked if str(pmid) not in fresh]
        self._fetch_all(needed, harvest, f"Fetching {len(needed):,} PubMed records")
        # An answer can be well formed and still lack records that exist.
        missed, harvest.not_returned = harvest.not_returned, []
        self._fetch_all(missed, harvest, f"Asking again for {len(missed):,} PubMed records")
        # An older copy would pass for an answer in the next fetch.
        self._cache.forget("pubmed", map(str, [*harvest.not_returned, *harvest.unreadable]))
        return harvest

    def papers(self, pmids: Iterable[int]) -> Iterator[Paper]:
        """From the cache."""
        for pmid in pmids:
            yield from _papers_in([gzip.decompress(self._cache.get("pubmed", str(pmid)))])

    def write(self, pmids: Sequence[int], name: str) -> list[Path]:
        """The same records give the same bytes. Gzip members join as they are, so nothing is packed twice."""
        folder = self._cache.pubmed / name
        with new_folder(folder) as draft:
            for number, start in enumerate(range(0, len(pmids), _RECORDS_A_FILE), 1):
                self._progress("Gathering PubMed records", start / len(pmids))
                records = (self._cache.get("pubmed", str(pmid)) for pmid in pmids[start : start + _RECORDS_A_FILE])
                with (draft / f"pubmed-{name}-{number:03}.xml.gz").open("wb") as file:
                    file.writelines(chain([_packed(_OPENING)], records, [_packed(_CLOSING)]))
        return sorted(folder.iterdir())

    def _fetch_all(self, pmids: list[int], harvest: Harvest, stage: str) -> None:
        for start in range(0, len(pmids), BATCH):
            self._progress(stage, start / len(pmids))
            self._fetch_batch(pmids[start : start + BATCH], harvest, TRIES)

    def _fetch_batch(self, pmids: list[int], harvest: Harvest, tries: int) -> None:
        """A batch that stays unreadable is halved, until the record at fault stands alone."""
        try:
            records = self._eutils.ask("efetch", {"id": ",".join(map(str, pmids))}, self._records, tries)
        except GaveUpError as failure:
            self._failures_in_a_row += 1
            if failure.kind is not BadContentError or self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
                raise
            if len(pmids) == 1:
                harvest.unreadable[pmids[0]] = failure.cause
                return
            for half in (pmids[: len(pmids) // 2], pmids[len(pmids) // 2 :]):
                self._fetch_batch(half, harvest, _TRIES_OF_A_HALF)
            return
        self._failures_in_a_row = 0
        arrived = [pmid for pmid in pmids if str(pmid) in records]
        self._cache.put("pubmed", ((str(pmid), _packed(records[str(pmid)])) for pmid in arrived), self._clock.now())
        harvest.downloaded += arrived
        harvest.not_returned += [pmid for pmid in pmids if str(pmid) not in records]
        harvest.unasked |= records.keys() - map(str, pmids)

    def _records(self, body: bytes) -> dict[str, bytes]:
        """By PMID, with all versions of one together."""
        require_root(body, "PubmedArticleSet", "PubmedBookArticleSet", "eFetchResult")
        records: dict[str, bytes] = {}
        errors = []
        for part in parts_of(body, "PubmedArticle", "PubmedBookArticle", "ERROR"):
            if part.tag == "ERROR":
                errors.append(self._eutils.reported(part))
            elif pmid := text_of(part.find("*/PMID")):
                records[pmid] = records.get(pmid, b"") + etree.tostring(part, encoding="utf-8", with_tail=False) + b"\n"
        for error in errors:
            if not _NO_SUCH_IDS.search(str(error)):
                raise error
        # A cached record that the reader refuses would stop every later load.
        _papers_in(records.values())
        return records


def _papers_in(records: Iterable[bytes]) -> list[Paper]:
    document = b"".join([_OPENING, *records, _CLOSING])
    with parsing():
        return [paper for paper in pubmed.read(io.BytesIO(document), head_of(_OPENING)) if isinstance(paper, Paper)]
