"""The contract that every model keeps, on a graph with enough history to train on."""

import random
from dataclasses import replace

import pytest

import citewalk
from citewalk import GeneFilter
from citewalk.predict import products
from tests.builders import World, feature, gene_id, write

TRAINED = ["rp3beta", "ease", "pra", "learned"]
PERSONAL = [*TRAINED, "full"]
HEADS = [f"Head{lab:02} H" for lab in range(24)]


def genes(result):
    return [row.gene_id for row in result]


def module(lab):
    return {gene_id(10 * lab + place) for place in range(1, 11)}


def share_in_own_module(answers):
    return sum(len(set(genes(answer)) & module(lab)) / len(answer) for lab, answer in enumerate(answers)) / 24


@pytest.mark.parametrize("model", PERSONAL)
def test_every_kind_of_query_finds_the_planted_modules(labs_graph, labs, model):
    def ask(*names, **more):
        return labs_graph.recommend(*names, model=model, top=2, **more)

    papers = [max(pmid for pmid, byline in labs.bylines.items() if byline[-1] == head) for head in HEADS]
    juniors = [labs.bylines[pmid][0] for pmid in papers]
    # By chance, 4% of genes are in the module.
    assert share_in_own_module(ask(name) for name in juniors) > 0.5
    assert share_in_own_module(ask(genes=f"GEN{10 * lab + 5}") for lab in range(24)) > 0.5
    assert share_in_own_module(ask(papers=pmid) for pmid in papers) > 0.5
    assert share_in_own_module(ask(head, newcomer=True) for head in HEADS) > 0.5
    group = labs_graph.recommend([juniors[3], juniors[11]], model=model, top=10, include_known=True)
    assert set(genes(group)) & module(3)
    assert set(genes(group)) & module(11)


def test_known_candidates_are_named(labs_graph, labs):
    known = f"GEN{min(labs.genes_of(HEADS[0], lambda year: True))}"
    with pytest.warns(citewalk.CitewalkWarning, match=f"already known to the query: {known};"):
        assert not labs_graph.recommend(HEADS[0], only=GeneFilter(candidates=known))


@pytest.mark.parametrize("model", PERSONAL)
def test_a_heavier_gene_pulls_harder(labs_graph, model):
    def pull(weight):
        result = labs_graph.recommend(HEADS[0], genes={"GEN125": weight}, model=model, top=240)
        return sum(row.score for row in result if row.gene_id in module(12)) / sum(row.score for row in result)

    assert pull(0.05) < pull(20)


@pytest.mark.parametrize("model", TRAINED)
@pytest.mark.parametrize("compiled", [False, True])
def test_a_batch_answers_as_single_queries_do(labs_graph, model, compiled, monkeypatch):
    if compiled:
        monkeypatch.setattr(products, "_EDGES_WORTH_COMPILED_CODE", 0)
    batch = labs_graph.recommend_each(model=model, top=5).to_frame().partition_by("query")
    for together in [*batch[::40], batch[-1]]:
        alone = labs_graph.recommend(together["query"][0], model=model, top=5).to_frame()
        assert together["gene_id"].to_list() == alone["gene_id"].to_list()
        assert together["score"].to_list() == pytest.approx(alone["score"].to_list(), rel=1e-3)


@pytest.mark.parametrize("model", [*PERSONAL, "all-papers"])
@pytest.mark.filterwarnings("ignore:candidates left out as already known")
def test_filters_and_short_lists_only_leave_genes_out(labs_graph, labs, model):
    def ask(**options):
        return [(row.gene_id, pytest.approx(row.score, rel=1e-4)) for row in answer(**options)]

    def answer(**options):
        return labs_graph.recommend(HEADS[2], model=model, before=2006, **options)

    everything = [(row.gene_id, row.score) for row in answer(top=1000)]
    assert ask(top=7) == everything[:7]
    earlier = [gene for pmid, gene in labs.mentions if labs.years[pmid] < 2006]
    passing = {
        "terms": ("GO:0000001", {g for g, term, year, _ in labs.annotations if term in (1, 2) and year < 2006}),
        "candidates": ([f"gen{g}" for g in range(1, 241, 3)], set(range(1, 241, 3))),
        "max_papers": (5, {g for g in labs.genes if earlier.count(g) <= 5}),
    }
    for names in (["terms"], ["candidates"], ["max_papers"], ["terms", "candidates"]):
        allowed = set(map(gene_id, set.intersection(*(passing[name][1] for name in names))))
        expected = [row for row in everything if row[0] in allowed][:5]
        assert expected
        assert ask(top=5, only=GeneFilter(**{name: passing[name][0] for name in names})) == expected
    assert ask(only=GeneFilter(candidates=[])) == []


