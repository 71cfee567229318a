"""Why a gene is recommended: concrete paths through the graph, and the main parts of its score."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from citewalk.graph.snapshot import NODE_TYPES, Snapshot
from citewalk.graph.walks.chain import Chain, Floats, Indices, Matrix
from citewalk.predict.interface import Parts

_PATHS, _CONTRIBUTIONS = 3, 3
_ENDINGS = 40  # the last steps into a gene that are looked at
_WEAKEST_OTHER_KIND = 0.01  # as a share of the strongest path
_SMALLEST_SHARE = 0.02
_INTO_A_TERM = 0.02  # low, so that a term is given only where papers say little

_TYPES = (*NODE_TYPES, "terms")
# By the first letters of the nodes' types. Each phrase ends with its last node, so that the next can follow on.
_PHRASES = {
    "apa": "wrote {} with {}",
    "apg": "wrote {} on {}",
    "gpg": "appears in {} with {}",
    "gpa": "appears in {} by {}",
    "gtg": "shares the GO term {} with {}",
    "ap": "wrote {}",
    "gp": "appears in {}",
    "pa": "is by {}",
    "pg": "is about {}",
    "gg": "is related by a GO annotation to {}",
}


class Path(NamedTuple):
    text: str
    nodes: list[str]
    """Ids, from the query to the gene. The graph has an edge between each and the next."""
    strength: float
    """The chance that a walker takes this very path."""


class Contribution(NamedTuple):
    source: str
    share: float
    """Of all the parts of the score, taken without their signs. Negative where it counts against the gene."""


def main_contributions(parts: Parts) -> list[Contribution]:
    total = sum(map(abs, parts.values()))
    largest = sorted(parts.items(), key=lambda part: (-abs(part[1]), part[0]))[:_CONTRIBUTIONS]
    shares = [Contribution(source, amount / total) for source, amount in largest if amount]
    return shares[:1] + [share for share in shares[1:] if abs(share.share) >= _SMALLEST_SHARE]


class PathFinder:
    """Finds a walk's likeliest paths, as shortest paths where a step is as long as it is unlikely."""

    def __init__(self, snapshot: Snapshot, chain: Chain, through_terms: bool) -> None:
        self._snapshot = snapshot
        self._starts = np.cumsum([0, *map(snapshot.count, _TYPES)])
        flow = chain.flow.tocoo()
        edges = [(chain.nodes[flow.col], chain.nodes[flow.row], flow.data)]
        if through_terms:
            annotated = snapshot.relations["annotated-with"]
            genes, terms = annotated.sources + self._starts[2], annotated.indices + self._starts[3]
            edges += [
                (genes, terms, _INTO_A_TERM / np.bincount(genes)[genes]),
                (terms, genes, 0.5 / np.bincount(terms)[terms]),
            ]
        sources, targets, chances = map(np.concatenate, zip(*edges, strict=True))
        ends, size = (sources.astype(np.int32), targets.astype(np.int32)), int(self._starts[-1])
        # A certain step would have no length, and so look like no edge.
        self._lengths: Matrix = csr_array((1e-9 - np.log(chances), ends), shape=(size, size))
        self._into = self._lengths.T.tocsr()

    def paths(self, seeds: NDArray[np.int32], genes: Indices) -> list[list[Path]]:
        """For each gene, the strongest few from any of these nodes."""
        from scipy.sparse.csgraph import dijkstra

        if not len(seeds):
            return [[] for _ in genes]
        distances, previous, _ = dijkstra(self._lengths, indices=seeds, min_only=True, return_predecessors=True)
        found = (list(self._ending_at(int(gene), distances, previous)) for gene in genes + self._starts[2])
        return [[self._described(*path) for path in self._varied(paths)] for paths in found]

    def _ending_at(
        self, gene: int, distances: Floats, previous: NDArray[np.int32]
    ) -> Iterator[tuple[list[int], float]]:
        """The best path through each neighbour, strongest first."""
        entries = slice(*self._into.indptr[gene : gene + 2])
        neighbours = self._into.indices[entries]
        strengths = np.exp(-distances[neighbours] - self._into.data[entries])
        for place in np.argsort(-strengths, kind="stable")[: min(np.count_nonzero(strengths), _ENDINGS)]:
            nodes = [gene, int(neighbours[place])]
            while previous[nodes[-1]] >= 0:
                nodes.append(int(previous[nodes[-1]]))
            if nodes.count(gene) == 1:
                yield nodes[::-1], float(strengths[place])

    def _varied(self, paths: list[tuple[list[int], float]]) -> list[tuple[list[int], float]]:
        """The strongest of each short kind, such as by a coauthor or by a shared gene, before more of the same."""
        kinds = [self._kinds(nodes) for nodes, _ in paths]

        def is_first_of_its_kind(place: int) -> bool:
            is_short = len(kinds[place]) <= max(len(kinds[0]), len("apgpg"))
            is_strong = paths[place][1] >= _WEAKEST_OTHER_KIND * paths[0][1]
            return is_short and is_strong and kinds.index(kinds[place]) == place

        chosen = sorted(range(len(paths)), key=lambda place: not is_first_of_its_kind(place))[:_PATHS]
        return [paths[place] for place in sorted(chosen)]

    def _kinds(self, nodes: list[int]) -> str:
        return "".join(_TYPES[kind][0] for kind in np.searchsorted(self._starts, nodes, side="right") - 1)

    def _described(self, nodes: list[int], strength: float) -> Path:
        kinds, (ids, names) = self._kinds(nodes), zip(*map(self._id_and_name, nodes), strict=True)
        text, at = names[0], 0
        while at < len(nodes) - 1:
            length = 3 if kinds[at : at + 3] in _PHRASES and at + 3 <= len(nodes) else 2
            phrase = _PHRASES.get(kinds[at : at + length]) or self._citing(*nodes[at : at + 2])
            joint = " " if at == 0 else ", who " if kinds[at] == "a" else ", which "
            text += joint + phrase.format(*names[at + 1 : at + length])
            at += length - 1
        return Path(text, list(ids), strength)

    def _citing(self, one: int, other: int) -> str:
        indptr, indices, _ = self._snapshot.relations["cites"]
        citing, cited = one - self._starts[1], other - self._starts[1]
        return "cites {}" if cited in indices[indptr[citing] : indptr[citing + 1]] else "is cited by {}"

    def _id_and_name(self, node: int) -> tuple[str, str]:
        kind = int(np.searchsorted(self._starts, node, side="right")) - 1
        row = self._snapshot.nodes[_TYPES[kind]].row(node - int(self._starts[kind]), named=True)
        if _TYPES[kind] == "papers":
            return row["id"], row["id"].replace("PMID:", "PMID ") + (f" ({row['year']})" if row["year"] else "")
        name = row.get("symbol") or row["name"]
        return row["id"], f"{name} ({row['id']})" if _TYPES[kind] == "terms" else name
