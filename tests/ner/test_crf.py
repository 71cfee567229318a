"""The CRF against enumeration, finite differences, SciPy and CRFsuite, on random problems."""

import itertools
import re
from collections import Counter

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from citewalk.ner.crf import crfsuite, native, objective, optimiser, products
from citewalk.ner.crf.kernels import new_table
from citewalk.ner.crf.objective import Likelihood
from citewalk.ner.crf.optimiser import Prior, Stop
from citewalk.ner.crf.spans import Decoder, Spans, tag_names, tags_of, without_overlaps
from tests.ner.problems import FEATURES, random_problem

TIGHT = Stop(1e-8, 2_000)


def alone(work, parts):
    return list(map(work, parts))


def ignore(share):
    assert 0 <= share <= 1


def unpacked(problem, weights):
    states, count = np.zeros((FEATURES, problem.tag_count)), problem.tag_count
    states[problem.features_and_tags] = weights[: -(count**2)]
    return states, weights[-(count**2) :].reshape(count, count)


def path_scores(scores, transitions, paths):
    paths = np.array(paths)
    return scores[np.arange(len(scores)), paths].sum(axis=1) + transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1)


def enumerated_loss(problem, dense, weights):
    states, transitions = unpacked(problem, weights)
    loss = 0
    for first, stop in itertools.pairwise(problem.bounds):
        scores, paths = (
            dense[first:stop] @ states,
            list(itertools.product(range(len(transitions)), repeat=stop - first)),
        )
        loss += logsumexp(path_scores(scores, transitions, paths))
        loss -= path_scores(scores, transitions, [problem.tags[first:stop]])[0]
    return loss


@pytest.mark.parametrize("seed", range(3))
def test_gradient_agrees_with_finite_differences(seed):
    problem, dense = random_problem(seed)
    weights, gradient = np.random.default_rng(seed).normal(size=(2, problem.size))
    loss = Likelihood(problem, alone, np.float64)(weights, gradient)
    assert loss == pytest.approx(enumerated_loss(problem, dense, weights), abs=1e-9)
    steps = 1e-5 * np.eye(problem.size)
    rises = [enumerated_loss(problem, dense, weights + s) - enumerated_loss(problem, dense, weights - s) for s in steps]
    assert gradient == pytest.approx(np.array(rises) / 2e-5, abs=1e-6)


@pytest.mark.parametrize("tag_count", [5, 9])
def test_single_precision_agrees_with_enumeration(tag_count):
    problem, dense = random_problem(4, tag_count)
    weights, gradient = np.random.default_rng(0).normal(size=(2, problem.size)).astype(np.float32)
    assert Likelihood(problem, alone)(weights, gradient) == pytest.approx(enumerated_loss(problem, dense, weights))
    table = new_table(FEATURES, tag_count)
    table[:, :tag_count] = states = unpacked(problem, weights)[0]
    assert problem.design.scores(table)[:, :tag_count] == pytest.approx(dense @ states, abs=1e-4)


def test_a_very_long_sentence_neither_overflows_nor_vanishes():
    problem, dense = random_problem(0, lengths=(3_000,))
    weights, gradient = 2 * np.random.default_rng(0).normal(size=(2, problem.size)).astype(np.float32)
    states, transitions = unpacked(problem, weights)
    scores = dense @ states
    ahead = scores[0]
    for row in scores[1:]:
        ahead = logsumexp(ahead[:, None] + transitions, axis=0) + row
    expected = logsumexp(ahead) - path_scores(scores, transitions.astype(float), [problem.tags])[0]
    assert Likelihood(problem, alone)(weights, gradient) == pytest.approx(expected, rel=1e-5)
    assert np.isfinite(gradient).all()


