"""Run every model on one test year."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from citewalk.errors import TooLittleHistoryError
from citewalk.graph.walks.chain import Indices
from citewalk.graph.walks.options import WalkOptions
from citewalk.graph.walks.threads import Workers
from citewalk.predict.history import Sparse
from citewalk.predict.interface import Ranker
from citewalk.predict.models import LEARNED, TRAINED, untrained_ranker
from citewalk.predict.shelf import Shelf, TrainedModel
from citewalk.predict.uptake import NO_GENE, Rankings, Uptake, rankings_of, without
from citewalk.studies import protocol
from citewalk.studies.own_rankers import OwnRanker, own_rankings
from citewalk.studies.protocol import Trial

_GIVEN_GENES = {"full": True, LEARNED: True, "related-papers": False}  # and whether it is also run with them


@dataclass
class YearRun:
    uptake: Uptake
    top: int
    seed: int
    workers: Workers
    trained: list[TrainedModel] = field(default_factory=list)
    untrainable: list[str] = field(default_factory=list)

    def trials(self, models: Sequence[str], own: Mapping[str, OwnRanker], shelf: Shelf) -> Iterator[Trial]:
        uptake, authors = self.uptake, protocol.query_authors(self.uptake)
        main, kept = Trial(protocol.NEW_GENES, uptake, authors, uptake.new[authors]), {}
        # First, so that a fault in one shows before the long work.
        of_own = {name: own_rankings(name, ranker, uptake, authors, self.top) for name, ranker in own.items()}
        for place, model in enumerate(models):
            self.workers.progress(f"Ranking genes for {uptake.year}", place / len(models))
            if model == "uniform":
                main.rankings[model] = self._by_chance(authors)
            elif ranker := self._ranker(model, shelf):
                main.rankings[model] = self._rank(ranker, authors, uptake.known[authors])
                if model in _GIVEN_GENES:
                    kept[model] = ranker
        main.rankings.update(of_own)
        if not main.rankings:
            raise TooLittleHistoryError
        yield main

        answers = uptake.new_in_papers_of(protocol.LARGE_PAPER)[authors]
        if len(some := np.flatnonzero(np.diff(answers.indptr))):
            rankings = {model: ranked[some] for model, ranked in main.rankings.items()}
            yield Trial(protocol.SMALL_PAPERS, uptake, authors[some], answers[some], rankings)
        for test, count in ((protocol.ONE_GIVEN, 1), (protocol.THREE_GIVEN, 3)):
            self.workers.progress(f"Ranking with genes of {uptake.year} given", count / 4)
            rankers = {model: ranker for model, ranker in kept.items() if _GIVEN_GENES[model] or count == 1}
            some = authors[np.diff(main.answers.indptr) > count]
            if len(some) and any(_GIVEN_GENES[model] for model in rankers):
                yield self._with_genes_given(test, count, some, rankers)

    def _ranker(self, model: str, shelf: Shelf) -> Ranker | None:
        if model not in TRAINED:
            return untrained_ranker(self.uptake.past, model, WalkOptions())
        try:
            self.trained.append(shelf.model(model, self.uptake.past, self.workers, reuse="same data"))
        except TooLittleHistoryError:
            self.untrainable.append(model)
            return None
        return self.trained[-1].ranker(self.uptake.past)

    def _rank(self, ranker: Ranker, authors: Indices, excluded: Sparse, given: "Sparse | None" = None) -> Rankings:
        queries = self.uptake.queries("authors", authors)
        queries = queries if given is None else queries + self.uptake.gene_queries(given)
        wanted = self.uptake.wanted(self.top, excluded.sorted_indices())
        return rankings_of(ranker.rank(queries, wanted, Workers(self.workers.threads)))

    def _with_genes_given(self, test: str, most: int, authors: Indices, rankers: Mapping[str, Ranker]) -> Trial:
        """All `most` genes leave every ranking and the answers, however many of them a model is given."""
        new = self.uptake.new[authors]
        given = [protocol.most_written_about(new, count) for count in range(most + 1)]
        excluded = self.uptake.known[authors] + given[-1]
        rankings = {
            protocol.with_genes(model, count): self._rank(ranker, authors, excluded, given[count])
            for model, ranker in rankers.items()
            for count in range(most + 1 if _GIVEN_GENES[model] else 1)
        }
        return Trial(test, self.uptake, authors, without(new, given[-1]), rankings, given[1].indices.astype(np.intp))

    def _by_chance(self, authors: Indices) -> Rankings:
        """A draw of its own for each author, since one order for all would measure that order's luck."""
        past, known = self.uptake.past, self.uptake.known[authors]
        genes, rankings = np.flatnonzero(past.linked[past.span("genes")]), np.full((len(authors), self.top), NO_GENE)
        for place, author in enumerate(past.nodes["authors"]["id"][authors].to_list()):
            own = known.indices[known.indptr[place] : known.indptr[place + 1]]
            rng = np.random.default_rng([self.seed, zlib.crc32(author.encode())])
            drawn = rng.choice(genes, min(self.top + len(own), len(genes)), replace=False)
            drawn = drawn[~np.isin(drawn, own)][: self.top]
            rankings[place, : len(drawn)] = drawn
        return rankings
