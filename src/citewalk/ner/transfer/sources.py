"""The domains to learn from: trained models and labelled corpora."""

import warnings
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

from citewalk.errors import CitewalkWarning, OptionError, abridged
from citewalk.ner.corpora.labels import new_names, renamed
from citewalk.ner.examples import checked_labels
from citewalk.ner.fingerprints import fingerprints, seen_among
from citewalk.ner.model import Model
from citewalk.ner.settings import JOINT_PRIORS, TrainSettings
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens

MOST_SOURCES = 10


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: Model | list[Document]
    chosen: dict[str, str] | None = None
    """The labels that the user chose, each with its new name. None for all."""

    @cached_property
    def labels(self) -> dict[str, str]:
        """Those that may stand for the target's, each with the name that it is matched by."""
        own = self.content.labels if isinstance(self.content, Model) else checked_labels(self.content)
        return self.chosen or {label: label for label in own}

    @cached_property
    def fingerprints(self) -> pl.DataFrame:
        if isinstance(self.content, Model):
            return self.content.documents
        return fingerprints(Tokens.of(self.content))

    def warn_of_unused(self, used: Container[str]) -> None:
        if unused := [new for old, new in (self.chosen or {}).items() if old not in used]:
            message = f"no label of the target matches {abridged(unused)} of {self.name}; rename it as NEW=OLD"
            warnings.warn(message, CitewalkWarning, stacklevel=6)

    def facts(self) -> dict[str, Any]:
        is_model = isinstance(self.content, Model)
        return {"name": self.name, "kind": "model" if is_model else "corpus"}


def models_of(sources: Sequence[Source]) -> list[Model]:
    return [source.content for source in sources if isinstance(source.content, Model)]


def with_labels(sources: list[Source], choices: Sequence[str]) -> list[Source]:
    """As `select_labels`, over all the sources together, since each may have its own types."""
    if not choices:
        return sources
    if not sources:
        raise OptionError("labels were chosen for a source, but there is none; add --source, or use --label")
    counts: Counter[str] = Counter()
    for source in sources:
        content = source.content
        counts.update(content.labels if isinstance(content, Model) else (m.label for d in content for m in d.mentions))
    names, selected = new_names(choices, counts), []
    for source in sources:
        own = {old: new for old, new in names.items() if old in source.labels}
        if not own:
            has = abridged(list(source.labels))
            raise OptionError(f"no --source-label names a type of {source.name}; add one of {has}")
        if not isinstance(source.content, Model):
            selected.append(Source(source.name, renamed(source.content, own), {new: new for new in own.values()}))
        elif len(set(own.values())) < len(own):
            raise OptionError(f"the labels of the model {source.name} cannot be merged; choose one, or give its corpus")
        else:
            selected.append(replace(source, chosen=own))
    return selected


def inherited(settings: TrainSettings, sources: Sequence[Source], inherits_features: bool) -> TrainSettings:
    """With the features that the source models' weights rest on, and the fullest form of `freq`."""
    extractors = [model.extractor for model in models_of(sources)]
    forms = [settings.freq, *(extractor.freq for extractor in extractors)]
    features = extractors[0].features if extractors and inherits_features else settings.features
    return replace(settings, features=features, freq=True in forms or next(filter(None, forms), False))


def check(sources: Sequence[Source], settings: TrainSettings, has_graph: bool) -> None:
    """Fail before the long work."""
    if not sources and settings.prior not in (None, "gauss"):
        raise OptionError(f"the prior {settings.prior} needs something to learn from; add --source MODEL_OR_CORPUS")
    of_sources = ("trust", "keep_leaves", "min_leaves")
    if not sources and any(getattr(settings, name) != getattr(TrainSettings, name) for name in of_sources):
        raise OptionError("trust and leaves are about a source, and there is none; add --source MODEL_OR_CORPUS")
    if len(sources) > MOST_SOURCES:
        raise OptionError(f"there are {len(sources)} sources; give {MOST_SOURCES} at most, or join some corpora")
    if sources and settings.engine != "native":
        raise OptionError("CRFsuite has no prior for each weight, so it cannot use a source; leave out --engine")
    for source in sources:
        name, model = source.name, source.content
        if not isinstance(model, Model):
            if not any(document.mentions for document in model):
                raise OptionError(f"{name} has no mention, so there is nothing to learn; give a labelled corpus")
        elif settings.prior in JOINT_PRIORS:
            raise OptionError(
                f"the prior {settings.prior} learns from the source's text, but {name} is a model; "
                "give its corpus, or use --prior hier"
            )
        elif model.extractor.features != settings.features:
            raise OptionError(
                f"{name} has the {model.extractor.features} features, which do not fit the {settings.features} ones; "
                "train all the taggers with the same --features"
            )
        elif model.uses_graph and not has_graph:
            raise OptionError(f"{name} was trained with graph features; add --graph")


def warn_if_shared(source: Source, target: Tokens) -> None:
    shared = seen_among(target, source.fingerprints)["is_same"]
    if shared.any():
        message = (
            f"{shared.sum():,} of {len(shared):,} training documents are also in {source.name} "
            f"(first: {target.documents[shared.arg_true()[0]].id}), so cross-validation may overrate it"
        )
        warnings.warn(message, CitewalkWarning, stacklevel=5)
