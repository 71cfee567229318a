"""A second look at each candidate span: a logistic regression on the CRF's chance and the span as a whole.

It learns from candidates of CRFs that have not seen their text, so it also corrects the CRF's confidence.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack
from scipy.special import expit

from citewalk.ner.candidates import Candidates
from citewalk.ner.crf.design import Table
from citewalk.ner.crf.kernels import table_of
from citewalk.ner.crf.objective import Vector
from citewalk.ner.crf.optimiser import Prior, Stop, minimise
from citewalk.ner.crf.spans import Spans
from citewalk.ner.crf.team import team_of
from citewalk.ner.features.candidates import LOG_ODDS, candidate_family
from citewalk.ner.features.vocabulary import Vocabulary
from citewalk.ner.features.words import Words

FEWEST_MENTIONS = 50
"""With fewer, there is too little to learn this from."""

_STOP = Stop(1e-5, 1_000)
_VARIANCE, _MEASURE_VARIANCE = 1.0, 0.03


@dataclass(frozen=True, eq=False)
class Rescorer:
    vocabulary: Vocabulary
    weights: pl.DataFrame  # feature, tag, weight. Tag 0 counts for every label, and tag n + 1 for label n.
    label_count: int

    @cached_property
    def table(self) -> Table:
        table: Table = table_of(len(self.vocabulary), self.label_count + 1, *(c.to_numpy() for c in self.weights))
        return table

    def rescored(self, words: Words, candidates: Candidates) -> Spans:
        spans = candidates.spans
        scores = self.vocabulary.design([candidate_family(words, *candidates)], len(spans.firsts)).scores(self.table)
        chances = expit(scores[:, 0] + scores[np.arange(len(scores)), spans.labels + 1])
        return spans._replace(chances=chances.astype(np.float64))


def learn(words: Words, candidates: Candidates, gold: Spans, label_count: int) -> Rescorer | None:
    """None unless there are candidates of both kinds to learn from."""
    spans = candidates.spans
    is_right = spans.are_among(gold)
    if min(is_right.sum(), (~is_right).sum()) < FEWEST_MENTIONS // 4:
        return None
    families = [candidate_family(words, *candidates)]
    vocabulary = Vocabulary.collect(families, least_own=1)
    matrix, _, _, features = vocabulary.design(families, len(is_right)).factors()
    entries = matrix.tocoo()
    # A column for each pair of a feature and a label that occurs.
    pairs, columns = np.unique(
        entries.col.astype(np.int64) * label_count + spans.labels[entries.row], return_inverse=True
    )
    by_label = csr_array((entries.data, (entries.row, columns)), shape=(len(is_right), len(pairs)))
    both = hstack([matrix, by_label], format="csr")

    def loss(weights: Vector, gradient: Vector) -> float:
        scores = both @ weights
        gradient[:] = (expit(scores) - is_right) @ both
        return float(np.logaddexp(0, np.where(is_right, -scores, scores)).sum(dtype=float))

    curvature = (0.1 * both.power(2).sum(axis=0)).astype(np.float32)
    tags = np.append(np.zeros_like(features), pairs % label_count + 1)
    features = np.append(features, features[pairs // label_count])
    # The prior is around the CRF's own answer, and holds the measures of it tightly, so a few examples do no harm.
    templates, values = vocabulary.names[features]
    means = ((templates == LOG_ODDS).to_numpy() & (tags == 0)).astype(np.float32)
    prior = Prior(means, np.where(values == "", _MEASURE_VARIANCE, _VARIANCE))
    with team_of(1) as team:
        weights = minimise(loss, prior, np.sqrt(curvature), team, _STOP, lambda share: None).weights
    return Rescorer(vocabulary, pl.DataFrame({"feature": features, "tag": tags, "weight": weights}), label_count)
