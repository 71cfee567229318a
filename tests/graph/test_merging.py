"""One node for a paper or gene that several sources describe."""

from itertools import permutations

import pytest

from tests.builders import (
    annotation,
    article,
    comment,
    deletion,
    feature,
    full_text,
    gene2pubmed,
    gene_id,
    literature,
    ncbi_gene,
    ontology,
    own_ids,
    pubmed,
    rows,
    term,
)

DOI = "10.1000/one"


@pytest.mark.parametrize("ids", [{"pmid": 1}, {"pmc": 77}, {"doi": DOI.upper()}])
def test_a_paper_from_pubmed_and_from_pmc_is_one_node(derived, ids):
    record = article(1, 2001, ["Ode A"], cites=[2], title="From PubMed", data=own_ids(pmc="PMC77", doi=DOI))
    whole = full_text(authors=["Ode Ann"], cites=[{"pmid": 2, "doi": "10.1000/b"}, {"pmid": 3}], **ids)
    graph = derived(pubmed(record, article(2), article(3)), whole)
    assert rows(graph, "papers", "id", "year", "title", "has_full_text")[0] == ("PMID:1", 2001, "From PubMed", True)
    assert len(rows(graph, "papers", "id")) == 3
    assert rows(graph, "citations", "src", "dst") == [("PMID:1", "PMID:2"), ("PMID:1", "PMID:3")]
    assert rows(graph, "authorships", "name") == [("Ode A",)]
    assert rows(graph, "sections", "id", "kind", "text") == [("PMID:1#1", "body", "Some text.")]


def test_copies_without_a_pmid_meet_in_any_order(derived):
    copies = [full_text(doi=DOI), full_text(doi=DOI.upper(), title="Other"), full_text(pmc=77, doi=DOI)]
    assert len(rows(derived(*copies[:2]), "papers", "id")) == 1
    found = {tuple(rows(derived(*order), "papers", "id", "title", "doi")) for order in permutations(copies)}
    assert [[row[0] for row in papers] for papers in found] == [["PMC:PMC77"]]


def test_a_doi_that_two_pmids_share_joins_neither(derived):
    graph = derived(pubmed(*(article(pmid, data=own_ids(doi=DOI)) for pmid in (1, 2))), full_text(doi=DOI))
    assert rows(graph, "papers", "id", "has_full_text") == [(f"DOI:{DOI}", True), ("PMID:1", False), ("PMID:2", False)]


def test_references_match_by_pmid_then_doi_or_pmc_id_and_never_by_title(derived):
    cites = [{"pmid": 9, "doi": DOI}, {"pmc": 55}, {"pmid": 8, "doi": "10.1000/three"}, {}]
    others = pubmed(article(2, data=own_ids(pmc="PMC55")), article(3, data=own_ids(doi="10.1000/three")))
    graph = derived(full_text(pmid=1, cites=cites), full_text(doi=DOI), others)
    assert rows(graph, "citations", "dst") == [(f"DOI:{DOI}",), ("PMID:2",)]
    assert ("PMID:1", 4) in rows(graph, "papers", "id", "reference_count")
    assert [(links.count, links.example) for links in graph.waiting] == [(1, "PMID:8")]


def test_a_newer_medline_record_wins_and_keeps_the_references_that_it_cannot_hold(derived):
    newer = "PMID- 1\nLR  - 20240101\nDP  - 2000\nTI  - Newer\nAU  - New B\n"
    graph = derived(pubmed(article(1, authors=["Old A"], cites=[2], title="Old", revised=2010), article(2)), newer)
    assert (rows(graph, "papers", "title")[-1], rows(graph, "authors", "name")) == (("Newer",), [("New B",)])
    assert rows(graph, "citations", "dst") == [("PMID:2",)]


def test_listed_citations_join_the_papers_own(derived):
    graph = derived(pubmed(article(1, cites=[2]), article(2)), "citing,referenced\n1,2\n2,1\n2,3\n")
    assert rows(graph, "citations", "src", "dst") == [("PMID:1", "PMID:2"), ("PMID:2", "PMID:1")]


