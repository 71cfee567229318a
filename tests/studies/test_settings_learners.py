"""Each learner of section 2.2 against its equations, written out densely."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array

from citewalk.studies.settings import bayes, maxent, svm
from citewalk.studies.settings.task import Labelled, Task


def domain(seed, size, share, flipped=0):
    """Names and other tokens have their own chance of each feature. Domains differ in the first `flipped`."""
    chances = np.random.default_rng(0).uniform(0.1, 0.8, (2, 12))
    chances[:, :flipped] = chances[::-1, :flipped].copy()
    rng = np.random.default_rng(seed)
    is_name = rng.random(size) < share
    features = rng.random((size, 12)) < chances[is_name.astype(int)]
    return np.column_stack([features, np.ones(size)]), is_name


SOURCE, TARGET, (TEST, _) = domain(1, 120, 0.2), domain(2, 40, 0.4, flipped=2), domain(3, 150, 0.4, flipped=2)
BOTH = np.vstack([SOURCE[0], TARGET[0]]), np.append(SOURCE[1], TARGET[1])
FEW = domain(4, 20, 0.3)
NOTHING = TARGET[0][:0], TARGET[1][:0]


def sparse(features, is_name):
    return Labelled(csr_array(features), is_name)


def task(target=NOTHING, share=None, source=SOURCE, test=TEST):
    return Task(sparse(*source), sparse(*target), csr_array(test), share)


def highest(scores, share):
    if share is None:
        return scores > 0
    return np.isin(np.arange(len(scores)), sorted(range(len(scores)), key=lambda at: -scores[at])[: int(share * 150)])


def joint_chances(features, name_chances, share):
    """Equations 2.3 and 2.4, for the test tokens."""
    sides = []
    for chances, prior in ((1 - name_chances, share and 1 - share), (name_chances, share)):
        theta = (chances @ features + 0.05) / (chances.sum() + 0.1)
        sides.append(np.where(TEST, theta, 1 - theta).prod(axis=1) * (prior or chances.mean()))
    return sides


@pytest.mark.parametrize(("given", "labelled"), [(task(), SOURCE), (task(share=0.6), SOURCE), (task(TARGET), BOTH)])
def test_naive_bayes(given, labelled):
    other, name = joint_chances(labelled[0], labelled[1].astype(float), given.share)
    assert np.array_equal(bayes.maximum_likelihood(given), name > other)


def test_naive_bayes_ignores_features_that_only_the_test_has():
    source = np.column_stack([SOURCE[0], np.zeros((120, 5))]), SOURCE[1]
    wider = task((source[0][:0], source[1][:0]), source=source, test=np.column_stack([TEST, np.ones((150, 5))]))
    assert np.array_equal(bayes.maximum_likelihood(wider), bayes.maximum_likelihood(task()))


@pytest.mark.parametrize("share", [None, 0.6])
def test_naive_bayes_by_em(share, monkeypatch):
    monkeypatch.setattr(bayes, "TOLERANCE", 1e-9)
    other, name = start = joint_chances(SOURCE[0], SOURCE[1].astype(float), share)
    for _ in range(200):
        other, name = joint_chances(TEST, name / (other + name), share)
    assert not np.array_equal(name > other, start[1] > start[0])
    assert np.array_equal(bayes.expectation_maximisation(task(share=share)), name > other)


def logistic(features, is_name, mean=0):
    """Newton's method on equation 2.14."""
    weights, stiffness = np.zeros(features.shape[1]), np.eye(features.shape[1]) / maxent.VARIANCE
    for _ in range(20):
        chances = 1 / (1 + np.exp(-features @ weights))
        gradient = features.T @ (chances - is_name) + stiffness @ (weights - mean)
        weights -= np.linalg.solve(features.T * chances * (1 - chances) @ features + stiffness, gradient)
    return weights


@pytest.mark.parametrize(("given", "labelled"), [(task(), SOURCE), (task(share=0.6), SOURCE), (task(TARGET), BOTH)])
def test_maxent(given, labelled):
    assert np.array_equal(maxent.basic(given), highest(TEST @ logistic(*labelled), given.share))


def test_chelba_acero():
    mean = logistic(*SOURCE)
    expected = logistic(*TARGET, mean)
    assert maxent.weights_near(mean, sparse(*TARGET)) == pytest.approx(expected, abs=1e-3)
    assert np.array_equal(maxent.chelba_acero(task(TARGET)), TEST @ expected > 0)


def test_daume():
    expanded = np.vstack([np.kron([1, 1, 0], SOURCE[0]), np.kron([1, 0, 1], TARGET[0])])
    assert np.array_equal(maxent.daume(task(TARGET)), np.kron([1, 0, 1], TEST) @ logistic(expanded, BOTH[1]) > 0)


@pytest.mark.parametrize("share", [None, 0.6])
def test_maxent_with_pseudo_labels(share):
    is_name = start = highest(TEST @ logistic(*FEW), share)
    for _ in range(10):
        is_name = highest(TEST @ logistic(np.vstack([FEW[0], TEST]), np.append(FEW[1], is_name)), share)
    assert not np.array_equal(is_name, start)
    assert np.array_equal(maxent.pseudo_labelled(task(share=share, source=FEW)), is_name)


@pytest.mark.parametrize("share", [None, 0.6])
def test_svm_solves_the_dual(share, monkeypatch):
    monkeypatch.setattr(svm, "_TOLERANCE", 1e-5)
    features, is_name = SOURCE
    own, signed = is_name.mean(), features * np.where(is_name, 1, -1)[:, None]
    costs = np.where(is_name, (share or own) / own, (1 - (share or own)) / (1 - own))
    dual = minimize(
        lambda alpha: (np.square(alpha @ signed).sum() / 2 - alpha.sum(), signed @ (alpha @ signed) - 1),
        np.zeros(len(signed)),
        jac=True,
        bounds=[(0, svm.COST * cost) for cost in costs],
        tol=1e-13,
    )
    scores = TEST @ (dual.x @ signed)
    is_clear = abs(scores) > 0.01
    assert np.array_equal(svm.inductive(task(share=share))[is_clear], scores[is_clear] > 0)


def test_transductive_svm_follows_words_that_occur_together():
    """Only the unlabelled texts tie `atom` to `nuclear`, and `parsley` to `basil`."""
    words = ["nuclear", "physics", "atom", "parsley", "basil", "salt", "and"]

    def rows(*texts):
        return np.array([[word in text for word in words] for text in texts], float)

    labelled = rows("nuclear and", "basil salt and"), np.array([True, False])
    test = rows("nuclear physics atom and", "physics atom and", "parsley basil and", "parsley and")
    given = task((labelled[0][:0], labelled[1][:0]), source=labelled, test=test)
    assert svm.inductive(given)[1] == svm.inductive(given)[3]
    assert svm.transductive(given).tolist() == [True, True, False, False]


@pytest.mark.parametrize(("share", "expected"), [(None, SOURCE[1].mean()), (0.4, 0.4)])
def test_transductive_svm_keeps_the_share(share, expected):
    assert svm.transductive(task(share=share)).mean() == pytest.approx(expected, abs=0.04)
