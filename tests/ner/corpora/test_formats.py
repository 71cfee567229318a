import gzip

import pytest

from citewalk import demo
from citewalk.errors import CitewalkWarning, InputFileError
from citewalk.ner.corpora import read_documents
from tests.ner.corpora import samples
from tests.ner.corpora.samples import ABSTRACT, CORPORA, MENTIONED, TITLE, mentioned, sections_of


@pytest.fixture
def read(folder_of):
    """Reads the first of some files, or one text."""

    def read(files):
        files = files if isinstance(files, dict) else {"data": files}
        return list(read_documents(folder_of(files) / next(iter(files))))

    return read


@pytest.mark.parametrize("form", CORPORA)
def test_every_format_gives_the_same_text_and_mentions(form, folder_of):
    documents = list(read_documents(folder_of(CORPORA[form])))
    assert mentioned(documents) == MENTIONED
    assert [text for document in documents for _, text in sections_of(document)] == [TITLE, ABSTRACT]
    assert {document.paper for document in documents} == {None if form in ("conll", "genia-terms") else "PMID:47"}


@pytest.mark.parametrize("form", CORPORA)
@pytest.mark.parametrize(
    "saved", [lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda t: gzip.compress(t.encode())]
)
def test_windows_files_and_gzip_change_nothing(form, saved, folder_of):
    expected = list(read_documents(folder_of(CORPORA[form])))
    assert list(read_documents(folder_of({name: saved(text) for name, text in CORPORA[form].items()}))) == expected


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("B-X I-X B-X O I-Y", ["a b", "c", "e"]),
        ("I-X I-X B-X I-Y O", ["a b", "c", "d"]),
        ("B-X E-X S-X S-X O", ["a b", "c", "d"]),
        ("B-X I-X L-X U-X I-X", ["a b c", "d", "e"]),
        ("O O X1 X1 O", ["c d"]),
        ("O B I O O", ["b c"]),
    ],
)
@pytest.mark.parametrize("row", ["{1}\t{2}", "{1}   {2} ", "{0}\t{1}\t{2}\t-", "{1} NN B-NP {2}"])
def test_conll_schemes_and_columns(tags, expected, row, read):
    lines = [row.format(number, *cells) for number, cells in enumerate(zip("abcde", tags.split(), strict=True), 1)]
    documents = read("# a comment\n" + "\n".join(lines) + "\n\n\n" + "\n".join(lines))
    assert [document.text for document in documents] == ["a b c d e"] * 2
    assert mentioned(documents) == expected * 2


@pytest.mark.parametrize("mark", ["-DOCSTART- O\n\n", "# newdoc id = x\n", "###MEDLINE:1\n\n"])
def test_conll_marks_gather_sentences_and_a_hash_is_a_token(mark, read):
    assert [one.text for one in read(f"{mark}# O\na B-X\n\nb O\n\n{mark}c O\n")] == ["# a\nb", "c"]


def test_standoff_identifiers_discontinuous_mentions_and_either_count_of_line_ends(read):
    assert [mention.identifier for mention in read(samples.STANDOFF)[0].mentions] == ["SGD:9", None]
    assert mentioned(read({"a.txt": "Abc1 and 2", "a.ann": "T1\tGene 0 3;9 10\tAbc 2\n"})) == ["Abc1 and 2"]
    assert mentioned(read({"a.ann": "T1\tGene 3 7\tAbc1\n", "a.txt": "a\r\nAbc1"})) == ["Abc1"]


def test_a_standoff_name_tells_the_section_and_a_number_is_no_pmid(read, folder_of):
    (caption,) = read({"PMC-5-07-Caption-Figure_1.txt": "A gel.", "PMC-5-07-Caption-Figure_1.a1": ""})
    assert (caption.paper, sections_of(caption)) == ("PMC:PMC5", [("caption", "A gel.")])
    files = {"standoff/train/9001.txt": "a", "standoff/train/9001.ann": ""}
    assert read(files)[0].paper is None
    assert read(files | {"conversion/MUID-PMID-map.txt": "9001\t47\n"})[0].paper == "PMID:47"


def test_bc2gm_has_alternatives_and_titles(read):
    title, sentence = read(samples.BC2GM)
    assert [sentence.text_of(other) for other in sentence.alternatives] == ["Xyz"]
    assert (title.sections[0].kind, title.mentions[0].label) == ("title", "GENE")


def test_bioc_in_bytes_with_identifiers_as_types_and_a_byline(read):
    front = '<infon key="name_0">surname:van Roe;given-names:Ann Bea</infon><infon key="year">2001</infon><offset>0'
    text = samples.BIOC.replace('offset="2"', 'offset="3"').replace(">12<", ">13<").replace('"16"', '"17"')
    (document,) = read(text.replace("Gene", "Uniprot:P1", 1).replace("Gene", "protein:Xyz").replace("<offset>0", front))
    assert mentioned([document]) == MENTIONED
    assert [(one.label, one.identifier) for one in document.mentions] == [("Uniprot", "Uniprot:P1"), ("protein", None)]
    assert (document.authors, document.year) == (["van Roe AB"], 2001)


