"""Labelled documents as the tokens and spans that a CRF learns from."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from citewalk.errors import CitewalkWarning, OptionError, abridged
from citewalk.ner.crf.design import Design
from citewalk.ner.crf.objective import Problem
from citewalk.ner.crf.spans import Spans, runs, tags_of, without_overlaps
from citewalk.ner.features.templates import Family
from citewalk.ner.features.vocabulary import Vocabulary
from citewalk.ner.features.words import Words
from citewalk.ner.settings import TrainSettings
from citewalk.text.codes import Ids
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens, is_blank

MOST_LABELS = 50
MOST_CHARACTERS = 30_000_000
_MANY = 0.01

Mask = NDArray[np.bool_]


class Hints(Protocol):
    def token_ranks(self, tokens: Tokens) -> Ids:
        """For each token, the best rank among its document's expected genes that it names, or 0."""


@dataclass(frozen=True, eq=False)
class Examples:
    words: Words
    labels: Sequence[str]
    spans: Spans
    """As the corpus labels them, in the order of the text."""
    is_labelled: Mask
    """For each token, whether `spans` tells the truth about it."""
    ranks: Ids | None

    @classmethod
    def of(
        cls,
        documents: list[Document],
        labels: Sequence[str],
        settings: TrainSettings,
        hints: Hints | None = None,
        unlabelled: Sequence[Document] = (),
    ) -> Self:
        tokens = Tokens.of(documents)
        ranks = hints.token_ranks(tokens) if hints else None
        return cls(Words(tokens), labels, gold_spans(tokens, labels), np.ones(len(tokens), np.bool_), ranks)

    def vocabulary(self, families: Sequence[Family]) -> Vocabulary:
        return Vocabulary.collect(families)

    @property
    def sentence_bounds(self) -> NDArray[np.int64]:
        """No sentence ends inside a name."""
        return np.setdiff1d(self.words.tokens.sentence_bounds, runs(self.spans.firsts + 1, self.spans.stops)[0])

    def problem(self, design: Design, among: Mask | None = None) -> Problem:
        """`design` is of all the tokens, and `among` keeps whole sentences."""
        tags = tags_of(self.spans, len(self.words.tokens))
        whole = Problem(design, self.sentence_bounds, tags, 4 * len(self.labels) + 1)
        return whole if among is None else whole.where(among)


def gold_spans(tokens: Tokens, labels: Sequence[str]) -> Spans:
    """A mention that begins or ends inside a token takes the whole token."""
    numbers = {label: number for number, label in enumerate(labels)}
    rows = {
        (origin + mention.start, origin + mention.end, numbers[mention.label])
        for document, origin in zip(tokens.documents, tokens.origins.tolist(), strict=False)
        for mention in document.mentions
    }
    starts, ends, label_ids = np.array(sorted(rows), np.int64).T
    spans = Spans(tokens.first_at(starts), np.searchsorted(tokens.starts, ends), label_ids, np.ones(len(rows)))
    widened = np.flatnonzero((tokens.starts[spans.firsts] < starts) | (tokens.ends[spans.stops - 1] > ends))
    if len(widened) > _MANY * len(rows):
        example = tokens.text[starts[widened[0]] : ends[widened[0]]]
        _warn(
            f"{len(widened):,} of {len(rows):,} mentions are part of a word, and are learned as the whole word "
            f"(first: {example!r})"
        )
    kept = without_overlaps(spans, spans.stops - spans.firsts)
    if len(kept.firsts) < len(rows):
        lost = min(set(zip(*spans[:3], strict=True)) - set(zip(*kept[:3], strict=True)), default=None)
        first = lost[0] if lost else spans.firsts[np.argmin(np.diff(spans.firsts))]
        _warn(
            f"{len(rows) - len(kept.firsts):,} of {len(rows):,} mentions overlap another and are left out, since "
            f"a token has one tag and the longest wins (first in {tokens.documents[tokens.document_ids[first]].id}); "
            "train a model for each --label to keep nested types"
        )
    return kept


def check_mentions(documents: list[Document]) -> None:
    for document in documents:
        for mention in document.mentions:
            if not 0 <= mention.start < mention.end <= len(document.text) or is_blank(document.text_of(mention)):
                raise OptionError(
                    f"a mention in {document.id} has the offsets {mention.start} to {mention.end}, which hold no "
                    f"word of its {len(document.text):,} characters; count from 0, with the end left out"
                )
            if not (isinstance(mention.label, str) and mention.label):
                raise OptionError(f"a mention in {document.id} has the label {mention.label!r}; give it a name")


def checked_labels(documents: list[Document]) -> list[str]:
    if (size := sum(len(document.text) for document in documents)) > MOST_CHARACTERS:
        raise OptionError(f"the training text has {size:,} characters; give {MOST_CHARACTERS:,} at most")
    check_mentions(documents)
    labels = sorted({mention.label for document in documents for mention in document.mentions})
    if not labels:
        cause = f"none of the {len(documents):,} documents has a mention" if documents else "there are no documents"
        raise OptionError(f"{cause}, so there is nothing to learn; give a labelled corpus")
    if len(labels) > MOST_LABELS:
        raise OptionError(f"there are {len(labels):,} labels ({abridged(labels)}); keep {MOST_LABELS} with --label")
    return labels


def _warn(message: str) -> None:
    warnings.warn(message, CitewalkWarning, stacklevel=5)
