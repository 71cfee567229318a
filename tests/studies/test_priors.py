"""The study of priors, on invented text."""

import base64
import json
import re
from contextlib import redirect_stdout
from io import StringIO

import numpy as np
import polars as pl
import pytest

import citewalk
from citewalk import Tagger
from citewalk.cli.main import main
from citewalk.studies.priors import findings
from citewalk.studies.priors.arms import ARMS, Trainer
from citewalk.studies.priors.domains import Domains
from citewalk.studies.priors.leads import Curves
from citewalk.studies.priors.plan import JOINED, Plan
from tests.ner.invented import corpus, marked

ODD = r"=<b>$\x$"
TARGET, NEAR, FAR = corpus(1, 8, ["Gene"]), corpus(2, 12), corpus(3, 6, ["Drug"])
# Invented sentences recur, so the sources are spelled otherwise, or they would count as shared with the target.
NEAR, FAR = ([item._replace(text=item.text.replace("e", "a")) for item in own] for own in (NEAR, FAR))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("priors")
    target, near, far = (folder / f"{name}.jsonl" for name in (ODD, "near", "third"))
    for path, documents in {target: TARGET, near: NEAR + TARGET[:2], far: FAR}.items():
        with path.open("w") as file:
            citewalk.write_documents(documents, "jsonl", file)
    arguments = [target, "--source", near, "--source", f"far={far}"]
    arguments += ["--percent", 100, "--repeats", 1, "--threads", 1, "--out", folder / "out", "--format", "csv"]
    with pytest.raises(SystemExit) as stopped, redirect_stdout(StringIO()):
        main(["ner", "experiment", "priors", *map(str, arguments)])
    assert not stopped.value.code
    return folder / "out"


def test_scores_are_those_of_taggers_trained_by_hand(report):
    summary = pl.read_json(report / "summary.json").filter(scheme="exact", source="near")
    assert summary["arm"].to_list() == list(ARMS)
    source = Tagger.train(citewalk.select_labels(NEAR, ["Gene"]), features="thesis")
    gold, found = {(item.id, *mention[:2]) for item in TARGET for mention in item.mentions}, set()
    for tested in pl.read_json(report / "folds.json").group_by("fold").agg("paper")["paper"].to_list():
        training = [item for item in TARGET if item.id not in tested]
        tagged = Tagger.train(training, sources=[source], prior="hier").tag(i for i in TARGET if i.id in tested)
        found |= {(item.id, *mention[:2]) for item in tagged for mention in item.mentions}
    assert summary.filter(arm="HIER")["f1"].item() == pytest.approx(2 * len(gold & found) / (len(gold) + len(found)))


def test_a_curve_of_one_point_leads_by_as_much_as_that_point(report):
    keys = ["source", "arm", "other", "other_source", "scheme"]
    leads, points = (pl.read_json(report / f"{name}.json").sort(keys) for name in ("leads", "comparisons"))
    assert leads["difference"].abs().max() > 0
    assert leads[keys].equals(points[keys])
    assert np.allclose(leads["difference", "low", "high"], points["difference", "low", "high"])


def test_the_report_counts_shared_documents_and_keeps_names_as_text(report):
    manifest, page = json.loads((report / "manifest.json").read_text()), (report / "report.html").read_text()
    samples = {row["domain"]: (row["documents"], row["shared_documents"], row["labels"]) for row in manifest["samples"]}
    assert samples == {ODD: (8, 0, "Gene"), "near": (12, 2, "Gene"), "far": (6, 0, "Drug")}
    assert "=<b>" not in page
    assert "=&lt;b&gt;" in page
    assert (report / "summary.csv").read_text().splitlines()[1].startswith(f"'{ODD},")
    pictures = [base64.b64decode(data) for data in re.findall(r'base64,([^"]+)', page)]
    assert len(pictures) == 4
    assert all(b"<svg" in picture for picture in pictures)


