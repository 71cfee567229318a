"""Curated files, corpora, addresses and the cache."""

import gzip
import io
import socket
import tarfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import citewalk
from citewalk.fetch import downloads
from citewalk.fetch.catalogue import CORPORA
from citewalk.fetch.corpora import digest_of
from citewalk.fetch.earlier import earlier_files
from citewalk.graph.stores.base import Rows
from tests.builders import features, literature
from tests.fetch.services import PAGE, Reply, path_of

LINKS = "gene_literature.tab"


def cut(at):
    return lambda right: replace(right, cut_at=at)


def served(services):
    return services.files[path_of("sgd-literature")]


def test_a_rerun_downloads_only_new_releases_and_new_papers(yeast, fetcher):
    fetcher().yeast()
    yeast.publish("sgd-literature", served(yeast) + literature((21, 1)).encode())
    yeast.add_papers(21)
    report = fetcher().yeast()
    assert [note.partition(":")[0] for note in report.notes if note.endswith(", downloaded")] == [LINKS]
    assert yeast.asked("efetch")[-1].ids == [21]
    assert report.replace == ["sgd-features", "sgd-literature", "go", "gaf"]


def test_a_download_goes_on_where_it_broke_off_however_often(yeast, fetcher):
    yeast.fail(LINKS, cut(100), times=8)
    assert fetcher().yeast().files[1].read_bytes() == served(yeast)
    assert [r.headers.get("Range") for r in yeast.asked(LINKS)] == [None, *(f"bytes={n}00-" for n in range(1, 9))]


@pytest.mark.parametrize("is_changed", [False, True])
def test_the_next_run_resumes_only_the_same_release(yeast, fetcher, is_changed):
    yeast.fail(LINKS, cut(100))
    yeast.fail(LINKS, Reply(status=403))
    with pytest.raises(citewalk.FetchError, match=r"403 Forbidden.*--url sgd-literature=URL"):
        fetcher().yeast()
    if is_changed:
        yeast.publish("sgd-literature", literature((20, 4)).encode() + served(yeast))
    assert fetcher().yeast().files[1].read_bytes() == served(yeast)
    assert yeast.asked(LINKS)[-1].headers["Range"] == "bytes=100-"


def test_a_whole_draft_is_not_downloaded_again(yeast, fetcher):
    def interrupt(stage, share):
        if stage == f"Checking {LINKS}":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetcher(progress=interrupt).yeast()
    assert fetcher().yeast().files[1].read_bytes() == served(yeast)
    assert [r.headers.get("Range") for r in yeast.asked(LINKS)] == [None, f"bytes={len(served(yeast))}-"]


@pytest.mark.parametrize(
    "faults",
    [
        [Reply(PAGE)],
        [Reply(b"")],
        [Reply(features([1]).encode())],
        [lambda right: Reply(gzip.compress(right.body)[:-9])],
        [lambda right: Reply(right.body[:-47], headers={"Content-MD5": "A" * 22 + "=="})],
        [lambda right: Reply(right.body, headers={"Content-Length": None}, cut_at=right.body.rindex(b"\n"))],
        [cut(100), lambda right: replace(right, headers={"Content-Range": "bytes 5-99/100"})],
        [cut(100), lambda right: Reply(right.body[::-1], 206, right.headers | {"ETag": '"other"'})],
        [cut(100), Reply(status=416)],
    ],
)
def test_a_bad_file_is_never_kept(yeast, fetcher, faults):
    for fault in faults:
        yeast.fail(LINKS, fault)
    assert fetcher().yeast().files[1].read_bytes() == served(yeast)
    assert len(yeast.asked(LINKS)) == len(faults) + 1


def test_a_shrunken_release_is_refused_and_the_last_kept(yeast, fetcher):
    path, whole = fetcher().yeast().files[1], served(yeast)
    yeast.publish("sgd-literature", literature((1, 1)))
    with pytest.raises(citewalk.FetchError, match=r"has 1 records where its last download has 20.*--allow-shrink"):
        fetcher().yeast()
    assert path.read_bytes() == whole
    fetcher(allow_shrink=True).yeast()
    assert fetcher().yeast().counts["sgd-literature records"] == 1


def test_an_earlier_release_is_told_by_its_name_or_size(tmp_path):
    (release := tmp_path / "YEAST-mod.gaf.gz").write_bytes(b"x" * 1_000)
    sizes = {"YEAST-mod.gaf": 1, "gene_association.sgd.20200101.gaf.gz": 1, "old.gaf": 1_001, "old.gaf.gz": 101}
    sizes |= {"sgd_lab.gaf": 999, "lab.gaf.gz": 99}
    rows = [["gaf", name, size, ""] for name, size in sizes.items()] + [["go", "lab.obo", 1, ""]]
    earlier = earlier_files(SimpleNamespace(sources=lambda: Rows([], rows)), "gaf", release)
    assert (earlier.kept, earlier.replaced) == (["lab.gaf.gz", "sgd_lab.gaf"], list(sizes)[1:4])


def test_a_damaged_cached_file_is_downloaded_again(yeast, fetcher):
    fetcher().yeast().files[1].write_bytes(b"\0" * 50)
    assert fetcher().yeast().files[1].read_bytes() == served(yeast)


def test_a_file_may_move_but_not_grow_without_end(yeast, fetcher, monkeypatch):
    yeast.files["/moved"] = yeast.files.pop(path_of("go"))
    yeast.fail("go-basic", Reply(status=302, headers={"Location": "/moved"}))
    assert fetcher().yeast().counts["go records"] == 2
    monkeypatch.setattr(downloads, "MOST_FILE_BYTES", 100)
    yeast.publish("sgd-features", features(range(1, 9)))
    with pytest.raises(citewalk.FetchError, match="sends a file of over"):
        fetcher().yeast()


