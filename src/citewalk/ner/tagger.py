"""The public face of a trained model."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Protocol, Self, Unpack

import polars as pl

from citewalk.errors import OptionError
from citewalk.graph.walks.threads import Workers
from citewalk.ner import model as model_file
from citewalk.ner import scoring, training
from citewalk.ner.corpora.corpus import read_corpus
from citewalk.ner.corpora.labels import as_labelled_by
from citewalk.ner.corpora.reading import PathLike
from citewalk.ner.crf.spans import tag_names
from citewalk.ner.decoding import find_spans, with_mentions
from citewalk.ner.examples import Hints, check_mentions
from citewalk.ner.fingerprints import warn_if_seen
from citewalk.ner.labelled import LabelledParts
from citewalk.ner.model import Model
from citewalk.ner.sections import chosen_parts, only_chosen
from citewalk.ner.settings import LOWEST_THRESHOLD, THRESHOLD, TrainOptions, TrainSettings
from citewalk.ner.transfer.sources import Source, with_labels
from citewalk.progress import Progress, no_progress
from citewalk.text.codes import Ids
from citewalk.text.document import Document, batches, gathered
from citewalk.text.tokens import Tokens

Texts = str | Document | Iterable[str | Document]


class GraphLike(Protocol):
    def expectations(self, hide_later: bool) -> Hints: ...


class Tagger:
    """Finds names in text. Get one from `train` or `load`."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def __repr__(self) -> str:
        return f"<Tagger of {', '.join(self.labels)}, with {len(self._model.vocabulary):,} features>"

    @classmethod
    def train(
        cls,
        documents: Iterable[Document],
        *,
        out: PathLike | None = None,
        sources: "Sources" = (),
        source_labels: Sequence[str] = (),
        graph: GraphLike | None = None,
        unlabelled: Texts = (),
        threads: int | None = None,
        progress: Progress = no_progress,
        **options: Unpack[TrainOptions],
    ) -> Self:
        """Learn the documents' mentions, and save the model as `out`. `TrainOptions` describes the options.

        `sources` are other domains to learn from: taggers, lists of labelled documents, or the paths of either.
        `source_labels` chooses among their types, as `select_labels` does.
        With a `graph`, the genes that each document's authors lead to are features, and tagging needs a graph too.
        `unlabelled` text improves the word clusters, and gives `freq` and `snippets` the papers' full text.
        """
        settings, workers = TrainSettings(**options), Workers(threads, progress)
        if out is not None:
            model_file.check_target(Path(out))
        domains = with_labels(list(_as_sources(sources, progress)), source_labels)
        hints = graph.expectations(hide_later=True) if graph else None
        labelled, more = list(as_documents(documents)), as_documents(unlabelled)
        tagger = cls(training.train(labelled, settings, hints, more, workers, domains, "features" not in options))
        if out is not None:
            tagger.save(out)
        return tagger

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls(model_file.load(Path(path)))

    def save(self, path: PathLike) -> None:
        """Replaces an earlier model, and refuses to replace any other file."""
        model_file.save(self._model, Path(path))

    @property
    def labels(self) -> list[str]:
        return list(self._model.labels)

    @property
    def uses_graph(self) -> bool:
        return self._model.uses_graph

    @property
    def training(self) -> dict[str, Any]:
        """The settings, the size of the training set, and how the optimiser ended."""
        return dict(self._model.training)

    @property
    def fingerprints(self) -> pl.DataFrame:
        """Digests of the text that it has learned from, and the papers' ids."""
        return self._model.documents

    def weights(self) -> pl.DataFrame:
        """The CRF's, as the columns `feature`, `tag` and `weight`."""
        model = self._model
        names = model.vocabulary.names.select(pl.concat_str("template", "value", separator=".")).to_series()
        tags = pl.Series(tag_names(model.labels))
        return model.weights.with_columns(
            feature=names.gather(model.weights["feature"]), tag=tags.gather(model.weights["tag"])
        )

    def tag(
        self,
        documents: Texts,
        graph: GraphLike | None = None,
        *,
        threshold: float | None = THRESHOLD,
        hide_later: bool = False,
        threads: int | None = None,
    ) -> Iterator[Document]:
        """Each document or text in turn, with the mentions found in place of any that it had.

        A mention needs a confidence of `threshold`. None takes each sentence's likeliest tags instead (Viterbi).
        """
        if threshold is not None and not LOWEST_THRESHOLD <= threshold <= 1:
            raise OptionError(f"threshold is {threshold}; give {LOWEST_THRESHOLD} to 1")
        if self.uses_graph and graph is None:
            raise OptionError("this tagger was trained with graph features; give it a graph")
        hints = graph.expectations(hide_later) if graph and self.uses_graph else None
        return self._tagged(as_documents(documents), hints, threshold, Workers(threads))

    def _tagged(
        self, documents: Iterable[Document], hints: Hints | None, threshold: float | None, workers: Workers
    ) -> Iterator[Document]:
        def work(tokens: Tokens, ranks: Ids | None) -> list[Document]:
            return with_mentions(tokens, find_spans(self._model, tokens, ranks, threshold), self._model.labels)

        tokenised = map(Tokens.of, batches(documents))
        jobs = (partial(work, tokens, hints.token_ranks(tokens) if hints else None) for tokens in tokenised)
        return chain.from_iterable(workers.in_order(jobs))

    def score(
        self,
        documents: Iterable[Document],
        graph: GraphLike | None = None,
        *,
        sections: Iterable[str] = (),
        threshold: float | None = THRESHOLD,
        threads: int | None = None,
    ) -> pl.DataFrame:
        """Precision, recall and F1 against the documents' mentions, by scheme and label.

        Whole papers are tagged. Only their `sections` are counted, or by default those that seem labelled.
        """
        given, parts = gathered(as_documents(documents)), chosen_parts(sections)
        check_mentions(given)
        gold = as_labelled_by(given, self.labels)
        only_chosen(gold, parts)  # refuses sections without mentions
        labelled = LabelledParts.of(given, parts)
        labelled.warn(stacklevel=2)
        warn_if_seen(Tokens.of(gold), self.fingerprints)
        found = self.tag(gold, graph, threshold=threshold, hide_later=True, threads=threads)
        return scoring.score(labelled.kept(gold), labelled.kept(found))


OneSource = Tagger | PathLike | Iterable[Document]
Sources = OneSource | Iterable[OneSource]


def _as_sources(given: Sources, progress: Progress) -> Iterator[Source]:
    items: list[Any] = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    is_one_corpus = bool(items) and all(isinstance(item, Document) for item in items)
    for number, item in enumerate([items] if is_one_corpus else items, 1):
        if isinstance(item, str | os.PathLike):
            path = Path(item)
            content = model_file.load(path) if model_file.is_model(path) else read_corpus(path, (), progress)
            yield Source(path.name or str(path), content)
        else:
            yield Source(f"source {number}", item._model if isinstance(item, Tagger) else list(as_documents(item)))


def as_documents(given: Texts) -> Iterator[Document]:
    is_one = isinstance(given, str | Document) or not isinstance(given, Iterable)
    for number, item in enumerate([given] if is_one else given, 1):
        if not isinstance(item, str | Document):
            raise OptionError(
                f"item {number} is a {type(item).__name__}; give texts or Documents, as read_documents does"
            )
        yield Document(str(number), item) if isinstance(item, str) else item
