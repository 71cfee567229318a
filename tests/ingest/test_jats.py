import io

import polars as pl
import pytest

from citewalk.graph.papers import current_papers
from citewalk.ingest import jats, jats_records
from citewalk.ingest.records import Byline, Deletion, FormatError, Ids, Paper, Section, Skip
from citewalk.ingest.sources import listed
from citewalk.ingest.tables import to_table

ARTICLE = """<article{namespace}><front>
<journal-meta><journal-title-group><journal-title>J Inv</journal-title></journal-title-group></journal-meta>
<article-meta>
<article-id pub-id-type="doi">10.1/own</article-id><article-id pub-id-type="pmc">123</article-id>
<title-group><article-title>On <italic>ABC1</italic>
  and others</article-title></title-group>
<contrib-group>
<contrib contrib-type="author"><contrib-id>https://orcid.org/0000-0002-1825-002X</contrib-id>
<name><surname>van Roe</surname><given-names>Ann-Bea</given-names></name><xref ref-type="aff" rid="a"/></contrib>
<contrib contrib-type="author"><collab>The Group<contrib-group><contrib><name><surname>Member</surname></name>
</contrib></contrib-group></collab></contrib>
<contrib contrib-type="editor"><name><surname>Editor</surname></name></contrib>
</contrib-group><aff id="a"><label>1</label><institution>Lab</institution>, Town</aff>
<pub-date pub-type="epub"><year>2000</year></pub-date><pub-date pub-type="ppub"><year>2001</year></pub-date>
<abstract abstract-type="summary"><p>For all.</p></abstract>
<abstract><sec><title>Aim</title><p>To see.</p></sec><sec><title>Result</title><p>Seen.</p></sec></abstract>
</article-meta></front>
<body><sec><title>Results</title>
<p>Before <fig><caption><title>A gel.</title><p>Lanes.</p></caption></fig>after<tex-math>x^2</tex-math>.</p>
<table-wrap><caption><p>Strains.</p></caption><table><tr><td><p>cell</p></td></tr></table></table-wrap></sec></body>
<back><ref-list><ref><pub-id pub-id-type="doi">10.1/a</pub-id><pub-id pub-id-type="pmid">47</pub-id></ref>
<ref><pub-id pub-id-type="doi">10.1/b</pub-id></ref><ref>No id</ref></ref-list></back>
<floats-group><fig><caption><p>Last.</p></caption></fig></floats-group>
<sub-article><body><p>A review.</p></body></sub-article></article>"""
PLAIN = ARTICLE.format(namespace="")


def read(text):
    assert jats.recognises(text)
    return [one._replace(line=None) for one in jats.read(io.BytesIO(text.encode()))]


def test_the_record_has_the_articles_own_ids_byline_and_references():
    paper = read(PLAIN)[0].paper
    assert (paper.id, paper.pmid, paper.doi, paper.year, paper.journal) == (
        "PMC:PMC123",
        None,
        "10.1/own",
        2001,
        "J Inv",
    )
    assert paper.abstract == "Aim: To see.\nResult: Seen."
    assert [next(filter(None, ids)) for ids in paper.references] == [47, "10.1/b"]
    assert paper.authors == [
        Byline("van Roe", "AB", None, "Ann-Bea", "0000-0002-1825-002X", ["Lab, Town"], False),
        Byline("The Group", None, None, None, None, [], True),
    ]


def test_passages_come_in_reading_order_and_a_figure_cuts_no_sentence():
    assert read(PLAIN)[0].passages == [
        ("title", "On ABC1 and others"),
        *[("abstract", text) for text in ("Aim", "To see.", "Result", "Seen.", "For all.")],
        ("body", "Results"),
        ("body", "Before after."),
        *[("caption", text) for text in ("A gel.", "Lanes.", "Strains.", "Last.")],
    ]


