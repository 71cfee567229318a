"""Train the learned model: for each earlier year, features from before it and answers from within it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from citewalk.errors import TooLittleHistoryError
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.chain import Indices, Matrix
from citewalk.graph.walks.ranking import Wanted, best_genes
from citewalk.graph.walks.threads import Workers
from citewalk.predict.history import Dense, History, Sparse, complete_years, empty
from citewalk.predict.interface import Parameters
from citewalk.predict.learned import network
from citewalk.predict.learned.features import Features, embed
from citewalk.predict.products import BLOCK, product_for
from citewalk.predict.uptake import NO_GENE, Uptake, contained, first_of_each_row, rankings_of, without

FEWEST_EXAMPLES = 300
_YEARS = 6
_NETWORKS = 2
_QUERIES_A_YEAR = {"author": 2200, "author and genes": 300, "genes": 150, "paper": 100, "newcomer": 200, "nothing": 30}
_BEST, _FURTHER = 104, 24  # a list holds the best genes by rough score, and some from ever further down
_DAMPING = 5  # a hit is worth 1 / (answers + this), between what average precision and F1 pay for it


class _Examples(NamedTuple):
    queries: Matrix
    excluded: Sparse
    answers: Sparse


def fit(snapshot: Snapshot, through: int, workers: Workers) -> Parameters:
    """`snapshot` holds nothing later than the year `through`."""
    years = complete_years(snapshot)[1:][-_YEARS:]  # the first has no past to learn from
    if not years:
        raise TooLittleHistoryError
    embeddings: dict[int, Dense] = {}
    parts: dict[int, tuple[list[str], network.Lists]] = {}

    def prepare(places: Iterator[int]) -> None:
        for year in map([through + 1, *reversed(years)].__getitem__, places):
            uptake = Uptake(snapshot, year)
            history = History(uptake.past)
            embeddings[year] = embed(history)
            if year <= through:
                parts[year] = _lists(history, Features(history, embeddings[year]), _examples(uptake))

    workers.share(prepare, range(len(years) + 1), f"Training on {years[0]} to {through}")
    names = parts[through][0]
    lists = _joined([parts.pop(year)[1] for year in years])
    if len(lists.table) < FEWEST_EXAMPLES:
        raise TooLittleHistoryError
    scaling = network.Scaling.fit(lists.table)
    lists = network.Lists(scaling.apply(lists.table), lists.gains)
    trained = workers.share(
        lambda seeds: [(seed, network.train(lists, seed)) for seed in seeds], range(_NETWORKS), "Fitting the network"
    )
    by_seed = dict(pair for pairs in trained for pair in pairs)
    return {
        **network.Network.mean([by_seed[seed] for seed in range(_NETWORKS)])._asdict(),
        **scaling._asdict(),
        "features": np.array(names),
        "embeddings": embeddings[through + 1],
        "embedded_genes": np.array(snapshot.nodes["genes"]["id"][History(snapshot).genes].to_list()),
        "first_year": np.array(years[0]),
        "examples": np.array(len(lists.table)),
    }


def _joined(parts: list[network.Lists]) -> network.Lists:
    return network.Lists(np.concatenate([part.table for part in parts]), np.concatenate([part.gains for part in parts]))


def _examples(uptake: Uptake) -> _Examples:
    """Each kind of query that users ask, with the genes that followed."""
    kinds = list(_kinds_of_query(uptake, np.random.default_rng(uptake.year)))
    return _Examples(*(vstack(parts, format="csr") for parts in zip(*kinds, strict=True)))


def _kinds_of_query(uptake: Uptake, rng: np.random.Generator) -> Iterator[_Examples]:
    def some(rows: Indices, kind: str) -> Indices:
        return rng.permutation(rows)[: _QUERIES_A_YEAR[kind]]

    def no_genes(count: int) -> Sparse:
        return empty(count, uptake.new.shape[1])

    has_past, writes = uptake.past.degrees("wrote") > 0, np.diff(uptake.written.indptr) > 0
    authors = some(uptake.with_new_genes(np.flatnonzero(has_past)), "author")
    yield _Examples(uptake.queries("authors", authors), uptake.known[authors], uptake.new[authors])

    for kind in ("author and genes", "genes"):
        authors = some(np.flatnonzero((has_past == (kind != "genes")) & (np.diff(uptake.new.indptr) > 1)), kind)
        new = uptake.new[authors]
        counts = np.minimum(rng.geometric(0.7, len(authors)), np.diff(new.indptr) - 1)
        given = first_of_each_row(new, counts, rng.random(new.nnz))
        queries = uptake.queries("authors", authors) + uptake.gene_queries(given)
        yield _Examples(queries, uptake.known[authors] + given, without(new, given))

    # A paper leads to whatever its first author writes about next.
    firsts = uptake.past.during(uptake.year - 1).relations["wrote-first"]
    edges = some(np.flatnonzero(writes[firsts.sources]), "paper")
    papers = firsts.indices[edges].astype(np.intp)
    yield _Examples(uptake.queries("papers", papers), no_genes(len(edges)), uptake.written[firsts.sources[edges]])

    # A newcomer is asked about by the head of their lab, whose own genes are then fair answers.
    newcomers = np.flatnonzero(writes & ~has_past)
    labs = (uptake.present.matrix("wrote")[newcomers] @ uptake.present.matrix("wrote-last").T).sorted_indices().tocoo()
    edges = some(np.flatnonzero(has_past[labs.col]), "newcomer")
    heads = labs.col[edges].astype(np.intp)
    yield _Examples(uptake.queries("authors", heads), no_genes(len(edges)), uptake.written[newcomers[labs.row[edges]]])
    alone = some(newcomers, "nothing")
    yield _Examples(uptake.gene_queries(no_genes(len(alone))), no_genes(len(alone)), uptake.written[alone])


def _lists(history: History, features: Features, examples: _Examples) -> tuple[list[str], network.Lists]:
    """The features' names, and a list of genes for each example that has an answer in it."""
    count, genes = examples.queries.shape[0], history.genes
    further = np.geomspace(_BEST, max(len(genes) * 0.7, _BEST + _FURTHER), _FURTHER).astype(np.intp)
    ranks = np.concatenate([np.arange(_BEST), further])
    wanted = Wanted(int(ranks[-1]) + 1, examples.excluded, np.ones(examples.answers.shape[1], np.bool_))
    product, parts = product_for(history, count), []
    for first in range(0, max(count, 1), BLOCK):
        chosen = slice(first, first + BLOCK)
        block, answers = features.of(history.seeds(examples.queries[chosen]), product), examples.answers[chosen]
        listed = rankings_of(best_genes(block.rough_scores, genes, wanted[chosen])[:, ranks])
        right = contained(listed, answers)
        useful = np.flatnonzero(right.any(axis=1))
        gains = np.where(listed == NO_GENE, network.ABSENT, right / (np.diff(answers.indptr)[:, np.newaxis] + _DAMPING))
        table = block.table(useful, np.searchsorted(genes, listed[useful]))
        parts.append(network.Lists(table, gains[useful].astype(np.float32)))
    return block.names, _joined(parts)
