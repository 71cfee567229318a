"""What every model offers."""

from typing import Any, Protocol

from numpy.typing import NDArray

from citewalk.graph.walks.chain import Indices, Matrix
from citewalk.graph.walks.ranking import Keys, Wanted
from citewalk.graph.walks.threads import Workers

Parameters = dict[str, NDArray[Any]]
"""What a model learns. It names no node by its number, so it serves later snapshots too."""

Parts = dict[str, float]
"""What makes up a score, by names that users can read."""


class Ranker(Protocol):
    def rank(self, queries: Matrix, wanted: Wanted, workers: Workers) -> Keys:
        """The best genes for each row of weights over the snapshot's nodes."""

    def parts(self, query: Matrix, wanted: Wanted, genes: Indices) -> list[Parts]:
        """For one query, what the score of each of these genes is made of."""