def test_sets_and_envelopes_give_the_same_articles():
    spaced = ARTICLE.format(namespace=' xmlns="https://jats.invalid/ns"')
    assert read(f"<pmc-articleset>{PLAIN}{PLAIN}</pmc-articleset>") == read(PLAIN) * 2
    assert jats.recognises(bulk := f"<articles>{PLAIN}{PLAIN}</articles>")
    assert read(bulk) == read(PLAIN) * 2
    assert read(f'<OAI-PMH xmlns="urn:oai"><record><metadata>{spaced}</metadata></record></OAI-PMH>') == read(PLAIN)


def test_named_characters_are_read_and_no_entity_is_loaded(tmp_path):
    (tmp_path / "other").write_text("loaded")
    doctype = f'<!DOCTYPE article SYSTEM "absent.dtd" [<!ENTITY other SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    (article,) = read(doctype + "<article><body><p>TNF&alpha; &other;</p></body></article>")
    assert article.passages == [("body", "TNF\N{GREEK SMALL LETTER ALPHA} &other;")]


def test_an_article_without_a_body_says_so_and_a_cut_one_is_refused():
    assert not read("<article><front/></article>")[0].has_body
    with pytest.raises(FormatError, match="XML is broken"):
        read(PLAIN[:-30])


def test_real_articles_have_their_known_values(shared_data):
    articles = []
    with listed(shared_data / "formats" / "jats") as listing:
        for file in listing.files:
            with file.opened() as opened:
                assert jats.recognises(opened.head)
                articles += jats.read(opened.stream)
    assert len(articles) == 48
    assert all(article.paper.id and article.passages[0][0] == "title" for article in articles)
    papers = {article.paper.doi: article.paper for article in articles}
    assert sum(not paper.sections for paper in papers.values()) == 2
    plain = papers["10.1186/1471-2180-11-174"]
    assert (len(plain.references) + plain.references_without_id, sum(bool(one.pmid) for one in plain.references)) == (
        64,
        56,
    )
    assert sum(section.title.startswith("Figure") for section in plain.sections if section.kind == "caption") == 4
    assert papers["10.1371/journal.ppat.1005207"].retracts == [Ids(None, None, "10.1371/journal.ppat.1003435")]


OWN_ID = '<article-id pub-id-type="pmid">1</article-id>'


def article(meta="", body="<body><p>Text.</p></body>", kind="research-article", own=OWN_ID):
    opening = f'<article xmlns:xlink="http://www.w3.org/1999/xlink" article-type="{kind}">'
    return f"{opening}<front><article-meta>{own}{meta}</article-meta></front>{body}</article>"


def records(text):
    assert jats_records.recognises(text)
    return list(jats_records.read(io.BytesIO(text.encode()), text))


def paper_of(*parts, **named):
    return records(article(*parts, **named))[0]


def person(name, inside="", attributes='contrib-type="author"'):
    return f"<contrib {attributes}><name><surname>{name}</surname></name>{inside}</contrib>"


def authors(*entries, attributes=""):
    return f"<contrib-group {attributes}>{''.join(entries)}</contrib-group>"


def test_sections_come_in_reading_order_with_a_line_for_each_paragraph():
    body = """<body><p>Opening.</p><sec><label>1</label><title>Results</title>
    <sec><title>Foam</title><p>One.</p><fig><label>Fig 1</label><caption><title>A gel.</title></caption></fig>
    <p>Two <list><title>Kinds</title><list-item><p>Wet</p></list-item></list></p></sec></sec></body>
    <back><ack><p>Thanks.</p></ack><sec><title>Files</title><supplementary-material><label>File 1</label>
    <media><caption><p>Strains.</p></caption></media></supplementary-material></sec></back>
    <sub-article><body><p>A review.</p></body></sub-article>"""
    assert paper_of(body=body).sections == [
        Section("body", None, "Opening."),
        Section("body", "Results", ""),
        Section("body", "Foam", "One.\nTwo\nKinds\nWet"),
        Section("caption", "Fig 1 A gel.", ""),
        Section("caption", "File 1", "Strains."),
    ]


