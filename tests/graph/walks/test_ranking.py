import numpy as np
import pytest
from scipy.sparse import csr_array

from citewalk.graph.walks.ranking import Wanted, best_genes, unpack


@pytest.mark.parametrize("top", [1, 7, 60, 700])
@pytest.mark.parametrize("levels", [1, 3, 10_000])
def test_best_genes_agree_with_sorting(top, levels):
    rng = np.random.default_rng(top)
    genes = np.sort(rng.choice(600, 501, replace=False))
    shares_with_a_score = np.array([[0], [0.005], [0.1], [1], [1]])
    scores = rng.integers(1, levels + 1, (5, 501)) * (rng.random((5, 501)) < shares_with_a_score)
    scores = scores * rng.choice([1.0, 1.0, -1.0], scores.shape)
    excluded, allowed = rng.random((5, 600)) < 0.2, rng.random(600) < 0.9
    found = best_genes(scores, genes, Wanted(top, csr_array(excluded.astype(np.float32)), allowed))
    assert found.shape == (5, top)
    for keys, row, known in zip(found, scores, excluded, strict=True):
        fit = [(-score, gene) for score, gene in zip(row, genes, strict=True) if allowed[gene] and not known[gene]]
        expected = [(gene, -cost) for cost, gene in sorted(fit) if cost < 0][:top]
        assert list(zip(*unpack(keys[: len(expected)]), strict=True)) == expected
        assert not keys[len(expected) :].any()
