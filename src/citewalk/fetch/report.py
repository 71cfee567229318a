"""What a fetch did."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import polars as pl

from citewalk.errors import abridged
from citewalk.fetch.pmc import Articles
from citewalk.fetch.pubmed import Harvest
from citewalk.fetch.releases import Release
from citewalk.graph.report import REPEATED, LoadReport

REASONS = {
    "not returned": "PubMed has no record, so the id is wrong or withdrawn; the graph keeps any that it had",
    "unreadable": "every answer was garbled or an error; the next fetch asks again",
    "not in PMC": "PubMed gives no PMC id",
    "closed": "not among the articles that PMC lets programs download",
    "no body": "PMC gave the metadata, but no full text",
}


@dataclass
class FetchReport:
    files: list[Path] = field(default_factory=list)
    """What was loaded, or is ready to be."""
    replace: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    taxa: list[int] = field(default_factory=list)
    """These three go with the files to `Graph.ingest`."""
    counts: dict[str, int] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)
    """The ids that were asked for and did not come whole, each with its reason."""
    notes: list[str] = field(default_factory=list)
    next_steps: list[tuple[str, list[str]]] = field(default_factory=list)
    """What to do now: each a purpose, and the arguments of a `citewalk` command."""
    load: LoadReport | None = None

    def to_frame(self) -> pl.DataFrame:
        return pl.DataFrame({"item": list(self.counts), "count": list(self.counts.values())})

    def add_release(self, release: Release) -> None:
        self.files.append(release.path)
        self.replace.append(release.source)
        self.counts[f"{release.source} records"] = release.records
        state = "downloaded" if release.is_new else "unchanged since the last fetch"
        self.notes.append(f"{release.path.name}: {release.records:,} records, {state}")
        kept, replaced, _ = release.earlier
        self.keep += kept
        if kept:
            self.notes.append(f"{release.path.name}: keeps the records of {', '.join(kept)}, taken for your own")
        if replaced:
            self.notes.append(
                f"{release.path.name}: replaces this organism's records from {', '.join(replaced)}, taken for an "
                "earlier release by name or size; ingest again any that is your own"
            )

    def add_load(self, load: LoadReport) -> None:
        """An update gives most records again, which is no news."""
        repeats = [skip for skip in load.skipped if skip.reason == REPEATED]
        repeated, said = {skip.table: skip.count for skip in repeats}, set(map(str, repeats))
        self.load = replace(
            load,
            counts={item: replace(n, skipped=n.skipped - repeated.get(item, 0)) for item, n in load.counts.items()},
            skipped=[skip for skip in load.skipped if skip not in repeats],
            notes=[note for note in load.notes if note not in said],
        )
        changes = [
            f"{verb} {', '.join(items)}"
            for verb in ("added", "changed", "removed")
            if (items := [f"{item} ({n:,})" for item, row in load.counts.items() if (n := getattr(row, verb))])
        ]
        self.notes.append(f"graph: {'; '.join(changes) or 'up to date, nothing changed'}")

    def add_records(self, harvest: Harvest) -> None:
        downloaded, cached = len(harvest.downloaded), len(harvest.cached)
        for item, count in (("PubMed records downloaded", downloaded), ("PubMed records from the cache", cached)):
            self.counts[item] = self.counts.get(item, 0) + count
        self.notes.append(f"PubMed: {downloaded:,} records downloaded, {cached:,} from the cache")
        self.add_missing("not returned", (f"PMID:{pmid}" for pmid in harvest.not_returned))
        self._add_unreadable({f"PMID:{pmid}": cause for pmid, cause in harvest.unreadable.items()})
        if harvest.unasked:
            self.notes.append(f"PubMed: left out records that were not asked for: {abridged(sorted(harvest.unasked))}")

    def add_articles(self, articles: Articles) -> None:
        self.files += articles.files
        whole = len(articles.files) - len(articles.without_body)
        self.counts |= {"PMC full texts": whole, "PMC files downloaded": articles.downloaded}
        self.notes.append(f"PMC: {whole:,} full texts; {articles.downloaded:,} files downloaded now")
        self.add_missing("no body", articles.without_body)
        self.add_missing("closed", articles.closed)
        self._add_unreadable(articles.unreadable)

    def _add_unreadable(self, causes: dict[str, str]) -> None:
        self.add_missing("unreadable", causes)
        self.notes += [f"for {one}, {cause}" for one, cause in islice(causes.items(), 1)]

    def add_missing(self, reason: str, ids: Iterable[str]) -> None:
        named = list(ids)
        self.missing |= dict.fromkeys(named, reason)
        self.counts[reason] = self.counts.get(reason, 0) + len(named)
        if named:
            self.notes.append(f"{reason}: {len(named):,} ({REASONS[reason]}): {abridged(named)}")
