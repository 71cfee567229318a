"""The Path Ranking Algorithm (Lao and Cohen 2010): a learned weight for each type of path from an author to a gene."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from citewalk.errors import TooLittleHistoryError
from citewalk.graph.snapshot import RELATIONS, Snapshot
from citewalk.graph.walks.chain import Floats, Indices, Matrix
from citewalk.graph.walks.options import EDGE_TYPES
from citewalk.graph.walks.ranking import Keys, Wanted, best_genes
from citewalk.graph.walks.threads import Workers
from citewalk.predict.history import Dense, History, Seeds, Sparse, last_complete_year, row_sums, scaled, stochastic
from citewalk.predict.interface import Parameters, Parts
from citewalk.predict.products import BLOCK, Product, columns, plain, product_for
from citewalk.predict.rivals.tuning import Grid, Setting, tune
from citewalk.predict.uptake import NO_GENE, Uptake, rankings_of

Path = tuple[str, ...]

_GRID: Grid = {"penalty": (1e-7, 1e-6, 1e-5, 1e-4, 1e-3), "half_life": (1, 2, 3, 6, np.inf)}
_QUERIES = 1000
_DEPTH = 2000
_LEAST_WEIGHT = 0.001
_COMMON_EDGES = ("wrote", "written-by", "mentions", "mentioned-in")
_REACHED = {
    "wrote": "papers by",
    "written-by": "authors of",
    "mentions": "genes of",
    "mentioned-in": "papers on",
    "cites": "papers cited by",
    "cited-by": "papers citing",
    "relates-to": "genes named in GO annotations of",
    "related-to": "genes whose GO annotations name",
}


def _ends(edge_type: str) -> tuple[str, ...]:
    relation, backwards = EDGE_TYPES[edge_type]
    return RELATIONS[relation][:: -1 if backwards else 1]


def _paths(start: Path) -> Iterator[Path]:
    """Those of up to four edges of any type, and of six over authorships and mentions."""
    end = _ends(start[-1])[1]
    if end == "genes":
        yield start
    if len(start) < 4 or (len(start) < 6 and set(start) <= set(_COMMON_EDGES)):
        for edge_type in EDGE_TYPES if len(start) < 4 else _COMMON_EDGES:
            if _ends(edge_type)[0] == end:
                yield from _paths((*start, edge_type))


PATHS = tuple(_paths(("wrote",)))
_PREFIXES = sorted({path[:length] for path in PATHS for length in range(1, len(path) + 1)})  # so, depth first


def _in_words(path: Path) -> str:
    start, steps = ("genes", path[2:]) if path[1] == "mentions" else ("papers", path[1:])
    return " ".join([*(_REACHED[step] for step in reversed(steps)), f"the query's {start}"])


class PathScores:
    """The chance of reaching each gene along each path type. Steps into papers prefer recent ones."""

    def __init__(self, history: History, half_life: float) -> None:
        self.history = history
        self._steps: dict[str, Sparse] = {}
        for edge_type, (relation, backwards) in EDGE_TYPES.items():
            weights = history.halving(half_life) if _ends(edge_type)[1] == "papers" else None
            self._steps[edge_type] = stochastic(scaled(history.edges(relation, backwards), columns=weights))
        self._steps_into = {edge_type: step.T.tocsr() for edge_type, step in self._steps.items()}

    def of(self, seeds: Seeds, product: Product) -> Dense:
        """Paths by genes by queries. Papers and genes of a query count as if its author had just reached them."""
        joining = {("wrote",): seeds.papers, ("wrote", "mentions"): seeds.genes}
        table = np.empty((len(PATHS), len(self.history.genes), seeds.authors.shape[0]), np.float32)
        # After each step of the current path. They stay sparse for as long as they hold few nodes.
        positions: list[Sparse | Dense] = [seeds.authors]
        for path in _PREFIXES:
            position = positions[len(path) - 1]
            if isinstance(position, np.ndarray) or path[-1] == "mentioned-in" or len(path) > 4:
                position = product(self._steps_into[path[-1]], _dense(position))
            else:
                position = position @ self._steps[path[-1]]
                position = position + joining[path] if path in joining else position
            positions[len(path) :] = [position]
            if path in PATHS:
                table[PATHS.index(path)] = _dense(position)
        return table


def _dense(position: "Sparse | Dense") -> Dense:
    return position if isinstance(position, np.ndarray) else columns(position)


class PathRanker:
    def __init__(self, scores: PathScores, weights: Floats) -> None:
        self._scores, self._history, self._weights = scores, scores.history, weights.astype(np.float32)

    @classmethod
    def load(cls, snapshot: Snapshot, parameters: Parameters) -> "PathRanker":
        return cls(PathScores(History(snapshot), float(parameters["half_life"])), parameters["weights"])

    @staticmethod
    def fit(snapshot: Snapshot, through: int, workers: Workers) -> Parameters:
        """Settings are chosen with weights from the year before last, and the final weights come from both years."""
        earlier, last = Uptake(snapshot, through - 1), Uptake(snapshot, through)
        if last_complete_year(earlier.past) is None:
            raise TooLittleHistoryError

        @cache
        def scores(uptake: Uptake, half_life: float) -> PathScores:
            return PathScores(History(uptake.past), half_life)

        @cache
        def examples(uptake: Uptake, half_life: float) -> Floats:
            return _examples(scores(uptake, half_life), uptake, Workers(workers.threads))

        def make(setting: Setting) -> PathRanker:
            weights = _regress(examples(earlier, setting["half_life"]), setting["penalty"])
            return PathRanker(scores(last, setting["half_life"]), weights)

        best = tune(make, _GRID, last, workers, "pra")
        both = np.vstack([examples(uptake, best["half_life"]) for uptake in (earlier, last)])
        return {"weights": _regress(both, best["penalty"]), **{name: np.array(float(v)) for name, v in best.items()}}

    def rank(self, queries: Matrix, wanted: Wanted, workers: Workers) -> Keys:
        product = product_for(self._history, len(wanted))

        def rank_block(block: slice) -> Keys:
            seeds = self._history.seeds(queries[block])
            scores = np.einsum("pq,pgq->gq", self._weights_for(seeds), self._scores.of(seeds, product))
            return best_genes(scores.T, self._history.genes, wanted[block])

        return workers.in_blocks(rank_block, wanted, BLOCK)

    def parts(self, query: Matrix, wanted: Wanted, genes: Indices) -> list[Parts]:
        seeds, names = self._history.seeds(query), list(map(_in_words, PATHS))
        scores = self._scores.of(seeds, plain)[:, np.searchsorted(self._history.genes, genes), 0]
        return [dict(zip(names, row, strict=True)) for row in (scores * self._weights_for(seeds)).T.tolist()]

    def _weights_for(self, seeds: Seeds) -> Dense:
        """Paths by queries. The weights were learned for authors, and must not turn against a given gene or paper."""
        weights, is_given = self._weights[:, np.newaxis], row_sums(seeds.papers) + row_sums(seeds.genes) > 0
        return np.where(is_given, np.maximum(weights, _LEAST_WEIGHT * np.abs(weights).max()), weights)


def _examples(scores: PathScores, uptake: Uptake, workers: Workers) -> Floats:
    """Rows of a label, a weight and the path scores.

    As in the paper, the wrong genes are those at places k(k+1)/2 under equal weights, and each query's right
    and wrong genes weigh the same in total.
    """
    history = scores.history
    authors = uptake.sample(_QUERIES)
    places = np.cumsum(np.arange(int((2 * _DEPTH) ** 0.5)))
    product, rows = product_for(history, len(authors)), {}

    def work(firsts: Iterator[int]) -> None:
        for first in firsts:
            block = authors[first : first + BLOCK]
            table = scores.of(history.seeds(uptake.queries("authors", block)), product)
            wanted = uptake.wanted(_DEPTH, uptake.known[block] + uptake.new[block])
            wrong = rankings_of(best_genes(table.sum(axis=0).T, history.genes, wanted)[:, places])
            queries, ranks = np.nonzero(wrong != NO_GENE)
            right = uptake.new[block][:, history.genes].tocoo()
            sides: list[tuple[int, Any, Any]] = [
                (0, queries, np.searchsorted(history.genes, wrong[queries, ranks])),
                (1, right.row, right.col),
            ]
            rows[first] = [
                np.column_stack(
                    [np.full(len(genes), label), 1 / np.bincount(owners)[owners], table[:, genes, owners].T]
                )
                for label, owners, genes in sides
            ]

    workers.share(work, range(0, len(authors), BLOCK))
    examples = np.vstack([np.empty((0, len(PATHS) + 2)), *(side for first in sorted(rows) for side in rows[first])])
    if len(np.unique(examples[:, 0])) < 2:
        raise TooLittleHistoryError
    return examples


def _regress(examples: Floats, penalty: float) -> Floats:
    from sklearn.linear_model import LogisticRegression

    labels, weights, table = examples[:, 0], examples[:, 1], examples[:, 2:]
    model = LogisticRegression(C=1 / (penalty * weights.sum()), solver="newton-cholesky", tol=1e-8)
    coefficients: Floats = model.fit(table, labels, weights).coef_[0]
    return coefficients
