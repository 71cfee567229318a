"""Run every model on one test year."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from citewalk.errors import TooLittleHistoryError
from citewalk.graph.walks.chain import Indices
from citewalk.graph.walks.options import WalkOptions
from citewalk.graph.walks.threads import Workers
from citewalk.predict.history import Sparse
from citewalk.predict.interface import Ranker
from citewalk.predict.models import LEARNED, TRAINED, untrained_ranker
from citewalk.predict.shelf import Shelf, TrainedModel
from citewalk.predict.uptake import NO_GENE, Rankings, Uptake, contained, rankings_of, without
from citewalk.studies import protocol
from citewalk.studies.own_rankers import OwnRanker, own_rankings
from citewalk.studies.protocol import Trial

_TAKING_GENES, _THESIS_BEST = ("full", LEARNED), "related-papers"
_MOST_GIVEN = 3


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
        main, deep = Trial(protocol.NEW_GENES, uptake, authors, uptake.new[authors]), {}
        # First, so that a fault in one shows before the long work.
        of_own = {name: own_rankings(name, ranker, uptake, authors, self.top) for name, ranker in own.items()}
        for place, model in enumerate(models):
            self.workers.progress(f"Ranking genes for {uptake.year}", place / len(models))
            if model == "uniform":
                main.rankings[model] = self._by_chance(authors)
            elif ranker := self._ranker(model, shelf):
                deep[model, 0] = self._rank(ranker, authors, 0)
                main.rankings[model] = deep[model, 0][:, : self.top]
                for count in range(1, _MOST_GIVEN + 1) if model in _TAKING_GENES else ():
                    deep[model, count] = self._rank(ranker, authors, count)
        main.rankings.update(of_own)
        if not main.rankings:
            raise TooLittleHistoryError
        yield main

        answers = uptake.new_in_papers_of(protocol.LARGE_PAPER)[authors]
        if len(some := np.flatnonzero(np.diff(answers.indptr))):
            rankings = {model: ranked[some] for model, ranked in main.rankings.items()}
            yield Trial(protocol.SMALL_PAPERS, uptake, authors[some], answers[some], rankings)
        for test, count in ((protocol.ONE_GIVEN, 1), (protocol.THREE_GIVEN, _MOST_GIVEN)):
            if any(model in main.rankings for model in _TAKING_GENES) and _have_more(main.answers, count).any():
                yield self._with_genes_given(test, count, main, deep)

    def _ranker(self, model: str, shelf: Shelf) -> Ranker | None:
        if model not in TRAINED:
            return untrained_ranker(self.uptake.past, model, WalkOptions())
        try:
            self.trained.append(shelf.model(model, self.uptake.past, self.workers, reuse="same data"))
        except TooLittleHistoryError:
            self.untrainable.append(model)
            return None
        return self.trained[-1].ranker(self.uptake.past)

    def _rank(self, ranker: Ranker, authors: Indices, count: int) -> Rankings:
        """Given `count` new genes, for the authors whom a test asks so. Deep enough to lose the other given genes."""
        uptake = self.uptake
        is_asked = _have_more(uptake.new[authors], count if count <= 1 else _MOST_GIVEN)
        rankings, asked = np.full((len(authors), self.top + _MOST_GIVEN), NO_GENE), authors[is_asked]
        if len(asked):
            given = protocol.most_written_about(uptake.new[asked], count)
            queries = uptake.queries("authors", asked) + uptake.gene_queries(given)
            wanted = uptake.wanted(rankings.shape[1], (uptake.known[asked] + given).sorted_indices())
            rankings[is_asked] = rankings_of(ranker.rank(queries, wanted, Workers(self.workers.threads)))
        return rankings

    def _with_genes_given(self, test: str, most: int, main: Trial, deep: Mapping[tuple[str, int], Rankings]) -> Trial:
        """All `most` genes leave every ranking and the answers, however many of them a model is given."""
        is_asked = _have_more(main.answers, most)
        new = main.answers[is_asked]
        first, given = (protocol.most_written_about(new, count) for count in (1, most))
        compared = (*_TAKING_GENES, _THESIS_BEST) if most == 1 else _TAKING_GENES
        rankings = {
            protocol.with_genes(model, count): _passing_over(ranked[is_asked], given)[:, : self.top]
            for (model, count), ranked in deep.items()
            if model in compared and count <= most
        }
        answers = without(new, given)
        return Trial(test, self.uptake, main.authors[is_asked], answers, rankings, first.indices.astype(np.intp))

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


def _have_more(answers: Sparse, count: int) -> NDArray[np.bool_]:
    return np.diff(answers.indptr) > count


def _passing_over(rankings: Rankings, genes: Sparse) -> Rankings:
    is_out = contained(rankings, genes)
    return np.take_along_axis(np.where(is_out, NO_GENE, rankings), np.argsort(is_out, axis=1, kind="stable"), axis=1)
