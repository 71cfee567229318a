import csv
import io
import json
import subprocess
import sys

import pytest

import citewalk
from citewalk import demo
from citewalk.cli.turned import ListFormat
from citewalk.predict import results
from tests.builders import article, feature, pubmed, write


def table(text, separator=","):
    return list(csv.DictReader(io.StringIO(text), delimiter=separator))


def test_the_demo_runs_as_a_program_and_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("CITEWALK_DB", str(tmp_path / "real"))
    out = subprocess.check_output([sys.executable, "-m", "citewalk", "demo"], cwd=tmp_path, text=True)
    assert "invented" in out.splitlines()[0]
    assert f"1  SGD:S990000003  {demo.NEXT_GENE}" in out
    assert not list(tmp_path.iterdir())


def test_the_demo_can_be_kept_but_never_joins_real_data(run, db, tmp_path):
    assert run("demo", "--db", db).status == run("demo", "--db", db).status == 0
    run("ingest", *write(tmp_path, feature(1)), "--db", db)
    assert "holds other data" in run("demo", "--db", db).err


def test_ingest_ends_with_counts(run, tmp_path):
    done = run("ingest", demo.FOLDER, "--db", tmp_path / "new", "--format", "json")
    counts = {row["item"]: row for row in json.loads(done.out)}
    assert (counts["papers"]["added"], counts["papers"]["changed"], counts["annotations"]["skipped"]) == (15, 0, 1)
    assert "a NOT row" in done.err
    assert {"item": "mentions", "count": "28"} in table(run("stats", "--db", tmp_path / "new", "--format", "csv").out)


def test_all_formats_hold_the_apis_rows(run, sample_db, monkeypatch):
    monkeypatch.setattr(results, "_ROWS_A_FRAME", 7)
    expected = [(row.query, row.rank, row.symbol) for row in citewalk.open(sample_db).recommend_each(top=3)]
    outputs = {
        form: run("recommend", "--all", "--top", 3, "--format", form).out for form in ("json", "csv", "tsv", "table")
    }
    for rows in (json.loads(outputs["json"]), table(outputs["csv"]), table(outputs["tsv"], "\t")):
        assert list(rows[0])[:5] == ["query", "rank", "gene_id", "symbol", "score"]
        assert [(row["query"], int(row["rank"]), row["symbol"]) for row in rows] == expected
    assert len(outputs["table"].splitlines()) == len(expected) + 1 == 31


def test_reasons_come_in_every_format(run, sample_db):
    expected = next(iter(citewalk.open(sample_db).recommend(demo.AUTHOR, explain=True)))
    out = {form: run("recommend", demo.AUTHOR, "--explain", "--format", form).out for form in ("json", "tsv", "table")}
    texts = [path.text for path in expected.paths]
    assert [path["nodes"] for path in json.loads(out["json"])[0]["paths"]] == [path.nodes for path in expected.paths]
    assert table(out["tsv"], "\t")[0]["paths"].split("; ") == texts
    assert [line.strip("- ") for line in out["table"].splitlines()[3 : 3 + len(texts)]] == texts
    assert f"{expected.contributions[0].source} {expected.contributions[0].share:.0%}" in out["table"]


def test_filters_and_training_reach_the_api(run, labs_db, labs_graph, tmp_path):
    trained = run("train", "--before", 2007, "--db", labs_db)
    assert "up to 2006" in trained.out
    names = [f"GEN{gene}" for gene in range(1, 200)]
    (screen,) = write(tmp_path, "\n".join(["gene,score", *(f"{name},1.5" for name in names)]))
    options = ["--candidates", screen, "--term", "term 1", "--max-papers", 9, "--newcomer", "--before", 2007]
    found = json.loads(run("recommend", "Head01 H", *options, "--db", labs_db, "--format", "json").out)
    only = citewalk.GeneFilter("GO:0000001", names, 9)
    expected = [row.symbol for row in labs_graph.recommend("Head01 H", only=only, newcomer=True, before=2007)]
    assert [row["symbol"] for row in found] == expected != []
    for form in ("table", "json", "csv"):
        empty = run("recommend", demo.AUTHOR, "--max-papers", 0, "--before", 2019, "--explain", "--format", form)
        assert (empty.status, "wider filters" in empty.err) == (0, True)


def test_experts_and_papers(run, sample_db):
    graph = citewalk.open(sample_db)
    found = table(run("experts", "FIZ3", "--without-coauthors-of", "Hollowquist F", "--format", "csv").out)
    expected = graph.experts("FIZ3", without_coauthors_of="Hollowquist F")
    assert [row["name"] for row in found] == [expert.name for expert in expected] != []
    readings = graph.papers(["FIZ3", demo.AUTHOR], top=3)
    references = [reading.reference for reading in readings]
    out = {form: run("papers", "FIZ3", demo.AUTHOR, "--top", 3, "--format", form).out for form in ListFormat}
    assert (out["ris"], out["bibtex"]) == (citewalk.to_ris(readings), citewalk.to_bibtex(readings))
    assert [row["title"] for row in json.loads(out["json"])] == [paper.title for paper in references]
    assert all(references[0].title in text for text in out.values())