def test_papers_have_authors_years_and_sections(read):
    assert read(samples.JSONL)[0][-3:] == (["Doe J"], 2001, "PMID:47")
    paper = next(read_documents(demo.FOLDER / "invented-pubmed.xml"))
    assert paper.id == paper.paper
    assert all((paper.authors, paper.year, paper.sections[0].kind == "title"))
    assert read("<article><body><p>Words.</p></body></article>")[0][:2] == ("data:1", "Words.")


def test_wrapped_lines_stay_together_and_titles_and_long_lines_stand_apart(read):
    wrapped = "This paragraph is wrapped by hand, and names\nAbc1 at the start of a line, which does not\nend it."
    long = "This line goes on" + " and on" * 30
    (document,) = read(f"A title\n{wrapped}\n\n{long}\n{long}\n")
    assert sections_of(document) == [("title", "A title"), ("body", wrapped), ("body", long), ("body", long)]


@pytest.mark.parametrize("unit", ["One paragraph.\n\n", "One line\n", "Word ", "x"])
def test_a_very_long_text_comes_in_parts_that_lose_nothing(unit, read):
    text = unit.replace("One", "One " * 100) * (2_500_000 // len(unit.replace("One", "One " * 100)))
    parts = read(text)
    assert [part.id for part in parts] == ["data", "data#2", "data#3"]
    assert "".join(part.text for part in parts) == text


@pytest.mark.parametrize(
    "text",
    [
        "O\n",
        "Blood group O is common.\n",
        "We saw\nB-cell growth\nin I-cell disease.\n",
        "<1% did",
        "Growth of B-cells",
    ],
)
def test_prose_that_looks_a_little_like_labels_is_prose(text, read):
    assert [document.text for document in read(text)] == [text]


def test_the_odd_bad_offset_is_mended_or_left_out_and_counted(read):
    extra = "47\t17\t20\tXyz\tGene\n47\t0\t4\tgone\tGene\n"
    with pytest.warns(CitewalkWarning, match=r"offsets: 2, of which 1 .* 1 left out .*line 6"):
        assert mentioned(read(samples.PUBTATOR + extra)) == ["Abc1", "Xyz", "Xyz kinase"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (samples.PUBTATOR.replace("|t|", "|t|A "), r"data, line 3: the offsets 2 to 6 give .* 2 of 2"),
        (samples.STANDOFF | {"PMID-47.txt": "Other."}, r"47.ann, line 1: .* no span of a text of 6"),
        (samples.BC2GM | {"GENE.eval": "BC2GM1|2 6|Abc1\n"}, r"GENE.eval, line 1: the offsets"),
        (samples.BC2GM | {"GENE.eval": "BC2GM1 2 6\n"}, r"GENE.eval, line 1: this is no BC2GM mention"),
        (samples.BC2GM | {"GENE.eval": "other|2 6|Abc1\n"}, r"no id here"),
        (samples.STANDOFF | {"PMID-47.ann": "T1\tGene two 6\tAbc1"}, r"47.ann, line 1: this is no standoff line"),
        ({"alone.ann": samples.ANN}, "put alone.txt beside"),
        (samples.ANN, "these are standoff labels"),
        (samples.BC2GM["GENE.eval"], "these are BC2GM labels"),
        (samples.PUBTATOR.replace("\t", " "), "line 3: this is no PubTator"),
        (samples.PUBTATOR.split("\n", 1)[1], "line 1: this abstract follows no title"),
        (samples.PUBTATOR.split("\n", 2)[2], "line 1: this mention does not follow"),
        (samples.CONLL.replace("acts\tO", "acts"), "line 5: 'acts' has no valid tag"),
        (samples.CONLL.replace("I-Gene", "Q-Gene"), "line 9: .* no valid tag"),
        ("a,O\nb,B-Gene\nc,O\n", "not in columns"),
        ('"a"\t"O"\n' * 3, "without quotes"),
        ("O\ta\n" * 3, "before their tokens"),
        ("// exported\n" + samples.JSONL, "line 2: this JSON has other text"),
        ("The <Protname>Abc1</Protname> acts.", "inline labels"),
        (samples.BIOC[:-30], "XML is broken"),
        (samples.BIOC.replace('"16"', '"x"'), "line 5: the offset or length 'x'"),
        (samples.PPI.replace("2-6", "2"), "line 2: the charOffset"),
        (samples.JSONL + '{"text": \n', "line 2: this is not one whole JSON object"),
        ('{"words": "a"}', "has no text"),
        ('{"text": 3}', '"text" is 3; make it a string'),
        ('{"text": "a", "mentions": [[0, 1]]}', "a whole"),
        ('{"text": "a", "sections": [{"kind": "title", "start": 0, "end": 5}]}', "does not fit"),
        ("<html><p>a</p></html>", "root <html>"),
        (b"%PDF-1.4", "PDF"),
        ("a\né".encode("latin-1"), "line 2: this is not UTF-8"),
        (samples.CONLL.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line_and_cause(files, message, read):
    with pytest.raises(InputFileError, match=message):
        read(files)
