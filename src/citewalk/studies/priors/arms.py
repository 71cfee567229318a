"""The ways to use a source, and the training of each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from citewalk.ner.settings import JOINT_PRIORS, TrainOptions
from citewalk.ner.tagger import Tagger
from citewalk.studies.tagging import runner
from citewalk.studies.tagging.design import Split
from citewalk.text.document import Document

GAUSS, CAT, CHELBA, DAUME, DEFAULT, SOURCE = "GAUSS", "CAT", "CHELBA", "DAUME", "DEFAULT", "SOURCE_ONLY"
HIER, EXACT, HIER_LETTER, EXACT_LETTER = "HIER", "EXACT", "HIER_LETTER", "EXACT_LETTER"
ARMS = (GAUSS, CAT, CHELBA, HIER, HIER_LETTER, EXACT, EXACT_LETTER, DAUME, DEFAULT, SOURCE)
BASELINES = (GAUSS, CAT, CHELBA)
READINGS = {HIER: EXACT, HIER_LETTER: EXACT_LETTER}
"""Each reading of the approximate hierarchical prior, and the exact model that is read alike."""

_OPTIONS: dict[str, TrainOptions] = {
    CAT: {"prior": "cat"},
    CHELBA: {"prior": "chelba"},
    HIER: {"prior": "hier"},
    HIER_LETTER: {"prior": "hier", "keep_leaves": False},
    EXACT: {"prior": "hier-exact"},
    EXACT_LETTER: {"prior": "hier-exact", "keep_leaves": False},
    DAUME: {"prior": "daume"},
    DEFAULT: {},
}


@dataclass(frozen=True, eq=False)
class Trainer:
    """A source's text and its model, which is trained once."""

    documents: list[Document]
    tagger: Tagger
    settings: TrainOptions

    @classmethod
    def of(cls, documents: list[Document], features: str, threads: int) -> Self:
        settings: TrainOptions = {**runner.SETTINGS, "features": features}
        return cls(documents, Tagger.train(documents, threads=threads, **settings), settings)

    def run(self, arm: str, split: Split, training: list[Document], test: list[Document]) -> Iterable[Document]:
        if arm == GAUSS:
            return runner.train_and_tag(training, test, **self.settings)
        if arm == SOURCE:
            return self.tagger.tag(test, threads=1)
        options: TrainOptions = {**self.settings, **_OPTIONS[arm]}
        if not any(document.mentions for document in training):
            # A tagger cannot be trained without a mention. What is left is the prior, if it knows single features.
            return self.tagger.tag(test, threads=1) if options.get("keep_leaves", True) else test
        source = self.documents if options.get("prior") in JOINT_PRIORS else self.tagger
        return Tagger.train(training, sources=[source], threads=1, **options).tag(test, threads=1)
