import numpy as np
import pytest

from citewalk.predict.learned.network import ABSENT, Lists, Network, Scaling, gradient, train


def random_network(rng):
    return Network(rng.normal(size=(6, 4)), rng.normal(size=(6, 1)), rng.normal(size=6))


def loss(network, table, gains):
    total = 0
    for logits, worth in zip(network.logits(table), gains, strict=True):
        wrong = np.exp(logits[worth == 0]).sum()
        total -= sum(g * np.log(np.exp(x) / (np.exp(x) + wrong)) for x, g in zip(logits, worth, strict=True) if g > 0)
    return total / len(table)


def test_the_gradient_is_that_of_the_stated_loss():
    rng = np.random.default_rng(0)
    network, table = random_network(rng), rng.normal(size=(3, 4, 9))
    gains = rng.choice([0, 0, 0, 0.2, 0.5, ABSENT], (3, 9))
    for weights, slopes in zip(network, gradient(network, table, gains), strict=True):
        for place in np.ndindex(weights.shape):
            start = loss(network, table, gains)
            weights[place] += 1e-7
            assert slopes[place] == pytest.approx((loss(network, table, gains) - start) / 1e-7, abs=1e-4)


def test_attributions_add_up_to_the_lead_over_the_baseline():
    rng = np.random.default_rng(1)
    network, table, baseline = random_network(rng), rng.normal(size=(4, 20)), rng.normal(size=(4, 1))
    leads = network.logits(table) - network.logits(baseline)
    assert network.attributions(table, baseline).sum(axis=0) == pytest.approx(leads, abs=0.02 * np.abs(leads).max())


def test_a_feature_that_training_hardly_saw_cannot_take_over():
    """As when GO annotations begin in the last year of training."""
    rng = np.random.default_rng(2)
    table = rng.lognormal(size=(400, 3, 30)).astype(np.float32)
    table[:, 1:] = 0
    table[0, 1, 0] = 1
    gains = (table[:, 0] == table[:, 0].max(axis=1, keepdims=True)).astype(np.float32)
    later = rng.lognormal(size=(200, 3, 30)).astype(np.float32) * np.float32([[1], [50], [50]])
    right, scaling = later[:, 0].argmax(axis=1), Scaling.fit(table)
    network = train(Lists(scaling.apply(table), gains), 0)
    assert (network.logits(scaling.apply(later)).argmax(axis=1) == right).mean() > 0.9
