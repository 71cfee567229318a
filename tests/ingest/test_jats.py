import io

import pytest

from citewalk.ingest import jats
from citewalk.ingest.records import Byline, FormatError
from citewalk.ingest.sources import listed

ARTICLE = """<article{namespace}><front>
<journal-meta><journal-title-group><journal-title>J Inv</journal-title></journal-title-group></journal-meta>
<article-meta>
<article-id pub-id-type="doi">10.1/own</article-id><article-id pub-id-type="pmc">123</article-id>
<title-group><article-title>On <italic>ABC1</italic>
  and others</article-title></title-group>
<contrib-group>
<contrib contrib-type="author"><contrib-id>https://orcid.org/0000-0001-0000-000X</contrib-id>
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
    return list(jats.read(io.BytesIO(text.encode())))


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
        Byline("van Roe", "AB", None, "Ann-Bea", "0000-0001-0000-000X", ["Lab, Town"], False),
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


def test_every_real_article_has_an_id_and_a_title(shared_data):
    articles = []
    with listed(shared_data / "formats" / "jats") as listing:
        for file in listing.files:
            with file.opened() as opened:
                assert jats.recognises(opened.head)
                articles += jats.read(opened.stream)
    assert len(articles) == 48
    assert all(article.paper.id and article.passages[0][0] == "title" for article in articles)
