"""Damaged input of every format is loaded or refused by name. Nothing that is read can break a later step."""

import gzip
import io
import random
import re
import tarfile
import zipfile
from contextlib import suppress

import openpyxl
import polars as pl
import pytest

import citewalk
from citewalk.graph.derive import Derivation
from citewalk.ingest.files import read_files
from tests.builders import article, full_text, ncbi_gene, pubmed, rows, write
from tests.graph.rivals import Rivals, records_of

NEO4J_KEY_BYTES = 8_000
AWKWARD = [
    *(b"", b"0", b"-1", b"9" * 12, b"9" * 19, b"9" * 5000, b"1e9", "٢٠٠١".encode(), "²".encode()),
    *(b"\0", b"&#0;", b"%00", b"\xed\xa0\x80", b"&#xD800;", b"\xff", "\u0301\u200b".encode(), "ßİŉ".encode()),
    *(b"x" * 10_000, "ﷺ".encode() * 900, b".", b"-", b"#2", b":", b"|", b'"', b",", b"\t", b"\n", b" ", b"<"),
]


def with_odd_values(data, rng):
    for _ in range(rng.randint(1, 2)):
        word = rng.choice([*re.finditer(rb"\w+(?![^<>]*>)|(?<=\")\d+", data)])
        data = data[: rng.choice(word.span())] + rng.choice(AWKWARD) + data[word.end() :]
    return data


def damaged(data, rng):
    start = rng.randrange(len(data))
    end = start + rng.choice([1, 1, 5, 80])
    inside = rng.choice([b"", rng.randbytes(end - start), data[start:end] * 2])
    return data[:start] if rng.random() < 0.3 else data[:start] + inside + data[end:]


def as_tar(data):
    buffer, member = io.BytesIO(), tarfile.TarInfo("folder/data")
    member.size = len(data)
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.addfile(member, io.BytesIO(data))
    return as_gzip(buffer.getvalue())


def as_gzip(data):
    return gzip.compress(data, mtime=0)


def as_zip(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("data"), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def as_workbook(data):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for line in data.decode().splitlines():
        book.active.append(line.split("\t" if "\t" in line else ","))
    book.save(buffer)
    return buffer.getvalue()


def accepted(path):
    with suppress(citewalk.InputFileError):
        return read_files([path])


def readable_mutants(folder, seed):
    texts, rng = [text.encode() for text in Rivals(seed).texts()], random.Random(seed)
    mutants = [mutate(text, rng) for text in texts for mutate in (with_odd_values, with_odd_values, damaged)]
    return [path for path in write(folder, *mutants) if accepted(path)], len(mutants)


@pytest.mark.parametrize("seed", range(3))
def test_what_is_read_from_mutated_files_gives_a_graph_that_stores_can_hold(tmp_path, seed):
    paths, tried = readable_mutants(tmp_path, seed)
    assert 0 < len(paths) < tried
    for kind, table in Derivation()(records_of(read_files(paths))).tables.items():
        keys = table.select(kind.key)
        assert not keys.is_duplicated().any()
        assert not any(keys.null_count().row(0))
        assert keys.filter(pl.any_horizontal(pl.all().str.len_bytes() > NEO4J_KEY_BYTES)).is_empty()


@pytest.mark.parametrize(
    "text",
    [
        "symbol,aliases\nA1,\nLONG,\n",
        "id,symbol\nDB:1,A1\nDB:LONG,B1\n",
        ncbi_gene(1, "A1") + ncbi_gene(2, "B1", "SGD:LONG"),
    ],
)
def test_a_gene_id_that_neo4j_could_not_index_is_refused(derived, text):
    with pytest.raises(citewalk.InputFileError, match=r"line [23]: the id .* has over 500 characters"):
        derived(text.replace("LONG", "x" * NEO4J_KEY_BYTES))


def test_a_doi_is_never_that_long_and_holds_no_nul(derived):
    graph = derived(full_text(doi="10.1/a%00"), full_text(doi="10.1/" + "x" * NEO4J_KEY_BYTES))
    assert rows(graph, "papers", "id") == [("DOI:10.1/a",)]


@pytest.mark.parametrize(("seed", "pack"), list(enumerate([as_gzip, as_tar, as_zip, as_workbook])))
def test_a_damaged_archive_gives_all_its_records_or_none(tmp_path, pack, seed):
    def records(reading):
        return {
            name: table.drop("file", strict=False).rows()
            for name, table in records_of(reading).items()
            if name != "files"
        }

    rng, compared = random.Random(seed), 0
    for text in Rivals(seed).texts()[:12]:
        if pack is as_workbook and not re.search("[\t,]", text.splitlines()[-1]):
            continue
        packed = pack(text.encode())
        whole, *broken = write(tmp_path, packed, *(damaged(packed, rng) for _ in range(5)))
        expected = records(read_files([whole]))
        for reading in filter(None, map(accepted, broken)):
            assert records(reading) == expected
        compared += 1
    assert compared > 7


def test_no_name_gives_an_id_that_is_too_long_or_is_anothers(derived):
    names = ["Ode A", "Ode A", "Ode A#2", *(f"{'x' * NEO4J_KEY_BYTES}{end} A" for end in "ab")]
    ids = {one for (one,) in rows(derived(pubmed(article(1, authors=names))), "authors", "id")}
    assert len(ids) == len(names)
    assert max(map(len, ids)) < NEO4J_KEY_BYTES


def test_a_zip_whose_member_ends_too_soon_is_refused(derived):
    packed = bytearray(as_zip(pubmed(article(1)).encode()))
    packed[29] = 0x7F  # the member's header now reaches past the end
    with pytest.raises(citewalk.InputFileError, match="cut off or damaged"):
        derived(bytes(packed))
