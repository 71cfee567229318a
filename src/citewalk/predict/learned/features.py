"""What the learned model knows about a query and a gene. Every feature is zero or more, and comes from dated edges."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citewalk.graph.walks.chain import Indices
from citewalk.predict.history import TINY, Dense, History, Seeds, Sparse, powered, row_sums, scaled, stochastic
from citewalk.predict.products import Product, columns, normalised

SOURCES = {
    "own": "already written about",
    "near": "studied with the query's genes",
    "team": "work of coauthors and their labs",
    "peers": "work of researchers with similar interests",
    "cited": "citations",
    "go": "shared GO terms and interactions",
    "gene": "the gene's popularity and trend",
    "query": "the kind of query",
}
"""The first word of each feature's name, and what users are told it means."""

_REGULAR_PAPERS, _REGULAR_YEARS = 3, 5  # a regular has published this often, and this lately
_LARGE_TERM = 500


class Block(NamedTuple):
    """The features of some queries."""

    pairs: dict[str, Dense]  # genes by queries
    genes: dict[str, Dense]
    queries: dict[str, Dense]

    @property
    def names(self) -> list[str]:
        return [*self.pairs, *self.genes, *self.queries]

    @property
    def rough_scores(self) -> Dense:
        """Queries by genes: a fixed blend that picks the genes worth a closer look."""
        pairs = self.pairs
        blend = 0.6 * pairs["near.own"] + 0.4 * pairs["near.coauthors"] + 0.3 * pairs["near.two-hops"]
        blend += 0.15 * (pairs["team.coauthors"] + pairs["team.lab"] + pairs["own.recent"]) + 0.1 * pairs["peers.genes"]
        blend += 0.01 * pairs["go.team"] + 0.03 * normalised(self.genes["gene.fading"])[:, np.newaxis]
        return np.ascontiguousarray(blend.T)

    def table(self, queries: Indices, genes: NDArray[np.integer]) -> Dense:
        """Queries by features by genes, for a row of `genes` for each of `queries`."""
        table = np.empty((len(queries), len(self.names), genes.shape[1]), np.float32)
        for place, values in enumerate(self._values(queries[:, np.newaxis], genes)):
            table[:, place] = values
        return table

    def _values(self, queries: Indices, genes: NDArray[np.integer]) -> Iterator[Dense]:
        cells = genes * len(self.queries["query.papers"]) + queries
        yield from (values.take(cells) for values in self.pairs.values())
        yield from (values.take(genes) for values in self.genes.values())
        yield from (values.take(queries) for values in self.queries.values())


