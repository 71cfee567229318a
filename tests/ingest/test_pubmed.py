import pytest

from tests.builders import article, author, deletion, pubmed, reference


@pytest.fixture
def paper(read):
    return lambda **parts: read(pubmed(article(7, **parts)), "papers")[0][0]


def test_title_keeps_text_in_and_after_markup(paper):
    math = '<m:math xmlns:m="http://www.w3.org/1998/Math/MathML">\n  <m:mi>x</m:mi>\n</m:math>'
    assert paper(title=f"<i>CDC28</i> binds Ca<sup>2+</sup> at {math} &lt; 3")["title"].split() == [
        *("CDC28", "binds", "Ca2+", "at", "x", "<", "3")
    ]


def test_structured_abstract_keeps_sections_and_labels(paper):
    sections = '<AbstractText Label="AIM">One <b>two</b>.</AbstractText><AbstractText>Three.</AbstractText>'
    found = paper(inside=f"<Abstract>{sections}<CopyrightInformation>Ours</CopyrightInformation></Abstract>")
    assert found["abstract"] == "AIM: One two.\nThree."


def test_vernacular_title_fills_an_empty_one(paper):
    assert paper(inside="<VernacularTitle>Über Hefe</VernacularTitle>")["title"] == "Über Hefe"


@pytest.mark.parametrize(
    ("date", "year"), [(1999, 1999), ("<MedlineDate>Summer 1998-1999</MedlineDate>", 1998), (None, None)]
)
def test_year(paper, date, year):
    assert paper(year=date)["year"] == year


def test_byline(paper):
    places = "".join(f"<AffiliationInfo><Affiliation>{place}</Affiliation></AffiliationInfo>" for place in "XY")
    full = (
        "<Author><LastName>Ode</LastName><ForeName>Ann Bo</ForeName><Suffix>Jr</Suffix>"
        f'<Identifier Source="ORCID">https://orcid.org/000000021694233x</Identifier>{places}</Author>'
    )
    misprint = author("Odd A").replace("<Author>", '<Author ValidYN="N">')
    group = "<Author><CollectiveName>The <i>Loaf</i> Group</CollectiveName></Author>"
    assert [tuple(byline.values()) for byline in paper(authors=[full, misprint, group])["authors"]] == [
        ("Ode", "AB", "Jr", "Ann Bo", "0000-0002-1694-233X", ["X", "Y"], False),
        ("The Loaf Group", None, None, None, None, [], True),
    ]


def test_references_come_from_every_list_and_lend_no_ids(paper):
    nested = f"<ReferenceList><Title>Refs</Title><ReferenceList>{reference(2)}</ReferenceList></ReferenceList>"
    other_ids = f"<ReferenceList>{reference('10.1/x', 'doi')}{reference(55, 'pmcid')}<Reference/></ReferenceList>"
    links = "".join(
        f'<CommentsCorrections RefType="{kind}"><PMID>{pmid}</PMID></CommentsCorrections>'
        for kind, pmid in (("Cites", 3), ("ErratumIn", 4))
    )
    found = paper(
        cites=[1, 1], data=nested + other_ids, after=f"<CommentsCorrectionsList>{links}</CommentsCorrectionsList>"
    )
    assert {next(filter(None, ids.values())) for ids in found["references"]} == {"10.1/x", "PMC55", 1, 2, 3}
    assert (found["id"], found["doi"], found["pmcid"], found["journal"]) == ("PMID:7", None, None, "Invented")


def test_deletions_take_the_date_of_their_file(read):
    rows, _ = read(pubmed(article(1, revised=2020), deletion(5, 6)), "deletions")
    assert [(row["id"], row["issued"]) for row in rows] == [("PMID:5", 20200102), ("PMID:6", 20200102)]


def test_record_without_pmid_is_counted(read):
    rows, skipped = read(pubmed(article(""), article(2)), "papers")
    assert ([row["pmid"] for row in rows], skipped) == ([2], {"the record has no PMID": 1})


def test_entities_do_not_pull_in_files(read, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("classified")
    doctype = f'<!DOCTYPE PubmedArticleSet [<!ENTITY x SYSTEM "{secret.as_uri()}">]>\n<PubmedArticleSet>'
    rows, _ = read(pubmed(article(1, title="a &x; b")).replace("<PubmedArticleSet>", doctype), "papers")
    assert "classified" not in rows[0]["title"]


def test_known_values_in_real_records(read, shared_data):
    folder = shared_data / "formats" / "pubmed-xml"
    rows, _ = read(folder / "rare-cases-pubmed21n1298.xml.gz", "papers")
    by_pmid = {row["pmid"]: row for row in rows}
    assert len(rows) == 95
    assert [row["version"] for row in rows if row["pmid"] == 30271887] == [1, 2, 3, 4]
    assert by_pmid[34092911]["year"] == by_pmid[33667200]["year"] == 2021
    assert sum(any(byline["is_group"] for byline in row["authors"]) for row in rows) == 6
    assert sum(bool(row["references"]) for row in read(folder / "pubmedsample18n0001.xml.gz", "papers")[0]) == 19
    (book,), _ = read(folder / "efetch-33054145.xml", "papers")
    assert (book["year"], book["journal"], book["title"][:17]) == (2012, None, "FAQ: If the Yeast")