def test_label_and_caption_are_optional_and_all_caption_text_is_kept():
    body = """<body><p>Text.</p><fig><graphic/></fig><fig><label>Fig 2</label></fig>
    <fig><caption><p>(<bold>A</bold>) <italic>FIZ1</italic> cells.</p><p>(B) Foam.</p></caption></fig>
    <table-wrap><caption><bold>Bare</bold> text.</caption><table-wrap-foot><fn><p>Note.</p></fn></table-wrap-foot>
    </table-wrap></body>"""
    assert paper_of(body=body).sections[1:] == [
        Section("caption", "Fig 2", ""),
        Section("caption", None, "(A) FIZ1 cells.\n(B) Foam."),
        Section("caption", None, "Bare text.\nNote."),
    ]


@pytest.mark.parametrize(
    "body", ["", "<body/>", "<body><supplementary-material><label>Scan</label></supplementary-material></body>"]
)
def test_an_article_without_full_text_keeps_its_metadata_and_is_reported(body):
    paper, skip = records(article(authors(person("Roe")), body))
    assert (paper.id, len(paper.authors), paper.sections) == ("PMID:1", 1, [])
    assert (skip.table, "no full text" in skip.reason) == ("sections", True)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"pmc": "7"}, "PMC:PMC7"),
        ({"doi": "10.1/a", "pmcid": "PMC7"}, "PMC:PMC7"),
        ({"pmcaid": "8", "pmcid-ver": "PMC7.2"}, "PMC:PMC7"),
        ({"pmcid": "7", "pmid": "3"}, "PMID:3"),
        ({"pmid": "0", "doi": "https://doi.org/10.1/a"}, "DOI:10.1/a"),
        ({"publisher-id": "7"}, None),
    ],
)
def test_own_ids_from_any_supplier(given, expected):
    own = "".join(f'<article-id pub-id-type="{kind}">{value}</article-id>' for kind, value in given.items())
    related = '<related-article><pub-id pub-id-type="pmid">9</pub-id></related-article>'
    body = f"<body><p>Text.</p></body><sub-article><front-stub>{OWN_ID}</front-stub></sub-article>"
    (found,) = records(article(related, body, own=own))
    assert found.id == expected if expected else found == Skip("papers", "the article has no PMID, PMC id or DOI", 1)


def test_the_year_is_that_of_one_date():
    online = '<pub-date date-type="pub" publication-format="electronic"><day>31</day><year>2010</year></pub-date>'
    printed = '<pub-date date-type="pub" publication-format="print"><month>9</month><year>2011</year></pub-date>'
    released = '<pub-date pub-type="pmc-release"><year>2012</year></pub-date>'
    assert [paper_of(dates).year for dates in (online + printed + released, released + online, "")] == [
        2011,
        2010,
        None,
    ]


def test_the_title_has_its_subtitle_and_no_footnote():
    group = "<title-group><article-title>Foam<xref>*</xref></article-title><subtitle>a review</subtitle></title-group>"
    assert paper_of(group).title == "Foam: a review"


def test_references_are_known_by_ids_in_any_place_and_the_rest_are_counted():
    cited = [
        '<citation><pub-id pub-id-type="pmid">2</pub-id><pub-id pub-id-type="pmcid">5</pub-id></citation>',
        '<mixed-citation>Roe. <object-id pub-id-type="pmid">3</object-id></mixed-citation>',
        '<citation><ext-link ext-link-type="pubmed" xlink:href="4">PubMed</ext-link></citation>',
        '<citation><ext-link ext-link-type="uri" xlink:href="http://dx.doi.org/10.1/a%3Cb">link</ext-link></citation>',
        "<mixed-citation>Roe (doi:10.1000/c(1)). PMID: 6.</mixed-citation>",
        "<mixed-citation>10.1000/d.</mixed-citation><mixed-citation>Foam</mixed-citation>",
        "<mixed-citation>Fizz</mixed-citation><element-citation><uri>https://doi.org/10.1/e</uri></element-citation>",
        "<mixed-citation><uri>https://press.invalid/10.1000/f/full</uri></mixed-citation>",
        '<citation><pub-id pub-id-type="pmid">3</pub-id></citation>',
    ]
    nested = "".join(f"<ref-list><ref>{one}</ref>" for one in cited) + "</ref-list>" * len(cited)
    paper = paper_of(body=f"<back>{nested}</back>")
    assert paper.references == [
        *(Ids(2, "PMC5", None), Ids(3, None, None), Ids(4, None, None), Ids(None, None, "10.1/a<b")),
        *(Ids(6, None, "10.1000/c(1)"), Ids(None, None, "10.1000/d"), Ids(None, None, "10.1/e")),
    ]
    assert paper.references_without_id == 2


