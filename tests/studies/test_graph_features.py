"""The study on invented labs. Each word is a gene's name to one lab and a plain word to all others."""

import json
import random
from dataclasses import replace
from itertools import product

import lxml.html
import numpy as np
import polars as pl
import pytest

import citewalk
from citewalk import Document, Mention
from citewalk.cli.main import main
from citewalk.graph.walks.threads import Workers
from citewalk.studies.graph_features import arms
from citewalk.studies.tagging.design import Design
from citewalk.studies.tagging.papers import by_paper
from tests.builders import World, feature, literature, pubmed, write

LABS, YEARS = 16, (2001, 2002, 2003)
WORDS = dict(enumerate(map("".join, product("bdfglmnp", "aeiou", ["sk", "x"])), 1))
OPTIONS = {"features": "thesis", "folds": 2, "repeats": 1, "sizes": 8, "threads": 1}
UNDATED_PAPER, SPARE_GENE = 99, 80


def pmid(year, lab):
    return 100 * year + lab


def genes_of(lab):
    return range(4 * lab + 1, 4 * lab + 5)


def make_world():
    papers = {pmid(year, lab): (year, lab) for year in (2000, *YEARS) for lab in range(LABS)}
    years = {paper: year for paper, (year, _) in papers.items()} | {UNDATED_PAPER: None}
    bylines = {paper: [f"Head{lab:02} H"] for paper, (_, lab) in papers.items()} | {UNDATED_PAPER: []}
    mentions = {(paper, gene) for paper, (_, lab) in papers.items() for gene in genes_of(lab)}
    return World(years, bylines, mentions, set(), range(0), set(), set())


def make_document(year, lab):
    rng, text, mentions = random.Random(pmid(year, lab)), "", []
    others = [gene for gene in range(1, 4 * LABS + 1) if gene not in genes_of(lab)]
    for gene in rng.sample([*rng.sample(genes_of(lab), 2), *rng.sample(others, 3)], 5):
        text += "We then saw the "
        mentions += [Mention(len(text), len(text) + len(WORDS[gene]), "Gene")] * (gene in genes_of(lab))
        text += f"{WORDS[gene]} in the dish. "
    return Document(f"{year}-{lab}", text, mentions=mentions, paper=f"PMID:{pmid(year, lab)}")


WORLD = make_world()
DOCUMENTS = [make_document(year, lab) for year in YEARS for lab in range(LABS)]


@pytest.fixture(scope="module")
def load(new_db, tmp_path_factory):
    def loaded(world):
        db, genes = new_db("embedded"), "".join(feature(gene, word.upper()) for gene, word in WORDS.items())
        texts = (pubmed(*world.articles()), genes, literature(*sorted(world.mentions)))
        with citewalk.open(db) as graph:
            graph.ingest(write(tmp_path_factory.mktemp("files"), *texts))
        return db

    return loaded


@pytest.fixture(scope="module")
def planted_db(load):
    return load(WORLD)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("report")


@pytest.fixture(scope="module")
def study(planted_db, folder):
    strays = [DOCUMENTS[0]._replace(paper=paper) for paper in (None, "PMID:7", f"PMID:{UNDATED_PAPER}")]
    with citewalk.open(planted_db) as graph:
        return graph.graph_experiment([*DOCUMENTS, *strays, DOCUMENTS[1]], out=folder, **OPTIONS)


def relinked(papers):
    kept = {link for link in WORLD.mentions if link[0] not in papers}
    return replace(WORLD, mentions=kept | {(paper, SPARE_GENE) for paper in papers})


def test_the_graph_finds_the_planted_signal_and_the_controls_do_not(study):
    rows = study.tables["comparisons"].filter(training_papers=24, slice="all", scheme="token")
    verdicts = {(arm, other): verdict for arm, other, verdict in rows.select("arm", "other", "verdict").rows()}
    assert all(verdicts[arms.WHOLE, other] == "better" for other in (arms.LEXICAL, *arms.CONTROLS))
    assert all(verdicts[control, arms.LEXICAL] != "better" for control in arms.CONTROLS)
    assert study.headline().filter(arm=arms.WHOLE)["f1_exact"].item() > 0.95
    assert study.answer[0] == "The graph clearly helps in 2 of 2 settings, and harms in none."


def test_coverage(study):
    shares = dict(study.tables["coverage"].filter(slice="all", top=100).select("arm", "share").rows())
    assert [shares[arm] for arm in (arms.WHOLE, arms.FULL, arms.POPULAR, arms.LEAKY)] == [1, 1, 1, 1]
    assert shares[arms.SHUFFLED] < 0.1
    # A test paper's genes are in the training network only if its lab has an earlier training paper.
    folds = dict(study.tables["folds"].select("paper", "fold").rows())
    has_past = [
        any(folds[f"PMID:{pmid(past, lab)}"] != folds[f"PMID:{pmid(year, lab)}"] for past in range(YEARS[0], year))
        for year, lab in product(YEARS, range(LABS))
    ]
    assert shares[arms.SUPERVISED] == pytest.approx(np.mean(has_past))


