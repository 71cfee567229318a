"""From labelled documents to a model."""

import warnings
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from citewalk.errors import CitewalkWarning, OptionError, abridged
from citewalk.graph.walks.threads import Workers
from citewalk.ner import rescoring
from citewalk.ner.candidates import pooled
from citewalk.ner.crf.objective import Problem
from citewalk.ner.crf.spans import Spans
from citewalk.ner.examples import Examples, Hints, checked_labels
from citewalk.ner.features.clusters import Clusters
from citewalk.ner.features.extractor import Extractor
from citewalk.ner.features.words import Words
from citewalk.ner.fingerprints import fingerprints
from citewalk.ner.fitting import Effort, Fit, Posed, gaussian
from citewalk.ner.model import Model
from citewalk.ner.settings import TrainSettings
from citewalk.ner.structure import Structure
from citewalk.ner.transfer import choice
from citewalk.ner.transfer.choice import Method, Recipe
from citewalk.ner.transfer.methods import Transfer
from citewalk.ner.transfer.sources import Source, check, inherited, models_of, warn_if_shared
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens

MOST_UNLABELLED_CHARACTERS = 100_000_000
_SKETCH = TrainSettings("thesis", tolerance=0.03)


def train(
    documents: list[Document],
    settings: TrainSettings,
    hints: Hints | None,
    unlabelled: Iterable[Document],
    workers: Workers,
    sources: Sequence[Source] = (),
    inherits_features: bool = False,
) -> Model:
    borrowed = inherited(settings, sources, inherits_features)
    check(sources, borrowed, hints is not None)
    target = _Target(documents, checked_labels(documents, settings.sections), _first_of(unlabelled), hints, workers)
    methods, transfer = _methods(target, sources, settings, borrowed)
    method, trials = choice.chosen(methods, Effort.of(settings, workers, "Choosing a prior by cross-validation"))
    posed, examples = method.posed, method.posed.examples
    for source in sources if trials else ():
        warn_if_shared(source, examples.words.tokens)
    held_out = next((trial.spans for trial in trials if trial.method is method), None)
    rescorer = _rescorer(method, held_out, settings, workers)
    learner = method.learner if settings.engine == "native" else partial(_fit_by_crfsuite, settings, workers)
    (states, transitions), optimum = learner(posed.problem, Effort.of(settings, workers, "Training"))
    features, tags = np.nonzero(states)
    weights = pl.DataFrame({"feature": features, "tag": tags, "weight": states[features, tags]})
    if weights.is_empty() and settings.l1:
        raise OptionError(f"with an L1 penalty of {settings.l1:g}, no feature keeps a weight; lower --l1")
    if not optimum.converged:
        _warn(f"training did not converge in {optimum.iterations:,} iterations; raise --max-iterations")
    facts = {name: value for name, value in vars(settings).items() if name != "dictionaries"} | {
        **method.recipe._asdict(),
        "features": posed.extractor.features,
        "freq": posed.extractor.freq,
        "sections": list(settings.sections),
        "rescore": rescorer is not None,
        "sources": transfer.facts(method.recipe.prior) if transfer else [],
        "trials": [trial.method.recipe._asdict() | {"f1": trial.f1} for trial in trials],
        "documents": len(documents),
        "tokens": int(examples.is_labelled.sum()),
        "mentions": len(examples.spans.firsts),
        **{name: getattr(optimum, name) for name in ("objective", "iterations", "converged")},
    }
    learned_from = [source.fingerprints for source in sources if method.recipe.prior != "gauss"]
    seen = pl.concat([fingerprints(examples.words.tokens), *learned_from])
    return Model(
        target.labels, posed.extractor, hints is not None, posed.vocabulary, weights, transitions, rescorer, seen, facts
    )


class _Target(NamedTuple):
    documents: list[Document]
    labels: list[str]
    unlabelled: list[Document]
    hints: Hints | None
    workers: Workers

    def examples(self, settings: TrainSettings) -> Examples:
        self.workers.progress("Asking the graph about the authors" if self.hints else "Reading the labels", 0.0)
        return Examples.of(self.documents, self.labels, settings, self.hints, self.unlabelled)

    def extractor(self, examples: Examples, settings: TrainSettings, more: Sequence[Document] = ()) -> Extractor:
        texts = [*self.documents, *self.unlabelled, *more] if self.unlabelled or more else []
        return make_extractor(examples.words, settings, texts, self.workers)


