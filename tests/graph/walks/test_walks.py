"""Scores against a dense solve and NetworkX, from files to results, by each of the three algorithms."""

import random

import networkx as nx
import numpy as np
import pytest

import citewalk
from citewalk import WalkOptions
from citewalk.graph.walks.solver import BlockSolver
from citewalk.predict import rankers
from tests.builders import World, article, features, gene_id, literature, pubmed, write

# The table of subgraphs, written again: the node types at the ends of each edge, and < for backwards.
SUBGRAPHS = {
    "authors": "AP PG",
    "coauthors": "AP AP< PG",
    "related-papers": "AP PG PG<",
    "related-authors": "AP AP< PG PG<",
    "citations": "AP PG PP PP<",
    "citations-cites": "AP PG PP",
    "citations-cited": "AP PG PP<",
    "related-genes": "AP PG GG GG<",
    "related-genes-relates-to": "AP PG GG",
    "related-genes-related-to": "AP PG GG<",
    "full": "AP AP< PG PG< PP PP< GG GG<",
    "full-minus-coauthors": "AP PG PG< PP PP< GG GG<",
    "full-minus-citations": "AP AP< PG PG< GG GG<",
    "full-minus-related-genes": "AP AP< PG PG< PP PP<",
}
EDGE_NAMES = {"AP<": "written-by", "PG": "mentions", "PG<": "mentioned-in", "PP": "cites", "GG<": "related-to"}
DEFAULTS = WalkOptions()


def network(world, model, before=None, options=DEFAULTS):
    year = {pmid: np.inf if year is None else year for pmid, year in world.years.items()}
    dated = {
        "AP": {(name, pmid): year[pmid] for pmid, names in world.bylines.items() for name in names},
        "PG": {(pmid, gene_id(gene)): year[pmid] for pmid, gene in world.mentions},
        "PP": {(a, b): max(year[a], year[b]) for a, b in world.cites},
        "GG": {(gene_id(a), gene_id(b)): first for (a, b), first in world.relations.items()},
    }
    dated = {kind: {e: y for e, y in edges.items() if before is None or y < before} for kind, edges in dated.items()}
    oldest = min(y for edges in dated.values() for y in edges.values())
    directed = nx.DiGraph()
    directed.add_nodes_from(node for edges in dated.values() for edge in edges for node in edge)
    for kind in SUBGRAPHS[model].split():
        for edge, y in dated[kind[:2]].items():
            weight = options.weights.get(EDGE_NAMES.get(kind), 1)
            if options.half_life and y != np.inf:
                weight *= 2 ** ((y - oldest) / options.half_life)
            ends = edge[::-1] if "<" in kind else edge
            if weight > directed.get_edge_data(*ends, {"weight": 0})["weight"]:
                directed.add_edge(*ends, weight=weight)
    return directed


def dense(directed, seeds, options=DEFAULTS):
    start = np.array([seeds.get(node, 0) for node in directed]) / sum(seeds.values())
    step = nx.to_numpy_array(directed)
    step[step.sum(axis=1) == 0] = start
    step = options.restart * start + (1 - options.restart) * step / step.sum(axis=1, keepdims=True)
    if options.steps:
        position = start @ np.linalg.matrix_power(step, options.steps)
    else:
        position = np.linalg.solve(np.eye(len(start)) - step.T + 1, np.ones(len(start)))
    return dict(zip(directed, position, strict=True))


def assert_scores(rows, expected, tolerance=1e-6):
    found = {row.gene_id: row.score for row in rows}
    genes = {node: score for node, score in expected.items() if str(node).startswith("SGD:")}
    assert {gene: found.get(gene, 0) for gene in genes} == pytest.approx(genes, abs=tolerance, rel=1e-7)
    assert found.keys() <= genes.keys()


@pytest.fixture(scope="module", params=range(3))
def loaded(request, new_db, tmp_path_factory):
    world = World.random(request.param, papers=60, authors=90, genes=40)
    with citewalk.open(new_db("embedded")) as graph:
        graph.ingest(write(tmp_path_factory.mktemp("files"), *world.texts()))
        yield world, graph


@pytest.fixture(params=["stepwise", "_rank_from_queries", "_rank_from_genes"])
def each(request, monkeypatch):
    """`recommend_each` by one algorithm, whatever the size of the work. Gives the rows of each query."""
    if request.param != "stepwise":
        monkeypatch.setattr(rankers, "_WORK_WORTH_COMPILED_CODE", 0)
        method = getattr(BlockSolver, request.param)
        monkeypatch.setattr(BlockSolver, "_rank_from_queries", method)
        monkeypatch.setattr(BlockSolver, "_rank_from_genes", method)

    def run(graph, *names, **settings):
        result = graph.recommend_each(*names, **settings)
        grouped = {query: [] for query in result.without_genes}
        for row in result:
            grouped.setdefault(row.query, []).append(row)
        assert len(grouped) > 4
        return grouped

    return run


