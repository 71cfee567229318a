import gzip
import hashlib
import io
import random
import resource
import tarfile
import zipfile

import polars as pl
import pytest

from citewalk import InputFileError, demo, read_list
from citewalk.ingest import markup, reader, streams
from citewalk.ingest import pubmed as pubmed_reader
from citewalk.ingest.files import ignored_notes, opened, read_files
from citewalk.ingest.formats import Format
from citewalk.ingest.records import Batch, Citation, Deletion, Mention
from citewalk.ingest.tables import to_table
from tests.builders import annotation, article, deletion, feature, literature, ontology, pubmed, term, write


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
        (pubmed(article(1)).encode("utf-16"), 1, "not UTF-16"),
        (pubmed(article(1)) + pubmed(article(2)), 5, "downloads were joined"),
        (pubmed(article(1), article(2, title="&nbsp;")), 4, "'nbsp' not defined"),
        (pubmed(article(1, title="Müller")).encode("latin-1"), 3, "not UTF-8"),
        ("<eSearchResult><Count>1</Count><IdList><Id>5</Id></IdList></eSearchResult>", 1, "ESearch.*fetch pmids"),
        ("<ePostResult><ERROR>No &quot;db&quot;</ERROR><ERROR>Two</ERROR></ePostResult>", 1, 'error.*No "db"; Two'),
        ("<collection><source>x</source><document/></collection>", 1, "BioC"),
        (b"%PDF-1.7\n\xe2\xe3\0", 1, "a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 1, "binary file"),
        ("TY  - JOUR\nTI  - Foam\nER  - \n", 1, "RIS"),
        ("101\r\n102\r\n", 1, "fetch pmids"),
        ('{"error": "too many requests"}', 1, "JSON"),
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


def column(reading, table, name):
    return pl.concat(reading.batches[table])[name].to_list()


def packed(path, members):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, text in members.items():
                archive.writestr(name, text)
        return path
    with tarfile.open(path, "w:gz") as archive:
        for name, text in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return path


def test_archives_in_a_folder_load_and_their_other_files_get_one_note(tmp_path):
    figures = {f"paper/{number}.jpg": "\0" for number in range(9)}
    packed(tmp_path / "a.tar.gz", {"paper/a.xml": pubmed(article(1)), **figures})
    packed(tmp_path / "b.zip", {"../b.xml": pubmed(article(9)), "b.xml": pubmed(article(2)), "read.me": "hello"})
    reading = read_files([tmp_path])
    assert {1, 2} <= set(column(reading, "papers", "pmid"))
    (note,) = ignored_notes(reading.ignored_files)
    assert "10 files" in note
    assert "9 .jpg, 1 .me" in note
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tar.gz", "b.zip"]


def test_a_folder_may_hold_more_archives_than_can_be_open(tmp_path):
    for pmid in range(1, 301):
        with zipfile.ZipFile(tmp_path / f"{pmid}.zip", "w") as archive:
            archive.writestr("paper.xml", pubmed(article(pmid)))
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        reading = read_files([tmp_path], wanted_papers=lambda _: frozenset(range(101, 301)))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert sum(map(len, reading.batches["papers"])) == 200


def test_the_supplement_of_an_article_package_is_not_loaded_as_links(tmp_path):
    meta = '<article-meta><article-id pub-id-type="pmid">1</article-id></article-meta>'
    members = {"p/a.nxml": f"<article><front>{meta}</front></article>", "p/s1.csv": "pmid,gene\n1,ACT1\n"}
    assert read_files([packed(tmp_path / "own.zip", members)]).sources == {"pmc", "link-table"}
    assert read_files([packed(tmp_path / "package.zip", members | {"p/a.pdf": "%PDF"})]).sources == {"pmc"}


def test_many_small_files_share_a_batch_and_a_stage(tmp_path):
    paths, calls = write(tmp_path, *(pubmed(article(pmid), article("")) for pmid in range(1, 301))), []
    reading = read_files(paths, lambda *call: calls.append(call))
    stages, shares = zip(*calls, strict=True)
    assert [len(batch) for batch in reading.batches["papers"]] == [300]
    assert [(skipped.count, skipped.path) for skipped in reading.skipped] == [(300, paths[0])]
    assert (set(stages), list(shares)) == ({"Reading 300 files"}, sorted(shares))
    assert len(shares) <= 101
    assert 0.98 < shares[-1] <= 1


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_each_file_is_recorded_with_its_checksum(tmp_path, pack):
    content = pack(literature(*((pmid, 1) for pmid in range(1, 3_000))).encode())
    (path,) = write(tmp_path, content)
    expected = (path.name, hashlib.sha256(content).hexdigest(), len(content), "sgd-literature")
    assert pl.concat(read_files([path]).batches["files"]).rows() == [expected]


@pytest.mark.parametrize("name", ["a.xml", "a.zip"])
@pytest.mark.parametrize("layout", ["MD5({name})= {sum}\n", "{sum}  {name}\r\n", "0{other} *b.xml\n{sum} *./{name}\n"])
def test_an_md5_companion_is_checked(tmp_path, name, layout):
    path, companion = tmp_path / name, tmp_path / f"{name}.md5"

    def save(pmid):
        text = pubmed(article(pmid))
        packed(path, {"a.xml": text}) if path.suffix == ".zip" else path.write_text(text)

    save(1)
    companion.write_text(layout.format(name=name, sum=hashlib.md5(path.read_bytes()).hexdigest(), other="f" * 31))
    ways = [path], [companion, path], [tmp_path]
    for paths in ways:
        reading = read_files(paths)
        assert (column(reading, "papers", "pmid"), reading.ignored_files) == ([1], [])
    with pytest.raises(InputFileError, match=f"an MD5 checksum, not data; give {name}"):
        read_files([companion])
    save(2)
    for paths in ways:
        with pytest.raises(InputFileError, match=f"{name}: the file does not match the MD5"):
            read_files(paths)
    companion.write_text("<html>Not found</html>")
    with pytest.raises(InputFileError, match="holds no MD5"):
        read_files([path])


def test_damage_in_the_last_bytes_of_a_gzip_is_found(tmp_path):
    content = gzip.compress(pubmed(*map(article, range(1, 400))).encode())
    for damaged in (content[:-1], content[:-8] + bytes(4) + content[-4:]):
        with pytest.raises(InputFileError, match="cut off or damaged"):
            read_files(write(tmp_path, damaged))


def test_a_selection_applies_to_whatever_a_reader_gives(tmp_path, monkeypatch):
    (paper,) = pubmed_reader.read(io.BytesIO(pubmed(article(1)).encode()), "")
    links = [Mention(f"PMID:{pmid}", "A", taxon) for pmid, taxon in enumerate((559292, None, 4932, 9606), 1)]
    pairs = pl.DataFrame({"cited": [2, 4, 1], "citing": [1, 1, 4]}, dict.fromkeys(("cited", "citing"), pl.UInt32))
    papers = [paper._replace(pmid=pmid) for pmid in (1, 4, None)]
    works = [*papers, Batch(Citation, pairs), Deletion("PMID:4", 1, None)]
    forms = Format("works", "w".__eq__, lambda *_: works, True), Format("links", "l".__eq__, lambda *_: links)
    monkeypatch.setattr(reader, "FORMATS", forms)

    def wanted(others):
        assert others.sources == {"links"}
        return frozenset(int(paper[5:]) for paper in column(others, "mentions", "paper"))

    reading = read_files(
        [packed(tmp_path / "w.zip", {"w": "w"}), *write(tmp_path, "l")], taxa=[4932], wanted_papers=wanted
    )
    assert column(reading, "mentions", "taxon") == [559292, None, 4932]
    assert (column(reading, "papers", "pmid"), column(reading, "deletions", "id")) == ([1, None], ["PMID:4"])
    assert pl.concat([to_table(Citation, [], ""), *reading.batches["citations"]]).rows() == [(1, 2, "works")]
    assert {skip.table: skip.count for skip in reading.skipped} == {"mentions": 1, "papers": 1, "citations": 2}


def test_papers_left_out_still_date_the_deletions(tmp_path):
    paths = write(tmp_path, pubmed(article(1, revised=2001), article(2, revised=2020), deletion(5)))
    reading = read_files(paths, wanted_papers=lambda _: frozenset([1]))
    assert (column(reading, "papers", "pmid"), column(reading, "deletions", "issued")) == ([1], [20200102])
    assert [skipped.count for skipped in reading.skipped] == [1]


LAUGHS = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (pubmed(article(1), article(2, title="long " * 300_000)), "line 3: the next record.* limit of 1 MB"),
        (pubmed("words " * 200_000, article(1)), "limit of 1 MB"),
        (pubmed(article(1, title="<i/>" * 200_000)), "100,000 tags"),
        (pubmed(article(1, title="<i>" * 300 + "</i>" * 300)), "limit of 256 levels"),
        (
            pubmed(article(1, title="&e9;")).replace("?>", f'?><!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]>'),
            "entities expand past the limit",
        ),
    ],
    ids=["record", "outside", "tags", "nesting", "entities"],
)
def test_xml_past_a_limit_is_refused_by_name(tmp_path, monkeypatch, text, cause):
    monkeypatch.setattr(markup, "LONGEST_RECORD_BYTES", 1 << 20)
    monkeypatch.setattr(markup, "MOST_TAGS", 100_000)
    with pytest.raises(InputFileError, match=cause):
        read_files(write(tmp_path, text))


