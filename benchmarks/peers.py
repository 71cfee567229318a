"""The `full` walk in other libraries, and its exact answer, on a network read back with Cypher."""

from collections.abc import Callable
from dataclasses import dataclass

import igraph
import networkx
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sknetwork.ranking import PageRank

import citewalk

RESTART = 0.5
Scores = NDArray[np.float64]


@dataclass
class Network:
    """Undirected, since `full` follows every edge both ways."""

    number: dict[str, int]
    adjacency: sparse.csr_matrix
    genes: NDArray[np.intp]

    @classmethod
    def of(cls, graph: citewalk.Graph) -> "Network":
        pairs = graph.query("MATCH (a)-[:WROTE|MENTIONS|CITES|RELATES_TO]->(b) RETURN a.id, b.id").rows
        ids, ends = np.unique(pairs, return_inverse=True)
        edges = sparse.csr_matrix((np.ones(len(pairs)), tuple(ends.T)), shape=(len(ids), len(ids)))
        number = {str(node): index for index, node in enumerate(ids)}
        return cls(number, (edges + edges.T).sign(), np.flatnonzero(np.char.startswith(ids, "SGD:")))

    def exact(self, authors: list[int]) -> Scores:
        """Forty steps in float64, which leave an error under 1e-12. A row for each author."""
        step = (self.adjacency @ sparse.diags((1 - RESTART) / self.adjacency.sum(axis=0).A1)).tocsr()
        position = np.zeros((step.shape[0], len(authors)))
        for _ in range(40):
            position = step @ position
            position[authors, range(len(authors))] += RESTART
        return position.T

    def top_genes(self, author: int, scores: Scores, top: int) -> NDArray[np.intp]:
        """Without the genes that the author has written about."""
        known = self.adjacency[self.adjacency[author].indices].indices
        new = self.genes[~np.isin(self.genes, known) & (scores[self.genes] > 0)]
        return new[np.argsort(-scores[new].astype(np.float32), kind="stable")[:top]]


def walkers(network: Network) -> dict[str, Callable[[int], Scores]]:
    """Each peer at its default settings, with its graph already built."""
    size = len(network.number)
    edges = np.column_stack(sparse.triu(network.adjacency).nonzero()).tolist()
    in_igraph, in_networkx = igraph.Graph(size, edges), networkx.Graph(edges)

    def with_networkx(author: int) -> Scores:
        # Its default tolerance is per node, and at this size would stop after a few steps.
        scores = networkx.pagerank(in_networkx, 1 - RESTART, {author: 1}, tol=1e-6 / size)
        return np.array([scores[node] for node in range(size)])

    return {
        "igraph": lambda author: np.array(in_igraph.personalized_pagerank(damping=1 - RESTART, reset_vertices=author)),
        "scikit-network": lambda author: PageRank(1 - RESTART).fit_predict(network.adjacency, {author: 1}),
        "NetworkX": with_networkx,
    }
