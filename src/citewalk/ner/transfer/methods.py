"""A target and its sources with one set of features, and each prior's way to learn from them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from citewalk.graph.walks.threads import Workers
from citewalk.ner.corpora.labels import renamed
from citewalk.ner.crf.objective import Weights
from citewalk.ner.examples import Examples, Hints
from citewalk.ner.features.extractor import Extractor
from citewalk.ner.fitting import Effort, Learner, Posed, gaussian
from citewalk.ner.model import Model
from citewalk.ner.settings import MODEL_PRIORS, VARIANCES, TrainSettings
from citewalk.ner.transfer import borrowing, labels, priors
from citewalk.ner.transfer.joint import Joint
from citewalk.ner.transfer.sources import Source, models_of
from citewalk.ner.transfer.tree import Tree
from citewalk.text.document import Document


class Transfer:
    def __init__(
        self,
        target: Examples,
        extractor: Extractor,
        sources: Sequence[Source],
        settings: TrainSettings,
        hints: Hints | None,
        workers: Workers,
        sketch: Callable[[list[Document]], Model],
    ) -> None:
        """`sketch` trains a rough model, which shows what a corpus' labels are like."""
        self._sources, self._settings, self._workers = sources, settings, workers
        self._pairs = [labels.matched(source, target, sketch) for source in sources]
        for source, pairs in zip(sources, self._pairs, strict=True):
            source.warn_of_unused(pairs)
        plain = replace(settings, snippets=False, sections=())
        corpora = [
            Examples.of(renamed(source.content, pairs), target.labels, plain, hints)
            for source, pairs in zip(sources, self._pairs, strict=True)
            if not isinstance(source.content, Model)
        ]
        workers.progress("Collecting the sources' features", 0.0)
        extractor, self._names = borrowing.merged(extractor, models_of(sources))
        others = settings.prior == "hier-exact"  # there a feature that no domain has seen is around its class' mean
        self.target, *self._corpora = Posed.together([target, *corpora], extractor, self._names, others)
        self._shares: list[float] | None = None

    def learner(self, prior: str, trust: float, variance: float) -> Learner:
        """`variance` is that of the target's own weights, around whatever the prior gives them."""
        if prior == "chelba":
            return partial(priors.chelba, self._blend, trust, variance)
        if prior == "hier":
            return partial(self._hier.fit, trust, variance)
        usual, keep_leaves = VARIANCES[self._settings.features], self._settings.keep_leaves
        shared, own = {
            "cat": (variance, None),
            "daume": (usual, variance),
            "hier-exact": (usual if keep_leaves else None, variance),
        }[prior]
        tree = self._tree if prior == "hier-exact" else None
        guess = self._blend if self._shares else None  # only if another prior has paid for it
        return Joint([corpus.problem for corpus in self._corpora], shared, own, tree, guess).fit

    @property
    def lacking(self) -> list[str]:
        """The target's labels that some source does not have."""
        return [own for own in self.target.examples.labels if any(own not in pairs.values() for pairs in self._pairs)]

    def facts(self, prior: str) -> list[dict[str, Any]]:
        shares = self._shares if self._shares and prior in MODEL_PRIORS else [None] * len(self._sources)
        return [
            source.facts() | {"labels": pairs, "share": share}
            for source, pairs, share in zip(self._sources, self._pairs, shares, strict=True)
        ]

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self.target.vocabulary)

    @cached_property
    def _hier(self) -> priors.Hier:
        return priors.Hier(self._blend, self._tree, self._settings.min_leaves, self._settings.keep_leaves)

    @cached_property
    def _blend(self) -> Weights:
        names, corpora, target = iter(self._names), iter(self._corpora), self.target
        weights = []
        for source, pairs in zip(self._sources, self._pairs, strict=True):
            if isinstance(source.content, Model):
                own = borrowing.borrowed(source.content, next(names), target.vocabulary, pairs, target.examples.labels)
            else:
                effort = Effort.of(self._settings, self._workers, f"Training on {source.name}")
                own = gaussian(VARIANCES[self._settings.features])(next(corpora).problem, effort).weights
            weights.append(own)
        has_label = [[label in pairs.values() for label in target.examples.labels] for pairs in self._pairs]
        has_tag = np.pad(np.repeat(has_label, 4, axis=1), ((0, 0), (1, 0)), constant_values=True)
        blend, self._shares = priors.blended(priors.completed(weights, has_tag), target.problem, self._workers.count)
        return blend
