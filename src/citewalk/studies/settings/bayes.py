"""Bernoulli naive Bayes (section 2.2.3)."""

import numpy as np
from scipy.sparse import vstack
from scipy.special import logsumexp, softmax
from sklearn.naive_bayes import BernoulliNB

from citewalk.graph.walks.chain import Floats
from citewalk.studies.settings.task import Mask, Matrix, Task, names_among

SMOOTHING = 0.05
"""The thesis' λ."""
TOLERANCE = 1e-5
"""EM stops when a round gains less than this share of the log likelihood."""
MOST_ROUNDS = 200


def maximum_likelihood(task: Task) -> Mask:
    """Equation 2.4."""
    return _likelier(_supervised(task))


def expectation_maximisation(task: Task) -> Mask:
    """Equations 2.5 to 2.7: the labelled tokens give the start, and no more."""
    joint, test = _supervised(task), task.test[:, _seen_in(task.test)]
    # A token counts for each class in turn, by its chance of that class.
    twice, classes = vstack([test, test], format="csr"), np.repeat([False, True], test.shape[0])
    likelihood = -np.inf
    for _ in range(MOST_ROUNDS):
        chances = softmax(joint, axis=1).clip(min=np.finfo(float).tiny)  # so that neither class is ever empty
        joint = _model(task).fit(twice, classes, chances.T.ravel()).predict_joint_log_proba(test)
        earlier, likelihood = likelihood, logsumexp(joint, axis=1).sum()
        if likelihood - earlier <= TOLERANCE * -likelihood:
            break
    return _likelier(joint)


def _supervised(task: Task) -> Floats:
    """Test tokens by classes: the log of the chance of both."""
    # Smoothing would make a feature that no labelled token has speak for the rarer class.
    seen = _seen_in(task.labelled.features)
    model = _model(task).fit(task.labelled.features[:, seen], task.labelled.is_name)
    joint: Floats = model.predict_joint_log_proba(task.test[:, seen])
    return joint


def _model(task: Task) -> BernoulliNB:
    prior = None if task.share is None else [1 - task.share, task.share]
    return BernoulliNB(alpha=SMOOTHING, binarize=None, class_prior=prior)


def _seen_in(features: Matrix) -> Mask:
    return np.bincount(features.indices, minlength=features.shape[1]) > 0


def _likelier(joint: Floats) -> Mask:
    return names_among(joint[:, 1] - joint[:, 0])
