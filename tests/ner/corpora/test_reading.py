import gzip
import io
import shutil
import sys
import tracemalloc
import warnings
from pathlib import Path

import pytest

from citewalk.errors import CitewalkWarning, InputFileError, OptionError
from citewalk.ingest import sources, streams
from citewalk.ner.corpora import read_corpus, read_documents, select_labels
from citewalk.text.document import Document, Mention
from tests.ner.corpora import samples
from tests.ner.corpora.samples import MENTIONED, mentioned

SPLITS = {f"{split}/{name}": text for split in ("test", "train") for name, text in samples.STANDOFF.items()}


def packed(folder, kind):
    return Path(shutil.make_archive(str(folder.parent / "packed"), kind, folder))


@pytest.mark.parametrize("kind", ["tar", "gztar", "xztar", "bztar", "zip"])
@pytest.mark.parametrize("kept_bytes", [0, 1 << 20])
def test_an_archive_reads_as_its_folder_does(kind, kept_bytes, folder_of, monkeypatch):
    monkeypatch.setattr(sources, "_KEPT_BYTES", kept_bytes)
    folder = folder_of(SPLITS | {"README.md": "About.", "train/LICENSE": "Terms.", "train/._PMID-47.txt": b"\0"})
    archive = packed(folder, kind)
    assert list(read_documents(archive)) == list(read_documents(folder))
    assert mentioned(read_documents(f"{archive}/train")) == MENTIONED
    assert mentioned(read_documents(f"{archive}/train/PMID-47.txt")) == MENTIONED
    with pytest.raises(InputFileError, match=r"begins with README\.md, test, train"):
        list(read_documents(f"{archive}/tra"))


@pytest.mark.parametrize("kind", ["gztar", "xztar", "zip"])
def test_a_cut_archive_is_refused(kind, folder_of):
    archive = packed(folder_of(SPLITS), kind)
    archive.write_bytes(archive.read_bytes()[: archive.stat().st_size // 2])
    with pytest.raises(InputFileError, match="again"):
        list(read_documents(archive))


def test_expansion_is_limited(folder_of, monkeypatch):
    monkeypatch.setattr(streams, "ALWAYS_ALLOWED_BYTES", 1000)
    folder = folder_of({"a.txt": "a " * 500_000, "b.gz": gzip.compress(b"a " * 500_000)})
    for path in (folder / "b.gz", packed(folder, "xztar"), packed(folder, "zip")):
        with pytest.raises(InputFileError, match="200 times its size"):
            list(read_documents(path))


@pytest.mark.parametrize("saved", [bytes, gzip.compress])
def test_standard_input(saved, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved(samples.PUBTATOR.encode() * 2000))))
    assert mentioned(read_documents("-")) == MENTIONED * 2000


def test_a_missing_path_and_a_folder_without_documents_are_refused(folder_of):
    folder = folder_of({"README": "About.", "picture.png": b"\0"})
    for path, message in [(folder / "absent", "check the path"), (folder / "README/x", "check"), (folder, "no file")]:
        with pytest.raises(InputFileError, match=message):
            list(read_documents(path))


def test_naming_a_text_and_its_labels_reads_them_once(folder_of):
    assert mentioned(read_documents(folder_of(samples.STANDOFF).iterdir())) == MENTIONED


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"conll/all.tsv": samples.CONLL}, "likely copies"),
        ({"x.txt": "Prose."}, "plain text"),
        ({"x.csv": "a"}, "no format"),
    ],
)
def test_what_a_folder_holds_beside_its_corpus_is_named(other, message, folder_of):
    with pytest.warns(CitewalkWarning, match=message):
        assert len(list(read_documents(folder_of(samples.BC2GM | other)))) == 2


def test_progress_rises_to_one(folder_of):
    shares = []
    list(
        read_documents(
            folder_of({"a.txt": "a", "b": samples.BIOC.replace("annotation", "x")}), lambda _, s: shares.append(s)
        )
    )
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


@pytest.mark.parametrize("form", ["pubtator", "jsonl"])
def test_memory_does_not_grow_with_the_file(form, folder_of):
    folder = folder_of({"data": samples.CORPORA[form]["data"].replace("too.", "too " * 500) * 2000})
    tracemalloc.start()
    count = sum(1 for _ in read_documents(folder))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < 1_500_000) == (2000, True)


@pytest.mark.parametrize(
    ("text", "message"), [("", "holds no text"), ("a O\nb O\n", "no mention"), ("Prose.", "no mention")]
)
def test_a_corpus_needs_text_and_labels(text, message, folder_of):
    with pytest.raises(InputFileError, match=message):
        read_corpus(folder_of({"data": text}) / "data")


def test_a_corpus_leaves_out_unlabelled_folders_and_notices_repeats(folder_of):
    folder = folder_of({"labelled/a": samples.BIOC, "other/b": samples.BIOC.replace("annotation", "x")})
    with pytest.warns(CitewalkWarning, match="without labels: .*other/b"):
        assert len(read_corpus(folder)) == 1
    folder_of({"twice": samples.PUBTATOR.replace("too.", "too, " * 10) * 20})
    with pytest.warns(CitewalkWarning, match="19 of 20 passages repeat"):
        read_corpus(folder / "twice")


TYPED = [
    Document(
        "d", "abcd", (), [Mention(n, n + 1, name) for n, name in enumerate(["DNA", "Protein_a", "Protein_b", "RNA"])]
    )
]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([], "DNA Protein_a Protein_b RNA"),
        (["dna", "RNA"], "DNA RNA"),
        (["protein*"], "Protein_a Protein_b"),
        (["*", "Gene=dna, Protein*"], "Gene Gene Gene RNA"),
    ],
)
def test_labels_are_chosen_and_renamed(labels, expected):
    assert [mention.label for mention in select_labels(TYPED, labels)[0].mentions] == expected.split()


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["Gene"], r"'Gene'; choose from DNA \(1\)"), (["=DNA"], "no new name"), (["A=DNA", "B=?NA"], "both A and B")],
)
def test_a_choice_that_makes_no_sense_is_refused(labels, message):
    with pytest.raises(OptionError, match=message):
        select_labels(TYPED, labels)


@pytest.mark.parametrize(
    ("path", "label", "documents", "mentions"),
    [
        ("aimed", "protein", 224, 4_202),
        ("bc2gm/test", "GENE", 5_000, 6_331),
        ("bioid/bioid.tar.xz/test/caption_bioc", "Uniprot,NCBI gene,protein,gene", 4_528, 16_293),
        ("bioinfer", "*", 836, 4_421),
        ("bionlp13-ge", "Protein", 776, 12_068),
        ("btc", "PER", 9_339, 7_928),
        ("craft", "*", 97, 23_447),
        ("genia-event", "Protein*", 1_000, 20_756),
        ("gnormplus", "Gene", 694, 7_534),
        ("jnlpba/jnlpba.tar.xz/standoff/test", "protein", 404, 5_067),
        ("nlm-gene", "Gene", 550, 13_598),
        ("sec-filings", "PER", 8, 963),
        ("uner-pud", "PER", 397, 414),
        ("wikigold", "PER", 145, 934),
        ("yapex-sample", "Protname", 7, 153),
    ],
)
def test_real_corpora_have_their_known_counts(path, label, documents, mentions, shared_data):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "mentions with bad offsets")
        corpus = read_corpus(shared_data / "corpora" / path, [label])
    assert (len(corpus), len(mentioned(corpus))) == (documents, mentions)
