"""The main job on the real yeast network."""

import random

import pytest

import citewalk
from tests.builders import article, contents, deletion, pubmed, write

# Counted in the files, and published with them.
COUNTS = {
    "papers": 41_575,
    "printed_author_names": 58_296,
    "authorships": 166_667,
    "mentions": 145_588,
    "genes_with_papers": 5_014,
    "references": 7_994,
    "citations": 7_986,
    "terms": 35_520,
}


@pytest.fixture(scope="module")
def files(shared_data):
    return sorted((shared_data / "yeast").glob("*.gz"))


@pytest.fixture(scope="module")
def yeast(new_db, files):
    with citewalk.open(new_db("embedded")) as graph:
        graph.ingest(files)
        yield graph


def test_counts(yeast):
    assert COUNTS.items() <= yeast.stats().items()


def test_updates_leave_every_other_value_intact(new_db, files, tmp_path):
    """LadybugDB 0.18.3 blanks strings in tables that are updated in place, but only at about this size."""
    (papers,) = (file for file in files if file.name.startswith("pubmed"))
    rng = random.Random(0)
    with citewalk.open(new_db("embedded")) as stepwise, citewalk.open(new_db("embedded")) as at_once:
        stepwise.ingest(papers)
        pmids = [row[0] for row in stepwise.query("MATCH (p:Paper) RETURN p.pmid ORDER BY p.pmid").rows]
        names = [row[0] for row in stepwise.query("MATCH (a:Author) RETURN a.name ORDER BY a.id").rows if " " in row[0]]
        updates = []
        for year in (2020, 2021):
            bylines = {pmid: [f"{name}|Sam" for name in rng.sample(names, 3)] for pmid in rng.sample(pmids, 300)}
            records = [article(pmid, authors=byline, title="new", revised=year) for pmid, byline in bylines.items()]
            updates += write(tmp_path, pubmed(*records, deletion(*rng.sample(pmids, 100))))
            stepwise.ingest(updates[-1])
        # These two delete nothing, so they are appended.
        for year in (2022, 2023):
            bylines = [[f"{name}|{name.split()[-1][0]}ina" for name in rng.sample(names, 3)] for _ in range(300)]
            records = [article(year * 10**4 + n, year, byline, pmids[n : n + 3]) for n, byline in enumerate(bylines)]
            updates += write(tmp_path, pubmed(*records))
            assert stepwise.ingest(updates[-1]).counts["authors"].changed
        assert stepwise.query("MATCH (s:CitewalkState) RETURN s.appends").rows == [[2]]
        at_once.ingest(papers, updates)
        assert contents(stepwise) == contents(at_once)


def test_neo4j_holds_the_same_graph(yeast, new_db, files):
    typed = {"author": "David Botstein", "gene": "cdc28", "paper": 9843569, "term": "cell cycle", "max_papers": 1}
    with citewalk.open(new_db("neo4j")) as graph:
        graph.ingest(files)
        assert graph.stats() == yeast.stats()
        assert list(graph.recommend("Botstein D", model="full")) == list(yeast.recommend("Botstein D", model="full"))
        for name, named in citewalk.named_queries().items():
            parameters = {parameter.name: typed[parameter.name] for parameter in named.parameters}
            assert graph.query(name, parameters) == yeast.query(name, parameters), name


def test_accuracy_is_near_the_published_figures(yeast):
    published = {"full": 6.14, "related-papers": 5.99, "all-papers": 1.24}
    for row in yeast.evaluate(2006, models=published).headline().to_dicts():
        assert row["queries"] == pytest.approx(2_109, rel=0.01)
        assert 100 * row["f1"] == pytest.approx(published[row["model"]], rel=0.05)


def test_the_learned_model_leads_on_a_development_year(yeast):
    study = yeast.evaluate(2005, models=["learned", "full", "rp3beta", "pra"])
    scores = dict(study.headline().select("model", "map").rows())
    assert scores["learned"] > 1.3 * scores["full"]
    assert min(scores["rp3beta"], scores["pra"]) > scores["full"]
    leads = study.tables["comparisons"].filter(test="new-genes", authors="all", measure="map", model="learned")
    assert leads["difference"].min() > 0
    assert leads["wilcoxon_p"].max() < 0.01


def test_everyone_at_once_agrees_with_one_at_a_time(yeast):
    everyone = yeast.recommend_each(model="full").to_frame().partition_by("query")
    assert len(everyone) > 58_000
    for together in everyone[::600]:
        alone = yeast.recommend(together["query"][0], model="full").to_frame()
        assert together["score"].to_list() == pytest.approx(alone["score"].to_list(), abs=1e-6)
        assert len(set(together["gene_id"]) - set(alone["gene_id"])) <= 1
