"""From typed names to the nodes that a query starts at."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from citewalk.errors import OptionError, UnknownNameError
from citewalk.graph.lookup import Lookup
from citewalk.graph.snapshot import NAME_COLUMNS, Snapshot
from citewalk.graph.walks.chain import Indices, Matrix
from citewalk.graph.walks.options import LARGEST_WEIGHT

Names = str | int | Iterable[str | int] | Mapping[str, float] | Mapping[int, float]
"""One name, several of equal weight, or a weight for each."""


class Seed(NamedTuple):
    typed: str
    matched: str
    node: int
    weight: float


def weighted(given: Names | None) -> Iterator[tuple[str, float]]:
    names: Iterable[object] = (
        [] if given is None else given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    )
    for name, weight in names.items() if isinstance(names, Mapping) else ((name, 1.0) for name in names):
        if not 0 < weight <= LARGEST_WEIGHT:
            raise OptionError(f"the weight of {name!r} is {weight}; give more than 0, up to {LARGEST_WEIGHT:g}")
        yield str(name), weight


def find_seeds(lookup: Lookup, node_type: str | None, names: Names) -> list[Seed]:
    """With no `node_type`, each name may be a gene, an author or a paper."""
    snapshot, seeds = lookup.snapshot, []
    for typed, weight in weighted(names):
        kind = node_type or lookup.type_of(typed)
        if kind == "authors" and not lookup.matches(kind, typed) and lookup.matches("genes", typed):
            raise UnknownNameError(f"{typed!r} is a gene, and no author; give it with --gene")
        row = lookup.row_of(kind, typed, must_be_linked=True)
        seeds.append(
            Seed(typed, snapshot.nodes[kind][NAME_COLUMNS[kind]][row], snapshot.span(kind).start + row, weight)
        )
    return seeds


def as_queries(seeds: Sequence[Seed], snapshot: Snapshot, count: int = 1) -> Matrix:
    """The same row of weights, `count` times."""
    nodes = np.tile(np.array([seed.node for seed in seeds], np.intp), count)
    weights = np.tile(np.array([seed.weight for seed in seeds], np.float64), count)
    return csr_array((weights, (np.arange(count).repeat(len(seeds)), nodes)), shape=(count, snapshot.size))


def query_for_each(snapshot: Snapshot, node_type: str, rows: Indices) -> Matrix:
    nodes = rows + snapshot.span(node_type).start
    return csr_array((np.ones(len(rows)), nodes, np.arange(len(rows) + 1)), shape=(len(rows), snapshot.size))
