"""Labelled documents, gathered by the paper that they are from."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from citewalk.text.document import Document

Papers = Mapping[str, Sequence[Document]]

_RUN = 4  # words
_MOST_REPEATED = 0.5


def by_paper(documents: Iterable[Document]) -> dict[str, list[Document]]:
    """Without repeated text, in the order of the papers' ids. A document of no known paper counts as one."""
    papers = defaultdict(list)
    for document in documents:
        papers[document.paper or document.id].append(document)
    return {paper: _without_repeats(papers[paper]) for paper in sorted(papers)}


def documents_of(papers: Papers, ids: Iterable[str]) -> list[Document]:
    return [document for paper in ids for document in papers[paper]]


def corpus_facts(papers: Papers) -> dict[str, Any]:
    documents = documents_of(papers, papers)
    labelled = [(item.paper, item.text, [mention[:3] for mention in item.mentions]) for item in documents]
    return {
        "papers": len(papers),
        "documents": len(documents),
        "mentions": sum(len(document.mentions) for document in documents),
        "labels": sorted({mention.label for document in documents for mention in document.mentions}),
        "sha256": hashlib.sha256(ascii(labelled).encode()).hexdigest(),
    }


def _without_repeats(documents: list[Document]) -> list[Document]:
    """The longest text wins. Runs of words are compared, since corpora differ in spacing and spelling."""
    kept: list[Document] = []
    seen: set[tuple[str, ...]] = set()
    for document in sorted(documents, key=lambda document: -len(document.text)):
        words = re.findall(r"\w+", document.text.casefold())
        runs = {tuple(words[first : first + _RUN]) for first in range(max(len(words) - _RUN, 0) + 1)}
        if len(runs & seen) <= _MOST_REPEATED * len(runs):
            kept.append(document)
            seen |= runs
    return kept
