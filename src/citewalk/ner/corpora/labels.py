"""Choose, merge and rename the types of mention."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from citewalk.errors import CitewalkWarning, OptionError, abridged
from citewalk.ner.corpora.spans import in_order
from citewalk.text.document import Document, Mention


def select_labels(documents: Iterable[Document], labels: Sequence[str]) -> list[Document]:
    """Keep the types named, in any letter case: `Gene`, `Protein*`, `DNA,RNA`, or `Gene=DNA,RNA` to rename them."""
    documents = list(documents)
    if not labels:
        return documents
    counts = Counter(mention.label for document in documents for mention in document.mentions)
    return renamed(documents, new_names(labels, counts))


def as_labelled_by(documents: list[Document], labels: Sequence[str]) -> list[Document]:
    """With only the types that a model with these labels can find, spelled as it spells them."""
    types = sorted({mention.label for document in documents for mention in document.mentions})
    if not types:
        raise OptionError("no document has a mention to score against; give a labelled corpus")
    spellings = {label.casefold(): label for label in labels}
    names = {
        name: name if name in labels else spellings[name.casefold()] for name in types if name.casefold() in spellings
    }
    if not names and len(types) == len(labels) == 1:
        names, remark = {types[0]: labels[0]}, f"the corpus' type {types[0]} is scored as the model's {labels[0]}"
    elif not names:
        raise OptionError(
            f"the model finds {abridged(labels)}, but the corpus has {abridged(types)}; "
            f"match them as in --label {labels[0]}={types[0]}"
        )
    else:
        others = [name for name in types if name not in names]
        remark = f"not scored, since the model has no such label: {abridged(others)}" if others else ""
    if remark:
        warnings.warn(remark, CitewalkWarning, stacklevel=3)
    return renamed(documents, names)


def renamed(documents: list[Document], names: dict[str, str]) -> list[Document]:
    def selected(mentions: Sequence[Mention]) -> list[Mention]:
        return in_order(Mention(*kept[:2], names[kept.label], *kept[3:]) for kept in mentions if kept.label in names)

    return [
        document._replace(mentions=selected(document.mentions), alternatives=selected(document.alternatives))
        for document in documents
    ]


def new_names(choices: Sequence[str], counts: Counter[str]) -> dict[str, str]:
    """A new name wins over a plain choice of the same type."""
    kept: dict[str, str] = {}
    changed: dict[str, str] = {}
    for choice in [choices] if isinstance(choices, str) else choices:
        new, equals, patterns = ("", "", choice) if choice in counts else choice.rpartition("=")
        if equals and not (new := new.strip()):
            raise OptionError(f"the label {choice!r} has no new name; write it as NEW=OLD1,OLD2")
        for pattern in [patterns] if patterns in counts else patterns.split(","):
            for label in _matching(pattern.strip(), counts):
                if not new:
                    kept[label] = label
                elif changed.setdefault(label, new) != new:
                    raise OptionError(f"the type {label} is renamed both {changed[label]} and {new}; choose one")
    return kept | changed


def _matching(pattern: str, counts: Counter[str]) -> list[str]:
    folded = pattern.casefold()
    if labels := [label for label in counts if label.casefold() == folded or fnmatchcase(label.casefold(), folded)]:
        return labels
    found = abridged([f"{label} ({count:,})" for label, count in counts.most_common()], 40)
    raise OptionError(f"no mention has the type {pattern!r}; " + (f"choose from {found}" if found else "none has any"))
