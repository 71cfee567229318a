"""Labelled documents as the tokens and spans that a CRF learns from."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from citewalk.errors import CitewalkWarning, OptionError, abridged
from citewalk.ner import sections
from citewalk.ner.crf.design import Design
from citewalk.ner.crf.objective import Problem
from citewalk.ner.crf.spans import Spans, runs, tags_of, united, without_overlaps
from citewalk.ner.features.frequencies import COUNTS_ONLY
from citewalk.ner.features.templates import Family
from citewalk.ner.features.vocabulary import Vocabulary
from citewalk.ner.features.words import Words
from citewalk.ner.labelled import LabelledParts
from citewalk.ner.settings import TrainSettings
from citewalk.ner.snippets import Snippets, chosen_kinds, covered
from citewalk.ner.structure import ABSTRACT, CAPTION, KINDS, PARTS, Mask, Structure
from citewalk.text.codes import Ids
from citewalk.text.document import Document, excerpt, gathered
from citewalk.text.tokens import Offsets, Tokens, is_blank

MOST_LABELS = 50
MOST_CHARACTERS = 30_000_000
_MANY = 0.01


class Hints(Protocol):
    def token_ranks(self, tokens: Tokens) -> Ids:
        """For each token, the best rank among its document's expected genes that it names, or 0."""


class _Added(NamedTuple):
    """What is learned beside the labelled text: snippets, and abstracts or captions without their full text."""

    tokens: Mask
    names: Spans
    papers: Ids  # of every token


@dataclass(frozen=True, eq=False)
class Examples:
    words: Words
    labels: Sequence[str]
    spans: Spans
    """As the corpus labels them, in the order of the text."""
    is_labelled: Mask
    """For each token, whether `spans` tells the truth about it."""
    ranks: Ids | None
    added: _Added

    @classmethod
    def of(
        cls,
        documents: list[Document],
        labels: Sequence[str],
        settings: TrainSettings,
        hints: Hints | None = None,
        unlabelled: Sequence[Document] = (),
    ) -> Self:
        parts, kinds = sections.chosen_parts(settings.sections), chosen_kinds(settings.snippets)
        if settings.freq not in (True, False, COUNTS_ONLY):
            raise OptionError(f"freq is {settings.freq!r}; give True, False or {COUNTS_ONLY!r}")
        labelled = LabelledParts.of(documents, parts)
        labelled.warn(stacklevel=4)
        documents = labelled.kept(documents)
        flags = dict(zip(map(id, documents), labelled.flags.tolist(), strict=True))
        if settings.frequencies or kinds:
            documents = gathered([*documents, *sections.full_texts(documents, unlabelled)])
        tokens = Tokens.of(documents)
        words, structure, spans = Words(tokens), Structure(tokens), gold_spans(tokens, labels)
        by_part = np.array([flags.get(id(document), [False] * len(PARTS)) for document in documents])
        is_labelled = by_part[tokens.document_ids, structure.parts] | covered(spans, len(tokens))
        added = _Added(np.zeros(len(tokens), np.bool_), Spans.none(), structure.papers)
        if kinds:
            snippets = Snippets(words, structure, labels, spans, is_labelled)
            added = _Added(*snippets.drawn(kinds, settings.dictionaries), structure.papers)
        if settings.freq:
            words, added = _with_bare_copies(words, structure, is_labelled, labels, added)
            is_labelled = np.pad(is_labelled, (0, len(words.tokens) - len(tokens)))
        return cls(words, labels, spans, is_labelled, hints.token_ranks(words.tokens) if hints else None, added)

    def vocabulary(self, families: Sequence[Family]) -> Vocabulary:
        learned = self._learned(None)
        return Vocabulary.collect(families, among=None if learned.all() else learned)

    @cached_property
    def _names(self) -> Spans:
        return united([self.spans, self.added.names])

    @cached_property
    def sentence_bounds(self) -> NDArray[np.int64]:
        """No sentence ends inside a name."""
        return np.setdiff1d(self.words.tokens.sentence_bounds, runs(self._names.firsts + 1, self._names.stops)[0])

    def _learned(self, among: Mask | None) -> Mask:
        is_added, _, papers = self.added
        if among is None:
            return self.is_labelled | is_added
        # What is added repeats its paper's labels, so it goes wherever any of them is held out.
        return (self.is_labelled & among) | (is_added & ~np.isin(papers, papers[self.is_labelled & ~among]))

    def problem(self, design: Design, among: Mask | None = None) -> Problem:
        """`design` is of all the tokens, and `among` keeps whole sentences. Each snippet is a sequence of its own."""
        learned, tags = self._learned(among), tags_of(self._names, len(self.words.tokens))
        bounds = np.union1d(self.sentence_bounds, np.flatnonzero(np.diff(learned)) + 1)
        whole = Problem(design, bounds, tags, 4 * len(self.labels) + 1)
        return whole if learned.all() else whole.where(learned)


