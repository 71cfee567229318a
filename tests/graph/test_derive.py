"""The rules by which records become a graph."""

from tests.builders import (
    annotation,
    article,
    deletion,
    feature,
    features,
    gene_id,
    literature,
    ontology,
    pubmed,
    reference,
    rows,
    term,
    term_id,
)


def test_version_beats_date_and_date_beats_content(derived):
    records = [
        article(1, title="new", version=2, revised=2001),
        article(1, title="longer and later", revised=2020),
        article(2, title="new", revised=2002),
        article(2, title="longer but undated"),
    ]
    assert rows(derived(pubmed(*records)), "papers", "title") == [("new",), ("new",)]


def test_a_deletion_spares_later_revisions_and_higher_versions(derived):
    records = pubmed(article(1, revised=2019), article(2, revised=2021), article(3, version=2))
    update = pubmed(article(4, revised=2020), deletion(1, 2, 3))
    assert rows(derived(records, update), "papers", "pmid") == [(2,), (3,), (4,)]


def test_spellings_are_one_author_but_one_byline_never_is(derived):
    group = "<Author><CollectiveName>Wang Y</CollectiveName></Author>"
    bylines = [["Müller HJ", "Wang Y", "Wang Y", group], ["MULLER H.J."], ["Müller HJ"]]
    graph = derived(pubmed(*(article(pmid, authors=names) for pmid, names in enumerate(bylines, 1))))
    assert rows(graph, "authors", "id", "name") == [
        ("AUTHOR:muller_hj", "Müller HJ"),
        ("AUTHOR:wang_y", "Wang Y"),
        ("AUTHOR:wang_y#2", "Wang Y"),
        ("GROUP:wang_y", "Wang Y"),
    ]
    assert ("PMID:2", "MULLER H.J.") in rows(graph, "authorships", "dst", "name")


def test_citations_by_doi_need_one_match_and_none_is_to_itself(derived):
    def with_doi(pmid, doi):
        return article(pmid, data=f'<ArticleIdList><ArticleId IdType="doi">{doi}</ArticleId></ArticleIdList>')

    cited = f"<ReferenceList>{reference('10.1/ONE', 'doi')}{reference('10.1/two', 'doi')}</ReferenceList>"
    graph = derived(
        pubmed(
            article(1, cites=[1], data=cited), with_doi(2, "10.1/one"), with_doi(3, "10.1/two"), with_doi(4, "10.1/two")
        )
    )
    assert rows(graph, "citations", "src", "dst") == [("PMID:1", "PMID:2")]


def test_links_follow_secondary_ids_and_make_landmarks_genes(derived):
    table = (
        feature(1, secondary="S000000009") + feature(2, "", kind="ARS") + feature(3, "", kind="long terminal repeat")
    )
    graph = derived(table, pubmed(article(1)), literature((1, 9), (1, 1), (1, 2)))
    assert rows(graph, "mentions", "dst") == rows(graph, "genes", "id") == [(gene_id(1),), (gene_id(2),)]


def test_gene_relations_date_from_their_first_positive_annotation(derived):
    gaf = (
        annotation(1, 1, 2005, f"{gene_id(2)}|{gene_id(1)}|InterPro:IPR1")
        + annotation(1, 2, 2003, gene_id(2))
        + annotation(1, 2, 2001, f"{gene_id(2)}|{gene_id(3)}", qualifier="NOT")
    )
    assert rows(derived(features([1, 2, 3]), gaf), "gene_relations", "src", "dst", "year") == [
        (gene_id(1), gene_id(2), 2003)
    ]


def test_annotations_follow_alt_ids_and_replacements_but_not_hints(derived):
    terms = ontology(
        term(1, "alt_id: GO:0000009"),
        term(2, "is_obsolete: true", "replaced_by: GO:0000003"),
        term(3, "is_obsolete: true", "replaced_by: GO:0000001"),
        term(4, "is_obsolete: true", "consider: GO:0000001"),
    )
    graph = derived(features([1, 2, 3]), terms, annotation(1, 9) + annotation(2, 2) + annotation(3, 4))
    assert rows(graph, "annotations", "dst") == [(term_id(1),), (term_id(1),), (term_id(4),)]
    assert rows(graph, "terms", "obsolete") == [(False,), (True,), (True,), (True,)]


def test_uniprot_annotations_find_genes_by_systematic_name(derived):
    gaf = annotation("UniProtKB:P1", 1, names="X_YEAST|YZZ002W") + annotation(
        "UniProtKB:P2", 1, names="YZZ001W|YZZ002W"
    )
    graph = derived(features([1, 2]), ontology(term(1)), gaf)
    assert rows(graph, "annotations", "src") == [(gene_id(2),)]


def test_a_later_annotation_changes_no_earlier_link_through_a_uniprot_id(derived):
    early = annotation(1, 1, 2001, "UniProtKB:P1|UniProtKB:P2") + annotation("UniProtKB:P2", 1, 2000, names="YZZ003W")
    late = annotation("UniProtKB:P1", 1, 2009, names="YZZ002W") + annotation("UniProtKB:P2", 1, 2009, names="YZZ002W")
    graph = derived(features([1, 2, 3]), ontology(term(1)), early + late)
    assert rows(graph, "gene_relations", "dst", "year") == [(gene_id(2), 2009), (gene_id(3), 2001)]


def test_a_missing_parent_is_named(derived):
    (waiting,) = derived(ontology(term(1, "is_a: GO:0000007"))).waiting
    assert "GO:0000007; the ontology file may be partial" in str(waiting)
