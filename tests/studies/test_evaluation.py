"""A study of the invented labs, against the protocol in plain Python and against trec_eval."""

import json
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import lxml.html
import numpy as np
import polars as pl
import pytest
import pytrec_eval

import citewalk
from tests.builders import author_id, gene_id

YEAR = 2007


class Popular:
    """A user's ranker that should score as `all-papers` does."""

    def rank(self, past, authors):
        self.past, self.authors = past, authors
        papers = dict(zip(past.ids("genes"), past.matrix("mentions").sum(axis=0), strict=True))
        return dict.fromkeys(authors, sorted(papers, key=lambda gene: -papers[gene]))


def answering(answer):
    return SimpleNamespace(rank=lambda past, authors: answer)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("study")


@pytest.fixture(scope="module")
def own():
    return Popular()


@pytest.fixture(scope="module")
def study(labs_graph, folder, own):
    return labs_graph.evaluate(YEAR, out=folder, rankers={"mine": own})


@pytest.fixture(scope="module")
def new_genes(labs):
    """For each active author, their papers in the year on each new gene."""
    names = [
        {name for p, byline in labs.bylines.items() for name in byline if labs.years[p] == y} for y in (YEAR - 1, YEAR)
    ]
    found = {}
    for name in names[0] & names[1]:
        known = labs.genes_of(name, lambda year: year < YEAR)
        found[name] = {g: n for g, n in labs.genes_of(name, lambda year: year == YEAR).items() if g not in known}
    return found


def by_hand(ranked, answers):
    ranks = [rank for rank, gene in enumerate(ranked[:20], 1) if gene in answers]
    precision, recall = len(ranks) / 20, len(ranks) / len(answers)
    f1 = 2 * precision * recall / (precision + recall) if ranks else 0
    average = sum(hits / rank for hits, rank in enumerate(ranks, 1)) / min(20, len(answers))
    return pytest.approx((precision, recall, f1, average))


def scores(study, **chosen):
    rows = study.tables["queries"].filter(**chosen).select("name", "precision", "recall", "f1", "map").rows()
    return {name: tuple(values) for name, *values in rows}


def ranked(graph, name, **options):
    return [int(row.gene_id[5:]) for row in graph.recommend(name, before=YEAR, **options)]


@pytest.mark.parametrize("model", ["full", "learned"])
def test_scores_follow_the_protocol(study, labs_graph, labs, new_genes, model):
    lists = {name: ranked(labs_graph, name, model=model) for name, genes in new_genes.items() if genes}
    expected = {name: by_hand(genes, new_genes[name]) for name, genes in lists.items()}
    assert scores(study, test="new-genes", model=model) == expected
    means = study.headline().filter(model=model).row(0)
    assert means[1:] == pytest.approx(
        (
            len(lists),
            *(sum(column) / len(lists) for column in zip(*(row.expected for row in expected.values()), strict=True)),
        )
    )

    sizes = Counter(pmid for pmid, _ in labs.mentions)
    small = replace(labs, mentions={link for link in labs.mentions if sizes[link[0]] <= 50})
    answers = {name: set(small.genes_of(name, lambda year: year == YEAR)) & set(new_genes[name]) for name in lists}
    assert any(answers[name] != set(new_genes[name]) for name in lists)
    expected = {name: by_hand(lists[name], genes) for name, genes in answers.items() if genes}
    assert scores(study, test="small-papers", model=model) == expected


def test_the_given_gene_leaves_both_rankings_and_the_answers(study, labs_graph, new_genes):
    without, given = {}, {}
    for name, genes in new_genes.items():
        if len(genes) > 1:
            hint = min(genes, key=lambda gene: (-genes[gene], gene))
            rest = [gene for gene in ranked(labs_graph, name, model="full", top=21) if gene != hint]
            without[name] = by_hand(rest, set(genes) - {hint})
            given[name] = by_hand(ranked(labs_graph, name, model="full", genes=gene_id(hint)), set(genes) - {hint})
    assert scores(study, test="one-gene-given", model="full") == without
    assert scores(study, test="one-gene-given", model="full+1-gene") == given


