import math
from itertools import pairwise

import networkx as nx
import pytest

import citewalk
from citewalk import demo
from tests.builders import author_id, gene_id, term_id

HEAD = "Head07 H"


@pytest.fixture(scope="module")
def edges(labs_graph):
    """Every pair of neighbours before 2006, as Cypher gives them."""
    patterns = (
        "(a:Author)-[:WROTE]->(b:Paper) WHERE b.year < 2006",
        "(a:Paper)-[:MENTIONS]->(b:Gene) WHERE a.year < 2006",
        "(a:Paper)-[:CITES]->(b:Paper) WHERE a.year < 2006 AND b.year < 2006",
        "(a:Gene)-[r:RELATES_TO]->(b:Gene) WHERE r.year < 2006",
        "(a:Gene)-[r:ANNOTATED_WITH]->(b:Term) WHERE r.year < 2006",
    )
    return nx.Graph(
        [tuple(row) for match in patterns for row in labs_graph.query(f"MATCH {match} RETURN a.id, b.id").rows]
    )


@pytest.mark.parametrize("model", ["learned", "pra", "ease", "rp3beta", "full", "coauthors", "citations"])
def test_every_path_is_in_the_graph_as_it_was(labs_graph, edges, model):
    query = {"authors": HEAD, "genes": "GEN200", "papers": 1100, "model": model, "before": 2006}
    result = labs_graph.recommend(**query, explain=True)
    assert [row[:8] for row in result] == [row[:8] for row in labs_graph.recommend(**query)]
    assert len(result) == 20
    for row in result:
        assert 1 <= len(row.paths) <= 3
        assert [path.strength for path in row.paths] == sorted((path.strength for path in row.paths), reverse=True)
        for path in row.paths:
            assert path.nodes[0] in (author_id(HEAD), gene_id(200), "PMID:1100")
            assert (path.nodes[-1], len(set(path.nodes))) == (row.gene_id, len(path.nodes))
            assert all(edges.has_edge(*pair) for pair in pairwise(path.nodes))
            assert path.text.endswith(row.symbol)
        assert 0 < sum(abs(part.share) for part in row.contributions) < 1.0001


def test_a_walks_first_path_is_its_likeliest_and_its_parts_are_shares_of_the_score(labs_graph, edges):
    walked = edges.subgraph(set(edges) - {term_id(term) for term in range(1, 9)}).to_directed()
    lengths = nx.single_source_dijkstra_path_length(
        walked, author_id(HEAD), weight=lambda source, *_: -math.log(0.5 / walked.out_degree(source))
    )
    visits = nx.pagerank(walked, 0.5, {author_id(HEAD): 1}, tol=1e-13)
    for row in labs_graph.recommend(HEAD, model="full", before=2006, explain=True):
        assert row.paths[0].strength == pytest.approx(math.exp(-lengths[row.gene_id]))
        passed = max(0.5 * visits[node] / walked.out_degree(node) for node in walked[row.gene_id])
        assert row.contributions[0].share == pytest.approx(passed / visits[row.gene_id], abs=0.01)


def test_a_walk_is_explained_by_its_own_edges_only(sample_db):
    with citewalk.open(sample_db) as graph:

        def texts(model):
            rows = graph.recommend(demo.AUTHOR, model=model, explain=True)
            return [path.text for row in rows for path in row.paths]

        assert (
            "Quillfeather A wrote PMID 990000010 (2020) with Núñez-Farthing I, who wrote PMID 990000006 (2018) on LOF2"
        ) in texts("coauthors")
        assert all("cited by" in text and " cites " not in text for text in texts("citations-cited"))
        assert all("cited by" not in text and " cites " in text for text in texts("citations-cites"))
        assert texts("all-papers") == []


def test_a_batch_is_explained_row_by_row_up_to_a_limit(labs_graph):
    names = [HEAD, "Head01 H"]
    batch = labs_graph.recommend_each(names, top=3, explain=True)
    assert [row.paths for row in batch] == [
        row.paths for name in names for row in labs_graph.recommend(name, top=3, explain=True)
    ]
    assert batch.to_frame()["paths"][4][0]["nodes"] == list(batch)[4].paths[0].nodes
    with pytest.raises(citewalk.OptionError, match="limit of 100,000"):
        labs_graph.recommend_each(top=240, explain=True)
