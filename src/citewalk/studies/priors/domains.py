"""The corpora of the study, each with one kind of name, and the samples of them that are used."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from citewalk.errors import OptionError, abridged
from citewalk.ner.corpora.labels import select_labels
from citewalk.ner.examples import check_mentions
from citewalk.ner.fingerprints import unshared
from citewalk.ner.transfer.sources import Source, with_labels
from citewalk.studies.tagging.papers import Papers, by_paper, corpus_facts, documents_of
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens

MOST_TOKENS = 30_000
_FEWEST_TARGET_PAPERS = 20  # enough for any number of folds, however long the papers are
_LABEL = "Name"


class Domains:
    """The thesis' tasks have one label each, so a domain's types are merged. One task can then stand for another."""

    def __init__(
        self, corpora: Mapping[str, Iterable[Document]], source_labels: Sequence[str], most_tokens: int, seed: int
    ) -> None:
        """The first corpus is the main target."""
        if most_tokens < 1:
            raise OptionError(f"the limit of tokens is {most_tokens}; give 1 or more")
        self._most_tokens, self._seed = most_tokens, seed
        chosen = _with_chosen_types({name: _checked(name, own) for name, own in corpora.items()}, source_labels)
        self._types = {name: _types(documents) for name, documents in chosen.items()}
        self._whole = {name: select_labels(documents, [f"{_LABEL}=*"]) for name, documents in chosen.items()}
        self._facts: list[dict[str, Any]] = []
        self.notes = [
            f"The types {abridged(types)} of {name} count as one; choose among them with "
            f"{'--source-label' if place else '--label'}."
            for place, (name, types) in enumerate(self._types.items())
            if len(types) > 1
        ]

    @property
    def facts(self) -> list[dict[str, Any]]:
        """Of each sample that was taken."""
        return list(self._facts)

    def target(self, name: str) -> Papers:
        return self._sample(name, name, self._whole[name], _FEWEST_TARGET_PAPERS)

    def source(self, name: str, target: str) -> list[Document]:
        """Without what it shares with any of the target, sampled or not."""
        own = unshared(self._whole[name], self._whole[target])
        if not _types(own):
            raise OptionError(f"all the labelled documents of {name} are also in {target}; give another source")
        if shared := len(self._whole[name]) - len(own):
            self.notes.append(f"Documents of {name} that are left out since {target} has them too: {shared:,}.")
        papers = self._sample(name, target, own, 1)
        return documents_of(papers, papers)

    def _sample(self, name: str, target: str, documents: list[Document], fewest: int) -> Papers:
        """Whole papers, drawn until they reach the limit of tokens."""
        papers = by_paper(documents)
        owners = np.repeat(np.arange(len(papers)), [len(own) for own in papers.values()])
        sizes = np.bincount(owners, np.diff(Tokens.of(documents_of(papers, papers)).document_bounds)).astype(int)
        order = np.random.default_rng(self._seed).permutation(len(papers))
        count = max(int(np.searchsorted(np.cumsum(sizes[order]), self._most_tokens)) + 1, fewest)
        ids, drawn = list(papers), np.sort(order[:count])
        sample = {ids[place]: papers[ids[place]] for place in drawn}
        if not _types(documents_of(sample, sample)):
            raise OptionError(f"the {self._most_tokens:,} tokens drawn from {name} have no mention; raise --max-tokens")
        facts = {"target": target, "domain": name, **corpus_facts(sample), "labels": ", ".join(self._types[name])}
        facts |= {"tokens": int(sizes[drawn].sum()), "available_tokens": int(sizes.sum())}
        self._facts.append(facts | {"shared_documents": len(self._whole[name]) - len(documents)})
        return sample


def _checked(name: str, corpus: Iterable[Document]) -> list[Document]:
    documents = list(corpus) if isinstance(corpus, Iterable) else [corpus]
    if not all(isinstance(document, Document) for document in documents):
        raise OptionError(f"{name} is no list of documents; give what read_corpus returns")
    if not _types(documents):
        raise OptionError(f"{name} has no mention; give a labelled corpus")
    check_mentions(documents)
    return documents


def _with_chosen_types(corpora: dict[str, list[Document]], source_labels: Sequence[str]) -> dict[str, list[Document]]:
    """Unless labels are given, a source keeps the types that the target has, or all if it has none of those."""
    (target, documents), *others = corpora.items()
    wanted, chosen = {name.casefold() for name in _types(documents)}, {target: documents}
    for source in with_labels([Source(*other) for other in others], source_labels):
        assert isinstance(source.content, list)
        common = [] if source_labels else [name for name in source.labels if name.casefold() in wanted]
        chosen[source.name] = select_labels(source.content, common)
    return chosen


def _types(documents: Iterable[Document]) -> list[str]:
    return sorted({mention.label for document in documents for mention in document.mentions})