def test_a_newcomer_with_nothing_gets_what_is_being_taken_up(labs_graph):
    result = labs_graph.recommend(newcomer=True, explain=True)
    assert (len(result), result.model) == (20, "learned")
    with pytest.raises(citewalk.OptionError, match="needs somewhere to start"):
        labs_graph.recommend(newcomer=True, model="full")
    with pytest.raises(citewalk.UnknownNameError, match="--newcomer"):
        labs_graph.recommend("Lab01member2006 A", before=2005)


def test_a_walk_option_alone_chooses_the_walk(labs_graph):
    assert labs_graph.recommend(HEADS[0], walk=citewalk.WalkOptions(restart=0.3)).model == "full"


def with_another_future(world, year):
    """Papers from the year on are dropped, rewritten and added, with new authors and genes that sort first."""
    rng, other = random.Random(1), World.of_labs(1, range(year, year + 3))
    kept = {pmid for pmid, date in world.years.items() if date < year}
    later = [pmid for pmid in world.years if pmid not in kept][::2] + list(range(1, 150))
    twin = dict(zip(later, other.years, strict=False))
    return replace(
        world,
        years={pmid: world.years[pmid] for pmid in kept} | {p: other.years[q] for p, q in twin.items()} | {999: None},
        bylines={pmid: world.bylines[pmid] for pmid in kept}
        | {p: [f"Aardvark{p} A", *other.bylines[q]] for p, q in twin.items()}
        | {999: HEADS},
        mentions={link for link in world.mentions if link[0] in kept}
        | {(pmid, rng.randrange(260)) for pmid in [*twin, 999] * 3},
        cites={link for link in world.cites if set(link) <= kept}
        | {(pmid, rng.choice(sorted(kept))) for pmid in twin}
        | {(rng.choice(sorted(kept)), pmid) for pmid in twin},
        genes=range(260),
        annotations={row for row in world.annotations if row[2] < year}
        | {(gene, rng.randint(1, 8), year + gene % 2, rng.randrange(1, 260)) for gene in range(260)},
        parents={(5, 3, "is_a:"), (4, 3, "relationship: part_of")},
    )


def test_nothing_from_the_year_on_and_no_name_changes_any_ranking(labs_graph, labs, new_db, tmp_path):
    future = with_another_future(labs, 2006)
    texts = future.texts()
    texts[1] = "".join(feature(gene, f"ZZ{999 - gene}", description="found later") for gene in future.genes)
    with citewalk.open(new_db("embedded")) as changed:
        changed.ingest(write(tmp_path, *texts))
        changed.recommend(HEADS[0])  # leaves a model that has seen the future
        for model in citewalk.MODELS:
            one, other = (
                graph.recommend_each(model=model, before=2006).to_frame().select("query", "gene_id", "score")
                for graph in (labs_graph, changed)
            )
            assert one.equals(other), model
            assert len(one) > 500 or model == "authors"
        assert genes(changed.recommend(HEADS[0], before=2007)) != genes(labs_graph.recommend(HEADS[0], before=2007))


def test_neo4j_trains_the_same_model(labs_graph, labs, new_db, tmp_path):
    with citewalk.open(labs.load(new_db("neo4j"), tmp_path)) as graph:
        assert list(graph.recommend(HEADS[5], explain=True)) == list(labs_graph.recommend(HEADS[5], explain=True))
        assert graph.papers(HEADS[5]) == labs_graph.papers(HEADS[5])
