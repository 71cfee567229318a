"""The genes that a document's authors lead to (Arnold 2009, section 6.2.3)."""

import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from citewalk.errors import CitewalkWarning
from citewalk.graph.lookup import Lookup
from citewalk.graph.snapshot import Snapshot
from citewalk.graph.walks.chain import Chain
from citewalk.graph.walks.hiding import Edges
from citewalk.graph.walks.options import SUBGRAPHS, WalkOptions
from citewalk.graph.walks.ranking import Keys, Wanted, unpack
from citewalk.graph.walks.threads import Workers
from citewalk.ner.genes.names import NO_GENE, GeneLists, GeneNames
from citewalk.predict.history import empty
from citewalk.predict.rankers import WalkRanker
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens

TOP = 100

# A gene-gene edge may come from the paper's own GO annotations, which would give its genes away.
_EDGE_TYPES = SUBGRAPHS["full-minus-related-genes"]
_PMID = re.compile(r"(PMID:)?([0-9]+)")
_KEPT_EDGES = 20_000_000  # in cached chains, which take about 30 bytes an edge


class _View(NamedTuple):
    """The part of the graph that a walk may see."""

    before: int | None
    leaked_papers: tuple[int, ...] = ()


class _Query(NamedTuple):
    authors: tuple[tuple[int, ...], ...]
    """For each name on the byline, whoever it may be."""
    genes: tuple[int, ...]
    hidden_papers: tuple[int, ...]


