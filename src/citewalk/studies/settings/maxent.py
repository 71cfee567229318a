"""Maximum entropy (section 2.2.4), which for two classes is logistic regression."""

import numpy as np
from scipy.sparse import block_array
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from citewalk.graph.walks.chain import Floats
from citewalk.ner.crf.objective import Vector
from citewalk.ner.crf.optimiser import Prior, Stop, minimise
from citewalk.ner.crf.team import team_of
from citewalk.studies.settings.task import Labelled, Mask, Task, names_among

VARIANCE = 3.0
"""Of each weight's Gaussian prior, around zero or around the source's weight."""
MOST_ROUNDS = 10
_TOLERANCE = 1e-5
_MOST_ITERATIONS = 2_000


def basic(task: Task) -> Mask:
    """A known share of names sets the threshold."""
    return names_among(task.scores(weights(task.labelled)), task.share)


def pseudo_labelled(task: Task) -> Mask:
    """EM with hard labels: the test tokens join the labelled ones under the last model's answers, until those stay."""
    model = _model()
    is_name = names_among(model.fit(*task.labelled).decision_function(task.test), task.share)
    for _ in range(MOST_ROUNDS):
        model.fit(*task.labelled.plus(Labelled(task.test, is_name)))
        earlier, is_name = is_name, names_among(model.decision_function(task.test), task.share)
        if np.array_equal(earlier, is_name):
            break
    return is_name


def chelba_acero(task: Task) -> Mask:
    return names_among(task.scores(weights_near(weights(task.source), task.target)))


def daume(task: Task) -> Mask:
    """Equation 2.15: each feature has a general copy, one for the source and one for the target."""
    source, target = task.source.features, task.target.features
    expanded = block_array([[source, source, None], [target, None, target]], format="csr")
    general, _, specific = np.split(weights(Labelled(expanded, task.labelled.is_name)), 3)
    return names_among(task.scores(general + specific))


def weights(labelled: Labelled) -> Floats:
    """Equation 2.10, with means of zero."""
    found: Floats = _model().fit(*labelled).coef_[0]
    return found


def weights_near(mean: Floats, labelled: Labelled) -> Floats:
    """Equation 2.14. scikit-learn has no prior with a mean."""
    features, is_name = labelled

    def loss(point: Vector, gradient: Vector) -> float:
        scores = features @ point
        gradient[:] = np.asarray(features.T @ (expit(scores) - is_name))
        return float(np.logaddexp(0, scores).sum() - scores[is_name].sum())

    curvature = labelled.share * (1 - labelled.share) * features.sum(axis=0)
    stop = Stop(_TOLERANCE, _MOST_ITERATIONS)
    with team_of(1) as team:
        return minimise(loss, Prior(mean, VARIANCE), curvature, team, stop, lambda share: None).weights.astype(float)


def _model() -> LogisticRegression:
    return LogisticRegression(
        C=VARIANCE, fit_intercept=False, solver="newton-cg", tol=_TOLERANCE, max_iter=_MOST_ITERATIONS, warm_start=True
    )
