"""The fetches: download and check everything, and then load once."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import httpx
import platformdirs

from citewalk.api import Graph
from citewalk.api.opened import PathLike
from citewalk.errors import FetchError, OptionError
from citewalk.fetch.addresses import addresses
from citewalk.fetch.advice import advise_on_author, warn_of_retractions
from citewalk.fetch.cache import held
from citewalk.fetch.catalogue import CORPORA
from citewalk.fetch.corpora import Corpora, chosen_corpora, terms_of
from citewalk.fetch.eutils import EUtilities
from citewalk.fetch.releases import OWN_GENE_INFO, YEAST_FILES, Release, Releases
from citewalk.fetch.report import FetchReport
from citewalk.fetch.searches import author_search, first_hits, printed_name
from citewalk.fetch.session import Session
from citewalk.fetch.wanted import Entry, pmids_and_pmcids, typed_pmids
from citewalk.fetch.web import Clock, GaveUpError, connected
from citewalk.ingest.gene_ids import YEAST_SPECIES, YEAST_TAXON
from citewalk.progress import Progress, no_progress

_SECONDS_A_DAY = 86_400
_PAPERS_OF_ONE_PERSON = 1_000
_SYSTEM_CLOCK = Clock()


class Fetcher:
    """Downloads into a cache, and loads into `graph` all or nothing. With no graph or `load=False`, only downloads.

    PubMed records and PMC articles are asked for again once they are `max_age` days old. `urls` gives addresses by
    service, and `mirror` puts all of them at MIRROR/HOST/PATH. `allow_shrink` accepts a curated file that has lost
    over a tenth of its records. The environment's CITEWALK_CACHE, CITEWALK_URL_<SERVICE>, CITEWALK_MIRROR,
    NCBI_API_KEY and NCBI_EMAIL are the defaults.
    """

    def __init__(
        self,
        graph: Graph | None = None,
        *,
        load: bool = True,
        cache: PathLike | None = None,
        max_age: float = 30,
        allow_shrink: bool = False,
        urls: Mapping[str, str] | None = None,
        mirror: str | None = None,
        api_key: str | None = None,
        email: str | None = None,
        progress: Progress = no_progress,
        clock: Clock = _SYSTEM_CLOCK,
    ) -> None:
        if not max_age >= 0:
            raise OptionError(f"--max-age is {max_age}; give a number of days, or 0 to ask for everything again")
        default_cache = os.environ.get("CITEWALK_CACHE") or platformdirs.user_cache_path("citewalk") / "downloads"
        self.cache = Path(cache or default_cache).expanduser()
        self._graph, self._target = graph, graph if load else None
        self._max_age, self._allow_shrink, self._addresses = max_age, allow_shrink, addresses(urls or {}, mirror)
        self._key = (os.environ.get("NCBI_API_KEY", "") if api_key is None else api_key).strip()
        self._email = (os.environ.get("NCBI_EMAIL", "") if email is None else email).strip()
        self._progress, self._clock = progress, clock

    def yeast(self) -> FetchReport:
        """SGD's genes and curated links, GO, the yeast GAF, and the PubMed records of the curated papers."""
        with self._loading("yeast") as session:
            releases = self._releases(session)
            found = [releases.current(source, self._addresses[source], name) for source, name in YEAST_FILES.items()]
            _add_curated(session, found, "yeast")
        return session.report

    def taxon(self, taxon: int) -> FetchReport:
        """An organism's genes and links from NCBI Gene, and the PubMed records of the linked papers."""
        if not 0 < taxon < 10**9:
            raise OptionError(f"{taxon} is no taxon; give NCBI Taxonomy's number, such as 7227 for the fruit fly")
        taxon = YEAST_TAXON if taxon == YEAST_SPECIES else taxon
        with self._loading(f"taxon-{taxon}") as session:
            releases = self._releases(session)
            genes = self._gene_info(releases, taxon)
            links = self._from_ncbi(releases, "gene2pubmed", "gene2pubmed.gz", taxon)
            session.report.taxa = [taxon]
            _add_curated(session, [genes, links], f"taxon-{taxon}")
        return session.report

    def author(
        self, name_or_orcid: str, *, affiliation: str | None = None, since: int | None = None, max_papers: int = 20_000
    ) -> FetchReport:
        """The papers that PubMed finds for an author, curated or not. Finding over `max_papers` is an error."""
        search = author_search(name_or_orcid, affiliation, since)
        name = _file_name(search.query)
        narrow = "narrow it with forenames, an ORCID, --affiliation or --since"
        with self._loading(name) as session:
            self._progress("Searching PubMed", 0.0)
            (query, hits), notes = first_hits(session.eutils, search), session.report.notes
            if hits.total > max_papers:
                raise FetchError(f"PubMed finds {hits.total:,} papers for {query}; {narrow}, or raise --max-papers")
            pmids = session.eutils.all_hits(query, hits)
            session.report.counts["papers found"] = hits.total
            notes.append(f"PubMed finds {hits.total:,} papers for {query}")
            if any(spelling.has_forenames for spelling in search.spellings):
                notes.append("PubMed has forenames only since 2002; fetch by last name and initials for older papers")
            if len(pmids) < hits.total:
                notes.append(f"the list is cut short: PubMed named only {len(pmids):,} of them; try again later")
            if search.orcid:
                notes.append("an ORCID finds only the papers that print it; fetch by name for older ones")
            elif hits.total > _PAPERS_OF_ONE_PERSON:
                notes.append(f"so many papers are probably by several people; {narrow}")
            printed = printed_name(session.pubmed.papers(session.add_records(pmids, name)), search)
        if self._target is not None:
            advise_on_author(session.report, self._target, pmids, search.orcid or printed or search.spellings[0].text)
        return session.report

    def pmids(self, pmids: Entry | Iterable[Entry]) -> FetchReport:
        """The PubMed records of PMIDs, or of a file that lists them."""
        asked = typed_pmids(pmids)
        name = _list_name(asked)
        with self._loading(name) as session:
            session.add_records(asked, name)
        return session.report

    def pmc(self, ids: Entry | Iterable[Entry] | None = None) -> FetchReport:
        """Full text for PMC ids, PMIDs and files of them, or else for the graph's papers. A bare number is a PMID."""
        pmids, pmcids = pmids_and_pmcids(self._graphs_pmcids() if ids is None else ids)
        name = _list_name(pmids | pmcids)
        with self._loading(name) as session:
            if pmids:
                papers = session.pubmed.papers(session.add_records(pmids, name, are_needed=not pmcids))
                found = {paper.id: paper.pmcid for paper in papers}
                session.report.add_missing("not in PMC", (paper for paper, pmcid in found.items() if not pmcid))
                pmcids.update(filter(None, found.values()))
            articles = session.add_articles(pmcids)
            # PubMed's record gives the byline, and tells of a retraction that the article's XML does not.
            if others := articles.pmids - pmids:
                session.add_records(others, f"{name}-articles", are_needed=False)
        warn_of_retractions(session.report, self._target, articles.retracted)
        return session.report

    def corpora(self, *names: str) -> FetchReport:
        """Openly licensed corpora for `ner train`: by default the small ones that label genes. No graph changes."""
        chosen = chosen_corpora(names)
        with self._session() as session:
            corpora, report = Corpora(session.downloads, session.cache, self._addresses), session.report
            downloaded = sum(map(corpora.fetch, chosen))
        report.counts = {"corpora downloaded": downloaded, "corpora from the cache": len(chosen) - downloaded}
        report.files, report.notes = [session.cache.corpora / name for name in chosen], list(map(terms_of, chosen))
        # The first comes last, where it is seen.
        for name in reversed(chosen):
            corpus = CORPORA[name]
            label = ["--label", corpus.label] if corpus.label else []
            train = ["ner", "train", str(session.cache.corpora / name / corpus.train), *label, "--out", f"{name}.model"]
            report.next_steps.append((f"Train a tagger on {name}", train))
        return report

    @contextmanager
    def _session(self) -> Iterator[Session]:
        with held(self.cache, self._progress) as cache, connected(self._key, self._clock, self._progress) as web:
            eutils = EUtilities(web, self._addresses["eutils"], self._key, self._email)
            fresh_since = self._clock.now() - self._max_age * _SECONDS_A_DAY
            yield Session(cache, web, eutils, self._addresses, fresh_since, self._progress)

    @contextmanager
    def _loading(self, name: str) -> Iterator[Session]:
        """The cache stays held during the load, so that no other fetch changes the files."""
        if self._target is not None:
            self._target.check_writable()
        with self._session() as session:
            yield session
            session.save_missing(name)
            report = session.report
            if report.files and self._target is not None:
                load = self._target.ingest(report.files, replace=report.replace, keep=report.keep, taxa=report.taxa)
                report.add_load(load)
            elif report.files:
                report.next_steps.insert(0, ("Load what was downloaded", _ingest_command(report, session.cache.pmc)))

    def _releases(self, session: Session) -> Releases:
        return Releases(session.downloads, session.cache, self._graph, self._allow_shrink, self._progress)

    def _from_ncbi(self, releases: Releases, source: str, path: str, taxon: int) -> Release:
        release = releases.current(source, self._addresses["ncbi-gene"] / path, Path(path).name, taxon)
        if not release.records:
            raise FetchError(
                f"{release.path.name} has no rows for taxon {taxon}; check the number, "
                "and whether NCBI Gene files this organism under one of its strains"
            )
        return release

    def _gene_info(self, releases: Releases, taxon: int) -> Release:
        if own := OWN_GENE_INFO.get(taxon):
            try:
                return self._from_ncbi(releases, "ncbi-gene", f"GENE_INFO/{own}.gene_info.gz", taxon)
            except GaveUpError as failure:
                if failure.status != httpx.codes.NOT_FOUND:
                    raise
        return self._from_ncbi(releases, "ncbi-gene", "gene_info.gz", taxon)

    def _graphs_pmcids(self) -> list[str]:
        query = "MATCH (p:Paper) WHERE p.pmcid IS NOT NULL RETURN p.pmcid"
        if self._graph is None or not (rows := self._graph.query(query).rows):
            raise OptionError("no paper in the graph has a PMC id; fetch papers first, or give PMC ids or PMIDs")
        return [pmcid for (pmcid,) in rows]


def _add_curated(session: Session, releases: list[Release], name: str) -> None:
    for release in releases:
        session.report.add_release(release)
    session.add_records({pmid for release in releases for pmid in release.pmids}, name)


def _file_name(text: str) -> str:
    return f"{'-'.join(re.findall('[a-z0-9]+', text.lower()))[:40]}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def _list_name(ids: Iterable[object]) -> str:
    return f"list-{hashlib.sha256(' '.join(sorted(map(str, ids))).encode()).hexdigest()[:8]}"


def _ingest_command(report: FetchReport, articles: Path) -> list[str]:
    """Many articles would not fit on a command line, so their folder stands for them."""
    paths = dict.fromkeys(path.parent if path.parent == articles else path for path in report.files)
    options = [("--replace", source) for source in report.replace] + [("--taxon", str(n)) for n in report.taxa]
    options += [("--keep", name) for name in report.keep]
    return ["ingest", *map(str, paths), *(word for option in options for word in option)]
