"""Choose, merge and rename the types of mention."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from citewalk.errors import OptionError, abridged
from citewalk.ner.corpora.spans import in_order
from citewalk.text.document import Document, Mention


def select_labels(documents: Iterable[Document], labels: Sequence[str]) -> list[Document]:
    """Keep the types named, in any letter case: `Gene`, `Protein*`, `DNA,RNA`, or `Gene=DNA,RNA` to rename them."""
    documents = list(documents)
    if not labels:
        return documents
    counts = Counter(mention.label for document in documents for mention in document.mentions)
    names = _new_names([labels] if isinstance(labels, str) else labels, counts)

    def selected(mentions: Sequence[Mention]) -> list[Mention]:
        return in_order(Mention(*kept[:2], names[kept.label], *kept[3:]) for kept in mentions if kept.label in names)

    return [
        document._replace(mentions=selected(document.mentions), alternatives=selected(document.alternatives))
        for document in documents
    ]


def _new_names(choices: Sequence[str], counts: Counter[str]) -> dict[str, str]:
    """A new name wins over a plain choice of the same type."""
    kept: dict[str, str] = {}
    renamed: dict[str, str] = {}
    for choice in choices:
        new, equals, patterns = ("", "", choice) if choice in counts else choice.rpartition("=")
        if equals and not (new := new.strip()):
            raise OptionError(f"the label {choice!r} has no new name; write it as NEW=OLD1,OLD2")
        for pattern in [patterns] if patterns in counts else patterns.split(","):
            for label in _matching(pattern.strip(), counts):
                if not new:
                    kept[label] = label
                elif renamed.setdefault(label, new) != new:
                    raise OptionError(f"the type {label} is renamed both {renamed[label]} and {new}; choose one")
    return kept | renamed


def _matching(pattern: str, counts: Counter[str]) -> list[str]:
    folded = pattern.casefold()
    if labels := [label for label in counts if label.casefold() == folded or fnmatchcase(label.casefold(), folded)]:
        return labels
    found = abridged([f"{label} ({count:,})" for label, count in counts.most_common()], 40)
    raise OptionError(f"no mention has the type {pattern!r}; " + (f"choose from {found}" if found else "none has any"))
