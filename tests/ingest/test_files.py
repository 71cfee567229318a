import gzip
import random

import pytest

from citewalk import InputFileError, demo, read_list
from citewalk.ingest.files import read_files
from tests.builders import annotation, article, feature, literature, ontology, pubmed, term, write


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (pubmed(article(1), article(2, title="a < b")), 4, "XML is broken"),
        (pubmed(article(1), article(2))[:-30], 4, "XML is broken"),
        (pubmed(article(1), article("x1")), 4, "'x1' is not a number"),
        (feature(1) + feature(2)[:30], 2, "columns"),
        (feature(1) + feature(2).replace("\tORF", ""), 2, "is a column missing"),
        (feature(1) + feature(2, "1-Oct"), 2, "spreadsheet has turned a gene name into the date"),
        (literature((1, 1), ("#REF!", 1)), 2, "'#REF!' is not a PMID"),
        (literature((1, 1), ("12a", 1)), 2, "'12a' is not a PMID"),
        (literature((1, 1), (2, 2)).replace("S000000001", "S01"), 1, "'S01' is not an SGD id"),
        (literature((1, 1), (2, 1)).encode() + "3\tMüller\t\t\t\tS000000001".encode("latin-1"), 3, "not UTF-8"),
        (literature((1, 1)).encode("utf-16"), 1, "not UTF-8"),
        (annotation(1, 1) + annotation(1, 2).replace("GO:0", "GO"), 2, "not a GO id"),
        (annotation(1, 1).replace("20000131", "1/2/03"), 1, "not a date"),
        (ontology(term(1, "is_a: GO:00")), 7, "not a term id"),
        (ontology(term(1), "\n[Term]\nname: x\n"), 8, "needs one id"),
        (ontology(term(1, "is_")), 7, "cut off"),
        ("", 1, "empty"),
        ("<!DOCTYPE html><html></html>", 1, "HTML page"),
        ('<?xml version="1.0"?><article/>', 1, "JATS"),
        ("just words\n", 1, "citewalk reads PubMed XML"),
    ],
)
def test_a_bad_file_gives_its_name_line_and_cause(tmp_path, content, line, cause):
    (path,) = write(tmp_path, content)
    with pytest.raises(InputFileError, match=cause) as caught:
        read_files([path])
    assert str(caught.value).startswith(f"{path}, line {line}: ")


def test_a_cut_off_gzip_is_refused_near_the_cut(tmp_path):
    packed = gzip.compress(literature(*((pmid, pmid % 97) for pmid in range(1, 20_001))).encode())
    with pytest.raises(InputFileError, match="cut off") as caught:
        read_files(write(tmp_path, packed[: len(packed) // 2]))
    assert 8_000 < caught.value.line < 11_000


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputFileError, match=r"nothing\.xml: cannot be read"):
        read_files([tmp_path / "nothing.xml"])


def test_a_folder_may_hold_other_files_but_not_only_those(tmp_path):
    (notes,) = write(tmp_path, "notes")
    with pytest.raises(InputFileError, match="holds no"):
        read_files([tmp_path])
    write(tmp_path, feature(1))
    reading = read_files([tmp_path])
    assert (reading.ignored_files, reading.sources) == ([notes], {"sgd-features"})


@pytest.mark.parametrize("sample", sorted(demo.FOLDER.iterdir()), ids=lambda path: path.name)
def test_damaged_files_are_read_or_refused_without_a_crash(tmp_path, sample):
    rng, refused = random.Random(0), 0
    for _ in range(120):
        content = bytearray(sample.read_bytes() if rng.random() < 0.7 else gzip.compress(sample.read_bytes(), mtime=0))
        place = rng.randrange(len(content))
        content[place : place + rng.choice([0, 1, 9, 10**6])] = rng.choice([b"", b"\t", b'"', b"\n", rng.randbytes(2)])
        try:
            read_files(write(tmp_path, bytes(content)))
        except InputFileError:
            refused += 1
    assert 0 < refused < 120


def test_lists_as_people_save_them(tmp_path):
    (path,) = write(tmp_path, "\ufeff# my lab\r\n Ode A \r\n\r\n,,\r\nOde, Ann")
    assert read_list(path) == ["Ode A", "Ode, Ann"]
