"""The walk turned round: authors for genes, and papers for genes or authors."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citewalk.errors import OptionError
from citewalk.graph.bibliography import Reference
from citewalk.graph.snapshot import UNDATED, Snapshot
from citewalk.graph.walks.chain import Chain, Floats, Indices
from citewalk.graph.walks.options import WalkOptions
from citewalk.predict.seeds import Seed, as_queries

EXPERT_WALK = WalkOptions(half_life=2)
READING_WALK = WalkOptions(half_life=4)
MOST_LISTED = 10_000

_EXAMPLES = 3
_BREADTH = 0.25  # a paper's score is divided by this power of its number of genes


class Expert(NamedTuple):
    query: str
    rank: int
    author_id: str
    name: str
    score: float
    papers: int
    """The author's papers on any of the genes."""
    as_last_author: int
    latest_year: int | None
    latest_papers: list[str]


class Reading(NamedTuple):
    query: str
    rank: int
    score: float
    genes: list[str]
    """The paper's genes, those of the query first."""
    reference: Reference


def experts(
    snapshot: Snapshot, chain: Chain, genes: Sequence[Seed], avoided: Sequence[Seed], years: int, top: int
) -> list[Expert]:
    """Whom a walk from the genes visits most, without the `avoided` and their coauthors of recent `years`."""
    if years < 1:
        raise OptionError(f"years is {years}; give 1 or more")
    table, wrote = snapshot.nodes["authors"], snapshot.relations["wrote"]
    scores = _visits(snapshot, chain, genes)[snapshot.span("authors")]
    scores[(table["id"].str.starts_with("GROUP:") | (table["folded"] == "et al")).to_numpy()] = 0
    for seed in avoided:
        own = slice(*wrote.indptr[seed.node : seed.node + 2])
        # Counted back from their own latest paper, and an undated paper may be recent.
        latest = wrote.years[own].max(where=wrote.years[own] != UNDATED, initial=0)
        scores[wrote.sources[np.isin(wrote.indices, wrote.indices[own][wrote.years[own] > int(latest) - years])]] = 0
        scores[seed.node] = 0

    on_topic = snapshot.matrix("mentions") @ _marked(snapshot, genes, "genes") > 0
    # One small paper wins its authors many visits, but hardly makes them experts.
    scores *= snapshot.matrix("wrote") @ on_topic.astype(np.float32) + 0.5
    headed = snapshot.matrix("wrote-last") @ on_topic.astype(np.float32)
    found = []
    for rank, row in enumerate(_best(scores, top).tolist(), 1):
        own = slice(*wrote.indptr[row : row + 2])
        papers = snapshot.nodes["papers"][wrote.indices[own][on_topic[wrote.indices[own]]]]
        papers = papers.sort("year", "pmid", "id", descending=True, nulls_last=True)
        evidence = (
            len(papers),
            int(headed[row]),
            papers["year"].head(1).sum() or None,
            papers["id"][:_EXAMPLES].to_list(),
        )
        found.append(
            Expert._make([_label(genes), rank, table["id"][row], table["name"][row], float(scores[row]), *evidence])
        )
    return found


def reading_list(
    snapshot: Snapshot,
    chain: Chain,
    seeds: Sequence[Seed],
    top: int,
    references: Callable[[list[str]], list[Reference]],
) -> list[Reading]:
    """The papers that a walk visits most, but for the query's own, with surveys of many genes marked down."""
    scores = _visits(snapshot, chain, seeds)[snapshot.span("papers")]
    scores /= np.maximum(snapshot.degrees("mentions"), 1) ** _BREADTH
    scores[_marked(snapshot, seeds, "authors") @ snapshot.matrix("wrote") + _marked(snapshot, seeds, "papers") > 0] = 0
    (indptr, indices, _), asked = snapshot.relations["mentions"], _marked(snapshot, seeds, "genes")
    rows, readings = _best(scores, top), []
    for rank, (row, reference) in enumerate(
        zip(rows, references(snapshot.nodes["papers"]["id"][rows].to_list()), strict=True), 1
    ):
        genes = indices[indptr[row] : indptr[row + 1]]
        symbols = snapshot.nodes["genes"]["symbol"][genes[np.argsort(-asked[genes], kind="stable")]].to_list()
        readings.append(Reading(_label(seeds), rank, float(scores[row]), symbols, reference))
    return readings


def _label(seeds: Sequence[Seed]) -> str:
    return " + ".join(seed.matched for seed in seeds)


def _marked(snapshot: Snapshot, seeds: Sequence[Seed], node_type: str) -> NDArray[np.float32]:
    return (as_queries(seeds, snapshot).toarray()[0, snapshot.span(node_type)] > 0).astype(np.float32)


def _visits(snapshot: Snapshot, chain: Chain, seeds: Sequence[Seed]) -> Floats:
    if not seeds:
        raise OptionError("the query is empty; give at least one name")
    visits = np.zeros(snapshot.size)
    visits[chain.nodes] = chain.walk(chain.starts(as_queries(seeds, snapshot)))[0]
    return visits


def _best(scores: Floats, top: int) -> Indices:
    """Rounded first, so that equal scores go by id and not by the order of their sums."""
    if not 1 <= top <= MOST_LISTED:
        raise OptionError(f"top is {top}; ask for 1 to {MOST_LISTED:,}")
    rounded = scores.astype(np.float32)
    floor = np.partition(rounded, -top)[-top] if top < len(rounded) else 0
    rows = np.flatnonzero((rounded >= floor) & (rounded > 0))
    return rows[np.argsort(-rounded[rows], kind="stable")[:top]]