@pytest.mark.parametrize(
    ("kind", "relation", "retracted", "retracts"),
    [
        ("retraction", "retracted-article", False, [Ids(None, "PMC7", None)]),
        ("research-article", "retraction-forward", True, []),
        ("partial-retraction", "retracted-article", False, []),
        ("correction", "corrected-article", False, []),
    ],
)
def test_retractions_are_told_from_either_side(kind, relation, retracted, retracts):
    link = f'<related-article related-article-type="{relation}" ext-link-type="pmc" xlink:href="PMC7"/>'
    paper = paper_of(link, kind=kind)
    assert (paper.retracted, paper.retracts) == (retracted, retracts)


def test_a_stamped_title_marks_the_paper_but_not_its_notice():
    title = "<title-group><article-title>RETRACTED: Foam</article-title></title-group>"
    assert (paper_of(title).retracted, paper_of(title, kind="retraction").retracted) == (True, False)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "<name><surname>Roe</surname><given-names>Al B.</given-names><suffix>III</suffix></name>",
            ("Roe", "AB", "3rd"),
        ),
        (
            "<name><surname>Roe, Jr.</surname><given-names>AB</given-names><suffix>MD</suffix></name>",
            ("Roe", "AB", "Jr"),
        ),
        ('<name><surname>Roe</surname><given-names initials="ABC">Al</given-names></name>', ("Roe", "ABC", None)),
        ("<name><given-names>Roe</given-names></name>", ("Roe", None, None)),
        ("<string-name>Ann B. van der Roe Jr</string-name>", ("van der Roe", "AB", "Jr")),
        ("<string-name>de Roe, Ann</string-name>", ("de Roe", "A", None)),
        ("<string-name>Roe AB</string-name>", ("Roe", "AB", None)),
        (
            "<name-alternatives><name><surname>\u6797</surname></name>"
            "<string-name>An Lin</string-name></name-alternatives>",
            ("Lin", "A", None),
        ),
    ],
)
def test_names_read_as_in_pubmed(name, expected):
    assert [one[:3] for one in paper_of(authors(f"<contrib>{name}</contrib>")).authors] == [expected]


def test_only_an_orcid_with_its_check_digit_is_kept():
    held = ['<contrib-id contrib-id-type="orcid">0000-0002-1825-0020</contrib-id>']
    held += ['<contrib-id contrib-id-type="isni">0000-0002-1825-002X</contrib-id>']
    held += ['<uri xlink:href="http://orcid.org/0000-0002-1825-002X"/>']
    found = paper_of(authors(*(person("Roe", one) for one in held))).authors
    assert [one.orcid for one in found] == [None, None, "0000-0002-1825-002X"]


def test_a_groups_members_are_not_in_the_byline():
    group = '<contrib><collab id="g">for the <italic>Foam</italic> Team<xref>*</xref></collab></contrib>'
    meta = authors(
        person("Roe", '<xref rid="g"/>'), group, person("Doe"), "<on-behalf-of>on behalf of FIZZ</on-behalf-of>"
    )
    meta += authors(person("Pointing", attributes='contrib-type="author" rid="g"'))
    meta += authors(person("Listed"), attributes='content-type="collab-list"')
    meta += authors(person("Marked", attributes='contrib-type="author non-byline"'))
    found = [(one.last_name, one.is_group) for one in paper_of(meta).authors]
    assert found == [("Roe", False), ("Foam Team", True), ("Doe", False), ("FIZZ", True)]


