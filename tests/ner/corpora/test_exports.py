"""Files as spreadsheets, PubMed and labelling tools export them."""

import pytest

from citewalk.errors import CitewalkWarning, InputFileError
from citewalk.ner.corpora import read_documents
from tests.ner.corpora import samples
from tests.ner.corpora.samples import mentioned


@pytest.fixture
def read(folder_of):
    return lambda content, name="data": list(read_documents(folder_of({name: content}) / name))


@pytest.mark.parametrize("name", ["batch.csv", "batch"])
@pytest.mark.parametrize(
    "content",
    [
        'pmid,title,abstract\n1,"""Foam"" genes","Fiz1, too."\n2,Two,\n',
        'pmid\ttitle\tabstract\n1\t"Foam" genes\tFiz1, too.\n2\tTwo\n',
        '\ufeffsep=;\r\nMy batch;;\r\nAbstract;PubMed ID;Title\r\nFiz1, too.;1;"""Foam"" genes"\r\n;;\r\n;2;Two\r\n',
        ',pmid,text\n0,1.0,"""Foam"" genes\nFiz1, too."\n,pmid,text\n1,2.0,Two\n',
    ],
)
def test_a_table_has_a_document_on_each_row(content, name, read):
    found = [(document.paper, document.text) for document in read(content, name)]
    assert found == [("PMID:1", '"Foam" genes\nFiz1, too.'), ("PMID:2", "Two")]


def test_pubmeds_csv_gives_authors_and_year(read):
    (one,) = read('PMID,Title,Authors,First Author,Publication Year\n"1","Foam","Ash B, Elm C.","Ash B","2004"\n')
    assert (one.text, list(one.authors), one.year) == ("Foam", ["Ash B", "Elm C"], 2004)


def test_prose_that_lists_the_headings_is_no_table(read):
    assert len(read("Title, abstract, and keywords were searched.\nFiz1 was found.\nSo was Fiz2.\n")) == 1


def test_a_table_beside_labelled_files_is_passed_over(folder_of):
    with pytest.warns(CitewalkWarning, match="beside labelled"):
        assert len(list(read_documents(folder_of(samples.STANDOFF | {"papers.csv": "pmid,title\n1,Foam\n"})))) == 1


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "pmid,title\n1,Foam, fizz\n", "3 cells"),
        ("a.csv", 'pmid,title\n1,"Foam\n2,Fizz\n', "close each quoted cell"),
        ("a.csv", "1,Foam\n2,Fizz\n", "add a header"),
    ],
)
def test_exports_that_are_refused(name, content, cause, read):
    with pytest.raises(InputFileError, match=cause):
        read(content, name)


def test_a_medline_export_gives_titles_and_abstracts(read):
    text = "\nPMID- 1\nDP  - 2001 Mar\nTI  - Foam\nAB  - Fiz1\n      foams.\nAU  - Roe A\nMH  - Suds\n"
    (document,) = read(text, "a.nbib")
    assert (document.paper, document.year, list(document.authors)) == ("PMID:1", 2001, ["Roe A"])
    assert [document.text[part.start : part.end] for part in document.sections] == ["Foam", "Fiz1 foams."]


@pytest.mark.parametrize(("label", "expected"), [('[[0, 4, "Gene"]]', [(0, 4, "Gene")]), ('["yes"]', []), ("1", [])])
def test_doccano_labels_are_mentions_unless_they_class_the_text(label, expected, read):
    assert [one[:3] for one in read(f'{{"text": "Fiz1 foams", "label": {label}}}')[0].mentions] == expected


@pytest.mark.parametrize("row", ["{0}\t{1}\t{2}", "{0}\t{2}\t{1}"])
def test_the_column_with_more_mentions_is_read(row, read):
    rows = [("Fiz1", "B-Gene", "O"), ("foam", "B-Gene", "B-Stuff"), ("kinase", "I-Gene", "O")]
    assert mentioned(read("\n".join(row.format(*cells) for cells in rows))) == ["Fiz1", "foam kinase"]


@pytest.mark.parametrize("tag", ["B-Gene", "Gene"])
def test_a_conll_header_is_passed_over(tag, read):
    (document,) = read(f"Word\tTag\nFiz1\t{tag}\nfoams\tO\n")
    assert (document.text, mentioned([document])) == ("Fiz1 foams", ["Fiz1"])


@pytest.mark.parametrize(
    "content",
    [
        "1|t|Foam\n1\t0\t4\tFoam\tDisease\t-1\n",
        "<collection><document><id>1</id><passage><offset>0</offset><text>Foam</text><annotation>"
        '<infon key="type">Disease</infon><infon key="MESH">-1</infon><location offset="0" length="4"/>'
        "<text>Foam</text></annotation></passage></document></collection>",
    ],
)
def test_minus_one_is_no_identifier(content, read):
    assert [mention.identifier for mention in read(content)[0].mentions] == [None]
