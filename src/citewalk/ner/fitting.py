"""What every way of fitting a CRF shares, and its spans in text that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from citewalk.graph.walks.threads import Workers
from citewalk.ner.candidates import chain_spans
from citewalk.ner.crf import native
from citewalk.ner.crf.design import Design
from citewalk.ner.crf.objective import Problem, Weights
from citewalk.ner.crf.optimiser import Optimum, Prior, Stop
from citewalk.ner.crf.spans import Decoder, Spans, united
from citewalk.ner.examples import Examples
from citewalk.ner.features.extractor import Extractor
from citewalk.ner.features.vocabulary import OTHER, Vocabulary
from citewalk.ner.settings import TrainSettings
from citewalk.text.codes import Ids

_FOLDS = 4
_LONGEST_FRAGMENT, _LONGEST_WHOLE = 100, 2_000  # tokens
_FOLD_STOP = Stop(3e-2, 200)


class Effort(NamedTuple):
    stop: Stop
    threads: int
    report: Callable[[float], None]

    @classmethod
    def of(cls, settings: TrainSettings, workers: Workers, stage: str) -> Self:
        return cls(Stop(settings.tolerance, settings.max_iterations), workers.count, partial(workers.progress, stage))

    def steps(self, done: int, count: int, total: int) -> "Effort":
        """Reports as the next `count` of a `total` of steps."""
        return self._replace(report=lambda share: self.report((done + share * count) / total))


class Fit(NamedTuple):
    weights: Weights
    optimum: Optimum


Learner = Callable[[Problem, Effort], Fit]


def gaussian(variance: float) -> Learner:
    """Each weight's prior is around 0: the thesis' GAUSS."""
    return partial(_fit_gaussian, variance)


def _fit_gaussian(variance: float, problem: Problem, effort: Effort) -> Fit:
    optimum = native.solve(problem, Prior(0.0, variance), *effort)
    return Fit(problem.tabled(optimum.weights), optimum)


@dataclass(frozen=True, eq=False)
class Posed:
    """Examples with their features."""

    examples: Examples
    extractor: Extractor
    vocabulary: Vocabulary
    design: Design

    @classmethod
    def together(
        cls, domains: Sequence[Examples], extractor: Extractor, known: Sequence[Vocabulary] = (), others: bool = False
    ) -> list[Self]:
        """With one vocabulary, which has the `known` features too, and with `others` each template's OTHER."""
        families = [extractor.families(domain.words, domain.ranks) for domain in domains]
        parts = [*known, *map(Examples.vocabulary, domains, families)]
        if others:
            parts += [Vocabulary(part.names.select(pl.col("template").unique(), value=pl.lit(OTHER))) for part in parts]
        vocabulary = _union(parts)
        return [
            cls(domain, extractor, vocabulary, vocabulary.design(own, len(domain.words.tokens)))
            for domain, own in zip(domains, families, strict=True)
        ]

    @cached_property
    def problem(self) -> Problem:
        return self.examples.problem(self.design)

    @cached_property
    def folds(self) -> Ids:
        """For each token. Names recur within a paper, so it is held out whole, unless it is most of a long text.

        Such a paper is cut into quarters. So are loose sentences, whose neighbours may well be of the same paper.
        """
        examples, tokens = self.examples, self.examples.words.tokens
        numbers: dict[object, int] = {}
        papers = [numbers.setdefault(item.paper or place, len(numbers)) for place, item in enumerate(tokens.documents)]
        owners = np.array(papers)[tokens.document_ids]
        sizes, total = np.bincount(owners, examples.is_labelled)[owners], examples.is_labelled.sum()
        is_loose = np.array([not item.paper for item in tokens.documents])[tokens.document_ids]
        is_cut = (is_loose & (sizes <= _LONGEST_FRAGMENT)) | (sizes > max(total / 2, _LONGEST_WHOLE))
        so_far = np.cumsum(is_cut & examples.is_labelled)
        folds = np.where(is_cut, (so_far - 1).clip(0) * _FOLDS // max(so_far[-1], 1), owners % _FOLDS)
        return np.repeat(folds[examples.sentence_bounds[:-1]], np.diff(examples.sentence_bounds)).astype(np.int32)

    @property
    def folds_with_names(self) -> int:
        return len(np.unique(self.folds[self.examples.spans.firsts]))

    def held_out(self, learners: Sequence[Learner], effort: Effort) -> list[Spans]:
        """For each learner, the spans with any chance in each part of the labelled text, after learning the rest."""
        examples, folds = self.examples, self.folds
        found = [[Spans.none()] for _ in learners]
        for fold in np.unique(folds[examples.is_labelled]).tolist() if self.folds_with_names > 1 else ():
            rest, is_tested = examples.problem(self.design, folds != fold), (folds == fold) & examples.is_labelled
            for number, learner in enumerate(learners):
                step = effort._replace(stop=_FOLD_STOP).steps(fold * len(learners) + number, 1, _FOLDS * len(learners))
                states, transitions = learner(rest, step).weights
                spans = chain_spans(examples.words.tokens, self.design.scores(states), Decoder(transitions))
                found[number].append(spans.where(is_tested[spans.firsts]))
        return [spans.where(np.argsort(spans.firsts, kind="stable")) for spans in map(united, found)]


def _union(vocabularies: Sequence[Vocabulary]) -> Vocabulary:
    if len(vocabularies) == 1:
        return vocabularies[0]
    names = pl.concat([vocabulary.names for vocabulary in vocabularies]).unique(maintain_order=True)
    return Vocabulary(names.sort("template", maintain_order=True))
