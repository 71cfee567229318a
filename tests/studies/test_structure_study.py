"""The study of structure, on invented papers whose names only the body gives away."""

import json

import lxml.html
import polars as pl
import pytest

import citewalk
from citewalk import Document, Mention, OptionError
from citewalk.cli.main import main
from citewalk.ner.sections import part_of
from citewalk.studies.structure import arms, findings
from citewalk.studies.structure.measures import judgments
from citewalk.studies.tagging import runner
from citewalk.studies.tagging.design import Split
from citewalk.text.document import excerpt
from tests.ner.full_texts import full_texts

PAPERS = full_texts(range(1, 25))


@pytest.fixture(scope="module")
def report(tmp_path_factory, sample_db):
    folder = tmp_path_factory.mktemp("structure")
    bare = excerpt(full_texts([99])[0], ["abstract"])
    with (folder / "corpus.jsonl").open("w") as file:
        citewalk.write_documents([*PAPERS, bare], "jsonl", file)
    (folder / "apart.txt").write_text("1\nPMID:2\n3\n")
    options = ["--label", "<b>=Gene", "--held-out", folder / "apart.txt", "--folds", 2, "--no-rich", "--threads", 1]
    arguments = [folder / "corpus.jsonl", "--out", folder / "report", "--graph", "--db", sample_db, *options]
    with pytest.raises(SystemExit) as stopped:
        main(["ner", "experiment", "structure", *map(str, arguments)])
    assert not stopped.value.code
    return folder / "report"


def test_the_planted_gain_is_found_and_only_with_full_text(report):
    summary = pl.read_csv(report / "summary.csv").filter(scheme="exact", slice="abstract")
    f1 = dict(summary.select("arm", "f1").iter_rows())
    assert f1["FULL"] > 0.95
    assert max(f1["BASE"], f1["FULL_BARE"]) < 0.85
    lead = pl.read_csv(report / "comparisons.csv").filter(scheme="token", slice="abstract", arm="FULL", other="BASE")
    assert lead["verdict"].item() == "better"


def test_each_slice_counts_its_own_mentions(report):
    papers = pl.read_csv(report / "papers.csv").filter(scheme="exact", arm="BASE")
    gold = dict(papers.group_by("slice").agg(pl.sum("gold")).iter_rows())
    assert gold == {"abstract": 72, "caption": 48, "abstract, held out": 9, "caption, held out": 6}
    # Two of an abstract's three names are in the captions, and the symbol is not in the body.
    absence = pl.read_csv(report / "absence.csv").filter(words="names")
    assert absence["share"].to_list() == pytest.approx([1 / 3, 1 / 3])
    on_curve = pl.read_csv(report / "curves.csv").filter(threshold=0.3, slice="caption", arm="FULL")["f1"].item()
    scored = pl.read_csv(report / "summary.csv").filter(scheme="token", slice="caption", arm="FULL")["f1"].item()
    assert on_curve == pytest.approx(scored)


def test_the_page_and_the_manifest(report):
    page = lxml.html.parse(report / "report.html").getroot()
    assert len(page.findall(".//img")) == 4
    for phrase in ("mentions of <b> in titles", "No person judged", "no arm with graph features was run"):
        assert phrase in page.text_content()
    manifest = json.loads((report / "manifest.json").read_text())
    assert (manifest["corpus"]["papers"], manifest["corpus"]["papers_left_out"]) == (24, 1)
    assert manifest["graph"]["caption_mentions"] == 48


def test_the_labels_judge_only_disagreements():
    def found(*starts):
        return [Document("1", "a b c d e", mentions=[Mention(at, at + 1, "Gene") for at in starts], paper="PMID:1")]

    # Both find a. The first alone finds b, rightly, and d, wrongly. The other alone finds e, wrongly.
    assert sorted(judgments(found(0, 2, 4), found(0, 2, 6), found(0, 8))["PMID:1"]) == [-1, 1, 1]


@pytest.mark.parametrize("arm", arms.ARMS)
def test_no_arm_sees_a_label_outside_the_training_abstracts(arm, monkeypatch):
    seen = []

    def spy(training, test, graph, **options):
        parts = ({part_of(item, one) for item in own for one in item.mentions} for own in (training, test))
        seen.append((*parts, options["sections"]))
        return test

    monkeypatch.setattr(runner, "train_and_tag", spy)
    asked = [piece.with_mentions(()) for piece in arms.scored_excerpts(PAPERS[1:2], arms.SCORED)]
    study = arms.Arms({item.paper: [item] for item in PAPERS}, {"PMID:2": arms.SCORED}, None)
    study.run(arm, Split(0, 0, ("PMID:1",), ("PMID:2",)), [], asked)
    assert seen == [({"abstract"}, set(), ["abstract"])]


@pytest.mark.parametrize(
    ("papers", "sign_p", "verdict"),
    [(4, 0.001, "too little data"), (10, 0.06, "not reproduced"), (10, 0.001, "reproduced")],
)
def test_unanimous_judgments_need_the_sign_test_and_enough_papers(report, papers, sign_p, verdict):
    tables = {name: pl.read_csv(report / f"{name}.csv") for name in ("papers", "absence", "comparisons", "preferences")}
    tables["preferences"] = tables["preferences"].with_columns(
        share=1.0, low=1.0, high=1.0, t_test_p=None, sign_test_p=sign_p, papers=papers
    )
    assert findings.findings(tables)["verdict"][-1] == verdict


def test_without_labelled_captions_only_abstracts_are_scored():
    partly = [document.with_mentions(excerpt(document, ["abstract"]).mentions) for document in PAPERS[:4]]
    study = citewalk.structure_experiment(partly, folds=2, threads=1)
    assert study.headline().columns == ["arm", "f1_token_abstract", "f1_exact_abstract"]
    assert "RICH_FULL" in study.headline()["arm"]
    assert study.notes[0] == "No caption is labelled, so only abstracts are scored."
    assert set(study.tables["findings"]["verdict"]) == {"too little data"}


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([excerpt(document, ["abstract"]) for document in PAPERS], {}, "none of the 24 papers has both"),
        ([document.with_mentions(document.mentions[-1:]) for document in PAPERS], {}, "labelled in an abstract"),
        (PAPERS, {"held_out": ["77"]}, "none of the held-out papers"),
    ],
)
def test_unfit_input_is_refused(documents, options, message):
    with pytest.raises(OptionError, match=message):
        citewalk.structure_experiment(documents, **options)
