import json
import re

import numpy as np
import polars as pl
import pytest

import citewalk
from citewalk import Document, OptionError
from citewalk.cli.main import main
from citewalk.ner.sections import labelled_in
from citewalk.studies.settings import arms, findings
from citewalk.studies.settings.claims import PAIRS, THESIS_F1
from citewalk.studies.settings.tokens import labelled_rows
from citewalk.studies.tagging.design import Split
from citewalk.text.document import excerpt
from citewalk.text.tokens import Tokens
from tests.ner.full_texts import full_texts
from tests.ner.invented import corpus, marked

TARGET, SOURCE = corpus(0, 8, ["Gene", "Drug"]), corpus(1, 12, ["Gene"])


def test_the_command_reports_every_cell(tmp_path, capfd):
    for name, documents in (("target", TARGET), ("source", [*SOURCE, TARGET[0]._replace(id="copy")])):
        with (tmp_path / f"{name}.jsonl").open("w") as stream:
            citewalk.write_documents(documents, "jsonl", stream)
    options = [
        "--source",
        tmp_path / "source.jsonl",
        "--source-label",
        "<b>=Gene",
        "--folds",
        2,
        "--out",
        tmp_path / "o",
    ]
    with pytest.raises(SystemExit, match="0"):
        main(["ner", "experiment", "settings", *map(str, [tmp_path / "target.jsonl", *options])])
    out, err = capfd.readouterr()
    assert re.search(r"method +Induction +TransductTransfer +RelaxTransductTransfer +InductTransfer", out)
    assert "with the target: 1." in err
    assert "Drug, Gene all count as names" in err
    assert "mentions of &lt;b&gt;" in (tmp_path / "o/report.html").read_text()
    manifest = json.loads((tmp_path / "o/manifest.json").read_text())
    assert (manifest["source"]["documents"], manifest["source"]["documents_shared"]) == (12, 1)

    in_names = sum(len(document.text_of(mention).split()) for document in TARGET for mention in document.mentions)
    totals = pl.read_csv(tmp_path / "o/papers.csv").group_by("arm").agg(pl.col("found", "gold").sum())
    assert totals["gold"].to_list() == [in_names] * 22
    assert totals.filter(arm="MaxEnt in RelaxTransductTransfer")["found"].item() == in_names
    # The source never labels a drug, so only the target's labels can teach those.
    f1 = dict(pl.read_csv(tmp_path / "o/summary.csv").select("arm", "f1").iter_rows())
    assert f1["Chelba-Acero in InductTransfer"] > f1["MaxEnt in TransductTransfer"] > 0.5


def test_each_setting_gets_the_data_of_table_2_3(monkeypatch):
    seen = []

    def spy(task):
        seen.append((len(task.source.is_name), len(task.target.is_name), task.test.shape[0], task.share))
        return np.ones(task.test.shape[0], bool)

    monkeypatch.setitem(arms.METHODS, arms.MAXENT, (spy, arms.SETTINGS))
    papers = {"one": [marked("[A|x] b c")], "two": [marked("[D|x] e"), marked("f g h")]}
    runs = arms.Domains(papers, [marked("[I|x] j k l m n o")]).arms()
    for setting in arms.SETTINGS:
        found = runs[f"MaxEnt in {setting}"](Split(0, 0, ("one",), ("two",)), papers["one"], papers["two"])
        assert [item.text_of(mention) for item in found for mention in item.mentions] == list("Defgh")
    assert seen == [(0, 3, 5, None), (7, 0, 8, None), (7, 0, 8, 0.25), (7, 3, 5, None)]


def test_rows_are_binary_and_mark_the_tokens_that_a_mention_touches():
    features, is_name = labelled_rows(Tokens.of([marked("a [B-1|x]x c"), marked("a a a a a a a")]))
    assert is_name.tolist() == [False, True, True, True, *[False] * 8]
    assert set(features.data) == {1}
    assert features.sum(axis=1)[8] == 7 * 2 + 1


def test_the_thesis_own_table_bears_out_its_claims():
    f1 = {str(cell): THESIS_F1.get(cell, 0.58) for cell in arms.CELLS} | {"MaxEnt-EM in RelaxTransductTransfer": 0.7}
    gaps = [(str(one), str(other), f1[str(one)] - f1[str(other)]) for one, other in PAIRS]
    rows = [
        (*pair, gap, gap, gap, ["no clear difference", "better", "worse"][int(np.sign(gap))]) for *pair, gap in gaps
    ]
    counts = [(arm, paper, round(100 * score), 100, 100) for arm, score in f1.items() for paper in "abcdefghij"]
    tables = {
        "comparisons": pl.DataFrame(rows, ["arm", "other", "difference", "low", "high", "verdict"], orient="row"),
        "summary": pl.DataFrame({"arm": list(f1), "f1": list(f1.values())}),
        "papers": pl.DataFrame(counts, ["arm", "paper", "correct", "found", "gold"], orient="row"),
    }
    found = findings.findings(tables, 0)
    # Its own figures have TSVM 2 below naive Bayes without the share of names.
    assert found.filter(verdict="not reproduced")["claim"].to_list() == [
        "In transduction, TSVM is no worse than naive Bayes"
    ]
    assert found.filter(claim="MaxEnt falls most sharply")["difference"].item() == pytest.approx(0.28 - 0.24)
    given = found.drop_nulls("thesis")
    assert given["difference"].to_list() == pytest.approx(given["thesis"].to_list())


def test_unlabelled_parts_are_neither_learned_nor_scored_and_three_papers_decide_nothing():
    partly = labelled_in(full_texts(range(1, 7)), ["abstract"])
    bare = [excerpt(document, ["abstract"]) for document in partly]
    one, other = (citewalk.settings_experiment(own[:3], own[3:], folds=2, threads=1) for own in (partly, bare))
    assert one.tables["papers"].equals(other.tables["papers"])
    assert one.notes[0].startswith("In the target, the captions of 3 of 3 papers")
    assert set(one.tables["findings"]["verdict"]) == {"too little data"}


def test_threads_and_folds_without_names_change_nothing():
    target = [TARGET[0], Document("none", "Nothing here."), Document("blank", " ")]
    one, other = (citewalk.settings_experiment(target, SOURCE, folds=3, threads=count) for count in (1, 2))
    assert one.tables["papers"].equals(other.tables["papers"])


@pytest.mark.parametrize(
    ("target", "source", "message"),
    [
        (TARGET, TARGET, "are in the target too"),
        (TARGET, [Document("a", "No names.")], "no document of the source has a mention"),
        (TARGET, [marked("[FIZ1|Gene]")], "the source needs both names and other words"),
        (TARGET[:3], SOURCE, "5 folds need as many"),
        ("corpus.xml", SOURCE, "read it with read_corpus"),
    ],
)
def test_bad_corpora_are_refused(target, source, message):
    with pytest.raises(OptionError, match=message):
        citewalk.settings_experiment(target, source)
