"""Each prior against a tree worked out on paper, or against the thesis' objective written out in full."""

import itertools

import numpy as np
import polars as pl
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from citewalk.ner.crf.kernels import new_table
from citewalk.ner.crf.objective import Weights
from citewalk.ner.crf.optimiser import Stop
from citewalk.ner.features.vocabulary import Vocabulary
from citewalk.ner.fitting import Effort
from citewalk.ner.transfer import priors
from citewalk.ner.transfer.joint import Joint
from citewalk.ner.transfer.tree import Hyperparameters, Tree
from tests.ner.problems import FEATURES, random_problem

TIGHT = Effort(Stop(1e-9, 2_000), 1, lambda share: None)
STATES = FEATURES * 5

# Each feature's weight in the source, for tag 0. The source lacks those with None.
LEAVES = {
    "L.1": {"professor": 1, "dr": 2, "mr": 6, "sir": None},
    "L.2": {"to": -1, "by": None},
    "R.1": {"said": None},
    "R.2": {"a": 4, "b": 4, "c": 4, "d": 1, "e": None},
}
TEMPLATES = [template for template, leaves in LEAVES.items() for _ in leaves]
NAMES = [value for leaves in LEAVES.values() for value in leaves]
TREE = Tree(Vocabulary(pl.DataFrame({"template": TEMPLATES, "value": NAMES})))
# The mean and the sample variance under each node:
#   L.1 {1, 2, 6}: 3, 14/2        L {1, 2, 6, -1}: 2, 26/3
#   R.2 and R {4, 4, 4, 1}: 13/4, (27/4)/3        the root, all eight: 21/8, (91 - 441/8)/7 = 41/8
L_1, L, R, ROOT = (3, 7), (2, 26 / 3), (13 / 4, 9 / 4), (21 / 8, 41 / 8)


def weights_of(states, transitions=0):
    table = new_table(FEATURES, 5)
    table[:, :5] = states
    return Weights(table, np.full((5, 5), transitions, np.float32))


def hier_prior(min_leaves, keep_leaves):
    """By feature, for tag 0. The variance is set to the root's, so that the classes' come out unscaled."""
    states = np.zeros((FEATURES, 5))
    states[:, 0] = [weight or 0 for leaves in LEAVES.values() for weight in leaves.values()]
    problem, _ = random_problem(0, lengths=(9, 9, 9))
    prior = priors.Hier(weights_of(states), TREE, min_leaves, keep_leaves).prior(1.0, ROOT[1], problem)
    found = zip(*problem.features_and_tags, prior.mean, prior.variance, strict=False)
    return {NAMES[feature]: pytest.approx((mean, variance)) for feature, tag, mean, variance in found if not tag}


@pytest.mark.parametrize(
    ("min_leaves", "classes"), [(2, [L_1, L, R, R]), (3, [L, L, R, R]), (4, [ROOT] * 4), (1_000, [ROOT] * 4)]
)
def test_to_the_letter_every_feature_backs_off_to_a_node_with_more_than_m_leaves(min_leaves, classes):
    expected = {name: own for leaves, own in zip(LEAVES.values(), classes, strict=True) for name in leaves}
    assert hier_prior(min_leaves, keep_leaves=False) == expected


def test_by_default_only_unseen_features_back_off():
    seen = {name: (weight, ROOT[1]) for leaves in LEAVES.values() for name, weight in leaves.items() if weight}
    unseen = {name: (mean, variance / 4) for name, (mean, variance) in {"sir": L_1, "by": L, "said": R, "e": R}.items()}
    assert hier_prior(2, keep_leaves=True) == seen | unseen


def test_each_hyperparameter_is_the_mean_of_its_parent_and_children():
    weights = np.random.default_rng(0).normal(size=FEATURES)
    z = Hyperparameters(TREE, np.arange(FEATURES), np.zeros(FEATURES, np.intp), 1)
    root, left, left_1, left_2, right, right_1, right_2 = z.at_nodes(weights)[:, 0]
    assert root == pytest.approx(np.mean([0, left, right]))
    assert left == pytest.approx(np.mean([root, left_1, left_2]))
    assert left_1 == pytest.approx(np.mean([left, *weights[:4]]))
    assert right_1 == pytest.approx(np.mean([right, weights[6]]))
    assert right_2 == pytest.approx(np.mean([right, *weights[7:]]))