def test_every_subgraph_is_a_model():
    assert set(citewalk.MODELS) == {*SUBGRAPHS, "uniform", "all-papers", "rp3beta", "ease", "pra", "learned"}


@pytest.mark.parametrize("model", SUBGRAPHS)
def test_scores_agree_with_a_dense_solve(loaded, each, model):
    world, graph = loaded
    directed = network(world, model)
    for name, rows in each(graph, model=model, top=99, include_known=True).items():
        assert_scores(rows, dense(directed, {name: 1}))
        assert {row.gene_id for row in rows} <= nx.descendants(directed, name)  # nothing is padded in


@pytest.mark.parametrize("model", SUBGRAPHS)
def test_weighted_mixed_queries_agree_with_networkx(loaded, model):
    world, graph = loaded
    directed, rng = network(world, model, before=2007), random.Random(model)
    authors, genes, papers = (
        {node: rng.uniform(0.1, 3) for node in rng.sample([n for n in directed if str(n).startswith(prefix)], 2)}
        for prefix in ("Name", "SGD", "1")
    )
    rows = graph.recommend(authors, genes=genes, papers=papers, model=model, before=2007, top=99, include_known=True)
    assert_scores(rows, nx.pagerank(directed, 0.5, {**authors, **genes, **papers}, tol=1e-13))


@pytest.mark.parametrize("model", ["full", "citations-cites"])
@pytest.mark.parametrize(
    "options",
    [
        WalkOptions(restart=0.05),
        WalkOptions(restart=0.9),
        WalkOptions(tolerance=1e-11),
        WalkOptions(half_life=2),
        WalkOptions(restart=0.15, weights={"cites": 30, "written-by": 0, "mentioned-in": 0.2, "related-to": 4}),
        WalkOptions(steps=3),
        WalkOptions(steps=4, restart=0),
    ],
    ids=str,
)
def test_options_agree_with_a_dense_solve(loaded, each, model, options):
    world, graph = loaded
    directed = network(world, model, options=options)
    for name, rows in each(graph, model=model, walk=options, top=99, include_known=True).items():
        assert_scores(rows, dense(directed, {name: 1}, options), options.tolerance)


def test_a_batch_can_share_gene_seeds(loaded, monkeypatch):
    monkeypatch.setattr(rankers, "_WORK_WORTH_COMPILED_CODE", 0)
    world, graph = loaded
    rows = list(graph.recommend_each(genes={"GEN2": 3}, top=99, include_known=True))
    expected = dense(network(world, "full"), {rows[0].query: 1, gene_id(2): 3})
    assert_scores([row for row in rows if row.query == rows[0].query], expected)


def test_the_top_is_the_head_of_the_ranking_without_known_genes(loaded, each):
    world, graph = loaded
    top = each(graph, top=5)
    for name, rows in each(graph, top=99, include_known=True).items():
        known = {gene_id(gene) for pmid, gene in world.mentions if name in world.bylines[pmid]}
        assert rows == sorted(rows, key=lambda row: (-row.score, row.gene_id))
        assert [row.gene_id for row in top[name]] == [row.gene_id for row in rows if row.gene_id not in known][:5]
        assert [row.rank for row in top[name]] == list(range(1, len(top[name]) + 1))


def test_answers_depend_on_neither_threads_nor_the_rest_of_the_batch(loaded, each):
    _, graph = loaded
    whole = each(graph, threads=1)
    names = list(whole)[::-3]
    assert each(graph, names, threads=3) == {name: whole[name] for name in names}


def test_hubs_keep_their_precision_and_ties_go_to_the_lowest_id(new_db, tmp_path, each):
    names, genes = [f"Name{number} A" for number in range(6)], range(1, 3001)
    texts = pubmed(article(1, authors=names)), features(genes), literature(*((1, gene) for gene in genes))
    with citewalk.open(new_db("embedded")) as graph:
        graph.ingest(write(tmp_path, *texts))
        for rows in each(graph, include_known=True, top=40).values():
            assert [row.gene_id for row in rows] == [gene_id(gene) for gene in range(1, 41)]
            # On a star the centre holds a third, and passes half of it on in equal shares.
            assert [row.score for row in rows] == pytest.approx([1 / 6 / 3006] * 40, rel=3e-6)


def test_nothing_from_the_year_on_changes_a_ranking_before_it(loaded, new_db, tmp_path, each):
    world, graph = loaded
    early = {pmid for pmid, year in world.years.items() if year and year < 2006}
    past = World(
        {pmid: world.years[pmid] for pmid in early},
        world.bylines,
        world.mentions,
        world.cites,
        world.genes,
        {row for row in world.annotations if row[2] < 2006},
        world.parents,
    )
    with citewalk.open(new_db("embedded")) as other:
        other.ingest(write(tmp_path, *past.texts()))
        for model in ("full", "citations", "uniform", "all-papers"):
            assert each(graph, model=model, before=2006) == each(other, model=model)
