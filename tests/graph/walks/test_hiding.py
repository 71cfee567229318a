"""Walks that go without some edges, against a dense solve of a graph that lacks them."""

import numpy as np
import pytest
from scipy.sparse import csr_array

import citewalk
from citewalk import WalkOptions
from citewalk.graph.walks.chain import Chain
from citewalk.graph.walks.options import SUBGRAPHS
from tests.builders import World, author_id
from tests.graph.walks.test_walks import dense, network


@pytest.fixture(scope="module")
def loaded(new_db, tmp_path_factory):
    world = World.random(1, papers=60, authors=50, genes=40)
    with citewalk.open(world.load(new_db("embedded"), tmp_path_factory.mktemp("files"))) as graph:
        return world, graph.expectations(False).snapshot


@pytest.mark.parametrize("model", ["full", "authors", "citations-cited"])
@pytest.mark.parametrize("options", [WalkOptions(tolerance=1e-12), WalkOptions(0.2, 5, weights={"mentions": 3})])
def test_each_query_walks_as_if_its_edges_were_not_there(loaded, model, options):
    world, snapshot = loaded
    chain, whole = Chain.build(snapshot, SUBGRAPHS[model], options), network(world, model, options=options)
    ids = [node for kind in ("authors", "papers", "genes") for node in snapshot.nodes[kind]["id"]]
    number = {
        node: ids.index(f"PMID:{node}" if isinstance(node, int) else node if ":" in node else author_id(node))
        for node in whole
    }
    rng, edges = np.random.default_rng(0), list(whole.edges)
    hidden = [[edges[i] for i in rng.choice(len(edges), count, replace=False)] for count in (0, 1, 30, 80, 0, 5)]
    authors = sorted({name for names in world.bylines.values() for name in names})[: len(hidden)]
    hidden[-1] += whole.out_edges(authors[-1])  # the start itself becomes a dead end
    starts = chain.starts(csr_array(np.eye(snapshot.size)[[number[author] for author in authors]]))
    numbered = [np.array([[number[a], number[b]] for a, b in pairs], np.intp).reshape(-1, 2) for pairs in hidden]

    for author, pairs, scores in zip(authors, hidden, chain.walk(starts, hidden=numbered), strict=True):
        rest = whole.copy()
        rest.remove_edges_from([*pairs, *(pair[::-1] for pair in pairs)])
        found = {node: scores[chain.places[number[node]]] for node in rest}
        assert found == pytest.approx(dense(rest, {author: 1}, options), abs=1e-11)
        assert all(found[node] == 0 for node in rest if node != author and not rest.in_degree(node))
