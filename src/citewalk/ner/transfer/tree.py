"""The tree of features. A template's name is its path from the root, and its values are the leaves below it."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv

from citewalk.ner.crf.design import Table
from citewalk.ner.features.vocabulary import Vocabulary

Floats = NDArray[np.float64]


class Tree:
    """Node 0 is the root, and each node comes after its parent. Each tag has its own values at the nodes."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        counts, templates = vocabulary.names["template"].rle().struct.unnest()
        nodes: dict[tuple[str, ...], int] = {(): 0}
        paths = [tuple(template.split(".")) for template in templates]
        for path in paths:
            for depth in range(len(path)):
                nodes.setdefault(path[: depth + 1], len(nodes))
        self.parents = np.array([nodes[path[:-1]] for path in nodes])
        self.parent_of_leaf: NDArray[np.intp] = np.repeat([nodes[path] for path in paths], counts.to_numpy())

    def __len__(self) -> int:
        return len(self.parents)

    def places(self, features: NDArray[np.intp], tags: NDArray[np.intp], tag_count: int) -> NDArray[np.intp]:
        """Of these weights' parents, in a flat table of nodes by tags."""
        return self.parent_of_leaf[features] * tag_count + tags

    def child_sums(self, places: NDArray[np.intp], values: NDArray[Any] | None, tag_count: int) -> Floats:
        """Nodes by tags, over the leaves directly below each."""
        return np.bincount(places, values, len(self) * tag_count).reshape(-1, tag_count).astype(float)

    def backed_off(self, source: Table, tag_count: int, min_leaves: int) -> tuple[Floats, Floats]:
        """Table 3.3: by node and tag, the sample mean and variance of the source's weights below it.

        A node with `min_leaves` source features or fewer takes its parent's. The variance is 0 where it is not defined.
        """
        features = np.flatnonzero(source.any(axis=1))
        places = self.places(features[:, None], np.arange(tag_count), tag_count).ravel()
        weights = source[features, :tag_count].astype(float).ravel()
        moments = np.stack([self.child_sums(places, weights**power, tag_count) for power in range(3)], axis=1)
        for node in range(len(self) - 1, 0, -1):
            moments[self.parents[node]] += moments[node]
        for node in range(1, len(self)):
            moments[node] = np.where(moments[node, 0] > min_leaves, moments[node], moments[self.parents[node]])
        counts, sums, squares = moments.swapaxes(0, 1)
        means = sums / counts.clip(1)
        return means, (squares - means * sums).clip(0) / (counts - 1).clip(1)


class Hyperparameters:
    """The z of equation 3.3: each is the mean of its parent and its children. The root's parent is 0."""

    def __init__(self, tree: Tree, features: NDArray[np.intp], tags: NDArray[np.intp], tag_count: int) -> None:
        """Of the weights that have these features and tags."""
        self._tree, self._places, self._tag_count = tree, tree.places(features, tags, tag_count), tag_count

    @cached_property
    def _inverses(self) -> Floats:
        """The equations are linear, and there are few nodes, so they are solved at once for each tag."""
        tree = self._tree
        links = np.zeros((len(tree), len(tree)))
        links[np.arange(1, len(tree)), tree.parents[1:]] = 1
        inner = np.diag(1 + links.sum(axis=0)) - links - links.T
        return np.stack([inv(inner + np.diag(n)) for n in tree.child_sums(self._places, None, self._tag_count).T])

    def at_nodes(self, weights: NDArray[np.floating]) -> Floats:
        """Nodes by tags."""
        sums = self._tree.child_sums(self._places, weights, self._tag_count)
        return np.asarray(np.einsum("tij,jt->it", self._inverses, sums))

    def of_features(self, weights: NDArray[np.floating]) -> Floats:
        """Features by tags."""
        return self.at_nodes(weights)[self._tree.parent_of_leaf]

    def of_parents(self, weights: NDArray[np.floating]) -> NDArray[np.float32]:
        """For each weight."""
        return self.at_nodes(weights).astype(np.float32).take(self._places)
