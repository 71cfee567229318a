"""Full text from PMC's public bucket."""

import gzip
import hashlib
import io
import json
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import httpx

from citewalk.errors import FetchError
from citewalk.fetch.addresses import Address
from citewalk.fetch.answers import head_of, parsing, parts_of, require_root
from citewalk.fetch.cache import Cache, write_whole
from citewalk.fetch.web import TRIES_IF_UNREADABLE, BadContentError, GaveUpError, Web
from citewalk.ingest import jats_records
from citewalk.ingest.identifiers import as_ids, paper_ids
from citewalk.ingest.markup import text_of
from citewalk.ingest.records import EVERYTHING, Paper
from citewalk.progress import Progress

_AT_ONCE = 8
_BATCH = 32


class Article(NamedTuple):
    """What the bucket has. With no version, it has nothing that may be downloaded."""

    version: int | None = None
    md5: str | None = None
    has_body: bool = False
    pmid: int | None = None
    is_retracted: bool = False


class _Metadata(NamedTuple):
    key: str
    """Of the XML, in the bucket."""
    md5: str | None
    pmid: int | None
    is_retracted: bool


@dataclass
class Articles:
    """What became of each PMC id that was asked for."""

    files: list[Path] = field(default_factory=list)
    downloaded: int = 0
    pmids: set[int] = field(default_factory=set)
    retracted: list[str] = field(default_factory=list)
    without_body: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    """Each with its cause."""


