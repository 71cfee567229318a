"""Which of a source's labels stands for each of the target's."""

from collections.abc import Callable
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment

from citewalk.ner.crf.spans import runs
from citewalk.ner.decoding import find_spans
from citewalk.ner.examples import Examples
from citewalk.ner.model import Model
from citewalk.ner.settings import LOWEST_THRESHOLD
from citewalk.ner.transfer.sources import Source
from citewalk.ner.transfer.tree import Floats
from citewalk.text.document import Document

_LEAST_AGREEMENT = 0.3


def matched(source: Source, target: Examples, sketch: Callable[[list[Document]], Model]) -> dict[str, str]:
    """From the source's labels to the target's: by name in any case, and then by what a model of the source finds.

    At least one pair is made, however poor, since that is what transfer across tasks means.
    """
    pairs: dict[str, str] = {}
    for spelled in (str, str.casefold):
        for (old, name), new in product(source.labels.items(), target.labels):
            if spelled(name) == spelled(new) and new not in pairs.values():
                pairs.setdefault(old, new)
    olds = [label for label in source.labels if label not in pairs]
    news = [label for label in target.labels if label not in pairs.values()]
    if not (olds and news):
        return pairs
    if len(source.labels) == len(target.labels) == 1:
        return {olds[0]: news[0]}
    model = source.content if isinstance(source.content, Model) else sketch(source.content)
    agreements = _agreements(model, target)[np.ix_([*map(model.labels.index, olds)], [*map(target.labels.index, news)])]
    best = zip(*linear_sum_assignment(agreements, maximize=True), strict=True)
    for row, column in sorted(best, key=lambda place: -agreements[place]):
        if not pairs or agreements[row, column] >= _LEAST_AGREEMENT:
            pairs[olds[row]] = news[column]
    return pairs


def _agreements(model: Model, target: Examples) -> Floats:
    """The model's labels by the target's: the token F1 that is expected from its chances."""
    tokens, tables = target.words.tokens, []
    found = find_spans(model, tokens, target.ranks if model.uses_graph else None, LOWEST_THRESHOLD)
    for spans, labels in ((found, model.labels), (target.spans, target.labels)):
        members, owners = runs(spans.firsts, spans.stops)
        chances = np.zeros((len(tokens), len(labels)))
        chances[members, spans.labels[owners]] = spans.chances[owners]
        tables.append(chances[target.is_labelled])
    theirs, ours = tables
    return np.asarray(2 * theirs.T @ ours / (theirs.sum(axis=0)[:, None] + ours.sum(axis=0)).clip(1))