def test_only_the_leaky_scores_change_with_the_papers_own_links(study, load):
    # Those of the last year, since an earlier paper's links are rightly a part of later papers' past.
    with citewalk.open(load(relinked({pmid(YEARS[-1], lab) for lab in range(LABS)}))) as graph:
        other = graph.graph_experiment(DOCUMENTS, **OPTIONS | {"threads": 2})
    counts = [one.tables["papers"].partition_by("arm", as_dict=True) for one in (study, other)]
    assert [arm for arm in arms.ARMS if not counts[0][arm,].equals(counts[1][arm,])] == [arms.LEAKY]


def test_only_the_leaky_dictionary_changes_with_an_early_papers_own_links(planted_db, load):
    paper, papers = f"PMID:{pmid(YEARS[0], 3)}", by_paper(DOCUMENTS)
    (split,) = [split for split in Design.of(OPTIONS).splits(list(papers)) if paper in split.test]

    def lists(db):
        with citewalk.open(db) as graph:
            by_arm = arms.dictionaries(papers, graph.expectations(True).lookup, [split], 0, Workers(1))[split]
        return {arm: own.ranked for arm, own in by_arm.items() if own.ranked}

    before, after = lists(planted_db), lists(load(relinked({pmid(YEARS[0], 3)})))
    changed = {arm: {p for p in papers if not np.array_equal(before[arm][p], after[arm][p])} for arm in before}
    assert [arm for arm in changed if paper in changed[arm]] == [arms.LEAKY]
    assert not changed[arms.SUPERVISED] | changed[arms.TRANSDUCTIVE]


def test_only_the_transductive_network_has_the_test_papers_authors(load):
    early, bridge, late = (f"PMID:{pmid(year, lab)}" for year, lab in ((2001, 0), (2002, 1), (2003, 1)))
    world = replace(WORLD, bylines=WORLD.bylines | {pmid(2002, 1): ["Head00 H", "Head01 H"]})
    papers = by_paper(document for document in DOCUMENTS if document.paper in (early, bridge, late))
    split = Design.of(OPTIONS).splits(list(papers))[0]._replace(training=(early,), test=(bridge, late))
    with citewalk.open(load(world)) as graph:
        by_arm = arms.dictionaries(papers, graph.expectations(True).lookup, [split], 0, Workers(1))[split]
    found = {arm: {row + 1 for row in by_arm[arm].ranked[late] if row >= 0} for arm in arms.ARMS[1:3]}
    assert found == {arms.SUPERVISED: set(), arms.TRANSDUCTIVE: set(genes_of(0))}


def test_the_folder(study, folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    assert sorted(path.name for path in folder.iterdir()) == sorted([*manifest["files"], "manifest.json"])
    assert manifest["corpus"]["documents_left_out"] == {"not_in_graph": 2, "undated": 1, "repeated": 1}
    for name, table in study.tables.items():
        assert pl.read_csv(folder / f"{name}.csv").shape == pl.read_json(folder / f"{name}.json").shape == table.shape
    page = lxml.html.parse(folder / "report.html").getroot()
    assert page.find_class("answer")[0].text_content() == " ".join(study.answer)
    assert all(link.startswith(("#", "data:")) for _, _, link, _ in page.iterlinks())
    assert all(page.get_element_by_id(link[1:]) is not None for link in page.xpath("//a/@href"))
    assert len(page.xpath("//img")) == 2


@pytest.fixture
def command(planted_db, tmp_path, capsys):
    with (tmp_path / "corpus.jsonl").open("w") as stream:
        citewalk.write_documents(DOCUMENTS[:12], "jsonl", stream)

    def run(name, *options, db=planted_db):
        places = [str(tmp_path / "corpus.jsonl"), "--out", str(tmp_path / "out"), "--db", db]
        with pytest.raises(SystemExit) as end:
            main(["ner", "experiment", name, *places, *options])
        return end.value.code, *capsys.readouterr()

    return run


def test_the_command(command):
    status, out, err = command("graph", "--features", "rich", "--folds", "2", "--repeats", "1", "--format", "json")
    assert (status, [row["arm"] for row in json.loads(out)]) == (0, list(arms.ARMS))
    assert "Training with the rich features" in err
    assert "report.html" in err


def test_refusals(command, sample_db, tmp_path):
    assert command("grahp") == (
        1,
        "",
        "error: there is no experiment 'grahp'; choose from settings, priors, structure, graph\n",
    )
    assert "from a dated paper of the graph" in command("graph", db=sample_db)[2]
    assert not (tmp_path / "out").exists()
