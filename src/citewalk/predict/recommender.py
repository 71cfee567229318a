"""From typed names to ranked genes, on one snapshot."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, cast

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from citewalk.errors import NameLookupError, OptionError
from citewalk.graph.lookup import Lookup
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.chain import Matrix
from citewalk.graph.walks.options import LARGEST_WEIGHT, WalkOptions
from citewalk.graph.walks.ranking import Exclusions
from citewalk.graph.walks.threads import Workers
from citewalk.predict.rankers import make_ranker
from citewalk.predict.results import Failure, Recommendations

Names = str | int | Iterable[str | int] | Mapping[str, float] | Mapping[int, float]
"""One name, several of equal weight, or a weight for each."""

MOST_RESULTS = 200_000_000
_NAME_COLUMNS = {"authors": "name", "papers": "id", "genes": "symbol"}


class Seed(NamedTuple):
    typed: str
    matched: str
    node: int
    weight: float


@dataclass(frozen=True)
class Settings:
    model: str
    top: int
    include_known: bool
    walk: WalkOptions
    workers: Workers

    def __post_init__(self) -> None:
        if self.top < 1:
            raise OptionError(f"top is {self.top}; ask for 1 gene or more")


class Recommender:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.lookup = Lookup(snapshot)
        self._ranker = lru_cache(maxsize=4)(partial(make_ranker, snapshot))

    def seeds(self, **names_by_type: Names) -> list[Seed]:
        seeds = []
        for node_type, given in names_by_type.items():
            names = [given] if isinstance(given, str | int) else given
            weighted = names.items() if isinstance(names, Mapping) else ((name, 1.0) for name in names)
            seeds += [self._seed(node_type, str(name), weight) for name, weight in weighted]
        return seeds

    def _seed(self, node_type: str, typed: str, weight: float) -> Seed:
        if not 0 < weight <= LARGEST_WEIGHT:
            raise OptionError(f"the weight of {typed!r} is {weight}; give more than 0, up to {LARGEST_WEIGHT:g}")
        row = self.lookup.row_of(node_type, typed, must_be_linked=True)
        matched = self._snapshot.nodes[node_type][_NAME_COLUMNS[node_type]][row]
        return Seed(typed, matched, self._snapshot.span(node_type).start + row, weight)

    def together(self, seeds: Sequence[Seed], settings: Settings) -> Recommendations:
        """One query that starts from all the seeds."""
        if not seeds:
            raise OptionError("the query is empty; name at least one author, gene or paper")
        labels = pl.DataFrame(
            {"query": [" + ".join(s.typed for s in seeds)], "matched": [" + ".join(s.matched for s in seeds)]}
        )
        return self._rank(labels, self._repeated(seeds, 1), [], settings)

    def each(self, authors: Iterable[str] | None, shared: Sequence[Seed], settings: Settings) -> Recommendations:
        """A query for each author (None: everyone), with the `shared` seeds added to it."""
        table = self._snapshot.nodes["authors"]
        failures = []
        if authors is None:
            rows = np.flatnonzero(self._snapshot.linked[self._snapshot.span("authors")])
            label = pl.when(pl.col("name").is_unique()).then("name").otherwise("id")
            labels = table[rows].select(query=label, matched="name")
        else:
            found = []
            for typed in authors:
                try:
                    found.append((typed, self.lookup.row_of("authors", typed, must_be_linked=True)))
                except NameLookupError as error:
                    failures.append(Failure(typed, error))
            rows = np.array([row for _, row in found], np.intp)
            labels = table[rows].select(query=pl.Series([typed for typed, _ in found], dtype=pl.String), matched="name")
        labels = labels.with_columns(pl.col("matched") + "".join(f" + {seed.matched}" for seed in shared))
        count = len(rows)
        own: Matrix = csr_array((np.ones(count), rows, np.arange(count + 1)), shape=(count, self._snapshot.size))
        return self._rank(labels, own + self._repeated(shared, count), failures, settings)

    def _repeated(self, seeds: Sequence[Seed], count: int) -> Matrix:
        nodes = np.tile(np.array([seed.node for seed in seeds], np.intp), count)
        weights = np.tile(np.array([seed.weight for seed in seeds], np.float64), count)
        return csr_array((weights, (np.arange(count).repeat(len(seeds)), nodes)), shape=(count, self._snapshot.size))

    def _rank(
        self, labels: pl.DataFrame, queries: Matrix, failures: list[Failure], settings: Settings
    ) -> Recommendations:
        genes = self._snapshot.nodes["genes"]
        top = min(settings.top, max(len(genes), 1))
        if top * len(labels) > MOST_RESULTS:
            raise OptionError(f"that is {top * len(labels):,} results, over the limit of {MOST_RESULTS:,}; lower top")
        ranker = self._ranker(settings.model, settings.walk)
        keys = ranker.rank(queries, self._excluded(queries, settings.include_known), top, settings.workers)
        return Recommendations(labels, genes, keys, failures)

    def _excluded(self, queries: Matrix, include_known: bool) -> Exclusions:
        """The genes in each query, and those that its authors have written about."""
        span = self._snapshot.span
        if include_known:
            return cast(Exclusions, csr_array((queries.shape[0], self._snapshot.count("genes")), dtype=np.float32))
        wrote, mentions = self._author_to_gene
        seeds = (queries > 0).astype(np.float32)
        return (seeds[:, span("authors")] @ wrote @ mentions + seeds[:, span("genes")]).tocsr()

    @cached_property
    def _author_to_gene(self) -> tuple[Exclusions, Exclusions]:
        return self._snapshot.matrix("wrote"), self._snapshot.matrix("mentions")