class Bucket:
    def __init__(self, web: Web, address: Address, cache: Cache, progress: Progress) -> None:
        self._web, self._address, self._cache, self._progress = web, address, cache, progress
        self._has_articles = False
        self._downloaded: set[str] = set()

    def fetch(self, pmcids: Iterable[str], fresh_since: float) -> Articles:
        asked = sorted(set(pmcids), key=lambda pmcid: (len(pmcid), pmcid))
        before = {pmcid: known for pmcid in asked if (known := self._cached(pmcid))}
        fresh = self._cache.keys("pmc", fresh_since) & before.keys()
        needed = [pmcid for pmcid in asked if pmcid not in fresh]
        now: dict[str, Article | GaveUpError] = {pmcid: before[pmcid] for pmcid in fresh}
        for start in range(0, len(needed), _BATCH):
            self._progress(f"Fetching {len(needed):,} articles from PMC", start / len(needed))
            now |= self._fetch_batch(needed[start : start + _BATCH], before)

        articles = Articles()
        for pmcid in asked:
            if isinstance(article := now[pmcid], GaveUpError):
                articles.unreadable[pmcid] = article.cause
            elif article.version is None:
                articles.closed.append(pmcid)
            else:
                articles.files.append(self._path(pmcid))
                articles.downloaded += pmcid in self._downloaded
                articles.pmids |= {article.pmid} if article.pmid else set()
                articles.retracted += [pmcid] if article.is_retracted else []
                articles.without_body += [] if article.has_body else [pmcid]
        self._cache.forget("pmc", articles.unreadable)
        if articles.unreadable and not articles.files:
            raise next(one for one in now.values() if isinstance(one, GaveUpError))
        return articles

    def _path(self, pmcid: str) -> Path:
        return self._cache.pmc / f"{pmcid}.xml.gz"

    def _cached(self, pmcid: str) -> Article | None:
        entry = self._cache.recall("pmc", pmcid)
        article = Article(*entry) if entry and len(entry) == len(Article._fields) else None
        return article if article and (article.version is None or self._path(pmcid).exists()) else None

    def _fetch_batch(self, pmcids: list[str], before: dict[str, Article]) -> dict[str, Article | GaveUpError]:
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            # One alone goes first, so that a dead service fails once and soon.
            outcomes = [self._outcome(pmcids[0], before.get(pmcids[0]))]
            outcomes += pool.map(self._outcome, pmcids[1:], map(before.get, pmcids[1:]))
        articles = {pmcid: one for pmcid, one in zip(pmcids, outcomes, strict=True) if isinstance(one, Article)}
        failures = [one for one in outcomes if isinstance(one, GaveUpError)]
        if len(failures) > _AT_ONCE and not any(article.version for article in articles.values()):
            raise failures[0]
        if not (self._has_articles or self._listed({"prefix": "PMC", "max-keys": "1"})):
            raise FetchError(
                f"{self._address} holds no articles at all, so PMC has probably moved them; "
                f"{self._address.how_to_change}"
            )
        entries = ((pmcid, json.dumps(article).encode()) for pmcid, article in articles.items())
        self._cache.put("pmc", entries, self._web.clock.now())
        return dict(zip(pmcids, outcomes, strict=True))

    def _outcome(self, pmcid: str, before: Article | None) -> Article | GaveUpError:
        """A listing that fails means a dead service. An empty one means a closed article."""
        listed = (re.fullmatch(rf"{pmcid}\.([0-9]{{1,6}})/", name) for name in self._listed({"prefix": f"{pmcid}."}))
        version = max((int(match[1]) for match in listed if match), default=None)
        if version is None:
            return Article()
        try:
            return self._article(pmcid, version, before)
        except GaveUpError as failure:
            if failure.kind is BadContentError or failure.status in (httpx.codes.FORBIDDEN, httpx.codes.NOT_FOUND):
                return failure
            raise

    def _listed(self, query: dict[str, str]) -> list[str]:
        def attempt() -> list[str]:
            body = self._web.get(self._address / "", params={"list-type": "2", "delimiter": "/"} | query)
            require_root(body, "ListBucketResult")
            return [text_of(part.find("{*}Prefix")) or "" for part in parts_of(body, "{*}CommonPrefixes")]

        names = self._web.retrying(self._address, attempt)
        self._has_articles |= bool(names)
        return names

    def _article(self, pmcid: str, version: int, before: Article | None) -> Article:
        metadata = self._address / f"metadata/{pmcid}.{version}.json"
        told = self._web.retrying(metadata, lambda: _metadata_in(self._web.get(metadata)), TRIES_IF_UNREADABLE)
        if told is None:
            return Article()
        key, md5, pmid, is_retracted = told
        if before and md5 and (before.version, before.md5) == (version, md5):
            return before._replace(pmid=pmid or before.pmid, is_retracted=is_retracted)
        # Only the path is taken from the metadata, so it cannot lead to another host.
        address = self._address / key

        def attempt() -> Article:
            body = self._web.get(address)
            if md5 and hashlib.md5(body, usedforsecurity=False).hexdigest() != md5:
                raise BadContentError("sent a file that does not match its checksum")
            paper = _paper_in(body, pmcid)
            has_body = any(section.kind == "body" for section in paper.sections)
            write_whole(self._path(pmcid), [gzip.compress(body, compresslevel=6, mtime=0)])
            self._downloaded.add(pmcid)
            return Article(version, md5, has_body, pmid or paper.pmid, is_retracted)

        return self._web.retrying(address, attempt, TRIES_IF_UNREADABLE)


def _metadata_in(body: bytes) -> _Metadata | None:
    """None if the article has no XML."""
    try:
        fields = json.loads(body)
        if not (link := fields["xml_url"]):
            return None
        url = urlsplit(link)
        md5 = parse_qs(url.query).get("md5", [""])[0].lower()
        pmid = as_ids(paper_ids(str(fields.get("pmid")))).pmid
        is_retracted = str(fields.get("is_retracted")).lower() in ("true", "yes")
        return _Metadata(httpx.URL(path=url.path).path.lstrip("/"), md5 or None, pmid, is_retracted)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, httpx.InvalidURL):
        raise BadContentError("sent metadata that cannot be read") from None


def _paper_in(body: bytes, pmcid: str) -> Paper:
    head = head_of(body)
    with parsing():
        records = list(jats_records.read(io.BytesIO(body), head, EVERYTHING)) if jats_records.recognises(head) else []
    papers = [record for record in records if isinstance(record, Paper)]
    if len(papers) != 1 or papers[0].pmcid not in (None, pmcid):
        raise BadContentError(f"sent something other than the article {pmcid}")
    return papers[0]
