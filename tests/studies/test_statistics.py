import numpy as np
import pytest
from scipy import stats

from citewalk.studies.statistics import Clusters, means, paired_tests


def test_against_scipy_one_pair_at_a_time():
    scores = np.random.default_rng(0).integers(0, 5, (3, 200)) / 8
    scores[2] = scores[1]
    clusters = Clusters(np.arange(200), 0)
    row = means(scores, clusters).row(0, named=True)
    assert (row["low"], row["high"]) == pytest.approx(stats.ttest_1samp(scores[0], 0).confidence_interval())
    assert (row["lab_low"], row["lab_high"]) == pytest.approx((row["low"], row["high"]), abs=0.003)

    tests = paired_tests(scores, ["a", "b", "c"], clusters)
    row, gaps = tests.filter(model="b", other="a").row(0, named=True), scores[1] - scores[0]
    assert (row["difference"], row["wins"], row["losses"]) == (pytest.approx(gaps.mean()), sum(gaps > 0), sum(gaps < 0))
    assert row["wilcoxon_p"] == pytest.approx(stats.wilcoxon(scores[1], scores[0]).pvalue)
    assert row["sign_p"] == pytest.approx(stats.binomtest(sum(gaps > 0), sum(gaps != 0)).pvalue)
    assert row["lab_p"] == pytest.approx(stats.ttest_rel(scores[1], scores[0]).pvalue, abs=0.05)
    assert tests.filter(model="b", other="c").select("wilcoxon_p", "sign_p", "lab_p").row(0) == (1, 1, 1)


def test_copies_within_a_lab_do_not_narrow_its_interval():
    scores = np.random.default_rng(1).random((1, 100))
    alone = means(scores, Clusters(np.arange(100), 0)).row(0, named=True)
    copied = means(scores.repeat(9, axis=1), Clusters(np.arange(100).repeat(9), 0)).row(0, named=True)
    assert copied["lab_high"] == pytest.approx(alone["lab_high"])
    assert copied["high"] - copied["mean"] == pytest.approx((alone["high"] - alone["mean"]) / 3, rel=0.03)


def test_one_case_has_no_interval():
    assert means(np.array([[0.5]]), Clusters(np.zeros(1, int), 0)).row(0) == (0.5, None, None, None, None)