def test_links_to_a_deleted_paper_are_reported_as_such(derived):
    graph = derived(
        pubmed(article(1), article(2, cites=[1]), deletion(1)), full_text(pmid=1), feature(1), literature((1, 1))
    )
    assert rows(graph, "papers", "id") == [("PMID:2",)]
    assert sorted(map(str, graph.waiting)) == [
        f"{kind}: 1 name papers that PubMed has deleted, such as PMID:1" for kind in ("citations", "mentions")
    ]


def test_the_paper_or_its_notice_tells_of_a_retraction(derived):
    records = pubmed(
        article(1, after=comment("RetractionIn", 91, 2005)),
        article(2),
        article(3, after=comment("RetractionIn", 92, 2006)),
        article(4, after=comment("ErratumIn", 93)),
        article(92, 2007, after=comment("RetractionOf", 3)),
        article(94, 2008, after=comment("RetractionOf", 2)),
    )
    flagged = [row[:2] for row in rows(derived(records), "papers", "pmid", "retracted_year", "retracted") if row[2]]
    assert flagged == [(1, 2005), (2, 2008), (3, 2007)]


def test_a_gene_from_sgd_and_from_ncbi_is_one_node(derived):
    ncbi = ncbi_gene(11, "NEW1", gene_id(1), synonyms="ALT1") + ncbi_gene(12, "NEW2", gene_id(9), locus="YZZ002W")
    links = pubmed(article(1)), gene2pubmed((1, 11), (1, 12)), literature((1, 1))
    graph = derived(ncbi, feature(1, aliases="OLD1") + feature(2, "", secondary="S000000009"), *links)
    assert rows(graph, "genes", "id", "symbol", "aliases", "description") == [
        (gene_id(1), "GEN1", ["OLD1", "ALT1", "NEW1"], "invented"),
        (gene_id(2), "NEW2", [], "invented"),
    ]
    assert rows(graph, "mentions", "dst", "source") == [(gene_id(1), "NCBI"), (gene_id(1), "SGD"), (gene_id(2), "NCBI")]
    assert rows(derived(ncbi), "genes", "id", "secondary_ids")[0] == (gene_id(1), ["NCBIGene:11"])


def test_annotations_find_other_organisms_genes_by_id_or_symbol(derived):
    genes = (
        ncbi_gene(1, "Pax6", "MGI:MGI:97490", 10090)
        + ncbi_gene(2, "GEN", taxon=10090)
        + ncbi_gene(3, "GEN", taxon=9606)
    )
    gaf = (annotation("MGI:97490", 1) + annotation("UniProtKB:P1", 1)).replace("taxon:4932", "taxon:10090")
    assert rows(derived(genes, gaf, ontology(term(1))), "annotations", "src") == [("NCBIGene:1",), ("NCBIGene:2",)]


def test_a_plain_table_adds_to_known_genes_and_brings_new_ones(derived):
    graph = derived(feature(1), "symbol\taliases\ngen1\tmine\nOWN1\t\n")
    assert rows(graph, "genes", "id", "symbol") == [("GENE:OWN1", "OWN1"), (gene_id(1), "GEN1")]
    assert "mine" in rows(graph, "genes", "id", "aliases")[1][1]


def test_a_table_names_genes_as_people_do_and_guesses_at_none(derived):
    genes = feature(1, aliases="GEN2|BOTH") + feature(2, aliases="BOTH|ONLY2") + feature(3)
    flies = ncbi_gene(7, "dl", taxon=7227) + ncbi_gene(8, "Dl", taxon=7227)
    names = ["gen2", "yzz001w", "only2", "S000000003", "Dl", "8", "BOTH", "DL", "NONE1"]
    table = "pmid,gene\n" + "".join(f"{pmid},{name}\n" for pmid, name in enumerate(names, 1))
    graph = derived(genes, flies, table, pubmed(*map(article, range(1, 10))))
    expected = [*map(gene_id, (2, 1, 2, 3)), "NCBIGene:8", "NCBIGene:8"]
    assert [gene for _, gene in rows(graph, "mentions", "src", "dst")] == expected
    assert [(links.count, links.example) for links in graph.waiting] == [(2, "BOTH"), (1, "NONE1")]


