import csv
import io
import json
import random

import pytest
from bioc import biocxml, pubtator
from lxml import html

from citewalk.errors import CitewalkWarning, OptionError
from citewalk.ner.corpora import read_documents
from citewalk.ner.writers import FORMATS, write_documents
from citewalk.text.document import Document, Mention, Section, joined

READABLE = ["jsonl", "pubtator", "bioc", "conll"]
PAPER = Document(
    "PMID:47",
    *joined([("title", "Abc1p binds ste99Δ"), ("abstract", "The β-Xyz kinase is odd. So is Abc1.")]),
    mentions=[
        Mention(0, 4, "Gene", 0.9731, "SGD:1"),
        Mention(23, 35, "Family name", 0.5),
        Mention(50, 54, "Gene", 1.0),
    ],
    authors=["Doe J", "van Roe AB"],
    year=2001,
    paper="PMID:47",
)
WORDS = ["Abc1", "é", "😀", "<b>", "&amp;", '"', "|t|", "#", "=1", "O", ".", "-DOCSTART-", "]]>", "\\", "\ud800", "%20"]
GAPS = ["", " ", " ", "  ", "\n", "\n\n", "\r\n", "\t", "\0", "\x0c", "\x85", "\u2028", "\xa0"]


def written(documents, form):
    stream = io.StringIO()
    write_documents(iter(documents), form, stream)
    return stream.getvalue()


def read_back(documents, form, folder):
    (folder / "out").write_bytes(written(documents, form).encode())
    return list(read_documents(folder / "out"))


def awkward(rng, number):
    text, spans = rng.choice(GAPS), []
    for word in rng.choices(WORDS, k=rng.randrange(12)):
        spans.append((len(text), len(text) + len(word)))
        text += word + rng.choice(GAPS)
    pairs = [(first[0], rng.choice([first, second])[1]) for first, second in zip(spans[::2], spans[1::2], strict=False)]
    mentions = [
        Mention(*pair, rng.choice(["Gene", "a:b c", "<O>"]), rng.choice([None, 0.0, 0.25]), rng.choice([None, "x y%"]))
        for pair in pairs
        if rng.random() < 0.7
    ]
    sections = [Section(rng.choice(["title", "caption"]), *span) for span in spans if rng.random() < 0.3]
    return Document(f"doc <{number}>", text, sections, mentions)


@pytest.mark.parametrize("form", READABLE)
@pytest.mark.parametrize("seed", range(5))
def test_awkward_text_reads_back_with_the_same_mentions(form, seed, tmp_path):
    rng = random.Random(seed)
    documents = [awkward(rng, number) for number in range(100)]
    again = read_back(documents, form, tmp_path)
    assert [(one.id, one.mentions) for one in again] == [(one.id, one.mentions) for one in documents]


@pytest.mark.parametrize("form", ["jsonl", "bioc"])
def test_everything_about_a_paper_reads_back(form, tmp_path):
    (again,) = read_back([PAPER], form, tmp_path)
    assert again._replace(alternatives=()) == PAPER


@pytest.mark.parametrize("form", ["jsonl", "pubtator", "bioc"])
def test_nested_mentions_read_back(form, tmp_path):
    nested = PAPER._replace(mentions=[Mention(0, 4, "Gene"), Mention(0, 26, "Gene"), Mention(6, 30, "Other")])
    assert read_back([nested], form, tmp_path)[0].mentions == nested.mentions


def test_conll_cuts_tokens_at_mentions_and_counts_what_overlaps():
    document = Document("d", "Abc1p acts. It does", mentions=[Mention(0, 4, "Gene", 0.5), Mention(1, 3, "Gene")])
    with pytest.warns(CitewalkWarning, match="1 were left out"):
        lines = written([document], "conll").split("\n")
    assert lines[2:4] == ["Abc1\t0\t4\t-\t0.5000\tB-Gene", "p\t4\t5\t-\t-\tO"]
    assert [line.split("\t")[0] for line in lines[4:]] == ["acts", ".", "", "It", "does", "", ""]


def test_the_bioc_library_reads_our_bioc_and_pubtator():
    (document,) = biocxml.loads(written([PAPER], "bioc")).documents
    annotations = [annotation for passage in document.passages for annotation in passage.annotations]
    assert [(one.total_span.offset, one.total_span.end) for one in annotations] == [one[:2] for one in PAPER.mentions]
    (document,) = pubtator.loads(written([PAPER], "pubtator"))
    assert (document.pmid, document.title) == ("47", "Abc1p binds ste99Δ")
    assert [one.text for one in document.annotations] == ["Abc1", "β-Xyz kinase", "Abc1"]


def test_json_lines_hold_no_line_break_of_any_kind():
    (line,) = written([Document("d", "a\u2028b\x85c\n")], "jsonl").splitlines()
    assert json.loads(line)["text"] == "a\u2028b\x85c\n"


def test_the_table_has_a_line_a_mention_and_no_formulas():
    lines = written([Document("@d", "=A1\t+\nB", mentions=[Mention(0, 7, "Gene", 0.5)])], "tsv").splitlines()
    (row,) = csv.DictReader(lines, delimiter="\t")
    assert list(row.values()) == ["'@d", "0", "7", "'=A1 + B", "Gene", "0.5000", ""]


def test_the_page_keeps_text_as_text():
    markup = '"><script>alert(1)</script>'
    mentions = [Mention(0, 12, markup, 0.5, markup), Mention(4, 20, "Gene")]
    page = html.fromstring(written([Document(markup, markup, mentions=mentions, authors=[markup])], "html"))
    assert not page.xpath("//script")
    assert page.xpath("string(//p[@class='body'])") == markup
    assert "".join(page.xpath("//mark/text()")) == markup[:20]
    assert page.xpath("string(//meta[@http-equiv]/@content)").startswith("default-src 'none'")
    assert page.xpath("string(//h1)") == "2 mentions in 1 document"


@pytest.mark.parametrize("form", FORMATS)
def test_no_documents_and_awkward_ones_can_be_written(form):
    rng = random.Random(0)
    for documents in ([], [Document("", "")], [awkward(rng, number) for number in range(50)]):
        written(documents, form).encode()


@pytest.mark.parametrize("form", FORMATS)
def test_writing_begins_before_the_documents_end(form):
    stream = io.StringIO()

    def documents():
        yield Document("long", "Abcdefghijklmno " * 40_000, mentions=[Mention(0, 3, "Gene")])
        assert "Abc" in stream.getvalue()

    write_documents(documents(), form, stream)


def test_an_unknown_format_is_refused():
    with pytest.raises(OptionError, match="choose from jsonl"):
        written([], "docx")