def _with_bare_copies(
    words: Words, structure: Structure, is_labelled: Mask, labels: Sequence[str], added: _Added
) -> tuple[Words, _Added]:
    """Each labelled abstract is learned again without its full text, or a bare one would seem to hold few names.

    If no full text has a labelled abstract, the labelled captions are.
    """
    tokens, is_copied = structure.tokens, is_labelled & structure.has_full_text[structure.papers]
    part = ABSTRACT if (structure.parts[is_copied] == ABSTRACT).any() else CAPTION
    numbers = np.unique(tokens.document_ids[is_copied & (structure.parts == part)])
    if not len(numbers):
        return words, added
    bare = Tokens.of([excerpt(tokens.documents[number], KINDS[PARTS[part]]) for number in numbers])
    # The empty document keeps the last paper apart from its own copy.
    wider = Tokens.of([*tokens.documents, Document("", ""), *bare.documents])
    names = _without_nesting(mention_spans(bare, labels)[0])
    names = names._replace(firsts=names.firsts + len(tokens), stops=names.stops + len(tokens))
    return Words(wider), _Added(
        np.pad(added.tokens, (0, len(bare)), constant_values=True),
        united([added.names, names]),
        np.append(added.papers, structure.paper_of_document[numbers][bare.document_ids]),
    )


def mention_spans(tokens: Tokens, labels: Sequence[str]) -> tuple[Spans, Offsets, Offsets]:
    """All of them, overlapping or not, and where each starts and ends in the text."""
    numbers = {label: number for number, label in enumerate(labels)}
    rows = {
        (origin + mention.start, origin + mention.end, numbers[mention.label])
        for document, origin in zip(tokens.documents, tokens.origins.tolist(), strict=False)
        for mention in document.mentions
    }
    starts, ends, label_ids = np.array(sorted(rows), np.int64).reshape(-1, 3).T
    return (
        Spans(tokens.first_at(starts), np.searchsorted(tokens.starts, ends), label_ids, np.ones(len(rows))),
        starts,
        ends,
    )


def _without_nesting(spans: Spans) -> Spans:
    return without_overlaps(spans, spans.stops - spans.firsts)


def gold_spans(tokens: Tokens, labels: Sequence[str]) -> Spans:
    """A mention that begins or ends inside a token takes the whole token."""
    spans, starts, ends = mention_spans(tokens, labels)
    widened = np.flatnonzero((tokens.starts[spans.firsts] < starts) | (tokens.ends[spans.stops - 1] > ends))
    if len(widened) > _MANY * len(starts):
        example = tokens.text[starts[widened[0]] : ends[widened[0]]]
        _warn(
            f"{len(widened):,} of {len(starts):,} mentions are part of a word, and are learned as the whole word "
            f"(first: {example!r})"
        )
    kept = _without_nesting(spans)
    if len(kept.firsts) < len(starts):
        lost = min(set(zip(*spans[:3], strict=True)) - set(zip(*kept[:3], strict=True)), default=None)
        first = lost[0] if lost else spans.firsts[np.argmin(np.diff(spans.firsts))]
        _warn(
            f"{len(starts) - len(kept.firsts):,} of {len(starts):,} mentions overlap another and are left out, since "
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


def checked_labels(documents: list[Document], chosen_sections: Iterable[str] = ()) -> list[str]:
    if (size := sum(len(document.text) for document in documents)) > MOST_CHARACTERS:
        raise OptionError(f"the training text has {size:,} characters; give {MOST_CHARACTERS:,} at most")
    check_mentions(documents)
    learned = sections.only_chosen(documents, sections.chosen_parts(chosen_sections))
    labels = sorted({mention.label for document in learned for mention in document.mentions})
    if not labels:
        cause = f"none of the {len(documents):,} documents has a mention" if documents else "there are no documents"
        raise OptionError(f"{cause}, so there is nothing to learn; give a labelled corpus")
    if len(labels) > MOST_LABELS:
        raise OptionError(f"there are {len(labels):,} labels ({abridged(labels)}); keep {MOST_LABELS} with --label")
    return labels


def _warn(message: str) -> None:
    warnings.warn(message, CitewalkWarning, stacklevel=5)
