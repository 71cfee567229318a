import pytest

from citewalk import InputFileError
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


def test_a_reference_keeps_every_id_and_those_without_are_counted(paper):
    given = {"doi": " https://doi.org/10.1/X ", "pii": "S1", "pmcid": "pmc55", "pubmed": " 2 "}
    ids = "".join(f'<ArticleId IdType="{kind}">{value}</ArticleId>' for kind, value in given.items())
    full = f"<Reference><Citation>Foam</Citation><ArticleIdList>{ids}</ArticleIdList></Reference>"
    bare = "<Reference><Citation>Foam</Citation></Reference>" + reference("NOT_FOUND") + reference("S1", "pii")
    found = paper(data=f"<ReferenceList>{full}{bare}{full}</ReferenceList>")
    assert found["references"] == [{"pmid": 2, "pmcid": "PMC55", "doi": "10.1/X"}]
    assert found["references_without_id"] == 3


def comments(*links):
    inside = "".join(
        f'<CommentsCorrections RefType="{kind}"><RefSource>{cited}</RefSource><PMID>{pmid}</PMID></CommentsCorrections>'
        for kind, cited, pmid in links
    )
    return f"<CommentsCorrectionsList>{inside}</CommentsCorrectionsList>"


@pytest.mark.parametrize(
    ("source", "year"),
    [
        ("Ode A, Bay C. J Foam. 2004 Dec-2005 Jan;1999(2):2001", 2004),
        ("J Foam (1985). 2004;3:1", 2004),
        ("Foam 2000. 2004 Jun 3. doi: 10.1/foam.2003", 2004),
        ("Foam 2004 May;1999:12", 2004),
        ("J Foam. In press", 2010),
    ],
)
def test_a_retraction_takes_the_year_of_its_earliest_notice(paper, source, year):
    found = paper(after=comments(("RetractionIn", "J Foam. 2010;1:1", 8), ("RetractionIn", source, 9)))
    assert (found["retracted"], found["retracted_year"], found["references"]) == (True, year, [])


def test_only_retractions_retract(paper):
    others = ("CommentIn", "ErratumIn", "ExpressionOfConcernIn", "PartialRetractionIn", "PartialRetractionOf")
    links = [(kind, "J Foam. 2010;1:1", 8) for kind in others]
    found = paper(after=comments(*links, ("RetractionOf", "", 3), ("RetractionOf", "Foam. doi: 10.1/x.", "")))
    assert (found["retracted"], found["retracted_year"], found["references"]) == (False, None, [])
    assert [(ids["pmid"], ids["doi"]) for ids in found["retracts"]] == [(3, None), (None, "10.1/x")]
    kinds = "<PublicationTypeList><PublicationType>Retracted Publication</PublicationType></PublicationTypeList>"
    assert paper(inside=kinds)["retracted"]


def test_a_book_has_no_journal_and_its_editors_are_no_authors(read):
    lists = [
        f'<AuthorList Type="{kind}">{author(name)}</AuthorList>'
        for kind, name in (("editors", "Ed A"), ("authors", "Ode A"))
    ]
    book = f"<Book><BookTitle>Foam</BookTitle><PubDate><Year>1993</Year></PubDate>{''.join(lists)}</Book>"
    document = f"<BookDocument><PMID>5</PMID>{book}<ReferenceList>{reference(2)}</ReferenceList></BookDocument>"
    (found,), _ = read(
        f"<PubmedBookArticleSet><PubmedBookArticle>{document}</PubmedBookArticle></PubmedBookArticleSet>", "papers"
    )
    assert (found["id"], found["title"], found["year"], found["journal"]) == ("PMID:5", "Foam", 1993, None)
    assert ([one["last_name"] for one in found["authors"]], found["references"][0]["pmid"]) == (["Ode"], 2)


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


@pytest.mark.parametrize("doctype", ['SYSTEM "{}"', '[<!ENTITY % more SYSTEM "{}"> %more;]'])
def test_a_dtd_is_not_read(read, tmp_path, doctype):
    dtd = tmp_path / "pubmed.dtd"
    dtd.write_text("<!this would stop a parser")
    text = pubmed(article(1)).replace("?>", f"?><!DOCTYPE PubmedArticleSet {doctype.format(dtd.as_uri())}>")
    assert len(read(text, "papers")[0]) == 1


def test_known_values_in_real_records(read, shared_data):
    folder = shared_data / "formats" / "pubmed-xml"
    rows, _ = read(folder / "rare-cases-pubmed21n1298.xml.gz", "papers")
    by_pmid = {row["pmid"]: row for row in rows}
    assert len(rows) == 95
    assert [row["version"] for row in rows if row["pmid"] == 30271887] == [1, 2, 3, 4]
    assert by_pmid[34092911]["year"] == by_pmid[33667200]["year"] == 2021
    assert sum(any(byline["is_group"] for byline in row["authors"]) for row in rows) == 6
    retracted = {row["pmid"]: row["retracted_year"] for row in rows if row["retracted"]}
    assert retracted == {27602157: 2021, 31031480: 2020, 32743968: 2021, 33104149: 2021}
    assert [ids["pmid"] for ids in by_pmid[34093767]["retracts"]] == [27602157]
    nested = by_pmid[32488523], by_pmid[33511793]
    assert [len(row["references"]) + row["references_without_id"] for row in nested] == [135, 155]
    assert sum(bool(row["references"]) for row in read(folder / "pubmedsample18n0001.xml.gz", "papers")[0]) == 19
    (book,), _ = read(folder / "efetch-33054145.xml", "papers")
    assert (book["year"], book["journal"], book["title"][:17]) == (2012, None, "FAQ: If the Yeast")


def test_unread_lists_take_no_record_or_line_with_them(read):
    empty, filled = '<KeywordList Owner="X"/>', '<KeywordList Owner="X">\n<Keyword>a</Keyword>\n</KeywordList>'
    records = [article(1, after=empty), article(2, after=filled)]
    assert [paper["pmid"] for paper in read(pubmed(*records), "papers")[0]] == [1, 2]
    with pytest.raises(InputFileError, match="line 7"):
        read(pubmed(*records, article("x")), "papers")
