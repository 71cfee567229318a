"""From typed names to ranked genes, on one snapshot."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import cast

import numpy as np
import polars as pl

from citewalk.errors import CitewalkWarning, NameLookupError, OptionError, TooLittleHistoryError, abridged
from citewalk.graph.lookup import Lookup
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.chain import Chain, Matrix
from citewalk.graph.walks.options import SUBGRAPHS, WalkOptions
from citewalk.graph.walks.ranking import Exclusions, Keys, Wanted, unpack
from citewalk.graph.walks.threads import Workers
from citewalk.predict.filters import AnnotatedGenes, allowed_genes
from citewalk.predict.history import empty
from citewalk.predict.interface import Ranker
from citewalk.predict.models import BASELINES, LEARNED, STAND_IN, TRAINED, untrained_ranker
from citewalk.predict.rankers import WalkRanker
from citewalk.predict.reasons import PathFinder, main_contributions
from citewalk.predict.results import Failure, Reasons, Recommendations
from citewalk.predict.seeds import Names, Seed, as_queries, find_seeds, query_for_each
from citewalk.predict.settings import Settings
from citewalk.predict.shelf import Shelf

MOST_RESULTS = 200_000_000
MOST_EXPLAINED = 100_000

_RECENT = WalkOptions(half_life=4)  # trained models favour recent work, and so do the paths that explain them


class Recommender:
    def __init__(self, snapshot: Snapshot, shelf: Shelf, annotated: AnnotatedGenes) -> None:
        self.snapshot, self.lookup, self._shelf = snapshot, Lookup(snapshot), shelf
        self._annotated = annotated
        self._trained: dict[str, Ranker | None] = {}
        self._untrained = lru_cache(maxsize=4)(lambda model, walk: untrained_ranker(snapshot, model, walk))
        self._path_finder = lru_cache(maxsize=2)(
            lambda model, walk, through_terms: PathFinder(snapshot, self.chain(model, walk), through_terms)
        )

    def chain(self, model: str, walk: WalkOptions) -> Chain:
        """Of one of the SUBGRAPHS."""
        return cast(WalkRanker, self._untrained(model, walk)).chain

    def seeds(self, **names_by_type: Names) -> list[Seed]:
        return [seed for kind, names in names_by_type.items() for seed in find_seeds(self.lookup, kind, names)]

    def together(self, seeds: Sequence[Seed], settings: Settings, workers: Workers) -> Recommendations:
        """One query that starts from all the seeds."""
        if not seeds and not settings.newcomer:
            raise OptionError("the query is empty; name at least one author, gene or paper")
        names = {"query": [seed.typed for seed in seeds], "matched": [seed.matched for seed in seeds]}
        labels = pl.DataFrame({column: [" + ".join(parts) or "a newcomer"] for column, parts in names.items()})
        return self._rank(labels, as_queries(seeds, self.snapshot), [], settings, workers)

    def each(
        self, authors: Iterable[str] | None, shared: Sequence[Seed], settings: Settings, workers: Workers
    ) -> Recommendations:
        """A query for each author (None: everyone), with the `shared` seeds added to it."""
        table = self.snapshot.nodes["authors"]
        failures = []
        if authors is None:
            rows = np.flatnonzero(self.snapshot.linked[self.snapshot.span("authors")])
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
        queries = query_for_each(self.snapshot, "authors", rows) + as_queries(shared, self.snapshot, len(rows))
        return self._rank(labels, queries, failures, settings, workers)

    def _rank(
        self, labels: pl.DataFrame, queries: Matrix, failures: list[Failure], settings: Settings, workers: Workers
    ) -> Recommendations:
        genes = self.snapshot.nodes["genes"]
        allowed = allowed_genes(settings.only, self.lookup, self._annotated)
        top = min(settings.top, max(int(allowed.sum()), 1))
        limit, kind = (MOST_EXPLAINED, "explained results") if settings.explain else (MOST_RESULTS, "results")
        if top * len(labels) > limit:
            raise OptionError(f"that is {top * len(labels):,} {kind}, over the limit of {limit:,}; lower top")
        if not len(labels):  # nothing worth training a model for
            keys = np.zeros((0, top), np.int64)
            return Recommendations(
                labels, genes, keys, [] if settings.explain else None, failures, settings.named_model
            )
        model, ranker = self._ranker(settings, workers, has_seeds=bool(queries.nnz))
        wanted = Wanted(top, self._excluded(queries, settings), allowed)
        if settings.only.candidates is not None and len(labels) == 1:
            self._warn_of_known_candidates(wanted)
        keys = ranker.rank(queries, wanted, workers)
        reasons = (
            list(self._reasons(model, ranker, queries, wanted, keys, settings.walk, workers))
            if settings.explain
            else None
        )
        return Recommendations(labels, genes, keys, reasons, failures, model)

    def _warn_of_known_candidates(self, wanted: Wanted) -> None:
        known = np.sort(wanted.excluded.indices[wanted.allowed[wanted.excluded.indices]])
        if len(known):
            named = abridged(self.snapshot.nodes["genes"]["symbol"][known].to_list())
            message = f"candidates left out as already known to the query: {named}; --include-known keeps them"
            warnings.warn(message, CitewalkWarning, stacklevel=5)

    def _ranker(self, settings: Settings, workers: Workers, has_seeds: bool) -> tuple[str, Ranker]:
        model = settings.named_model
        if model != LEARNED and model not in BASELINES and not has_seeds:
            raise OptionError(f"{model} needs somewhere to start; give the newcomer's lab, genes or papers")
        if model not in TRAINED:
            return model, self._untrained(model, settings.walk)
        if model not in self._trained:
            try:
                self._trained[model] = self._shelf.model(model, self.snapshot, workers).ranker(self.snapshot)
            except TooLittleHistoryError:
                if model != LEARNED:
                    raise
                self._trained[model] = None
        if ranker := self._trained[model]:
            return model, ranker
        model = STAND_IN if has_seeds else "all-papers"
        message = f"the graph has too little history to train the learned model, so this is the model {model}"
        warnings.warn(message, CitewalkWarning, stacklevel=5)
        return model, self._untrained(model, settings.walk)

    def _reasons(
        self,
        model: str,
        ranker: Ranker,
        queries: Matrix,
        wanted: Wanted,
        keys: Keys,
        options: WalkOptions,
        workers: Workers,
    ) -> Iterator[Reasons]:
        walk = (model, options) if model in SUBGRAPHS else (STAND_IN, _RECENT)
        for place, row in enumerate(keys):
            if len(keys) > 1:
                workers.progress("Explaining", place / len(keys))
            one, genes = slice(place, place + 1), unpack(row[row > 0])[0]
            if len(genes):
                # A baseline does not look at the query, so no path is a reason for its scores.
                seeds = queries[one].indices[: 0 if model in BASELINES else None]
                paths = self._path_finder(*walk, model == LEARNED).paths(seeds, genes)
                parts = ranker.parts(queries[one], wanted[one], genes)
                yield from zip(paths, map(main_contributions, parts), strict=True)

    def _excluded(self, queries: Matrix, settings: Settings) -> Exclusions:
        """The genes in each query, and those that its authors have written about."""
        span, seeds = self.snapshot.span, (queries > 0).astype(np.float32)
        if settings.include_known:
            return empty(queries.shape[0], self.snapshot.count("genes"))
        if settings.newcomer:
            return seeds[:, span("genes")]
        wrote, mentions = self._author_to_gene
        return (seeds[:, span("authors")] @ wrote @ mentions + seeds[:, span("genes")]).tocsr()

    @cached_property
    def _author_to_gene(self) -> tuple[Exclusions, Exclusions]:
        return self.snapshot.matrix("wrote"), self.snapshot.matrix("mentions")
