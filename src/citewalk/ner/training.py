"""From labelled documents to a model."""

import warnings
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
import polars as pl

from citewalk.errors import CitewalkWarning, OptionError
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
from citewalk.ner.transfer.choice import Method
from citewalk.ner.transfer.methods import Transfer
from citewalk.ner.transfer.sources import Source, check, models_of, warn_if_shared, with_inherited_freq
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
) -> Model:
    check(sources, settings, hints is not None)
    asks_for_freq = settings.freq or settings.features == "freq"
    settings = with_inherited_freq(settings, sources)
    labels, more = checked_labels(documents, settings.sections), _first_of(unlabelled)
    workers.progress("Asking the graph about the authors" if hints else "Reading the labels", 0.0)
    examples = Examples.of(documents, labels, settings, hints, more)
    if asks_for_freq and not Structure(examples.words.tokens).has_full_text.any():
        _warn(
            "no paper has both an abstract and other text, so there are no frequencies across sections to learn; "
            "give full texts, or the same papers' JATS with --unlabelled"
        )
    methods, transfer = _methods(examples, [*documents, *more] if more else [], sources, settings, hints, workers)
    method, trials = methods[0], []
    if len(methods) > 1 and method.posed.can_hold_out:
        for source in sources:
            warn_if_shared(source, examples.words.tokens)
        trials = choice.tried(methods, Effort.of(settings, workers, "Choosing a prior by cross-validation"))
        method = trials[0].method
    elif len(methods) > 1:
        raise OptionError("one sentence is too little to choose a prior by; label more, or give --prior hier")
    posed, rescorer = method.posed, _rescorer(method, trials[0].spans if trials else None, settings, workers)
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
    seen = pl.concat([fingerprints(examples.words.tokens).select("digest", "paper"), *learned_from])
    return Model(
        labels, posed.extractor, hints is not None, posed.vocabulary, weights, transitions, rescorer, seen, facts
    )


def _methods(
    examples: Examples,
    texts: Sequence[Document],
    sources: Sequence[Source],
    settings: TrainSettings,
    hints: Hints | None,
    workers: Workers,
) -> tuple[list[Method], Transfer | None]:
    """The ways to learn that the settings leave open. Without transfer, the sources change nothing at all."""
    extractor, methods, transfer = make_extractor(examples.words, settings, texts, workers), [], None
    for recipe in choice.recipes(settings, bool(sources), not models_of(sources)):
        if recipe.prior == "gauss":
            workers.progress("Collecting features", 0.0)
            methods.append(Method(recipe, Posed.together([examples], extractor)[0], gaussian(recipe.variance)))
            continue
        if transfer is None:
            theirs = [document for source in sources if isinstance(source.content, list) for document in source.content]
            if theirs and extractor.is_rich:
                together = [*(texts or examples.words.tokens.documents), *theirs]
                extractor = make_extractor(examples.words, settings, together, workers)
            sketch = partial(train, settings=_SKETCH, hints=None, unlabelled=(), workers=workers)
            transfer = Transfer(examples, extractor, sources, settings, hints, workers, sketch)
        methods.append(Method(recipe, transfer.target, transfer.learner(*recipe)))
    return methods, transfer


def make_extractor(words: Words, settings: TrainSettings, texts: Sequence[Document], workers: Workers) -> Extractor:
    """Words are clustered on `texts`, or without any on the labelled text."""
    dictionaries = {name: sorted(set(entries)) for name, entries in settings.dictionaries.items()}
    if empty := [name for name, entries in dictionaries.items() if not entries]:
        raise OptionError(f"the dictionary {empty[0]!r} is empty; give one word or phrase a line")
    freq = settings.freq or settings.features == "freq"
    if settings.features != "rich":
        if texts and not (freq or settings.snippets):
            raise OptionError("only the rich features use unlabelled text; leave it out, or use --features rich")
        return Extractor(settings.features, dictionaries, None, freq)
    workers.progress("Clustering words", 0.0)
    clusters = Clusters.learn(Words(Tokens.of(texts)) if texts else words)
    return Extractor(settings.features, dictionaries, clusters, freq)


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
