"""One spelling for the labels of two taggers, since a label that only one of them has would give it away."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from citewalk.errors import CitewalkWarning, OptionError, abridged
from citewalk.ner.corpora.labels import new_names
from citewalk.text.document import Mention

NAME = "name"
"""The label of every mention when only one type is compared."""


class SharedLabels(NamedTuple):
    """Each maps its own types to the shared ones, and lacks those that are not compared."""

    first: dict[str, str]
    second: dict[str, str]
    gold: dict[str, str]

    @classmethod
    def of(cls, first: Sequence[str], second: Sequence[str], gold: Sequence[str], choices: Sequence[str]) -> Self:
        chosen = _chosen([*first, *second, *gold], choices)
        own = [{label: chosen[label] for label in labels if label in chosen} for labels in (first, second, gold)]
        one, other, in_gold = (set(names.values()) for names in own)
        if len(one) == len(other) == 1:
            shared = dict.fromkeys(one | other, NAME)
        else:
            shared = {name: name if len(one & other) > 1 else NAME for name in one & other}
        if not shared:
            raise OptionError(
                f"the taggers have no type in common{' after --label' * bool(choices)}: one finds {abridged(first)}, "
                f"and the other {abridged(second)}; match them as in --label 'Name={first[0]},{second[0]}'"
            )
        if left_out := sorted((one | other) - shared.keys()):
            message = f"not compared, since only one tagger has such a label: {abridged(left_out)}"
            warnings.warn(message, CitewalkWarning, stacklevel=3)
        if len(in_gold) == 1 and NAME in shared.values() and not in_gold & (one | other):
            shared |= dict.fromkeys(in_gold, NAME)
        return cls(*({label: shared[name] for label, name in names.items() if name in shared} for names in own))


def renamed(mentions: Iterable[Mention], names: Mapping[str, str]) -> set[Mention]:
    """Without confidences, which differ in kind from one tagger to another."""
    return {Mention(mention.start, mention.end, names[mention.label]) for mention in mentions if mention.label in names}


def _chosen(labels: Collection[str], choices: Sequence[str]) -> dict[str, str]:
    """What `select_labels` makes of each label, in lower case."""
    names = new_names(choices, Counter(labels)) if choices else {label: label for label in labels}
    return {label: name.casefold() for label, name in names.items()}
