import json

import pytest

import citewalk
from citewalk.cli.ner import TaggedFormat
from citewalk.ner.writers import FORMATS
from tests.ner.invented import corpus


def write(path, documents, form):
    with path.open("w") as stream:
        citewalk.write_documents(documents, form, stream)
    return path


@pytest.fixture
def model(run, tmp_path):
    training = write(tmp_path / "train.conll", corpus(0), "conll")
    (tmp_path / "genes.txt").write_text("FIZ1\nFIZ2\n")
    options = ["--label", "gene", "--dictionary", tmp_path / "genes.txt", "--db", tmp_path / "none"]
    done = run("ner", "train", training, "--out", tmp_path / "model", *options)
    assert done.out.startswith("Trained a tagger of Gene on 60 documents")
    return tmp_path / "model"


@pytest.mark.filterwarnings("always::citewalk.errors.CitewalkWarning")
def test_train_tag_and_score(run, model, tmp_path):
    (tmp_path / "new.txt").write_text("We deleted ZZP12 in cells.")
    [mention] = json.loads(run("ner", "tag", model, tmp_path / "new.txt").out)["mentions"]
    assert (mention["text"], mention["start"], mention["label"]) == ("ZZP12", 11, "Gene")
    assert set(TaggedFormat) == set(FORMATS)
    for form in FORMATS:
        assert "ZZP12" in run("ner", "tag", model, tmp_path / "new.txt", "--format", form, "--viterbi").out

    done = run(
        "ner", "score", model, write(tmp_path / "test", corpus(1, labels=["Gene"]), "pubtator"), "--format", "json"
    )
    assert [row["scheme"] for row in json.loads(done.out) if row["f1"] > 0.95] == ["token", "exact", "overlap"]
    assert "training set" not in done.err
    assert (
        "60 of 60 test documents were in the training set" in run("ner", "score", model, tmp_path / "train.conll").err
    )


def test_a_tagger_from_the_graph_tags_the_graph(run, tmp_path):
    assert run("ner", "train", "--from-graph", "--graph", "--out", tmp_path / "model").status == 0
    assert citewalk.Tagger.load(tmp_path / "model").weights()["feature"].str.contains("inGraph.top5").any()
    assert "\tFiz1p\tGene\t" in run("ner", "tag", tmp_path / "model", "--all", "--format", "tsv").out
    assert json.loads(run("ner", "tag", tmp_path / "model", "--paper", 990000002).out)["id"] == "PMID:990000002"


def test_mistakes_get_one_sentence(run, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").touch()
    (tmp_path / "cut").write_bytes(model.read_bytes()[:5_000])
    mistakes = {
        "train --out m": "give labelled corpora or --from-graph",
        "train empty --out m": "holds no text",
        "train genes.txt --out m": "no mention is labelled",
        "train train.conll --out train.conll": "is no citewalk tagger",
        "train train.conll --out nowhere/m": "no folder",
        "train train.conll --out m --dictionary empty": "dictionary is empty",
        "tag model": "nothing to tag",
        "tag genes.txt model": "no citewalk tagger",
        "tag cut genes.txt": "cut off or damaged",
        "tag model genes.txt --threshold 35": "threshold is 35",
        "score model genes.txt": "no mention is labelled",
    }
    for arguments, message in mistakes.items():
        done = run("ner", *arguments.split())
        assert (done.status, done.out) == (1, "")
        assert message in done.err.splitlines()[-1]
    assert "no documents" in run("ner", "tag", "model", "empty").err
