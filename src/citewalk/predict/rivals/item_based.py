"""RP3β and EASE: each scores a gene by a weighted sum over the genes that the query already has."""

from abc import ABC, abstractmethod
from functools import cached_property, lru_cache
from typing import ClassVar, Self

import numpy as np

from citewalk.errors import OptionError
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.chain import Indices, Matrix
from citewalk.graph.walks.ranking import Keys, Wanted, best_genes
from citewalk.graph.walks.threads import Workers
from citewalk.predict.history import TINY, Dense, History, Sparse, powered, row_sums, scaled, stochastic
from citewalk.predict.interface import Parameters, Parts
from citewalk.predict.products import BLOCK, columns, plain, product_for
from citewalk.predict.rivals.tuning import Grid, Setting, tune
from citewalk.predict.uptake import Uptake

_MOST_GENES_FOR_EASE = 30_000
_WIDE_ROW = 0.03  # as a share of all genes
_HALF_LIVES = (0.5, 1, 2, 3, 5, 10, np.inf)


class _ItemBased(ABC):
    """Beyond their papers, both may discount old papers and papers with many genes, as our own model does."""

    NAME: ClassVar[str]
    GRID: ClassVar[Grid]

    def __init__(self, history: History, setting: Setting) -> None:
        self._history, self._setting = history, setting

    @classmethod
    def load(cls, snapshot: Snapshot, parameters: Parameters) -> Self:
        return cls(History(snapshot), {option: float(parameters[option]) for option in cls.GRID})

    @classmethod
    def fit(cls, snapshot: Snapshot, through: int, workers: Workers) -> Parameters:
        uptake = Uptake(snapshot, through)
        history = History(uptake.past)
        best = tune(lambda setting: cls(history, setting), cls.GRID, uptake, workers, cls.NAME)
        _ease_weights.cache_clear()
        return {option: np.array(value, np.float64) for option, value in best.items()}

    @abstractmethod
    def rank(self, queries: Matrix, wanted: Wanted, workers: Workers) -> Keys: ...

    @abstractmethod
    def _weights_into(self, genes: Indices) -> Dense:
        """Every gene by these genes."""

    @cached_property
    def _interests(self) -> Sparse:
        setting = self._setting
        return stochastic(_links(self._history, setting["query_half_life"], setting["query_size_power"]))

    def _profiles(self, queries: Matrix) -> Sparse:
        seeds, mentions = self._history.seeds(queries), self._history.edges("mentions")
        profiles: Sparse = seeds.authors @ self._interests + seeds.papers @ stochastic(mentions) + seeds.genes
        return profiles

    def parts(self, query: Matrix, wanted: Wanted, genes: Indices) -> list[Parts]:
        profile, history = self._profiles(query), self._history
        symbols = history.snapshot.nodes["genes"]["symbol"][history.genes[profile.indices]]
        terms = profile.data[:, np.newaxis] * self._weights_into(np.searchsorted(history.genes, genes))[profile.indices]
        return [
            dict(zip((f"the link with {symbol}" for symbol in symbols), row, strict=True)) for row in terms.T.tolist()
        ]


def _links(history: History, half_life: float, size_power: float) -> Sparse:
    """Authors by genes: the summed weights of the papers between them."""
    weights = history.halving(half_life) * history.sizes ** np.float32(-size_power)
    return scaled(history.edges("wrote"), columns=weights) @ history.edges("mentions")