class Features:
    """Weights were chosen on the yeast network's years up to 2005."""

    def __init__(self, history: History, embeddings: Dense) -> None:
        self._embeddings = embeddings
        size, fading, halving = history.sizes, history.fading, history.halving
        self._sizes = size
        wrote, last, first = (history.edges(name) for name in ("wrote", "wrote-last", "wrote-first"))
        self._mentions, mentioned = history.edges("mentions"), history.edges("mentions", backwards=True)
        self._wrote, self._authors_of = wrote, history.edges("wrote", backwards=True)
        self._led_by = history.edges("wrote-last", backwards=True)
        self._cites = history.edges("cites") + history.edges("cites", backwards=True)
        self._relations = history.edges("relates-to") + history.edges("relates-to", backwards=True)

        def to_papers(authorships: Sparse, weights: Dense, evenness: float = 1) -> Sparse:
            """At an evenness of 1, each author's genes weigh the same in total, however many they are."""
            weighted = scaled(authorships, columns=weights)
            return scaled(weighted, rows=(weighted @ size + TINY) ** -evenness)

        ends = (first + last).tocsr()
        self._own = to_papers((0.4 * wrote + 0.6 * ends).astype(np.float32), fading(1.5) * size**-0.7)
        self._own_ever = to_papers(wrote, size**-0.5)
        self._own_leading = to_papers(ends, fading(1.5) / size)
        self._recent = to_papers(wrote, fading(2) * size**-0.7)
        self._latest = to_papers(wrote, halving(0.7) * size**-0.5, evenness=0.5)
        self._old = to_papers(wrote, fading(0.5) / size, evenness=0.5)
        self._headed = last
        self._shared = stochastic(scaled(wrote, columns=fading(2) / history.bylines))
        self._shared_ever = stochastic(scaled(wrote, columns=1 / history.bylines))
        self._worked_on = stochastic(scaled(wrote, columns=fading(2)))
        self._paper_weights = fading(2) * size**-0.5

        # Co-mention: from genes to their papers, then back to genes with papers weighed in several ways.
        self._gene_mass: Dense = (mentioned @ fading(1))[:, np.newaxis] + np.float32(1e-3)
        self._back = scaled(mentioned, columns=fading(1) / size)
        self._back_ever = scaled(mentioned, columns=1 / size)
        self._back_latest = scaled(mentioned, columns=halving(1) * size**-0.3)
        self._back_alike = scaled(mentioned, columns=fading(1) * size**-0.3)
        self._likeness = scaled(self._mentions, size**-0.5, np.log1p(1000 / (1 + row_sums(mentioned))))

        regulars = np.flatnonzero(
            (row_sums(wrote) >= _REGULAR_PAPERS) & (wrote @ (history.ages < _REGULAR_YEARS).astype(np.float32) > 0)
        )
        interests = self._recent[regulars] @ self._mentions
        self._regular_interests, self._genes_of_regulars = powered(interests, 0.5), interests.T.tocsr()
        self._regulars_on = scaled(wrote[regulars], columns=fading(2) / history.bylines).T.tocsr()
        self._regulars_heading = scaled(last[regulars], columns=fading(1.5))

        annotated = history.edges("annotated-with")
        term_sizes = row_sums(history.edges("annotated-with", backwards=True))
        self._terms = history.edges("annotated-with", backwards=True)
        self._term_genes = scaled(annotated, columns=(term_sizes <= _LARGE_TERM) / term_sizes)
        self._term_share: Dense = np.maximum(row_sums(annotated), 1)[:, np.newaxis] ** np.float32(-0.5)

        self._gene_features = _gene_features(history)
        self._author_features = {
            "query.papers": row_sums(wrote),
            "query.recent-papers": wrote @ halving(1.5),
            "query.last-author": last @ halving(3),
            "query.first-author": first @ halving(3),
            "query.paper-size": self._worked_on @ size,
            "query.byline": self._worked_on @ history.bylines,
            "query.idle": self._worked_on @ history.ages,
        }

    def of(self, seeds: Seeds, product: Product) -> Block:
        authors, mentions = seeds.authors, self._mentions
        given = scaled(seeds.papers, columns=1 / self._sizes) @ mentions + seeds.genes
        own_papers = authors @ self._worked_on + seeds.papers
        shared = authors @ self._shared + seeds.papers
        coauthors = stochastic(_apart_from(shared @ self._authors_of, authors))
        old_coauthors = stochastic(
            _apart_from((authors @ self._shared_ever + seeds.papers) @ self._authors_of, authors)
        )
        heads = stochastic(own_papers @ self._led_by)
        cited = own_papers @ self._cites

        def genes_of(papers: Sparse) -> Dense:
            return columns(papers @ mentions)

        def elsewhere(papers: Sparse) -> Dense:
            return genes_of(scaled(_apart_from(papers, own_papers), columns=self._paper_weights))

        def papers_near(genes: Dense) -> Dense:
            return product(mentions, genes / self._gene_mass)

        def papers_like(genes: Dense) -> Dense:
            return product(self._likeness, np.sqrt(genes))

        given_genes = columns(given)
        own = genes_of(authors @ self._own) + given_genes
        ever = genes_of(authors @ self._own_ever) + given_genes
        known = (ever > 0).astype(np.float32)
        theirs, lab = genes_of(coauthors @ self._recent), genes_of(heads @ self._recent)
        theirs_elsewhere, lab_elsewhere = elsewhere(coauthors @ self._wrote), elsewhere(heads @ self._headed)
        team = normalised(own + theirs)
        pairs = {
            "own.recent": own,
            "own.given": given_genes,
            "team.coauthors": theirs,
            "team.coauthors-latest": genes_of(coauthors @ self._latest),
            "team.coauthors-old": genes_of(old_coauthors @ self._old),
            "team.coauthors-count": columns(powered(coauthors, 0) @ self._wrote @ mentions),
            "team.lab": lab,
            "team.lab-old": genes_of(heads @ self._old),
            "team.lab-elsewhere": lab_elsewhere,
            "team.near-lab": product(self._back, papers_near(lab)),
            "team.near-elsewhere": product(self._back, papers_near(normalised(theirs_elsewhere))),
            "team.near-lab-elsewhere": product(self._back, papers_near(lab_elsewhere)),
            "cited.own": genes_of(scaled(cited, columns=self._sizes**-0.5)),
            "cited.coauthors": genes_of(scaled(coauthors @ self._recent @ self._cites, columns=self._sizes**-0.5)),
            "near.leading": product(self._back, papers_near(genes_of(authors @ self._own_leading))),
            "near.given": product(self._back, papers_near(given_genes)) if given.nnz else given_genes,
            "near.share-known": product(self._back, product(mentions, known)) / self._gene_mass,
            "go.team": product(self._term_genes, product(self._terms, team * self._term_share)),
            "go.interactions": product(self._relations, team),
        }
        for name, genes in (("own", own), ("coauthors", theirs)):
            papers = papers_near(genes)
            pairs[f"near.{name}"] = product(self._back, papers)
            pairs[f"near.{name}-ever"] = product(self._back_ever, papers)
            pairs[f"near.{name}-latest"] = product(self._back_latest, papers)
        pairs["near.two-hops"] = product(self._back, papers_near(pairs["near.own"] + pairs["near.coauthors"])) / 2

        # A high power picks out the papers and people that match several of the query's genes at once.
        like_team, like_own = np.square(papers_like(team)), product(self._regular_interests, np.sqrt(own))
        pairs["near.alike"] = normalised(product(self._back_alike, like_team))
        pairs["near.alike-ever"] = normalised(product(self._back_alike, np.square(np.square(papers_like(ever)))))
        for name, regulars in (
            ("genes", like_own * like_own * like_own),
            ("labs", product(self._regulars_heading, like_team)),
            ("two-steps", columns(coauthors @ self._shared @ self._regulars_on)),
        ):
            pairs[f"peers.{name}"] = product(self._genes_of_regulars, normalised(regulars))
        pairs["near.embedding"] = self._closeness(own)

        queries = {name: np.asarray(authors @ values) for name, values in self._author_features.items()}
        queries["query.genes"] = known.sum(axis=0)
        queries["query.focus"] = np.square(own).sum(axis=0)
        queries["query.coauthors"] = np.diff(coauthors.indptr).astype(np.float32)
        queries["query.like-coauthors"] = np.sqrt(own * theirs).sum(axis=0)
        queries["query.given-genes"], queries["query.given-papers"] = row_sums(seeds.genes), row_sums(seeds.papers)
        return Block(pairs, self._gene_features, queries)

    def _closeness(self, genes: Dense) -> Dense:
        """The exponential of the cosine between each gene's embedding and the mean of these genes'."""
        centres = self._embeddings.T @ genes
        closeness: Dense = np.exp(self._embeddings @ (centres / (np.linalg.norm(centres, axis=0) + np.float32(1e-9))))
        return closeness


