import json

import pytest

import citewalk
from citewalk.graph.walks.ranking import unpack
from citewalk.ner.genes.names import NO_GENE
from citewalk.text.document import Document
from tests.builders import article, author, features, literature, pubmed, write

ORCID = "0000-0001-0000-0017"
YONG = author("Wang Y|Yong").replace(
    "</Author>",
    f'<Identifier Source="ORCID">{ORCID}</Identifier>'
    "<AffiliationInfo><Affiliation>Northmoor University</Affiliation></AffiliationInfo></Author>",
)
PAPERS = pubmed(
    article(1, 2001, ["Wang Y|Yan", "Müller H|Hans"], title="Crumb"),
    article(2, 2002, [YONG, "Finch G|Gerald"], title="Crust"),
    article(3, 2003, [YONG, "Finch GR|Gerald R", "Mueller H|Hans"], title="Dough"),
    article(4, 2004, ["Li XM|Xiao-Ming", "Twin Y", "Twin Y", "Finch GR|Gerald R"]),
    article(5, 2005, ["Wang Y|Yi", "Moss D|David"]),
    article(6, 2006, ["Ash A"]),
)
LINKS = features(range(1, 7)), literature(*((number, number) for number in range(1, 7)))


@pytest.fixture(scope="module")
def people(new_db, tmp_path_factory):
    db = new_db("embedded")
    with citewalk.open(db) as graph:
        graph.ingest(write(tmp_path_factory.mktemp("people"), PAPERS, *LINKS))
        yield db, graph


def found(graph, typed):
    return [profile.id for profile in graph.authors(typed)]


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("wang_y", ["Yan Wang", "Wang, Yan", "wang yan", "author:Wang_Y", "AUTHOR:wang_y@1"]),
        ("wang_y@2", ["Wang Yong", ORCID, f"https://orcid.org/{ORCID}", "AUTHOR:wang_y@2", "AUTHOR:wang_y@3"]),
        ("finch_g", ["Finch G", "Finch, G. R.", "Gerald Finch", "AUTHOR:finch_gr"]),
        ("muller_h", ["Müller H", "Mueller H", "Hans Mueller", "AUTHOR:mueller_h", "Muller"]),
        ("li_xm", ["Xiaoming Li", "Li, Xiao-Ming"]),
        ("moss_d", ["Dave Moss"]),
        ("twin_y", ["AUTHOR:twin_y@4"]),
        ("twin_y#2", ["AUTHOR:twin_y#2@4"]),
    ],
)
def test_spellings_forenames_orcids_and_former_ids_find_the_author(people, expected, spellings):
    assert [found(people[1], typed) for typed in spellings] == [[f"AUTHOR:{expected}"]] * len(spellings)


@pytest.mark.parametrize("typed", ["AUTHOR:wang_y@4", "AUTHOR:wang_y@99", "AUTHOR:moss_d#2", "0000-0002-0000-0014"])
def test_an_id_that_nobody_holds_is_not_given_to_a_namesake(people, typed):
    with pytest.raises(citewalk.UnknownNameError):
        people[1].authors(typed)


def test_an_ambiguous_name_lists_people_who_can_be_told_apart(people):
    with pytest.raises(citewalk.AmbiguousNameError, match=r"@2, Yong, 2 papers, 2002-2003.*citewalk authors 'Wang Y'"):
        people[1].recommend("Wang Y")


def test_namesakes_share_the_weight_of_one_name_unless_the_paper_is_known(people):
    new = Document("new", "", authors=["Wang Y", "Ash A"])
    known = Document("own", "", authors=["Wang Y"], paper="PMID:5")
    expectations = people[1].expectations(False)
    genes, scores = unpack(expectations.keys([new], 6)[0])
    assert (genes[0], scores[0] > scores[1:].sum()) == (5, True), "Ash's one gene outweighs those of all three Wangs"
    assert expectations.top_genes([known], 2).tolist() == [[NO_GENE] * 2], "the paper's own Wang has no other genes"


def test_the_command_shows_each_candidate(run, people):
    shown = run("authors", "Wang", "Y", "--db", people[0]).out.split("\n\n")
    assert len(shown) == 3
    assert shown[0].splitlines() == [
        "Wang Y  AUTHOR:wang_y@2",
        "  forenames    Yong",
        f"  ORCID        {ORCID}",
        "  affiliation  Northmoor University",
        "  papers       2, 2002-2003",
        "  coauthors    Finch GR; Mueller H",
        "  recent       2003  PMID:3  Dough",
        "               2002  PMID:2  Crust",
    ]
    (finch,) = json.loads(run("authors", "Finch G", "--db", people[0], "--format", "json").out)
    assert (finch["spellings"], finch["recent_titles"]) == (["Finch G", "Finch GR"], ["Dough", "Crust"])
    assert run("authors", "Twin Y", "--db", people[0], "--format", "tsv").out.count("\n") == 3
    assert "\tTwin Y#2\t" in run("authors", "Twin Y", "--papers", "--db", people[0], "--format", "tsv").out


def test_an_edited_listing_corrects_later_papers_until_it_is_withdrawn(run, people, new_db, tmp_path):
    listing = run("authors", "Yi Wang", "--papers", "--db", people[0], "--format", "csv").out
    edited = listing.replace("\n,", "\nmerge,").replace("AUTHOR:wang_y@5", "AUTHOR:wang_y@2")
    with citewalk.open(new_db("embedded")) as graph:
        assert any("wait for papers" in note for note in graph.ingest(write(tmp_path, edited)).notes)
        graph.ingest(write(tmp_path, PAPERS))
        (merged,) = graph.authors("AUTHOR:wang_y@5")
        assert (merged.id, merged.forenames, len(merged.papers)) == ("AUTHOR:wang_y@2", ["Yi", "Yong"], 3)
        graph.ingest(write(tmp_path, "action,paper,name,person\n"), replace="corrections")
        assert found(graph, "Yi Wang") == ["AUTHOR:wang_y@5"]


def test_neo4j_gives_the_same_profiles(people, new_db, tmp_path):
    with citewalk.open(new_db("neo4j")) as graph:
        graph.ingest(write(tmp_path, PAPERS))
        for typed in ("Wang Y", "AUTHOR:finch_gr", "Twin Y"):
            assert graph.authors(typed) == people[1].authors(typed)


def test_the_command_points_to_namesakes_and_lists_ids_that_older_papers_cannot_take(run, people):
    shown = run("authors", "Yan Wang", "--papers", "--db", people[0], "--format", "csv")
    assert ",AUTHOR:wang_y@1," in shown.out
    assert shown.err.index("AUTHOR:wang_y@2, Yong, 2 papers") < shown.err.index("AUTHOR:wang_y@5")
    assert people[1].similar_authors("Wang Y") == []