def test_evaluate(run, labs_db, tmp_path):
    options = ["evaluate", "--year", "2006-2007", "--model", "full", "--db", labs_db, "--out", tmp_path]
    assert "report.html" in run(*options).err
    rows = json.loads(run(*options, "--run", f"mine={tmp_path}/trec/new-genes/full.run", "--format", "json").out)
    assert [row["model"] for row in rows] == ["full", "mine"]
    assert rows[0]["map"] == rows[1]["map"] > 0


def test_options_reach_the_api(run, sample_db):
    walk = citewalk.WalkOptions(restart=0.3, steps=5, weights={"cites": 2}, half_life=3)
    expected = citewalk.open(sample_db).recommend(
        {"Mossgrove TR": 2, "Okonbright C": 1},
        genes={"CRU1": 0.5},
        papers=990000005,
        model="full-minus-coauthors",
        before=2020,
        include_known=True,
        walk=walk,
    )
    options = "--gene CRU1=0.5 --paper 990000005 --model full-minus-coauthors --before 2020 --include-known"
    options += " --restart 0.3 --steps 5 --weight cites=2 --half-life 3 --describe --format json"
    found = json.loads(run("recommend", "Mossgrove TR=2", "Okonbright C", *options.split()).out)
    assert found == [{**row, "score": pytest.approx(row["score"])} for row in expected.to_frame().to_dicts()]


def test_a_batch_repeats_each_line_and_reports_the_unknown(run, tmp_path):
    (path,) = write(tmp_path, "Quillfeather, Ada\nNobody X\nines nunez-farthing\n")
    done = run("recommend", "--authors", path, "--top", 1, "--format", "csv")
    assert [row["query"] for row in table(done.out)] == ["Quillfeather, Ada", "ines nunez-farthing"]
    assert (done.status, "'Nobody X'" in done.err, "answered 2 of 3" in done.err) == (0, True, True)


def test_no_genes_is_an_empty_table_and_a_note(run):
    done = run("recommend", demo.AUTHOR, "--model", "authors", "--format", "json")
    assert (done.status, json.loads(done.out), "--include-known" in done.err) == (0, [], True)


def test_query_lists_runs_and_types_parameters(run):
    assert [row["name"] for row in json.loads(run("query", "--format", "json").out)] == list(citewalk.named_queries())
    assert (
        table(run("query", "paper-genes", "--param", "paper=990000001", "--format", "csv").out)[0]["symbol"] == "FIZ1"
    )
    values = ["-p", "a=1", "-p", 'b="1"', "-p", "c=x=y", "-p", "d=[1,2]"]
    done = run("query", "RETURN $a AS a, $b AS b, $c AS c, $d AS d", *values, "--format", "json")
    assert json.loads(done.out) == [{"a": 1, "b": "1", "c": "x=y", "d": [1, 2]}]


def test_text_stays_text_in_spreadsheets_and_terminals(run, tmp_path):
    title, db = '=HYPERLINK("x")\t\u009b31m[bold]', tmp_path / "db"
    run("ingest", *write(tmp_path, pubmed(article(1, title=title))), "--db", db)
    query = ("query", "MATCH (p:Paper) RETURN p.title AS title, -1 AS number", "--db", db, "--format")
    assert (
        table(run(*query, "csv").out) == table(run(*query, "tsv").out, "\t") == [{"title": "'" + title, "number": "-1"}]
    )
    assert json.loads(run(*query, "json").out)[0]["title"] == title
    assert '=HYPERLINK("x")  31m[bold]' in run(*query, "table").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["recommend", "Quillfether A"], "did you mean Quillfeather A"),
        (["evaluate", "--year", "2006-2003", "--out", "x"], "no year or span"),
        (["train"], "too little history"),
        (["train", "--model", "full"], "no model that can be trained"),
        (["recommend", demo.AUTHOR, "--term", "nonsense"], "no term matches"),
        (["recommend", "A B", "--all"], "only one of these"),
        (["recommend", "A B=lots"], "not a number"),
        (["recommend", "--authors", "absent.txt"], "absent.txt: cannot be read"),
        (["recommend", "--all", "--before", "1900"], "no author"),
        (["stats", "--db", "absent"], "no citewalk graph at absent"),
        (["stats", "--db", "https://localhost"], "bolt://"),
        (["query", "RETURN 1", "--param", "x"], "KEY=VALUE"),
        (["query", "MATCH (p:Paper) DETACH DELETE p"], "--write"),
    ],
)
def test_a_failure_is_one_line_and_a_status(run, arguments, message):
    done = run(*arguments)
    (line,) = (line for line in done.err.splitlines() if not line.endswith("..."))
    assert (done.status, done.out) == (1, "")
    assert line.startswith("error: ")
    assert message in line
