from dataclasses import replace

import numpy as np
import pytest

import citewalk
from citewalk.graph.walks.solver import BlockSolver
from citewalk.ner.genes.expectations import Expectations
from citewalk.predict import rankers
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens
from tests.builders import World, annotation, article, feature, gene_id, literature, pubmed, write

OWN, ONLY_OWN = 900, 41
BYLINE = ["Name000 A", "Name003 A"]
IDS = '<ArticleIdList><ArticleId IdType="pmc">PMC77</ArticleId><ArticleId IdType="doi">10.1/Own</ArticleId>'
IDS += "</ArticleIdList>"
WORLD = World.random(0, papers=80, authors=40, genes=40)
DOCUMENT = Document("own", "", paper=f"PMID:{OWN}")


@pytest.fixture(scope="module")
def load(new_db, tmp_path_factory):
    def load(world, *more):
        graph, own = citewalk.open(new_db("embedded")), pubmed(article(OWN, 2006, BYLINE, data=IDS))
        graph.ingest(write(tmp_path_factory.mktemp("files"), *world.texts(), own, feature(ONLY_OWN), *more))
        return graph

    return load


@pytest.fixture(scope="module")
def uncurated(load):
    return load(WORLD)


@pytest.fixture(scope="module")
def curated(load):
    links = literature((OWN, 1), (OWN, 17), (OWN, ONLY_OWN))
    return load(WORLD, links, annotation(1, 1, 2001, gene_id(ONLY_OWN), reference=f"PMID:{OWN}"))


@pytest.mark.parametrize("paper", [f"PMID:{OWN}", "PMC:PMC77", "DOI:10.1/own"])
@pytest.mark.parametrize("hide_later", [False, True])
@pytest.mark.parametrize("genes", [None, [[0, 16, ONLY_OWN - 1]]])
def test_rankings_are_those_of_a_graph_that_never_had_the_own_links(curated, uncurated, paper, hide_later, genes):
    found, expected = (
        graph.expectations(hide_later).keys([DOCUMENT._replace(paper=paper)], 50, genes)
        for graph in (curated, uncurated)
    )
    assert np.count_nonzero(expected) > 10
    assert found.tolist() == expected.tolist()


@pytest.mark.parametrize("name", [str(OWN), f"PMID:{OWN}"])
def test_own_links_are_hidden_from_a_document_whose_id_is_the_pmid(curated, uncurated, name):
    document = Document(name, "", authors=BYLINE)
    found, expected = (graph.expectations(False).keys([document], 50) for graph in (curated, uncurated))
    assert found.tolist() == expected.tolist()
    assert ONLY_OWN - 1 in curated.expectations(False).top_genes([document._replace(paper="PMID:5")])


def test_a_bare_number_borrows_neither_a_byline_nor_a_year(curated):
    lookup = curated.expectations(False).lookup
    expectations = Expectations(lookup.snapshot, lookup, True)
    bare, prefixed = expectations.top_genes([Document(str(OWN), ""), Document(f"PMID:{OWN}", "")])
    assert (bare.max(), prefixed.tolist()) == (-1, expectations.top_genes([DOCUMENT])[0].tolist())
    with pytest.warns(citewalk.CitewalkWarning, match="have no year") as caught:
        expectations.top_genes([Document(str(OWN), "", authors=BYLINE)] * 2)
    assert len(caught) == 1


def test_own_links_count_for_other_documents_of_the_batch(curated):
    own, other = curated.expectations(False).top_genes([DOCUMENT, Document("other", "", authors=BYLINE)])
    assert ONLY_OWN - 1 in other
    assert ONLY_OWN - 1 not in own


@pytest.mark.parametrize("hide_later", [False, True])
def test_the_leaky_arm_sees_own_links(curated, hide_later):
    lookup = curated.expectations(False).lookup
    assert ONLY_OWN - 1 in Expectations(lookup.snapshot, lookup, hide_later, leak_own_links=True).top_genes([DOCUMENT])


