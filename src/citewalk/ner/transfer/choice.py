"""The choice of a prior and its strength, by cross-validation on the target."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from citewalk.ner.candidates import pooled
from citewalk.ner.crf.spans import Spans, without_overlaps
from citewalk.ner.fitting import Effort, Learner, Posed
from citewalk.ner.settings import MODEL_PRIORS, TrainSettings

# A prior, the trust in the source, and a share of the usual variance. Of equals, the earlier wins.
_WITH_MODELS = [
    ("gauss", 1, 1),
    ("hier", 0.7, 1 / 2),
    ("hier", 1, 1),
    ("hier", 1, 1 / 4),
    ("hier", 0.45, 1 / 2),
    ("chelba", 0.7, 1 / 2),
    ("chelba", 0.45, 1),
]
_WITH_CORPORA = [*_WITH_MODELS, ("daume", 1, 1), ("cat", 1, 1)]
_THRESHOLDS = np.linspace(0.15, 0.55, 9)  # the F1 at a single one is noisier


class Recipe(NamedTuple):
    prior: str
    trust: float
    variance: float


class Method(NamedTuple):
    recipe: Recipe
    posed: Posed
    learner: Learner


class Trial(NamedTuple):
    method: Method
    spans: Spans  # held out
    f1: float


def recipes(settings: TrainSettings, has_sources: bool, has_their_text: bool) -> list[Recipe]:
    """Those to choose from. What the settings give is fixed."""
    grid = _WITH_CORPORA if has_their_text else _WITH_MODELS
    if settings.prior or not has_sources:
        grid = [(settings.prior or "gauss", 1, 1)]
    found = [
        Recipe(
            prior,
            float((settings.trust or trust) if prior in MODEL_PRIORS else 1),
            settings.variance or share * settings.prior_variance,
        )
        for prior, trust, share in grid
    ]
    return list(dict.fromkeys(found))


def tried(methods: Sequence[Method], effort: Effort) -> list[Trial]:
    """From the best to the worst."""
    trials: list[Trial] = []
    for posed, group in groupby(methods, lambda method: method.posed):
        own = list(group)
        found = posed.held_out([method.learner for method in own], effort.steps(len(trials), len(own), len(methods)))
        trials += [Trial(method, spans, _f1(posed, spans)) for method, spans in zip(own, found, strict=True)]
    return sorted(trials, key=lambda trial: -trial.f1)


def _f1(posed: Posed, spans: Spans) -> float:
    gold = posed.examples.spans
    if posed.extractor.is_rich:
        spans = pooled(spans, posed.examples.words.tokens).spans
    spans = without_overlaps(spans, spans.chances)
    is_kept = spans.chances >= _THRESHOLDS[:, None]
    return float(np.mean(2 * (is_kept & spans.are_among(gold)).sum(axis=1) / (is_kept.sum(axis=1) + len(gold.firsts))))