class Expectations:
    """Walks on `snapshot` that never see a document's own gene links, nor with `hide_later` its year and later ones.

    Names, bylines and years come from `lookup`, so `snapshot` may be any part of the lookup's graph.
    `leak_own_links` is for the study that measures what that leak would do, and for nothing else.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        lookup: Lookup,
        hide_later: bool,
        *,
        leak_own_links: bool = False,
        threads: int | None = None,
    ) -> None:
        self.snapshot, self.hide_later = snapshot, hide_later
        self.lookup, self._leaks, self._workers = lookup, leak_own_links, Workers(threads)
        edge_count = sum(len(relation.indices) for relation in snapshot.relations.values())
        self._walk_on = lru_cache(maxsize=2 + _KEPT_EDGES // (edge_count + 1))(self._make_walk)
        self._rows_named = lru_cache(maxsize=100_000)(lookup.matches)
        self._has_warned = False

    @cached_property
    def names(self) -> GeneNames:
        return GeneNames(self.snapshot.nodes["genes"])

    def token_ranks(self, tokens: Tokens) -> NDArray[np.int32]:
        """For each token, the best rank among its document's top genes that it is part of a name of, or 0."""
        return self.names.token_ranks(tokens, self.top_genes(tokens.documents))

    def top_genes(self, documents: Sequence[Document], top: int = TOP) -> GeneLists:
        """The authors' known genes stay in. A document whose authors are all unknown gets none."""
        keys = self.keys(documents, top)
        return np.where(keys > 0, unpack(keys)[0], NO_GENE).astype(np.int32)

    def keys(self, documents: Sequence[Document], top: int, genes: Sequence[Collection[int]] | None = None) -> Keys:
        """The top genes with their scores. Half of a document's walks start at its `genes`, if it has any."""
        places: dict[_View, dict[_Query, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, (document, seeds) in enumerate(zip(documents, genes or repeat(()), strict=False)):
            view, query = self._plan(document, seeds)
            if query.authors or query.genes:
                places[view][query].append(place)
                if self.hide_later and view.before is None:
                    self._warn_of_no_year(document)
        keys = np.zeros((len(documents), top), np.int64)
        for view, queries in places.items():
            for rows, found in zip(queries.values(), self._rank(view, list(queries), top), strict=True):
                keys[rows] = found
        return keys

    def _plan(self, document: Document, genes: Collection[int]) -> tuple[_View, _Query]:
        papers, hidden = self._papers(document)
        authors: set[tuple[int, ...]] = {(row,) for paper in papers for row in self._byline(paper)}
        if not authors:
            authors = {tuple(rows) for name in document.authors if (rows := self._rows_named("authors", name))}
        years = [*(self._years[paper] for paper in papers), document.year]
        before = next((year for year in years if year is not None), None) if self.hide_later else None
        view = _View(before, papers if self._leaks and before is not None else ())
        return view, _Query(tuple(sorted(authors)), tuple(sorted(genes)), () if self._leaks else hidden)

    def _papers(self, document: Document) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The papers that a document is, and those that it may be: an id that is a bare number may be a serial one."""
        pmid = None if document.paper else _PMID.fullmatch(document.id)
        name = f"PMID:{pmid[2]}" if pmid else document.paper
        rows = tuple(self._rows_named("papers", name)) if name else ()
        return () if pmid and not pmid[1] else rows, rows

    def _warn_of_no_year(self, document: Document) -> None:
        if not self._has_warned:
            self._has_warned = True
            message = f"later papers are not hidden from documents that have no year, such as {document.id!r}"
            warnings.warn(f"{message}; give each its year or its paper", CitewalkWarning, stacklevel=3)

    def _byline(self, paper: int) -> list[int]:
        bylines = self._authors_of_papers
        rows: list[int] = bylines.indices[bylines.indptr[paper] : bylines.indptr[paper + 1]].tolist()
        return rows

    @cached_property
    def _authors_of_papers(self) -> "csr_array[np.float32]":
        return self.lookup.snapshot.matrix("wrote").T.tocsr()

    @cached_property
    def _years(self) -> list[int | None]:
        return self.lookup.snapshot.nodes["papers"]["year"].to_list()

    def _make_walk(self, view: _View) -> tuple[Snapshot, WalkRanker]:
        seen = self.snapshot if view.before is None else self.snapshot.before(view.before)
        if view.before is not None and view.leaked_papers:
            wrote, mentions = self.snapshot.relations["wrote"], self.snapshot.relations["mentions"]
            with_own = {
                name: edges.where((edges.years < view.before) | np.isin(papers, view.leaked_papers))
                for name, edges, papers in (("wrote", wrote, wrote.indices), ("mentions", mentions, mentions.sources))
            }
            seen = replace(seen, relations=seen.relations | with_own)
        return seen, WalkRanker(seen, Chain.build(seen, _EDGE_TYPES, WalkOptions()))

    def _rank(self, view: _View, queries: Sequence[_Query], top: int) -> Keys:
        seen, ranker = self._walk_on(view)
        hidden = [_gene_links(seen, query.hidden_papers) for query in queries]
        starts = [_start(seen, query, edges) for query, edges in zip(queries, hidden, strict=True)]
        keys, rows = np.zeros((len(queries), top), np.int64), [row for row, start in enumerate(starts) if start]
        if rows:
            entries = [(place, *entry) for place, row in enumerate(rows) for entry in starts[row].items()]
            places, nodes, weights = zip(*entries, strict=True)
            seeds = csr_array((np.array(weights), (places, nodes)), shape=(len(rows), seen.size))
            wanted = Wanted(top, empty(len(rows), seen.count("genes")), np.ones(seen.count("genes"), np.bool_))
            keys[rows] = ranker.rank_without(seeds, [hidden[row] for row in rows], wanted, self._workers)
        return keys


def _gene_links(snapshot: Snapshot, papers: Sequence[int]) -> Edges:
    links = [(paper, gene) for paper in papers for gene in snapshot.relations["mentions"].targets_of(paper).tolist()]
    if not links:
        return np.zeros((0, 2), np.intp)
    return np.add(links, [snapshot.span("papers").start, snapshot.span("genes").start], dtype=np.intp)


def _start(snapshot: Snapshot, query: _Query, hidden: Edges) -> dict[int, float]:
    """Weights by node. A gene that only hidden links lead to is left out, or its score would betray them."""
    first_gene, hidden_ends = snapshot.span("genes").start, hidden[:, 1].tolist()
    bylines = [linked for namesakes in query.authors if (linked := [row for row in namesakes if snapshot.linked[row]])]
    genes = [
        first_gene + gene
        for gene in query.genes
        if snapshot.papers_of_genes[gene] > hidden_ends.count(first_gene + gene)
    ]
    weights = defaultdict(float, {gene: 1 / len(genes) for gene in genes})
    for namesakes in bylines:  # they share one name's weight, or forty of `Wang Y` would drown the other authors
        for author in namesakes:
            weights[author] += 1 / (len(bylines) * len(namesakes))
    return weights
