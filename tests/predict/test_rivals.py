"""Each rival's scores against its paper's definition, worked out with dense matrices or by enumeration."""

from collections import Counter, defaultdict

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from citewalk.graph.snapshot_cache import current_snapshot
from citewalk.graph.stores import open_store
from citewalk.graph.walks.ranking import unpack
from citewalk.graph.walks.threads import Workers
from citewalk.predict.history import History, empty
from citewalk.predict.products import plain
from citewalk.predict.rivals import pra
from citewalk.predict.rivals.item_based import Ease, RP3Beta
from citewalk.predict.rivals.tuning import tune
from citewalk.predict.uptake import Uptake, measures, rankings_of
from citewalk.progress import no_progress

UNWEIGHTED = {"half_life": np.inf, "size_power": 0, "query_half_life": np.inf, "query_size_power": 0}
AUTHOR = "Head04 H"  # heads sort first, so this is row 4


@pytest.fixture(scope="module")
def uptake(labs_db):
    return Uptake(current_snapshot(open_store(labs_db), no_progress)[1], 2008)


@pytest.fixture(scope="module")
def links(labs):
    names = sorted({name for byline in labs.bylines.values() for name in byline})
    counts = [labs.genes_of(name, lambda _: True) for name in names]
    return np.array([[count[gene] for gene in labs.genes] for count in counts], float)


def scores(ranker, uptake):
    keys = ranker.rank(uptake.queries("authors", np.array([4])), uptake.wanted(240, empty(1, 240)), Workers())[0]
    found, (genes, values) = np.zeros(240), unpack(keys[keys > 0])
    found[genes] = values
    return found


def rows_sum_to_one(matrix):
    return matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-30)


def test_rp3beta(uptake, links):
    to_genes, to_authors = rows_sum_to_one(links) ** 0.8, rows_sum_to_one(links.T) ** 0.8
    expected = (to_genes @ to_authors @ to_genes)[4] / np.maximum((links > 0).sum(axis=0), 1) ** 0.3
    ranker = RP3Beta(History(uptake.past), {"alpha": 0.8, "beta": 0.3, **UNWEIGHTED})
    assert scores(ranker, uptake) == pytest.approx(expected, rel=1e-4)


def test_ease_is_a_ridge_regression_of_each_gene_on_the_others(uptake, links):
    found, profile = (
        scores(Ease(History(uptake.past), {"penalty": 30, **UNWEIGHTED}), uptake),
        rows_sum_to_one(links)[4],
    )
    for gene in range(30, 70):
        others = np.arange(240) != gene
        ridge = Ridge(30, fit_intercept=False).fit(links[:, others] ** 0.5, links[:, gene] ** 0.5)
        assert found[gene] == pytest.approx(max(profile[others] @ ridge.coef_, 0), abs=1e-5)


def test_path_scores_are_the_chances_of_a_walker_who_keeps_to_the_path(uptake, labs):
    wrote = [(name, pmid) for pmid, byline in labs.bylines.items() for name in byline]
    onward = defaultdict(list)
    for (forwards, backwards), edges in {
        ("wrote", "written-by"): wrote,
        ("mentions", "mentioned-in"): labs.mentions,
        ("cites", "cited-by"): labs.cites,
        ("relates-to", "related-to"): labs.relations,
    }.items():
        for source, target in edges:
            onward[forwards, source].append(target)
            onward[backwards, target].append(source)
    history = History(uptake.past)
    found = pra.PathScores(history, np.inf).of(history.seeds(uptake.queries("authors", np.array([4]))), plain)
    assert len(set(pra.PATHS)) == 23
    for path, row in zip(pra.PATHS, found[:, :, 0], strict=True):
        position = {AUTHOR: 1.0}
        for edge_type in path:
            moved = Counter()
            for node, chance in position.items():
                for target in onward[edge_type, node]:
                    moved[target] += chance / len(onward[edge_type, node])
            position = moved
        assert row == pytest.approx([position[gene] for gene in labs.genes], abs=1e-6), path


def test_tuning_finds_the_best_value_of_an_option(uptake):
    year = Uptake(uptake.snapshot, 2006)
    history, authors = History(year.past), year.with_new_genes(year.active)

    def make(setting):
        return RP3Beta(history, {"alpha": 1, **UNWEIGHTED, **setting})

    def quality(beta):
        keys = make({"beta": beta}).rank(
            year.queries("authors", authors), year.wanted(20, year.known[authors]), Workers()
        )
        return measures(rankings_of(keys), year.new[authors])["map"].mean()

    betas = (-3, 0, 1.5, 2, 3, 5, 9)
    assert tune(make, {"beta": betas}, year, Workers(), "rp3beta") == {"beta": max(betas, key=quality)}
