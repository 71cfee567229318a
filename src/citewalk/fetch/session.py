"""What the steps of one fetch share while it holds the cache."""

from collections.abc import Iterable, Mapping

from citewalk.errors import FetchError, abridged
from citewalk.fetch.addresses import Address
from citewalk.fetch.cache import Cache, write_whole
from citewalk.fetch.downloads import Downloads
from citewalk.fetch.eutils import EUtilities
from citewalk.fetch.pmc import Articles, Bucket
from citewalk.fetch.pubmed import PubMed
from citewalk.fetch.report import FetchReport
from citewalk.fetch.web import Web
from citewalk.progress import Progress


class Session:
    def __init__(
        self,
        cache: Cache,
        web: Web,
        eutils: EUtilities,
        addresses: Mapping[str, Address],
        fresh_since: float,
        progress: Progress,
    ) -> None:
        self.cache, self.eutils, self.report = cache, eutils, FetchReport()
        self.downloads = Downloads(web, cache, progress)
        self.pubmed = PubMed(eutils, cache, web.clock, progress)
        self._bucket = Bucket(web, addresses["pmc"], cache, progress)
        self._addresses, self._fresh_since = addresses, fresh_since

    def add_records(self, pmids: set[int], name: str, are_needed: bool = True) -> list[int]:
        """Gives those that are at hand."""
        harvest = self.pubmed.fetch(pmids, self._fresh_since)
        if harvest.at_hand:
            self.report.files += self.pubmed.write(harvest.at_hand, name)
        elif are_needed:
            address = self._addresses["eutils"]
            unknown = f"{address} has no record of {abridged([f'PMID:{pmid}' for pmid in sorted(pmids)], 4)}"
            raise FetchError(
                f"{next(iter(harvest.unreadable.values()), unknown)}, so nothing was loaded; "
                f"check the ids, try again later, or {address.how_to_change}"
            )
        self.report.add_records(harvest)
        return harvest.at_hand

    def add_articles(self, pmcids: Iterable[str]) -> Articles:
        articles = self._bucket.fetch(pmcids, self._fresh_since)
        self.report.add_articles(articles)
        return articles

    def save_missing(self, name: str) -> None:
        path = self.cache.files / f"{name}-missing.tsv"
        path.unlink(missing_ok=True)
        if missing := self.report.missing:
            write_whole(path, (f"{one}\t{reason}\n".encode() for one, reason in [("id", "reason"), *missing.items()]))
            self.report.notes.append(f"all of these ids are in {path}")
