"""Ways in which similar tools fail, where no test of a single part covers the whole case."""

import sys

import pytest

import citewalk
from citewalk.graph.stores.server import _Neo4jWriter
from citewalk.ingest.files import read_files
from citewalk.ner.scoring import score
from citewalk.text.document import Document
from tests.builders import World, article, deletion, full_text, pubmed, write
from tests.ner.invented import marked


def test_pubmed_and_jats_are_told_apart_by_content_whatever_their_names(tmp_path):
    for name, text, source in (("a.nxml", pubmed(article(1)), "pubmed"), ("pubmed1.xml", full_text(pmid=1), "pmc")):
        (tmp_path / name).write_text(text)
        assert read_files([tmp_path / name]).sources == {source}


def test_revised_and_deleted_papers_are_counted_apart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    with citewalk.open(tmp_path_factory.mktemp("db")) as graph:
        graph.ingest(write(folder, pubmed(*map(article, (1, 2, 3, 4)))))
        update = pubmed(article(1, title="Revised", revised=2020), deletion(2, 3))
        papers = graph.ingest(write(folder, update)).counts["papers"]
        assert (papers.added, papers.changed, papers.removed) == (0, 1, 2)
        assert graph.query("MATCH (p:Paper) RETURN p.pmid, p.title ORDER BY p.pmid").rows == [[1, "Revised"], [4, None]]


def test_deletions_on_neo4j_come_in_bounded_transactions(new_db, tmp_path, monkeypatch):
    world, sizes, real = World.random(0, papers=6), [], _Neo4jWriter.for_each

    def counted(writer, rows, action):
        if "DELETE" in action:
            sizes.append(len(rows))
        return real(writer, rows, action)

    with citewalk.open(new_db("neo4j")) as graph:
        graph.ingest(write(tmp_path, pubmed(*world.articles())))
        monkeypatch.setattr(_Neo4jWriter, "batch_rows", 5)
        monkeypatch.setattr(_Neo4jWriter, "for_each", counted)
        graph.ingest(write(tmp_path, pubmed(deletion(*world.years))))
        assert (max(sizes), graph.stats()["papers"]) == (5, 0)


@pytest.fixture(scope="module")
def tagger():
    texts = [f"We saw [tK(CUU){n}|Gene] (and [HSP-{n}|Gene]) in cells (see {n})." for n in range(20)]
    return citewalk.Tagger.train([marked(text, text) for text in texts], engine="crfsuite")


def test_names_with_brackets_and_hyphens_come_back_whole_at_their_offsets(tagger):
    expected = marked("We saw  [tK(CUU)77|Gene] (and [HSP-90|Gene]) in cells (see 5).")
    (found,) = tagger.tag(expected.text)
    assert [mention[:3] for mention in found.mentions] == [mention[:3] for mention in expected.mentions]


def test_crfsuite_is_never_given_empty_data_or_a_missing_model(tmp_path):
    for documents in ([], [Document("d", "")]):
        with pytest.raises(citewalk.OptionError):
            citewalk.Tagger.train(documents, engine="crfsuite")
    with pytest.raises(citewalk.InputFileError):
        citewalk.Tagger.load(tmp_path / "absent")


def test_a_crfsuite_model_prints_and_reports_without_the_scikit_learn_wrapper(tagger):
    assert "Gene" in repr(tagger)
    assert "exact" in str(tagger.score([marked("We saw [HSP-7|Gene] in yeast.")]))
    assert "sklearn_crfsuite" not in sys.modules


def test_tags_that_start_with_i_are_scored_as_whole_names(tmp_path):
    def read(name, tags):
        lines = (f"{word}\t{tag}\n" for word, tag in zip(["Fiz", "kinase", "acts"], tags.split(), strict=True))
        (tmp_path / name).write_text("".join(lines))
        return citewalk.read_corpus(tmp_path / name)

    table = score(read("gold.conll", "B-Gene I-Gene O"), read("found.conll", "O I-Gene O"))
    f1 = dict(table.select("scheme", "f1").rows())
    assert (f1["exact"], f1["overlap"]) == (0, 1)
