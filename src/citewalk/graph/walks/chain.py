"""A walk's transition matrix, and the walk taken step by step."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from citewalk.graph.snapshot import NODE_TYPES, UNDATED, WALKED, Snapshot
from citewalk.graph.walks.hiding import Edges, HidingStep
from citewalk.graph.walks.options import EDGE_TYPES, WalkOptions

Matrix: TypeAlias = "csr_array[np.float64]"
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_MOST_HALVINGS = 500  # beyond this an old edge's weight would round to zero and cut the graph


@dataclass(frozen=True, eq=False)
class Chain:
    """The nodes that have edges, renumbered for speed: authors, papers, then genes, each by rising degree."""

    options: WalkOptions
    flow: Matrix  # flow[to, from]: the chance of not restarting and then taking that edge
    nodes: Indices  # the snapshot's number for each of our nodes
    places: Indices  # our number for each of the snapshot's nodes, or -1
    author_count: int
    genes: Indices  # the row in the gene table for each of our last nodes

    @classmethod
    def build(cls, snapshot: Snapshot, edge_types: Collection[str], options: WalkOptions) -> "Chain":
        sources, targets, weights = _edges(snapshot, edge_types, options)
        # Rows of equal length side by side spare the processor most of its mispredicted branches.
        node_type = np.repeat(np.arange(len(NODE_TYPES)), [snapshot.count(name) for name in NODE_TYPES])
        nodes = np.lexsort((np.bincount(targets, minlength=snapshot.size), node_type))
        nodes = nodes[snapshot.linked[nodes]]
        renumbered = np.full(snapshot.size, -1, np.int32)
        renumbered[nodes] = np.arange(len(nodes))
        flow = csr_array((weights, (renumbered[targets], renumbered[sources])), shape=(len(nodes), len(nodes)))
        outgoing = np.bincount(flow.indices, flow.data, minlength=len(nodes))
        flow.data = flow.data * (1 - options.restart) / outgoing[flow.indices]
        first_gene = snapshot.span("genes").start
        author_count, genes = int(np.sum(node_type[nodes] == 0)), nodes[nodes >= first_gene] - first_gene
        return cls(options, flow, nodes, renumbered.astype(np.intp), author_count, genes)

    @property
    def first_gene(self) -> int:
        return len(self.nodes) - len(self.genes)

    @property
    def step_count(self) -> int:
        return self.options.steps or self.options.steps_to_converge(1 - self.options.restart)

    @cached_property
    def flow_by_source(self) -> "csc_array[np.float64]":
        return self.flow.tocsc()

    def starts(self, queries: Matrix) -> Matrix:
        """Queries over the snapshot's nodes as distributions over ours."""
        starts = queries[:, self.nodes]
        starts.data = starts.data / np.repeat(starts.sum(axis=1), np.diff(starts.indptr))
        return starts

    def walk(self, starts: Matrix, steps: int | None = None, hidden: Sequence[Edges] = ()) -> Floats:
        """The chance of being on each node, with a row for each start and a column for each of `nodes`.

        `hidden` gives each start the edges that its walk goes without.
        """
        flow = HidingStep(self, hidden) if any(map(len, hidden)) else self.flow
        seeds = starts.tocoo()
        queries, nodes = seeds.coords
        position = np.ascontiguousarray(starts.T.toarray())
        for _ in range(self.step_count if steps is None else steps):
            position = np.asarray(flow @ position)
            # Whatever did not move on, by choice or at a dead end, is back at the query.
            position[nodes, queries] += seeds.data * np.maximum(1 - position.sum(axis=0), 0)[queries]
        return position.T


def _edges(
    snapshot: Snapshot, edge_types: Collection[str], options: WalkOptions
) -> tuple[NDArray[np.int32], NDArray[np.int32], Floats]:
    """Sources, targets and weights, with one edge for each pair of neighbours."""
    age_weights = _age_weights(snapshot, options.half_life)
    parts = []
    for name, (source_type, target_type) in WALKED.items():
        relation = snapshot.relations[name]
        weights = age_weights[relation.years]
        ends = (
            relation.sources + snapshot.span(source_type).start,
            relation.indices + snapshot.span(target_type).start,
        )
        directions = [
            (*(ends[::-1] if backwards else ends), weights * options.weights.get(edge_type, 1.0))
            for edge_type, (relation_name, backwards) in EDGE_TYPES.items()
            if relation_name == name and edge_type in edge_types
        ]
        if source_type == target_type and len(directions) == 2:
            # Two nodes that point at each other are still just neighbours.
            one, other = (csr_array((w, (s, t)), shape=(snapshot.size, snapshot.size)) for s, t, w in directions)
            merged = one.maximum(other).tocoo()
            directions = [(merged.row, merged.col, merged.data)]
        parts += directions
    sources, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    used = weights > 0
    return (sources, targets, weights) if used.all() else (sources[used], targets[used], weights[used])


def _age_weights(snapshot: Snapshot, half_life: float | None) -> Floats:
    """A weight for each year. An undated edge counts as old as the oldest."""
    if half_life is None:
        return np.ones(UNDATED + 1)
    years = np.concatenate([snapshot.relations[name].years for name in WALKED])
    dated = years[years != UNDATED]
    ages = dated.max(initial=0) - np.append(np.arange(UNDATED), dated.min(initial=UNDATED))
    halvings: Floats = np.clip(ages / half_life, 0, _MOST_HALVINGS)
    return np.exp2(-halvings)
