"""Source models' features and weights, in the target's terms."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from citewalk.ner.crf.kernels import new_table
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
    lists = {name: sorted(entries) for name, entries in dictionaries.items()}
    return replace(own, dictionaries=lists, clusters=clusters), vocabularies


def borrowed(
    model: Model, names: Vocabulary, vocabulary: Vocabulary, pairs: Mapping[str, str], labels: Sequence[str]
) -> Weights:
    """The weights of the labels that `pairs` renames. `names` are the model's features as `vocabulary` has them."""
    renamings = [(model.labels.index(old), labels.index(new)) for old, new in pairs.items()]
    old_tags, new_tags = np.array(
        [(0, 0), *((4 * old + n, 4 * new + n) for old, new in renamings for n in range(1, 5))]
    ).T
    joined = vocabulary.names.join(names.names.with_row_index(), ["template", "value"], "left", maintain_order="left")
    rows = joined["index"].fill_null(
        joined["template"].replace_strict(names.others, default=None, return_dtype=pl.UInt32)
    )
    count = 4 * len(labels) + 1
    states, transitions = new_table(len(vocabulary), count), np.zeros((count, count), np.float32)
    new_rows, old_rows = rows.is_not_null().arg_true().to_numpy(), rows.drop_nulls().to_numpy()
    states[np.ix_(new_rows, new_tags)] = model.table[np.ix_(old_rows, old_tags)]
    transitions[np.ix_(new_tags, new_tags)] = model.transitions[np.ix_(old_tags, old_tags)]
    return Weights(states, transitions)