def test_ncbis_gene_without_an_sgd_id_is_found_by_its_systematic_name(derived):
    ncbi = ncbi_gene(11, "GEN1", locus="YZZ001W") + ncbi_gene(12, "GEN1", taxon=7227, locus="YZZ001W")
    assert rows(derived(ncbi, feature(1)), "genes", "id", "secondary_ids") == [
        ("NCBIGene:12", []),
        (gene_id(1), ["NCBIGene:11"]),
    ]


@pytest.mark.parametrize(
    ("columns", "row", "node"),
    [
        ("gene_id,symbol,taxon", "g1,GEN1,559292", gene_id(1)),
        ("systematic_name,symbol", "YZZ001W,MYGEN", gene_id(1)),
        ("HGNC ID,Approved symbol,NCBI Gene ID", "HGNC:9,NEW,5", "NCBIGene:5"),
        ("HGNC ID,symbol,taxon", "HGNC:9,HUM1,9606", "NCBIGene:5"),
        ("HGNC ID,symbol", "HGNC:9,GEN1", "HGNC:9"),
        ("GeneID,symbol,taxon", "6,HUM1,9606", "NCBIGene:6"),
        ("gene_id,symbol,taxon", "g1,OLD1,559292", "GENE:G1"),
    ],
)
def test_a_plain_tables_gene_joins_a_known_one_only_on_sure_grounds(derived, columns, row, node):
    graph = derived(feature(1, aliases="OLD1"), ncbi_gene(5, "HUM1", taxon=9606), f"{columns},aliases\n{row},mine\n")
    assert [gene for gene, aliases in rows(graph, "genes", "id", "aliases") if "mine" in aliases] == [node]


@pytest.mark.parametrize("tables", [["abc1,4896", "abc1,7955"], ["abc1,4896\nabc1,7955"]])
def test_two_organisms_may_share_a_symbol(derived, tables):
    genes = [f"symbol,taxon\n{table}\n" for table in tables]
    graph = derived(*genes, "pmid,gene,taxon\n1,abc1,4896\n2,abc1,7955\n", pubmed(article(1), article(2)))
    assert rows(graph, "mentions", "src", "dst") == [("PMID:1", "GENE:4896:abc1"), ("PMID:2", "GENE:7955:abc1")]


def test_fission_yeast_is_one_organism_under_both_its_numbers(derived):
    genes = ncbi_gene(1, "abc1", taxon=284812) + ncbi_gene(2, "abc2", taxon=4896)
    graph = derived(genes, "pmid,gene,taxon\n1,abc1,S. pombe\n1,abc2,284812\n", pubmed(article(1)))
    assert rows(graph, "mentions", "dst") == [("NCBIGene:1",), ("NCBIGene:2",)]


def test_annotations_find_a_gene_by_its_official_symbol(derived):
    gene = ncbi_gene(1, "OWN1", taxon=9606).replace("protein-coding\t-", "protein-coding\tGEN")
    graph = derived(gene, annotation("UniProtKB:P1", 1).replace("taxon:4932", "taxon:9606"), ontology(term(1)))
    assert rows(graph, "annotations", "src") == [("NCBIGene:1",)]
    assert rows(graph, "genes", "symbol", "aliases") == [("GEN", ["OWN1"])]


def test_a_name_that_sgd_has_not_mapped_joins_the_orf_that_ncbi_gives_it_to(derived):
    sgd = feature(1, "") + feature(2, "NEW1", kind="not physically mapped", name="NEW1")
    graph = derived(sgd, ncbi_gene(11, "NEW1", gene_id(1)), pubmed(article(1)), literature((1, 2)))
    assert rows(graph, "genes", "id", "symbol", "systematic_name") == [(gene_id(1), "NEW1", "YZZ001W")]
    assert rows(graph, "mentions", "dst") == [(gene_id(1),)]
