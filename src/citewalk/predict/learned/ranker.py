"""Rank with a trained network."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.chain import Indices, Matrix
from citewalk.graph.walks.ranking import Keys, Wanted, best_genes, keys_of, largest
from citewalk.graph.walks.threads import Workers
from citewalk.predict.history import Dense, History
from citewalk.predict.interface import Parameters, Parts
from citewalk.predict.learned.features import SOURCES, Block, Features
from citewalk.predict.learned.network import Network, Scaling
from citewalk.predict.products import BLOCK, plain, product_for
from citewalk.predict.uptake import NO_GENE, Rankings, rankings_of

SHORTLIST = 200
_WIDEST_LOGIT = 60  # keeps a score within float32


class LearnedRanker:
    """A gene's score is the exponential of its logit, as a share of the total over the query's shortlist."""

    def __init__(self, snapshot: Snapshot, parameters: Parameters) -> None:
        self._history = history = History(snapshot)
        self._network = Network(*(parameters[name] for name in Network._fields))
        self._scaling = Scaling(*(parameters[name] for name in Scaling._fields))
        # A gene that has arrived since the training takes the last row, of zeros.
        stored, ids = np.pad(parameters["embeddings"], ((0, 1), (0, 0))), parameters["embedded_genes"].tolist()
        rows = snapshot.nodes["genes"]["id"][history.genes].replace_strict(
            ids, range(len(ids)), default=len(ids), return_dtype=pl.Int64
        )
        self._features = Features(history, stored[rows.to_numpy()])

    def rank(self, queries: Matrix, wanted: Wanted, workers: Workers) -> Keys:
        product = product_for(self._history, len(wanted))

        def rank_block(chosen: slice) -> Keys:
            return self._rank(self._features.of(self._history.seeds(queries[chosen]), product), wanted[chosen])

        return workers.in_blocks(rank_block, wanted, BLOCK)

    def _rank(self, block: Block, wanted: Wanted) -> Keys:
        queries, genes, rough = np.arange(len(wanted)), self._history.genes, block.rough_scores
        listed = self._shortlist(rough, wanted)
        logits = self._network.logits(self._table(block, queries, listed))
        is_listed = listed != NO_GENE
        tops = logits.max(axis=1, keepdims=True, where=is_listed, initial=-np.inf)
        odds = _exp(logits - tops) * is_listed
        totals = np.maximum(odds.sum(axis=1, keepdims=True), 1)
        shares = odds / totals
        if wanted.allowed.all() and wanted.top <= SHORTLIST:
            return largest(np.where(is_listed, keys_of(shares, listed), 0), wanted.top)

        # A long or filtered answer reaches past the shortlist. Those genes are kept below all of it, in the
        # network's order, so that asking for more genes or fewer never changes the order of the rest.
        allowed, scores = wanted.allowed[genes], np.zeros_like(rough)
        for query, row in enumerate(scores):
            row[allowed] = self._network.logits(self._table(block, np.array([query]), genes[np.newaxis, allowed]))[0]
        lowest = 0.99 * shares.min(axis=1, keepdims=True, where=is_listed, initial=1)
        scores = (rough > 0) / (totals / _exp(scores - tops) + 1 / lowest)
        scores[np.nonzero(is_listed)[0], np.searchsorted(genes, listed[is_listed])] = shares[is_listed]
        return best_genes(scores, genes, wanted)

    def _shortlist(self, rough: Dense, wanted: Wanted) -> Rankings:
        unfiltered = Wanted(SHORTLIST, wanted.excluded, np.ones_like(wanted.allowed))
        return rankings_of(best_genes(rough, self._history.genes, unfiltered))

    def _table(self, block: Block, queries: Indices, genes: NDArray[np.integer]) -> Dense:
        return self._scaling.apply(block.table(queries, np.searchsorted(self._history.genes, genes)))

    def parts(self, query: Matrix, wanted: Wanted, genes: Indices) -> list[Parts]:
        """How far each kind of evidence lifts a gene's logit over that of an average gene of the shortlist."""
        block, only = self._features.of(self._history.seeds(query), plain), np.zeros(1, np.intp)
        listed = self._shortlist(block.rough_scores, wanted)
        average = self._table(block, only, listed[:, listed[0] != NO_GENE])[0].mean(axis=1, keepdims=True)
        lifts = self._network.attributions(self._table(block, only, genes[np.newaxis])[0], average)
        kinds = np.array([name.partition(".")[0] for name in block.names])
        sums = {source: lifts[kinds == kind].sum(axis=0) for kind, source in SOURCES.items()}
        return [{source: float(lift[place]) for source, lift in sums.items()} for place in range(len(genes))]


def _exp(logits: Dense) -> Dense:
    odds: Dense = np.exp(np.clip(logits, -_WIDEST_LOGIT, _WIDEST_LOGIT))
    return odds
