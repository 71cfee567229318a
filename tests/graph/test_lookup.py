import pytest

import citewalk
from tests.builders import article, feature, literature, pubmed, write

AUTHORS = [
    "Botwood D",
    "David B",
    "Müller-Løkke HJ|Hans Jörg",
    "van der Wisp J|Joris",
    "Finch G",
    "Finch GR",
    "O'Hare P",
    "Tangle M|Mei",
    "Tangle MJ|Marcus J",
    "Twin Y",
    "Twin Y",
    "Pring JR",
    "Yi Z",
    "Zhang Y",
    "<Author><LastName>Koshwood</LastName><Initials>DE</Initials><Suffix>Jr</Suffix></Author>",
    "<Author><CollectiveName>The Loaf Consortium</CollectiveName></Author>",
]
GENES = (
    feature(1, "ACT9", "END9|SHARED1|actinoid", secondary="L000000021")
    + feature(2, "ADE5,7", "SHARED1|ACT9")
    + feature(3, "MF(ALPHA)9")
    + feature(4, "LONE1")
)


@pytest.fixture(scope="module")
def graph(new_db, tmp_path_factory):
    ids = '<ArticleId IdType="doi">10.1/Ab</ArticleId><ArticleId IdType="pmc">PMC5</ArticleId>'
    papers = pubmed(
        article(47, authors=AUTHORS, data=f"<ArticleIdList>{ids}</ArticleIdList>"),
        article(48, 2010, ["Late A", "Finch GR", "Botwood D"]),
    )
    with citewalk.open(new_db("embedded")) as opened:
        opened.ingest(write(tmp_path_factory.mktemp("files"), papers, GENES, literature((47, 1), (47, 2), (47, 3))))
        yield opened


def matched(graph, *authors, **seeds):
    return next(iter(graph.recommend(*authors, include_known=True, **seeds))).matched


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("Botwood D", ["botwood d", " BOTWOOD  D. ", "Botwood, David", "David Botwood", "david botwood", "D. Botwood"]),
        ("Botwood D", ["Botwood, D.", "Dr. David Botwood", '"Botwood, David",', "AUTHOR:botwood_d"]),
        ("Müller-Løkke HJ", ["Muller-Lokke HJ", "müller løkke, h.-j.", "Hans-Jörg Müller-Løkke", "Hans Muller Lokke"]),
        ("Müller-Løkke HJ", ["Mu\u0308ller-Løkke H J"]),
        ("van der Wisp J", ["Joris van der Wisp", "Van Der Wisp, J", "J van der Wisp"]),
        ("Finch G", ["Finch G", "G. Finch"]),
        ("Finch GR", ["finch gr", "Gerald R. Finch", "G.R. Finch"]),
        ("O'Hare P", ["O\u2019Hare P", "Pat OHare", "PAT O'HARE"]),
        ("Tangle M", ["Mei Tangle"]),
        ("Tangle MJ", ["Marcus Tangle"]),
        ("Koshwood DE Jr", ["Koshwood DE", "Daniel E. Koshwood, Jr.", "Koshwood DE Jr."]),
        ("The Loaf Consortium", ["the loaf consortium"]),
        ("Pring JR", ["JR Pring", "Pring, JR", "pring j r"]),
        ("Zhang Y", ["Zhang, Yi"]),
        ("Tangle M", ["Tangle Mei", "MEI TANGLE"]),
        ("Twin Y", ["AUTHOR:twin_y#2"]),
    ],
)
def test_authors_as_people_type_them(graph, name, spellings):
    assert [matched(graph, typed) for typed in spellings] == [name] * len(spellings)


@pytest.mark.parametrize(
    ("typed", "error", "candidates"),
    [
        ("Gerald Finch", citewalk.AmbiguousNameError, ["Finch GR", "Finch G"]),
        ("Botwood David", citewalk.AmbiguousNameError, ["Botwood D", "David B"]),
        ("Twin Y", citewalk.AmbiguousNameError, ["Twin Y", "Twin Y"]),
        ("zhang yi", citewalk.AmbiguousNameError, ["Yi Z", "Zhang Y"]),
        ("yi zhang", citewalk.UnknownNameError, ["Zhang Y", "Yi Z"]),
        ("Pring Jennings", citewalk.UnknownNameError, ["Pring JR"]),
        ("botwood da", citewalk.UnknownNameError, ["Botwood D"]),
        ("Botwood", citewalk.UnknownNameError, ["Botwood D"]),
        ("Botwod D", citewalk.UnknownNameError, ["Botwood D"]),
        ("Botwood DA", citewalk.UnknownNameError, ["Botwood D"]),
        ("Koshwood D", citewalk.UnknownNameError, ["Koshwood DE Jr"]),
        ("Maria Tangle", citewalk.UnknownNameError, ["Tangle M", "Tangle MJ"]),
        ("Botwood, -", citewalk.UnknownNameError, ["Botwood D"]),
        ("", citewalk.UnknownNameError, []),
        ("a " * 5000, citewalk.UnknownNameError, []),
    ],
)
def test_an_unsure_author_gets_candidates(graph, typed, error, candidates):
    with pytest.raises(error) as caught:
        graph.recommend(typed)
    assert [candidate.name for candidate in caught.value.candidates] == candidates
    assert all(candidate.id in str(caught.value) for candidate in caught.value.candidates)


@pytest.mark.parametrize(
    "typed", ["ACT9", "act9", "Act9p", "yzz001w", "END9", "Actinoid", "S000000001", "sgd:s000000001", "L000000021"]
)
def test_genes_by_any_name_with_symbols_before_aliases(graph, typed):
    assert matched(graph, genes=typed) == "ACT9"


def test_gene_names_keep_their_punctuation(graph):
    assert matched(graph, genes=["ade5,7", "MF(alpha)9"]) == "ADE5,7 + MF(ALPHA)9"


def test_unsure_genes(graph):
    with pytest.raises(citewalk.AmbiguousNameError, match=r"ACT9 .* or ADE5,7"):
        graph.recommend(genes="shared1")
    with pytest.raises(citewalk.UnknownNameError, match="did you mean ACT9"):
        graph.recommend(genes="ACT99")
    with pytest.raises(citewalk.UnknownNameError, match="has no links"):
        graph.recommend(genes="LONE1")


@pytest.mark.parametrize("typed", [47, "PMID:47", "pmid: 47", "pmc5", "10.1/ab", "https://doi.org/10.1/AB"])
def test_papers_by_any_id(graph, typed):
    assert matched(graph, papers=typed) == "PMID:47"


def test_an_author_does_not_exist_before_their_first_paper(graph):
    with pytest.raises(citewalk.UnknownNameError, match="no links before 2010"):
        graph.recommend("Late A", before=2010)