def test_records_and_their_envelopes_are_freed_as_they_go_by(monkeypatch):
    monkeypatch.setattr(markup, "LONGEST_RECORD_BYTES", 1 << 16)
    text = "<all>" + f"<item><about>{'x' * 2_000}</about><holder><a><b/></a></holder></item>" * 500 + "</all>"
    held = [len(a.getroottree().getroot()) for a in markup.elements(io.BytesIO(text.encode()), ["a"])]
    assert len(held) == 500
    assert max(held) < 20


def test_expansion_is_limited_for_loads_and_for_lists(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "ALWAYS_ALLOWED_BYTES", 0)
    (path,) = write(tmp_path, gzip.compress(pubmed(" " * 2_000_000).encode()))
    with pytest.raises(InputFileError, match="200 times its size"):
        read_files([path])
    with pytest.raises(InputFileError, match="200 times its size"), opened(path) as (stream, _):
        stream.read()


def test_a_list_must_be_one_file(tmp_path):
    with opened(packed(tmp_path / "one.zip", {"a.txt": "ACT1"})) as (stream, _):
        assert stream.read() == b"ACT1"
    with pytest.raises(InputFileError, match=r"holds a\.txt, b\.txt; give one"):
        read_list(packed(tmp_path / "two.zip", {"a.txt": "ACT1", "b.txt": "CDC28"}))


def test_real_answers_of_e_utilities_are_refused_with_their_cause(shared_data):
    causes = {"elink1": "ELink", "epost1": "EPost", "epost2": "Invalid db name", "epost3": "Empty ID list"}
    causes |= {"esearch1": "ESearch", "esearch8": "without hits", "pubmed3": "HTML page"}
    for path in (shared_data / "formats" / "eutils").iterdir():
        with pytest.raises(InputFileError, match=causes[path.stem]):
            read_files([path])