def test_genres_learn_from_each_other_and_targets_from_everything():
    plan = Plan.of("a", ["b", "c", "d"], [["a", "b"], ["c", "d"]], ["c"])
    assert plan.related == [("a", "b"), ("b", "a"), ("c", "d"), ("d", "c")]
    assert plan.surveyed == [("a", name) for name in (*"bcd", JOINED)] + [("c", name) for name in (*"abd", JOINED)]
    assert plan.widened == [(("a", JOINED), ("a", "b")), (("c", JOINED), ("c", "d"))]
    assert plan.parts(plan.surveyed[-1]) == ["a", "b", "d"]


@pytest.mark.parametrize("noise", [0.0, 0.5])
def test_the_thesis_own_picture_reproduces_every_claim_unless_it_is_noise(noise):
    plan = Plan.of("a", ["b", "c", "d", "e"], [], [])
    near = {"HIER": 0.7, "GAUSS": 0.6, "CAT": 0.55, "CHELBA": 0.56}
    far = {"HIER": 0.7, "GAUSS": 0.6, "CAT": 0.65, "CHELBA": 0.69}

    def scores(transfer, arm):
        f1 = (near if transfer.source == "b" else far).get(arm, 0.1)
        spread = noise * (transfer.line(arm) == ("a", "b", "GAUSS"))
        return {100: f1 + np.array([0, spread, 0, 0])}

    curves = Curves(
        {own.line(arm): scores(own, arm) for own in plan.transfers for arm in ARMS}, dict.fromkeys(plan.targets, 10)
    )
    rows = pl.DataFrame(findings.findings(plan, curves))
    failing = {"Within a genre, HIER beats GAUSS", "CAT suffers less than GAUSS"} if noise else set()
    assert set(rows.filter(reading="HIER", verdict="not reproduced")["claim"]) == failing
    beats = rows.filter(claim="Over all sources, HIER beats CAT")
    assert beats["difference"].to_list() == pytest.approx([0.07, -0.53])
    assert beats["verdict"].to_list() == ["reproduced", "not reproduced"]


def test_a_sample_is_whole_papers_up_to_the_limit():
    source = [marked(f"[G{n}|Gene] acts [here|Place]", f"s{n}", paper=f"PMID:{n // 2}") for n in range(40)]
    domains = Domains({"target": corpus(1, 8, ["Drug"]), "source": source}, (), 20, seed=1)
    sample = domains.source("source", "target")
    assert (len(sample), len({item.paper for item in sample})) == (8, 4)
    assert domains.notes == ["The types Gene, Place of source count as one; choose among them with --source-label."]


def test_without_a_mention_to_train_on_only_the_source_is_left():
    trainer, empty = Trainer.of(citewalk.select_labels(NEAR, ["Gene"]), "thesis", 1), [marked("Nothing here.")]
    test = [item.with_mentions(()) for item in NEAR]
    finds = {arm for arm in ARMS if any(item.mentions for item in trainer.run(arm, None, empty, test))}
    assert set(ARMS) - finds == {"GAUSS", "HIER_LETTER", "EXACT_LETTER"}


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        (TARGET, {}, "all the labelled documents of source are also in target"),
        ({}, {}, "there are 0 sources"),
        ({"target": NEAR}, {}, "the name 'target' is taken"),
        ([marked("Nothing.")], {}, "source has no mention"),
        ("corpus.txt", {}, "source is no list of documents"),
        (NEAR, {"genres": [["target", "news"]]}, "no corpus is named 'news'; choose from target, source"),
        (NEAR, {"genres": [["target"]]}, "a genre needs two domains"),
        (NEAR, {"percents": [101]}, "101 is no percent"),
        (NEAR, {"max_tokens": 0}, "the limit of tokens is 0"),
        (NEAR, {"source_labels": ["Cell"]}, "no mention has the type 'Cell'"),
        (NEAR, {"folds": 9}, "in target, 9 folds need as many"),
    ],
)
def test_bad_input(sources, options, message):
    with pytest.raises(citewalk.OptionError, match=message):
        citewalk.priors_experiment(TARGET, sources, **options)