class RP3Beta(_ItemBased):
    """Three steps over the author-gene graph, divided by a power of popularity (Paudel and others 2016)."""

    NAME = "rp3beta"
    GRID: ClassVar[Grid] = {
        "beta": (-0.2, 0, 0.1, 0.2, 0.3, 0.4, 0.6),
        "alpha": (0.25, 0.4, 0.55, 0.7, 0.85, 1, 1.2),
        "half_life": _HALF_LIVES,
        "size_power": (-0.5, -0.25, 0, 0.25, 0.5),
        "query_half_life": (0.25, 0.5, 1, 2, 4, 8, np.inf),
        "query_size_power": (0, 0.5, 0.75, 1, 1.25),
    }

    @cached_property
    def _steps(self) -> tuple[Sparse, Sparse]:
        """From genes to authors and on to genes, with a row for each target."""
        setting = self._setting
        links = _links(self._history, setting["half_life"], setting["size_power"])
        to_authors, to_genes = (powered(stochastic(m), setting["alpha"]).T.tocsr() for m in (links.T.tocsr(), links))
        popularity = np.maximum(np.diff(to_genes.indptr), 1)
        return to_authors, scaled(to_genes, rows=popularity ** -float(setting["beta"]))

    def _profiles(self, queries: Matrix) -> Sparse:
        return powered(super()._profiles(queries), self._setting["alpha"])

    def rank(self, queries: Matrix, wanted: Wanted, workers: Workers) -> Keys:
        product, (to_authors, to_genes) = product_for(self._history, len(wanted)), self._steps
        profiles = self._profiles(queries)

        def rank_block(block: slice) -> Keys:
            scores = product(to_genes, product(to_authors, columns(profiles[block])))
            return best_genes(scores.T, self._history.genes, wanted[block])

        return workers.in_blocks(rank_block, wanted, BLOCK)

    def _weights_into(self, genes: Indices) -> Dense:
        to_authors, to_genes = self._steps
        return plain(to_authors.T.tocsr(), columns(to_genes[genes]))


class Ease(_ItemBased):
    """Ridge regression of each gene on all others, in closed form (Steck 2019)."""

    NAME = "ease"
    GRID: ClassVar[Grid] = {
        "query_half_life": _HALF_LIVES,
        "query_size_power": (0, 0.25, 0.5, 0.75, 1),
        "penalty": (3, 15, 60, 200, 600, 2000, 6000),
        "half_life": _HALF_LIVES,
        "size_power": (0.25,),  # each value costs an inverse, and 0 to 0.5 did equally well
    }

    @cached_property
    def _weights(self) -> tuple[Indices, Dense]:
        return _ease_weights(self._history, *(self._setting[name] for name in ("penalty", "half_life", "size_power")))

    def rank(self, queries: Matrix, wanted: Wanted, workers: Workers) -> Keys:
        studied, weights = self._weights
        profiles, genes = self._profiles(queries)[:, studied], self._history.genes[studied]
        return workers.in_blocks(lambda block: best_genes(profiles[block] @ weights, genes, wanted[block]), wanted, 64)

    def _weights_into(self, genes: Indices) -> Dense:
        studied, weights = self._weights
        into = np.zeros((len(self._history.genes), len(genes)), np.float32)
        into[studied] = weights[:, np.searchsorted(studied, genes)]
        return into


def ease_weights(links: Sparse, penalty: float) -> Dense:
    """The B that minimises |X - XB|² + penalty |B|² and has zeros on its diagonal."""
    from scipy.linalg import inv

    gram = _gram(links)
    gram[np.diag_indices_from(gram)] += penalty
    inverse = inv(gram, overwrite_a=True, check_finite=False, assume_a="pos", lower=False)
    weights: Dense = inverse.T if inverse.flags.f_contiguous else inverse  # symmetric, and read by rows
    weights /= -(weights.diagonal() + np.float32(TINY))
    np.fill_diagonal(weights, 0)
    return weights


def _gram(links: Sparse) -> Dense:
    """Its upper triangle. The few authors of screens have thousands of genes, and BLAS is quicker with their rows."""
    from scipy.linalg.blas import ssyrk

    is_wide = np.diff(links.indptr) > links.shape[1] * _WIDE_ROW
    narrow, wide = links[~is_wide], links[is_wide].toarray()
    gram: Dense = (narrow.T @ narrow).toarray(order="F")
    return np.asarray(ssyrk(1, wide.T, 1, gram, overwrite_c=True)) if len(wide) else gram


@lru_cache(maxsize=1)  # tuning tries several ways to weigh a query on one inverse
def _ease_weights(history: History, penalty: float, half_life: float, size_power: float) -> tuple[Indices, Dense]:
    studied = np.flatnonzero(row_sums(history.edges("mentions", backwards=True)))
    if len(studied) > _MOST_GENES_FOR_EASE:
        raise OptionError(
            f"ease holds a matrix of genes by genes, up to {_MOST_GENES_FOR_EASE:,}; choose another model"
        )
    # The root keeps the matrix near the paper's ones and zeros.
    return studied, ease_weights(powered(_links(history, half_life, size_power)[:, studied], 0.5), penalty)
