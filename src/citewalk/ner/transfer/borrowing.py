"""Source models' features and weights, in the target's terms."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from citewalk.ner.crf.kernels import table_of
from citewalk.ner.crf.objective import Weights
from citewalk.ner.features.clusters import Clusters
from citewalk.ner.features.extractor import Extractor
from citewalk.ner.features.vocabulary import Vocabulary
from citewalk.ner.model import Model


def merged(own: Extractor, models: Sequence[Model]) -> tuple[Extractor, list[Vocabulary]]:
    """An extractor that also gives each model's features, and their names in it.

    Dictionaries of one name are united. Clusterings are kept apart, since their numbers mean different things.
    """
    dictionaries: dict[str, set[str]] = {}
    for extractor in (own, *(model.extractor for model in models)):
        for name, entries in extractor.dictionaries.items():
            dictionaries.setdefault(name, set()).update(entries)
    clusters, vocabularies = own.clusters, []
    for model in models:
        names = model.vocabulary.names
        if clusters and model.extractor.clusters:
            clusters, templates = clusters.beside(model.extractor.clusters)
            old = names["template"].unique()
            names = names.with_columns(
                pl.col("template").replace(old, [Clusters.renamed(name, templates) for name in old])
            )
        vocabularies.append(Vocabulary(names))
    freq = own.freq or any(model.extractor.freq for model in models)
    lists = {name: sorted(entries) for name, entries in dictionaries.items()}
    return replace(own, dictionaries=lists, clusters=clusters, freq=freq), vocabularies


def borrowed(
    model: Model, names: Vocabulary, vocabulary: Vocabulary, pairs: Mapping[str, str], labels: Sequence[str]
) -> Weights:
    """The weights of the labels that `pairs` renames. `names` are the model's features as `vocabulary` has them."""
    count, new_tags = 4 * len(labels) + 1, np.full(len(model.transitions), -1)
    new_tags[0] = 0
    for old, new in pairs.items():
        new_tags[4 * model.labels.index(old) + np.arange(1, 5)] = 4 * labels.index(new) + np.arange(1, 5)
    rows = names.names.join(vocabulary.names.with_row_index(), ["template", "value"], "left", maintain_order="left")
    features, tags, weights = (column.to_numpy() for column in model.weights)
    kept, old_tags = new_tags[tags] >= 0, np.flatnonzero(new_tags >= 0)
    states = table_of(
        len(vocabulary), count, rows["index"].to_numpy()[features[kept]], new_tags[tags[kept]], weights[kept]
    )
    transitions = np.zeros((count, count), np.float32)
    transitions[np.ix_(new_tags[old_tags], new_tags[old_tags])] = model.transitions[np.ix_(old_tags, old_tags)]
    return Weights(states, transitions)
