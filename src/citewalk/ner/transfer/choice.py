"""The choice of a prior and its strength, by cross-validation on the target."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from citewalk.ner.candidates import pooled
from citewalk.ner.crf.spans import Spans, without_overlaps
from citewalk.ner.fitting import Effort, Learner, Posed
from citewalk.ner.settings import THRESHOLD


class Method(NamedTuple):
    prior: str
    variance: float
    posed: Posed
    learner: Learner


class Trial(NamedTuple):
    method: Method
    spans: Spans  # held out
    f1: float


def tried(methods: Sequence[Method], effort: Effort) -> list[Trial]:
    trials = []
    groups = [(posed, list(own)) for posed, own in groupby(methods, lambda method: method.posed)]
    for number, (posed, own) in enumerate(groups):
        found = posed.held_out([method.learner for method in own], effort.step(number, len(groups)))
        trials += [Trial(method, spans, _f1(posed, spans)) for method, spans in zip(own, found, strict=True)]
    return trials


def best(trials: Sequence[Trial]) -> Trial:
    return max(trials, key=lambda trial: trial.f1)


def _f1(posed: Posed, spans: Spans) -> float:
    examples = posed.examples
    if posed.extractor.is_rich:
        spans = pooled(spans, examples.words.tokens).spans
    spans = spans.where(spans.chances >= THRESHOLD)
    spans = without_overlaps(spans, spans.chances)
    return float(2 * np.sum(spans.are_among(examples.spans)) / (len(spans.firsts) + len(examples.spans.firsts)))
