"""Linear support vector machines (section 2.2.5)."""

from threading import Lock

import numpy as np
from sklearn.svm import LinearSVC

from citewalk.graph.walks.chain import Floats
from citewalk.studies.settings.task import Labelled, Mask, Task, names_among

COST = 1.0
"""Of a labelled token's hinge loss: the usual C."""
TEST_WEIGHTS = (0.01, 0.1, 1.0)
"""A test token's cost rises through these shares of that."""
_TOLERANCE = 0.1  # LIBLINEAR's own default
# LIBLINEAR has one random generator for all threads, so fits side by side would not be repeatable.
_ONE_AT_A_TIME = Lock()


def inductive(task: Task) -> Mask:
    return names_among(task.scores(weights(task.labelled, _costs(task))))


def transductive(task: Task) -> Mask:
    """Joachims' algorithm. Taking the highest scores anew makes at once every switch of a pair that lowers the loss."""
    costs, share = _costs(task), task.labelled.share if task.share is None else task.share
    scores = task.scores(weights(task.labelled, costs))
    for weight in TEST_WEIGHTS:
        presumed = Labelled(task.test, names_among(scores, share))
        scores = task.scores(weights(task.labelled.plus(presumed), np.append(costs, np.full(len(scores), weight))))
    return names_among(scores)


def weights(labelled: Labelled, costs: Floats) -> Floats:
    """`costs` multiply COST for each token."""
    model = LinearSVC(C=COST, loss="hinge", fit_intercept=False, tol=_TOLERANCE, max_iter=100_000, random_state=0)
    with _ONE_AT_A_TIME:
        found: Floats = model.fit(*labelled, costs).coef_[0]
    return found


def _costs(task: Task) -> Floats:
    """If the test's share of names is known, each class weighs in the loss as it does in the test."""
    own = task.labelled.share
    expected = own if task.share is None else task.share
    return np.where(task.labelled.is_name, expected / own, (1 - expected) / (1 - own))
