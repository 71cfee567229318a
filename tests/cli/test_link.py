import json

import pytest

from tests.cli.test_commands import table

DRAFT = "Yeast Fiz1p binds POP91.\x1b[31m So does human LOF1."


@pytest.fixture
def draft(tmp_path):
    (tmp_path / "draft.txt").write_text(DRAFT)
    return tmp_path / "draft.txt"


@pytest.mark.parametrize("form", ["tsv", "csv", "json"])
def test_gene_ids_are_only_of_genes_that_the_text_names(run, draft, tmp_path, form):
    (tmp_path / "bread.txt").write_text("Only bread.")
    out = run("ner", "link", draft, tmp_path / "bread.txt", "--format", form).out
    rows = json.loads(out) if form == "json" else table(out, "," if form == "csv" else "\t")
    assert [(row["status"], row["symbol"] or None) for row in rows] == [
        ("found", "FIZ1"),
        ("found", "FIZ3"),
        ("other species", "LOF1"),
        ("no genes", None),
    ]
    assert (rows[0]["gene_id"], 0.5 < float(rows[0]["confidence"]) < 1) == ("SGD:S990000001", True)
    assert "FIZ2" in str(rows[0]["suggested"])
    assert "FIZ4" in str(rows[1]["alternatives"])
    assert "human" in rows[2]["species"]


@pytest.mark.filterwarnings("always::citewalk.errors.CitewalkWarning")
def test_hide_later_warns_of_a_text_without_a_year(run, draft):
    assert run("ner", "link", draft, draft, "--hide-later").err.count("have no year") == 1


def test_the_table_sets_suggestions_apart(run, draft):
    out = run("ner", "link", draft, "--paper", "990000001").out
    assert out.startswith("Genes of PMID:990000001\nstatus")
    assert "\nNot in the text, suggested by the graph: FIZ2" in out
    assert "or FIZ4" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "nothing to link"), (["--paper", "5"], "no paper matches"), (["missing.txt"], "missing.txt")],
)
def test_mistakes_are_one_sentence(run, arguments, cause):
    result = run("ner", "link", *arguments, "--format", "tsv")
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert cause in result.err


@pytest.mark.filterwarnings("always::citewalk.errors.CitewalkWarning")
def test_a_draft_seeds_a_recommendation(run, draft):
    result = run("recommend", "--text", draft, "--model", "full", "--format", "csv")
    assert "in the query: FIZ1, FIZ3\n" in result.err
    assert "of other species: LOF1 (human)" in result.err
    assert (table(result.out)[0]["query"], table(result.out)[0]["symbol"]) == ("FIZ1 + FIZ3", "FIZ2")
