"""`ner train` with sources."""

import re

import pytest

import citewalk
from tests.ner.invented import corpus, marked


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small = [marked(f"We deleted [FIZ{n}|protein] here. The [Lof kinase {n}|protein] mutant died.") for n in range(4)]
    for name, documents in {"big.jsonl": corpus(1, 30), "small.jsonl": small}.items():
        with (tmp_path / name).open("w") as file:
            citewalk.write_documents(documents, "jsonl", file)
    return tmp_path


def test_a_model_as_source_lends_its_features_and_the_choice_can_be_repeated(run, folder):
    run("ner", "train", "big.jsonl", "--features", "thesis", "--out", "big.model")
    output = run("ner", "train", "small.jsonl", "--source", "big.model", "--out", "chosen.model").out
    assert output.splitlines()[2:] == ["From big.model: Gene as protein", "The features are the thesis set."]
    options = re.search(r"Chose (--prior .*?)[.,] ", output)[1].split()
    run("ner", "train", "small.jsonl", "--source", "big.model", *options, "--out", "told.model")
    chosen, told = map(citewalk.Tagger.load, ("chosen.model", "told.model"))
    assert chosen.training["features"] == "thesis"
    assert chosen.weights().equals(told.weights())


def test_a_corpus_as_source(run, folder):
    options = ["--source", "big.jsonl", "--source-label", "drug", "--prior", "Daume", "--out", "m"]
    output = run("ner", "train", "small.jsonl", "--label", "protein", *options).out
    assert output.splitlines()[1:] == ["From big.jsonl: Drug as protein"]