def test_no_network_fails_soon(services, fetcher):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(citewalk.FetchError, match=f"^http://{address}/x cannot be reached .*; check the network"):
            fetcher(urls={"sgd-features": f"http://me:secret@{address}/x?token=secret"}).yeast()
    assert services.time.pauses == [1]


def test_addresses_come_from_the_caller_then_the_environment(yeast, fetcher, monkeypatch):
    yeast.files |= {"/a": yeast.files[path_of("go")], "/b": yeast.files[path_of("gaf")]}
    monkeypatch.setenv("CITEWALK_URL_GO", f"{yeast.url}/a")
    monkeypatch.setenv("CITEWALK_URL_GAF", f"{yeast.url}/unused")
    fetcher(urls={"gaf": f"{yeast.url}/b"}).yeast()
    assert [request.path for request in yeast.requests[2:4]] == ["/a", "/b"]
    for urls in ({"og": yeast.url}, {"go": "go.obo"}, {"go": "file:///go.obo"}):
        with pytest.raises(citewalk.OptionError):
            fetcher(urls=urls)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("citewalk-cache-version", "2\n", "newer citewalk; upgrade"),
        ("index.sqlite", "no database " * 20, "is damaged .*; delete it"),
        ("citewalk-cache-version", None, "that citewalk did not make"),
    ],
)
def test_a_cache_that_cannot_be_used_is_refused(services, fetcher, tmp_path, name, content, said):
    services.add_papers(1)
    fetcher().pmids([1])
    path = tmp_path / "cache" / name
    path.write_text(content) if content else path.unlink()
    with pytest.raises(citewalk.FetchError, match=said):
        fetcher().pmids([1])


@pytest.mark.parametrize("name", [f".{LINKS}.part", "pubmed-yeast-001.xml.gz"])
def test_a_full_disk_is_named_and_the_next_run_works(yeast, fetcher, monkeypatch, name):
    def open_on_full_disk(path, mode="r", *more, real=Path.open, **options):
        if path.name == name and mode in ("ab", "wb"):
            raise OSError(28, "No space left on device")
        return real(path, mode, *more, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", open_on_full_disk)
        with pytest.raises(citewalk.FetchError, match=r"\(No space left on device\); check free space"):
            fetcher().yeast()
    assert len(fetcher().yeast().files) == 5


def test_two_fetches_at_once_take_turns(yeast, fetcher):
    with ThreadPoolExecutor(2) as pool:
        reports = list(pool.map(lambda _: fetcher().yeast(), range(2)))
    assert sorted(report.counts["PubMed records downloaded"] for report in reports) == [0, 20]


@pytest.fixture
def corpus(services, monkeypatch, tmp_path):
    """An invented corpus in the place of an archived one."""
    kept = {"train/PMID-1.txt": b"GEN1 is a gene.", "train/PMID-1.a1": b"T1\tProtein 0 4\tGEN1\n"}
    members = {f"top/original-data/{name}": content for name, content in kept.items()}
    members |= {"top/other/train/PMID-2.txt": b"x", "top/original-data/../../../train/out.txt": b"x"}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    (tmp_path / "expected/train").mkdir(parents=True)
    for name, content in kept.items():
        (tmp_path / "expected" / name).write_bytes(content)
    real = CORPORA["bionlp11-epi"]
    monkeypatch.setitem(CORPORA, "bionlp11-epi", real._replace(sha256=digest_of(tmp_path / "expected", real)))
    services.publish("github-archives", packed.getvalue(), f"/{real.repository}/tar.gz/{real.commit}")
    return "bionlp11-epi"


def test_a_corpus_comes_with_its_terms_and_a_command_that_reads_it(services, fetcher, corpus, tmp_path):
    services.fail("tar.gz", Reply(PAGE))
    services.fail("tar.gz", lambda right: Reply(right.body[:60]))
    report = fetcher().corpora(corpus)
    assert "CC BY 3.0" in report.notes[0]
    assert sorted(path.name for path in report.files[0].rglob("*.*")) == ["PMID-1.a1", "PMID-1.txt"]
    [(_, (_, _, path, _, label, *_))] = report.next_steps
    [document] = citewalk.read_documents([path])
    assert [mention.label for mention in document.mentions] == [label]
    assert fetcher().corpora(corpus).counts["corpora from the cache"] == 1
    assert len(services.requests) == 3


def test_a_corpus_must_be_open_and_match_its_checksum(services, fetcher, tmp_path):
    with pytest.raises(citewalk.OptionError, match="no openly licensed corpus is named 'aimed'"):
        fetcher().corpora("aimed")
    services.fail("wikigold", Reply(b"Abel I-PER\n"))
    with pytest.raises(citewalk.FetchError, match="does not match its checksum"):
        fetcher().corpora("wikigold")
    assert list((tmp_path / "cache/corpora").iterdir()) == []


def test_the_real_bc2gm_matches_its_checksum(services, fetcher, shared_data):
    corpus = CORPORA["bc2gm"]
    for here, there in corpus.files.items():
        content = (shared_data / "corpora/bc2gm" / here).read_bytes()
        services.publish("github-files", content, f"/{corpus.repository}/{corpus.commit}/{there}")
    assert (fetcher().corpora("bc2gm").files[0] / "train/train.in").read_bytes().count(b"\n") == 15_000
