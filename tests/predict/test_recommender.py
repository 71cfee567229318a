import math

import pytest

import citewalk
from citewalk import WalkOptions, demo
from citewalk.predict.models import RIVALS
from tests.builders import article, feature, pubmed, write


@pytest.fixture
def graph(sample_db):
    with citewalk.open(sample_db) as opened:
        yield opened


@pytest.mark.parametrize("model", [model for model in citewalk.MODELS if model not in RIVALS])
def test_a_batch_answers_as_single_queries_do(graph, model):
    names = ["Tanglewood M", demo.AUTHOR, "Tanglewood M"]
    singles = [row for name in names for row in graph.recommend(name, model=model, top=4)]
    assert list(graph.recommend_each(names, model=model, top=4)) == singles
    assert bool(singles) == (model not in ("authors", "related-genes-relates-to"))


def test_a_gene_is_predicted_before_its_author_takes_it_up(graph):
    # Mossgrove first writes about FIZ3 in 2019.
    assert next(iter(graph.recommend("Mossgrove TR", before=2019))).symbol == "FIZ3"
    assert "FIZ3" not in [row.symbol for row in graph.recommend("Mossgrove TR", before=2020)]


def test_baselines(graph):
    popular = [(row.symbol, row.score * 28) for row in graph.recommend("Tanglewood MJ", model="all-papers", top=3)]
    assert popular == [("FIZ1", pytest.approx(4)), ("FIZ2", pytest.approx(4)), ("FIZ3", pytest.approx(3))]
    uniform = graph.recommend("Okonbright C", model="uniform", before=2017)
    assert [(row.symbol, row.score) for row in uniform] == [
        ("FIZ1", pytest.approx(1 / 3)),
        ("FIZ2", pytest.approx(1 / 3)),
    ]


def test_the_querys_own_genes_and_those_of_all_its_authors_are_left_out(graph):
    found = {row.symbol for row in graph.recommend([demo.AUTHOR, "Tanglewood MJ"], genes="FIZ4")}
    assert found == {"FIZ3", "LOF2", "LOF3", "CRU1", "YZD003W"}


def test_a_batch_reports_failures_and_goes_on(graph):
    result = graph.recommend_each(["Nobody X", demo.AUTHOR, "Tanglewood"], top=1)
    assert [(row.query, row.matched) for row in result] == [(demo.AUTHOR, "Quillfeather A")]
    assert [(query, len(error.candidates)) for query, error in result.failures] == [("Nobody X", 0), ("Tanglewood", 2)]


@pytest.mark.parametrize("model", ["full", "uniform", "all-papers"])
def test_empty_inputs_give_empty_answers(graph, new_db, tmp_path, model):
    assert graph.recommend_each([], model=model).to_frame().columns == list(citewalk.Recommendation._fields[:-2])
    assert len(graph.recommend_each(before=1900, model=model)) == 0
    with citewalk.open(new_db("embedded")) as bare:
        for text in (pubmed(article(1, authors=["Ode A"])), feature(1)):
            bare.ingest(write(tmp_path, text))
            assert bare.recommend("Ode A", model=model).without_genes == ["Ode A"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda graph: graph.recommend(), "query is empty"),
        (lambda graph: graph.recommend(demo.AUTHOR, top=0), "top is 0"),
        (lambda graph: graph.recommend(demo.AUTHOR, model="best"), "choose from uniform"),
        (lambda graph: graph.recommend({demo.AUTHOR: math.nan}), "weight"),
        (lambda graph: graph.recommend(demo.AUTHOR, model="uniform", walk=WalkOptions(steps=2)), "takes no walk"),
        (lambda graph: graph.recommend_each(threads=0), "threads is 0"),
        (lambda _: WalkOptions(restart=0), "restart is 0"),
        (lambda _: WalkOptions(restart=math.nan), "restart is nan"),
        (lambda _: WalkOptions(steps=0), "steps is 0"),
        (lambda _: WalkOptions(tolerance=0), "tolerance is 0"),
        (lambda _: WalkOptions(half_life=-1), "half-life is -1"),
        (lambda _: WalkOptions(weights={"likes": 1}), "choose from wrote"),
        (lambda _: WalkOptions(weights={"cites": -1}), "weight of cites"),
    ],
)
def test_bad_options_are_named(graph, call, message):
    with pytest.raises(citewalk.OptionError, match=message):
        call(graph)
