"""Train and test every arm on every split at every size, and count what it found in each paper."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Unpack

import numpy as np

from citewalk.errors import CitewalkWarning
from citewalk.graph.walks.threads import Workers
from citewalk.ner import scoring
from citewalk.ner.labelled import LabelledParts
from citewalk.ner.settings import THRESHOLD, TrainOptions
from citewalk.ner.tagger import GraphLike, Tagger
from citewalk.studies.tagging.design import Split
from citewalk.studies.tagging.papers import Papers, documents_of
from citewalk.text.document import Document, Mention

Arm = Callable[[Split, list[Document], list[Document]], Iterable[Document]]
"""Takes a split, its training documents and its test documents without labels, and tags the latter."""
Slices = Mapping[str, Callable[[Document, Mention], bool]]
"""By name: whether a gold or found mention counts."""

SCHEMES = ("token", "exact")
SETTINGS: TrainOptions = {"rescore": False}
"""The studies are of the CRF itself."""


@dataclass(frozen=True, eq=False)
class Outcome:
    arms: list[str]
    sizes: list[int]
    slices: list[str]
    papers: list[str]
    splits: Sequence[Split]
    counts: scoring.Counts
    """By size, slice, scheme, arm, repeat and paper."""
    notes: list[str]


def everything(document: Document, mention: Mention) -> bool:
    return True


def train_and_tag(
    training: list[Document],
    test: list[Document],
    graph: GraphLike | None = None,
    *,
    threshold: float = THRESHOLD,
    **options: Unpack[TrainOptions],
) -> Iterable[Document]:
    """The usual work of an arm. A small training set may have no mention, and then nothing is found."""
    if not any(document.mentions for document in training):
        return test
    settings: TrainOptions = {**SETTINGS, **options}
    tagger = Tagger.train(training, graph=graph, threads=1, **settings)
    return tagger.tag(test, graph, threshold=threshold, hide_later=True, threads=1)


def cross_validate(
    papers: Papers,
    arms: Mapping[str, Arm],
    splits: Sequence[Split],
    sizes: Sequence[int],
    slices: Slices,
    workers: Workers,
    stage: str = "Training",
    sections: Sequence[str] = (),
) -> Outcome:
    """Only the `sections` are counted, or by default the parts of each paper that seem labelled."""
    labelled = LabelledParts.of(documents_of(papers, papers), sections)
    ends = np.cumsum([len(own) for own in papers.values()])
    flags = dict(zip(papers, np.split(labelled.flags, ends[:-1]), strict=True))
    places = {paper: place for place, paper in enumerate(papers)}
    repeats = 1 + max(split.repeat for split in splits)
    counts = np.zeros((len(sizes), len(slices), len(SCHEMES), len(arms), repeats, len(papers), 4), np.int64)
    # Large and small fits alternate, so that the share of fits done is the share of the time.
    fits = list(product(splits, enumerate(arms.values()), enumerate(sizes)))

    def work(numbers: Iterator[int]) -> None:
        for split, (arm_place, arm), (size_place, size) in map(fits.__getitem__, numbers):
            gold, training = documents_of(papers, split.test), documents_of(papers, split.training[:size])
            counted = LabelledParts(np.concatenate([flags[paper] for paper in split.test]))
            found = counted.kept(arm(split, training, [document.with_mentions(()) for document in gold]))
            owners = [places[paper] for paper in split.test for _ in papers[paper]]
            for by_scheme, is_inside in zip(counts[size_place], slices.values(), strict=True):
                sliced = sliced_by(counted.kept(gold), is_inside), sliced_by(found, is_inside)
                for by_arm, scheme in zip(by_scheme, SCHEMES, strict=True):
                    np.add.at(by_arm[arm_place, split.repeat], owners, scoring.counts(*sliced, scheme))

    workers.progress(stage, 0.0)
    with warnings_as_notes() as notes:
        workers.share(work, range(len(fits)), stage)
    return Outcome(list(arms), list(sizes), list(slices), list(papers), splits, counts, [*labelled.notes(), *notes])


def sliced_by(documents: Iterable[Document], is_inside: Callable[[Document, Mention], bool]) -> list[Document]:
    return [
        document.with_mentions([mention for mention in document.mentions if is_inside(document, mention)])
        for document in documents
    ]


@contextmanager
def warnings_as_notes() -> Iterator[list[str]]:
    """Hundreds of fits would repeat each warning with other figures, so one of each kind is kept."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", CitewalkWarning)
        yield notes
    for warning in caught:
        if not issubclass(warning.category, CitewalkWarning):
            warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)
    ours = (warning.message for warning in caught if issubclass(warning.category, CitewalkWarning))
    notes += one_of_each_kind(f"Some fits warned, for example: {message}." for message in ours)


def one_of_each_kind(notes: Iterable[str]) -> list[str]:
    """Those that differ in more than their figures and examples, whatever order they come in."""
    return sorted({re.sub(r"\(.*\)|[\d,]+", "", note): note for note in sorted(notes)}.values())
