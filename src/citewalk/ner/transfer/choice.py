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
    ("hier", 1, 1),
    ("hier", 0.7, 1 / 2),
    ("hier", 1, 1 / 4),
    ("hier", 0.45, 1 / 2),
    ("chelba", 0.7, 1 / 2),
    ("chelba", 0.45, 1),
]
_WITH_CORPORA = [*_WITH_MODELS, ("daume", 1, 1), ("cat", 1, 1)]
_THRESHOLDS = np.linspace(0.15, 0.55, 9)  # the F1 at a single one is noisier
_FEWEST_FOLDS = 3
_LITTLE_TEXT, _CLEAR_LEAD = 1_500, 0.25  # tokens, and F1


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


def recipes(settings: TrainSettings, has_source_text: bool) -> list[Recipe]:
    """Those with transfer to choose from. What the settings give is fixed."""
    grid = _WITH_CORPORA if has_source_text else _WITH_MODELS
    if settings.prior:
        grid = [] if settings.prior == "gauss" else [(settings.prior, 1, 1)]
    found = [
        Recipe(
            prior,
            float((settings.trust or trust) if prior in MODEL_PRIORS else 1),
            settings.variance or share * settings.prior_variance,
        )
        for prior, trust, share in grid
    ]
    return list(dict.fromkeys(found))


def chosen(methods: Sequence[Method], effort: Effort) -> tuple[Method, list[Trial]]:
    """With little text, trials mislead and nearly any source helps, so the first `hier` needs no evidence."""
    if len(methods) == 1:
        return methods[0], []
    usual = next(method for method in methods if method.recipe.prior == "hier")
    if usual.posed.folds_with_names < _FEWEST_FOLDS:
        return usual, []
    trials = _tried(methods, effort)
    lead = trials[0].f1 - next(trial.f1 for trial in trials if trial.method is usual)
    is_little = usual.posed.examples.is_labelled.sum() < _LITTLE_TEXT
    return usual if is_little and lead < _CLEAR_LEAD else trials[0].method, trials


def _tried(methods: Sequence[Method], effort: Effort) -> list[Trial]:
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
