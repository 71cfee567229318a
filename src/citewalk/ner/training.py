"""From labelled documents to a model."""

import warnings
from collections.abc import Iterable, Sequence
from functools import partial

import polars as pl

from citewalk.errors import CitewalkWarning, OptionError
from citewalk.graph.walks.threads import Workers
from citewalk.ner import rescoring
from citewalk.ner.crf import native
from citewalk.ner.crf.objective import Problem
from citewalk.ner.crf.optimiser import Optimum, Prior, Stop
from citewalk.ner.examples import Examples, Hints, checked_labels
from citewalk.ner.features.clusters import Clusters
from citewalk.ner.features.extractor import Extractor
from citewalk.ner.features.words import Words
from citewalk.ner.fingerprints import fingerprints
from citewalk.ner.model import Model
from citewalk.ner.settings import TrainSettings
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens

MOST_UNLABELLED_CHARACTERS = 100_000_000


def train(
    documents: list[Document],
    settings: TrainSettings,
    hints: Hints | None,
    unlabelled: Iterable[Document],
    workers: Workers,
) -> Model:
    labels, more = checked_labels(documents), _first_of(unlabelled)
    workers.progress("Asking the graph about the authors" if hints else "Reading the labels", 0.0)
    examples = Examples.of(documents, labels, settings, hints, more)
    words, spans, tokens = examples.words, examples.spans, examples.words.tokens
    extractor = make_extractor(words, settings, more, workers)
    workers.progress("Collecting features", 0.0)
    families = extractor.families(words, examples.ranks)
    vocabulary = examples.vocabulary(families)
    problem = examples.problem(vocabulary.design(families, len(tokens)))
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


def make_extractor(words: Words, settings: TrainSettings, more: Sequence[Document], workers: Workers) -> Extractor:
    dictionaries = {name: sorted(set(entries)) for name, entries in settings.dictionaries.items()}
    if empty := [name for name, entries in dictionaries.items() if not entries]:
        raise OptionError(f"the dictionary {empty[0]!r} is empty; give one word or phrase a line")
    if settings.features != "rich":
        if more and not (settings.freq or settings.snippets):
            raise OptionError("only the rich features use unlabelled text; leave it out, or use --features rich")
        return Extractor(settings.features, dictionaries, None, settings.freq)
    workers.progress("Clustering words", 0.0)
    clusters = Clusters.learn(Words(Tokens.of([*words.tokens.documents, *more])) if more else words)
    return Extractor(settings.features, dictionaries, clusters, settings.freq)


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