def _methods(
    target: _Target, sources: Sequence[Source], own: TrainSettings, borrowed: TrainSettings
) -> tuple[list[Method], Transfer | None]:
    """The ways to learn that the settings leave open. Without transfer, the sources change nothing at all."""
    recipes = choice.recipes(borrowed, not models_of(sources)) if sources else []
    first = borrowed if own.prior and recipes else own
    if target.unlabelled and not (first.features != "thesis" or first.freq or first.snippets):
        raise OptionError("only the rich features use unlabelled text; leave it out, or use --features rich")
    examples, methods = target.examples(first), []
    if own.frequencies and not Structure(examples.words.tokens).has_full_text.any():
        _warn(
            "no paper has both an abstract and other text, so there are no frequencies across sections to learn; "
            "give full texts, or the same papers' JATS with --unlabelled"
        )
    if own.prior in (None, "gauss"):
        extractor = target.extractor(examples, own)
        target.workers.progress("Collecting features", 0.0)
        [posed] = Posed.together([examples], extractor)
        methods.append(Method(Recipe("gauss", 1.0, own.prior_variance), posed, gaussian(own.prior_variance)))
    if not recipes:
        return methods, None
    examples = examples if borrowed == first else target.examples(borrowed)
    theirs = [document for source in sources if isinstance(source.content, list) for document in source.content]
    extractor = target.extractor(examples, borrowed, theirs)
    sketch = partial(train, settings=_SKETCH, hints=None, unlabelled=(), workers=target.workers)
    transfer = Transfer(examples, extractor, sources, borrowed, target.hints, target.workers, sketch)
    if transfer.lacking and own.prior == "cat":
        _warn(f"a source does not label {abridged(transfer.lacking)}, so cat learns to miss it; use --prior hier")
    elif transfer.lacking:
        recipes = [recipe for recipe in recipes if recipe.prior != "cat"]
    return [*methods, *(Method(recipe, transfer.target, transfer.learner(*recipe)) for recipe in recipes)], transfer


def make_extractor(words: Words, settings: TrainSettings, texts: Sequence[Document], workers: Workers) -> Extractor:
    """Words are clustered on `texts`, or without any on the labelled text."""
    dictionaries = {name: list(entries) for name, entries in settings.dictionaries.items()}
    if settings.features != "rich":
        return Extractor(settings.features, dictionaries, None, settings.frequencies)
    workers.progress("Clustering words", 0.0)
    clusters = Clusters.learn(Words(Tokens.of(texts)) if texts else words)
    return Extractor(settings.features, dictionaries, clusters, settings.frequencies)


def _first_of(unlabelled: Iterable[Document]) -> list[Document]:
    kept, size = [], 0
    for document in unlabelled:
        if (size := size + len(document.text)) > MOST_UNLABELLED_CHARACTERS:
            _warn(f"only the first {MOST_UNLABELLED_CHARACTERS:,} characters of the unlabelled text are used")
            break
        kept.append(document)
    return kept


def _rescorer(
    method: Method, held_out: Spans | None, settings: TrainSettings, workers: Workers
) -> rescoring.Rescorer | None:
    posed, examples = method.posed, method.posed.examples
    if not (posed.extractor.is_rich and settings.rescore and len(examples.spans.firsts) >= rescoring.FEWEST_MENTIONS):
        return None
    if held_out is None:
        [held_out] = posed.held_out([method.learner], Effort.of(settings, workers, "Learning from held-out mistakes"))
    return rescoring.learn(
        examples.words, pooled(held_out, examples.words.tokens), examples.spans, len(examples.labels)
    )


def _fit_by_crfsuite(settings: TrainSettings, workers: Workers, problem: Problem, effort: Effort) -> Fit:
    from citewalk.ner.crf import crfsuite

    workers.progress("Handing the features to CRFsuite", 0.0)
    trainer = crfsuite.loaded_trainer(problem, settings.prior_variance, settings.l1, effort.stop)
    optimum = crfsuite.solve(trainer, problem, effort.stop, effort.report)
    return Fit(problem.tabled(optimum.weights), optimum)


def _warn(message: str) -> None:
    warnings.warn(message, CitewalkWarning, stacklevel=4)
