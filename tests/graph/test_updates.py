"""New releases, selections, retractions, and the record of what was loaded."""

import hashlib

import pytest

import citewalk
from tests.builders import (
    article,
    comment,
    deletion,
    features,
    full_text,
    gene2pubmed,
    literature,
    ncbi_gene,
    ontology,
    own_ids,
    pubmed,
    term,
    write,
)


@pytest.fixture
def embedded(new_db):
    with citewalk.open(new_db("embedded")) as opened:
        yield opened


def column(graph, cypher):
    return sorted(row[0] for row in graph.query(cypher).rows)


def test_a_new_release_replaces_its_own_organism_and_its_checksum(graph, tmp_path):
    genes = ncbi_gene(1, "a", taxon=7227) + ncbi_gene(2, "b", taxon=7227) + ncbi_gene(3, "c", taxon=4896)
    links = gene2pubmed((1, 1), taxon=7227), gene2pubmed((1, 3), taxon=4896)
    graph.ingest(write(tmp_path, pubmed(article(1)), genes, *links, literature((1, 1))))
    newer = write(tmp_path, gene2pubmed((1, 2), taxon=7227), literature((2, 1)))
    report = graph.ingest(newer, replace=["gene2pubmed", "sgd-literature"])
    assert (report.counts["mentions"].added, report.counts["mentions"].removed) == (1, 1)
    assert column(graph, "MATCH ()-[:MENTIONS]->(g) RETURN g.symbol") == ["b", "c"]
    content = newer[1].read_bytes()
    assert [row for row in graph.sources().rows if row[0] == "sgd-literature"] == [
        ["sgd-literature", newer[1].name, len(content), hashlib.sha256(content).hexdigest()]
    ]


def test_a_named_file_is_spared_by_a_new_release(embedded, tmp_path):
    old, mine, new = write(tmp_path, literature((1, 1), (1, 2)), literature((1, 2), (1, 3)), literature((1, 4)))
    embedded.ingest(old, mine, write(tmp_path, pubmed(article(1)), features([1, 2, 3, 4])))
    with pytest.raises(citewalk.OptionError, match="cannot keep typo"):
        embedded.ingest(new, replace="sgd-literature", keep="typo")
    embedded.ingest(new, replace="sgd-literature", keep=mine.name)
    assert column(embedded, "MATCH ()-[:MENTIONS]->(g) RETURN g.symbol") == ["GEN2", "GEN3", "GEN4"]
    assert [row["name"] for row in embedded.sources() if row["source"] == "sgd-literature"] == [mine.name, new.name]


def test_only_linked_and_known_papers_are_kept_on_request(embedded, tmp_path):
    whole = write(tmp_path, pubmed(*(article(pmid, title="new", revised=2020) for pmid in range(1, 7)), deletion(6)))
    with pytest.raises(citewalk.OptionError, match="would keep no paper"):
        embedded.ingest(whole, linked_only=True)
    embedded.ingest(write(tmp_path, pubmed(article(1), article(6)), features([1]), literature((2, 1), (3, 9))))
    more = write(tmp_path, "citing,referenced\n1,2\n1,5\n", literature((4, 1)))
    report = embedded.ingest(whole, more, linked_only=True)
    assert column(embedded, "MATCH (p:Paper {title: 'new'}) RETURN p.pmid") == [1, 2, 4]
    papers, citations = report.counts["papers"], report.counts["citations"]
    assert (papers.added, papers.changed, papers.removed, papers.skipped) == (2, 1, 1, 2)
    assert (citations.added, citations.waiting) == (1, 0)


def test_a_selection_keeps_notices_and_papers_linked_by_other_ids(embedded, tmp_path):
    notices = (article(pmid + 8, after=comment("RetractionOf", pmid)) for pmid in (1, 2))
    whole = write(tmp_path, pubmed(article(1), article(2), article(3, data=own_ids(doi="10.1000/a")), *notices))
    assert embedded.ingest(whole, write(tmp_path, features([1]), literature((1, 1))), linked_only=True).retracted
    embedded.ingest(whole, write(tmp_path, "doi,gene\n10.1000/A,GEN1\n"), linked_only=True)
    assert column(embedded, "MATCH (p:Paper) RETURN p.pmid") == [1, 3, 9]


def test_own_tables_are_replaced_whole_but_no_source_by_nothing(embedded, tmp_path):
    links, genes = "pmid,gene,taxon\n1,a1,7227\n1,b1,7227\n", "symbol,description\na1,the longer\nb1,\n"
    embedded.ingest(write(tmp_path, pubmed(article(1)), links, genes, ontology(term(1))))
    newer = write(tmp_path, "pmid,gene\n1,b1\n", "symbol,description\na1,new\n", pubmed(article(2), deletion(2)))
    notes = "\n".join(embedded.ingest(newer, replace="link-table").notes)
    assert column(embedded, "MATCH ()-[:MENTIONS]->(g) RETURN g.symbol") == ["b1"]
    assert "add --replace gene-table" in notes
    assert "1 deleted by PubMed: PMID:2" in notes
    with pytest.raises(citewalk.OptionError, match="cannot replace go"):
        embedded.ingest(write(tmp_path, ontology(term(1).replace("GO:", "APO:"))), replace="go")


def test_a_retracted_paper_counts_only_until_its_notice_or_on_request(embedded, tmp_path):
    papers = pubmed(article(1, authors=["Ode A", "Pal B"]), *(article(pmid, authors=["Pal B"]) for pmid in (2, 3)))
    embedded.ingest(write(tmp_path, papers, features([1, 2, 3]), literature((1, 1), (2, 2), (3, 3))))

    def recommended(**options):
        return sorted(gene.symbol for gene in embedded.recommend("Ode A", model="full", **options))

    assert recommended() == ["GEN2", "GEN3"]
    report = embedded.ingest(write(tmp_path, pubmed(article(9, 2005, after=comment("RetractionOf", 3)))))
    assert (report.retracted, embedded.stats()["retracted_papers"]) == (["PMID:3"], 1)
    assert recommended() == recommended(before=2006) == ["GEN2"]
    assert recommended(before=2005) == recommended(include_retracted=True) == ["GEN2", "GEN3"]
    assert recommended(before=2006, include_retracted=True) == ["GEN2", "GEN3"]
    assert [paper.reference.pmid for paper in embedded.papers("Ode A")] == [2]
    assert [row["retracted"] for row in embedded.query("gene-papers", {"gene": "GEN3"})] == [True]


def test_a_full_text_comes_back_as_a_document(graph, tmp_path):
    body = "<sec><title>Results</title><p>One.</p><p>Two.</p><fig><caption><p>Seen.</p></caption></fig></sec>"
    report = graph.ingest(write(tmp_path, full_text(pmc=77, body=body, cites=[{}, {}])))
    assert "citations: skipped 2: the reference has no PMID, DOI or PMC id" in report.notes
    graph.ingest(write(tmp_path, full_text(pmid=1, pmc=77, body=body)))
    (document,) = graph.documents("PMC77")
    assert (document.id, document.text) == ("PMID:1", "Whole\nResults\nOne.\nTwo.\nSeen.")
    assert [section.kind for section in document.sections] == ["title", "body", "body", "body", "caption"]
    assert [document.text for document in graph.documents(full_text=False)] == ["Whole"]
    assert column(graph, "MATCH (s:Section) RETURN s.id") == ["PMID:1#1", "PMID:1#2"]