def test_later_papers_are_hidden_by_the_year_in_the_graph_or_else_the_document(load, curated):
    earlier = {(pmid, gene) for pmid, gene in WORLD.mentions if (WORLD.years[pmid] or 9999) < 2006}
    past = load(replace(WORLD, mentions=earlier))
    documents = [DOCUMENT, DOCUMENT._replace(year=2009), Document("new", "", authors=BYLINE, year=2006)]
    found = curated.expectations(True).top_genes(documents)
    assert (found == past.expectations(True).top_genes([DOCUMENT])).all()
    assert (found[0] != curated.expectations(False).top_genes([DOCUMENT])).any()


def test_it_is_the_walk_that_recommend_takes_with_known_genes_in(uncurated):
    expectations = uncurated.expectations(False)
    found = expectations.top_genes([Document("", "", authors=[*BYLINE, "Nobody X"])], 10)[0]
    expected = uncurated.recommend(BYLINE, model="full-minus-related-genes", include_known=True, top=10)
    assert expectations.snapshot.nodes["genes"]["id"][found].to_list() == [gene.gene_id for gene in expected]


def test_unknown_authors_give_no_genes(curated):
    documents = [Document("", ""), Document("", "", authors=["Nobody X", ""]), Document("", "", paper="PMID:5")]
    too_early = Document("", "", authors=BYLINE, year=1900)
    assert (curated.expectations(True).top_genes([*documents, too_early], 3) == -1).all()
    assert curated.expectations(True).top_genes([]).shape == (0, 100)


def test_a_restricted_network_keeps_the_bylines_of_the_whole(curated):
    lookup = curated.expectations(False).lookup
    whole, wrote = lookup.snapshot, lookup.snapshot.relations["wrote"]
    without_own = wrote.where(wrote.indices != lookup.row_of("papers", str(OWN)))
    restricted = Expectations(replace(whole, relations=whole.relations | {"wrote": without_own}), lookup, False)
    by_paper, by_name = restricted.top_genes([DOCUMENT, DOCUMENT._replace(authors=BYLINE)])
    assert by_paper[0] >= 0
    assert (by_paper == by_name).all()


def test_the_batch_solver_walks_once_for_each_paper_with_nothing_to_hide(curated, monkeypatch):
    counts = []

    def rank(self, starts, wanted, workers):
        counts.append(starts.shape[0])
        return np.zeros((len(wanted), wanted.top), np.int64)

    monkeypatch.setattr(rankers, "_WORK_WORTH_COMPILED_CODE", 0)
    monkeypatch.setattr(BlockSolver, "rank", rank)
    documents = [Document("", "", authors=[f"Name{number:03} A"]) for number in range(6)]
    assert curated.expectations(False).top_genes([*documents, DOCUMENT, *documents])[6, 0] >= 0
    assert counts == [6]


def test_tokens_get_the_best_rank_of_the_genes_that_they_name(sample_db):
    with citewalk.open(sample_db) as graph:
        expectations = graph.expectations(False)
    texts = ["Fiz1p, fizzin and POP91 bind yza002c but not LOF1", "FIZ1 LOF1", ""]
    tokens = Tokens.of([Document("", text, authors=["Mossgrove TR"] * (len(text) > 10)) for text in texts])
    lists = np.array([[3, 0, 2, 1], [4, -1, -1, -1], [-1, -1, -1, -1]], np.int32)
    assert expectations.names.token_ranks(tokens, lists).tolist() == [2, 0, 2, 0, 1, 0, 4, 0, 0, 0, 0, 1]
    assert expectations.names.token_ranks(tokens, lists[1:2]).tolist() == [0] * 9 + [1, 0, 1]
    assert expectations.token_ranks(tokens)[[0, -2]].tolist() == [1, 0]
    assert not len(expectations.token_ranks(Tokens.of([])))