def test_positions_and_labs_are_those_of_the_test_year(study, labs, new_genes):
    for row in study.tables["queries"].filter(test="new-genes", model="full").to_dicts():
        bylines = [b for pmid, b in labs.bylines.items() if labs.years[pmid] == YEAR and row["name"] in b]
        heads = Counter(author_id(byline[-1]) for byline in bylines)
        assert row["is_first"] == any(byline[0] == row["name"] for byline in bylines)
        assert row["is_last"] == (row["author_id"] in heads)
        assert row["lab"] == min(heads, key=lambda head: (-heads[head], head))
    cohort = study.tables["cohorts"].row(0, named=True)
    assert cohort["without_new_gene"] == sum(not genes for genes in new_genes.values()) > 0
    assert cohort["new_links"] == sum(map(len, new_genes.values()))
    assert study.tables["popularity"].filter(model="full")["links"].sum() == cohort["new_links"]


@pytest.mark.parametrize(("test", "model"), [("new-genes", "learned"), ("one-gene-given", "full+1-gene")])
def test_trec_eval_gives_the_same_scores_from_the_files(study, folder, test, model):
    qrels = pytrec_eval.parse_qrel((folder / "trec" / test / "qrels.txt").read_text().splitlines())
    run = pytrec_eval.parse_run((folder / "trec" / test / f"{model}.run").read_text().splitlines())
    theirs = pytrec_eval.RelevanceEvaluator(qrels, {"P.20", "recall.20", "map_cut.20"}).evaluate(run)
    ours = pl.read_csv(folder / "queries.csv", infer_schema_length=None).filter(test=test, model=model)
    assert len(ours) == len(theirs)
    for row in ours.to_dicts():
        rescaled = row["map"] * min(20, row["answers"]) / row["answers"]
        expected = {"P_20": row["precision"], "recall_20": row["recall"], "map_cut_20": rescaled}
        assert theirs[row["author_id"]] == pytest.approx(expected)


def test_a_users_object_sees_only_the_past_and_is_scored_like_any_model(study, own, new_genes):
    assert scores(study, test="new-genes", model="mine") == scores(study, test="new-genes", model="all-papers")
    assert own.past.edges("wrote")["year"].max() == YEAR - 1
    assert set(own.authors) == set(map(author_id, new_genes))


def test_scores_put_a_users_genes_in_order_and_missing_authors_are_noted(labs_graph, new_genes, tmp_path):
    name, genes = max(new_genes.items(), key=lambda item: (len(item[1]), item[0]))
    scored = {gene_id(gene): gene in genes for gene in range(1, 241)}
    rankers = {"mine": answering({author_id(name): scored})}
    study = labs_graph.evaluate(np.int64(YEAR), out=tmp_path, models=[], rankers=rankers)
    found = scores(study, test="new-genes")
    assert found[name][-1] == 1
    assert f"no new gene for {len(found) - 1} of {len(found)} queries" in study.notes[0]


@pytest.mark.parametrize(
    "resave",
    [
        lambda lines: lines,
        lambda lines: [
            "query\tQ0\tgene\trank\tscore\ttag",
            "",
            *(line.replace(" ", "\t").lower() for line in lines[::-1]),
        ],
        lambda lines: ["My run", *(line.replace(" ", ";") for line in lines), ";;;;;"],
    ],
)
def test_a_users_run_is_scored_like_any_model(study, labs_graph, folder, tmp_path, resave):
    lines = (folder / "trec/new-genes/full.run").read_text().splitlines()
    (tmp_path / "run").write_text("\r\n".join(resave(lines)))
    again = labs_graph.evaluate(YEAR, models=[], rankers={"again": tmp_path / "run"})
    assert scores(again, test="new-genes", model="again") == scores(study, test="new-genes", model="full")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AUTHOR:head01_h Q0 NOPE1 1 1 x", "line 1: 'NOPE1' is not one gene"),
        ("AUTHOR:head01_h Q0 GEN1 1 1 x\nAUTHOR:head01_h 0 GEN1 1", "line 2: this is no line of a TREC run"),
        ("author:head01_h Q0 GEN1 1 1\nAUTHOR:head01_h Q0 GEN2 1 1 x", "line 1: this is no line of a TREC run"),
        ("q1 Q0 GEN1 1 1 x", "no query of this run is asked in 2007"),
        ("", "this is no TREC run"),
    ],
)
def test_a_bad_run_is_refused(labs_graph, tmp_path, text, message):
    (tmp_path / "run").write_text(text)
    with pytest.raises(citewalk.InputFileError, match=message):
        labs_graph.evaluate(YEAR, rankers={"bad": tmp_path / "run"})