def spans_in(path, names):
    """None if the tags spell no whole spans."""
    spelled = "".join(names[tag][0] + names[tag][2:].ljust(1) for tag in path)
    span = r"S(\d)|B(\d)(?:I\2)*E\2"
    if re.fullmatch(f"(?:O |{span})*", spelled):
        return {(m.start() // 2, m.end() // 2, int(m[1] or m[2])) for m in re.finditer(span, spelled)}
    return None


@pytest.mark.parametrize(("seed", "labels"), [(0, "0"), (1, "0"), (2, "01"), (3, "01")])
def test_marginals_and_viterbi_agree_with_enumeration(seed, labels):
    rng, names, bounds = np.random.default_rng(seed), tag_names(labels), np.array([0, 1, 5, 8])
    transitions, scores = rng.normal(size=(len(names), len(names))), new_table(8, len(names))
    scores[:, : len(names)] = 2 * rng.normal(size=(8, len(names)))
    chances, best = Counter(), set()
    for first, stop in itertools.pairwise(bounds):
        every = itertools.product(range(len(names)), repeat=stop - first)
        legal = {path: spans for path in every if (spans := spans_in(path, names)) is not None}
        shares = softmax(path_scores(scores[first:stop], transitions, list(legal)))
        shifted = [{(a + first, b + first, label) for a, b, label in spans} for spans in legal.values()]
        best |= shifted[shares.argmax()]
        for share, spans in zip(shares, shifted, strict=True):
            chances.update(dict.fromkeys(spans, share))

    def as_dict(spans):
        return dict(zip(zip(*spans[:3], strict=True), spans.chances, strict=True))

    decoder = Decoder(transitions)
    likely = {span: chance for span, chance in chances.items() if chance >= 0.01}
    assert as_dict(decoder.candidates(bounds, scores, 0.01)) == pytest.approx(likely, abs=1e-5)
    assert as_dict(decoder.best_spans(bounds, scores)) == pytest.approx({s: chances[s] for s in best}, abs=1e-5)


def test_tags_spell_their_spans():
    spans = Spans(np.array([0, 1, 2, 4, 5]), np.array([1, 4, 3, 6, 7]), np.array([1, 0, 1, 1, 0]), np.ones(5))
    tags = tags_of(without_overlaps(spans, spans.stops - spans.firsts), 7)
    assert [tag_names("ab")[tag] for tag in tags] == ["S-b", "B-a", "I-a", "E-a", "B-b", "E-b", "O"]


def test_each_weight_has_its_own_mean_and_variance():
    problem, dense = random_problem(5, lengths=(1, 3, 2, 3, 2))
    rng = np.random.default_rng(0)
    mean, variance = rng.normal(size=problem.size), 10 ** rng.uniform(-3, 1, size=problem.size)
    expected = minimize(lambda z: enumerated_loss(problem, dense, mean + z * variance**0.5) + z @ z / 2, 0 * mean)
    found = native.solve(problem, Prior(mean, variance), TIGHT, 1, ignore)
    assert found.converged
    assert found.objective == pytest.approx(expected.fun, rel=1e-5)
    assert found.weights == pytest.approx(mean + expected.x * variance**0.5, abs=0.01)


@pytest.mark.parametrize("tag_count", [5, 9])
def test_optimum_is_crfsuites(tag_count):
    problem, _ = random_problem(6, tag_count, lengths=(1, 7, 4, 9) * 3)
    ours = native.solve(problem, Prior(0.0, 2.0), TIGHT, 1, ignore)
    theirs = crfsuite.solve(crfsuite.loaded_trainer(problem, 2.0, 0.0, TIGHT), problem, TIGHT, ignore)
    assert ours.objective == pytest.approx(theirs.objective, rel=1e-5)
    assert ours.weights == pytest.approx(theirs.weights, abs=0.02)


def test_the_loss_of_some_sentences_and_of_the_rest_add_up():
    problem, dense = random_problem(8)
    kept = np.repeat([True, False, True, False], np.diff(problem.bounds))
    states, transitions = np.random.default_rng(0).normal(size=(2, FEATURES, 5))

    def weights_for(part):
        features, tags = part.features_and_tags
        return np.append((states * [1, 0, 0, 0, 0])[features, tags], transitions[:5])

    parts = [problem.where(kept), problem.where(~kept)]
    losses = [Likelihood(part, alone, np.float64)(weights_for(part), np.empty(part.size)) for part in parts]
    assert sum(losses) == pytest.approx(enumerated_loss(problem, dense, weights_for(problem)))


def test_threads_change_no_bit(monkeypatch):
    problem, _ = random_problem(7, lengths=(5, 9, 2) * 40)
    whole = native.solve(problem, Prior(), TIGHT, 1, ignore)
    monkeypatch.setattr(objective, "_TOKENS_A_PART", 50)
    monkeypatch.setattr(optimiser, "_PART", 16)
    monkeypatch.setattr(products, "_ENTRIES_A_PART", 10)
    monkeypatch.setattr(products, "_MOST_ENTRIES_A_BAND", 200)
    one, three = (native.solve(problem, Prior(), TIGHT, threads, ignore) for threads in (1, 3))
    assert one.weights.tobytes() == three.weights.tobytes()
    assert one.objective == pytest.approx(whole.objective, rel=1e-5)