def linked(name, key, mark=""):
    return person(name, f'<xref ref-type="aff" rid="{key}">{mark}</xref>')


@pytest.mark.parametrize(
    ("meta", "expected"),
    [
        (authors(person("A"), person("B")) + "<aff><label>1</label>X</aff>", [["X"], ["X"]]),
        (authors(person("A"), "<aff>X</aff><aff>Y</aff>", person("B"), "<aff>Z</aff>"), [["X", "Y"], ["Z"]]),
        (authors(linked("A", "x y"), person("B")) + '<aff id="x">X</aff><aff id="y">Y</aff>', [["X", "Y"], []]),
        (
            authors(person("A", "<aff>X</aff>"), person("B", attributes='rid="y"')) + '<aff id="y">Y</aff>',
            [["X"], ["Y"]],
        ),
        (
            authors(linked("A", "x", "2"), linked("B", "x", "1,2"))
            + '<aff id="x"><sup>1</sup>5<sup>th</sup> St, and <sup>2</sup>Y</aff>',
            [["Y"], ["5th St", "Y"]],
        ),
        (authors(linked("A", "", "b"), person("B")) + "<aff><sup>a</sup>X</aff><aff><sup>b</sup>Y</aff>", [["Y"], []]),
        (authors(person("A")) + authors(person("E", attributes='contrib-type="editor"'), "<aff>X</aff>"), [[]]),
        (
            authors(linked("A", "x"))
            + '<aff-alternatives id="x"><aff><institution-wrap><institution-id>9</institution-id>'
            "<institution>X</institution></institution-wrap><country>Y</country></aff><aff>Z</aff></aff-alternatives>",
            [["X, Y"]],
        ),
    ],
)
def test_affiliations_in_each_layout(meta, expected):
    assert [one.affiliations for one in paper_of(meta).authors] == expected


def test_errors_and_withdrawals_in_an_answer_are_reported():
    error = '<error id="9">No such PMC id: 9</error>'
    assert [type(one) for one in records(f"<pmc-articleset>{error}{article()}</pmc-articleset>")] == [Skip, Paper]
    (skip,) = records('<OAI-PMH xmlns="urn:oai"><record><header status="deleted"/></record></OAI-PMH>')
    assert "withdrawn" in skip.reason


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ('<pmc-articleset><error id="9">No such id</error></pmc-articleset>', "No such id.*not PMIDs"),
        ('<pmc-articleset><Reply Id="9" error="Closed"/></pmc-articleset>', "Closed"),
        ('<OAI-PMH xmlns="urn:oai"><error code="idDoesNotExist"/></OAI-PMH>', "idDoesNotExist"),
        ("<pmc-articleset> </pmc-articleset>", "no JATS article"),
    ],
)
def test_an_answer_without_an_article_is_refused(answer, cause):
    with pytest.raises(FormatError, match=cause):
        records(answer)


def test_a_later_pmc_version_wins_but_never_over_pubmed():
    def version(number, text):
        return paper_of(
            f'<article-id pub-id-type="pmcid-ver">PMC7.{number}</article-id>', f"<body><p>{text}</p></body>"
        )

    versions = to_table(Paper, [version(10, "New"), version(2, "Old and longer")._replace(title="Old")], "pmc")
    newest = to_table(Paper, [version(11, "Newest")._replace(title="PMC's")], "pmc")
    undated = to_table(Paper, [paper_of()._replace(version=1, title="PubMed's", sections=[])], "pubmed")

    def current(*tables, deleted=()):
        deletions = to_table(Deletion, deleted, "pubmed")
        table = current_papers(pl.concat(tables), deletions).table
        return [(row["title"], row["sections"][0]["text"]) for row in table.to_dicts()]

    assert current(versions) == [(None, "New")]
    assert current(versions, newest, undated) == [("PubMed's", "Newest")]
    assert current(versions, deleted=[Deletion("PMID:1", 1, 20200101)]) == []