def test_the_page_stands_alone_and_the_manifest_lists_the_folder(study, folder):
    page = lxml.html.parse(folder / "report.html").getroot()
    assert all(link.startswith(("#", "data:image/svg+xml")) for _, _, link, _ in page.iterlinks())
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(page.xpath("//@id"))
    assert len(page.xpath("//img")) == 6
    first_table = page.xpath("//table")[0].text_content()
    assert all(f"{100 * row[-1]:.2f}" in first_table and row[0] in first_table for row in study.headline().rows())
    manifest = json.loads((folder / "manifest.json").read_text())
    written = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}
    assert written == {"manifest.json", *manifest["files"]}
    assert {model["trained_through"] for model in manifest["trained"]} == {YEAR - 1}


def test_findings_follow_the_figures(study):
    verdicts = dict(study.tables["findings"].select("claim", "verdict").rows())
    f1 = dict(study.headline(authors="first").select("model", "f1").rows())
    assert f1["coauthors"] > 3 * f1["all-papers"] > f1["citations"] / 2
    assert verdicts["Social edges beat content (gene relations)"] != "not reproduced"
    assert f1["related-papers"] < f1["related-authors"]
    assert verdicts["related-papers is the best walk"] == "not reproduced"
    assert study.tables["findings"]["weakly_tested"].str.contains("citations").any()


def test_a_finding_on_missing_edges_is_not_testable(labs, new_db, tmp_path):
    with citewalk.open(replace(labs, cites=set()).load(new_db("embedded"), tmp_path)) as graph:
        table = graph.evaluate(YEAR, models=citewalk.MODELS[:-4]).tables["findings"]
    verdicts = dict(table.select("claim", "verdict").rows())
    assert verdicts["full beats coauthors and citations"] == "not testable"
    assert verdicts["related-papers is the best walk"] == "not reproduced"


def test_rolled_years_pool_their_queries_and_replace_an_earlier_report(study, labs_graph, tmp_path):
    labs_graph.evaluate(YEAR, out=tmp_path, models=["coauthors"])
    (tmp_path / "notes.txt").write_text("mine")
    rolled = labs_graph.evaluate([2002, 2006, 2007], out=tmp_path, models=["full", "learned", "uniform"])
    assert rolled.notes == ["Left out for too little history before 2002: learned."]
    assert scores(rolled, test="new-genes", model="uniform", year=YEAR) == scores(
        study, test="new-genes", model="uniform"
    )
    assert rolled.headline()["queries"][0] == rolled.tables["cohorts"]["queries"].sum()
    assert (tmp_path / "notes.txt").exists()
    assert not (tmp_path / "trec/new-genes/coauthors.run").exists()
    again = labs_graph.evaluate([2006, 2007], models=[], rankers={"again": tmp_path / "trec/new-genes/full.run"})
    assert scores(again, test="new-genes", year=2006) == scores(rolled, test="new-genes", model="full", year=2006)


def test_a_tiny_graph_gets_a_report_too(sample_db, tmp_path):
    with citewalk.open(sample_db) as graph:
        notes = graph.evaluate(2020, out=tmp_path).notes
    assert "too little history" in notes[0]
    assert notes[0] in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"years": 1999}, "its papers are from 2000 to 2007"),
        ({"years": []}, "give 1 to 30 test years"),
        ({"top": 0}, "top is 0"),
        ({"models": "best"}, "no model 'best'"),
        ({"rankers": {"../x": Popular()}}, "cannot name a ranker"),
        ({"rankers": {"Full": Popular()}}, "cannot name a ranker"),
        ({"rankers": {"x": answering({"Head01 H": []})}}, "ranks for none of the authors"),
        ({"rankers": {"x": answering({"AUTHOR:head01_h": {gene_id(1)}})}}, "gave a set"),
        ({"out": "summary.csv/below"}, "is a file"),
        ({"out": "."}, "not from a citewalk report"),
        ({"out": "summary.csv"}, "is a file"),
    ],
)
def test_mistakes_are_named_and_nothing_is_overwritten(labs_graph, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "summary.csv").write_text("mine")
    with pytest.raises(citewalk.OptionError, match=message):
        labs_graph.evaluate(**{"years": YEAR} | options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