def _apart_from(weights: Sparse, others: Sparse) -> Sparse:
    rest: Sparse = weights - weights * powered(others, 0)
    return rest


def _gene_features(history: History) -> dict[str, Dense]:
    mentioned, size = history.edges("mentions", backwards=True), history.sizes

    def people(relation: str, papers: NDArray[np.bool_]) -> Sparse:
        """Genes by the authors of these papers."""
        return mentioned[:, papers] @ history.edges(relation, backwards=True)[papers]

    everyone = people("wrote", history.ages >= 0)
    before_last_year = people("wrote", history.ages > 1)
    first_paper = (
        scaled(mentioned, columns=history.ages).max(axis=1).toarray() if mentioned.nnz else row_sums(mentioned)
    )
    counts = {
        "gene.papers": row_sums(mentioned),
        "gene.fading": mentioned @ history.fading(2),
        "gene.latest": mentioned @ history.halving(0.7),
        "gene.focus-latest": mentioned @ (history.halving(1) / size),
        "gene.focus": mentioned @ (history.halving(4) / size),
        "gene.screens": mentioned @ (history.fading(1) * (size > 20)),
        "gene.labs": np.diff(people("wrote-last", history.ages < 4).indptr).astype(np.float32),
        "gene.takers": (np.diff(everyone.indptr) - np.diff(before_last_year.indptr)).astype(np.float32),
        "gene.terms": row_sums(history.edges("annotated-with")),
    }
    # As multiples of the mean, so that they keep their meaning as the literature grows.
    studied = max(np.count_nonzero(counts["gene.papers"]), 1)
    return {name: values * studied / (values.sum() + 1) for name, values in counts.items()} | {"gene.age": first_paper}


def embed(history: History, dimensions: int = 128) -> Dense:
    """A unit vector for each gene, from the spectrum of a walk between genes that share papers."""
    from sklearn.utils.extmath import randomized_svd

    mentioned = scaled(history.edges("mentions", backwards=True), columns=np.sqrt(history.fading(0.7) / history.sizes))
    mass = mentioned @ np.sqrt(history.fading(0.7) * history.sizes)
    half = scaled(mentioned, rows=(mass + TINY) ** -0.5)
    vectors, strengths, _ = randomized_svd(half @ half.T, min(dimensions, half.shape[0]), n_iter=3, random_state=0)
    vectors *= strengths**4
    embeddings: Dense = (vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)).astype(np.float32)
    return embeddings
