"""From labelled documents to a model."""

import warnings
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Protocol

import numpy as np
import polars as pl

from citewalk.errors import CitewalkWarning, OptionError, abridged
from citewalk.graph.walks.threads import Workers
from citewalk.ner import rescoring
from citewalk.ner.crf import native
from citewalk.ner.crf.objective import Problem
from citewalk.ner.crf.optimiser import Optimum, Prior, Stop
from citewalk.ner.crf.spans import Spans, runs, tags_of, without_overlaps
from citewalk.ner.features.clusters import Clusters
from citewalk.ner.features.extractor import Extractor
from citewalk.ner.features.vocabulary import Vocabulary
from citewalk.ner.features.words import Words
from citewalk.ner.fingerprints import fingerprints
from citewalk.ner.model import Model
from citewalk.ner.settings import TrainSettings
from citewalk.text.codes import Ids
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens, is_blank

MOST_LABELS = 50
MOST_CHARACTERS = 30_000_000
MOST_UNLABELLED_CHARACTERS = 100_000_000
_MANY = 0.01


class Hints(Protocol):
    def token_ranks(self, tokens: Tokens) -> Ids:
        """For each token, the best rank among its document's expected genes that it names, or 0."""


def train(
    documents: list[Document],
    settings: TrainSettings,
    hints: Hints | None,
    unlabelled: Iterable[Document],
    workers: Workers,
) -> Model:
    labels, tokens = _checked_labels(documents), Tokens.of(documents)
    words, spans = Words(tokens), gold_spans(tokens, labels)
    extractor = make_extractor(words, settings, unlabelled, workers)
    ranks = None
    if hints is not None:
        workers.progress("Asking the graph about the authors", 0.0)
        ranks = hints.token_ranks(tokens)
    workers.progress("Collecting features", 0.0)
    vocabulary, problem = pose(words, spans, len(labels), extractor, ranks)
    rescorer = None
    if extractor.is_rich and settings.rescore and len(spans.firsts) >= rescoring.FEWEST_MENTIONS:
        report = partial(workers.progress, "Learning from held-out mistakes")
        prior = Prior(0.0, settings.prior_variance)
        candidates = rescoring.held_out_candidates(words, problem, prior, workers.count, report)
        rescorer = rescoring.learn(words, candidates, spans, len(labels))
    optimum = _solve(problem, settings, workers)
    states, transitions = problem.unpacked(optimum.weights)
    weights = pl.DataFrame(dict(zip(("feature", "tag", "weight"), states, strict=True))).filter(pl.col("weight") != 0)
    if weights.is_empty() and settings.l1:
        raise OptionError(f"with an L1 penalty of {settings.l1:g}, no feature keeps a weight; lower --l1")
    if not optimum.converged:
        _warn(f"training did not converge in {optimum.iterations:,} iterations; raise --max-iterations")
    facts = {name: value for name, value in vars(settings).items() if name != "dictionaries"}
    facts |= {"variance": settings.prior_variance, "rescore": rescorer is not None}
    facts |= {"documents": len(documents), "tokens": len(tokens), "mentions": len(spans.firsts)}
    facts |= {"objective": optimum.objective, "iterations": optimum.iterations, "converged": optimum.converged}
    seen = fingerprints(tokens).select("digest", "paper")
    return Model(labels, extractor, hints is not None, vocabulary, weights, transitions, rescorer, seen, facts)


def make_extractor(
    words: Words, settings: TrainSettings, unlabelled: Iterable[Document], workers: Workers
) -> Extractor:
    dictionaries = {name: sorted(set(entries)) for name, entries in settings.dictionaries.items()}
    if empty := [name for name, entries in dictionaries.items() if not entries]:
        raise OptionError(f"the dictionary {empty[0]!r} is empty; give one word or phrase a line")
    more = _first_of(unlabelled)
    if settings.features != "rich":
        if more:
            raise OptionError("only the rich features use unlabelled text; leave it out, or use --features rich")
        return Extractor(False, dictionaries, None)
    workers.progress("Clustering words", 0.0)
    return Extractor(
        True, dictionaries, Clusters.learn(Words(Tokens.of([*words.tokens.documents, *more])) if more else words)
    )


def pose(
    words: Words, spans: Spans, label_count: int, extractor: Extractor, ranks: Ids | None
) -> tuple[Vocabulary, Problem]:
    tokens, families = words.tokens, extractor.families(words, ranks)
    vocabulary = Vocabulary.collect(families)
    # No sentence ends inside a name.
    bounds = np.setdiff1d(tokens.sentence_bounds, runs(spans.firsts + 1, spans.stops)[0])
    design = vocabulary.design(families, len(tokens))
    return vocabulary, Problem(design, bounds, tags_of(spans, len(tokens)), 4 * label_count + 1)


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


def _checked_labels(documents: list[Document]) -> list[str]:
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


def _first_of(unlabelled: Iterable[Document]) -> list[Document]:
    kept, size = [], 0
    for document in unlabelled:
        if (size := size + len(document.text)) > MOST_UNLABELLED_CHARACTERS:
            _warn(f"only the first {MOST_UNLABELLED_CHARACTERS:,} characters of the unlabelled text are used")
            break
        kept.append(document)
    return kept


def _solve(problem: Problem, settings: TrainSettings, workers: Workers) -> Optimum:
    stop, report = Stop(settings.tolerance, settings.max_iterations), partial(workers.progress, "Training")
    if settings.engine == "native":
        return native.solve(problem, Prior(0.0, settings.prior_variance), stop, workers.count, report)
    from citewalk.ner.crf import crfsuite

    workers.progress("Handing the features to CRFsuite", 0.0)
    return crfsuite.solve(
        crfsuite.loaded_trainer(problem, settings.prior_variance, settings.l1, stop), problem, stop, report
    )


def _warn(message: str) -> None:
    warnings.warn(message, CitewalkWarning, stacklevel=4)