def enumerated(problem, dense):
    """The loss and gradient of a flat vector of all features by tags, and then the transitions."""
    sentences = []
    for first, stop in itertools.pairwise(problem.bounds):
        paths = [tuple(problem.tags[first:stop]), *itertools.product(range(5), repeat=stop - first)]
        tags = np.eye(5)[np.array(paths)]
        states = np.einsum("if,pit->pft", dense[first:stop], tags).reshape(len(paths), -1)
        moves = np.einsum("pis,pit->pst", tags[:, :-1], tags[:, 1:]).reshape(len(paths), -1)
        sentences.append(np.hstack([states, moves]))

    def loss(weights):
        value = sum(logsumexp(counts[1:] @ weights) - counts[0] @ weights for counts in sentences)
        return value, sum(softmax(counts[1:] @ weights) @ counts[1:] - counts[0] for counts in sentences)

    return loss


def optimum(domains, to_weights, to_gaps, means=0):
    """Each domain's weights and the standard normal gaps are linear in the parameters."""
    losses = [enumerated(*domain) for domain in domains]

    def objective(parameters):
        gaps = to_gaps @ parameters - means
        parts = [(loss(matrix @ parameters), matrix) for loss, matrix in zip(losses, to_weights, strict=True)]
        value = gaps @ gaps / 2 + sum(own for (own, _), _ in parts)
        return value, gaps @ to_gaps + sum(slope @ matrix for (_, slope), matrix in parts)

    found = minimize(objective, np.zeros(to_gaps.shape[1]), jac=True, method="L-BFGS-B", tol=1e-13)
    return to_weights[0] @ found.x, found.fun


def assert_is(fit, weights, objective):
    assert np.append(fit.weights.states[:, :5], fit.weights.transitions) == pytest.approx(weights, abs=0.02)
    assert fit.optimum.objective == pytest.approx(objective, rel=2e-5)


def domain(seed, absent=None):
    """Long enough for every feature to meet a label. It may lack one feature."""
    problem, dense = random_problem(seed, lengths=(1, 3, 2, 3) * 3)
    if absent is not None:
        dense[:, absent] = 0
        for [entries] in (block.entries for block in problem.design.blocks):
            entries.features[entries.features == absent] = -1
    return problem, dense


def test_chelba_acero_is_around_the_source_and_keeps_what_the_target_lacks():
    source, size = weights_of(np.random.default_rng(0).normal(size=(FEATURES, 5)), 0.3), STATES + 25
    target = domain(1, absent=3)
    means = 0.8 * np.append(source.states[:, :5], source.transitions)
    expected = optimum([target], [np.eye(size)], np.eye(size) / 0.5, means / 0.5)
    assert_is(priors.chelba(source, 0.8, 0.25, target[0], TIGHT), *expected)


@pytest.mark.parametrize(
    ("shared", "own", "has_tree"), [(4.0, None, False), (4.0, 0.25, False), (4.0, 0.25, True), (None, 0.25, True)]
)
def test_joint_models_reach_the_optimum_of_their_objective(shared, own, has_tree):
    """CAT, Daumé's expansion, and equation 3.2 with and without a node for each feature."""
    domains, size = [domain(1, absent=3), domain(2), domain(3)], STATES + 25
    # The parameters: the shared weights, each domain's weights, and z by node and tag.
    common, *weights, nodes = np.split(np.eye(4 * size + 35), size * np.arange(1, 5))
    nodes = nodes.reshape(7, 5, -1)
    centres, gaps = np.zeros_like(common), []
    if has_tree:
        centres[:STATES] = nodes[[{"L.1": 2, "L.2": 3, "R.1": 5, "R.2": 6}[name] for name in TEMPLATES]].reshape(
            STATES, -1
        )
        parents = [0 * nodes[0], *nodes[[0, 1, 1, 0, 4, 4]]]
        gaps += list((nodes - parents) / np.sqrt(shared or own))
    if shared:
        gaps.append((common - centres) / np.sqrt(shared))
    if own:
        gaps += [(mine - (common if shared else centres)) / np.sqrt(own) for mine in weights]
    expected = optimum(domains, weights if own else [common] * 3, np.vstack(gaps))
    joint = Joint([problem for problem, _ in domains[1:]], shared, own, TREE if has_tree else None)
    assert_is(joint.fit(domains[0][0], TIGHT), *expected)


def test_the_blend_of_sources_is_the_likeliest():
    target, rng = domain(1), np.random.default_rng(1)
    sources = [weights_of(0.2 * rng.normal(size=(FEATURES, 5)), move) for move in (0.1, -0.1)]
    one, other = (np.append(source.states[:, :5], source.transitions) for source in sources)
    loss = enumerated(*target)
    best = min(np.linspace(0, 1, 101), key=lambda share: loss(share * one + (1 - share) * other)[0])
    blend, shares = priors.blended(sources, target[0], 1)
    assert 0.1 < best < 0.9
    assert shares == pytest.approx([best, 1 - best], abs=0.011)
    assert np.append(blend.states[:, :5], blend.transitions) == pytest.approx(
        shares[0] * one + shares[1] * other, abs=1e-6
    )
