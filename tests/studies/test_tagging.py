"""The runner and its statistics, with arms whose answers are known."""

import warnings

import numpy as np
import polars as pl
import pytest
from scipy import stats

import citewalk
from citewalk import Document, Mention
from citewalk.graph.walks.threads import Workers
from citewalk.studies.statistics import holm
from citewalk.studies.tagging import results, runner
from citewalk.studies.tagging.design import Design
from citewalk.studies.tagging.papers import by_paper

NAMES = [Mention(0, 4, "Gene"), Mention(11, 22, "Gene")]
PAPERS = by_paper(Document(f"d{n}", "Fiz1 binds blue kinase", mentions=NAMES[: 1 + n % 2]) for n in range(30))
DESIGN = Design.of({"folds": 3, "repeats": 2, "sizes": [4, 20, 50]})
SPLITS = DESIGN.splits(list(PAPERS))


def finding(*mentions):
    return lambda split, training, test: [document.with_mentions(mentions) for document in test]


def run(**arms):
    slices = {"all": runner.everything, "long": lambda document, mention: " " in document.text_of(mention)}
    return runner.cross_validate(PAPERS, arms, SPLITS, DESIGN.sizes_for(SPLITS), slices, Workers(2))


def test_each_paper_is_tested_once_a_repeat_and_never_trained_on_then():
    for repeat in range(2):
        assert sorted(paper for split in SPLITS if split.repeat == repeat for paper in split.test) == list(PAPERS)
    assert all(sorted(split.training + split.test) == list(PAPERS) for split in SPLITS)
    assert DESIGN.splits(list(PAPERS)[::-1]) == SPLITS
    assert set(SPLITS[0].test) != set(SPLITS[3].test)
    assert Design.of({"folds": 3, "repeats": 2, "seed": 1}).splits(list(PAPERS)) != SPLITS


def test_arms_get_nested_training_sets_and_no_test_labels():
    seen = {}

    def spy(split, training, test):
        seen[split, len(training)] = [document.id for document in training]
        assert not any(document.mentions for document in test)
        return test

    assert run(spy=spy).sizes == [4, 20]
    assert all(seen[split, 4] == seen[split, 20][:4] == list(split.training[:4]) for split in SPLITS)


def test_scores_and_tests_are_those_worked_out_by_hand():
    outcome = run(first=finding(NAMES[0]), part=finding(NAMES[0], Mention(16, 22, "Gene")), none=finding())
    tables = results.tables(outcome, [("first", "none"), ("part", "first"), ("none", "part")], 0)
    scores = {
        row[:2]: row[2:]
        for row in tables["summary"]
        .filter(training_papers=20, slice="all")
        .select("arm", "scheme", "precision", "recall")
        .rows()
    }
    assert scores["first", "exact"] == pytest.approx((1, 30 / 45))
    assert scores["part", "exact"] == pytest.approx((1 / 2, 30 / 45))
    assert scores["part", "token"] == pytest.approx((45 / 60, 45 / 60))
    assert tables["papers"].filter(training_papers=4, slice="long", scheme="exact", arm="part")["gold"].sum() == 2 * 15

    rows = results.judged(tables["comparisons"]).filter(training_papers=20, slice="all", scheme="token")
    assert rows["verdict"].to_list() == ["better", "no clear difference", "worse"]
    assert rows.select("wins", "losses", "splits_won").row(0) == (30, 0, 6)
    row = rows.row(1, named=True)
    assert row["low"] < row["difference"] == pytest.approx(3 / 4 - 2 / 3)
    assert row["wilcoxon_p"] == pytest.approx(stats.wilcoxon([2 / 3 - 1, 0.8 - 0.5] * 15, method="asymptotic").pvalue)
    assert rows.select((pl.col("holm_p") >= pl.col("wilcoxon_p")).all()).item()


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_warnings_of_a_kind_become_one_note():
    def warning(split, training, test):
        warnings.warn(f"{len(training)} are odd (first {test[0].id})", citewalk.CitewalkWarning, stacklevel=1)
        return test

    assert len(run(warning=warning).notes) == 1


def test_training_without_mentions_finds_nothing():
    plain = [Document("a", "Nothing here.")]
    assert list(runner.train_and_tag(plain, plain)) == plain


def test_repeated_text_is_dropped_within_a_paper():
    first, second = "We found that Fiz1p binds the blue kinase in every cell.", "It does so in the dark as well."
    texts = {"sentence": first.replace(".", " ."), "abstract": f"{first} {second}", "other": "A caption of its own."}
    documents = [Document(name, text, paper="PMID:1") for name, text in texts.items()]
    papers = by_paper([*documents, documents[2]._replace(id="copy"), documents[0]._replace(paper="PMID:2")])
    assert [[document.id for document in own] for own in papers.values()] == [["abstract", "other"], ["sentence"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "give 2 to"),
        ({"repeats": 0}, "give 1 to"),
        ({"sizes": 0}, "1 paper or more"),
        ({"seed": -1}, "give 0 or more"),
        ({"features": "poor"}, "choose from rich"),
        ({"features": []}, "choose from thesis"),
        ({"fold": 3}, "no option 'fold'"),
        ({"folds": 4}, "there are 3"),
    ],
)
def test_bad_designs(options, message):
    with pytest.raises(citewalk.OptionError, match=message):
        Design.of(options).splits(["a", "b", "c"])
