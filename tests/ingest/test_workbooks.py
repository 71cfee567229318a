import datetime
import random
import zipfile

import openpyxl
import pytest

import citewalk
from citewalk import InputFileError
from citewalk.ingest import workbooks
from citewalk.ingest.files import read_files
from tests.builders import feature


@pytest.fixture
def save(tmp_path):
    def run(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return run


def test_a_sheet_reads_as_its_text(read, save):
    text = feature(1, "ADE5,7", description='a "b"')
    assert read(save(genes=[text.strip("\n").split("\t")]), "genes") == read(text, "genes")
    assert citewalk.read_pmids(save(papers=[[], [None, "PMID"], [None, 12345678.0], [None, "47"]])) == [12345678, 47]


def test_the_tagger_gets_tabs_and_line_breaks(save):
    path = save(papers=[["pmid", "title"], [5, '"One"\ttwo\nthree']])
    assert [document.text.strip() for document in citewalk.read_documents([path])] == ['"One"\ttwo\nthree']


def test_several_sheets_are_like_an_archive(save):
    path = save(genes=[["symbol"], ["GEN1"]], links=[["pmid", "gene"], [7, "GEN1"]], papers=[[47]])
    assert read_files([path]).sources == read_files([path.parent]).sources == {"gene-table", "link-table"}
    assert citewalk.read_pmids(path / "papers") == [47]
    with pytest.raises(InputFileError, match="genes, links, papers"):
        citewalk.read_pmids(path)
    with pytest.raises(InputFileError, match="no such sheet"):
        citewalk.read_pmids(path / "other")


@pytest.mark.parametrize(
    "side",
    [
        [["PMID", "Gene"]],
        [["symbol", "aliases"]],
        [["Column", "Meaning"], ["PMID", "PubMed id"], ["Gene", "standard name"]],
        [["PMID", "PubMed id"], ["Gene", "standard name"], ["Curator", "initials"]],
    ],
)
def test_a_legend_or_an_empty_table_beside_the_data_is_passed_over(save, side):
    path = save(side=side, links=[["PMID", "Gene"], [7, "GEN1"]])
    reading = read_files([path])
    assert (reading.sources, reading.ignored_files) == ({"link-table"}, [path / "side"])


def test_a_date_is_named_with_its_row(read, save):
    with pytest.raises(InputFileError, match=r"book.xlsx, line 4: .* date '2026-10-01'"):
        read(save(links=[[], ["pmid", "gene"], [1, "GEN1"], [2, datetime.datetime(2026, 10, 1)]]), "mentions")


def test_limits(save, monkeypatch):
    path = save(papers=[[1], *[[]] * 5_000, {"XFD": 2}])
    with pytest.raises(InputFileError, match="XFD5002; clear any stray cell"):
        citewalk.read_pmids(path)
    monkeypatch.setattr(workbooks, "MOST_BYTES", 100_000)
    with pytest.raises(InputFileError, match="unpacks to over"):
        citewalk.read_pmids(save(papers=[["x" * 9_000]] * 20))


@pytest.mark.parametrize(("part", "cause"), [("word/document.xml", "Word file"), ("other.xml", "cannot be read")])
def test_other_documents_are_refused(tmp_path, part, cause):
    with zipfile.ZipFile(tmp_path / "file", "w") as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.writestr(part, "")
    with pytest.raises(InputFileError, match=cause):
        citewalk.read_pmids(tmp_path / "file")


def test_a_damaged_workbook_never_gives_a_traceback(save):
    path, rng, refused = save(links=[["pmid", "gene"], [7, "GEN1"]]), random.Random(0), 0
    whole = path.read_bytes()
    for _ in range(200):
        place = rng.randrange(len(whole))
        path.write_bytes(whole[:place] + rng.randbytes(2) + whole[place + rng.choice([2, 2, 2, 10**6]) :])
        try:
            read_files([path])
        except InputFileError:
            refused += 1
    assert refused > 100


def test_shared_texts_as_excel_writes_them_count_for_each_use(save, tmp_path, monkeypatch):
    with zipfile.ZipFile(save(papers=[[0]] * 200)) as plain, zipfile.ZipFile(tmp_path / "shared.xlsx", "w") as shared:
        for name in set(plain.namelist()) - {"xl/sharedStrings.xml"}:
            shared.writestr(name, plain.read(name).replace(b't="n"', b't="s"'))
        shared.writestr("xl/sharedStrings.xml", f"<sst><si><t>47{', 47' * 250}</t></si></sst>")
    assert citewalk.read_pmids(tmp_path / "shared.xlsx") == [47]
    monkeypatch.setattr(workbooks, "MOST_BYTES", 100_000)
    with pytest.raises(InputFileError, match="unpacks to over"):
        citewalk.read_pmids(tmp_path / "shared.xlsx")
