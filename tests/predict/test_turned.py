import pytest

import citewalk
from tests.builders import article, features, literature, pubmed, write


def test_experts_are_the_genes_own_lab_with_their_papers_counted(labs_graph, labs):
    found = labs_graph.experts(["GEN55", "GEN56"], before=2007)
    assert (found[0].name, found[0].query) == ("Head05 H", "GEN55 + GEN56")
    on_topic = {pmid for pmid, gene in labs.mentions if gene in (55, 56) and labs.years[pmid] < 2007}
    for expert in found:
        own = sorted(pmid for pmid in on_topic if expert.name in labs.bylines[pmid])
        assert expert.papers == len(own)
        assert expert.as_last_author == sum(labs.bylines[pmid][-1] == expert.name for pmid in own)
        assert expert.latest_papers == [f"PMID:{pmid}" for pmid in own[:-4:-1]]
        assert expert.latest_year == (labs.years[own[-1]] if own else None)


@pytest.mark.parametrize("years", [1, 3])
def test_recent_coauthors_are_left_out_and_no_one_else(labs_graph, labs, years):
    recent = [byline for pmid, byline in labs.bylines.items() if labs.years[pmid] > 2007 - years]
    conflicted = {name for byline in recent if "Head05 H" in byline for name in byline}
    everyone = [expert.name for expert in labs_graph.experts("GEN55", top=100)]
    rest = labs_graph.experts("GEN55", top=10, without_coauthors_of="Head05 H", years=years)
    assert conflicted & set(everyone[:10])
    assert [expert.name for expert in rest] == [name for name in everyone if name not in conflicted][:10]


def test_a_consortium_is_no_expert_and_heads_no_lab(new_db, tmp_path):
    byline = ["Ode A", "Pike B", "<Author><CollectiveName>The Fizz Consortium</CollectiveName></Author>"]
    with citewalk.open(new_db("embedded")) as graph:
        graph.ingest(write(tmp_path, pubmed(article(1, authors=byline)), features([1]), literature((1, 1))))
        assert [(row.name, row.as_last_author) for row in graph.experts("GEN1")] == [("Ode A", 0), ("Pike B", 1)]


def test_reading_lists(labs_graph, labs):
    for reading in labs_graph.papers("gen55", top=5, before=2006):
        paper = reading.reference
        assert (reading.genes[0], paper.title) == ("GEN55", f"Paper {paper.pmid}")
        assert paper.year == labs.years[paper.pmid] < 2006
        assert [name.printed for name in paper.authors] == labs.bylines[paper.pmid]
    member = labs.bylines[1500][0]
    bylines = [labs.bylines[reading.reference.pmid] for reading in labs_graph.papers(member, top=5)]
    assert all(member not in byline for byline in bylines)
    assert sum(labs.bylines[1500][-1] in byline for byline in bylines) >= 3
    assert 1500 not in [reading.reference.pmid for reading in labs_graph.papers([1500, "GEN3"], top=10_000)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda graph: graph.papers("GEM55"), "no gene matches 'GEM55'; did you mean GEN55"),
        (lambda graph: graph.papers("Head55 H"), "no author matches"),
        (lambda graph: graph.papers("77"), "no paper matches"),
        (lambda graph: graph.papers([]), "query is empty"),
        (lambda graph: graph.experts("GEN1", top=0), "top is 0"),
        (lambda graph: graph.experts("GEN1", years=0), "years is 0"),
    ],
)
def test_mistakes_are_named(labs_graph, call, message):
    with pytest.raises(citewalk.CitewalkError, match=message):
        call(labs_graph)
